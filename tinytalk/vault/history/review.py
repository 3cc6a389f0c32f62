"""What is new since the tag `reviewed`, to keep or revert file by file."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from tinytalk.domain.memory import IN_FORCE, WAITING, Memory, Snapshot, Status
from tinytalk.domain.pages import Page
from tinytalk.domain.references import References
from tinytalk.domain.wording import Wording
from tinytalk.text import counted, excerpt, quoted
from tinytalk.vault import create
from tinytalk.vault.files import manifest, page_file
from tinytalk.vault.files.disk import VaultError, read_if_there, read_unfollowed
from tinytalk.vault.files.front_matter import UnreadableError, with_fields
from tinytalk.vault.files.layout import REMEMBERED, SOUL, is_kept
from tinytalk.vault.files.memory_file import id_of, read_memory
from tinytalk.vault.files.rewrite import Rewrite
from tinytalk.vault.git.repository import REVIEWED, BlobChange, Commit
from tinytalk.vault.history.versions import is_known_file
from tinytalk.vault.vault import VaultFolder

_HEADER = b"\ndiff --git "
_COMMITS_A_PAGE = 200


class Kind(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    REMOVED = "removed"


@dataclass(frozen=True)
class FileChange:
    path: str
    id: str
    kind: Kind
    diff: str
    sides: tuple[Memory | Page | None, Memory | Page | None] = (None, None)
    """What the file was and is, where that can be understood."""


@dataclass(frozen=True)
class LogEntry:
    commit: str
    time: datetime
    subject: str

    def __str__(self) -> str:
        return f"{self.commit}  {self.time:%Y-%m-%d %H:%M}  {self.subject}"


class Review:
    def __init__(self, vault: VaultFolder) -> None:
        self._vault, self._git = vault, vault.repository
        self.warnings: tuple[str, ...] = ()
        """What the last `keep` had to say of edits by hand."""

    def changes(self) -> list[FileChange]:
        """What `git diff reviewed -- memories pages` shows, less other people's files. It takes no lock."""
        base, now = self._reviewed(), self._on_disk()
        files = self._git_diff(base, now)
        contents = self._contents(files)
        # Plumbing heeds none of the user's settings for colour, pagers, prefixes or external tools.
        patch = b"\n" + self._git.run_bytes("diff-tree", "-r", "-p", "--no-renames", base, now, "--", *REMEMBERED)
        # A file that became a link has two parts under one header.
        parts = itertools.groupby(patch.split(_HEADER)[1:], key=lambda part: part.partition(b"\n")[0])
        found = []
        for file, (_, group) in zip(files, parts, strict=True):
            before, after = (self._if_known(file.path, contents.get(blob or "")) for blob in (file.before, file.after))
            if before is None and after is None:
                continue
            kind = Kind.ADDED if before is None else Kind.REMOVED if after is None else Kind.CHANGED
            diff = b"".join(_HEADER + part for part in group).strip(b"\n")
            if file.before and file.after and kind is not Kind.CHANGED:
                diff = _one_sided(file.path, before, after)
            text = diff.decode(errors="replace").replace("\r\n", "\n").removesuffix("\r")
            sides = self._understood(file.path, before), self._understood(file.path, after)
            found.append(FileChange(file.path, id_of(file.path) or file.path, kind, text + "\n", sides))
        return found

    def keep(self, paths: Sequence[str] | None = None) -> int:
        """Mark these changes, or all of the user's, as looked over. Returns how many files that was."""
        with self._vault.transaction() as transaction:
            self.warnings = transaction.warnings
            waiting = [change.path for change in self.changes()]
            kept = waiting if paths is None else sorted(set(paths).intersection(waiting))
            tag, head = self._git.resolve(REVIEWED), self._git.resolve("HEAD")
            tree = self._git.tree_with(tag, kept)
            if head and not self._git_diff(tree, head):
                target = head
            elif kept:
                # No commit of the branch holds just what has been looked over, so the tag gets one of its own.
                target = self._git.commit_tree(tree, [tag] if tag else [], f"Review {counted(len(kept), 'file')}", {})
            else:
                return 0
            with self._git.working():
                self._git.run("update-ref", REVIEWED, target, env=self._git.identity)
            return len(kept)

    def revert(self, path: str) -> str:
        """Put one file back as it was last reviewed, in a change that /undo reverses. Returns what came of it."""
        vault = self._vault
        with vault.transaction() as transaction:
            if path not in {change.path for change in self.changes()}:
                raise VaultError(f"{excerpt(path)} has not changed since the last review.")
            before, now = vault.scan(), self._read(path)
            file = next(file for file in self._git_diff(self._reviewed(), self._on_disk()) if file.path == path)
            wanted = file.sides(self._contents([file]))[0]
            if any(content is not None and self._if_known(path, content) is None for content in (now, wanted)):
                raise VaultError(f"{path} has changed owner, so it cannot be reverted here. Edit it, or use git.")
            memory, freed = before.memories.get(id_of(path) or ""), []
            if file.was_link or file.is_link:
                now = read_unfollowed(vault.root / path)
            elif memory:
                wanted = wanted and _still_superseded(memory, before, now, wanted)
                freed = list(self._freed(memory, before, wanted))
            # Old values come back before the new one goes, so that a crash in between never leaves a key with none.
            rewrites = [*(self._made_current(old) for old in freed), Rewrite(path, now, wanted)]
            problem = vault.rewrite(f"Revert {path}", rewrites)
            lines = [f"Reverted {path}.", *(f"{quoted(old.text)} is current again." for old in freed)]
            lines += _left_open(path, memory, vault.scan(), self._vault.wording)
            lines += [f"Not yet committed: {problem}."] if problem else []
            return " ".join([*lines, *transaction.warnings])

    def log(self, limit: int = 50) -> list[LogEntry]:
        """Changes to the user's memories, the soul and vault.toml, newest first."""
        return list(itertools.islice(self._entries(), limit))

    def _entries(self) -> Iterator[LogEntry]:
        skipped, page = 0, _COMMITS_A_PAGE
        places = ("--no-merges", "--full-history", "--date-order", "--", *REMEMBERED, SOUL, manifest.FILE)
        while commits := self._git.log(f"--skip={skipped}", f"--max-count={page}", *places):
            contents = self._contents([file for commit in commits for file in commit.files])
            for commit in commits:
                if subject := self._subject(commit, contents):
                    yield LogEntry(commit.sha[:7], datetime.fromtimestamp(commit.time).astimezone(), subject)
            skipped, page = skipped + page, page * 2

    def _subject(self, commit: Commit, contents: dict[str, bytes]) -> str | None:
        def known(file: BlobChange) -> bool:
            sides = (contents.get(blob, b"") for blob in (file.before, file.after) if blob)
            return file.path.partition("/")[0] not in REMEMBERED or all(
                is_known_file(self._vault, file.path, s) for s in sides
            )

        mine = [file.path for file in commit.files if known(file)]
        if not mine:
            return None
        if len(mine) == len(commit.files) or create.FOUNDING in commit.trailers:
            return commit.subject
        return f"Change {mine[0] if len(mine) == 1 else counted(len(mine), 'file')}"

    def _reviewed(self) -> str:
        return self._git.resolve(REVIEWED) or self._git.run("mktree")

    def _on_disk(self) -> str:
        changed = self._git.changed(*REMEMBERED)
        paths = [path for path, status in changed.items() if status != "??" or is_kept(path)]
        head = self._git.resolve("HEAD")
        return head if head and not paths else self._git.tree_with(head, paths)

    def _git_diff(self, old: str, new: str) -> list[BlobChange]:
        return self._git.differences(old, new, *REMEMBERED)

    def _contents(self, files: Sequence[BlobChange]) -> dict[str, bytes]:
        return self._git.blobs(list({blob for file in files for blob in (file.before, file.after) if blob}))

    def _if_known(self, path: str, content: bytes | None) -> bytes | None:
        return content if content is not None and is_known_file(self._vault, path, content) else None

    def _understood(self, path: str, content: bytes | None) -> Memory | Page | None:
        read = page_file.read_page if page_file.id_of(path) else read_memory
        return None if content is None else read(path, content, self._vault.defaults)[0]

    def _read(self, path: str) -> bytes | None:
        try:
            return read_if_there(self._vault.root / path)
        except OSError as error:
            raise VaultError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None

    def _freed(self, memory: Memory, snapshot: Snapshot, wanted: bytes | None) -> Iterator[Memory]:
        """The memories that only this one has retired or questioned, and that it no longer will."""
        memories = snapshot.memories
        restored = read_memory(memory.path, wanted, self._vault.defaults)[0] if wanted else None
        references = References(memories)
        named = (*restored.supersedes, *restored.conflicts) if restored else ()
        held = {found for name in named for found in references.matches(name)}
        held |= {old for m in memories.values() if m is not memory and _retires(m) for old in m.supersedes}
        for other in map(memories.__getitem__, dict.fromkeys((*memory.supersedes, *memory.conflicts))):
            retired = other.written_status is Status.SUPERSEDED and memory.status in IN_FORCE
            questioned = other.written_status is Status.CONFLICT and other.conflicts == (memory.id,)
            if other.id not in held and (retired or questioned):
                yield other

    def _made_current(self, memory: Memory) -> Rewrite:
        content = self._read(memory.path) or b""
        return Rewrite(memory.path, content, _with_status(memory.path, content, Status.CURRENT))


