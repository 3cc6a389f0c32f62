"""Reversing a person's last change to the memories or the soul."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from tinytalk.domain.memory import Memory
from tinytalk.vault import create
from tinytalk.vault.files import manifest, page_file
from tinytalk.vault.files.disk import LinkTo, VaultError, read_if_there
from tinytalk.vault.files.layout import REMEMBERED, SOUL, is_kept
from tinytalk.vault.files.memory_file import id_of, owner_of, read_memory
from tinytalk.vault.files.rewrite import Rewrite
from tinytalk.vault.git.repository import BY, CHANGE, RENAMES, Commit
from tinytalk.vault.history.versions import is_known
from tinytalk.vault.vault import VaultFolder
from tinytalk.vault.writer import Uncommitted

_UNDOES = "Undoes"
_COMMITS_SEARCHED = 2000
_CHANGES = ("--no-merges", "--full-diff", "--", *REMEMBERED, SOUL)


@dataclass(frozen=True)
class Undone:
    subject: str
    """Of the commit."""
    removed: tuple[Memory, ...]
    restored: tuple[Memory, ...]
    paths: tuple[str, ...]
    uncommitted: str | None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Step:
    """A commit, or a write that git has not got. One change can have several."""

    subject: str
    change: str | None
    rewrites: Sequence[Rewrite]
    sha: str | None = None
    renames: str | None = None


def undo(vault: VaultFolder, change: str | None = None) -> Undone:
    """Reverse the change that is named. With none, each call goes one further back, passing over other people's."""
    with vault.transaction() as transaction:
        steps = _steps_of(vault, change)
        last = steps[0]
        # Old values come back before the new one goes, so that a crash in between never leaves a key with none.
        rewrites = _but_for_edited_pages(vault, _in_all(steps))
        backwards = sorted((_backwards(vault, rewrite) for rewrite in rewrites), key=lambda r: r.after is None)
        depth = len(vault.uncommitted)
        trailers = ({_UNDOES: last.sha} if last.sha else {}) | ({RENAMES: last.renames} if last.renames else {})
        problem = vault.rewrite(f"Undo: {last.subject}", backwards, trailers)
        vault.uncommitted[:] = [
            u for u in vault.uncommitted[:depth] if all(u.rewrites is not s.rewrites for s in steps)
        ]

    def memories(*files: tuple[str, bytes | None]) -> tuple[Memory, ...]:
        texts = ((path, _behind(vault, path, content)) for path, content in files if content and id_of(path))
        read = (read_memory(path, content, vault.defaults)[0] for path, content in texts)
        return tuple(memory for memory in read if memory)

    removed = memories(*((r.path, r.before) for r in backwards if r.after is None))
    restored = memories(*((r.path, r.after) for r in backwards))
    moved = {(memory.created, memory.id[-4:]) for memory in restored}
    removed = tuple(memory for memory in removed if (memory.created, memory.id[-4:]) not in moved)
    return Undone(last.subject, removed, restored, tuple(r.path for r in backwards), problem, transaction.warnings)


def _steps_of(vault: VaultFolder, change: str | None) -> list[_Step]:
    """Newest first."""
    steps = (step for step in _steps(vault) if change in (None, step.change))
    if last := next(steps, None):
        return [last, *takewhile(lambda step: last.change and step.change == last.change, steps)]
    if change:
        raise VaultError("That save is no longer a change of its own, so nothing was undone. /forget removes a memory.")
    if vault.manual:
        raise VaultError("With manual commits, /undo reaches back only to the start of this run. Use git restore.")
    raise VaultError("There is nothing to undo.")


def _own_rewrites(vault: VaultFolder, commit: Commit) -> list[Rewrite]:
    # A renaming reaches conversations and the person's own notes too.
    files = [f for f in commit.files if (is_kept(f.path) and f.path != manifest.FILE) or RENAMES in commit.trailers]
    blobs = vault.repository.blobs([blob for file in files for blob in (file.before, file.after) if blob])
    rewrites = [Rewrite(file.path, *file.sides(blobs)) for file in files]
    return [rewrite for rewrite in rewrites if BY in commit.trailers or _is_theirs(vault, rewrite)]


def _steps(vault: VaultFolder) -> Iterator[_Step]:
    """All of this user's that still stand, newest first."""
    waiting = [each for each in vault.uncommitted if each.user == vault.user]
    for commit in () if vault.manual else _standing_commits(vault):
        if not (mine := _own_rewrites(vault, commit)):
            continue
        while waiting and waiting[-1].head and vault.repository.is_ancestor(commit.sha, waiting[-1].head):
            yield _waiting_step(waiting.pop())
        # Only a commit made for this user is sure to have a subject that is theirs to repeat.
        subject = commit.subject if BY in commit.trailers else "edits"
        yield _Step(subject, commit.trailers.get(CHANGE), mine, commit.sha, commit.trailers.get(RENAMES))
    yield from map(_waiting_step, reversed(waiting))


def _waiting_step(waiting: Uncommitted) -> _Step:
    return _Step(waiting.subject, waiting.change, waiting.rewrites)


def _standing_commits(vault: VaultFolder) -> Iterator[Commit]:
    """An undo names the last commit of a change, and takes the earlier ones with it."""
    undone = set()
    for commit in vault.repository.log(f"--max-count={_COMMITS_SEARCHED}", *_CHANGES):
        change = commit.trailers.get(CHANGE, commit.sha)
        if create.FOUNDING in commit.trailers:
            break
        if commit.trailers.get(BY, vault.user) != vault.user:
            continue
        if commit.sha in undone or change in undone:
            undone.add(change)
        elif _UNDOES in commit.trailers:
            undone.add(commit.trailers[_UNDOES])
        else:
            yield commit


def _in_all(steps: Sequence[_Step]) -> list[Rewrite]:
    """Each file as it was before the first step, and after the last."""
    rewrites: dict[str, Rewrite] = {}
    for rewrite in (rewrite for step in reversed(steps) for rewrite in step.rewrites):
        rewrites[rewrite.path] = Rewrite(rewrite.path, rewrites.get(rewrite.path, rewrite).before, rewrite.after)
    return list(rewrites.values())


def _but_for_edited_pages(vault: VaultFolder, rewrites: Sequence[Rewrite]) -> Sequence[Rewrite]:
    """What the person has since written in a page is no reason to refuse to take back the save that made it."""
    kept = [r for r in rewrites if not (page_file.id_of(r.path) and r.after) or r.found_in(vault.root) == r.after]
    return kept if any(id_of(rewrite.path) and rewrite.before is None for rewrite in kept) else rewrites


def _is_theirs(vault: VaultFolder, rewrite: Rewrite) -> bool:
    contents = [_behind(vault, rewrite.path, side) for side in (rewrite.before, rewrite.after) if side is not None]
    return rewrite.path == SOUL or all(is_known(vault, owner_of(content, vault.defaults.owner)) for content in contents)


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
