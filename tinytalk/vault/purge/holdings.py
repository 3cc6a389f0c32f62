"""Every place where this machine's vault can hold a memory, and what a purge would change in each."""

import contextlib
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tinytalk.vault.files import transcripts
from tinytalk.vault.files.disk import LinkTo, VaultError, linked_folder
from tinytalk.vault.files.layout import CACHE, INBOX, REMEMBERED
from tinytalk.vault.files.memory_file import id_of, owner_of
from tinytalk.vault.git import notes, stashes
from tinytalk.vault.git.repository import LINK_MODE
from tinytalk.vault.git.scratch_repo import ScratchRepo
from tinytalk.vault.purge.find import Lives, PastVersions, with_loose
from tinytalk.vault.purge.redact import Copy, Redactor, messages_in
from tinytalk.vault.purge.rewrite_history import Redactions
from tinytalk.vault.purge.tombstones import Tombstone
from tinytalk.vault.vault import VaultFolder

LARGEST_SEARCHED = 256_000_000
_LINKS_FOLLOWED_IN = (*REMEMBERED, transcripts.FOLDER, INBOX)


@dataclass(frozen=True)
class Redacted:
    path: str
    before: bytes
    after: bytes | None


@dataclass(frozen=True)
class IndexEntry:
    mode: str
    blob: str
    stage: str
    path: str


@dataclass(frozen=True)
class Removal:
    """All that one purge changes. The plan is a description of this, and the purge carries out nothing else."""

    redactor: Redactor
    on_disk: Sequence[Redacted]
    staged: Mapping[IndexEntry, Redacted]
    history: Redactions
    notes: Mapping[str, Mapping[str, Redacted]]
    """By ref, and by the object that each is attached to. Unchanged ones too, since that object gets a new id."""


