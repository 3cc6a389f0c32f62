"""The plans that fall on some days, read from the calendar and not by the model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from itertools import islice

from tinytalk.domain.memory import Memory, Reach, Snapshot, Source, Status
from tinytalk.domain.policy import Audience, shown_to
from tinytalk.domain.repeat import Repeat
from tinytalk.domain.when import Bearing, Days, When
from tinytalk.errors import TinyTalkError
from tinytalk.language import dates
from tinytalk.language.dates import wording
from tinytalk.language.dates.plans import PlanRequest
from tinytalk.memory.tasks import is_overdue, open_tasks
from tinytalk.text import counted, excerpt, noted

USUAL_DAYS = 30
_MOST_LINES = 200
_MOST_DUE = 8
_MOST_OF_A_SERIES = 3
_LONGEST_SHOWN_THROUGHOUT = 31
_BY_STATUS = {Status.CONFLICT: "not settled", Status.PENDING: "unfinished"}


@dataclass(frozen=True, slots=True)
class Occasion:
    memory: Memory
    when: When
    """One day or span, on the person's own clock."""
    repeat: Repeat | None = None

    def told(self, now: datetime) -> str:
        rule = f", {wording.recurrence(self.repeat, now.date())}" if self.repeat else ""
        return dates.describe(replace(self.when, also=()), now) + rule


@dataclass(frozen=True)
class Agenda:
    days: tuple[Days, ...]
    now: datetime
    occasions: tuple[Occasion, ...]
    """Earliest first."""
    later: int = 0
    """With no days asked for, how many plans lie beyond the usual ones."""
    unplaced: tuple[Memory, ...] = ()
    """They name a day, and nothing says when they were written."""
    tasks: int = 0
    """With no days asked for, how many open tasks have no day, or one that has gone."""

    @property
    def memories(self) -> list[Memory]:
        return list({one.memory.id: one.memory for one in self.occasions}.values())

    def text(self) -> str:
        asked = " and ".join(map(wording.span, self.days))
        lines = [f"Your plans for {asked}:" if self.occasions else f"Your vault has nothing for {asked}."]
        lines += [f"- {line(one, self.now)}" for one in self.occasions[:_MOST_LINES]]
        if (more := len(self.occasions) - _MOST_LINES) > 0:
            lines.append(f"And {more:,} more: ask for fewer days.")
        return "\n".join([*lines, *self.notes()])

    def notes(self) -> list[str]:
        """What is not in the list."""
        lines = []
        if self.later:
            lines.append(f"Later on: {counted(self.later, 'more plan')}. The agenda for “all” lists everything.")
        if self.tasks:
            lines.append(f"Overdue or with no day: {counted(self.tasks, 'task')}, on the to-do list.")
        if self.unplaced:
            paths = ", ".join(memory.path for memory in self.unplaced[:3]) + ", …" * (len(self.unplaced) > 3)
            lines.append(f"A day is named in {paths}, but not when it was written: add `when:` or `created:` there.")
        return lines


def agenda(snapshot: Snapshot, audience: Audience, days: Sequence[Days] = (), *, private: bool = False) -> Agenda:
    """With no days, the coming month's. `private` is for the owner's own eyes."""
    now = audience.now.astimezone()
    asked = tuple(days) or (Days(now.date(), now.date() + timedelta(USUAL_DAYS)),)
    first, last = min(span.first for span in asked) - timedelta(2), max(span.last for span in asked) + timedelta(2)
    found, later = list[Occasion](), 0
    for memory in snapshot.dated:
        when = memory.when
        if when is None or _is_over_by(when, first):
            continue
        near = when.first <= last or when.also
        occasions = list(_occasions(memory, when, asked)) if near else []
        beyond = not days and not occasions and when.first > asked[0].last and not when.repeat
        if (occasions or beyond) and shown_to(memory, audience, private=private):
            found += occasions
            later += beyond
    found.sort(key=lambda one: (one.when.first, one.when.at or time(), one.memory.id))
    unplaced = tuple(memory for memory in snapshot.unplaced if shown_to(memory, audience, private=private))
    tasks = 0 if days else _tasks_off_the_agenda(open_tasks(snapshot, audience, private=private), now)
    return Agenda(asked, now, tuple(found), later, unplaced, tasks)


def _is_over_by(when: When, day: date) -> bool:
    return when.last < day and not when.repeat and not when.also


def _tasks_off_the_agenda(tasks: Sequence[Memory], now: datetime) -> int:
    return sum(not task.when or task.when.ended(now) for task in tasks)


def coming_plans(snapshot: Snapshot, audience: Audience, *, private: bool = False) -> list[Memory]:
    def is_coming(when: When) -> bool:
        return when.bearing is not Bearing.RECORD and not when.ended(audience.now)

    coming = (memory for memory in snapshot.dated if memory.when and any(map(is_coming, memory.when.each())))
    return [memory for memory in coming if shown_to(memory, audience, private=private)]


