"""Every version that git has of each memory file."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from weakref import WeakKeyDictionary

from tinytalk.domain.memory import EVERYONE, Memory
from tinytalk.vault.files.memory_file import FOLDER, id_of, owner_of, read_memory
from tinytalk.vault.git.repository import BlobChange, Commit, GitError, Repository
from tinytalk.vault.vault import Vault

_BLOBS_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class Version:
    path: str
    blob: str | None
    """None where the commit deleted the file."""
    commit: str
    time: datetime
    renamed: bool = False
    """The file was deleted here only because it went on under another name."""


Histories = Mapping[str, Sequence[Version]]
"""By path, oldest first. A renamed file's history includes its time under the old name."""

# Walking the log takes seconds in a large vault, and the browser asks at every move of its cursor.
_walked: WeakKeyDictionary[Repository, tuple[str, Histories]] = WeakKeyDictionary()


def histories(repository: Repository) -> Histories:
    head = repository.resolve("HEAD")
    if head is None:
        return {}
    reached, known = _walked.get(repository, ("", {}))
    if reached != head:
        continues = reached and is_ancestor(repository, reached, head)
        commits = repository.log(
            "--date-order", "--full-history", f"{reached}..{head}" if continues else head, "--", FOLDER
        )
        known = extended(known if continues else {}, reversed(commits))
        _walked[repository] = head, known
    return known


def is_ancestor(repository: Repository, older: str, newer: str) -> bool:
    # A purge takes the older commit away altogether.
    with contextlib.suppress(GitError):
        repository.run("merge-base", "--is-ancestor", older, newer)
        return True
    return False


def differences(repository: Repository, old: str, new: str, *places: str) -> list[BlobChange]:
    """The files that differ between two trees or commits."""
    raw = repository.run("diff-tree", "-r", "-z", "--no-renames", old, new, "--", *places).split("\0")
    return [
        BlobChange(path, *(blob if blob.strip("0") else None for blob in entry.split()[2:4]))
        for entry, path in zip(raw[::2], raw[1::2], strict=False)
    ]


def in_batches(repository: Repository, blobs: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Contents by name, without holding all of them at once."""
    names = sorted(blobs)
    for at in range(0, len(names), _BLOBS_AT_ONCE):
        yield from repository.blobs(names[at : at + _BLOBS_AT_ONCE]).items()


def extended(known: Histories, commits: Iterable[Commit]) -> Histories:
    found: defaultdict[str, tuple[Version, ...]] = defaultdict(tuple, {path: tuple(v) for path, v in known.items()})
    for commit in commits:
        time = datetime.fromtimestamp(commit.time).astimezone()
        files = [file for file in commit.files if id_of(file.path) is not None]
        deleted = {file.before: file.path for file in files if file.after is None}
        added = {file.after for file in files if file.before is None}
        for file in sorted(files, key=lambda file: file.after is None):
            if file.before is None and file.after in deleted and not found[file.path]:
                found[file.path] = found[deleted[file.after]]
            renamed = file.after is None and file.before in added
            found[file.path] += (Version(file.path, file.after, commit.sha, time, renamed),)
    return dict(found)


def read_versions(vault: Vault, versions: Iterable[Version]) -> dict[Version, Memory]:
    """Those that can be understood, and that the user may know of."""
    kept = [(version, version.blob) for version in versions if version.blob]
    contents = vault.repository.blobs([blob for _, blob in kept]) if kept else {}
    read = ((v, read_memory(v.path, contents.get(blob, b""), vault.default_owner)[0]) for v, blob in kept)
    return {version: memory for version, memory in read if memory and is_known(vault, memory.owner)}


def is_known(vault: Vault, owner: str) -> bool:
    return owner in (vault.user, EVERYONE)


def is_known_file(vault: Vault, path: str, content: bytes) -> bool:
    memory = read_memory(path, content, vault.default_owner)[0]
    return is_known(vault, memory.owner if memory else owner_of(content, vault.default_owner))
