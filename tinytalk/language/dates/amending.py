"""News that moves a plan to another day or time, applied to the plan's own words."""

from dataclasses import replace
from datetime import datetime, time, timedelta

from tinytalk.domain.when import Bearing, When
from tinytalk.language.dates import naming
from tinytalk.language.dates.clock import Clock
from tinytalk.language.dates.mentions import DayWords
from tinytalk.language.dates.names import (
    COUNT,
    MONTHS,
    THROUGH,
    WEEKDAY,
    WEEKDAYS,
    follows,
    lowered,
    number,
    pattern,
    weekday_number,
)
from tinytalk.language.dates.reading import read_when
from tinytalk.language.dates.timing import LONGEST_DATED, NOT_THE_DAY, TimeWords, find_timing
from tinytalk.language.lexicon import word_class
from tinytalk.language.words import stems

_Edit = tuple[int, int, str]

MOVES = (
    r"\b(?:mov(?:ed|e|es|ing)|chang(?:ed|e)|push(?:ed)?|put back|brought forward|postponed|re-?scheduled?|rebooked"
    r"|rearranged|switched|shifted|delayed|bumped|now|instead|actually|wait|sorry|meant?|make (?:it|that)|correction"
    r"|no|not|oops)\b"
)
_OF_THE_MOVE = word_class("calendar/of a move")
_BARE_HOUR = r"\b(?:to|it'?s|is|now|meant|it|that|sorry,?|wait,?) (\d\d?(?:\.\d\d)?)(?:\W*\Z|,? (?:not\b|(?:on )?¤))"
_SHIFT = (
    rf"\b(?:(?:back|forward|delayed|postponed|moved|pushed)(?: by)?(?= {COUNT} )|(?={COUNT} \w+ (?:later|earlier)))"
    rf" ?(?P<count>{COUNT}) (?P<unit>day|week|fortnight)s?(?: later| earlier)?\b"
    rf"|\bthe (?:(?:{WEEKDAY}|week|one) after(?: that)?|following (?:{WEEKDAY}|week))\W*\Z"
)
_MOVES_HOUSE = r"\A\W*(?:i|we)\S*(?: \w+)? mov\w+ (?:to|in|into) (?:the )?[a-z]"
_BARE_SPAN = rf"(?<![\w:.])(?:the )?(\d\d?){THROUGH}(\d\d?)\W*\Z"
_SAYS_NOTHING = rf"\Ano\b(?=,| wait| it| sorry| make| actually)|\bnot \d\d?\b|\bfrom {WEEKDAY}s(?= to )"
_LEAD = r"on|at|for|by|from|in"


def moved(old_text: str, old_created: datetime | None, news: str, now: datetime, *, habit: bool = False) -> str | None:
    """The old statement with the news's day or time in it, to be saved as said `now`.

    None unless the news says that something has moved, and holds nothing but that, a day or a time, and the old
    statement's name. News that names no subject ("no wait, it's Tuesday") fits any dated statement. A
    `habit` has been found to move as a whole; otherwise only a correction moves a series.
    """
    if max(len(old_text), len(news)) > LONGEST_DATED or (when := read_when(old_text, old_created)) is None:
        return None
    if when.also:
        return _one_of_several(old_text, old_created, news, now)
    if pattern(_MOVES_HOUSE).search(find_timing(lowered(news), expected=True).rest()):
        return None
    said = lowered(news := _with_whole_days(news, when))
    fresh, old = _without_the_old(find_timing(said, expected=names_no_subject(said))), find_timing(lowered(old_text))
    a_series = bool(when.repeat and old.series)
    if len(fresh.days) > 1 or not _moves_it(said, old_text, when, habit=habit, a_series=a_series):
        return None
    edits = _of_a_series(old, fresh, news) if a_series else _of_a_day(old, when, fresh, old_created, now)
    if edits is None:
        return None
    if clocks := new_clocks(fresh):
        edits.append(_of_the_time(old, when, clocks[-1], news))
    elif not (fresh.days or fresh.series):
        return None
    for start, end, put in sorted(edits, reverse=True):
        old_text = old_text[:start] + put + old_text[end:]
    return old_text


