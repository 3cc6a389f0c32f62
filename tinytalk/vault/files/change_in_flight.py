"""The record that lets the next run finish a change of several files after a kill."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tinytalk.vault.files.disk import LinkTo, VaultError, unwritable, write_atomically
from tinytalk.vault.files.rewrite import Rewrite, carry_out


@dataclass(frozen=True)
class ChangeInFlight:
    subject: str
    trailers: Mapping[str, str]
    rewrites: Sequence[Rewrite]

    def write(self, record: Path) -> None:
        files = [[r.path, *map(_spelt, (r.before, r.after, r.meanwhile))] for r in self.rewrites]
        write_atomically(record, json.dumps([self.subject, dict(self.trailers), files]).encode())

    @classmethod
    def read(cls, record: Path) -> "ChangeInFlight":
        try:
            subject, trailers, files = json.loads(record.read_bytes())
            return cls(subject, trailers, [Rewrite(path, *map(_content, sides)) for path, *sides in files])
        except (OSError, ValueError, TypeError) as error:
            raise VaultError(
                f"{record} records an interrupted change, and cannot be read ({error}). Delete it to go on without."
            ) from None

    def finish(self, root: Path) -> list[str] | None:
        """Returns the files left alone because they were edited since. None if the change had not begun: it is off."""
        try:
            found = [(rewrite, rewrite.found_in(root)) for rewrite in self.rewrites]
        except OSError as error:
            raise unwritable(error.filename or root, error) from None
        if not any(_has_happened(rewrite, now) for rewrite, now in found):
            return None
        left = [(rewrite, now) for rewrite, now in found if now != rewrite.after]
        untouched = [replace(r, before=now, meanwhile=None) for r, now in left if now == (r.meanwhile or r.before)]
        carry_out(root, untouched)
        return sorted({rewrite.path for rewrite, _ in left} - {rewrite.path for rewrite in untouched})


def _has_happened(rewrite: Rewrite, now: bytes | None) -> bool:
    is_new = rewrite.before is None and rewrite.meanwhile is None
    return now is not None if is_new else now == rewrite.after != rewrite.before


def _spelt(content: bytes | None) -> tuple[bool, str] | None:
    return None if content is None else (isinstance(content, LinkTo), content.decode("latin-1"))


def _content(spelt: tuple[bool, str] | None) -> bytes | None:
    return None if spelt is None else (LinkTo if spelt[0] else bytes)(spelt[1].encode("latin-1"))
