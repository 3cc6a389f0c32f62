"""The places where a sentence speaks of time, and the words about time that are left over."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from re import Match

from tinytalk.domain.when import When
from tinytalk.language.dates import clock, joints, mentions, repeats, tense
from tinytalk.language.dates.clock import Clock
from tinytalk.language.dates.days import Standpoint
from tinytalk.language.dates.mentions import DayWords
from tinytalk.language.dates.names import COUNT, MOVED_FROM, follows, pattern
from tinytalk.language.dates.repeats import Series

LONGEST_DATED = 2000
"""A longer text is a note, and has a date only if its `when` gives one."""

UNTIL = r"(?:until|till|til|through|up to)(?: and including)?"
NOT_THE_DAY = rf"(?:not|isn'?t|no longer)(?: on| at)?|instead of|rather than|except(?: on)?|{MOVED_FROM}"
UNIT = r"(?:min(?:ute)?|hour|day|night|week|fortnight|month|quarter|year)s?"
_LONG_AGO = date(2000, 1, 1)
# In these, ¤ is a day or a series, and · is a time of day.
_QUALIFIES = (
    rf"\b(?:(?:{COUNT}|the|few) (?:\w+ )?)?{UNIT} (?:before(?:hand)?|after|earlier|later|prior|ahead|early)\b"
    rf"|\b(?:every|each) (?:\w+ ){{0,2}}{UNIT}\b|\bbi-?(?:week|month)ly\b|\b(?:twice|{COUNT} times) (?:a|per) {UNIT}"
    rf"|\b{COUNT} {UNIT} in advance\b"
    r"|(?:\b(?:first|second|third|fourth|fifth|\d\w\w) )?¤+ (?:or(?: on)?|of|in|before|after|following) ¤+"
    r"|·+,? or (?:maybe |perhaps |possibly )?(?:at )?(?:·+|\d\d?\b(?! \w))"
    r"|¤+,? or (?:maybe|perhaps|possibly) (?:on )?¤+"
    r"|(?<=·),? \(?(?:(?!(?:local|my|our|this|next|that|last|on|is|and|for|so|to|the|a)\b)\w+ ){1,3}time\b"
    r"|(?<=·) ?\(?(?:[b-df-hj-np-tv-z]{2}[kt]\b|\+\d[\d:]*|(?:utc|gmt)\S*)"
)

Place = DayWords | Series


class UnreadError(ValueError):
    """Words about time that were not understood. No part of the date may then be used."""


@dataclass(frozen=True)
class TimeWords:
    text: str
    """Lowered."""
    days: Sequence[DayWords]
    series: Sequence[Series]
    clocks: Sequence[Clock]
    taken: tuple[tuple[int, int], ...] = ()
    """Other words that have been accounted for."""

    def dated(self) -> list[Place]:
        return sorted([*self.days, *self.series], key=lambda one: one.start)

    def places(self) -> list[tuple[int, int]]:
        return sorted([*_spans(self.dated()), *_spans(self.clocks)])

    def plans(self) -> list[tuple[int, int]]:
        """The stretch of the sentence that each of its plans takes."""
        dated, clocks = _spans(self.dated()), _spans(self.clocks)
        if not dated and len(clocks) > 1 and pattern(tense.REMIND).search(self.text):
            return joints.plan_spans(self.text, clocks, ())
        return joints.plan_spans(self.text, dated, clocks) if len(dated) > 1 else [(0, len(self.text))]

    def rest(self) -> str:
        """The text with its days and times masked, and without what has been taken."""
        return masked(masked(masked(self.text, self.taken, "~"), _spans(self.dated())), _spans(self.clocks), "·")

    def without(self, *found: Match[str] | None) -> "TimeWords":
        return replace(self, taken=(*self.taken, *(one.span() for one in found if one)))

    def unread(self, start: int, end: int) -> UnreadError:
        return UnreadError(" ".join(self.text[start:end].strip(",( ").split()))

    def refuse_leftovers(self, also: str = "(?!)") -> None:
        if found := pattern(f"{also}|{_QUALIFIES}").search(self.rest()):
            raise self.unread(*found.span())

    def with_their_clocks(self, places: Sequence[Place]) -> list[tuple[list[Place], list[Clock]]]:
        """Days that are listed together share their times. A time belongs to the days that are nearest to it."""
        groups: list[tuple[list[Place], list[Clock]]] = []
        for place in sorted(places, key=lambda one: one.start):
            if not (groups and are_listed(self.text, groups[-1][0][-1].end, place.start)):
                groups.append(([], []))
            groups[-1][0].append(place)
        for at, one in enumerate(self.clocks if groups else ()):
            if not (at and are_listed(self.text, self.clocks[at - 1].end, one.start) and self._stands_alone(one)):
                _, own = min(groups, key=lambda group: min(self._gap(one, place) for place in group[0]))
            if not follows(NOT_THE_DAY, self.text, one.start):
                own.append(one)
        return groups

    def _gap(self, one: Clock, place: Place) -> int:
        between = self.text[min(one.end, place.end) : max(one.start, place.start)]
        return len(between) + 20 * len(pattern(r"[,;]|\band\b").findall(between))

    def _stands_alone(self, one: Clock) -> bool:
        """ "Monday at 9 and 10 on Friday" lists no times."""
        return not pattern(r" (?:on )?¤").match(self.rest(), one.end)


def find_timing(text: str, *, expected: bool = False) -> TimeWords:
    series = repeats.find(text)
    days = mentions.find(masked(text, _spans(series)), expected=expected)
    return TimeWords(text, days, series, clock.find(masked(text, [*_spans(days), *_spans(series)]), text))


def masked(text: str, spans: Sequence[tuple[int, int]], mark: str = "¤") -> str:
    for start, end in spans:
        text = text[:start] + mark * (end - start) + text[end:]
    return text


def are_listed(text: str, end: int, start: int) -> bool:
    return bool(pattern(r" ?/ ?|(?:,| and| &| or)+(?: again| then)? (?:on |at )?").fullmatch(text, end, start))


def standpoint(said: datetime | None, *, back: bool = False) -> Standpoint:
    """The day is the speaker's own, by the offset that `said` carries. So is the order of 01/02."""
    offset = said.utcoffset() if said else None
    in_north_america = offset is not None and timedelta(hours=-10) <= offset <= timedelta(hours=-4)
    return Standpoint(said.date() if said else _LONG_AGO, back, in_north_america)


def timed(when: When, found: Clock | None) -> When:
    if found is None or when.vague:
        return when
    overnight = found.ends_at is not None and found.ends_at <= found.at and when.first == when.last
    return replace(when, last=when.last + timedelta(overnight), at=found.at, ends_at=found.ends_at, zone=found.zone)


def _spans(found: Sequence[Place | Clock]) -> list[tuple[int, int]]:
    return [(one.start, one.end) for one in found]
