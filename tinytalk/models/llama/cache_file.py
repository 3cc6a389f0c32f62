"""A slot of the model's cache as a file: a stamp, a line of JSON, and llama.cpp's own bytes."""

import json
import mmap
import os
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

MOST_BYTES = 512 << 20
_LONGEST_STAMP, _LONGEST_HEADER = 256, 4 << 20


def write(file: Path, stamp: str, model: str, tokens: Sequence[int], state: memoryview) -> None:
    """In place, so that a crash leaves no copy under another name. The checksum tells a file that was cut short."""
    header = {"model": model, "tokens": tokens, "checksum": zlib.crc32(state)}
    try:
        file.unlink(missing_ok=True)
        with open(file, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
            stream.write(f"{stamp}\n{json.dumps(header)}\n".encode())
            stream.write(state)
    except OSError:
        with suppress(OSError):
            file.unlink()


def stamp_of(file: Path) -> str | None:
    try:
        with file.open("rb") as stream:
            return stream.readline(_LONGEST_STAMP).decode(errors="replace").strip()
    except OSError:
        return None


def read(
    file: Path, model: str, wanted: Callable[[list[int]], bool], load: Callable[[list[int], memoryview], None]
) -> None:
    """Calls `load` only if the file is whole, is this model's, and holds tokens that are `wanted`."""
    with suppress(OSError, ValueError, LookupError, TypeError), file.open("rb") as stream:
        stream.readline(_LONGEST_STAMP)
        header = json.loads(stream.readline(_LONGEST_HEADER))
        if header["model"] == model and wanted(header["tokens"]):
            with (
                mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_COPY) as mapped,
                memoryview(mapped)[stream.tell() :] as state,
            ):
                if zlib.crc32(state) == header["checksum"]:
                    load(header["tokens"], state)
