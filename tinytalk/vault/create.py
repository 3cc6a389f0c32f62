"""Turning a missing, empty or hand-made folder into a vault. Each step is safe to repeat after an interruption."""

import contextlib
from pathlib import Path

from tinytalk import places
from tinytalk.vault.files import manifest
from tinytalk.vault.files.disk import read_if_there, write_atomically
from tinytalk.vault.files.memory_file import FOLDER, id_of
from tinytalk.vault.git.repository import REVIEWED, GitError, Repository

SOUL = "soul.md"
CACHE = ".tinytalk"
FOUNDING = "Founds"
"""The trailer on a vault's first commit, which /undo stops at."""

_IGNORED = f"{CACHE}/\n*.tinytalk-tmp\n*.swp\n*~\n.DS_Store\n"


def is_kept(path: str) -> bool:
    """Whether hand edits to this file are committed as history."""
    return path in (SOUL, manifest.FILE) or id_of(path) is not None


def make_folder(root: Path) -> None:
    if not root.exists() or not any(root.iterdir()):
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        with contextlib.suppress(PermissionError):
            root.chmod(0o700)
    if not (root / ".git").exists():
        (root / ".git").mkdir(mode=0o700, exist_ok=True)


def make_cache(root: Path) -> Path:
    cache = root / CACHE
    if not (cache / ".gitignore").exists():
        cache.mkdir(mode=0o700, exist_ok=True)
        (cache / ".gitignore").write_text("*\n")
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
        changed = repository.changed(FOLDER, SOUL, manifest.FILE, ".gitignore")
        paths = [p for p, status in changed.items() if status[0] in " ?" and (is_kept(p) or p == ".gitignore")]
        repository.commit(paths, "Start the vault", {FOUNDING: f"format {manifest.FORMAT}"})
    for commit in first():
        with contextlib.suppress(GitError), repository.working():
            repository.run("update-ref", REVIEWED, commit, env=repository.identity)
