"""Changing memories that are already there: forgetting, accepting, setting a field, and undoing."""

from collections.abc import Callable, Mapping, Sequence

from tinytalk.domain.memory import Memory, Reach, Status
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.language.reading import Reader
from tinytalk.memory.division import divide
from tinytalk.memory.organising import ORGANISE
from tinytalk.memory.receipts import kept_apart, named, receipt, retired, subject_of
from tinytalk.memory.renaming import MERGE, RENAME
from tinytalk.memory.settle import displaced_by
from tinytalk.text import quoted
from tinytalk.vault.files.front_matter import FieldValue
from tinytalk.vault.history import undo as vault_undo
from tinytalk.vault.vault import Applied, VaultFolder

_Edits = dict[str, dict[str, FieldValue]]


def forget(vault: VaultFolder, memories: Sequence[Memory], verb: str = "Forget") -> Receipt:
    with vault.transaction():
        known, pages, ids = vault.snapshot.memories, vault.snapshot.pages, [memory.id for memory in memories]
        # An old value that was superseded only by this memory's word must not come back.
        olds = [known[old] for memory in memories for old in memory.supersedes if old in known and old not in ids]
        edits: _Edits = {
            old.id: {"status": Status.SUPERSEDED.value}
            for old in olds
            if old.status is Status.SUPERSEDED and old.written_status is not Status.SUPERSEDED
        }
        applied = vault.apply(subject_of(verb, memories), edit=edits, delete=ids)
    target = ids[0] if len(ids) == 1 else "ID"
    back = "/undo brings it back" + ("" if applied.undo_lasts else " until you quit")
    copy = "Git still has it" if applied.in_git else "Git has no copy of it as it was"
    gone = "".join(f" {page.path} went too." for page in pages if page.id not in vault.snapshot.pages.by_id)
    said = f"forgotten {named(memories)}.{gone} {copy}: {back}, and tinytalk purge {target} erases it."
    return receipt(Outcome.FORGOTTEN, said, ids, applied=applied, private=_any_private(memories))


def accept(vault: VaultFolder, proposals: Sequence[Memory], reader: Callable[[], Reader]) -> Receipt:
    with vault.transaction():
        displaced = [(old, new) for new in proposals if new.supersedes for old in displaced_by(new, vault.snapshot)]
        olds, divisions = [old for old, _ in displaced], [divide(old, new.text, reader()) for old, new in displaced]
        edits: _Edits = {memory.id: {"status": Status.CURRENT.value} for memory in proposals}
        edits |= {old.id: {"status": Status.SUPERSEDED.value} for old in olds}
        applied = vault.apply(
            subject_of("Accept", proposals), add=[d for each in divisions for d in each.kept], edit=edits
        )
    said = (
        f"replaced: {named(proposals)} takes the place of {retired(divisions)}."
        if olds
        else f"saved {named(proposals)}."
    )
    return receipt(
        Outcome.REPLACED if olds else Outcome.SAVED,
        said + kept_apart(divisions) + _now_unsettled(vault, proposals),
        [memory.id for memory in proposals],
        applied=applied,
        private=_any_private([*proposals, *olds]),
    )


def amend(vault: VaultFolder, memory: Memory, fields: Mapping[str, FieldValue], told: str) -> Receipt:
    """Set fields of one memory. `told` says what it now is: "pinned"."""
    hiding = fields.get("scope") == Reach.PRIVATE
    subject = "Make a memory private" if hiding else subject_of(f"Set {', '.join(fields)} of", [memory])
    with vault.transaction():
        applied = vault.apply(subject, edit={memory.id: fields})
    said = f"saved {named([memory])}, now {told}.{_now_unsettled(vault, [memory])}"
    if hiding:
        said += " Its file name and its past in git still hold its words."
    return receipt(Outcome.SAVED, said, [memory.id], applied=applied, private=hiding or memory.private)


def undo(vault: VaultFolder, change: str | None = None) -> Receipt:
    with vault.transaction() as transaction:
        undone = vault_undo.undo(vault, change)
    removed, restored = undone.removed, undone.restored
    parts = [f"{named(removed)} {'is' if len(removed) == 1 else 'are'} taken back"] if removed else []
    parts += [f"{named(restored)} {_as_restored(restored)}"] if restored else []
    if undone.subject in (RENAME, MERGE, ORGANISE):
        # The memories' words did not change, so quoting them would not tell what was undone.
        parts = [f"{quoted(undone.subject)}. The pages, names and links are as they were"]
    outcome = (Outcome.REPLACED if removed else Outcome.SAVED) if restored or not removed else Outcome.FORGOTTEN
    return receipt(
        outcome,
        f"undone: {'; '.join(parts) or ', '.join(undone.paths[:3]) + ' is as it was before'}.",
        [memory.id for memory in restored or removed],
        applied=Applied(uncommitted=undone.uncommitted, warnings=transaction.warnings),
        private=_any_private([*removed, *restored]),
    )


def _as_restored(memories: Sequence[Memory]) -> str:
    states = {f"{m.status}, {m.scope}{', pinned' * m.pinned}" for m in memories}
    verb = "is" if len(memories) == 1 else "are"
    return f"{verb} back as before" + (f" ({states.pop()})" if len(states) == 1 else "")


def _any_private(memories: Sequence[Memory]) -> bool:
    return any(memory.private for memory in memories)


def _now_unsettled(vault: VaultFolder, changed: Sequence[Memory]) -> str:
    now = vault.snapshot.memories
    rivals = [now[rival] for m in changed if m.id in now for rival in now[m.id].conflicts if rival not in m.conflicts]
    return f" It is not settled with {named(rivals)}: answer with /settle new, old or both." if rivals else ""
