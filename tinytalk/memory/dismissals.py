"""Suggestions that the person has turned down, kept as digests so that their words stay off the disk."""

import contextlib
import hashlib
from pathlib import Path

from tinytalk.language.facts.statements import plain_statement


class Dismissals:
    def __init__(self, cache: Path | None) -> None:
        self._file = cache and cache / "dismissed"
        self._digests: set[str] = set()
        if self._file:
            with contextlib.suppress(OSError, UnicodeDecodeError):
                self._digests = set(self._file.read_text().split())

    def holds(self, user: str, text: str) -> bool:
        return _digest(user, text) in self._digests

    def add(self, user: str, text: str, *, lasting: bool) -> None:
        self._digests.add(digest := _digest(user, text))
        if self._file and lasting:
            with contextlib.suppress(OSError), self._file.open("a") as stream:
                stream.write(f"{digest}\n")


def _digest(user: str, text: str) -> str:
    return hashlib.sha256(f"{user}\n{plain_statement(text)}".encode(errors="replace")).hexdigest()[:24]
