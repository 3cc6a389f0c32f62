"""From a change to memories, to the bytes of each file before and after it."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from tinytalk.domain.memory import WAITING, Draft, Memory, Reach, Snapshot, Status
from tinytalk.domain.pages import Page
from tinytalk.vault.files import page_file, transcripts
from tinytalk.vault.files.defaults import Defaults
from tinytalk.vault.files.disk import VaultError, read_unfollowed
from tinytalk.vault.files.front_matter import FieldValue, UnreadableError, with_fields
from tinytalk.vault.files.memory_file import FOLDER, new_id, read_memory, render
from tinytalk.vault.files.reader import read_file
from tinytalk.vault.files.rewrite import Rewrite


@dataclass(frozen=True)
class Edits:
    root: Path
    defaults: Defaults
    snapshot: Snapshot

    def additions(self, drafts: Sequence[Draft]) -> Iterator[Rewrite]:
        now, taken, wording = datetime.now().astimezone(), set[str](), self.defaults.wording
        for draft in drafts:
            while (memory_id := new_id(draft, wording)) in taken or memory_id in self.snapshot.memories:
                pass
            taken.add(memory_id)
            path, content = f"{FOLDER}/{memory_id}.md", render(draft, now, wording)
            memory, faults = read_memory(path, content, self.defaults)
            if memory is None:
                raise VaultError(f"As a file it could not be read back: {faults[0].cause.rpartition('. It is')[0]}.")
            replaces = draft.supersedes and draft.status is Status.CURRENT
            pending = render(replace(draft, status=Status.PENDING), now, wording) if replaces else None
            yield Rewrite(path, None, content, pending)

    def edit(self, memory_id: str, fields: Mapping[str, FieldValue]) -> Rewrite:
        path, content = self._file(memory_id)
        if _leaves_its_pages(memory := self.snapshot.memories[memory_id], fields):
            fields = {**fields, "about": None, **({"origin": None} if transcripts.linked(memory.origin) else {})}
        try:
            return Rewrite(path, content, with_fields(content, fields))
        except UnreadableError as error:
            raise VaultError(f"{path}: line {error.line}: {error}.") from None

    def deletion(self, memory_id: str) -> Rewrite:
        path, content = self._file(memory_id)
        return Rewrite(path, read_unfollowed(self.root / path) if (self.root / path).is_symlink() else content, None)

    def pages(self, pages: Sequence[Page]) -> Iterator[Rewrite]:
        """New ones whole. Of the others only the aliases change, and not even those in a file that is broken."""
        for page in pages:
            if (content := read_file(self.root, page.path)) is None:
                yield Rewrite(page.path, None, page_file.render(page))
            elif page.id in self.snapshot.pages.by_id:
                with contextlib.suppress(UnreadableError):
                    yield Rewrite(page.path, content, with_fields(content, {"aliases": page.aliases}))

    def left_pages(
        self, deleted: Sequence[str], edited: Mapping[str, Mapping[str, FieldValue]], added: Sequence[Draft]
    ) -> Iterator[Rewrite]:
        """What becomes of the pages of memories that are deleted, made private or given away."""
        memories, linked = self.snapshot.memories, self.snapshot.pages.linked
        ids = {*deleted, *(name for name, fields in edited.items() if _leaves_its_pages(memories[name], fields))}
        left: defaultdict[Page, list[Memory]] = defaultdict(list)
        for memory in map(memories.__getitem__, ids):
            for page in linked(memory.about, memory.owner):
                left[page].append(memory)
        staying: defaultdict[Page, list[str]] = defaultdict(list)
        others: list[Memory | Draft] = [m for m in memories.values() if m.about and m.id not in ids] if left else []
        for other in (*others, *added):
            for page in linked(other.about, other.owner):
                staying[page].append(other.text)
        for page, gone in left.items():
            if (content := read_file(self.root, page.path)) is not None:
                after = page_file.without(page.path, content, [m.text for m in gone], staying[page], self.defaults)
                yield from [Rewrite(page.path, content, after)] * (after != content)

    def unfinished_replacements(self) -> Iterator[tuple[Memory, Memory, Rewrite]]:
        """Each old memory that lacks its mark, with its successor and the mark.

        One that was edited after its successor is left as the user set it.
        """
        memories = self.snapshot.memories
        claims = (m for m in memories.values() if m.supersedes and m.status not in WAITING)
        successors = {old_id: claim for claim in claims for old_id in claim.supersedes}
        for old_id, new in successors.items():
            old = memories[old_id]
            if old.status is Status.SUPERSEDED and old.written_status is not Status.SUPERSEDED:
                with contextlib.suppress(VaultError, OSError):
                    if (self.root / old.path).stat().st_mtime_ns <= (self.root / new.path).stat().st_mtime_ns:
                        yield old, new, self.edit(old_id, {"status": Status.SUPERSEDED.value})

    def _file(self, memory_id: str) -> tuple[str, bytes]:
        """The file, provided that it still says what the change was decided on."""
        if (memory := self.snapshot.memories.get(memory_id)) is None:
            raise VaultError(f"There is no memory {memory_id}. /memory lists them.")
        content = read_file(self.root, memory.path)
        now = read_memory(memory.path, content, self.defaults)[0] if content else None
        if not content or not now or (now.text, now.owner, now.scope) != (memory.text, memory.owner, memory.scope):
            raise VaultError(f"{memory.path} was edited just now, so nothing was changed. Try again.")
        return memory.path, content


def _leaves_its_pages(memory: Memory, fields: Mapping[str, FieldValue]) -> bool:
    return fields.get("scope") == Reach.PRIVATE or fields.get("owner", memory.owner) != memory.owner
