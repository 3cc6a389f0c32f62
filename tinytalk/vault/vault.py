"""The vault: scanning it, and changing it one commit at a time."""

import contextlib
import getpass
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import filelock

from tinytalk.facts.memory import EVERYONE, Draft, Fault, Memory, Snapshot, Soul, Status, plain_name
from tinytalk.facts.status import derive
from tinytalk.text import counted, excerpt
from tinytalk.vault import founding, manifest, memory_file, transcripts
from tinytalk.vault.disk import TEMPORARY, VaultError, read_if_there, unwritable
from tinytalk.vault.founding import SOUL
from tinytalk.vault.front_matter import FieldValue, UnreadableError, with_fields
from tinytalk.vault.memory_file import FOLDER
from tinytalk.vault.repository import GitError, Repository
from tinytalk.vault.rewrite import Rewrite, carry_out
from tinytalk.vault.scanner import Scanner

BY = "By"
"""The trailer that says for whom TinyTalk made a commit."""

_LOCK_PATIENCE_S = 60
_LONGEST_NAME = 80


@dataclass(frozen=True)
class Applied:
    ids: tuple[str, ...] = ()
    """The new memories, in the order of their drafts."""
    uncommitted: str | None = None
    """Why git has not got the change yet. The files stand either way."""


@dataclass(frozen=True)
class Uncommitted:
    subject: str
    user: str
    rewrites: tuple[Rewrite, ...]


def checked_user(name: str) -> str:
    user = plain_name(name)
    if user in ("", EVERYONE) or len(user) > _LONGEST_NAME or not user.isprintable():
        raise VaultError(
            f"{excerpt(name)!r} cannot be a user: give a name of up to {_LONGEST_NAME} characters, not {EVERYONE}."
        )
    return user


