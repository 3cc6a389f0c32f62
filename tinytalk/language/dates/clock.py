"""Times of day as people say them."""

import time as system
from dataclasses import dataclass
from datetime import time
from re import Match

from tinytalk.language.dates.names import (
    COUNT_WORD,
    HOUR_WORD,
    THROUGH,
    ends_a_phrase,
    follows,
    number,
    pattern,
    word_after,
    word_before,
)

# People write EST all the year round, and mean New York's clock.
_ZONES = {
    name: zone
    for zone, names in {
        "UTC": "utc gmt",
        "Europe/London": "bst",
        "Europe/Paris": "cet cest",
        "Europe/Athens": "eet eest",
        "America/New_York": "est edt et eastern",
        "America/Chicago": "cst cdt ct",
        "America/Denver": "mst mdt",
        "America/Los_Angeles": "pst pdt pt pacific",
        "Asia/Kolkata": "ist",
        "Asia/Singapore": "sgt",
        "Asia/Tokyo": "jst",
        "Australia/Sydney": "aest aedt",
        "Pacific/Auckland": "nzst nzdt",
    }.items()
    for name in names.split()
}
_TIME = (
    r"(?:(?P<noon>(?:12 )?(?:noon|midday))|(?P<midnight>midnight)"
    r"|(?:(?P<part>half|(?:a )?quarter|five|ten|twenty(?:[-\s]five)?) (?:(?P<way>past|after|to) |(?<=half\s)))?"
    rf"(?P<military>(?:[01]\d|2[0-3])(?=[0-5]\d\b))?(?(military)(?P<rest>\d\d)|(?P<hour>\d\d?|{HOUR_WORD})"
    rf"(?:(?P<mark>[:.h])(?P<minute>[0-5]\d)(?::\d\d)?| (?P<said>(?=fif|twenty|thirty|forty){COUNT_WORD}))?)"
    r"(?: ?(?P<half>[ap])(?:\.m\.?|m)| ?(?P<oclock>o'? ?clock|h|hrs|ish))?)(?![\w%]|[:.,/]\d)"
)
_LATE = (
    r"\b(?:toni(?:ght|te)|night|nite|evening|eve|afternoon|arvo|dinner|supper|drinks|pub|party|gig|concert|cinema"
    r"|theatre|tickets?|film|movie|restaurant|table|quiz|choir)\b"
)
_EARLY = r"\b(?:mornin[g']?|breakfast|sunrise|dawn|up at|wake|alarm)\b"


@dataclass(frozen=True)
class Clock:
    start: int
    end: int
    at: time
    ends_at: time | None = None
    zone: str | None = None
    guessed: bool = False
    """The words leave open which half of the day it is in."""


def find(text: str, days: list[tuple[int, int]]) -> list[Clock]:
    """The times in a lowered text, outside the places where it names `days`."""
    late = None if pattern(_EARLY).search(text) else bool(pattern(_LATE).search(text))
    for start, end in days:
        text = text[:start] + "¤" * (end - start) + text[end:]
    clocks: list[Clock] = []
    for found in pattern(rf"(?<![\w:.$£€#/])(?:(?<=¤)t)?{_TIME}").finditer(text):
        if clocks and found.start() < clocks[-1].end:
            continue
        between = word_before(text, found.start()) in ("between", "btwn")
        link = pattern(rf"{THROUGH}| and " if between else THROUGH).match(text, found.end())
        second = link and pattern(_TIME).match(text, link.end())
        if second and follows(r"(?:moved?|changed?|pushed|postponed|rescheduled)\b.{0,30}from", text, found.start()):
            found, second = second, None
        elif not _is_a_time(found, second, text):
            continue
        if clock := _read(found, second, text, late):
            clocks.append(clock)
    return clocks


def _is_plain(found: Match[str]) -> bool:
    marked = found["half"] or found["noon"] or found["midnight"] or found["mark"] in (":", "h")
    return bool(marked or (found["oclock"] or "").startswith("o") or found["way"] == "past")


def _is_a_time(found: Match[str], second: Match[str] | None, text: str) -> bool:
    if _is_plain(found) or (second and _is_plain(second)):
        return True
    end = (second or found).end()
    if not ends_a_phrase(text, end) and word_after(text, end) not in ("sharp", "tonight", *_ZONES):
        return False
    beside_a_day = pattern(r"¤,?\s*\Z").search(text, max(0, found.start() - 4), found.start())
    if found["military"]:
        return (
            bool(beside_a_day or follows("at", text, found.start()))
            and not 1900 < int(found["military"] + found["rest"]) < 2100
        )
    if follows(r"at|at (?:about|around)|around", text, found.start()) or text[: found.start()].rstrip().endswith("@"):
        return True
    if found["part"] or found["mark"]:
        return bool(beside_a_day or pattern(r",? ¤").match(text, end) or follows("by|from|for", text, found.start()))
    spans = second and follows("from|between|btwn", text, found.start())
    return bool(spans or (beside_a_day and (found["hour"] or "").isdigit()))


def _read(found: Match[str], second: Match[str] | None, text: str, late: bool | None) -> Clock | None:
    """`late` is whether the words speak of an evening, and None if they speak of a morning."""
    minutes, guessed = _minutes(found)
    closing, closing_guessed = _minutes(second) if second else (None, False)
    if minutes is None:
        return None
    if guessed and closing is not None and not closing_guessed:
        minutes += 720 if minutes + 720 < closing else 0
    elif guessed and late is not None and (late or minutes < 7 * 60):
        minutes += 720
    if closing is not None and closing_guessed and closing <= minutes < closing + 720:
        closing += 720
    end = (second if second and closing is not None else found).end()
    named = pattern(rf" ?\(?({'|'.join(_ZONES)})\b\)?(?: time\b)?").match(text, end)
    at_home = named and named[1].upper() in system.tzname
    zone = _ZONES[named[1]] if named and not at_home else None
    ends_at = None if closing is None else time(*divmod(closing, 60))
    return Clock(found.start(), named.end() if named else end, time(*divmod(minutes, 60)), ends_at, zone, guessed)


def _minutes(found: Match[str]) -> tuple[int | None, bool]:
    """Since midnight, and whether twelve hours may have to be added."""
    if found["noon"] or found["midnight"]:
        # "Due Sunday midnight" is the end of Sunday.
        return (720 if found["noon"] else 1439), False
    if found["military"]:
        return int(found["military"]) * 60 + int(found["rest"]), False
    hour, minute = number(found["hour"]), number(found["minute"] or found["said"] or "0")
    if hour > 23 or (found["half"] and not 1 <= hour <= 12):
        return None, False
    if part := found["part"]:
        offset = 30 if part == "half" else 15 if "quarter" in part else number(part)
        minute = -offset if found["way"] == "to" else offset
    if found["half"]:
        return (hour % 12 * 60 + minute + (720 if found["half"] == "p" else 0)) % 1440, False
    whole_day = hour == 0 or hour >= 12 or found["hour"].startswith("0") or "h" in (found["mark"], found["oclock"])
    return (hour * 60 + minute) % 1440, not whole_day
