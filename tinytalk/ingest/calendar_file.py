"""The events of an iCalendar file, each with its days as a memory holds them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from icalendar import Calendar, Component

from tinytalk.domain.repeat import FIRST_DAY, LAST_DAY, Repeat
from tinytalk.domain.when import When
from tinytalk.errors import TinyTalkError
from tinytalk.language.dates.zones import zone_like
from tinytalk.text import one_line, quoted

_OF_TIME = ("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID")
_NOT_EVENTS = {"VTODO": "to-dos, which are not events", "VJOURNAL": "journal entries, which are not events"}
_FINER_THAN_A_DAY = ("BYHOUR", "BYMINUTE", "BYSECOND")


@dataclass(frozen=True)
class Event:
    uid: str
    instance: str
    """Empty for the event itself, or the day of an occasion that stands apart from its series."""
    text: str
    when: When
    private: bool


@dataclass(frozen=True)
class Contents:
    events: list[Event]
    uids: set[str]
    """Of every event that the file speaks for, the cancelled ones too."""


class _UnsupportedError(ValueError):
    """The event is sound, and is of a kind that a memory cannot hold."""


def read_calendar(content: bytes, skipped: Counter[str]) -> Contents:
    """A damaged event raises, so that nothing is imported. One that cannot be held is counted in `skipped`."""
    families: dict[str, dict[str, Component]] = {}
    for part in (part for calendar in _calendars(content) for part in calendar.subcomponents):
        skipped.update([_NOT_EVENTS[part.name]] if part.name in _NOT_EVENTS else [])
        if part.name == "VEVENT":
            uid = str(part.get("UID") or f"{part.get('SUMMARY')} {_written(part, 'DTSTART')}")
            family, instance = families.setdefault(uid, {}), _written(part, "RECURRENCE-ID")
            family[instance] = max(part, family.get(instance, part), key=_revision)
    events, uids = list[Event](), set[str]()
    for uid, family in families.items():
        name = quoted(str(next(iter(family.values())).get("SUMMARY", uid)), 60)
        try:
            events += list(_events(uid, family))
            uids.add(uid)
        except _UnsupportedError as why:
            skipped[f"{name}, since {why}"] += 1
        except (ValueError, TypeError, AttributeError, OverflowError) as error:
            raise TinyTalkError(f"the event {name} cannot be read: {error}. Nothing was imported.") from None
    return Contents(events, uids)


def _calendars(content: bytes) -> list[Component]:
    try:
        # A line may be folded in the middle of a letter.
        lines = re.sub(rb"\r?\n[ \t]", b"", content).splitlines()
        text = b"\n".join(line.rstrip() for line in lines).decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise TinyTalkError("it is not UTF-8 text, as an iCalendar file must be. Save it as UTF-8.") from None
    if not text.upper().startswith("BEGIN:VCALENDAR"):
        raise TinyTalkError("it is no iCalendar file, which starts with BEGIN:VCALENDAR. Export the calendar again.")
    if not text.upper().endswith("END:VCALENDAR") or text.upper().count("\nBEGIN:") + 1 != text.upper().count("\nEND:"):
        raise TinyTalkError("it is cut short: a BEGIN: has no END:. Export the calendar again.")
    try:
        return list(Calendar.from_ical(text.encode(), multiple=True))
    except (ValueError, LookupError, TypeError, AttributeError, OSError, RecursionError) as error:
        raise TinyTalkError(f"it is a damaged iCalendar file ({one_line(str(error))[:200]}).") from None


def _written(part: Component, name: str) -> str:
    return (
        str(getattr(part.get(name), "params", "")) + str(vars(part[name]).get("dt", part[name])) if name in part else ""
    )


def _revision(part: Component) -> int:
    return int(part.get("SEQUENCE")) if isinstance(part.get("SEQUENCE"), int) else 0


def _events(uid: str, family: dict[str, Component]) -> Iterator[Event]:
    """A series, and as events of their own the occasions that were added to it or changed."""
    for part in family.values():
        for name, cause in part.errors:
            if name is None or name in _OF_TIME:
                raise ValueError(f"{name or 'a line'} is damaged ({one_line(cause)[:120]})")
    whole = family.get("")
    changed = [part for instance, part in family.items() if instance]
    if any(part["RECURRENCE-ID"].params.get("RANGE") for part in changed):
        raise _UnsupportedError("its series changes from one occasion onwards")
    if whole and _is_cancelled(whole):
        return
    for part in changed:
        if not _is_cancelled(part):
            yield _event(uid, str(_moment(part["RECURRENCE-ID"])), part, _when(part), whole)
    if whole is not None:
        yield from _series(uid, whole, [_moment(part["RECURRENCE-ID"]) for part in changed])


def _series(uid: str, whole: Component, changed: list[date]) -> Iterator[Event]:
    when = _when(whole)
    skipped = {_on_its_clock(moment, when).date() for moment in (*_listed(whole, "EXDATE"), *changed)}
    added = [_on_its_clock(moment, when) for moment in _listed(whole, "RDATE")]
    repeat = _repeat(whole, when)
    series = replace(when, repeat=repeat).without(skipped)
    # The first occasion counts even if the rule would not give it.
    if repeat and repeat.days(when.first, when.first, when.first):
        yield _event(uid, "", whole, series)
    else:
        if repeat and (first := repeat.next_day(when.first, when.first)):
            yield _event(uid, "series", whole, replace(_on(when, first), repeat=series.repeat))
        if when.first not in skipped:
            yield _event(uid, "", whole, when)
    for moment in added:
        own = moment.date() == when.first or (repeat and repeat.days(when.first, moment.date(), moment.date()))
        if moment.date() not in skipped and not (own and moment.time() == (when.at or time())):
            yield _event(uid, f"added {moment}", whole, _on(when, moment.date(), when.at and moment.time()))


def _is_cancelled(part: Component) -> bool:
    return str(part.get("STATUS", "")).upper() == "CANCELLED"


def _event(uid: str, instance: str, part: Component, when: When, series: Component | None = None) -> Event:
    def words(name: str) -> str:
        return one_line(str(part.get(name) or (series.get(name, "") if series and name != "LOCATION" else "")))

    text = ", at ".join(filter(None, [words("SUMMARY") or "An event with no title", words("LOCATION")]))
    return Event(uid, instance, text, when, words("CLASS").upper() in ("PRIVATE", "CONFIDENTIAL"))


def _moment(value: Any) -> date:
    """A day, or a `datetime` that is in its zone if it names one."""
    if isinstance(value, list):
        raise ValueError("it gives a start or an end twice")
    moment = value.dt[0] if isinstance(value.dt, tuple) else value.dt
    if not isinstance(moment, date):
        raise ValueError(f"{moment} is no date")
    if isinstance(moment, datetime) and moment.tzinfo is None and value.params.get("TZID"):
        raise ValueError(
            f"its time zone {quoted(value.params['TZID'], 60)} is unknown, and the file does not define it"
        )
    return moment


def _listed(part: Component, name: str) -> list[date]:
    lines = part.get(name, [])
    return [_moment(one) for line in (lines if isinstance(lines, list) else [lines]) for one in line.dts]


def _when(part: Component) -> When:
    """Of its first occasion."""
    if "DTSTART" not in part:
        raise ValueError("it has no start (DTSTART)")
    start = _moment(part["DTSTART"])
    end = (
        _moment(part["DTEND"])
        if "DTEND" in part
        else start + (part.get("DURATION").dt if "DURATION" in part else timedelta())
    )
    if str(part.get("X-MICROSOFT-CDO-ALLDAYEVENT")).upper() == "TRUE" and _is_midnight(start):
        # Exchange writes a whole day as midnight to midnight in the organiser's zone.
        start, end = (date(moment.year, moment.month, moment.day) for moment in (start, end))
    if start.year < FIRST_DAY.year and "RRULE" in part:
        # Apple puts a birthday with no year in 1604.
        start, end = start.replace(year=1904), start.replace(year=1904) + (end - start)
    if not FIRST_DAY.year <= start.year <= end.year < LAST_DAY.year:
        raise _UnsupportedError("it does not run forwards between the years 1900 and 2200")
    if not isinstance(start, datetime):
        last = end.date() if isinstance(end, datetime) else end - timedelta(1)
        return When(first=start, last=max(start, last))
    when = When(first=start.date(), last=start.date(), zone=_zone(start.tzinfo, start.year) if start.tzinfo else None)
    if start.tzinfo and when.zone is None:
        if "RRULE" in part:
            raise _UnsupportedError("its time zone is like no known one")
        when = replace(when, zone="UTC")
    begins, ends = _on_its_clock(start, when), _on_its_clock(end, when)
    if ends < begins:
        raise _UnsupportedError("it ends before it starts")
    return replace(
        when, first=begins.date(), last=ends.date(), at=begins.time(), ends_at=ends.time() if ends > begins else None
    )


def _is_midnight(moment: date) -> bool:
    return isinstance(moment, datetime) and moment.time() == time()


def _zone(clock: tzinfo, year: int) -> str | None:
    """A zone that the file defines for itself has today's rules, whatever the year of the event."""
    return "UTC" if clock is UTC else getattr(clock, "key", None) or zone_like(clock, max(year, date.today().year))


