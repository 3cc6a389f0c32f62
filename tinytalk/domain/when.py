"""The day, time, span or recurrence that a memory is about."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from tinytalk.domain.repeat import Repeat

_MORNING = time(9)


class Bearing(StrEnum):
    PLAN = "plan"
    """It was to come when it was said, and is over after its last day."""
    RECORD = "record"
    """It had already happened when it was said, so it never goes stale."""
    START = "start"
    """It becomes true on its first day, and stays so."""


class Days(NamedTuple):
    """From one day to another, both included."""

    first: date
    last: date

    @property
    def length(self) -> int:
        return (self.last - self.first).days + 1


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
            days = self.repeat.days(self.first, within.first - length - margin, within.last + margin)
            found = (replace(self, first=day, last=day + length, repeat=None).local() for day in days)
        return (one for one in found if one.first <= within.last and one.last >= within.first)

    def coming(self, now: datetime) -> "When | None":
        """The next occasion, or the one that is under way. `also` is not looked at."""
        if self.repeat is None:
            return None if self.ended(now) else self.local()
        today = now.astimezone().date()
        last = (self.repeat.next_day(self.first, today + timedelta(2)) or today) + timedelta(2)
        ahead = self.occasions(Days(today, last))
        return next((one for one in ahead if one.at is None or one.end() >= now), None)

    def without(self, days: Iterable[date]) -> "When":
        """With these days taken out of each of its series."""
        repeat = self.repeat and replace(self.repeat, skipped=tuple(sorted({*self.repeat.skipped, *days})))
        return replace(self, repeat=repeat, also=tuple(when.without(days) for when in self.also))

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

    def rings(self) -> datetime:
        """When a reminder of one occasion does. With no time, that is in the morning."""
        return self.begins() if self.at else datetime.combine(self.first, _MORNING).astimezone()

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
        days = (here.first, here.last) if not self.repeat or self.repeat.part("INTERVAL") else None
        series = self.repeat and (self.repeat.rule, self.repeat.until)
        return (days, here.at, here.ends_at, series, *(when.occasion() for when in self.also))

    def to_row(self) -> list[Any]:
        repeat = self.repeat
        series = repeat and [repeat.rule, _iso(repeat.until), [*map(_iso, repeat.skipped)]]
        times = map(_iso, (self.first, self.last, self.other, self.at, self.ends_at))
        also = [when.to_row() for when in self.also]
        return [*times, self.zone, series, self.bearing, self.vague, self.words, self.aside, also]

    @classmethod
    def from_row(cls, row: list[Any]) -> "When":
        first, last, other, at, ends_at, zone, series, bearing, vague, words, aside, also = row
        repeat = None
        # A conversation's trace from an earlier release holds its series in another form.
        if series and len(series) == 3:
            rule, until, skipped = series
            repeat = Repeat(rule, until and date.fromisoformat(until), tuple(map(date.fromisoformat, skipped)))
        return cls(
            first=date.fromisoformat(first),
            last=date.fromisoformat(last),
            other=other and date.fromisoformat(other),
            at=at and time.fromisoformat(at),
            ends_at=ends_at and time.fromisoformat(ends_at),
            zone=zone,
            repeat=repeat,
            bearing=Bearing(bearing),
            vague=vague,
            words=words,
            aside=aside,
            also=tuple(map(cls.from_row, also)),
        )


def _iso(value: date | time | None) -> str | None:
    return None if value is None else value.isoformat()
