"""Status is derived from the whole vault, not only read from a file."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from functools import partial

from tinytalk.domain import policy
from tinytalk.domain.memory import IN_FORCE, WAITING, Fault, Memory, Source, Status
from tinytalk.domain.references import References
from tinytalk.domain.when import Bearing
from tinytalk.domain.wording import Wording

_Links = dict[str, tuple[str, ...]]
_Clash = tuple[str, str, str]
_RIVALS_NAMED = 20


def derive(
    written: Mapping[str, Memory], previous: Mapping[str, Memory], wording: Wording
) -> tuple[dict[str, Memory], list[Fault]]:
    """Memories with their real status and resolved references. One unchanged since `previous` stays that object."""
    faults = list[Fault]()
    resolve = partial(_resolve, written=written, references=References(written), faults=faults)
    supersedes = {m.id: resolve(m, m.supersedes) for m in written.values() if m.supersedes}
    disputes = {m.id: resolve(m, m.conflicts) for m in written.values() if m.conflicts}
    successor, loops = _succession(written, supersedes)
    handovers = _handovers(written, successor)

    def stands(memory: Memory) -> bool:
        return (memory.status in IN_FORCE or memory.id in loops) and memory.id not in successor

    lasting = (m for m in written.values() if m.values and stands(m) and m.id not in handovers)
    rivals = _rivals(loops, disputes, _clashes(lasting, wording), lambda memory_id: stands(written[memory_id]))
    memories = dict(written)
    for memory_id in {*supersedes, *disputes, *successor, *rivals, *handovers}:
        memory, its_rivals = written[memory_id], rivals.get(memory_id, {})
        status, why = _status(memory, successor.get(memory_id), its_rivals, written, disputed=memory_id in disputes)
        if why and memory.written_status is Status.CURRENT:
            faults.append(Fault(memory.path, 1, f"its status says current, but {why}", memory.owner))
        if (heir := handovers.get(memory_id)) and (start := _start(heir)):
            memory = replace(memory, expires=min(start, memory.expires or start), gives_way_to=heir.id)
        olds, others = supersedes.get(memory_id, ()), tuple(sorted(its_rivals))
        derived = replace(memory, status=status, supersedes=olds, conflicts=others)
        memories[memory_id] = previous[memory_id] if previous.get(memory_id) == derived else derived
    return memories, sorted(faults, key=str)


def _succession(written: Mapping[str, Memory], supersedes: _Links) -> tuple[dict[str, str], dict[str, set[str]]]:
    """What replaces each memory, and the loops, within which nothing does."""
    effective = {new: olds for new, olds in supersedes.items() if written[new].status not in WAITING}
    loops = _loops(effective)
    return {old: new for new, olds in effective.items() for old in olds if new not in loops.get(old, ())}, loops


def _rivals(
    loops: Mapping[str, set[str]], disputes: _Links, clashes: Iterable[_Clash], stands: Callable[[str], bool]
) -> dict[str, dict[str, str]]:
    """For each memory, those that it is not settled with, and why."""
    looped = ((a, b, "they supersede each other") for a, members in loops.items() for b in members)
    disputed = ((a, b, "conflicts says so") for a, others in disputes.items() for b in others)
    rivals: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for one, other, why in (*looped, *disputed, *clashes):
        if stands(one) and stands(other):
            rivals[one][other] = rivals[other][one] = why
    return rivals


def _status(
    memory: Memory, successor: str | None, rivals: Mapping[str, str], written: Mapping[str, Memory], *, disputed: bool
) -> tuple[Status, str]:
    """With the reason, if no file gives one."""
    if successor:
        return Status.SUPERSEDED, f"{successor} supersedes it"
    if rivals:
        other, cause = min(rivals.items())
        marked = any(written[rival].written_status is Status.CONFLICT for rival in rivals)
        return Status.CONFLICT, "" if marked else f"it is not settled with {other} ({cause}); /settle answers that"
    return Status.CURRENT if disputed and memory.status is Status.CONFLICT else memory.status, ""


def _start(memory: Memory) -> datetime | None:
    """When it becomes true, if that was still to come when it was said."""
    when = memory.when
    if when is None or when.bearing is not Bearing.START or (memory.created and when.begins() <= memory.created):
        return None
    return when.begins()


def _handovers(written: Mapping[str, Memory], successor: dict[str, str]) -> dict[str, Memory]:
    """Each memory that holds until a later one starts, with that one. It is taken out of `successor`.

    Such a memory is given an expiry, so that no status depends on the clock and nothing is written on the day.
    """
    coming = {m.id: m for m in written.values() if m.when and m.status is Status.CURRENT and _start(m)}
    handovers: dict[str, Memory] = {}
    for old, new in list(successor.items()):
        start = _start(written[new])
        if start is None or written[old].status is Status.SUPERSEDED or _is_redated(written[old], written[new]):
            continue
        last, seen = written[new], {new}
        while (later := successor.get(last.id)) and later not in seen:
            last = written[later]
            seen.add(later)
        if last.id in coming and (last.id == new or _is_redated(written[new], last)):
            handovers[old] = last
        elif (last.created and last.created >= start) or not last.values.keys().isdisjoint(written[old].values):
            continue
        # Otherwise the change was called off before its day.
        del successor[old]
    return _heirs_by_key(written, coming.values(), successor) | handovers


def _heirs_by_key(
    written: Mapping[str, Memory], coming: Iterable[Memory], successor: Container[str]
) -> dict[str, Memory]:
    """A value that starts later takes over from today's, even if it does not name it."""
    handovers: dict[str, Memory] = {}
    heirs = {(key, m.owner, m.scope): m for m in coming if m.id not in successor for key in m.values}
    for memory in written.values() if heirs else ():
        for key in memory.values if memory.status is Status.CURRENT and memory.id not in successor else ():
            heir = heirs.get((key, memory.owner, memory.scope))
            if heir and heir is not memory and heir.source is Source.EXPLICIT and _holds_before(memory, heir):
                handovers.setdefault(memory.id, heir)
    return handovers