def _on_its_clock(moment: date, when: When) -> datetime:
    if not isinstance(moment, datetime):
        return datetime.combine(moment, when.at or time())
    if moment.tzinfo and when.zone:
        return moment.astimezone(ZoneInfo(when.zone)).replace(tzinfo=None)
    return moment.replace(tzinfo=None)


def _on(when: When, day: date, at: time | None = None) -> When:
    """Another occasion of the same length."""
    shift = datetime.combine(day, at or when.at or time()) - datetime.combine(when.first, when.at or time())
    end = datetime.combine(when.last, when.ends_at or when.at or time()) + shift
    return replace(when, first=day, last=end.date(), at=at or when.at, ends_at=when.ends_at and end.time())


def _repeat(part: Component, when: When) -> Repeat | None:
    if not part.get("RRULE"):
        return None
    if isinstance(part["RRULE"], list) or "EXRULE" in part:
        raise _UnsupportedError("it has several rules")
    rule = part.get("RRULE").copy()
    finer = any(len(rule.pop(name, [])) > 1 for name in _FINER_THAN_A_DAY)
    if finer or rule.get("FREQ", [""])[0] in ("HOURLY", "MINUTELY", "SECONDLY"):
        raise _UnsupportedError("it repeats more than once a day")
    if rule.get("UNTIL"):
        end = _on_its_clock(rule["UNTIL"][0], when)
        rule["UNTIL"] = [min(LAST_DAY, end.date() - timedelta(end.time() < (when.at or time())))]
    repeat = Repeat.parse(rule.to_ical().decode(), when.first)
    if rule.get("COUNT") and not repeat.days(when.first, when.first, when.first):
        return repeat.counted(when.first, int(rule["COUNT"][0]) - 1)
    return repeat
