"""Dates as people write and say them."""

import re
from datetime import date, datetime, time, timedelta
from typing import Any

_LONGEST = 80
_NUMERIC = re.compile(r"(\d{1,2})[./-](\d{1,2})(?:[./-]\d{2,4})?(?!\d|[./-]\d)")
_CLOCK = re.compile(r"\d:\d\d|\d\s*[ap]\.?m\b|\b(?:noon|midnight|hours?|minutes?|now)\b", re.I)
_DAY_OF_MONTH = re.compile(r"(?<!\d)\d{1,2}(?!\d)")
_MONTH = re.compile(r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", re.I)
_END_OF = re.compile(r"(?:the )?end of (?:the |this )?(next )?(day|week|month|year)")
_WEEKDAY = r"(?=(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b)(?!month)"
# Everyday wordings that dateparser does not know, and what to hand it instead.
_REWORDINGS = (
    (rf"^(?:next|this coming|this|coming|last|on) {_WEEKDAY}", ""),
    (r"^(?:the )?end of ", ""),
    (r"^(?:after )?(?:the|this) weekend$", "sunday"),
    (r"^(?:tonight|this (?:evening|afternoon))$", "today"),
    (r" (?:morning|afternoon|evening|night)$", ""),
    (r"^the (?=\d)", ""),
)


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


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y}"


def deadline(moment: datetime) -> str:
    return f"{moment:%a} {day(moment)}" + ("" if moment.time() == time(23, 59, 59) else f" {moment:%H:%M}")


def _end_of_day(moment: datetime) -> datetime:
    return moment.replace(hour=23, minute=59, second=59, microsecond=0)


def _read(text: str, now: datetime | None, *, future: bool) -> tuple[datetime, bool]:
    words = " ".join(text.split()).rstrip(".,")
    try:
        moment: datetime | None = datetime.fromisoformat(words.upper())
        timed = len(words) > len("2000-01-01")
    except ValueError:
        moment = _from_words(words, now, future) if len(words) <= _LONGEST else None
        timed = bool(_CLOCK.search(words))
    if moment is None:
        raise ValueError(f"{words[:_LONGEST]!r} is not a date that I can read: write it like 2026-03-14")
    if not timed:
        moment = datetime.combine(moment.date(), time())
    try:
        return moment if moment.tzinfo else moment.astimezone(), timed
    except (OverflowError, OSError, ValueError):
        raise ValueError(f"{words!r} is too far from today") from None


def _from_words(words: str, now: datetime | None, future: bool) -> datetime | None:
    import dateparser

    numbers = _NUMERIC.match(words)
    if numbers and int(numbers[1]) != int(numbers[2]) and max(int(numbers[1]), int(numbers[2])) <= 12:
        raise ValueError(f"{words!r} could have the day or the month first: write it like 2026-03-14")
    settings: Any = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    if now is not None:
        words = words.lower()
        if period := _END_OF.fullmatch(words):
            last = _last_day(now.date(), period[2])
            return datetime.combine(_last_day(last + timedelta(1), period[2]) if period[1] else last, time())
        for wording, plain in _REWORDINGS:
            words = re.sub(wording, plain, words)
        settings = {"RELATIVE_BASE": now.replace(tzinfo=None), "PREFER_DATES_FROM": "future" if future else "past"}
        if _MONTH.search(words) and not _DAY_OF_MONTH.search(words):
            settings["PREFER_DAY_OF_MONTH"] = "last"
    try:
        return dateparser.parse(words, languages=["en"], settings=settings)
    except (OverflowError, ValueError):
        return None


def _last_day(today: date, period: str) -> date:
    return {
        "day": today,
        "week": today + timedelta(6 - today.weekday()),
        "month": (today.replace(day=28) + timedelta(4)).replace(day=1) - timedelta(1),
        "year": today.replace(month=12, day=31),
    }[period]