def _is_redated(old: Memory, new: Memory) -> bool:
    """Whether `old` had not itself begun when `new` was said."""
    start = _start(old)
    return start is not None and (new.created is None or new.created < start)


def _holds_before(memory: Memory, heir: Memory) -> bool:
    since, start = _start(memory) or memory.created, _start(heir)
    return memory.expires is None and start is not None and (since is None or since < start)


def _resolve(
    memory: Memory, names: Iterable[str], written: Mapping[str, Memory], references: References, faults: list[Fault]
) -> tuple[str, ...]:
    """A name that matches nothing is passed over, since its memory may have been forgotten."""
    found = []
    for whole in names:
        for name in [whole] if references.matches(whole) else whole.split(","):
            ids = [i for i in references.matches(name) if i != memory.id and written[i].owner == memory.owner]
            if len(ids) > 1:
                cause = f"{name.strip()!r} could mean {' or '.join(ids[:3])}: give its path"
                faults.append(Fault(memory.path, 1, cause, memory.owner))
            else:
                found += ids
    return tuple(dict.fromkeys(found))


def _loops(links: _Links) -> dict[str, set[str]]:
    """Each member of a loop, with the others in it."""
    arrivals = Counter(old for olds in links.values() for old in olds)
    left = dict(links)
    free = [new for new in links if not arrivals[new]]
    while free:
        for old in left.pop(free.pop(), ()):
            arrivals[old] -= 1
            if not arrivals[old]:
                free.append(old)

    reach = {}
    for start, olds in left.items():
        seen, ahead = set[str](), list(olds)
        while ahead:
            if (here := ahead.pop()) not in seen:
                seen.add(here)
                ahead += left.get(here, ())
        reach[start] = seen
    return {a: {b for b in seen if b != a and a in reach.get(b, ())} for a, seen in reach.items() if a in seen}


def _was_over(plan: Memory, later: Memory) -> bool:
    """Last spring's appointment is no rival of the next one."""
    return plan.when is not None and later.created is not None and policy.over(plan, later.created)


def _clashes(standing: Iterable[Memory], wording: Wording) -> Iterable[_Clash]:
    """Different lasting values of one key, owner and scope. An explicit value outranks a guess instead."""
    groups = defaultdict(list)
    for memory in standing:
        if memory.expires is None:
            for key in memory.values:
                groups[key, memory.owner, memory.scope, memory.source is Source.EXPLICIT].append(memory)
    for (key, *_), group in groups.items():
        if len(group) == 1:
            continue
        why = f"both set {wording.describe_key(key)}"
        distinct = list({memory.values[key]: memory for memory in group}.values())[:_RIVALS_NAMED]
        for memory in group:
            for other in distinct:
                if _was_over(memory, other) or _was_over(other, memory):
                    continue
                if other is not memory and not wording.same_value(memory.values[key], other.values[key]):
                    yield memory.id, other.id, why
