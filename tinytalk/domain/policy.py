"""Who may see a memory, and when. Every path from the vault to a person, a model or a client asks here."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime

from tinytalk.domain.memory import EVERYONE, Memory, Reach, Soul, Source, Status
from tinytalk.domain.memory import knows_of as knows_of
from tinytalk.domain.verdict import Reason
from tinytalk.domain.when import Bearing


@dataclass(frozen=True)
class Audience:
    """Who is asking, and in what setting."""

    user: str
    project: str | None = None
    now: datetime = field(default_factory=lambda: datetime.now().astimezone())
    tasks: frozenset[str] = frozenset()
    """The kinds of task that the request is of."""
    granted: frozenset[str] = frozenset()
    """The private memories that the owner has handed over with /use, by id."""


def barred(memory: Memory, audience: Audience) -> Reason | None:
    """Why a memory may not enter this prompt, or None if it may."""
    reach = memory.scope.reach
    if not knows_of(audience.user, memory.owner):
        return Reason.OUT_OF_SCOPE
    if reach is Reach.PRIVATE and memory.id not in audience.granted:
        return Reason.PRIVATE
    if memory.status is Status.SUPERSEDED:
        return Reason.SUPERSEDED
    if memory.status is Status.PROPOSED:
        return Reason.PROPOSED
    if memory.expired(audience.now):
        return Reason.EXPIRED
    if reach is Reach.PROJECT and memory.scope.name != audience.project:
        return Reason.OUT_OF_SCOPE
    if reach is Reach.TASK and memory.scope.name not in audience.tasks:
        return Reason.OUT_OF_SCOPE
    return None


def barred_from_owner(memory: Memory, audience: Audience) -> Reason | None:
    """The same, for showing a memory to the person: neither privacy nor the kind of task keeps it from them."""
    if memory.scope.reach in (Reach.PRIVATE, Reach.TASK):
        audience = replace(audience, tasks=frozenset({memory.scope.name}), granted=frozenset({memory.id}))
    return barred(memory, audience)


def shown_to(memory: Memory, audience: Audience, *, private: bool) -> bool:
    """For a listing of what is current. `private` is for the owner's own eyes."""
    return (private or not memory.private) and barred_from_owner(memory, audience) is None


def barred_but_for_age(memory: Memory, audience: Audience) -> Reason | None:
    """The same, for a history, in which old and expired values belong."""
    status = memory.status if memory.status is Status.PROPOSED else Status.CURRENT
    return barred_from_owner(replace(memory, status=status, expires=None), audience)


def over(memory: Memory, now: datetime) -> bool:
    """Whether it was only a plan, and its time has gone. It is then sent only when asked for, and marked as past."""
    when = memory.when
    if when is None or when.aside or memory.pinned or (memory.is_task and not memory.done):
        return False
    plans = [one for one in when.each() if one.bearing is not Bearing.RECORD]
    return bool(plans) and all(one.bearing is Bearing.PLAN and one.ended(now) for one in plans)


def not_yet(memory: Memory, now: datetime) -> bool:
    """Whether it starts later. It may be sent, so marked, but is no part of the profile and no current value."""
    return memory.when is not None and memory.when.bearing is Bearing.START and now < memory.when.begins()


def authority(memory: Memory) -> tuple[int, bool]:
    """Higher wins. At one level, a value that expires overrides the lasting one until then."""
    if memory.source is not Source.EXPLICIT:
        level = 0
    elif memory.owner == EVERYONE:
        level = 1 if memory.scope.reach is Reach.GLOBAL else 2
    else:
        level = 4 if memory.scope.reach in (Reach.PROJECT, Reach.TASK) else 3
    return level, memory.expires is not None and memory.gives_way_to is None


def overridden(allowed: Iterable[Memory], soul: Soul) -> dict[str, str]:
    """Of memories that are not barred, those that yield to a higher one on a key: id to what they yield to."""
    by_key: defaultdict[str, list[Memory]] = defaultdict(list)
    for memory in allowed:
        for key in memory.values:
            by_key[key].append(memory)

    yields: dict[str, str] = {}
    for key, rivals in by_key.items():
        if key in soul.rules:
            yields |= {memory.id: f"the soul's rule on {key}" for memory in rivals}
        elif len(rivals) > 1 and (settled := [m for m in rivals if m.status is not Status.PENDING]):
            top = max(settled, key=authority)
            yields |= {m.id: f"{top.id} ({top.scope})" for m in settled if authority(m) < authority(top)}
    return yields
