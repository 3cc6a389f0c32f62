"""The folder of models: where a file belongs in it, and writing there safely."""

import errno
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tinytalk import places
from tinytalk.models.backend import ModelError
from tinytalk.progress import Report, Step

_SEGMENT = re.compile(r"[\w+=,@-][\w.+=,@ -]*")


def place_of(repo: str, file: str) -> Path:
    segments = f"{repo}/{file}".split("/")
    if not all(_SEGMENT.fullmatch(segment) for segment in segments):
        raise ModelError(f"{repo}/{file} is not the name of a file on the hub. Write it as hf:OWNER/REPO/FILE.gguf.")
    return places.models_folder().joinpath("hub", *segments)


@contextmanager
def making(target: Path, report: Report) -> Iterator[None]:
    """Let one process at a time make `target`, and explain a disk that will not take it."""
    from filelock import FileLock, Timeout

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(target.with_name(f"{target.name}.lock"))
        try:
            lock.acquire(timeout=0)
        except Timeout:
            report(Step(f"Waiting for another TinyTalk to finish {target.name}"))
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
    except OSError as error:
        remedy = "Free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Make it writable"
        raise ModelError(
            f"{target.name} could not be written to {target.parent}: {error.strerror or error}. "
            f"{remedy}, or set TINYTALK_MODELS_DIR to another folder."
        ) from None


def need_room(folder: Path, size: int) -> None:
    if (free := shutil.disk_usage(folder).free) < size:
        raise OSError(errno.ENOSPC, f"it needs {size / 1e6:,.0f} MB and the disk has {free / 1e6:,.0f} MB free")
