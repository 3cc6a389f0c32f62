"""The vault, changed under one lock and one commit at a time."""

import contextlib
import getpass
import secrets
import threading
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

import filelock

from tinytalk.domain.memory import EVERYONE, Draft, Fault, Snapshot, knows_of, plain_name
from tinytalk.text import counted, excerpt
from tinytalk.vault import create
from tinytalk.vault.create import SOUL
from tinytalk.vault.files import manifest, transcripts
from tinytalk.vault.files.disk import TEMPORARY, VaultError, read_if_there, unwritable
from tinytalk.vault.files.edits import Edits
from tinytalk.vault.files.front_matter import FieldValue
from tinytalk.vault.files.memory_file import FOLDER, id_of
from tinytalk.vault.files.reader import Reader, read_file
from tinytalk.vault.files.rewrite import Rewrite, carry_out
from tinytalk.vault.files.transcripts import Transcripts
from tinytalk.vault.git.repository import GitError, Repository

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
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Transaction:
    warnings: tuple[str, ...]
    """What taking up edits by hand had to say."""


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
        self.user = checked_user(user or self._manifest().owner or login())
        self.repository = Repository(root, self.user)
        self._lock = filelock.FileLock(self.repository.git_dir / "tinytalk-lock", _LOCK_PATIENCE_S, thread_local=False)
        self._transaction: Transaction | None = None
        self._swept = False
        self._signature = secrets.token_bytes(16)
        self.contended = True
        """Under the lock: whether another TinyTalk has held it since this one last did."""
        self._found()
        settings = self._manifest()
        self._reader = Reader(root, self.cache, settings.owner or self.user, manual=settings.manual)

    @classmethod
    def open(cls, root: Path, user: str | None = None) -> "Vault":
        """Open a vault, or make one of a missing, empty or hand-made folder."""
        return cls(root, user)

    @property
    def default_owner(self) -> str:
        return self._reader.owner

    @property
    def manual(self) -> bool:
        return self._reader.manual

    @property
    def soul_fault(self) -> Fault | None:
        return self._reader.soul_fault

    @property
    def transcripts(self) -> Transcripts:
        return Transcripts(self.root, self.default_owner)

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
                    self._sign_in()
                    self.repository.recover()
                yield
            finally:
                self._lock.release()

    @contextlib.contextmanager
    def transaction(self, *, scanned: bool = False) -> Iterator[Transaction]:
        """Every write is in one. It takes the lock and commits edits by hand; one inside another joins it.

        A caller that has just `scanned` is spared another scan, unless another TinyTalk has written since.
        """
        with self.locked():
            outer = self._transaction
            self._transaction = outer or Transaction(
                tuple(self.commit_hand_edits(rescan=self.contended or not scanned))
            )
            try:
                yield self._transaction
            finally:
                self._transaction = outer

    def scan(self) -> Snapshot:
        """The vault as it is on disk now."""
        with self._threads:
            return self._reader.scan()

    @property
    def snapshot(self) -> Snapshot:
        """What the last scan found."""
        return self._reader.snapshot or self.scan()

    def apply(
        self,
        subject: str,
        *,
        add: Sequence[Draft] = (),
        edit: Mapping[str, Mapping[str, FieldValue]] | None = None,
        delete: Sequence[str] = (),
    ) -> Applied:
        """Add, edit and delete memories as one change, or raise and leave the vault as it was."""
        with self.transaction(scanned=True) as transaction:
            edits = Edits(self.root, self.default_owner, self.snapshot)
            added = list(edits.additions(add))
            edited = [edits.edit(memory_id, fields) for memory_id, fields in (edit or {}).items()]
            ids = tuple(id_of(rewrite.path) or "" for rewrite in added)
            rewrites = [*added, *edited, *map(edits.deletion, delete)]
            uncommitted = self.rewrite(subject, rewrites, fresh={rewrite.path for rewrite in added})
            return Applied(ids, uncommitted, transaction.warnings)

    def rewrite(
        self,
        subject: str,
        rewrites: Sequence[Rewrite],
        trailers: Mapping[str, str] | None = None,
        *,
        fresh: Set[str] = frozenset(),
    ) -> str | None:
        """Change files in the order given, and commit them. Returns why that commit has to wait, if it has."""
        with self.locked():
            carry_out(self.root, rewrites)
            paths = [rewrite.path for rewrite in rewrites]
            problem = self._record(paths, subject, {BY: self.user, **(trailers or {})})
            if problem or self.manual:
                self.uncommitted.append(Uncommitted(subject, self.user, tuple(rewrites)))
            self._reader.scan(paths, fresh)
            if not problem:
                self._reader.touched.difference_update(paths)
            return problem

    def commit_hand_edits(self, *, rescan: bool = True) -> list[str]:
        """Commit what was changed outside TinyTalk or could not be committed before. Returns warnings."""
        if rescan or self._reader.snapshot is None:
            self.scan()
        if not self._reader.touched or self.cache is None:
            return []
        try:
            with self.locked():
                if what := self.repository.unfinished():
                    return [f"Changes are not yet committed: a git {what} is unfinished in the vault."]
                warnings = self._finish_replacements()
                create.start_history(self.repository, manual=self.manual)
                # What the user has staged is theirs to commit.
                changed = self.repository.changed(FOLDER, SOUL, manifest.FILE)
                paths = [path for path, status in changed.items() if status[0] in " ?" and create.is_kept(path)]
                if self.manual:
                    self._show_in_diff([path for path in paths if changed[path] == "??"])
                elif paths:
                    self.repository.commit(paths, self._subject_for(paths), {})
                    self.uncommitted.clear()
                self._reader.touched.clear()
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
        with self._threads, contextlib.suppress(VaultError):
            self._reader.save()

    def _sign_in(self) -> None:
        file = self.repository.git_dir / "tinytalk-holder"
        try:
            self.contended = read_if_there(file) != self._signature
            if self.contended:
                file.write_bytes(self._signature)
        except OSError:
            self.contended = True

    def _manifest(self) -> manifest.Manifest:
        return manifest.read_manifest(read_file(self.root, manifest.FILE) or b"")

    def _found(self) -> None:
        try:
            try:
                create.make_folder(self.root)
                with self.locked():
                    if create.complete(self.repository, self.user):
                        self._notices.append(f"Started a vault in {self.root}.")
                    self.cache = create.make_cache(self.root)
                    # If git cannot commit now, the first message tries again and says why.
                    with contextlib.suppress(GitError):
                        create.start_history(self.repository, manual=self._manifest().manual)
            except OSError as error:
                raise unwritable(self.root, error) from None
        except VaultError as error:
            if not (self.root / FOLDER).is_dir():
                raise
            self._notices.append(f"Memories can be read, but nothing can be saved. {error}")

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
        """Clear up after a crash, and do step 3 of each replacement that lacks it."""
        if not self._swept:
            self._swept = True
            for leftover in self.root.glob(f"{FOLDER}/**/.*{TEMPORARY}"):
                with contextlib.suppress(OSError):
                    leftover.unlink()
        unfinished = list(Edits(self.root, self.default_owner, self.scan()).unfinished_replacements())
        if unfinished:
            carry_out(self.root, [mark for _, _, mark in unfinished])
            self.scan()
        return [
            f"{old.path}: now marked superseded, since {new.id} supersedes it."
            for old, new, _ in unfinished
            if knows_of(self.user, old.owner)
        ]


def login() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "me"
