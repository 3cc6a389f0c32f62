"""Changing several files so that a crash at any point leaves a vault that means something."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tinytalk.vault.files.disk import VaultError, read_if_there, stage, unwritable, write_atomically

_QUICKER_FLUSHED_TOGETHER = 200


@dataclass(frozen=True)
class Rewrite:
    """One file's part in a change. A content is None on the side where the file does not exist."""

    path: str
    before: bytes | None
    after: bytes | None
    meanwhile: bytes | None = None
    """The pending form of a replacement, which is on disk until `after` is renamed over it."""


def carry_out(root: Path, rewrites: Sequence[Rewrite]) -> None:
    """All of them, in order, or none.

    Every new content is on disk before the first is renamed into place, so a full disk stops the change before it has
    happened.
    """
    staged: dict[str, Path] = {}
    touched: list[Rewrite] = []
    in_bulk = len(rewrites) >= _QUICKER_FLUSHED_TOGETHER and hasattr(os, "sync")
    try:
        for rewrite in rewrites:
            if rewrite.meanwhile is not None:
                write_atomically(root / rewrite.path, rewrite.meanwhile)
                touched.append(rewrite)
            if rewrite.after is not None:
                staged[rewrite.path] = stage((root / rewrite.path).resolve(), rewrite.after, not in_bulk)
        if in_bulk:
            os.sync()
        for rewrite in rewrites:
            file = root / rewrite.path
            if read_if_there(file) != (rewrite.meanwhile or rewrite.before):
                raise VaultError(f"{rewrite.path} was edited just now, so nothing was changed. Try again.")
            if rewrite.after is None:
                file.unlink(missing_ok=True)
            else:
                staged[rewrite.path].replace(file.resolve())
            touched.append(rewrite)
    except (OSError, VaultError) as error:
        _take_back(root, touched, list(staged.values()))
        raise (unwritable(root, error) if isinstance(error, OSError) else error) from None


def _take_back(root: Path, touched: Sequence[Rewrite], staged: Sequence[Path]) -> None:
    for file in staged:
        with contextlib.suppress(OSError):
            file.unlink()
    for rewrite in reversed(touched):
        with contextlib.suppress(OSError):
            if rewrite.before is None:
                (root / rewrite.path).unlink()
            else:
                write_atomically(root / rewrite.path, rewrite.before)
