"""Writing a file so that a crash or a full disk leaves the old one or the new one, never half of either."""

import errno
import os
import secrets
import shutil
from pathlib import Path

from tinytalk.errors import TinyTalkError

TEMPORARY = ".tinytalk-tmp"
_NEXT_STEPS = {
    errno.ENOSPC: "Free some space, then try again.",
    errno.EDQUOT: "Free some space, then try again.",
    errno.EROFS: "The vault is read-only: make it writable, or choose another with --vault.",
    errno.EACCES: "Make it writable, or choose another vault with --vault.",
    errno.EPERM: "Make it writable, or choose another vault with --vault.",
}


class VaultError(TinyTalkError):
    """The vault could not be opened or changed."""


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


def write_atomically(file: Path, content: bytes) -> None:
    target = file.resolve()
    stage(target, content).replace(target)


def read_if_there(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return None
