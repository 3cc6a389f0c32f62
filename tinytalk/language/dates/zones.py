"""Time zones as people name them: by letters, by a place, or by an offset."""

import time as system
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from tinytalk.language.dates.names import pattern

# People write EST all the year round, and mean New York's clock.
ZONES = {
    name.replace("_", " "): zone
    for zone, names in {
        "UTC": "utc gmt",
        "Europe/London": "bst uk british",
        "Europe/Paris": "cet cest central_european",
        "Europe/Athens": "eet eest",
        "America/New_York": "est edt et eastern ny nyc boston",
        "America/Chicago": "cst cdt ct central",
        "America/Denver": "mst mdt mountain",
        "America/Los_Angeles": "pst pdt pt pacific la california san_francisco seattle",
        "Asia/Kolkata": "ist india delhi mumbai",
        "Asia/Shanghai": "china beijing",
        "Asia/Singapore": "sgt hkt",
        "Asia/Tokyo": "jst kst japan",
        "Australia/Sydney": "aest aedt",
        "Pacific/Auckland": "nzst nzdt",
    }.items()
    for name in names.split()
}
_OFFSET = r"(?: ?\(?(?:utc|gmt) ?| ?(?=\+\d\d:?\d\d)| (?=-\d\d:?00\b))([+-]) ?(\d\d?)(?::?([0-5]\d))?\b\)?"
_BY_PLACE = r",? \(?(?:in )?([a-z]+(?: [a-z]+){0,2}?)(?: standard| daylight)? time\b\)?"
_BY_PLACE_ALONE = r" \(?(?:in )?([a-z]+(?: [a-z]+)??)\)?(?=[,.;!]|$| (?:on|to|for|today|tomorrow|next|this|every)\b)"
_PEOPLED = ("Africa/", "America/", "Asia/", "Australia/", "Europe/")
"""Elsewhere, zones have names such as Christmas, Easter and Reunion."""
_BY_LETTERS = r" ?\(?((?!la\b)[a-z]{2,4}|eastern|pacific)\b\)?"


def zone_after(text: str, at: int) -> tuple[str | None, int]:
    """The zone that is named at this place in a lowered text, and where its name ends. None is the person's own."""
    if found := pattern(_OFFSET).match(text, at):
        offset = int(f"{found[1]}1") * timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        zone = zone_like(timezone(offset), date.today().year) if abs(offset) < timedelta(1) else None
        return zone, found.end() if zone else at
    if (found := pattern(_BY_PLACE).match(text, at)) and (zone := _places().get(" ".join(found[1].split()))):
        return zone, found.end()
    if (found := pattern(_BY_LETTERS).match(text, at)) and found[1] in ZONES:
        return None if found[1].upper() in system.tzname else ZONES[found[1]], found.end()
    if (found := pattern(_BY_PLACE_ALONE).match(text, at)) and _places().get(found[1], "").startswith(_PEOPLED):
        return _places()[found[1]], found.end()
    return None, at


def zone_like(clock: tzinfo, year: int) -> str | None:
    """A named zone that keeps the same time as this one, from that year to the end of the next."""
    return _zone_with(tuple(moment.astimezone(clock).utcoffset() for moment in _noons(year)), year)


@cache
def _zone_with(offsets: tuple[timedelta | None, ...], year: int) -> str | None:
    for name in (*ZONES.values(), *_all()) if len(set(offsets)) > 1 else _all():
        zone = ZoneInfo(name)
        if all(
            moment.astimezone(zone).utcoffset() == offset for moment, offset in zip(_noons(year), offsets, strict=True)
        ):
            return name
    return None


@cache
def _noons(year: int) -> list[datetime]:
    return [datetime.combine(date(year, 1, 1) + timedelta(day), time(12), UTC) for day in range(730)]


@cache
def _all() -> list[str]:
    """Plain offsets come first."""
    return sorted((name for name in available_timezones() if "/" in name), key=lambda name: ("Etc/" not in name, name))


@cache
def _places() -> dict[str, str]:
    return {name.rpartition("/")[2].replace("_", " ").lower(): name for name in reversed(_all())} | ZONES
