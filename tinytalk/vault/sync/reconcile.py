"""What becomes of memories that two machines have changed. No statement is lost, and a disagreement is not settled."""

import contextlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import product

from tinytalk.domain.memory import IN_FORCE, PRIVATE, Memory, Status, plain_name
from tinytalk.domain.status import derive
from tinytalk.domain.when import Bearing
from tinytalk.domain.wording import Wording
from tinytalk.vault.files import front_matter
from tinytalk.vault.files.defaults import Defaults
from tinytalk.vault.files.front_matter import FieldValue, UnreadableError, with_fields
from tinytalk.vault.files.memory_file import id_of, read_memory
from tinytalk.vault.files.page_file import read_page, with_notes

_Fields = dict[str, tuple[str, ...]]
_LISTS = ("supersedes", "conflicts", "tags", "about")
_FINALITY = (Status.PROPOSED, Status.PENDING, Status.CURRENT, Status.CONFLICT, Status.SUPERSEDED)


@dataclass(frozen=True)
class Reconciled:
    content: bytes
    aside: bytes | None = None
    """The other statement, for a file of its own."""


def text_of(content: bytes) -> str:
    try:
        return front_matter.parse(front_matter.decode(content)).body
    except UnreadableError:
        return content.decode(errors="replace")


def reconcile(path: str, base: bytes | None, ours: bytes, theirs: bytes, defaults: Defaults) -> Reconciled:
    """One file that both sides changed."""
    was, mine, other = (read_memory(path, content or b"", defaults)[0] for content in (base, ours, theirs))
    if mine is None or other is None:
        return Reconciled(theirs, ours) if other else Reconciled(ours, theirs)
    if _is_retired(other) and not _is_retired(mine):
        ours, theirs, mine, other = theirs, ours, other, mine
    with contextlib.suppress(UnreadableError):
        fields, agreed = _merged_fields(_fields(base) if was and base else {}, _fields(ours), _fields(theirs))
        if agreed and (kept := _says_all(was, mine, other)):
            if mine.status is not other.status:
                fields.setdefault("status", (max(mine.status, other.status, key=_FINALITY.index).value,))
            return Reconciled(_with(ours if kept is mine else theirs, fields))
        if mine.owner == other.owner:
            shared = {"scope": fields["scope"]} if "scope" in fields else {}
            link = "supersedes" if _is_retired(mine) else "conflicts"
            return Reconciled(_with(ours, shared), _with(theirs, shared | {link: (*getattr(other, link), mine.id)}))
    return Reconciled(ours, theirs)


def one_page(path: str, base: bytes | None, ours: bytes, theirs: bytes, defaults: Defaults) -> Reconciled:
    """Both sides' aliases, less any that one took out, and both sides' notes."""
    (was, _), (mine, fault), (other, their_fault) = (read_page(path, c or b"", defaults) for c in (base, ours, theirs))
    if fault or their_fault or mine.owner != other.owner:
        return Reconciled(ours, theirs)
    dropped = set(was.aliases) - (set(mine.aliases) & set(other.aliases))
    aliases = [alias for alias in dict.fromkeys((*mine.aliases, *other.aliases)) if alias not in dropped]
    kept, added = (theirs, "") if mine.notes == was.notes else (ours, "" if other.notes == was.notes else other.notes)
    try:
        fields, _ = _merged_fields(*(_fields(content or b"") for content in (base, ours, theirs)))
        return Reconciled(with_notes(with_fields(_with(kept, fields), {"aliases": aliases}), added))
    except UnreadableError:
        return Reconciled(ours, theirs)


def _says_all(was: Memory | None, mine: Memory, other: Memory) -> Memory | None:
    """The side whose text can stand for both, if either can."""
    if was is None:
        # The same words, written on two days under one name, can be two plans.
        return mine if mine.text == other.text and _occasion(mine) == _occasion(other) else None
    if other.text in (mine.text, was.text):
        return mine
    # An edit must not vanish under a replacement that was made without knowing of it.
    buried = _is_retired(mine) and not _is_retired(other)
    return other if mine.text == was.text and not buried else None


def _is_retired(memory: Memory) -> bool:
    return memory.status is Status.SUPERSEDED


def _fields(content: bytes) -> _Fields:
    fields = front_matter.parse(front_matter.decode(content)).fields
    return {name: tuple(field.texts()) for name, field in fields.items()}


def _merged_fields(base: _Fields, ours: _Fields, theirs: _Fields) -> tuple[_Fields, bool]:
    """The fields that can be merged, and whether those are all that matter."""
    merged, agreed = {}, True
    for name in {**ours, **theirs}:
        was, mine, other = (fields.get(name, ()) for fields in (base, ours, theirs))
        private = [side for side in (mine, other) if name == "scope" and list(map(plain_name, side)) == ["private"]]
        if list(map(plain_name, mine)) == list(map(plain_name, other)) or other == was:
            merged[name] = mine
        elif mine == was:
            merged[name] = other
        elif name in _LISTS:
            merged[name] = tuple(dict.fromkeys(mine + other))
        elif private or name == "created":
            merged[name] = min(private or (mine, other))
        elif name != "status":
            agreed = False
    return merged, agreed


def _with(content: bytes, wanted: _Fields) -> bytes:
    def spelt(name: str, texts: tuple[str, ...]) -> FieldValue:
        if name in _LISTS or len(texts) != 1:
            return texts
        return {"true": True, "false": False}.get(texts[0], texts[0])

    have = _fields(content)
    return with_fields(content, {name: spelt(name, new) for name, new in wanted.items() if have.get(name, ()) != new})


