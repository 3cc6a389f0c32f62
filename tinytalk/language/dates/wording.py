"""Dates put into words, always on the person's own clock."""

import contextlib
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta

from tinytalk.domain.memory import Memory
from tinytalk.domain.repeat import WEEKDAY_CODES, Repeat
from tinytalk.domain.when import Bearing, Days, When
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


def recurrence(repeat: Repeat, today: date) -> str:
    pace, months = _pace(repeat, [MONTHS[int(one) - 1][:3].title() for one in repeat.part("BYMONTH").split(",") if one])
    lacking = [month[:3].title() for month in MONTHS if month[:3].title() not in months]
    pace += f" except in {_listed(lacking)}" if len(months) > 6 else f" in {_listed(months)}" * bool(months)
    pace += f" until {day(repeat.until)}" if repeat.until else ""
    skipped = [day(one) for one in repeat.skipped if one >= today]
    skipped[_MOST_SHOWN:] = [f"{len(skipped) - _MOST_SHOWN} more days"] * (len(skipped) > _MOST_SHOWN)
    return pace + f", not on {_listed(skipped)}" * bool(skipped)


def _pace(repeat: Repeat, months: list[str]) -> tuple[str, list[str]]:
    """With the months that it leaves to be named. A rule that has no plain wording is given as it is."""
    unit, every = repeat.part("FREQ").lower().removesuffix("ly").replace("dai", "day"), repeat.part("INTERVAL")
    each, days = f"every {every} {unit}s" if every else f"every {unit}", _weekdays(repeat.part("BYDAY"))
    dates, place = [int(one) for one in repeat.part("BYMONTHDAY").split(",") if one], repeat.part("BYSETPOS")
    if dates and place.endswith("-1"):
        # The last of these days that each month has.
        dates, place = [*dates[: place.count(",")], dates[-1]], ""
    if repeat.part("BYYEARDAY") or repeat.part("BYWEEKNO") or "," in place or (dates and days):
        return f"by the rule {repeat.rule}", []
    if unit == "year" and len(dates) == len(months) == 1 and dates[0] > 0:
        return f"{each} on {dates[0]} {months[0]}", []
    if dates:
        return f"{each} on the {_listed(map(_rank, dates))}{' day' * (dates[-1] < 0)}", months
    if not days:
        return each, months
    if place or unit in ("month", "year"):
        return f"{each} on the {_rank(int(place))} {days}" if place else f"{each} on the {days}", months
    return f"{each} on {days}" if every else f"every {days}", months


def _weekdays(codes: str) -> str:
    names = {code: name.title() for code, name in zip(WEEKDAY_CODES, WEEKDAYS, strict=True)}
    given = [(code[:-2], code[-2:]) for code in codes.split(",") if code]
    if codes == ",".join(WEEKDAY_CODES[:5]):
        return "weekday"
    if len(given) > 5 and not any(rank for rank, _ in given):
        return f"day except {_listed(name for code, name in names.items() if code not in codes)}".removesuffix(
            " except "
        )
    return _listed(f"{_rank(int(rank))} {names[code]}" if rank else names[code] for rank, code in given)


def _listed(items: Iterable[str]) -> str:
    return " and ".join(", ".join(items).rsplit(", ", 1))


def _rank(number: int) -> str:
    if number < -1:
        return f"{_rank(-number)} last"
    ending = "th" if 11 <= number <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return "last" if number < 0 else f"{number}{ending}"


def describe(when: When, now: datetime) -> str:
    """The days and times, and where they stand from now: "Thu 6 Mar 2025, now past"."""
    if when.repeat and when.also and (daily := _at_several_hours(when, local(now))):
        return daily
    shown = [_describe(one, local(now)) for one in when.each()[:_MOST_SHOWN]]
    more = len(when.each()) - len(shown)
    return " and ".join([*shown, *[f"{more} more"] * bool(more)])


def _at_several_hours(when: When, now: datetime) -> str | None:
    """One series at several times of day is given once, with all of its times."""
    coming = [found for one in when.each() if one.at and one.repeat == when.repeat and (found := one.coming(now))]
    if when.repeat is None or len(coming) < len(when.each()):
        return None
    times = _listed(sorted(map(hours, coming)))
    return f"{recurrence(when.repeat, now.date())}, at {times}, next on {occasion(min(coming, key=When.begins))}"


def _describe(when: When, now: datetime) -> str:
    if when.repeat:
        one = when.coming(now)
        stands = f"next on {full_day(one.first)} {hours(one)}".rstrip() if one else "now past"
        return f"{recurrence(when.repeat, now.date())}, {stands}"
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
