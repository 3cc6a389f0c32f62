"""Reversing a person's last change to the memories or the soul."""

from dataclasses import dataclass

from tinytalk.domain.memory import Memory, knows_of
from tinytalk.vault import create
from tinytalk.vault.files.disk import VaultError, read_if_there
from tinytalk.vault.files.memory_file import FOLDER, id_of, owner_of, read_memory
from tinytalk.vault.files.rewrite import Rewrite
from tinytalk.vault.git.repository import Commit
from tinytalk.vault.vault import BY, Vault

_UNDOES = "Undoes"
_COMMITS_SEARCHED = 2000


@dataclass(frozen=True)
class Undone:
    removed: tuple[Memory, ...]
    restored: tuple[Memory, ...]
    paths: tuple[str, ...]
    uncommitted: str | None


def undo(vault: Vault) -> Undone:
    """Each call goes one change further back. Other people's changes are passed over."""
    with vault.locked():
        vault.commit_hand_edits()
        waiting = next((change for change in reversed(vault.uncommitted) if change.user == vault.user), None)
        if waiting:
            subject, rewrites, trailers = waiting.subject, list(waiting.rewrites), {}
        elif vault.manual:
            raise VaultError("With manual commits, /undo reaches back only to the start of this run. Use git restore.")
        else:
            commit, rewrites = _last_commit(vault)
            # Only a commit made for this user is sure to have a subject that is theirs to repeat.
            subject, trailers = commit.subject if BY in commit.trailers else "edits", {_UNDOES: commit.sha}
        # Old values come back before the new one goes, so that a crash in between never leaves a key with none.
        backwards = sorted((_backwards(vault, rewrite) for rewrite in rewrites), key=lambda r: r.after is None)
        depth = len(vault.uncommitted)
        problem = vault.rewrite(f"Undo: {subject}", backwards, trailers)
        del vault.uncommitted[depth:]
        if waiting:
            vault.uncommitted.remove(waiting)

    def memories(*files: tuple[str, bytes | None]) -> tuple[Memory, ...]:
        read = (read_memory(p, content, vault.default_owner)[0] for p, content in files if content and id_of(p))
        return tuple(memory for memory in read if memory)

    removed = memories(*((r.path, r.before) for r in backwards if r.after is None))
    restored = memories(*((r.path, r.after) for r in backwards))
    return Undone(removed, restored, tuple(r.path for r in backwards), problem)


def _last_commit(vault: Vault) -> tuple[Commit, list[Rewrite]]:
    undone = set()
    for commit in vault.repository.log(f"--max-count={_COMMITS_SEARCHED}", "--no-merges", "--", FOLDER, create.SOUL):
        if create.FOUNDING in commit.trailers:
            break
        if commit.trailers.get(BY, vault.user) != vault.user or commit.sha in undone:
            continue
        if _UNDOES in commit.trailers:
            undone.add(commit.trailers[_UNDOES])
            continue
        files = [file for file in commit.files if create.is_kept(file.path)]
        blobs = vault.repository.blobs([blob for file in files for blob in (file.before, file.after) if blob])
        rewrites = [Rewrite(f.path, blobs.get(f.before or ""), blobs.get(f.after or "")) for f in files]
        if mine := [rewrite for rewrite in rewrites if BY in commit.trailers or _is_theirs(vault, rewrite)]:
            return commit, mine
    raise VaultError("There is nothing to undo.")


def _is_theirs(vault: Vault, rewrite: Rewrite) -> bool:
    contents = [content for content in (rewrite.before, rewrite.after) if content is not None]
    owners = {owner_of(content, vault.default_owner) for content in contents}
    return rewrite.path == create.SOUL or all(knows_of(vault.user, owner) for owner in owners)


def _backwards(vault: Vault, rewrite: Rewrite) -> Rewrite:
    now = read_if_there(vault.root / rewrite.path)
    # Git may be set to store a file with other line ends than it has on disk.
    if (now and now.replace(b"\r\n", b"\n")) != (rewrite.after and rewrite.after.replace(b"\r\n", b"\n")):
        raise VaultError(
            f"{rewrite.path} has changed again since, so the change cannot be undone. Edit it, or use git."
        )
    return Rewrite(rewrite.path, now, rewrite.before)