class Holdings:
    """The vault as it stands. The caller holds its lock, and makes a new one of these after a purge."""

    def __init__(self, vault: VaultFolder, scratch: ScratchRepo) -> None:
        self.vault, self.scratch, self._git = vault, scratch, vault.repository
        self.stashes = stashes.read_stashes(self._git)
        layout = "--format=%(refname) %(objectname) %(objecttype)%(*objecttype) %(symref)"
        rows = (line.split(" ") for line in self._git.run("for-each-ref", layout).split("\n") if line)
        refs = {ref: sha for ref, sha, kind, target in rows if kind.endswith("commit") and not target}
        self._notes = [ref for ref in refs if ref.startswith(notes.PREFIX)]
        self.refs = {ref: sha for ref, sha in refs.items() if ref not in (*self._notes, stashes.REF)}
        if self._git.detached():
            self.refs["HEAD"] = self._git.run("rev-parse", "HEAD")
        tips = self.refs | {f"stash {stash.commit}": stash.commit for stash in self.stashes}
        self.past = PastVersions(scratch, tips, vault.defaults)
        listing = (entry.partition("\t") for entry in self._git.run("ls-files", "--stage", "-z").split("\0") if entry)
        self._index = [IndexEntry(*[*about.split(), path]) for about, _, path in listing]

    def lives(self) -> Lives:
        lives = dict(with_loose(self.past.lives, self.loose()))
        for path, target in self.link_targets.items():
            with contextlib.suppress(OSError):
                behind = Copy(self._within(target) or path, target.read_bytes(), self.vault.defaults)
                lives[path] = [*lives.get(path, ()), behind, Copy(path, behind.content, behind.defaults)]
        return lives

    def messages(self) -> Lives:
        """Each message of the user's own, present or past, as if it were a memory."""
        said = self.past.messages(self.past.commits, set(filter(transcripts.id_of, self.past.paths)))
        said += (copy for file in self.files() for copy in messages_in(*file, self.vault.defaults))
        return with_loose({}, [copy for copy in said if owner_of(copy.content, "") == self.vault.user])

    def loose(self) -> list[Copy]:
        """The memories' files as they are staged, and then as they are on disk."""
        staged = self._staged([entry for entry in self._index if id_of(entry.path) is not None])
        files = [(entry.path, content) for entry, content in staged if content and not isinstance(content, LinkTo)]
        files += ((path, content) for path, content in self.files(id_of))
        return [Copy(path, content, self.vault.defaults) for path, content in files]

    @cached_property
    def link_targets(self) -> dict[str, Path]:
        """The file behind each memory that is a link, or was one."""
        root = self.vault.root
        targets = {path: (root / path).parent / target for path, target in self.past.links.items()}
        for path in filter(id_of, self._paths):
            # Through a linked folder, a file of the vault has two paths, and git knows only the other.
            if (root / path).is_symlink() or (linked_folder(root, path) and self._within((root / path).resolve())):
                targets[path] = root / path
        return {path: file.resolve() for path, file in targets.items() if os.path.isfile(file)}  # noqa: PTH113

    def outside(self, paths: Collection[str]) -> dict[str, Path]:
        """Of these memories' link targets, the ones that are not in the vault."""
        return {p: target for p, target in self.link_targets.items() if p in paths and not self._within(target)}

    def files(self, wanted: Callable[[str], object] = bool) -> Iterator[tuple[str, bytes]]:
        for path in self._paths:
            file = self.vault.root / path
            try:
                if wanted(path) and file.is_file() and file.stat().st_size <= LARGEST_SEARCHED:
                    yield path, file.read_bytes()
            except OSError as error:
                raise VaultError(f"Cannot search {file}: {error.strerror}. Check its permissions.") from None

    def knows_of(self, tombstone: Tombstone) -> bool:
        return bool(self._git.blobs([f"HEAD:{tombstone.path}"]))

    def removal(self, tombstone: Tombstone, copies: Sequence[Copy]) -> Removal:
        if self._git.run("worktree", "list", "--porcelain").count("\nworktree "):
            raise VaultError("The vault has another git worktree, which would keep a copy. Remove it, then try again.")
        redactor, known = Redactor(copies, {*self._paths, *self.past.paths}, self.lives()), self.knows_of(tombstone)
        redactor.find_renames(() if known else self.files(transcripts.id_of))
        history = self.past.redactions(redactor, self.past.before(tombstone))
        # What has been written since the purge was committed is new, even if it says the same.
        entries = [entry for entry in self._index if not known or (entry.path, entry.blob) in history.files]
        old_paths = {entry.path for entry in entries}
        files = ((path, content) for path, content in self.files() if not known or path in old_paths)
        on_disk = (Redacted(path, content, redactor.clean(path, content)) for path, content in files)
        staged = ((e, Redacted(e.path, old, redactor.clean(e.path, old))) for e, old in self._staged(entries))
        return Removal(
            redactor,
            [file for file in on_disk if file.after != file.before],
            {entry: file for entry, file in staged if file.after != file.before or file.path in history.renames},
            history,
            {ref: self._redacted_notes(ref, redactor) for ref in self._notes},
        )

    def _redacted_notes(self, ref: str, redactor: Redactor) -> dict[str, Redacted]:
        found = notes.read_notes(self._git, ref)
        return {name: Redacted(ref, note, redactor.clean_note(note)) for name, note in found.items()}

    def _staged(self, entries: Sequence[IndexEntry]) -> Iterator[tuple[IndexEntry, bytes]]:
        by_blob: dict[str, list[IndexEntry]] = {}
        for entry in entries:
            by_blob.setdefault(entry.blob, []).append(entry)
        for blob, content in self._git.in_batches(by_blob):
            yield from ((entry, LinkTo(content) if entry.mode == LINK_MODE else content) for entry in by_blob[blob])

    def _within(self, file: Path) -> str | None:
        root = self.vault.root.resolve()
        return file.relative_to(root).as_posix() if file.is_relative_to(root) else None

    @cached_property
    def _paths(self) -> list[str]:
        """The files that a purge may change. It goes through a link only where TinyTalk itself reads through one."""
        root, paths, seen = self.vault.root, [], set()
        for folder, folders, names in os.walk(root, followlinks=True, onerror=_refuse_unreadable):
            place, real = Path(folder).relative_to(root), os.path.realpath(folder)

            def followed(name: str, place: Path = place) -> bool:
                return (place / name).parts[0] in _LINKS_FOLLOWED_IN or not (root / place / name).is_symlink()

            if real in seen:
                folders.clear()
                continue
            seen.add(real)
            # memories/ goes first, so that a folder which it links to is known by its name there.
            kept = (name for name in folders if name not in (".git", CACHE) and followed(name))
            folders[:] = sorted(kept, key=lambda name: (name not in _LINKS_FOLLOWED_IN, name))
            paths += [(place / name).as_posix() for name in names if name != ".git" and followed(name)]
        return sorted(paths)


def _refuse_unreadable(error: OSError) -> None:
    raise VaultError(f"Cannot search {error.filename}: {error.strerror}. Check its permissions.")
