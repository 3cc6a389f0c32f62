"""A scratch repository that borrows the vault's objects.

What is fetched and what is rewritten lands here first, so the vault's own repository takes in only what is wanted, and
its refs move in one step at the end.
"""

import contextlib
import os
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

import filelock

from tinytalk.vault.files.disk import VaultError, remove_tree, unwritable
from tinytalk.vault.git.repository import Commit, Repository

_OLDEST_GIT = (2, 31)
_PATIENCE_S = 60


class ScratchRepo:
    def __init__(self, lender: Repository, folder: Path) -> None:
        self._lender, self.folder = lender, folder
        self.git = Repository(folder, lender.author)
        self.objects = self.git.git_dir / "objects"
        # The user's defaults for new repositories need not be what the vault has.
        formats = {"GIT_DEFAULT_HASH": lender.object_format, "GIT_DEFAULT_REF_FORMAT": "files"}
        self.git.run("init", "--quiet", "--template=", env=formats)
        self.git.run("config", "core.bare", "true")
        borrowed = lender.root / lender.run("rev-parse", "--git-path", "objects")
        (self.objects / "info" / "alternates").write_bytes(os.fsencode(borrowed.resolve()) + b"\n")
        self._refs: dict[str, str] = {}

    def look_at(self, tips: Mapping[str, str]) -> list[Commit]:
        """Make these the only history here. Returns its commits, oldest first; a merge comes once for each parent."""
        self.git.run("update-ref", "--stdin", stdin="".join(f"delete {ref}\n" for ref in self._refs.values()).encode())
        # An annotated tag holds its own name.
        self._refs = {
            name: name if name.startswith("refs/tags/") else f"refs/heads/{number}" for number, name in enumerate(tips)
        }
        if not tips:
            return []
        orders = "".join(f"create {self._refs[name]} {sha}\n" for name, sha in tips.items())
        self.git.run("update-ref", "--stdin", stdin=orders.encode(errors="surrogateescape"))
        self.git.run("symbolic-ref", "HEAD", next(iter(self._refs.values())))
        return self.git.log("--all", "--date-order", "--reverse", "--diff-merges=separate")

    def messages(self) -> dict[str, str]:
        """Of each commit, oldest first, and then of each annotated tag."""
        commits = (
            self.git.run("log", "--all", "--topo-order", "--reverse", "-z", "--format=%H %B") if self._refs else ""
        )
        layout = "--format=%(if)%(*objectname)%(then)%(objectname) %(contents)%(end)%00"
        records = f"{commits}\0{self.git.run('for-each-ref', layout, 'refs/tags')}".split("\0")
        return dict(record.strip().partition(" ")[::2] for record in records if record.strip())

    def tips(self) -> dict[str, str]:
        """Where the histories that are being looked at now end."""
        listing = self.git.run("for-each-ref", "--format=%(refname) %(objectname)")
        now = dict(line.partition(" ")[::2] for line in listing.split("\n"))
        return {name: now[ref] for name, ref in self._refs.items()}

    def admit(self, tips: Collection[str]) -> None:
        """Copy into the vault's repository what it lacks of these histories, and nothing else."""
        wanted = "".join(f"{tip}\n" for tip in tips).encode()
        pack = self.git.run_bytes("pack-objects", "--quiet", "--revs", "--local", "--stdout", stdin=wanted)
        self._lender.run("unpack-objects", "-q", stdin=pack)


@contextlib.contextmanager
def open_scratch(repository: Repository) -> Iterator[ScratchRepo]:
    """One at a time, so that a sync and a purge never overlap. Take it before the vault's own lock."""
    _refuse_unless_ready(repository)
    folder = repository.git_dir / "tinytalk-workshop"
    try:
        with filelock.FileLock(folder.with_name("tinytalk-workshop-lock"), _PATIENCE_S):
            remove_tree(folder)
            folder.mkdir(mode=0o700)
            try:
                yield ScratchRepo(repository, folder)
            finally:
                remove_tree(folder)
    except filelock.Timeout:
        busy = f"Another sync or purge has been busy in {repository.root} for a minute. Try again."
        raise VaultError(busy) from None
    except OSError as error:
        raise unwritable(error.filename or repository.root, error) from None


def _refuse_unless_ready(repository: Repository) -> None:
    version = repository.run("version").split()[2]
    if tuple(int(part) for part in version.split(".")[:2]) < _OLDEST_GIT:
        raise VaultError(
            f"This needs git {'.'.join(map(str, _OLDEST_GIT))} or later, and git is {version}. Upgrade it."
        )
    if what := repository.unfinished():
        raise VaultError(f"A git {what} is unfinished in {repository.root}. Finish or abort it, then try again.")
    if (repository.git_dir / "shallow").exists():
        raise VaultError(f"{repository.root} is a shallow clone. Run git fetch --unshallow there, then try again.")
