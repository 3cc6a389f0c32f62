"""A scratch repository that borrows the vault's objects.

What is fetched and what is rewritten lands here first, so the vault's own repository takes in only what is wanted, and
its refs move in one step at the end.
"""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import filelock

from tinytalk.text import excerpt
from tinytalk.vault.files.disk import VaultError, unwritable
from tinytalk.vault.git.repository import Commit, GitError, Repository
from tinytalk.vault.history.versions import in_batches
from tinytalk.vault.vault import Vault

_OLDEST_GIT = (2, 31)
_PATIENCE_S = 60
_POINTS_ELSEWHERE = ("GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")


@dataclass(frozen=True)
class Redactions:
    """What is to change throughout a history."""

    files: Mapping[tuple[str, str], bytes | None]
    """By path and blob: the new content, or None to remove the file."""
    messages: Collection[str]
    """The commits and annotated tags that lose their message."""


class ScratchRepo:
    def __init__(self, vault: Vault, folder: Path) -> None:
        self._vault, self.folder = vault, folder
        self.git = Repository(folder, vault.user)
        self.objects = self.git.git_dir / "objects"
        self.git.run("init", "--quiet", "--template=")
        self.git.run("config", "core.bare", "true")
        borrowed = vault.root / vault.repository.run("rev-parse", "--git-path", "objects")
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

    def contents(self, blobs: Collection[str]) -> Iterator[tuple[str, bytes]]:
        return in_batches(self.git, blobs)

    def rewrite(self, edits: Redactions) -> dict[str, str]:
        """Run git-filter-repo over the history that is being looked at. Returns its new tips."""
        if not self._refs:
            return {}
        kept = {file: content for file, content in edits.files.items() if content is not None}
        stored = dict(zip(kept, store(self.git, list(kept.values())), strict=True))
        orders = {"files": [[*file, stored.get(file)] for file in edits.files], "messages": list(edits.messages)}
        env = {name: value for name, value in os.environ.items() if name not in _POINTS_ELSEWHERE}
        # git-filter-repo keeps state in globals, prints, and exits, so it gets a process of its own.
        child = subprocess.run(
            [sys.executable, "-P", str(Path(__file__).with_name("rewrite_history.py"))],
            input=json.dumps(orders).encode(),
            cwd=self.git.git_dir,
            env=env | {"GIT_DIR": "."},
            capture_output=True,
            check=False,
        )
        if child.returncode:
            cause = excerpt(child.stderr.decode(errors="replace")[-300:], 300)
            raise GitError(f"git-filter-repo could not rewrite the history: {cause}")
        shutil.rmtree(self.git.git_dir / "filter-repo", ignore_errors=True)
        listing = self.git.run("for-each-ref", "--format=%(refname) %(objectname)")
        now = dict(line.partition(" ")[::2] for line in listing.split("\n"))
        return {name: now[ref] for name, ref in self._refs.items()}

    def admit(self, tips: Collection[str]) -> None:
        """Copy into the vault's repository what it lacks of these histories, and nothing else."""
        wanted = "".join(f"{tip}\n" for tip in tips).encode()
        pack = self.git.run_bytes("pack-objects", "--quiet", "--revs", "--local", "--stdout", stdin=wanted)
        self._vault.repository.run("unpack-objects", "-q", stdin=pack)


@contextlib.contextmanager
def open_workshop(vault: Vault) -> Iterator[ScratchRepo]:
    """One at a time, so that a sync and a purge never overlap. Take it before the vault's own lock."""
    _refuse_unless_ready(vault)
    folder = vault.repository.git_dir / "tinytalk-workshop"
    try:
        with filelock.FileLock(folder.with_name("tinytalk-workshop-lock"), _PATIENCE_S):
            remove_tree(folder)
            folder.mkdir(mode=0o700)
            try:
                yield ScratchRepo(vault, folder)
            finally:
                remove_tree(folder)
    except filelock.Timeout:
        raise VaultError(f"Another sync or purge has been busy in {vault.root} for a minute. Try again.") from None
    except OSError as error:
        raise unwritable(error.filename or vault.root, error) from None


def store(repository: Repository, contents: Sequence[bytes]) -> list[str]:
    """Write blobs, byte for byte."""
    with tempfile.TemporaryDirectory(prefix="tinytalk-blobs-", dir=repository.git_dir) as folder:
        files = [Path(folder) / str(number) for number in range(len(contents))]
        for file, content in zip(files, contents, strict=True):
            file.write_bytes(content)
        listing = b"".join(os.fsencode(file) + b"\n" for file in files)
        return repository.run("hash-object", "-w", "--no-filters", "--stdin-paths", stdin=listing).split()


def remove_tree(place: Path) -> None:
    if place.is_symlink() or place.is_file():
        place.unlink()
    elif place.exists():
        # Git makes its objects read-only, and Windows does not delete such files.
        for file in place.rglob("*") if os.name == "nt" else ():
            file.chmod(0o700)
        shutil.rmtree(place)


def remove_empty_folders(root: Path, path: str) -> None:
    """Those that a deleted file leaves, below the vault's own."""
    with contextlib.suppress(OSError):
        for folder in Path(path).parents[:-2]:
            (root / folder).rmdir()


def _refuse_unless_ready(vault: Vault) -> None:
    repository = vault.repository
    if vault.cache is None:
        raise VaultError(f"The vault {vault.root} is read-only. Make it writable, then try again.")
    version = repository.run("version").split()[2]
    if tuple(int(part) for part in version.split(".")[:2]) < _OLDEST_GIT:
        raise VaultError(
            f"This needs git {'.'.join(map(str, _OLDEST_GIT))} or later, and git is {version}. Upgrade it."
        )
    if what := repository.unfinished():
        raise VaultError(f"A git {what} is unfinished in {vault.root}. Finish or abort it, then try again.")
    if (repository.git_dir / "shallow").exists():
        raise VaultError(f"{vault.root} is a shallow clone. Run git fetch --unshallow there, then try again.")
