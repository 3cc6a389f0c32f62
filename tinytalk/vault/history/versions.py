"""Every version that git has of each memory file."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from weakref import WeakKeyDictionary

from tinytalk.domain.memory import EVERYONE, Memory
from tinytalk.vault.files.memory_file import FOLDER, id_of, owner_of, read_memory
from tinytalk.vault.files.owners import may_be
from tinytalk.vault.git.repository import RENAMES, BlobChange, Commit, Repository
from tinytalk.vault.vault import VaultFolder


@dataclass(frozen=True, slots=True)
class Version:
    path: str
    blob: str | None
    """None where the commit deleted the file."""
    commit: str
    time: datetime
    renamed: bool = False
    """The file was deleted here only because it went on under another name."""
    link: bool = False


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
        continues = reached and repository.is_ancestor(reached, head)
        commits = repository.log(
            "--date-order", "--full-history", f"{reached}..{head}" if continues else head, "--", FOLDER
        )
        known = extended(known if continues else {}, reversed(commits))
        _walked[repository] = head, known
    return known


def extended(known: Histories, commits: Iterable[Commit]) -> Histories:
    found: defaultdict[str, tuple[Version, ...]] = defaultdict(tuple, {path: tuple(v) for path, v in known.items()})
    for commit in commits:
        time = datetime.fromtimestamp(commit.time).astimezone()
        files = [file for file in commit.files if id_of(file.path) is not None]
        same = _ending if RENAMES in commit.trailers else _content
        deleted = {same(file): file.path for file in files if file.after is None}
        added = {same(file) for file in files if file.before is None}
        for file in sorted(files, key=lambda file: file.after is None):
            if file.before is None and same(file) in deleted and not found[file.path]:
                found[file.path] = found[deleted[same(file)]]
            renamed = file.after is None and same(file) in added
            found[file.path] += (Version(file.path, file.after, commit.sha, time, renamed, file.is_link),)
    return dict(found)


def _content(file: BlobChange) -> str | None:
    return file.after or file.before


def _ending(file: BlobChange) -> str:
    return file.path.rpartition("-")[2]


def read_versions(vault: VaultFolder, versions: Iterable[Version]) -> dict[Version, Memory]:
    """Those that can be understood, and that the user may know of."""
    kept = [(version, version.blob) for version in versions if version.blob and not version.link]
    contents = vault.repository.blobs([blob for _, blob in kept]) if kept else {}
    read = ((v, read_memory(v.path, contents.get(blob, b""), vault.defaults)[0]) for v, blob in kept)
    return {version: memory for version, memory in read if memory and is_known(vault, memory.owner)}


def is_known(vault: VaultFolder, owner: str) -> bool:
    return owner == EVERYONE or may_be(vault.user, owner)


def is_known_file(vault: VaultFolder, path: str, content: bytes) -> bool:
    memory = read_memory(path, content, vault.defaults)[0]
    return is_known(vault, memory.owner if memory else owner_of(content, vault.defaults.owner))