def _retires(memory: Memory) -> bool:
    return memory.status not in WAITING


def _still_superseded(memory: Memory, snapshot: Snapshot, now: bytes | None, wanted: bytes) -> bytes:
    """While its successor stands, no status in this file can bring a memory back."""
    successor = next((m for m in snapshot.memories.values() if memory.id in m.supersedes and _retires(m)), None)
    if successor is None or memory.written_status is not Status.SUPERSEDED:
        return wanted
    marked = _with_status(memory.path, wanted, Status.SUPERSEDED)
    if marked.replace(b"\r\n", b"\n") == (now or b"").replace(b"\r\n", b"\n"):
        raise VaultError(f"{memory.id} was replaced by {successor.id}. Revert that one, and this one comes back.")
    return marked


def _with_status(path: str, content: bytes, status: Status) -> bytes:
    try:
        return with_fields(content, {"status": status.value})
    except UnreadableError as error:
        raise VaultError(f"{path}: line {error.line}: {error}.") from None


def _left_open(path: str, was: Memory | None, after: Snapshot, wording: Wording) -> Iterator[str]:
    now = after.memories.get(id_of(path) or "")
    if now and now.status is Status.CONFLICT:
        yield f"It is not settled with {', '.join(now.conflicts)}; /settle answers that."
    if was and was.status in IN_FORCE:
        standing = (m for m in after.memories.values() if m.owner == was.owner and m.status in IN_FORCE)
        for key in sorted(set(was.values).difference(key for memory in standing for key in memory.values)):
            yield f"Nothing now says your {wording.describe_key(key)}."


def _one_sided(path: str, before: bytes | None, after: bytes | None) -> bytes:
    """A file that changed owner, without the side that is someone else's."""
    sign, content = (b"-", before) if after is None else (b"+", after)
    lines = [sign + line for line in (content or b"").splitlines()]
    return b"\n".join([f"diff --git a/{path} b/{path}\nchanged owner".encode(errors="replace"), *lines])