def _with_whole_days(news: str, when: When) -> str:
    """With "12-19" and "put back a week" spelt as the days that they mean for this plan."""
    said = lowered(news)
    if when.first < when.last and not when.at and (ends := pattern(_BARE_SPAN).search(find_timing(said).rest())):
        said = news = f"{said[: ends.start()]}the {ends[1]}th to the {ends[2]}th"
    if when.repeat or not (shift := pattern(_SHIFT).search(said)):
        return news
    days = number(shift["count"] or "1") * {"day": 1, "fortnight": 14}.get(shift["unit"], 7)
    day = when.first + timedelta(-days if "forward" in shift[0] or "earlier" in shift[0] else days)
    return f"{news[: shift.start()]} moved to {day.isoformat()} {news[shift.end() :]}"


def _moves_it(said: str, old_text: str, when: When, *, habit: bool, a_series: bool) -> bool:
    is_history = when.bearing is Bearing.RECORD and not names_no_subject(said)
    if is_history or "?" in said or not pattern(MOVES).search(said):
        return False
    if not (about := subject(said)):
        return True
    return (habit or not a_series) and naming.names(about, old_text, by_its_object=habit or "remind" in said)


def _one_of_several(old_text: str, created: datetime | None, news: str, now: datetime) -> str | None:
    """The plan that the news names moves. The others are about to be dated anew, and must keep their days."""
    spans = find_timing(lowered(old_text)).plans()
    parts = [old_text[start:end] for start, end in spans]
    whens = [when for part in parts if (when := read_when(part, created)) and not when.also]
    if len(parts) < 2 or len(whens) < len(parts) or names_no_subject(news):
        return None
    changed = [moved(part, created, news, now) for part in parts]
    if sum(new is not None for new in changed) != 1:
        return None
    for (start, end), part, when, new in reversed(list(zip(spans, parts, whens, changed, strict=True))):
        old = find_timing(lowered(part))
        if new is None and old.days and not when.repeat and not (created and created.date() == now.date()):
            first, last, put = _put(old.days[0], old.text, when)
            new = part[:first] + put + part[last:]
        old_text = old_text[:start] + (new or part) + old_text[end:]
    return old_text


def names_no_subject(news: str) -> bool:
    """Whether it can only be about the last thing that was said."""
    return not subject(pattern(_SHIFT).sub(" ", lowered(news[:LONGEST_DATED])))


def subject(said: str) -> frozenset[str]:
    """A "no" that opens a correction, and a "not" before the old day, say nothing. Any other denial does."""
    for start, _ in reversed(find_timing(said, expected=True).places()):
        if old := follows(r"not(?: on| at| the)?|rather than", said, start):
            said = said[: old.start()] + said[start:]
    said = pattern(_SAYS_NOTHING).sub("", said)
    rest = set(naming.telling_words(said, expected=True)) - set(stems(list(_OF_THE_MOVE)))
    return frozenset(word for word in rest if not (word.isdigit() and int(word) <= 24))


def _without_the_old(timing: TimeWords) -> TimeWords:
    """ "Tuesday, not Monday" and "from Monday to Tuesday" both name the old day too."""
    text = timing.text
    return replace(
        timing,
        days=[one for one in timing.days if not follows(NOT_THE_DAY, text, one.start)],
        series=[one for one in timing.series if not follows(NOT_THE_DAY, text, one.start)],
        clocks=[one for one in timing.clocks if not follows(NOT_THE_DAY, text, one.start)],
    )


def new_clocks(timing: TimeWords) -> list[Clock]:
    """After "moved to", a figure by itself is an hour."""
    found = pattern(_BARE_HOUR).search(timing.rest())
    if timing.clocks or not found:
        return list(_without_the_old(timing).clocks)
    return [replace(one, start=found.start(1), end=found.end(1)) for one in find_timing(f"at {found[1]}").clocks]


def nearest_hour(new: Clock, old: When) -> time:
    """ "Moved to 8" is the eight o'clock that is nearer to the old time."""
    if not new.guessed or new.ends_at or old.at is None or new.at.hour % 12 < 7:
        return new.at
    before = old.at.hour
    return new.at.replace(hour=min(new.at.hour % 12, new.at.hour % 12 + 12, key=lambda hour: abs(hour - before)))


