"""Bringing older and hand-written memories up to how new ones are written: linked, labelled, dated and named."""

import contextlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from tinytalk.domain.memory import Draft, Memory, Source, Status
from tinytalk.domain.pages import Page, bracketed
from tinytalk.domain.transcript import ASSISTANT, Transcript
from tinytalk.errors import TinyTalkError
from tinytalk.language.reading import Context, Reader
from tinytalk.language.secrets import holds_secret
from tinytalk.language.whom import needs_a_subject
from tinytalk.memory.filing import Filing, is_hidden
from tinytalk.progress import Report, Step
from tinytalk.vault.files import front_matter, memory_file, transcripts
from tinytalk.vault.files.copies import has_generated_name
from tinytalk.vault.files.edits import Edits
from tinytalk.vault.files.front_matter import FieldValue, UnreadableError
from tinytalk.vault.files.reader import read_file
from tinytalk.vault.files.rewrite import Rewrite
from tinytalk.vault.git.repository import CHANGE, RENAMES
from tinytalk.vault.relinking import with_new_ids
from tinytalk.vault.vault import VaultFolder

ORGANISE = "Link, label and name the memories"
_WORDLESS = re.compile(r"(?:\d{4}-\d\d-\d\d-\d{4}|undated)-[2-9a-hjkmnp-z]{6,8}")
_MESSAGES_BEFORE = 3
_Place = tuple[Transcript, int]
"""A conversation, and the number of a message in it."""


@dataclass(frozen=True)
class Refiling:
    memory: Memory
    id: str
    label: str
    fields: dict[str, FieldValue]


@dataclass(frozen=True)
class Organising:
    pages: Sequence[Page]
    memories: Sequence[Refiling]
    conversations: dict[str, str]
    """Each new id by the old."""

    @property
    def ids(self) -> dict[str, str]:
        """The same, for memories too."""
        return {each.memory.id: each.id for each in self.memories if each.id != each.memory.id} | self.conversations

    def __bool__(self) -> bool:
        return bool(self.pages or self.memories or self.conversations)


def _refilings(
    own: Sequence[Memory], drafts: Sequence[Draft], filing: Filing, vault: VaultFolder
) -> Iterator[Refiling]:
    # History pairs a renamed file with its past by the ending, so no two with one ending are renamed at once.
    endings = Counter(_ending(memory) for memory in own if "/" not in memory.id)
    for memory, draft in zip(own, drafts, strict=True):
        # A later memory may have made a page that this one names.
        filed = filing.file(draft) if not memory.about and len(filing.named_by(draft)) > len(draft.about) else draft
        moves = "/" not in memory.id and endings[_ending(memory)] == 1 and has_generated_name(memory, vault.wording)
        name = memory_file.new_id(filed, vault.wording, _ending(memory)) if moves else memory.id
        label, fields = filed.text.removesuffix(memory.text).removesuffix(": "), _fields_lacking(memory, filed, vault)
        if fields or label or moves:
            yield Refiling(memory, name, label, fields)


def plan(vault: VaultFolder, reader: Reader, report: Report, open_conversation: str | None) -> Organising:
    """For the user's own files. It changes nothing."""
    if reader.fault:
        raise TinyTalkError(reader.fault)
    talks, filing = list(_conversations(vault)), Filing(vault, reader)
    own = [m for m in vault.snapshot.memories.values() if m.owner == vault.user and m.source is not Source.IMPORTED]
    own = sorted(
        (m for m in own if not is_hidden(m) and not _is_a_link(vault, m.path)), key=lambda memory: memory.created_at
    )
    places, drafts = _places(talks), list[Draft]()
    for done, memory in enumerate(own):
        report(Step("Reading memories", done, len(own), "memories"))
        drafts.append(_as_if_new(memory, _where_said(memory, places), filing, reader))
    refilings = list(_refilings(own, drafts, filing, vault))
    named = {talk.id: _named(talk, vault) for talk in talks if talk.id != open_conversation}
    return Organising(list(filing.changed.values()), refilings, {old: new for old, new in named.items() if new != old})


def carry_out(vault: VaultFolder, planned: Organising) -> str | None:
    """One commit. Returns why it has to wait, if it has. The caller has been in a transaction since the plan."""
    refilings = {each.memory.path: each for each in planned.memories}
    ids = planned.ids
    moves = {path: f"{memory_file.FOLDER}/{each.id}.md" for path, each in refilings.items() if each.memory.id in ids}
    moves |= {f"{transcripts.FOLDER}/{old}.md": f"{transcripts.FOLDER}/{ids[old]}.md" for old in planned.conversations}
    with vault.transaction(scanned=True) as transaction:
        pages = {r.path: r for r in Edits(vault.root, vault.defaults, vault.snapshot).pages(planned.pages)}
        written, deleted = list(pages.values()), []
        for path in (path for path in _files(vault) if path not in pages):
            before = read_file(vault.root, path) or b""
            after = _edited(before, refilings[path]) if path in refilings else before
            after = with_new_ids(after, path, moves.get(path, path), ids)
            if path in moves:
                written.append(Rewrite(moves[path], None, after))
                deleted.append(Rewrite(path, before, None))
            elif after != before:
                written.append(Rewrite(path, before, after))
        trailers = {CHANGE: transaction.change, RENAMES: "by ending"}
        return vault.rewrite(ORGANISE, [*written, *deleted], trailers)