def question(
    files: Mapping[str, bytes], ours: Collection[str], theirs: Collection[str], defaults: Defaults
) -> tuple[dict[str, bytes], list[tuple[Memory, Memory]], list[Memory]]:
    """Mark the statements that disagree, among all of the merged files, given the paths that each side changed.

    Returns the files to change, the pairs that are now not settled, and the memories that are now private.
    """
    read = (read_memory(path, content, defaults)[0] for path, content in files.items() if id_of(path) is not None)
    written, wording = {memory.id: memory for memory in read if memory}, defaults.wording
    memories = derive(written, {}, wording)[0]
    mine, others = ([m for m in memories.values() if m.path in paths] for paths in (ours, theirs))
    changes: dict[str, dict[str, FieldValue]] = {}
    pairs: dict[frozenset[str], tuple[Memory, Memory]] = {}

    def change(memory: Memory, status: Status | None, link: str | None = None, to: str = "") -> None:
        fields = changes.setdefault(memory.id, {})
        if status:
            fields["status"] = status.value
        if link and to not in (known := fields.get(link) or getattr(written[memory.id], link)):  # type: ignore[operator]
            fields[link] = (*known, to)  # type: ignore[misc]

    hidden = list({memory.id: memory for memory in _exposing(memories, mine, others, wording)}.values())
    for memory in hidden:
        changes[memory.id] = {"scope": str(PRIVATE)}
    for one, other in _rivals(memories, mine, others, wording):
        if not _says_the_same(one, other, wording):
            pairs[frozenset((one.id, other.id))] = one, other
            change(one, Status.CONFLICT, "conflicts", other.id)
            change(other, Status.CONFLICT, "conflicts", one.id)
        elif _is_a_twin(one, other, wording) and not {one.id, other.id} & changes.keys():
            change(one, Status.SUPERSEDED)
            change(other, None, "supersedes", one.id)
    changed = {}
    for memory_id, fields in changes.items():
        # Front matter that cannot be edited by lines stays as it is; its rival's file holds the mark.
        with contextlib.suppress(UnreadableError):
            changed[memories[memory_id].path] = with_fields(files[memories[memory_id].path], fields)
    return changed, list(pairs.values()), hidden


def _rivals(
    memories: Mapping[str, Memory], mine: list[Memory], others: list[Memory], wording: Wording
) -> Iterator[tuple[Memory, Memory]]:
    """Standing memories, one from each side, that set one key, replace one memory or say one thing."""
    sides: dict[object, tuple[list[Memory], list[Memory]]] = {}
    for side, changed in enumerate((mine, others)):
        for memory in (m for m in changed if m.status in IN_FORCE):
            for tie in (memory.id, *memory.conflicts, *_ancestors(memories, memory), (memory.owner, _gist(memory))):
                sides.setdefault(tie, ([], []))[side].append(memory)
    pairs = {(a.id, b.id) for both in sides.values() for a, b in product(*both) if a is not b}
    for one, other in ((memories[a], memories[b]) for a, b in sorted(pairs)):
        related = _ancestors(memories, one) & _ancestors(memories, other)
        about_other_things = one.values and other.values and one.values.keys().isdisjoint(other.values)
        if other.id in one.conflicts or (related and not about_other_things) or _says_the_same(one, other, wording):
            yield one, other


def _exposing(
    memories: Mapping[str, Memory], mine: list[Memory], others: list[Memory], wording: Wording
) -> Iterator[Memory]:
    """What one side left open, though it repeats or replaces what the other side keeps private."""
    for hiding, showing in ((mine, others), (others, mine)):
        for secret in (memory for memory in hiding if memory.private):
            repeats = wording.echo_of(secret)
            for memory in (m for m in showing if not m.private and m.owner == secret.owner):
                same = _same_words(secret, memory, wording) or _same_values(secret, memory, wording)
                if same or secret.id in _ancestors(memories, memory) or (not secret.values and repeats(memory.text)):
                    yield memory


def _ancestors(memories: Mapping[str, Memory], memory: Memory) -> set[str]:
    found, ahead = set[str](), list(memory.supersedes)
    while ahead:
        if (old := ahead.pop()) not in found:
            found.add(old)
            ahead += memories[old].supersedes
    return found


def _gist(memory: Memory) -> str:
    return plain_name(memory.text).rstrip(".!")


def _says_the_same(one: Memory, other: Memory, wording: Wording) -> bool:
    if other.id in one.conflicts or _occasion(one) != _occasion(other):
        return False
    return _same_values(one, other, wording) or _same_words(one, other, wording)


def _same_words(one: Memory, other: Memory, wording: Wording) -> bool:
    return wording.plain_statement(one.text) == wording.plain_statement(other.text)


def _same_values(one: Memory, other: Memory, wording: Wording) -> bool:
    keys = one.values.keys()
    same = (wording.same_value(one.values[key], other.values[key]) for key in keys)
    return bool(keys) and keys == other.values.keys() and all(same)


def _occasion(memory: Memory) -> object:
    """The days that it names. A thing that has happened, and names none, is the same whenever it is told."""
    when = memory.when
    return when.occasion() if when and (when.words or when.bearing is not Bearing.RECORD) else None


def _is_a_twin(one: Memory, other: Memory, wording: Wording) -> bool:
    settings = {(m.owner, m.scope, m.status, m.source, m.pinned, m.expires) for m in (one, other)}
    return len(settings) == 1 and one.status is Status.CURRENT and _same_words(one, other, wording)
