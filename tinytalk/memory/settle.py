"""Answering a conflict or an unfinished update."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from tinytalk.domain.memory import IN_FORCE, Memory, Snapshot, Status
from tinytalk.domain.policy import knows_of
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.errors import TinyTalkError
from tinytalk.language.reading import Reader
from tinytalk.memory.division import Division, divide
from tinytalk.memory.receipts import kept_apart, named, receipt, retired, subject_of
from tinytalk.vault.files.front_matter import FieldValue
from tinytalk.vault.files.memory_file import NO_KEY
from tinytalk.vault.vault import VaultFolder

_Edits = dict[str, dict[str, FieldValue]]
_MOST_DESCRIBED = 20
_OPEN = (Status.CONFLICT, Status.PENDING)
_CURRENT: dict[str, FieldValue] = {"status": Status.CURRENT.value, "conflicts": None}
_SUPERSEDED: dict[str, FieldValue] = {"status": Status.SUPERSEDED.value, "conflicts": None}


class Side(StrEnum):
    NEW = "new"
    OLD = "old"
    BOTH = "both"


@dataclass(frozen=True)
class OpenQuestion:
    new: Memory
    olds: tuple[Memory, ...]
    divisions: tuple[Division, ...]
    """For each old memory, what "new" would retire and what would stay."""


def sides(vault: VaultFolder, snapshot: Snapshot, memory: Memory) -> tuple[Memory, list[Memory]]:
    """The new memory and the old ones, in the question that this memory is part of."""
    if memory.status is Status.PENDING:
        return memory, displaced_by(memory, snapshot)
    group = [memory, *map(snapshot.memories.__getitem__, memory.conflicts)]
    new = max(group, key=lambda member: _age(vault, member))
    return new, [snapshot.memories[other] for other in new.conflicts]


def displaced_by(waiting: Memory, snapshot: Snapshot) -> list[Memory]:
    """What a pending or proposed memory replaces once it is current."""
    return [
        m
        for m in snapshot.memories.values()
        if m.status in IN_FORCE
        and m is not waiting
        and (m.id in waiting.supersedes or (waiting.status is Status.PENDING and _same_key(m, waiting)))
    ]


def settle(vault: VaultFolder, side: Side, reader: Reader, memory: Memory | None = None) -> Receipt:
    """Answer the question that a memory is part of, or else the latest one."""
    with vault.transaction():
        new, olds = sides(vault, vault.snapshot, _open_questions(vault, memory)[0])
        divisions = [divide(old, new.text, reader) for old in olds] if side is Side.NEW else []
        outcome, said, edits = _answer(side, new, olds, divisions)
        discarded = [new.id] if side is Side.OLD and new.status is Status.PENDING else []
        remainders = [replace(draft, status=Status.CURRENT) for division in divisions for draft in division.kept]
        applied = vault.apply(subject_of(f"Settle ({side})", [new]), add=remainders, edit=edits, delete=discarded)
    kept = {Side.NEW: [new], Side.OLD: olds, Side.BOTH: [new, *olds]}[side]
    private = any(m.private for m in (new, *olds))
    return receipt(outcome, said, [m.id for m in kept], applied=applied, private=private)


def describe(vault: VaultFolder, reader: Reader, memory: Memory | None = None) -> list[OpenQuestion]:
    """What each answer would retire, for the latest questions first."""
    asked = {
        new.id: (new, olds) for new, olds in (sides(vault, vault.snapshot, m) for m in _open_questions(vault, memory))
    }
    return [
        OpenQuestion(new, tuple(olds), tuple(divide(old, new.text, reader) for old in olds))
        for new, olds in list(asked.values())[:_MOST_DESCRIBED]
    ]


def _open_questions(vault: VaultFolder, memory: Memory | None) -> list[Memory]:
    waiting = [m for m in vault.snapshot.memories.values() if m.status in _OPEN and knows_of(vault.user, m.owner)]
    if memory:
        waiting = [
            m for m in waiting if m.id == memory.id or (m.status is Status.PENDING and memory.id in m.supersedes)
        ]
    if not waiting:
        about = f" about {named([memory])}" if memory else ""
        raise TinyTalkError(f"There is no conflict or unfinished update to settle{about}.")
    return sorted(waiting, key=lambda m: _age(vault, m), reverse=True)


def _answer(
    side: Side, new: Memory, olds: Sequence[Memory], divisions: Sequence[Division]
) -> tuple[Outcome, str, _Edits]:
    ids = {new.id, *(old.id for old in olds)}
    edits = {memory.id: _standing_again(memory, ids, new=memory is new) for memory in (new, *olds)}
    if side is Side.BOTH:
        shared = [old for old in olds if new.values.keys() & old.values.keys()]
        for memory in [new, *shared] if shared or not new.values else []:
            edits[memory.id]["key"] = NO_KEY
        return Outcome.SAVED, f"saved both: {named([new, *olds])}.", _changing(edits)
    if side is Side.OLD and new.status is Status.PENDING:
        return Outcome.FORGOTTEN, f"forgotten: the unfinished update {named([new])} is discarded.", {}
    if side is Side.OLD and not olds:
        return Outcome.REPLACED, f"replaced: {named([new])} is now an old value.", {new.id: _SUPERSEDED}
    if not olds:
        return Outcome.SAVED, f"saved {named([new])}.", {new.id: _CURRENT}

    winners, losers = ([new], olds) if side is Side.NEW else (olds, [new])
    earlier = [other for other in winners[0].supersedes if other not in ids]
    edits[winners[0].id]["supersedes"] = (*earlier, *(loser.id for loser in losers))
    # Files are written in this order, the losers last.
    edits |= {loser.id: edits.pop(loser.id) | _SUPERSEDED for loser in losers}
    said = f"replaced: {named(winners)} takes the place of {retired(divisions) or named(losers)}."
    return Outcome.REPLACED, said + kept_apart(divisions), _changing(edits)


def _standing_again(memory: Memory, ids: set[str], *, new: bool) -> dict[str, FieldValue]:
    """It gives up any claim to supersede the others in the question."""
    fields = dict(_CURRENT) if new or memory.written_status not in (None, Status.CURRENT) else {}
    if ids.intersection(memory.supersedes):
        fields["supersedes"] = tuple(other for other in memory.supersedes if other not in ids)
    return fields


def _changing(edits: _Edits) -> _Edits:
    return {memory_id: fields for memory_id, fields in edits.items() if fields}


def _same_key(one: Memory, other: Memory) -> bool:
    alike = (one.owner, one.scope, one.expires is None) == (other.owner, other.scope, other.expires is None)
    return alike and not one.values.keys().isdisjoint(other.values)


def _age(vault: VaultFolder, memory: Memory) -> tuple[float, bool, int]:
    """Later is greater. Older files count whole seconds, so ties go to the file that raised the question."""
    try:
        changed = (vault.root / memory.path).stat().st_mtime_ns
    except OSError:
        changed = 0
    return (
        memory.created.timestamp() if memory.created else changed // 10**9,
        memory.written_status in _OPEN,
        changed,
    )
