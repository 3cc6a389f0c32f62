"""Dates put into words, always on the person's own clock."""

import contextlib
from datetime import date, datetime, time, timedelta

from tinytalk.domain.memory import Memory
from tinytalk.domain.when import Bearing, Days, Repeat, Unit, When
from tinytalk.language.dates.names import MONTHS, WEEKDAYS, lowered, pattern
from tinytalk.language.vocabulary import ANIMALS, KIN, any_of

_MOST_SHOWN = 3
_AN_AGE = (
    r"\d+[-\s](?:year|yr|month|week)s?[-\s]old\b|\baged \d|\b(?:i'?m|i am|s?he'?s|s?he is|just turned) \d\d?\W*\Z"
    rf"|\b(?:{any_of(KIN | ANIMALS)})s?(?:,? \w+,?)? (?:is|are|turned) "
    r"(?:now |nearly |almost )?\d\d?(?: now)?(?:\W*\Z|,| and )"
)


def local(moment: datetime) -> datetime:
    with contextlib.suppress(OverflowError, OSError, ValueError):
        return moment.astimezone()
    return moment


def day(moment: date) -> str:
    """27 Dec 2026"""
    moment = local(moment) if isinstance(moment, datetime) else moment
    return f"{moment.day} {MONTHS[moment.month - 1][:3].title()} {moment.year}"


def full_day(moment: date) -> str:
    """Sun 27 Dec 2026"""
    moment = local(moment) if isinstance(moment, datetime) else moment
    return f"{WEEKDAYS[moment.weekday()][:3].title()} {day(moment)}"


def deadline(moment: datetime) -> str:
    moment = local(moment)
    if moment.time() == time() and moment.year > 1:
        moment -= timedelta(seconds=1)
    return full_day(moment) + ("" if moment.time() == time(23, 59, 59) else f" {moment:%H:%M}")


def span(days: Days) -> str:
    return full_day(days.first) + ("" if days.first == days.last else f" to {full_day(days.last)}")


def hours(when: When) -> str:
    """10:00, or 10:00–11:30; empty for a whole day."""
    return "–".join(f"{moment:%H:%M}" for moment in (when.at, when.ends_at) if moment is not None)


def occasion(when: When) -> str:
    here = when.local()
    days = Days(here.first, here.last)
    if here.vague and days.first.day == 1 and (days.last + timedelta(1)).day == 1 and days.length <= 31:
        return f"in {MONTHS[days.first.month - 1].title()} {days.first.year}"
    if days.length == 1 or (days.length == 2 and here.at and here.ends_at and here.ends_at <= here.at):
        return f"{full_day(here.first)} {hours(here)}".rstrip()
    return f"{'some time from ' * here.vague}{span(days)} {hours(here)}".rstrip()


def recurrence(repeat: Repeat) -> str:
    names = [WEEKDAYS[weekday].title() for weekday in repeat.weekdays]
    days = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    days = "weekday" if repeat.weekdays == (0, 1, 2, 3, 4) else days
    each = f"every {repeat.unit}" if repeat.every == 1 else f"every {repeat.every} {repeat.unit}s"
    if repeat.unit is Unit.WEEK:
        each = f"every {days}" if repeat.every == 1 else f"{each} on {days}"
    elif repeat.month:
        each = f"{each} on {repeat.nth} {MONTHS[repeat.month - 1][:3].title()}"
    elif repeat.nth:
        each = f"{each} on the {_rank(repeat.nth)} {days or 'day' * (repeat.nth < 0)}".rstrip()
    return each + (f" until {day(repeat.until)}" if repeat.until else "")


def _rank(number: int) -> str:
    ending = "th" if 11 <= number <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return "last" if number < 0 else f"{number}{ending}"


def describe(when: When, now: datetime) -> str:
    """The days and times, and where they stand from now: "Thu 6 Mar 2025, now past"."""
    shown = [_describe(one, local(now)) for one in when.each()[:_MOST_SHOWN]]
    more = len(when.each()) - len(shown)
    return " and ".join([*shown, *[f"{more} more"] * bool(more)])


def _describe(when: When, now: datetime) -> str:
    today = now.date()
    if when.repeat:
        gone_by = when.at is not None and not when.zone and (when.ends_at or when.at) < now.time() >= when.at
        upcoming = when.repeat.next_day(when.first, today + timedelta(gone_by))
        if upcoming is None:
            return f"{recurrence(when.repeat)}, now past"
        around = Days(max(today + timedelta(gone_by), upcoming - timedelta(1)), upcoming + timedelta(1))
        one = next(when.occasions(around), when)
        return f"{recurrence(when.repeat)}, next on {full_day(one.first)} {hours(one)}".rstrip()
    said = occasion(when)
    if when.bearing is Bearing.START:
        return f"starts {said}, not yet true" if now < when.begins() else f"began {said}"
    if when.bearing is Bearing.RECORD:
        return f"{said}, in the past"
    return f"{said}, now past" if when.ended(now) else said


def time_labels(memory: Memory, now: datetime) -> list[str]:
    """What a reader must know of a memory's time: the day that was meant, how that stands now, and an age's date."""
    labels = []
    if when := memory.when:
        said_today = memory.created is not None and memory.created.date() == local(now).date()
        if when.bearing is Bearing.START or when.repeat:
            lead = ""
        else:
            lead = f"“{when.words}” meant " if when.words and not said_today and not when.also else "date: "
        labels.append(lead + describe(when, now))
    if memory.created and gives_an_age(memory):
        labels.append(f"age as of {day(memory.created)}")
    return labels


def gives_an_age(memory: Memory) -> bool:
    stated = any(fact.relation == "age" for fact in memory.facts)
    return stated or (len(memory.text) < 400 and bool(pattern(_AN_AGE).search(lowered(memory.text))))
