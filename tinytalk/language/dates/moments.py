"""One moment, given as an option or a field."""

import re
from datetime import datetime, time
from zoneinfo import ZoneInfo

from tinytalk.language.dates.clock import DURATION, duration
from tinytalk.language.dates.names import lowered, pattern
from tinytalk.language.dates.timing import find_timing, standpoint

_LONGEST = 80
_NUMERIC = re.compile(r"(\d{1,2})[./-](\d{1,2})(?:[./-]\d{2,4})?(?!\d|[./-]\d)")
_FILLER = re.compile(r"\b(?:on|at|in|the|after|end|of|day|morning|afternoon|evening|night)\b|[\s,]")


def read_moment(text: str, now: datetime | None = None) -> datetime:
    """A moment that has been; a bare date means its start. Without `now`, the text must name its own year."""
    return _read(text, now, future=False)[0]


def read_expiry(text: str, now: datetime | None = None) -> datetime:
    """A moment to come; a bare date means its end, so that "until Friday" holds on Friday."""
    moment, timed = _read(text, now, future=True)
    return moment if timed else _end_of_day(moment)


def read_day_end(text: str, now: datetime) -> datetime:
    """A moment that has been; a bare date means its end, so that "as of Friday" takes in Friday's changes."""
    moment, timed = _read(text, now, future=False)
    return moment if timed else _end_of_day(moment)


def _end_of_day(moment: datetime) -> datetime:
    # The clocks may change during the day, so its end does not always have its start's offset.
    try:
        return datetime.combine(moment.date(), time(23, 59, 59)).astimezone()
    except (OverflowError, OSError, ValueError):
        return moment.replace(hour=23, minute=59, second=59)


def _read(text: str, now: datetime | None, *, future: bool) -> tuple[datetime, bool]:
    words = " ".join(text.split()).rstrip(".,")
    try:
        moment: datetime | None = datetime.fromisoformat(words.upper())
        timed = len(words) > len("2000-01-01")
    except ValueError:
        moment, timed = _from_words(words, now, future) if len(words) <= _LONGEST else (None, False)
    if moment is None:
        raise ValueError(f"{words[:_LONGEST]!r} is not a date that I can read: write it like 2026-03-14")
    if not timed:
        moment = datetime.combine(moment.date(), time())
    try:
        return moment if moment.tzinfo else moment.astimezone(), timed
    except (OverflowError, OSError, ValueError):
        raise ValueError(f"{words!r} is too far from today") from None


def _from_words(words: str, now: datetime | None, future: bool) -> tuple[datetime | None, bool]:
    numbers = _NUMERIC.match(words)
    if numbers and int(numbers[1]) != int(numbers[2]) and max(int(numbers[1]), int(numbers[2])) <= 12:
        raise ValueError(f"{words!r} could have the day or the month first: write it like 2026-03-14")
    if now and (found := pattern(rf"(?:in )?{DURATION}(?P<ago> ago)?|now").fullmatch(lowered(words))):
        return now + duration(found[0]) * (-1 if found["ago"] else 1), True
    return _as_in_a_statement(lowered(words), now, future) or _as_a_timestamp(words)


def _as_in_a_statement(words: str, now: datetime | None, future: bool) -> tuple[datetime | None, bool] | None:
    """So that "until Friday" and "on Friday" are the same day. None unless every word is accounted for."""
    timing = find_timing("today" if re.fullmatch("(?:the )?end of (?:the )?day", words) else words, expected=True)
    if len(timing.days) != 1 or len(timing.clocks) > 1 or not (now or timing.days[0].names_its_year):
        return None
    mention, clock = timing.days[0], next(iter(timing.clocks), None)
    rest = timing.text
    for start, end in sorted(((one.start, one.end) for one in (mention, clock) if one), reverse=True):
        rest = f"{rest[:start]} {rest[end:]}"
    if _FILLER.sub("", rest):
        return None
    meant = mention.meant(standpoint(now, back=not future))
    if meant is None:
        return None, False
    zone = ZoneInfo(clock.zone) if clock and clock.zone else None
    return datetime.combine(meant.last, clock.at if clock else time(), zone), clock is not None


def _as_a_timestamp(words: str) -> tuple[datetime | None, bool]:
    """The long tail of formats, such as an email's. Two defaults give two answers if a part of the date is missing."""
    from dateutil import parser

    try:
        one, other = (parser.parse(words, default=datetime(year, year - 2000, year - 2000)) for year in (2001, 2003))
    except (OverflowError, ValueError):
        return None, False
    return one if one == other else None, ":" in words or one.time() != time()