def plans_named(request: PlanRequest, snapshot: Snapshot, audience: Audience) -> list[Occasion]:
    """The next occasion of each plan that holds the words of a request, earliest first. For the owner's own eyes."""
    found = [
        Occasion(memory, coming, one.repeat)
        for memory in coming_plans(snapshot, audience, private=True)
        if memory.when and request.mentions(memory.text)
        for one in memory.when.each()
        if one.bearing is not Bearing.RECORD and (coming := one.coming(audience.now))
    ]
    return sorted(found, key=lambda one: (one.when.first, one.when.at or time(), one.memory.id))


def read_days(span: str, snapshot: Snapshot, audience: Audience) -> tuple[Days, ...]:
    """The days that some words ask for. "all" runs to the last plan, and at least a year, for the birthdays."""
    now = audience.now.astimezone()
    if span.strip().casefold() not in ("all", "everything"):
        try:
            return dates.read_span(span, now) if span.strip() else ()
        except ValueError as error:
            raise TinyTalkError(f"{error}.") from None
    allowed = (m.when for m in snapshot.dated if m.when and shown_to(m, audience, private=True))
    ends = (one.last for when in allowed for one in when.each())
    return (Days(now.date(), max([now.date() + timedelta(365), *ends])),)


def _occasions(memory: Memory, when: When, asked: Sequence[Days]) -> Iterator[Occasion]:
    for one in when.each():
        every = (o for days in asked for o in one.occasions(days) if _belongs(o, days))
        found = list({o.first: o for o in islice(every, _MOST_OF_A_SERIES + 1)}.values())
        # A series that would fill the list is given once, with its rule.
        for occasion in found if len(found) <= _MOST_OF_A_SERIES else found[:1]:
            yield Occasion(memory, occasion, one.repeat)


def _belongs(when: When, days: Days) -> bool:
    """ "In April" is not a plan for each day of April, and nor is a lease for each day that it runs."""
    length = Days(when.first, when.last).length
    if when.vague:
        return length <= 7 or days.length >= 7
    return length <= _LONGEST_SHOWN_THROUGHOUT or days.first <= when.first or when.last <= days.last


def line(one: Occasion, now: datetime) -> str:
    memory, when = one.memory, one.when
    said = memory.created
    labels = [
        wording.recurrence(one.repeat, now.date()) if one.repeat else None,
        f"said {dates.day(said)}" if when.words and said and said.date() != now.date() and not one.repeat else None,
        "past" if when.bearing is not Bearing.START and when.ended(now) else None,
        "not yet true" if when.bearing is Bearing.START and now < when.begins() else None,
        _BY_STATUS.get(memory.status),
        str(memory.scope) if memory.scope.reach is not Reach.GLOBAL else None,
        str(memory.source) if memory.source is not Source.EXPLICIT else None,
    ]
    return f"{_heading(when, now.date())}: {excerpt(memory.text, 300)}{noted(labels)}"


def _heading(when: When, today: date) -> str:
    near = {0: "Today, ", 1: "Tomorrow, "}.get((when.first - today).days, "") if when.first == when.last else ""
    return near + wording.occasion(when).replace(f" {today.year}", "")


def _falls_due(one: Occasion, today: date) -> bool:
    """ "I am broke until March, so keep it cheap" is no plan for each day until then."""
    when, said = one.when, one.memory.created
    a_long_spell = said and when.first <= said.date() and when.last - today > timedelta(weeks=2)
    return when.bearing is not Bearing.RECORD and not when.vague and not a_long_spell


def due(snapshot: Snapshot, audience: Audience) -> str | None:
    """What a conversation opens with: today's and tomorrow's plans. Unasked, it quotes nothing private."""
    now = audience.now.astimezone()
    found = agenda(snapshot, audience, [Days(now.date(), now.date() + timedelta(1))], private=True).occasions
    found = tuple(one for one in found if _falls_due(one, now.date()))
    tasks = open_tasks(snapshot, audience, private=True)
    overdue = sum(is_overdue(task, now) for task in tasks)
    late = [f"Overdue: {counted(overdue, 'task')}, which /todo lists."] * bool(overdue)
    if not found:
        return "".join(late) or None
    lines = [
        f"{_heading(one.when, now.date())}: a private plan" if one.memory.private else line(one, now)
        for one in found[:_MOST_DUE]
    ]
    more = [f"And {len(found) - _MOST_DUE:,} more, which /agenda lists."] * (len(found) > _MOST_DUE)
    return "\n".join(["Due today and tomorrow:", *(f"- {text}" for text in lines), *more, *late])
