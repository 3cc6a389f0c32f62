"""The dates of a statement, resolved from the moment at which it was said."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from itertools import chain

from dateutil.relativedelta import relativedelta

from tinytalk.domain.when import Bearing, Repeat, Unit, When
from tinytalk.language.dates import clock, joints, mentions, repeats, tense
from tinytalk.language.dates.clock import Clock
from tinytalk.language.dates.days import Meant, Standpoint
from tinytalk.language.dates.mentions import DayWords
from tinytalk.language.dates.names import COUNT, follows, lowered, number, pattern, word_before
from tinytalk.language.dates.repeats import Series
from tinytalk.language.sentences import sentence_spans

LONGEST_DATED = 2000
"""A longer text is a note, and has a date only if its `when` gives one."""

_MOST_IN_A_SENTENCE = 24
"""With more days and times than this, it is a table or a log."""
_LONG_AGO = date(2000, 1, 1)
_SOON = rf"\bin (?:about )?(?P<count>half an|{COUNT}) ?(?P<unit>hours?|hrs?|h|min(?:ute)?s?)\b"
_ANNIVERSARY = (
    r"(?<!\d(?:st|nd|rd|th)\s)(?<!for\sher\s)(?<!for\shis\s)(?<!for\smy\s)"
    r"\b(?:birthday|bday|b-day|anniversary|name day)"
    r"(?:'?s\b|\s*+(?:[:,.!(-]|\Z|\d)| (?:is|falls|on|was|today|tomorrow|the|jan|feb|mar|apr|may|ju[nl]|aug|sep|oct"
    r"|nov|dec))"
)
_LASTING = (
    r"\b(?:allergic|allergy|intolerant|vegan|vegetarian|diabetic|coeliac|my name|(?:is|are|'s) called|lives? in"
    r"|works? (?:at|as|for)|years old|i (?:have|own) (?:a|two|three) (?:dog|cat|son|daughter|kid|child))"
)
_UNTIL = r"(?:until|till|til|through|up to)(?: and including)?"
_AFTER = r"(?<!look\s)(?<!looking\s)(?<!day\s)(?<!week\s)(?<!or\s)after"
_NO_DAY_YET = r"(?:some ?time|some point|some day|any ?time|soon|shortly|not long) after"
NOT_THE_DAY = (
    r"(?:not|isn'?t|no longer)(?: on| at)?|instead of|rather than|except(?: on)?"
    r"|(?:moved?|changed?|pushed|postponed|rescheduled).*from"
)


@dataclass(frozen=True)
class TimeWords:
    """The places where one sentence speaks of time."""

    text: str
    """Lowered."""
    days: Sequence[DayWords]
    series: Sequence[Series]
    clocks: Sequence[Clock]

    def places(self) -> list[tuple[int, int]]:
        found: list[DayWords | Series | Clock] = [*self.days, *self.series, *self.clocks]
        return sorted((one.start, one.end) for one in found)

    def plans(self) -> list[tuple[int, int]]:
        """The stretch of the sentence that each of its plans takes."""
        dated: list[DayWords | Series] = [*self.days, *self.series]
        clocks = [(one.start, one.end) for one in self.clocks]
        if not dated and len(clocks) > 1 and pattern(tense.REMIND).search(self.text):
            return joints.plan_spans(self.text, clocks, ())
        if len(dated) < 2:
            return [(0, len(self.text))]
        return joints.plan_spans(self.text, [(one.start, one.end) for one in dated], clocks)


def find_timing(text: str, *, expected: bool = False) -> TimeWords:
    series = repeats.find(text)
    rest = text
    for one in series:
        rest = rest[: one.start] + "¤" * (one.end - one.start) + rest[one.end :]
    days = mentions.find(rest, expected=expected)
    places: list[DayWords | Series] = [*days, *series]
    return TimeWords(text, days, series, clock.find(text, [(place.start, place.end) for place in places]))


def standpoint(said: datetime | None, *, back: bool = False) -> Standpoint:
    """The day is the speaker's own, by the offset that `said` carries. So is the order of 01/02."""
    offset = said.utcoffset() if said else None
    in_north_america = offset is not None and timedelta(hours=-10) <= offset <= timedelta(hours=-4)
    return Standpoint(said.date() if said else _LONG_AGO, back, in_north_america)


def read_when(text: str, said: datetime | None, *, expected: bool = False) -> When | None:
    """Without `said`, only what does not depend on it: a date with its year, or a recurrence.

    `expected` is for words that are known to be a date and nothing else.
    """
    if len(text) > LONGEST_DATED or (said and not 1900 < said.year < 2190):
        return None
    low = lowered(text)
    if not (expected or mentions.cues(low)):
        return None
    spans = _sentences(low)
    found = [when for start, end in spans for when in _of_sentence(low[start:end], said, expected)]
    if not found:
        return None
    first, *rest = sorted(dict.fromkeys(found), key=lambda when: when.bearing is Bearing.RECORD)
    aside = first.aside or len(spans) > len(found) or _also_says_what_lasts(low)
    return replace(first, aside=aside, also=tuple(rest))


