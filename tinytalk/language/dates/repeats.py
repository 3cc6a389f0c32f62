"""Recurrences as people say them: "every Tuesday", "on Mondays", "the first Friday of the month"."""

from dataclasses import dataclass
from re import Match

from tinytalk.domain.when import Repeat, Unit
from tinytalk.language.dates.names import (
    COUNT,
    FULL_WEEKDAY,
    PART_OF_DAY,
    RANK,
    THROUGH,
    WEEKDAY,
    number,
    pattern,
    weekday_number,
)

_EVERY = rf"(?:every|each) (?:(?P<count>other|second|2nd|{COUNT}) )?"
_DAY = rf"(?:{WEEKDAY}s?|week ?days?|weekends?)\b"
_LIST = rf"(?:(?:{THROUGH}|,? (?:and|&) |, ?|/| ){_DAY})*"
_OF_THE_MONTH = r" (?:of|in) (?:the|every|each|a) month\b"
_NTH = r"(?P<nth>first|second|third|fourth|last|1st|2nd|3rd|4th)"
_WORDINGS = (
    rf"\b(?:(?:every|each|the) )?{_NTH} (?P<days>{WEEKDAY}|day){_OF_THE_MONTH}",
    rf"\b(?:every|each) (?!second|2nd){_NTH} (?P<days>{WEEKDAY})\b",
    rf"\b(?:(?:the|every) )?(?P<nth>{RANK}|end) (?:of )?(?:every|each) month\b",
    rf"\b(?:the |every )(?P<nth>{RANK}) of the month\b",
    rf"\b(?:{_EVERY}|(?P<alternate>alternate) )(?P<days>{_DAY}{_LIST})",
    rf"\b(?P<days>(?:{WEEKDAY}(?:,| and| &) )*(?:{FULL_WEEKDAY}s|weekdays|{FULL_WEEKDAY} {PART_OF_DAY}s)\b{_LIST})",
    rf"\b{_EVERY}(?P<unit>day|week|fortnight|month|year|{PART_OF_DAY})s?\b",
    r"\b(?P<unit>dai|night|week|fortnight|month|year|annual)ly\b",
)
_UNITS = {"week": Unit.WEEK, "fortnight": Unit.WEEK, "month": Unit.MONTH, "year": Unit.YEAR, "annual": Unit.YEAR}


@dataclass(frozen=True)
class Series:
    start: int
    end: int
    repeat: Repeat
    """For "every week" and the like, its day has still to be filled in."""


def find(text: str) -> list[Series]:
    """In a lowered text, in order."""
    if not pattern(r"every|each|alternate|days\b|ly\b|the month|ings\b|noons\b|nights\b").search(text):
        return []
    kept: list[Series] = []
    for source in _WORDINGS:
        for found in pattern(source).finditer(text):
            if all(found.end() <= other.start or found.start() >= other.end for other in kept):
                kept += [Series(found.start(), found.end(), repeat)] if (repeat := _read(found)) else []
    return sorted(kept, key=lambda series: series.start)


def _read(found: Match[str]) -> Repeat | None:
    parts = found.groupdict()
    count, unit = parts.get("count"), parts.get("unit")
    every = 2 if count == "other" or parts.get("alternate") else number(count or "1")
    if not 1 <= every <= 60:
        return None
    if unit:
        return Repeat(_UNITS.get(unit, Unit.DAY), every * (2 if unit == "fortnight" else 1))
    weekdays = _weekdays(parts.get("days") or "")
    if nth := parts.get("nth"):
        place = -1 if nth in ("last", "end") else number(nth)
        return Repeat(Unit.MONTH, 1, weekdays, place) if place <= 31 else None
    return Repeat(Unit.WEEK, every, weekdays)


def _weekdays(words: str) -> tuple[int, ...]:
    days = set[int]()
    for found in pattern(rf"\b({WEEKDAY})s?\b(?:{THROUGH}({WEEKDAY})s?\b)?|(week ?day)|(weekend)").finditer(words):
        if found[1]:
            first, last = weekday_number(found[1]), weekday_number(found[2] or found[1])
            days |= {(first + step) % 7 for step in range((last - first) % 7 + 1)}
        else:
            days |= {0, 1, 2, 3, 4} if found[3] else {5, 6}
    return tuple(sorted(days))