class Vault:
    def __init__(self, root: Path, user: str | None = None) -> None:
        self.root = root = root.expanduser().absolute()
        self.cache: Path | None = None
        self.uncommitted: list[Uncommitted] = []
        self._notices: list[str] = []
        self._threads = threading.RLock()
        if root.exists() and not root.is_dir():
            raise VaultError(f"{root} is a file, and a vault is a folder. Choose another with --vault.")
        try:
            self._manifest = manifest.read_manifest(read_if_there(root / manifest.FILE) or b"")
        except OSError as error:
            raise VaultError(f"Cannot read the vault {root}: {error.strerror}. Check its permissions.") from None
        self.user = checked_user(user or self._manifest.owner or login())
        self.repository = Repository(root, self.user)
        self._lock = filelock.FileLock(self.repository.git_dir / "tinytalk-lock", _LOCK_PATIENCE_S, thread_local=False)
        self._found()
        self.transcripts = transcripts.Transcripts(root, self.default_owner)
        self._scanner = self._new_scanner()
        self._snapshot, self._committed = Snapshot(), Snapshot()
        self._small_files: tuple[bytes | None, ...] = ()
        self._swept = False
        self.soul_fault: Fault | None = None

    @classmethod
    def open(cls, root: Path, user: str | None = None) -> "Vault":
        """Open a vault, or make one of a missing, empty or hand-made folder."""
        return cls(root, user)

    @property
    def default_owner(self) -> str:
        return self._manifest.owner or self.user

    @property
    def manual(self) -> bool:
        return self._manifest.manual

    def take_notices(self) -> list[str]:
        notices, self._notices = self._notices, []
        return notices

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keep out other threads and other copies of TinyTalk."""
        with self._threads:
            try:
                self._lock.acquire()
            except filelock.Timeout:
                raise VaultError(f"Another TinyTalk has been busy in {self.root} for a minute. Try again.") from None
            except OSError as error:
                raise unwritable(self.root, error) from None
            try:
                if self._lock.lock_counter == 1:
                    self.repository.recover()
                yield
            finally:
                self._lock.release()

    def scan(self) -> Snapshot:
        """The vault as it is on disk now."""
        with self._threads:
            small_files = tuple(self._read_small(name) for name in (SOUL, manifest.FILE))
            edited = small_files != self._small_files
            if edited:
                self._take_up(*small_files)
                self._small_files = small_files
            if self._scanner.refresh() or edited:
                written, faults = self._scanner.written()
                memories, overruled = derive(written, self._snapshot.memories)
                self._snapshot = Snapshot(memories, self._soul, (*self._small_faults, *faults, *overruled))
            return self._snapshot

    @property
    def snapshot(self) -> Snapshot:
        """What the last scan found."""
        return self._snapshot if self._small_files else self.scan()

    def apply(
        self,
        subject: str,
        *,
        add: Sequence[Draft] = (),
        edit: Mapping[str, Mapping[str, FieldValue]] | None = None,
        delete: Sequence[str] = (),
    ) -> Applied:
        """Add, edit and delete memories as one change, or raise and leave the vault as it was."""
        with self.locked():
            if self.snapshot is not self._committed:
                self.commit_hand_edits()
            now, taken = datetime.now().astimezone(), dict.fromkeys(self._snapshot.memories)
            added = [self._addition(draft, now, taken) for draft in add]
            edited = [self._edit(self._memory(memory_id), fields) for memory_id, fields in (edit or {}).items()]
            deleted = [Rewrite(m.path, self._content(m), None) for m in map(self._memory, delete)]
            ids = tuple(memory_file.id_of(rewrite.path) or "" for rewrite in added)
            return Applied(ids, self.rewrite(subject, [*added, *edited, *deleted]))

    def rewrite(
        self, subject: str, rewrites: Sequence[Rewrite], trailers: Mapping[str, str] | None = None
    ) -> str | None:
        """Change files in the order given, and commit them. Returns why that commit has to wait, if it has."""
        with self.locked():
            before = self.snapshot
            carry_out(self.root, rewrites)
            paths = [rewrite.path for rewrite in rewrites]
            problem = self._record(paths, subject, {BY: self.user, **(trailers or {})})
            if problem or self.manual:
                self.uncommitted.append(Uncommitted(subject, self.user, tuple(rewrites)))
            after = self.scan()
            if before is self._committed and not problem and _differ_only_in(before, after, set(paths)):
                self._committed = after
            return problem

    def commit_hand_edits(self, *, rescan: bool = True) -> list[str]:
        """Commit what was changed outside TinyTalk or could not be committed before. Returns warnings."""
        if (self.scan() if rescan else self.snapshot) is self._committed or self.cache is None:
            return []
        try:
            with self.locked():
                if what := self.repository.unfinished():
                    return [f"Changes are not yet committed: a git {what} is unfinished in the vault."]
                warnings = self._finish_replacements()
                snapshot = self._snapshot
                founding.start_history(self.repository, manual=self.manual)
                # What the user has staged is theirs to commit.
                changed = self.repository.changed(FOLDER, SOUL, manifest.FILE)
                paths = [path for path, status in changed.items() if status[0] in " ?" and founding.is_kept(path)]
                if self.manual:
                    self._show_in_diff([path for path in paths if changed[path] == "??"])
                elif paths:
                    self.repository.commit(paths, self._subject_for(paths), {})
                    self.uncommitted.clear()
                self._committed = snapshot
                return warnings
        except VaultError as error:
            return [f"Changes are not yet committed: {error}"]

    def commit_conversations(self, subject: str = "Save conversations") -> str | None:
        """Returns why the commit has to wait, if it has."""
        if self.cache is None:
            return None
        try:
            with self.locked():
                changed = self.repository.changed(transcripts.FOLDER)
                paths = [p for p, status in changed.items() if status[0] in " ?" and transcripts.id_of(p)]
                return self._record(paths, subject, {})
        except VaultError as error:
            return str(error)

    def tidy(self) -> None:
        """Let git pack its objects if it is due to, which plumbing commits never prompt it to."""
        if self.cache and not self.manual:
            with contextlib.suppress(VaultError), self.locked(), self.repository.working():
                self.repository.run("-c", "gc.autoDetach=false", "gc", "--auto", "--quiet")

    def close(self) -> None:
        with self._threads:
            # Scanning first keeps out of the cache whatever has been purged or deleted meanwhile.
            if self.cache and self.cache.exists() and self._small_files:
                self._scanner.refresh()
                self._scanner.save()

    def _found(self) -> None:
        try:
            try:
                founding.make_folder(self.root)
                with self.locked():
                    if founding.complete(self.repository, self.user):
                        self._notices.append(f"Started a vault in {self.root}. Your memories are Markdown files there.")
                    self._manifest = manifest.read_manifest((self.root / manifest.FILE).read_bytes())
                    self.cache = founding.make_cache(self.root)
                    # If git cannot commit now, the first message tries again and says why.
                    with contextlib.suppress(GitError):
                        founding.start_history(self.repository, manual=self.manual)
            except OSError as error:
                raise unwritable(self.root, error) from None
        except VaultError as error:
            if not (self.root / FOLDER).is_dir():
                raise
            self._notices.append(f"Memories can be read, but nothing can be saved. {error}")

    def _new_scanner(self) -> Scanner:
        return Scanner(self.root, self.cache and self.cache / "memories.json", self.default_owner)

    def _read_small(self, name: str) -> bytes | None:
        try:
            return read_if_there(self.root / name)
        except OSError as error:
            raise VaultError(f"Cannot read {self.root / name}: {error.strerror}. Check its permissions.") from None

    def _take_up(self, soul: bytes | None, settings: bytes | None) -> None:
        self._soul, self.soul_fault, faults = Soul(), None, []
        try:
            self._soul = memory_file.read_soul(soul or b"")
        except UnreadableError as error:
            self.soul_fault = Fault(SOUL, error.line, str(error))
            faults.append(self.soul_fault)
        if soul is None:
            faults.append(Fault(SOUL, 1, "the file is missing, so the model has no identity or rules; it may be empty"))
        owner = self.default_owner
        try:
            fresh = manifest.read_manifest(settings or b"")
            self._manifest = replace(fresh, owner=fresh.owner or owner)
        except VaultError as error:
            faults.append(Fault(manifest.FILE, 1, f"{error} Until then its earlier settings hold."))
        if self.default_owner != owner:
            self._scanner, self.transcripts = (
                self._new_scanner(),
                transcripts.Transcripts(self.root, self.default_owner),
            )
        self._small_faults = tuple(faults)

    def _memory(self, memory_id: str) -> Memory:
        if memory := self._snapshot.memories.get(memory_id) or self.scan().memories.get(memory_id):
            return memory
        raise VaultError(f"There is no memory {memory_id}. /memory lists them.")

    def _content(self, memory: Memory) -> bytes:
        """The file, provided that it still says what the change was decided on."""
        content = self._read_small(memory.path)
        now = content and memory_file.read_memory(memory.path, content, self.default_owner)[0]
        if not content or not now or (now.text, now.owner, now.scope) != (memory.text, memory.owner, memory.scope):
            raise VaultError(f"{memory.path} was edited just now, so nothing was changed. Try again.")
        return content

    def _addition(self, draft: Draft, now: datetime, taken: dict[str, None]) -> Rewrite:
        while (memory_id := memory_file.new_id(draft)) in taken:
            pass
        taken[memory_id] = None
        path, content = f"{FOLDER}/{memory_id}.md", memory_file.render(draft, now)
        memory, faults = memory_file.read_memory(path, content, self.default_owner)
        if memory is None:
            raise VaultError(f"As a file it could not be read back: {faults[0].cause.rpartition('. It is kept')[0]}.")
        replaces = draft.supersedes and draft.status is Status.CURRENT
        return Rewrite(
            path, None, content, memory_file.render(replace(draft, status=Status.PENDING), now) if replaces else None
        )

    def _edit(self, memory: Memory, fields: Mapping[str, FieldValue]) -> Rewrite:
        content = self._content(memory)
        try:
            return Rewrite(memory.path, content, with_fields(content, fields))
        except UnreadableError as error:
            raise VaultError(f"{memory.path}: line {error.line}: {error}.") from None

    def _record(self, paths: Sequence[str], subject: str, trailers: Mapping[str, str]) -> str | None:
        try:
            ignored = self.repository.ignored(paths) if paths else set()
            wanted = [path for path in paths if path not in ignored]
            if self.manual:
                self._show_in_diff([path for path in wanted if (self.root / path).exists()])
            elif wanted:
                self.repository.commit(wanted, subject, trailers)
        except GitError as error:
            return str(error)
        return f"git is set to ignore {min(ignored)}" if ignored else None

    def _show_in_diff(self, paths: Sequence[str]) -> None:
        if paths:
            self.repository.show_in_diff(paths)

    def _subject_for(self, paths: Sequence[str]) -> str:
        if len(self.uncommitted) == 1 and {r.path for r in self.uncommitted[0].rewrites} == set(paths):
            return self.uncommitted[0].subject
        what = paths[0] if len(paths) == 1 else counted(len(paths), "file")
        return f"Save waiting changes to {what}" if self.uncommitted else f"Take up edits to {what}"

    def _finish_replacements(self) -> list[str]:
        """Step 3 of a replacement. An old file that was edited after its successor is left as the user set it."""
        if not self._swept:
            self._swept = True
            for leftover in self.root.glob(f"{FOLDER}/**/.*{TEMPORARY}"):
                leftover.unlink(missing_ok=True)
        memories, marked = self.scan().memories, {}
        for new in memories.values():
            for old in map(memories.__getitem__, new.supersedes):
                unmarked = old.status is Status.SUPERSEDED and old.written_status is not Status.SUPERSEDED
                if unmarked and new.status is not Status.PENDING and old.id not in marked:
                    with contextlib.suppress(VaultError, OSError):
                        if (self.root / old.path).stat().st_mtime_ns <= (self.root / new.path).stat().st_mtime_ns:
                            carry_out(self.root, [self._edit(old, {"status": Status.SUPERSEDED.value})])
                            marked[old.id] = (old, new)
        if marked:
            self.scan()
        return [
            f"{old.path}: now marked superseded, since {new.id} supersedes it."
            for old, new in marked.values()
            if old.owner in (self.user, EVERYONE)
        ]


def _differ_only_in(before: Snapshot, after: Snapshot, paths: set[str]) -> bool:
    """Whether no hand edit slipped in while these paths were being changed."""
    old, new = before.memories, after.memories
    moved = [m for m in new.values() if old.get(m.id) is not m] + [old[gone] for gone in old.keys() - new.keys()]
    return before.soul is after.soul and before.faults == after.faults and all(m.path in paths for m in moved)


def login() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "me"
