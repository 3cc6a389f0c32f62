"""Writing a file so that a crash or a full disk leaves the old one or the new one, never half of either."""

import contextlib
import errno
import os
import secrets
import shutil
from collections.abc import Collection
from pathlib import Path

from tinytalk.errors import TinyTalkError

TEMPORARY = ".tinytalk-tmp"
_FLUSHED_AT_ONCE = 32
_NEXT_STEPS = {
    errno.ENOSPC: "Free some space, then try again.",
    errno.EDQUOT: "Free some space, then try again.",
    errno.EROFS: "The vault is read-only: make it writable, or choose another with --vault.",
    errno.EACCES: "Make it writable, or choose another vault with --vault.",
    errno.EPERM: "Make it writable, or choose another vault with --vault.",
}


class VaultError(TinyTalkError):
    """The vault could not be opened or changed."""


class LinkTo(bytes):
    """The content of a symbolic link, as git stores it: the path that it points to."""


def unwritable(place: Path | str, error: OSError) -> VaultError:
    return VaultError(f"Cannot write {place}: {error.strerror}. {_NEXT_STEPS.get(error.errno or 0, '')}".strip())


def stage(file: Path, content: bytes, flush: bool = True) -> Path:
    """Write the content beside `file`, ready to be renamed over it."""
    staged = file.with_name(f".{secrets.token_hex(6)}{TEMPORARY}")
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with staged.open("xb") as stream:
            stream.write(content)
            if flush:
                stream.flush()
                os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, staged)
    except OSError:
        staged.unlink(missing_ok=True)
        raise
    return staged


def stage_link(file: Path, target: LinkTo) -> Path:
    staged = file.with_name(f".{secrets.token_hex(6)}{TEMPORARY}")
    file.parent.mkdir(parents=True, exist_ok=True)
    staged.symlink_to(os.fsdecode(bytes(target)))
    return staged


def flush_together(files: Collection[Path]) -> None:
    """A file system answers flushes that wait at the same time with one write to its journal."""
    from concurrent.futures import ThreadPoolExecutor

    def flush(file: Path) -> None:
        with file.open("rb" if os.name == "posix" else "r+b", buffering=0) as stream:
            os.fsync(stream.fileno())

    with ThreadPoolExecutor(_FLUSHED_AT_ONCE) as pool:
        list(pool.map(flush, files))


def write_atomically(file: Path, content: bytes) -> None:
    target = file.resolve()
    stage(target, content).replace(target)


def make_private_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def remove_tree(place: Path) -> None:
    if place.is_symlink() or place.is_file():
        place.unlink()
    elif place.exists():
        # Git makes its objects read-only, and Windows does not delete such files.
        for file in place.rglob("*") if os.name == "nt" else ():
            file.chmod(0o700)
        shutil.rmtree(place)


def remove_empty_folders(root: Path, path: str) -> None:
    """Those that a deleted file leaves, below the vault's own."""
    with contextlib.suppress(OSError):
        for folder in Path(path).parents[:-2]:
            (root / folder).rmdir()


def linked_folder(root: Path, path: str) -> str | None:
    """The link that a path goes through. Git follows none."""
    return next((folder.as_posix() for folder in Path(path).parents[:-1] if (root / folder).is_symlink()), None)


def read_unfollowed(file: Path) -> bytes | None:
    """The file as git sees it."""
    return LinkTo(os.fsencode(os.readlink(file))) if file.is_symlink() else read_if_there(file)  # noqa: PTH115


def read_if_there(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return None
