"""Turning a missing, empty or hand-made folder into a vault. Each step is safe to repeat after an interruption."""

import contextlib
import os
import stat
from pathlib import Path

from tinytalk import places
from tinytalk.vault.files import manifest
from tinytalk.vault.files.disk import read_if_there, write_atomically
from tinytalk.vault.files.layout import CACHE, REMEMBERED, SOUL, is_kept
from tinytalk.vault.files.memory_file import FOLDER
from tinytalk.vault.git.repository import REVIEWED, GitError, Repository

FOUNDING = "Founds"
"""The trailer on a vault's first commit, which /undo stops at."""

_IGNORED = f"{CACHE}/\n*.tinytalk-tmp\n*.swp\n*~\n.DS_Store\n"


def keep_others_out(repository: Repository) -> bool:
    """Close a vault that is new to this place, such as a clone, to other accounts; whether it was open.

    It is done once, so that the person may open it up again. A folder that is set to pass on its group is meant to be
    shared.
    """
    root, mark = repository.root, repository.git_dir / "tinytalk-closed"
    found = root.stat()
    place = str(found.st_ino).encode()
    if os.name != "posix" or found.st_uid != os.geteuid() or read_if_there(mark) == place:
        return False
    closed = False
    if found.st_mode & 0o077 and not found.st_mode & stat.S_ISGID:
        with contextlib.suppress(PermissionError):
            root.chmod(stat.S_IMODE(found.st_mode) & 0o700)
            closed = not root.stat().st_mode & 0o077
    mark.write_bytes(place)
    return closed


def make_cache(root: Path) -> Path:
    cache = root / CACHE
    if not (cache / ".gitignore").exists():
        cache.mkdir(mode=0o700, exist_ok=True)
        with contextlib.suppress(PermissionError):
            cache.chmod(0o700)
        write_atomically(cache / ".gitignore", b"*\n")
    return cache


def complete(repository: Repository, user: str) -> bool:
    """Add whatever the vault lacks; whether it was not a vault before. The caller holds the lock."""
    root = repository.root
    written = read_if_there(root / manifest.FILE)
    settings = manifest.Manifest() if written is None else manifest.read_manifest(written)
    fresh = not (repository.git_dir / "HEAD").exists()
    if fresh or ((root / ".git").is_dir() and not (repository.git_dir / "objects").exists()):
        try:
            repository.run("-c", "init.defaultBranch=main", "init", "--quiet")
        except GitError as error:
            raise GitError(f"Cannot start a git repository in {root}: {error}. Mend that, then try again.") from None
    if fresh or written is None:
        for name, content in ((SOUL, places.shipped(SOUL).read_bytes()), (".gitignore", _IGNORED.encode())):
            if not (root / name).exists():
                write_atomically(root / name, content)
    if settings.owner is None:
        write_atomically(root / manifest.FILE, manifest.with_owner(written, user))
    (root / FOLDER).mkdir(exist_ok=True)
    return fresh or written is None


def start_history(repository: Repository, *, manual: bool) -> None:
    """Make the vault's first commit if it has none, and start the tag `reviewed` there."""
    if repository.resolve(REVIEWED):
        return

    def first() -> list[str]:
        added = repository.log("--diff-filter=A", "--", manifest.FILE)
        return [commit.sha for commit in added[-1:]]

    if not first() and not manual:
        changed = repository.changed(*REMEMBERED, SOUL, manifest.FILE, ".gitignore")
        paths = [p for p, status in changed.items() if status[0] in " ?" and (is_kept(p) or p == ".gitignore")]
        repository.commit(paths, "Start the vault", {FOUNDING: f"format {manifest.FORMAT}"})
    for commit in first():
        with contextlib.suppress(GitError), repository.working():
            repository.run("update-ref", REVIEWED, commit, env=repository.identity)