def _as_if_new(memory: Memory, place: _Place | None, filing: Filing, reader: Reader) -> Draft:
    context = partial(_context_before, place, reader)
    label = context().subject if place and needs_a_subject(memory.text, reader, context) else ""
    draft = Draft(
        text=f"{label}: {memory.text}" if label else memory.text,
        owner=memory.owner,
        status=Status.PROPOSED if memory.status is Status.PROPOSED else Status.CURRENT,
        origin=transcripts.link_to(place[0].id) if place else None,
        key=next(iter(memory.values), None),
        tags=memory.tags,
    )
    return filing.file(draft, links=memory.about or None)


def _fields_lacking(memory: Memory, filed: Draft, vault: VaultFolder) -> dict[str, FieldValue]:
    """One that the file has stays as it is, even if it is empty."""
    written = front_matter.parse(front_matter.decode(read_file(vault.root, memory.path) or b"")).fields
    meant = memory_file.days_meant(memory.when, vault.wording)
    fields: dict[str, FieldValue] = {"about": bracketed(filed.about), "origin": filed.origin, "meant": meant}
    return {name: value for name, value in fields.items() if value and name not in written}


def _ending(memory: Memory) -> str:
    return memory.id.rpartition("-")[2]


def _edited(content: bytes, refiling: Refiling) -> bytes:
    try:
        return front_matter.with_label(front_matter.with_fields(content, refiling.fields), refiling.label)
    except UnreadableError as error:
        raise TinyTalkError(f"Nothing was changed. {refiling.memory.path}: line {error.line}: {error}.") from None


def _conversations(vault: VaultFolder) -> Iterator[Transcript]:
    for conversation_id in sorted(vault.transcripts.stamps()):
        with contextlib.suppress(transcripts.TranscriptError):
            if (conversation := vault.transcripts.read(conversation_id)).owner == vault.user:
                yield conversation


def _places(conversations: Sequence[Transcript]) -> dict[object, list[_Place]]:
    """The person's messages, by the memories that they saved or showed, and by their times."""
    places: defaultdict[object, list[_Place]] = defaultdict(list)
    for conversation in conversations:
        for at, said in enumerate(conversation.messages):
            for mark in (*said.memories, said.time) if said.speaker != ASSISTANT and not said.private else ():
                places[mark].append((conversation, at))
    return places


def _where_said(memory: Memory, places: dict[object, list[_Place]]) -> _Place | None:
    then = places.get(memory.created.replace(microsecond=0), []) if memory.created else []
    words = memory.text.rpartition(": ")[2]
    return next((p for p in (*then, *places.get(memory.id, ())) if words in p[0].messages[p[1]].text), None)


def _context_before(place: _Place | None, reader: Reader) -> Context:
    messages = place[0].messages[: place[1]] if place else ()
    earlier = [said for said in messages if said.speaker != ASSISTANT and not said.private]
    context = Context()
    for said in earlier[-_MESSAGES_BEFORE:]:
        context = context.after(reader.read(said.text, context))
    return context


def _named(conversation: Transcript, vault: VaultFolder) -> str:
    first = conversation.messages[0] if conversation.messages else None
    if not first or first.private or holds_secret(first.text) or not _WORDLESS.fullmatch(conversation.id):
        return conversation.id
    words = vault.wording.file_words(conversation.title.removesuffix("…"), "")
    unnamed = conversation.title in (conversation.id, "[purged]") or _is_a_link(vault, conversation.path)
    return conversation.id if unnamed else transcripts.with_words(conversation.id, words)


def _files(vault: VaultFolder) -> list[str]:
    """All that may refer to a memory or a conversation, the person's own notes too."""
    found = (
        file.relative_to(vault.root) for kind in ("*.md", "*.markdown", "*.yaml") for file in vault.root.rglob(kind)
    )
    paths = (path.as_posix() for path in found if not any(part.startswith(".") for part in path.parts))
    return sorted(path for path in paths if (vault.root / path).is_file() and not _is_a_link(vault, path))


def _is_a_link(vault: VaultFolder, path: str) -> bool:
    """Git has no copy of the file behind it, so a change there could not be undone."""
    return (vault.root / path).resolve() != vault.root.resolve() / path
