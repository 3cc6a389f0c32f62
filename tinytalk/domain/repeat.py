"""A series of days, held as RFC 5545 holds it and counted out by dateutil."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from itertools import islice, takewhile
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dateutil.rrule import rrulebase

WEEKDAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
FIRST_DAY, LAST_DAY = date(1900, 1, 1), date(2200, 1, 1)
_NAMES_DAYS = ("BYDAY", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO")
_PARTS = ("FREQ", "INTERVAL", "BYMONTH", *_NAMES_DAYS, "BYSETPOS", "WKST")


@dataclass(frozen=True, slots=True)
class Repeat:
    rule: str
    """An RRULE without its end. The hour is not part of it."""
    until: date | None = None
    skipped: tuple[date, ...] = ()

    @classmethod
    def parse(cls, rule: str, start: date) -> "Repeat":
        """Any RRULE that falls once a day at most. Raises ValueError with the cause."""
        parts = _parts(rule.upper().strip(";"))
        until, count = parts.pop("UNTIL", ""), parts.pop("COUNT", "")
        if parts.get("FREQ") not in ("DAILY", "WEEKLY", "MONTHLY", "YEARLY") or parts.keys() - _PARTS:
            raise ValueError(f"a series repeats by the day, week, month or year, and {rule[:80]!r} does not")
        try:
            repeat = cls("").having(**parts).on(start)
            # dateutil searches until the year 9999, and the calendar repeats itself every 400 years.
            late = start.replace(year=start.year + 7600)
            if int(parts.get("INTERVAL", 1)) < 1 or next(iter(_rule(repeat.rule, late)), None) is None:
                raise ValueError("it never falls on a day")
            if count:
                return repeat.counted(start, int(count))
            return replace(repeat, until=date.fromisoformat(until[:8]) if until else None)
        except (ValueError, LookupError, TypeError) as error:
            raise ValueError(f"the rule {rule[:80]!r} cannot be followed ({error})") from None

    def part(self, name: str) -> str:
        return _parts(self.rule).get(name, "")

    @property
    def names_its_days(self) -> bool:
        return self.part("FREQ") == "DAILY" or any(map(self.part, _NAMES_DAYS))

    def having(self, **parts: object) -> "Repeat":
        """A part that is given as "" is taken out."""
        merged = _parts(self.rule) | {name: str(value) for name, value in parts.items()}
        kept = (f"{name}={merged[name]}" for name in _PARTS if merged.get(name))
        return replace(self, rule=";".join(part for part in kept if part != "INTERVAL=1"))

    def on(self, day: date) -> "Repeat":
        """With what the rule leaves open taken from a day, so that it can be counted from anywhere."""
        if self.names_its_days:
            return self
        if self.part("FREQ") == "WEEKLY":
            return self.having(BYDAY=WEEKDAY_CODES[day.weekday()])
        month = self.part("BYMONTH") or (day.month if self.part("FREQ") == "YEARLY" else "")
        return self.having(BYMONTHDAY=day.day, BYMONTH=month)

    def counted(self, start: date, count: int) -> "Repeat":
        """Ended after so many of its days."""
        every = takewhile(lambda day: day <= LAST_DAY, (moment.date() for moment in _rule(self.rule, start)))
        return replace(self, until=max(islice((day for day in every if day not in self.skipped), count), default=start))

    def days(self, start: date, first: date, last: date) -> list[date]:
        """From `first` to `last`, of a series that began on `start`."""
        first, last = max(start, first), min(last, self.until or LAST_DAY)
        months, month = (last.year - first.year) * 12 + last.month - first.month, self.part("BYMONTH")
        if first > last or (month.isdigit() and (int(month) - first.month) % 12 > months):
            return []
        found = _between(self.rule, self._counted_from(start, first), first, last)
        return [day for day in found if day not in self.skipped]

    def next_day(self, start: date, earliest: date) -> date | None:
        earliest = max(start, earliest)
        ahead = _rule(self.rule, self._counted_from(start, earliest)).xafter(_midnight(earliest - timedelta(1)))
        day: date | None = next((moment.date() for moment in ahead if moment.date() not in self.skipped), None)
        return day if day and day <= (self.until or LAST_DAY) else None

    def _counted_from(self, start: date, first: date) -> date:
        """Only a series that skips periods has to be counted from its start. The others can share one answer."""
        by_the_week = self.part("BYSETPOS") and self.part("FREQ") == "WEEKLY"
        return start if self.part("INTERVAL") or by_the_week else first


@lru_cache(maxsize=4096)
def _split(rule: str) -> tuple[tuple[str, str], ...]:
    return tuple(part.partition("=")[::2] for part in rule.split(";"))


def _parts(rule: str) -> dict[str, str]:
    return dict(_split(rule))


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time())


def _rule(rule: str, start: date) -> "rrulebase":
    from dateutil.rrule import rrulestr

    return rrulestr(rule, dtstart=_midnight(start))


@lru_cache(maxsize=4096)
def _between(rule: str, start: date, first: date, last: date) -> tuple[date, ...]:
    return tuple(moment.date() for moment in _rule(rule, start).between(_midnight(first), _midnight(last), inc=True))
