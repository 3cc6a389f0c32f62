"""Memories that the snapshot no longer has: forgotten, deleted by hand, or in a file that cannot be read.

What was said about them stays out of prompts and of search. Where privacy cannot be told, it is assumed.
"""

import math
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from tinytalk.domain.memory import PRIVATE, Memory, Snapshot, Source
from tinytalk.domain.transcript import ASSISTANT
from tinytalk.vault.files.defaults import Defaults
from tinytalk.vault.files.disk import read_if_there
from tinytalk.vault.files.memory_file import FOLDER, id_of, owner_of, read_memory
from tinytalk.vault.git.repository import RENAMES
from tinytalk.vault.history.versions import is_known
from tinytalk.vault.vault import VaultFolder

_BYTES_READ = 20_000


class Departed:
    def __init__(self, vault: VaultFolder, *, after: str | None = None) -> None:
        """What was deleted up to the commit `after` is passed over."""
        self._vault = vault
        self._reached = after
        self._deleted: dict[str, Memory] = {}
        self._times: dict[str, int] = {}

    def private(self, snapshot: Snapshot, spoken_of: Collection[str]) -> list[Memory]:
        """`spoken_of` are ids that saved turns name. Of those, only git can show that a missing one was not private."""
        last = self._deleted_in_git()
        unproved = sorted(name for name in spoken_of if name not in snapshot.memories and name not in last)
        last = last | self._not_committed(unproved) | self._unreadable(snapshot)
        gone = [m for m in last.values() if m.private and m.id not in snapshot.memories]
        return [memory for memory in gone if is_known(self._vault, memory.owner)]

    def since(self, snapshot: Snapshot, moment: datetime | None) -> list[Memory]:
        """What has been forgotten since then, and not saved again. A document's statements do not count."""
        spoken_of = self._vault.repository.changed(FOLDER) if self._vault.manual else ()
        last = self._deleted_in_git() | self._not_committed([name for name in map(id_of, spoken_of) if name])
        present = {memory.text for memory in snapshot.memories.values()}
        return [
            memory
            for memory in last.values()
            if memory.id not in snapshot.memories and memory.text not in present
            if (memory.source is not Source.IMPORTED or memory.origin == ASSISTANT)
            and is_known(self._vault, memory.owner)
            if not moment or self.left_at(memory) >= moment.timestamp()
        ]

    def left_at(self, memory: Memory) -> float:
        """The end of the second in which it was deleted. Never, as far as git knows, if that is not committed."""
        return self._times.get(memory.path, math.inf) + 1

    def _deleted_in_git(self) -> dict[str, Memory]:
        git = self._vault.repository
        if (head := git.resolve("HEAD")) != self._reached:
            continues = head and self._reached and git.is_ancestor(self._reached, head)
            span = f"{self._reached}..{head}" if continues else "HEAD"
            commits = git.log("--date-order", "--full-history", "--diff-filter=D", span, "--", FOLDER)
            commits = [commit for commit in commits if RENAMES not in commit.trailers]
            blobs = {file.path: file.before for commit in reversed(commits) for file in commit.files if file.before}
            self._times |= {file.path: commit.time for commit in reversed(commits) for file in commit.files}
            contents = git.blobs(list(blobs.values())) if blobs else {}
            found = self._read((path, contents.get(blob)) for path, blob in blobs.items())
            self._reached, self._deleted = head, (self._deleted if continues else {}) | found
        return self._deleted

    def _not_committed(self, ids: list[str]) -> dict[str, Memory]:
        """Git's copy gives the words, but the file may have been made private since."""
        paths = {f"HEAD:{FOLDER}/{name}.md": f"{FOLDER}/{name}.md" for name in ids if "\n" not in name}
        contents = self._vault.repository.blobs(list(paths)) if paths else {}
        found = self._read((path, contents.get(name)) for name, path in paths.items())
        rewrites = (rewrite for change in self._vault.uncommitted for rewrite in change.rewrites)
        in_this_run = self._read((rewrite.path, rewrite.before) for rewrite in rewrites if rewrite.after is None)
        return {name: replace(memory, scope=PRIVATE) for name, memory in found.items()} | in_this_run

    def _unreadable(self, snapshot: Snapshot) -> dict[str, Memory]:
        files: dict[str, bytes | None] = {
            f.path: None for f in snapshot.faults if id_of(f.path) not in snapshot.memories
        }
        for path in filter(id_of, files):
            with suppress(OSError):
                files[path] = read_if_there(self._vault.root / path)
        return self._read(files.items())

    def _read(self, files: Iterable[tuple[str, bytes | None]]) -> dict[str, Memory]:
        found = {}
        for path, content in files:
            if name := id_of(path):
                memory = read_memory(path, content, self._vault.defaults)[0] if content else None
                found[name] = memory or self._assumed_private(name, path, content or b"")
        return found

    def _assumed_private(self, name: str, path: str, content: bytes) -> Memory:
        """With its body read alone, as the front matter is what cannot be understood."""
        text = content[:_BYTES_READ].replace(b"\0", b"").decode(errors="replace").replace("\r\n", "\n").strip()
        _, closed, body = text.partition("\n---")
        body = (body if closed else text.rpartition("\n")[2]).strip("-\n ")
        owner = owner_of(content, self._vault.defaults.owner) if content else self._vault.user
        memory = read_memory(path, body.encode(), Defaults(owner, self._vault.wording))[0] or Memory(
            id=name, path=path, text=body, owner=owner
        )
        return replace(memory, scope=PRIVATE)