def _also_says_what_lasts(low: str) -> bool:
    clauses = pattern(r"[,;:]|\b(?:and|but|so|who|because)\b").split(low)
    return any(pattern(_LASTING).search(clause) and not mentions.find(clause) for clause in clauses)


def _sentences(low: str) -> list[tuple[int, int]]:
    """The stop in "Dec. 4" ends none."""
    return sentence_spans(pattern(r"(?<=\b[a-z]{3})\.(?= \d)|(?<=\bsept)\.|(?<=\d\s[ap]\.m)\.").sub("\0", low))


def _of_sentence(text: str, said: datetime | None, expected: bool) -> Iterator[When]:
    timing = find_timing(text, expected=expected)
    if len(timing.places()) > _MOST_IN_A_SENTENCE:
        return
    # A series takes every day and hour near it as its own, so a plan that shares its sentence is read apart.
    if len(plans := timing.plans()) > 1 and (timing.series or any(_implied(text, timing.days))):
        apart = [list(_of_plan(find_timing(text[a:b], expected=expected), said, expected)) for a, b in plans]
        if all(apart):
            yield from chain.from_iterable(apart)
            return
    if len(plans) > 1 and said and not timing.days and not timing.series:
        yield from filter(None, (_within_a_day(find_timing(text[a:b]), said, True) for a, b in plans))
        return
    yield from _of_plan(timing, said, expected)


def _of_plan(timing: TimeWords, said: datetime | None, expected: bool) -> Iterator[When]:
    text = timing.text
    if not expected and not timing.clocks and tense.is_a_taste(text):
        timing = replace(timing, series=(), days=[m for m in timing.days if not _could_be_any(m)])
    days = [m for m in timing.days if not follows(f"{NOT_THE_DAY}|{_NO_DAY_YET}", text, m.start)]
    if series := list(_recurring(replace(timing, days=days), said, expected)):
        yield from series
    elif days:
        yield from _on_days(replace(timing, days=days), said, expected)
    elif said and not timing.series and (soon := _within_a_day(timing, said, expected)):
        yield soon


def _could_be_any(mention: DayWords) -> bool:
    """Whether the same words could mean such days in general."""
    general = mention.form.name in ("weekday", "month", "feast") and not mention.part("shift")
    weekend = mention.form.name == "period" and mention.part("shift") == "the"
    return (general or weekend or mention.form.name in ("distance", "near")) and not mention.part("year")


def _clock_for(place: DayWords | Series, places: Sequence[DayWords | Series], timing: TimeWords) -> Clock | None:
    """A time belongs to the day that is nearest to it. Days that are listed together share one."""

    def gap(one: Clock, other: DayWords | Series) -> int:
        between = timing.text[min(one.end, other.end) : max(one.start, other.start)]
        return len(between) + 20 * len(pattern(r"[,;]|\band\b").findall(between))

    clocks = [one for one in timing.clocks if not follows(r"not(?: at)?|instead of", timing.text, one.start)]
    own = [one for one in clocks if min(places, key=lambda other: gap(one, other)) is place]
    if own:
        return min(own, key=lambda one: gap(one, place))
    together = pattern(r"(?:,| and| &| or)+ (?:on )?").fullmatch
    later = next((other for other in places if together(timing.text, place.end, other.start)), None)
    return _clock_for(later, places, timing) if later else None


def _timed(when: When, found: Clock | None) -> When:
    if found is None or when.vague:
        return when
    overnight = found.ends_at is not None and found.ends_at <= found.at and when.first == when.last
    last = when.last + timedelta(overnight)
    return replace(when, last=last, at=found.at, ends_at=found.ends_at, zone=found.zone)


def _on_days(timing: TimeWords, said: datetime | None, expected: bool) -> Iterator[When]:
    text = timing.text
    previous: When | None = None
    for mention in timing.days:
        if said is None and not mention.names_its_year:
            continue
        seen = standpoint(said, back=tense.looks_back(text, mention.start, mention.end))
        meant = mention.meant(seen)
        if meant and previous and meant.first < previous.first and _goes_on_from_the_last(mention, timing):
            meant = mention.meant(replace(seen, today=previous.first, back=False))
        if meant is None or not (expected or _is_one_occasion(mention, meant, seen, text)):
            continue
        found = _clock_for(mention, timing.days, timing)
        if said and found and meant.other == seen.today and mention.form.name == "weekday" and found.at > said.time():
            meant = Meant(seen.today, seen.today, other=meant.first)
        previous = _timed(_occasion(mention, meant, seen, text, anchored=said is not None), found)
        yield replace(previous, aside=True) if _may_be_lasting(mention, timing) else previous


