"""Plans as an iCalendar file, for a calendar that can remind while TinyTalk is closed."""

import hashlib
from collections.abc import Iterable
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from icalendar import Alarm, Calendar, Event, vRecur

from tinytalk.domain.memory import Memory
from tinytalk.domain.when import When
from tinytalk.language import dates
from tinytalk.text import excerpt, printable

_MORNING = timedelta(hours=9)
_WARNING = timedelta(minutes=30)


def as_ics(memories: Iterable[Memory], now: datetime) -> bytes:
    calendar = Calendar()
    calendar.add("prodid", "-//TinyTalk//Agenda//EN")
    calendar.add("version", "2.0")
    for memory in memories:
        for place, when in enumerate(memory.when.each() if memory.when else ()):
            calendar.add_component(_event(memory, when, place, now))
    calendar.add_missing_timezones()
    written: bytes = calendar.to_ical()
    return written


def _event(memory: Memory, when: When, place: int, now: datetime) -> Event:
    event, zone = Event(), ZoneInfo(when.zone) if when.zone else None
    # The same on every export, so that importing again updates an event and does not double it.
    event.add("uid", hashlib.sha256(f"{memory.owner}\n{memory.id}\n{place}".encode()).hexdigest()[:32] + "@tinytalk")
    event.add("dtstamp", now.astimezone(UTC))
    event.add("summary", excerpt(memory.text, 200))
    said = f"\n\nSaid on {dates.full_day(memory.created)}." if memory.created else ""
    event.add("description", printable(memory.text) + said)
    if when.at is None:
        event.add("dtstart", when.first)
        event.add("dtend", when.last + timedelta(1))
    else:
        start = datetime.combine(when.first, when.at, zone)
        end = datetime.combine(when.last, when.at if when.ends_at is None else when.ends_at, zone)
        event.add("dtstart", start)
        if end > start:
            event.add("dtend", end)
    if repeat := when.repeat:
        rule = vRecur.from_ical(repeat.rule)
        if repeat.until:
            end = datetime.combine(repeat.until, time(23, 59, 59), zone)
            rule["UNTIL"] = [repeat.until if when.at is None else end.astimezone(UTC) if zone else end]
        event.add("rrule", rule)
    if when.vague:
        event.add("status", "TENTATIVE")
    else:
        alarm = Alarm()
        alarm.add("action", "DISPLAY")
        alarm.add("description", excerpt(memory.text, 200))
        on_time = dates.is_reminder(memory.text)
        alarm.add("trigger", _MORNING if when.at is None else timedelta() if on_time else -_WARNING)
        event.add_component(alarm)
    return event
