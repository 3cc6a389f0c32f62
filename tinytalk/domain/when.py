"""The day, time, span or recurrence that a memory is about."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo


class Bearing(StrEnum):
    PLAN = "plan"
    """It was to come when it was said, and is over after its last day."""
    RECORD = "record"
    """It had already happened when it was said, so it never goes stale."""
    START = "start"
    """It becomes true on its first day, and stays so."""


class Unit(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    YEAR = "year"


class Days(NamedTuple):
    """From one day to another, both included."""

    first: date
    last: date

    @property
    def length(self) -> int:
        return (self.last - self.first).days + 1


@dataclass(frozen=True, slots=True)
class Repeat:
    unit: Unit
    every: int = 1
    weekdays: tuple[int, ...] = ()
    """Monday is 0."""
    nth: int | None = None
    """Which of the month's weekdays, or with no weekdays which of its days. -1 is the last."""
    month: int | None = None
    until: date | None = None

    def rule(self) -> str:
        """As RFC 5545 spells it, without its end. A day that a month lacks falls on that month's last."""
        parts = ["FREQ=DAILY" if self.unit is Unit.DAY else f"FREQ={self.unit.upper()}LY", f"INTERVAL={self.every}"]
        if self.month:
            parts.append(f"BYMONTH={self.month}")
        if self.weekdays:
            names = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
            parts.append("BYDAY=" + ",".join(f"{self.nth or ''}{names[day]}" for day in self.weekdays))
        elif self.nth and self.nth > 28 and self.month in (None, 2):
            parts.append(f"BYMONTHDAY={','.join(map(str, range(28, self.nth + 1)))};BYSETPOS=-1")
        elif self.nth:
            parts.append(f"BYMONTHDAY={self.nth}")
        return ";".join(parts)

    def days(self, start: date, within: Days) -> tuple[date, ...]:
        """The days of a series that began on `start`."""
        first, last = max(start, within.first), min(within.last, self.until or date.max)
        months = (last.year - first.year) * 12 + last.month - first.month
        if first > last or (self.month and (self.month - first.month) % 12 > months):
            return ()
        # Only a series that skips periods has to be counted from its start, and the others can share one answer.
        return _series(self, first if self.every == 1 else start, first, last)

    def next_day(self, start: date, earliest: date) -> date | None:
        earliest = max(start, earliest)
        longest = self.every * {Unit.DAY: 1, Unit.WEEK: 7, Unit.MONTH: 31, Unit.YEAR: 366}[self.unit]
        return next(iter(self.days(start, Days(earliest, earliest + timedelta(longest + 7)))), None)


@lru_cache(maxsize=4096)
def _series(repeat: Repeat, start: date, first: date, last: date) -> tuple[date, ...]:
    from dateutil.rrule import rrulestr

    series = rrulestr(repeat.rule(), dtstart=datetime.combine(start, time()))
    found = series.between(datetime.combine(first, time()), datetime.combine(last, time()), inc=True)
    return tuple(moment.date() for moment in found)


@dataclass(frozen=True, slots=True, kw_only=True)
class When:
    first: date
    last: date
    """Of a recurrence, `first` and `last` are its first occasion."""
    at: time | None = None
    ends_at: time | None = None
    zone: str | None = None
    """The zone of its times. With None they are on the person's own clock, wherever and whenever that is."""
    repeat: Repeat | None = None
    bearing: Bearing = Bearing.PLAN
    vague: bool = False
    """At some time within its days, as "next week" is, and not throughout them."""
    other: date | None = None
    """The likely reading that was not taken."""
    words: str = ""
    """What the body calls it, when that depends on the day on which it was said."""
    aside: bool = False
    """The memory says more than this, so it still counts when this is over."""
    also: tuple["When", ...] = ()
    """The memory's further dates."""

    def each(self) -> tuple["When", ...]:
        return (self, *self.also)

    def local(self) -> "When":
        """One occasion, on this machine's clock."""
        if self.zone is None or self.at is None or self.repeat:
            return self
        start = datetime.combine(self.first, self.at, ZoneInfo(self.zone)).astimezone()
        end = datetime.combine(self.last, self.ends_at or self.at, ZoneInfo(self.zone)).astimezone()
        ends_at = None if self.ends_at is None else end.time()
        return replace(self, first=start.date(), last=end.date(), at=start.time(), ends_at=ends_at, zone=None)

    def occasions(self, within: Days) -> Iterator["When"]:
        """Those that touch these days, on this machine's clock. `also` is not looked at."""
        if self.repeat is None:
            found: Iterable[When] = [self.local()]
        else:
            length, margin = self.last - self.first, timedelta(2 if self.zone else 0)
            days = self.repeat.days(self.first, Days(within.first - length - margin, within.last + margin))
            found = (replace(self, first=day, last=day + length, repeat=None).local() for day in days)
        return (one for one in found if one.first <= within.last and one.last >= within.first)

    def touches(self, spans: Iterable[Days]) -> bool:
        return any(next(one.occasions(days), None) for days in spans for one in self.each())

    def start(self) -> date:
        """Of an occasion on this machine's clock: a `datetime` if it has a time."""
        return self.first if self.at is None else self.begins()

    def end(self) -> date:
        at = self.at if self.ends_at is None else self.ends_at
        return self.last if at is None else datetime.combine(self.last, at).astimezone()

    def begins(self) -> datetime:
        here = self.local()
        return datetime.combine(here.first, here.at or time()).astimezone()

    def ended(self, now: datetime) -> bool:
        """With no end given, it lasts until the end of its day. `also` is not looked at."""
        now = now.astimezone()
        if self.repeat:
            return self.repeat.until is not None and self.repeat.until < now.date()
        here = self.local()
        return (here.last, time.max if here.ends_at is None else here.ends_at) < (now.date(), now.time())

    def occasion(self) -> tuple[object, ...]:
        """Equal for two wordings of the same dates."""
        here = self.local()
        days = (here.first, here.last) if not self.repeat or self.repeat.every > 1 else None
        return (days, here.at, here.ends_at, self.repeat, *(when.occasion() for when in self.also))

    def to_row(self) -> list[Any]:
        repeat = self.repeat
        series = repeat and [repeat.unit, repeat.every, repeat.weekdays, repeat.nth, repeat.month, _iso(repeat.until)]
        times = map(_iso, (self.first, self.last, self.other, self.at, self.ends_at))
        also = [when.to_row() for when in self.also]
        return [*times, self.zone, series, self.bearing, self.vague, self.words, self.aside, also]

    @classmethod
    def from_row(cls, row: list[Any]) -> "When":
        first, last, other, at, ends_at, zone, series, bearing, vague, words, aside, also = row
        if series:
            unit, every, weekdays, nth, month, until = series
            series = Repeat(Unit(unit), every, tuple(weekdays), nth, month, until and date.fromisoformat(until))
        return cls(
            first=date.fromisoformat(first),
            last=date.fromisoformat(last),
            other=other and date.fromisoformat(other),
            at=at and time.fromisoformat(at),
            ends_at=ends_at and time.fromisoformat(ends_at),
            zone=zone,
            repeat=series,
            bearing=Bearing(bearing),
            vague=vague,
            words=words,
            aside=aside,
            also=tuple(map(cls.from_row, also)),
        )


def _iso(value: date | time | None) -> str | None:
    return None if value is None else value.isoformat()