def _may_be_lasting(mention: DayWords, timing: TimeWords) -> bool:
    """Whether a habit or a piece of news is as likely as a plan: "office tue and thu", "PE is Monday now".

    Such a memory is dated, and is not left out of prompts afterwards, since losing a true fact is the worse mistake.
    """
    text, name = timing.text, mention.form.name
    if name in ("month", "feast") and len(mention.found[0].split()) == 1:
        return True
    if tense.shows_intent(text):
        return False
    if name == "weekday" and not mention.part("shift"):
        changed = pattern(r"\b(?:now|these days|this (?:season|term|year)|only)\b").search(text)
        return bool(changed) or mention.is_span or len(timing.days) > 1
    return bool(mention.part("today")) and not timing.clocks


def _goes_on_from_the_last(mention: DayWords, timing: TimeWords) -> bool:
    """As in "flying on the 28th, back on the 27th"."""
    floats = mention.form.name in ("rank", "weekday") and not mention.part("shift")
    return floats and bool(follows(r"(?:back|home|return(?:s|ing)?|and)(?: on)?", timing.text, mention.start))


def _is_one_occasion(mention: DayWords, meant: Meant, seen: Standpoint, text: str) -> bool:
    name = mention.form.name
    if mention.part("unit") in ("year", "years") and meant.vague:
        return False
    if name == "stretch" and mention.part("shift") in ("last", "past"):
        return False
    if name == "distance" and not mention.part("ago"):
        return not seen.back and not pattern(r"\b(?:can|could|takes?|usually|always)\b").search(text)
    if name in ("month", "feast") and _could_be_any(mention) and not mention.part("part") and meant.first != meant.last:
        return seen.back or tense.shows_intent(text) or bool(follows(f"{_UNTIL}|from|by", text, mention.start))
    if name == "feast" and len(mention.found["feast"].split()) == 1:
        return seen.back or tense.shows_intent(text) or bool(follows(f"{_UNTIL}|from|by", text, mention.start))
    if name == "period" and mention.part("shift") == "the" and not mention.part("part"):
        return seen.back or tense.shows_intent(text) or bool(mention.part("after_next"))
    return not (_could_be_any(mention) and name != "near" and tense.is_a_habit(text))


def _occasion(mention: DayWords, meant: Meant, seen: Standpoint, text: str, *, anchored: bool) -> When:
    first, last, vague = meant.first, meant.last, meant.vague
    lasts = pattern(rf"\bfor (?P<count>{COUNT}) (?P<unit>day|night|week|fortnight|month)s?\b").search(text)
    negated = pattern(r"\bnot\b|n't\b").search(text, 0, mention.start)
    bearing = Bearing.PLAN
    if (last < seen.today or (seen.back and first <= seen.today)) if anchored else seen.back:
        bearing = Bearing.RECORD
    elif anchored and follows(_UNTIL, text, mention.start) and not negated and not mention.is_span:
        first, vague = seen.today, False
    elif follows(_AFTER, text, mention.start) and mention.form.name != "distance" and not seen.back:
        first, last, vague = last + timedelta(1), last + timedelta(7), True
    elif lasts and first == last:
        count, unit = number(lasts["count"]), lasts["unit"]
        days = {"day": count - 1, "night": count, "week": 7 * count, "fortnight": 14}.get(unit, 0)
        last = first + relativedelta(days=max(days, 0), months=count * (unit == "month"))
    elif not mention.is_span and tense.starts_something(text, mention.start):
        bearing = Bearing.START
    if vague and follows(r"all|all of|for|throughout", text, mention.start):
        vague = False
    relative = not mention.names_its_month
    return When(
        first=first,
        last=last,
        bearing=bearing,
        vague=vague,
        other=meant.other,
        words=" ".join(text[mention.start : mention.end].split()) if relative else "",
    )


def _within_a_day(timing: TimeWords, said: datetime, expected: bool) -> When | None:
    """ "In two hours", or a reminder that gives only a time."""
    text = timing.text
    asked = expected or pattern(tense.REMIND).search(text)
    if soon := pattern(_SOON).search(text):
        if not asked and (not tense.shows_intent(text) or tense.looks_back(text, *soon.span())):
            return None
        count = 0.5 if soon["count"].startswith("half") else number(soon["count"])
        moment = said.astimezone(UTC) + timedelta(minutes=count * (60 if soon["unit"][0] == "h" else 1))
        at = moment.time().replace(second=0, microsecond=0)
        return When(first=moment.date(), last=moment.date(), at=at, zone="UTC", words=soon[0])
    if not asked or not timing.clocks:
        return None
    found = timing.clocks[0]
    if found.guessed and found.at.hour < 12 and found.at < said.time() < found.at.replace(hour=found.at.hour + 12):
        found = replace(found, at=found.at.replace(hour=found.at.hour + 12))
    day = said.date() + timedelta(found.at < said.time())
    return _timed(When(first=day, last=day), found)


