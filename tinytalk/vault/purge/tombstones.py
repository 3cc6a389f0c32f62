"""How other clones learn of a purge: a committed file of fingerprints, which holds no words."""

import hashlib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tinytalk.vault.files import transcripts
from tinytalk.vault.files.memory_file import random_ending
from tinytalk.vault.git.repository import Repository
from tinytalk.vault.purge.redact import Copy

FOLDER = ".purged"


@dataclass(frozen=True)
class Tombstone:
    path: str
    content: bytes

    @classmethod
    def of(cls, copies: Iterable[Copy]) -> "Tombstone":
        """For a message it also names the conversation, which spares every later sync from reading them all."""
        copies = [copy for copy in copies if copy.text]
        paths = (transcripts.without_words(copy.conversation) for copy in copies if copy.conversation)
        conversations = {path.encode(errors="replace") for path in paths}
        lines = sorted({*map(fingerprint, copies), *conversations})
        return cls(f"{FOLDER}/{random_ending(12)}", b"".join(line + b"\n" for line in lines))

    @property
    def fingerprints(self) -> set[bytes]:
        return set(self.content.split())

    @property
    def conversations(self) -> set[str]:
        return {line for line in self.content.decode(errors="replace").splitlines() if transcripts.id_of(line)}


def fingerprint(copy: Copy) -> bytes:
    """Of the name and the text together, so that another memory with only the name or the text is left alone."""
    named = unicodedata.normalize("NFC", "\0".join([transcripts.without_words(copy.path), *copy.text.split()]))
    return hashlib.sha256(named.encode(errors="replace")).hexdigest().encode()


def on_disk(root: Path) -> list[Tombstone]:
    files = sorted(file for file in (root / FOLDER).glob("[!.]*") if file.is_file())
    return [Tombstone(f"{FOLDER}/{file.name}", file.read_bytes()) for file in files]


def in_commit(repository: Repository, commit: str) -> list[Tombstone]:
    listed = repository.run("ls-tree", "-z", "--name-only", commit, f"{FOLDER}/").split("\0")
    paths = [path for path in listed if path.removeprefix(f"{FOLDER}/").isalnum()]
    contents = repository.blobs([f"{commit}:{path}" for path in paths])
    return [Tombstone(name.partition(":")[2], content) for name, content in contents.items()]
