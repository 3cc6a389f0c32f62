"""Recurrences as people say them: "every Tuesday", "on Mondays", "the first Friday of the month"."""

from collections.abc import Sequence
from dataclasses import dataclass
from re import Match

from tinytalk.domain.repeat import WEEKDAY_CODES, Repeat
from tinytalk.language.dates.names import (
    COUNT,
    FULL_WEEKDAY,
    MOVED_FROM,
    PART_OF_DAY,
    RANK,
    THROUGH,
    WEEKDAY,
    number,
    pattern,
    weekday_number,
)

_EVERY = rf"(?:every|each) (?:(?P<count>other|second|2nd|third|3rd|{COUNT}) )?"
_DAY = rf"(?:{WEEKDAY}s?|week ?days?|weekends?)\b"
_LIST = rf"(?:(?:{THROUGH}|,? (?:and|&) |, ?|/| ){_DAY})*"
_RANKS = rf"(?P<nth>(?:{RANK}|last|end)(?:(?:,? (?:and|&) |, )(?:the )?(?:{RANK}|last))*)"
_WORDINGS = (
    rf"\b(?:(?:every|each|the) )?{_RANKS} (?P<days>{WEEKDAY}|day)s? (?:of|in) (?:the|every|each|a) month\b",
    rf"\b(?:(?:every|each) month|monthly),? on the {_RANKS} (?P<days>{WEEKDAY}|day)\b",
    rf"\b(?:every|each) (?!(?:second|2nd) {WEEKDAY}){_RANKS} (?P<days>{WEEKDAY})\b",
    rf"\b(?:(?:the|every) )?{_RANKS} (?:of )?(?:every|each) month\b",
    rf"\b(?:the |every )(?!end){_RANKS} of the month\b",
    rf"\b(?:{_EVERY}|(?P<alternate>alternate) )(?P<days>{_DAY}{_LIST})",
    rf"\b(?P<days>(?:{WEEKDAY}(?:,| and| &) )*(?:{FULL_WEEKDAY}s|weekdays|{FULL_WEEKDAY} {PART_OF_DAY}s)\b{_LIST})",
    r"(?:(?<=except\s)|(?<=not\s))(?:at |on )?(?:the )?(?P<days>weekends?)\b",
    rf"\b{_EVERY}(?P<unit>day|week|fortnight|month|year|{PART_OF_DAY})s?\b",
    rf"\b{_EVERY}(?P<unit>hour|hr)s?\b",
    rf"\b(?P<times>once|twice|{COUNT} times) (?:a |per |(?=daily))(?P<unit>da[yi]|week|month)(?:ly)?\b",
    r"\b(?P<unit>dai|night|week|fortnight|month|year|annual)ly\b",
)
_PACES = {"week": "WEEKLY", "fortnight": "WEEKLY", "month": "MONTHLY", "year": "YEARLY", "annual": "YEARLY"}


@dataclass(frozen=True)
class Series:
    start: int
    end: int
    repeat: Repeat
    """For "every week" and the like, its day has still to be filled in."""
    times: int | None = None
    """Of "twice a day"."""
    hours: int = 0
    """Of "every 4 hours"."""


def find(text: str) -> list[Series]:
    """In a lowered text, in order."""
    if not pattern(r"every|each|alternate|days\b|ly\b|the month|ings\b|noons\b|nights\b|ce a|times|end").search(text):
        return []
    kept: list[Series] = []
    # "Moved from Wednesdays to Fridays" is no range of days.
    if old := pattern(rf"\b{MOVED_FROM} ({WEEKDAY}s) to ").search(text):
        text = text[: old.start(1)] + "~" * len(old[1]) + text[old.end(1) :]
    for source in _WORDINGS:
        for found in pattern(source).finditer(text):
            if all(found.end() <= other.start or found.start() >= other.end for other in kept):
                kept += [series] if (series := _read(found)) else []
    return sorted(kept, key=lambda series: series.start)


def _read(found: Match[str]) -> Series | None:
    parts = found.groupdict()
    count, unit, times = parts.get("count"), parts.get("unit"), parts.get("times")
    every = 2 if count == "other" or parts.get("alternate") else number(count or "1")
    days = weekdays(parts.get("days") or "")
    ranks = pattern(rf"{RANK}|last|end").findall(parts.get("nth") or "")
    places = [-1 if rank in ("last", "end") else number(rank) for rank in ranks]
    if not 1 <= every <= 60 or 0 in places or max(places, default=1) > (5 if days else 31):
        return None
    if unit in ("hour", "hr"):
        return Series(*found.span(), Repeat("FREQ=DAILY"), hours=every)
    repeat = _repeat(every, unit, days, places)
    return Series(*found.span(), repeat, (2 if times == "twice" else number(times)) if times else None)


def _repeat(every: int, unit: str | None, days: str, places: Sequence[int]) -> Repeat:
    if unit:
        return Repeat(f"FREQ={_PACES.get(unit, 'DAILY')}").having(INTERVAL=every * (2 if unit == "fortnight" else 1))
    if places and days:
        return Repeat("FREQ=MONTHLY").having(BYDAY=",".join(f"{place}{days}" for place in places))
    if places:
        return on_days_of_the_month(Repeat("FREQ=MONTHLY"), places)
    return Repeat("FREQ=WEEKLY").having(INTERVAL=every, BYDAY=days)


def on_days_of_the_month(repeat: Repeat, days: Sequence[int]) -> Repeat:
    """A day that a month lacks falls on that month's last."""
    *early, last = sorted(set(days), key=lambda day: day % 32)
    if last > 28 and max(early, default=0) < 28 and repeat.part("BYMONTH") in ("", "2"):
        places = ",".join(map(str, [*range(1, len(early) + 1), -1]))
        return repeat.having(BYMONTHDAY=",".join(map(str, [*early, *range(28, last + 1)])), BYSETPOS=places)
    return repeat.having(BYMONTHDAY=",".join(map(str, [*early, last])))


def weekdays(words: str) -> str:
    """As BYDAY spells them."""
    days = set[int]()
    for found in pattern(rf"\b({WEEKDAY})s?\b(?:{THROUGH}({WEEKDAY})s?\b)?|(week ?day)|(weekend)").finditer(words):
        if found[1]:
            first, last = weekday_number(found[1]), weekday_number(found[2] or found[1])
            days |= {(first + step) % 7 for step in range((last - first) % 7 + 1)}
        else:
            days |= {0, 1, 2, 3, 4} if found[3] else {5, 6}
    return ",".join(WEEKDAY_CODES[day] for day in sorted(days))