def _recurring(timing: TimeWords, said: datetime | None, expected: bool) -> Iterator[When]:
    text, seen = timing.text, standpoint(said)
    if pattern(r"\b(?:used to|no longer|any ?more|stopped|gave up|given up|quit)\b").search(text):
        return
    ends = [m for m in timing.days if follows(_UNTIL, text, m.start)]
    days = [m for m in timing.days if m not in ends]
    until = ends[0].meant(seen) if ends and (said or ends[0].names_its_year) else None
    all_series = list(timing.series or _implied(text, days))
    exact = [one for one in all_series if one.repeat.weekdays or one.repeat.nth]
    for series in exact or all_series[:1]:
        repeat, start = series.repeat, seen.today
        if len(all_series) > len(exact) > 0 and repeat.every == 1:
            repeat = replace(repeat, every=max(o.repeat.every for o in all_series if o.repeat.unit is repeat.unit))
        found = _clock_for(series, exact, timing) if exact else next(iter(timing.clocks), None)
        anchor = days[0].meant(seen) if days else None
        if not exact and repeat.unit is not Unit.DAY:
            if not anchor or anchor.vague or not (filled := _filled(repeat, days, anchor, seen, said is not None)):
                continue
            repeat = filled
            start = seen.today if repeat.every == 1 and repeat.unit is not Unit.MONTH else anchor.first
        elif anchor and (said or days[0].names_its_year):
            begins = follows(r"from|starting|starts|beginning|as of|(?:is|starting|starts) on|is", text, days[0].start)
            start = anchor.first if begins or days[0].is_span else start
            until = anchor if days[0].is_span else until
        routine = repeat.unit is Unit.DAY and not (found or expected or pattern(tense.REMIND).search(text))
        over = repeat.unit is not Unit.YEAR and tense.looks_back(text, series.start, series.end) and not anchor
        if routine or (over and not pattern(r"\b(?:start|join|sign|beg[au]n|now|been)").search(text)):
            continue
        repeat = replace(repeat, until=until.last if until else None)
        if (said or repeat.every == 1) and (first := replace(repeat, every=1).next_day(start, start)):
            other = anchor.other if anchor and not exact and days[0].form.name == "figures" else None
            yield _timed(When(first=first, last=first, repeat=repeat, other=other), found)


def _implied(text: str, days: Sequence[DayWords]) -> Iterator[Series]:
    """A birthday comes every year, and what one usually does on a Tuesday, every week."""
    if not days:
        return
    first = days[0]
    usual = word_before(text, first.start) == "every" or pattern(r"\b(?:usually|always)\b").search(text)
    yearly = pattern(_ANNIVERSARY).search(text) or (first.names_its_month and usual and not first.names_its_year)
    working_week = first.is_span and pattern(r"mon\w*\W+(?:\w+ )?fri\w*").fullmatch(text, first.start, first.end)
    if working_week and not tense.shows_intent(text):
        yield Series(first.start, first.end, Repeat(Unit.WEEK))
    elif yearly and not first.is_span and not pattern(tense.REMIND).search(text):
        yield Series(first.start, first.end, Repeat(Unit.YEAR))
    elif first.form.name == "weekday" and _could_be_any(first) and tense.is_a_habit(text):
        just_once = word_before(text, first.start) == "until" or pattern(r"\b(?:this|next) week\b").search(text)
        if not just_once:
            yield Series(first.start, first.end, Repeat(Unit.WEEK))


def _filled(repeat: Repeat, days: Sequence[DayWords], anchor: Meant, seen: Standpoint, anchored: bool) -> Repeat | None:
    """ "Every week" or "every year", with its day taken from the date that is beside it."""
    if repeat.unit is Unit.WEEK:
        named = [meant for mention in days if mention.form.name == "weekday" and (meant := mention.meant(seen))]
        spans = named or ([anchor] if anchored else [])
        weekdays = {(m.first.weekday() + step) % 7 for m in spans for step in range((m.last - m.first).days + 1)}
        return replace(repeat, weekdays=tuple(sorted(weekdays))) if weekdays else None
    if not (anchored or days[0].names_its_month or (repeat.unit is Unit.MONTH and days[0].form.name == "rank")):
        return None
    return replace(repeat, nth=anchor.first.day, month=anchor.first.month if repeat.unit is Unit.YEAR else None)