def _of_a_series(old: TimeWords, fresh: TimeWords, news: str) -> list[_Edit] | None:
    place = old.series[0]
    if fresh.series and fresh.days:
        return None
    if fresh.series:
        return [(place.start, place.end, news[fresh.series[0].start : fresh.series[0].end])]
    if not fresh.days:
        return []
    # "Swimming is on Tuesday this week" moves one occasion, and not the series.
    day = fresh.days[0]
    if day.form.name != "weekday" or day.found[0] != day.found["weekday"] or len(place.repeat.part("BYDAY")) != 2:
        return None
    name = pattern(rf"\b{WEEKDAY}(?=s?\b)").search(old.text, place.start, place.end)
    return [(*name.span(), WEEKDAYS[weekday_number(day.found["weekday"])].title())] if name else None


def _of_a_day(
    old: TimeWords, when: When, fresh: TimeWords, created: datetime | None, now: datetime
) -> list[_Edit] | None:
    if fresh.series or len(old.days) > 1:
        return None
    if not fresh.days:
        # The old words are about to be dated anew, so "tomorrow" has to become the day that it meant.
        same_day = created is not None and created.date() == now.date()
        return [] if same_day or not old.days or when.repeat else [_put(old.days[0], old.text, when)]
    new = _new_day(fresh.days[0], fresh.text, when, now)
    if new is None:
        return None
    if not old.days:
        return [(_end_of(old.text), _end_of(old.text), f" on {spelt(new)}")]
    if when.repeat:
        return [(old.days[0].start, old.days[0].end, f"{new.first.day} {MONTHS[new.first.month - 1].title()}")]
    if new.first == new.last and not when.vague and not follows("until|till|til", old.text, old.days[0].start):
        new = replace(new, last=new.first + (when.last - when.first) * old.days[0].is_span)
    return [_put(old.days[0], old.text, new)]


def _new_day(mention: DayWords, text: str, old: When, now: datetime) -> When | None:
    """A bare weekday or rank is the one that is nearest to the day that it corrects."""
    phrase = text[mention.start : mention.end]
    new = read_when(f"{'was ' * (old.bearing is Bearing.RECORD)}on {phrase}", now, expected=True)
    bare = phrase == mention.part("weekday") or (mention.form.name == "rank" and not mention.part("shift"))
    if new is None or old.bearing is Bearing.RECORD:
        return new
    if bare and old.first > new.first:
        reach = old.first.weekday() if mention.form.name == "weekday" else min(old.first.day - 1, 27)
        since = max(now.date(), old.first - timedelta(reach))
        seen = datetime.combine(since, time(), now.tzinfo)
        this = "this " * (mention.form.name == "weekday")
        return read_when(f"on {this}{phrase}", seen, expected=True)
    # "No, next Friday" is the reading that was not taken.
    return replace(new, first=new.other, last=new.other) if new.other and new.first == old.first == old.last else new


def spelt(when: When) -> str:
    ends = dict.fromkeys((when.first, when.last))
    return " to ".join(f"{day.day} {MONTHS[day.month - 1].title()} {day.year}" for day in ends)


def _put(mention: DayWords, text: str, when: When) -> _Edit:
    led = follows(f"{_LEAD}|until|till|til|between|due", text, mention.start)
    if follows("until|till|til", text, mention.start):
        when = replace(when, first=when.last)
    lead = "" if led else "on " if when.first == when.last else "from "
    bare_hour = pattern(r" \d\d?(?:[:.]\d\d)?\b(?! ?[ap]\.?m)").match(text, mention.end) and not mention.is_span
    return mention.start, mention.end, lead + spelt(when) + " at" * bool(bare_hour and find_timing(text).clocks)


def _end_of(text: str) -> int:
    return len(text.rstrip(".! \n"))


def _of_the_time(old: TimeWords, when: When, new: Clock, news: str) -> _Edit:
    put = news[new.start : new.end]
    if new.guessed and new.ends_at is None:
        at = nearest_hour(new, when)
        put = f"{at.hour % 12 or 12}{f':{at.minute:02}' * bool(at.minute)}{'pm' if at.hour >= 12 else 'am'}"
    if old.clocks:
        return old.clocks[0].start, old.clocks[0].end, put
    return _end_of(old.text), _end_of(old.text), f" at {put}"
