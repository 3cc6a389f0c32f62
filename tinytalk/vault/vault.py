"""The vault, changed under one lock and one commit at a time."""

import contextlib
import getpass
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from pathlib import Path

from tinytalk.domain.memory import EVERYONE, Draft, Fault, Snapshot, plain_name
from tinytalk.domain.pages import Page
from tinytalk.domain.wording import Wording
from tinytalk.text import excerpt
from tinytalk.vault import create
from tinytalk.vault.files import manifest
from tinytalk.vault.files.defaults import Defaults
from tinytalk.vault.files.disk import LinkTo, VaultError, unwritable
from tinytalk.vault.files.edits import Edits
from tinytalk.vault.files.front_matter import FieldValue
from tinytalk.vault.files.layout import CACHE, PURGE_UNDER_WAY
from tinytalk.vault.files.memory_file import FOLDER, id_of, random_ending, read_memory
from tinytalk.vault.files.reader import Reader, read_file
from tinytalk.vault.files.rewrite import Rewrite
from tinytalk.vault.files.transcripts import Transcripts
from tinytalk.vault.git.repository import CHANGE, GitError, Repository
from tinytalk.vault.lock import VaultLock
from tinytalk.vault.writer import Uncommitted, Writer

_LONGEST_NAME = 80


@dataclass(frozen=True)
class Applied:
    ids: tuple[str, ...] = ()
    """The new memories, in the order of their drafts."""
    uncommitted: str | None = None
    """Why git has not got the change yet. The files stand either way."""
    warnings: tuple[str, ...] = ()
    in_git: bool = True
    """Git has the last text of every memory that was deleted."""
    undo_lasts: bool = True
    """The change is a commit, so /undo can still reverse it after this run."""
    change: str | None = None


@dataclass(frozen=True)
class Transaction:
    warnings: tuple[str, ...]
    """What finishing an interrupted change and taking up edits by hand had to say."""
    change: str = field(default_factory=lambda: random_ending(10))
    """Marks all that `apply` does within it, which one /undo takes back."""


def checked_user(name: str) -> str:
    user = plain_name(name)
    if user in ("", EVERYONE) or len(user) > _LONGEST_NAME or not user.isprintable():
        raise VaultError(
            f"{excerpt(name)!r} cannot be a user: give a name of up to {_LONGEST_NAME} characters, not {EVERYONE}."
        )
    return user


