"""Times of day as people say them."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from re import Match

from tinytalk.language.dates.names import (
    COUNT,
    COUNT_WORD,
    HOUR_WORD,
    MOVED_FROM,
    THROUGH,
    ends_a_phrase,
    follows,
    number,
    pattern,
    word_after,
    word_before,
)
from tinytalk.language.dates.zones import zone_after

_AMOUNT = (
    rf"(half an|(?:a )?quarter of an|\d{{1,3}}\.\d\d?|{COUNT})( and a half)?"
    r" ?(h(?:ou)?rs?|h|min(?:ute)?s?|sec(?:ond)?s?)(?![a-z])( and a half)?"
)
DURATION = rf"{_AMOUNT}(?:(?:,| and)? ?{_AMOUNT})?"
SOON = rf"\bin (?:about )?{DURATION}"

_TIME = (
    r"(?:(?P<noon>(?:12 )?(?:noon|midday))|(?P<midnight>midnight)"
    r"|(?:(?P<part>half|(?:a )?quarter|five|ten|twenty(?:[-\s]five)?) (?:(?P<way>past|after|to) |(?<=half\s)))?"
    rf"(?P<military>(?:[01]\d|2[0-3])(?=[0-5]\d\b))?(?(military)(?P<rest>\d\d)|(?P<hour>\d\d?|{HOUR_WORD})"
    rf"(?:(?P<mark>[:.h])(?P<minute>[0-5]\d)(?::\d\d)?| (?P<said>(?=fif|twenty|thirty|forty){COUNT_WORD}))?)"
    r"(?: ?(?P<half>[ap])(?:\.m\.?|m)| ?(?P<oclock>o'? ?clock|h|hrs|ish))?)(?![\w%]|[:.,/]\d)"
)
_AND = r"(?:,| and| &)+ (?:at )?"
_AN_ADDRESS = r"(?: [\w']+){0,3} (?:street|st|road|rd|avenue|ave|lane|way|drive|close|place|terrace|square|court)\b"
_LATE = (
    r"\b(?:toni(?:ght|te)|night|nite|evening|eve|afternoon|arvo|dinner|supper|drinks|pub|party|gig|concert|cinema"
    r"|theatre|tickets?|film|movie|restaurant|table|quiz|choir)\b"
)
_USUAL_HOURS = {"morning": 9, "lunchtime": 12, "afternoon": 15, "evening": 18, "night": 20, "tonight": 20}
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


def find(text: str, whole: str) -> list[Clock]:
    """The times in a lowered text whose days are masked with ¤. `whole` is the text without the masks."""
    late = None if pattern(_EARLY).search(whole) else bool(pattern(_LATE).search(whole))
    clocks: list[Clock] = []
    for found in pattern(rf"(?<![\w:.$£€#/])(?:(?<=¤)t)?{_TIME}").finditer(text):
        if clocks and found.start() < clocks[-1].end:
            continue
        between = word_before(text, found.start()) in ("between", "btwn")
        link = pattern(rf"{THROUGH}| and " if between else THROUGH).match(text, found.end())
        second = link and pattern(_TIME).match(text, link.end())
        if second and follows(MOVED_FROM, text, found.start()):
            found, second = second, None
        elif not _is_a_time(found, second, text, after=clocks[-1].end if clocks else None):
            continue
        if clock := _read(found, second, text, late):
            clocks.append(clock)
    # "8am and 8pm Tokyo time" names the zone of both.
    for at in reversed(range(len(clocks) - 1)):
        if pattern(_AND).fullmatch(text, clocks[at].end, clocks[at + 1].start):
            clocks[at] = replace(clocks[at], zone=clocks[at].zone or clocks[at + 1].zone)
    return clocks


def parts_of_the_day(text: str, masked: str) -> list[Clock]:
    """For a reminder, "tomorrow evening" has to be some hour."""
    found = pattern(rf"\b(?:{'|'.join(_USUAL_HOURS)})(?=s?\b)").finditer(text)
    led = r"(?:¤ |\b(?:in the|at|and|the(?= \w+ before)) )"
    return [
        Clock(one.start(), one.start(), time(_USUAL_HOURS[one[0]]))
        for one in found
        if masked[one.start()] == "¤" or any(m.end() == one.start() for m in pattern(led).finditer(masked))
    ]


def duration(words: str) -> timedelta:
    total = timedelta()
    for count, half, unit, half_after in pattern(_AMOUNT).findall(words):
        whole = (
            0.5 if "half" in count else 0.25 if "quarter" in count else float(count) if "." in count else number(count)
        )
        total += (whole + 0.5 * bool(half or half_after)) * timedelta(seconds={"h": 3600, "m": 60, "s": 1}[unit[0]])
    return total


def _is_plain(found: Match[str]) -> bool:
    marked = found["half"] or found["noon"] or found["midnight"] or found["mark"] in (":", "h")
    return bool(marked or (found["oclock"] or "").startswith("o") or found["way"] == "past")


def _is_a_time(found: Match[str], second: Match[str] | None, text: str, after: int | None) -> bool:
    if _is_plain(found) or (second and _is_plain(second)):
        return True
    start, end = found.start(), (second or found).end()
    if found["military"] and 1900 < int(found["military"] + found["rest"]) < 2100:
        return False
    if pattern(r"¤,? at \Z").search(text, 0, start) and not pattern(_AN_ADDRESS).match(text, end):
        return True
    closes = (
        ends_a_phrase(text, end) or word_after(text, end) in ("sharp", "tonight") or zone_after(text, end)[1] != end
    )
    in_a_list = after and not found["military"] and pattern(_AND).fullmatch(text, after, start)
    return closes and bool(in_a_list or _is_led_to(found, text, end))


def _is_led_to(found: Match[str], text: str, end: int) -> object:
    """Whether the words around a bare figure make a time of it. `end` is that of its span, if it opens one."""
    start = found.start()
    beside_a_day = pattern(r"¤,?\s*\Z").search(text, max(0, start - 4), start)
    if found["military"]:
        return beside_a_day or follows("at", text, start)
    if follows(r"at|at (?:about|around)|around", text, start) or text[:start].rstrip().endswith("@"):
        return True
    if found["part"] or found["mark"]:
        return beside_a_day or pattern(r",? ¤").match(text, end) or follows("by|from|for", text, start)
    spans = found.end() < end and follows("from|between|btwn", text, start)
    return spans or (beside_a_day and (found["hour"] or "").isdigit())


def _read(found: Match[str], second: Match[str] | None, text: str, late: bool | None) -> Clock | None:
    """`late` is whether the words speak of an evening, and None if they speak of a morning."""
    minutes, guessed = _minutes(found)
    closing, closing_guessed = _minutes(second) if second else (None, False)
    if minutes is None:
        return None
    end = (second if second and closing is not None else found).end()
    if half := pattern(r" (?:in the (morning|afternoon|evening)|at night)\b").match(text, end):
        early = half[1] == "morning" if half[1] else minutes < 6 * 60
        late, end = None if early else True, half.end()
    if guessed and _is_after_noon(minutes, None if closing_guessed else closing, late):
        minutes += 720
    if closing is not None and closing_guessed and closing <= minutes < closing + 720:
        closing += 720
    zone, end = zone_after(text, end)
    at, ends_at = time(*divmod(minutes, 60)), None if closing is None else time(*divmod(closing, 60))
    return Clock(found.start(), end, at, ends_at or _lasting(at, text, end), zone, guessed and not half)


def _lasting(at: time, text: str, end: int) -> time | None:
    lasts = pattern(rf" for {DURATION}").match(text, end)
    return (
        (datetime.combine(date.min, at) + length).time() if lasts and not (length := duration(lasts[0])).days else None
    )


def _is_after_noon(minutes: int, ends: int | None, late: bool | None) -> bool:
    return minutes + 720 < ends if ends is not None else late is not None and (late or minutes < 7 * 60)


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
