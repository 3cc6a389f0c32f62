"""Reversing a person's last change to the memories or the soul."""

import os
from dataclasses import dataclass

from tinytalk.domain.memory import Memory
from tinytalk.vault import create
from tinytalk.vault.files.disk import LinkTo, VaultError, read_if_there
from tinytalk.vault.files.layout import SOUL, is_kept
from tinytalk.vault.files.memory_file import FOLDER, id_of, owner_of, read_memory
from tinytalk.vault.files.rewrite import Rewrite
from tinytalk.vault.git.repository import BY, Commit
from tinytalk.vault.history.versions import is_known
from tinytalk.vault.vault import VaultFolder

_UNDOES = "Undoes"
_COMMITS_SEARCHED = 2000


@dataclass(frozen=True)
class Undone:
    removed: tuple[Memory, ...]
    restored: tuple[Memory, ...]
    paths: tuple[str, ...]
    uncommitted: str | None
    warnings: tuple[str, ...] = ()


def undo(vault: VaultFolder) -> Undone:
    """Each call goes one change further back. Other people's changes are passed over."""
    with vault.transaction() as transaction:
        waiting = next((change for change in reversed(vault.uncommitted) if change.user == vault.user), None)
        last = None if vault.manual else _last_commit(vault)
        if waiting and last and not (waiting.head and vault.repository.is_ancestor(last[0].sha, waiting.head)):
            waiting = None
        if waiting:
            subject, rewrites, trailers = waiting.subject, list(waiting.rewrites), {}
        elif last:
            commit, rewrites = last
            # Only a commit made for this user is sure to have a subject that is theirs to repeat.
            subject, trailers = commit.subject if BY in commit.trailers else "edits", {_UNDOES: commit.sha}
        elif vault.manual:
            raise VaultError("With manual commits, /undo reaches back only to the start of this run. Use git restore.")
        else:
            raise VaultError("There is nothing to undo.")
        # Old values come back before the new one goes, so that a crash in between never leaves a key with none.
        backwards = sorted((_backwards(vault, rewrite) for rewrite in rewrites), key=lambda r: r.after is None)
        depth = len(vault.uncommitted)
        problem = vault.rewrite(f"Undo: {subject}", backwards, trailers)
        del vault.uncommitted[depth:]
        if waiting:
            vault.uncommitted.remove(waiting)

    def memories(*files: tuple[str, bytes | None]) -> tuple[Memory, ...]:
        texts = ((path, _behind(vault, path, content)) for path, content in files if content and id_of(path))
        read = (read_memory(path, content, vault.default_owner)[0] for path, content in texts)
        return tuple(memory for memory in read if memory)

    removed = memories(*((r.path, r.before) for r in backwards if r.after is None))
    restored = memories(*((r.path, r.after) for r in backwards))
    return Undone(removed, restored, tuple(r.path for r in backwards), problem, transaction.warnings)


def _last_commit(vault: VaultFolder) -> tuple[Commit, list[Rewrite]] | None:
    undone = set()
    for commit in vault.repository.log(f"--max-count={_COMMITS_SEARCHED}", "--no-merges", "--", FOLDER, SOUL):
        if create.FOUNDING in commit.trailers:
            break
        if commit.trailers.get(BY, vault.user) != vault.user or commit.sha in undone:
            continue
        if _UNDOES in commit.trailers:
            undone.add(commit.trailers[_UNDOES])
            continue
        files = [file for file in commit.files if is_kept(file.path)]
        blobs = vault.repository.blobs([blob for file in files for blob in (file.before, file.after) if blob])
        rewrites = [Rewrite(file.path, *file.sides(blobs)) for file in files]
        if mine := [rewrite for rewrite in rewrites if BY in commit.trailers or _is_theirs(vault, rewrite)]:
            return commit, mine
    return None


def _is_theirs(vault: VaultFolder, rewrite: Rewrite) -> bool:
    contents = [_behind(vault, rewrite.path, side) for side in (rewrite.before, rewrite.after) if side is not None]
    return rewrite.path == SOUL or all(is_known(vault, owner_of(content, vault.default_owner)) for content in contents)


def _behind(vault: VaultFolder, path: str, content: bytes) -> bytes:
    """The content, or for a link that of the file that it leads to."""
    if not isinstance(content, LinkTo):
        return content
    try:
        return read_if_there((vault.root / path).parent / os.fsdecode(content)) or b""
    except OSError:
        return b""


def _backwards(vault: VaultFolder, rewrite: Rewrite) -> Rewrite:
    now = rewrite.found_in(vault.root)
    # Git may be set to store a file with other line ends than it has on disk.
    if (now and now.replace(b"\r\n", b"\n")) != (rewrite.after and rewrite.after.replace(b"\r\n", b"\n")):
        raise VaultError(
            f"{rewrite.path} has changed again since, so the change cannot be undone. Edit it, or use git."
        )
    return Rewrite(rewrite.path, now, rewrite.before)
