"""Changing several files so that a crash at any point leaves a vault that means something."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tinytalk.vault.files.disk import (
    LinkTo,
    VaultError,
    flush_together,
    read_if_there,
    read_unfollowed,
    stage,
    stage_link,
    unwritable,
    write_atomically,
)

_QUICKER_FLUSHED_TOGETHER = 20


@dataclass(frozen=True)
class Rewrite:
    """One file's part in a change. A content is None on the side where the file does not exist."""

    path: str
    before: bytes | None
    after: bytes | None
    meanwhile: bytes | None = None
    """The pending form of a replacement, which is on disk until `after` is renamed over it."""

    @property
    def of_a_link(self) -> bool:
        """It makes or removes a link. Any other rewrite goes through one, to the file behind it."""
        return isinstance(self.before, LinkTo) or isinstance(self.after, LinkTo)

    def found_in(self, root: Path) -> bytes | None:
        return (read_unfollowed if self.of_a_link else read_if_there)(root / self.path)


def carry_out(root: Path, rewrites: Sequence[Rewrite], when_staged: Callable[[], None] = lambda: None) -> None:
    """All of them, in order, or none.

    Every new content is on disk before the first is renamed into place, so a full disk stops the change before it has
    happened.
    """
    staged: dict[str, tuple[Path, Path]] = {}
    touched: list[Rewrite] = []
    in_bulk = len(rewrites) >= _QUICKER_FLUSHED_TOGETHER
    try:
        for rewrite in rewrites:
            if rewrite.meanwhile is not None:
                write_atomically(root / rewrite.path, rewrite.meanwhile)
                touched.append(rewrite)
            if rewrite.after is not None:
                staged[rewrite.path] = _stage(root, rewrite, rewrite.after, flush=not in_bulk)
        if in_bulk:
            flush_together([ready for ready, _ in staged.values() if not ready.is_symlink()])
        when_staged()
        for rewrite in rewrites:
            if rewrite.found_in(root) != (rewrite.meanwhile or rewrite.before):
                raise VaultError(f"{rewrite.path} was edited just now, so nothing was changed. Try again.")
            if rewrite.after is None:
                (root / rewrite.path).unlink(missing_ok=True)
            else:
                Path.replace(*staged[rewrite.path])
            touched.append(rewrite)
    except (OSError, VaultError) as error:
        _take_back(root, touched, [ready for ready, _ in staged.values()])
        raise (unwritable(root, error) if isinstance(error, OSError) else error) from None


def _stage(root: Path, rewrite: Rewrite, content: bytes, *, flush: bool) -> tuple[Path, Path]:
    """The staged file, and the place that it is to be renamed to."""
    file = root / rewrite.path
    place = file.resolve() if file.is_symlink() and not rewrite.of_a_link else file
    return stage_link(place, content) if isinstance(content, LinkTo) else stage(place, content, flush), place


def _take_back(root: Path, touched: Sequence[Rewrite], staged: Sequence[Path]) -> None:
    for file in staged:
        with contextlib.suppress(OSError):
            file.unlink()
    for rewrite in reversed(touched):
        with contextlib.suppress(OSError):
            if rewrite.before is None:
                (root / rewrite.path).unlink()
            else:
                Path.replace(*_stage(root, rewrite, rewrite.before, flush=True))
