"""Plans as an iCalendar file, for a calendar that can remind while TinyTalk is closed."""

import contextlib
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import tzlocal
from dateutil import tz
from icalendar import Alarm, Calendar, Event, Timezone, vRecur

from tinytalk.domain.memory import Memory
from tinytalk.domain.when import When
from tinytalk.language import dates
from tinytalk.language.dates.zones import zone_like
from tinytalk.text import excerpt, printable

_MORNING = timedelta(hours=9)
_YEARS_OF_RULES = 20
_WARNING = timedelta(minutes=30)


def as_ics(memories: Iterable[Memory], now: datetime) -> bytes:
    calendar = Calendar()
    calendar.add("prodid", "-//TinyTalk//Agenda//EN")
    calendar.add("version", "2.0")
    home = _own_zone(now)
    whens = [(memory, *each) for memory in memories if memory.when for each in enumerate(memory.when.each())]
    # The own zone is always there, since a calendar must hold something.
    zones = {home, *(when.zone for _, _, when in whens if when.zone and when.zone != "UTC")}
    first, last = min([now.date(), *(w.first for _, _, w in whens)]), max([now.date(), *(w.last for _, _, w in whens)])
    for zone in sorted(zones):
        since, until = date(first.year - 1, 1, 1), date(last.year + _YEARS_OF_RULES, 1, 1)
        calendar.add_component(Timezone.from_tzid(zone, first_date=since, last_date=until))
    for memory, place, when in whens:
        calendar.add_component(_event(memory, when, place, now, ZoneInfo(when.zone or home)))
    written: bytes = calendar.to_ical()
    return written


def _own_zone(now: datetime) -> str:
    """Some calendars take a time with no zone for UTC."""
    with contextlib.suppress(LookupError, ValueError, OSError):
        tzlocal.reload_localzone()
        return ZoneInfo(tzlocal.get_localzone_name() or "").key
    return zone_like(tz.tzlocal(), now.year) or "UTC"


def _event(memory: Memory, when: When, place: int, now: datetime, zone: ZoneInfo) -> Event:
    event = Event()
    event.add("uid", memory.calendar_id(place))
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
            rule["UNTIL"] = [repeat.until if when.at is None else end.astimezone(UTC)]
        event.add("rrule", rule)
        if skipped := [day if when.at is None else datetime.combine(day, when.at, zone) for day in repeat.skipped]:
            event.add("exdate", skipped, parameters={} if when.at else {"VALUE": "DATE"})
    if memory.private:
        event.add("class", "PRIVATE")
    if when.vague and memory.done is None:
        event.add("status", "TENTATIVE")
    else:
        alarm = Alarm()
        alarm.add("action", "DISPLAY")
        alarm.add("description", excerpt(memory.text, 200))
        on_time = memory.done is not None
        alarm.add("trigger", _MORNING if when.at is None else timedelta() if on_time else -_WARNING)
        event.add_component(alarm)
    return event