class VaultFolder:
    """The folder and its repository. The public `tinytalk.Vault` is a whole session on one."""

    def __init__(self, root: Path, wording: Wording, user: str | None = None) -> None:
        self.wording = wording
        self.root = root = root.expanduser().absolute()
        self.cache: Path | None = None
        if root.exists() and not root.is_dir():
            raise VaultError(f"{root} is a file, and a vault is a folder. Choose another with --vault.")
        settings = manifest.read_manifest(read_file(root, manifest.FILE) or b"")
        user = checked_user(user or settings.owner or login())
        self.repository = Repository(root, user)
        self._lock = VaultLock(root, self.repository.git_dir)
        self._reader = Reader(
            root, root / CACHE, Defaults(settings.owner or user, wording), user, manual=settings.manual
        )
        self._writer = Writer(self.repository, self._reader)
        self._transaction: Transaction | None = None
        self._notices: list[str] = []
        self._untold: list[str] = []
        """Warnings for the next transaction."""
        try:
            with self.locked():
                pass
        except VaultError as error:
            if not (root / FOLDER).is_dir():
                raise
            self.cache = None
            self._notices.append(f"Memories can be read, but nothing can be saved. {error}")

    @property
    def user(self) -> str:
        return self._reader.user

    @user.setter
    def user(self, name: str) -> None:
        self._reader.user = name

    @property
    def uncommitted(self) -> list[Uncommitted]:
        """This run's changes that git has not got, oldest first."""
        return self._writer.uncommitted

    @property
    def defaults(self) -> Defaults:
        return self._reader.defaults

    @property
    def manual(self) -> bool:
        return self._reader.manual

    @property
    def soul_fault(self) -> Fault | None:
        return self._reader.soul_fault

    @property
    def transcripts(self) -> Transcripts:
        return Transcripts(self.root, self.defaults, self.user)

    def take_notices(self) -> list[str]:
        notices, self._notices = self._notices, []
        return notices

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keep out other threads and other copies of TinyTalk. Whatever a killed one left half done is finished."""
        with self._lock.held() as outermost:
            if outermost:
                self.repository.recover()
                self._complete()
                self._untold += self._writer.finish_interrupted()
            yield

    @contextlib.contextmanager
    def transaction(self, *, scanned: bool = False, only_reads: bool = False) -> Iterator[Transaction]:
        """Every write is in one. It takes the lock and commits edits by hand; one inside another joins it.

        A caller that has just `scanned` is spared another scan, unless another TinyTalk has written since. One that
        `only_reads` goes ahead in a read-only vault too.
        """
        if only_reads and self.cache is None:
            yield Transaction(())
            return
        with self.locked():
            outer = self._transaction
            if outer is None and (self._lock.contended or not scanned or self._reader.snapshot is None):
                self.scan()
            self._transaction = outer or self._begin()
            try:
                yield self._transaction
            finally:
                self._transaction = outer

    def scan(self) -> Snapshot:
        """The vault as it is on disk now."""
        with self._lock.threads:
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
        pages: Sequence[Page] = (),
    ) -> Applied:
        """Add, edit and delete memories, and write pages, as one change, or raise and leave the vault as it was."""
        with self.transaction(scanned=True) as transaction:
            edits = Edits(self.root, self.defaults, self.snapshot)
            added = list(edits.additions(add))
            edited = [edits.edit(memory_id, fields) for memory_id, fields in (edit or {}).items()]
            ids = tuple(id_of(rewrite.path) or "" for rewrite in added)
            deleted = [edits.deletion(memory_id) for memory_id in delete]
            in_git, links = self._git_has(deleted), tuple(self._left_behind_links(deleted))
            fresh, change = {rewrite.path for rewrite in added}, transaction.change
            paged = {r.path: r for r in (*edits.left_pages(delete, edit or {}, add), *edits.pages(pages))}
            rewrites = [*added, *edited, *deleted, *paged.values()]
            uncommitted = self.rewrite(subject, rewrites, {CHANGE: change}, fresh=fresh)
            lasts = not (uncommitted or self.manual)
            return Applied(ids, uncommitted, (*transaction.warnings, *links), in_git, lasts, change)

    def rewrite(
        self,
        subject: str,
        rewrites: Sequence[Rewrite],
        trailers: Mapping[str, str] | None = None,
        *,
        fresh: Set[str] = frozenset(),
    ) -> str | None:
        """Change files in the order given, all or none, and commit them. Returns why the commit has to wait, if so."""
        with self.locked():
            return self._writer.write(subject, rewrites, trailers or {}, fresh)

    def commit_hand_edits(self, *, rescan: bool = True) -> list[str]:
        """An empty transaction, for the start of a turn: it takes no lock unless there is something to commit."""
        if rescan or self._reader.snapshot is None:
            self.scan()
        if not (self._reader.touched or self._untold):
            return []
        try:
            with self.transaction(scanned=True, only_reads=True) as transaction:
                return list(transaction.warnings)
        except VaultError as error:
            return [f"Changes are not yet committed: {error}"]

    def commit_conversations(self, subject: str = "Save conversations") -> str | None:
        """Returns why the commit has to wait, if it has."""
        if self.cache is None:
            return None
        try:
            with self.locked():
                return self._writer.commit_conversations(subject)
        except VaultError as error:
            return str(error)

    def tidy(self) -> None:
        """For an idle moment: check every file in case the watcher missed one, and let git pack if it is due to."""
        with contextlib.suppress(VaultError):
            with self._lock.threads:
                self._reader.scan(thorough=True)
            if self.cache and not self.manual:
                with self.locked(), self.repository.working():
                    self.repository.run("-c", "gc.autoDetach=false", "gc", "--auto", "--quiet")

    def close(self) -> None:
        with self._lock.threads, contextlib.suppress(VaultError):
            self._reader.close()

    def _begin(self) -> Transaction:
        untold, self._untold = self._untold, []
        return Transaction((*untold, *self._writer.take_up_hand_edits()))

    def _complete(self) -> None:
        """Add what the vault lacks: at the start, and if its repository or its cache is deleted later."""
        git = self.repository
        try:
            if self.cache is None or not (git.git_dir / "HEAD").exists():
                started = create.complete(git, self.user)
                closed = create.keep_others_out(git)
                if started and self.cache:
                    self._untold.append(f"The vault's history was gone from {self.root}, so a new one was started.")
                elif started:
                    self._notices.append(f"Started a vault in {self.root}.")
                elif closed:
                    self._notices.append(f"Other accounts could read {self.root}, and now cannot. chmod undoes that.")
                if (git.git_dir / PURGE_UNDER_WAY).exists():
                    self._notices.append("A purge was interrupted, and the words may remain. Run tinytalk purge.")
                # If git cannot commit now, the first message tries again and says why.
                with contextlib.suppress(GitError):
                    create.start_history(git, manual=self.manual)
            self.cache = create.make_cache(self.root)
        except OSError as error:
            raise unwritable(self.root, error) from None

    def _git_has(self, deleted: Sequence[Rewrite]) -> bool:
        def text(path: str, content: bytes | None) -> str | None:
            memory = read_memory(path, content or b"", self.defaults)[0]
            return memory.text if memory else None

        if any(rewrite.of_a_link or "\n" in rewrite.path for rewrite in deleted):
            return False
        try:
            kept = self.repository.blobs([f"HEAD:{rewrite.path}" for rewrite in deleted]) if deleted else {}
        except GitError:
            return False
        copies = ((r, kept.get(f"HEAD:{r.path}")) for r in deleted)
        return all(copy == r.before or text(r.path, copy) == text(r.path, r.before) for r, copy in copies)

    def _left_behind_links(self, deleted: Sequence[Rewrite]) -> Iterator[str]:
        for rewrite in deleted:
            if isinstance(rewrite.before, LinkTo):
                target = excerpt(str((self.root / rewrite.path).resolve()), 300)
                yield f"{rewrite.path} was a link. The file that it led to is still there: {target}"


def login() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "me"
