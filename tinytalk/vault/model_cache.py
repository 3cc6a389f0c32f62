"""Where the model's cache is saved. It holds what the model has read, so it goes whenever memories change."""

from contextlib import suppress
from pathlib import Path


def file_in(cache: Path) -> Path:
    return cache / "model-cache"


def drop(cache: Path | None) -> None:
    if cache:
        with suppress(OSError):
            file_in(cache).unlink()
