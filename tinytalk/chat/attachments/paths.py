"""Paths as people type them, and as terminals paste them when a file is dropped."""

import glob
import os
import shlex
from itertools import islice
from pathlib import Path
from urllib.parse import unquote, urlsplit

_LONGEST = 8192
_MOST_LOOKED_AT = 20_000
_MOST_OFFERED = 40
_ROOTED = ("/", "~", "./", "../", "file://")


def typed_paths(typed: str) -> list[Path]:
    """The one path that the words spell, or else each of several. They need not exist."""
    typed = typed.strip()
    if _exists(whole := _path(typed)):
        return [whole]
    try:
        several = [_path(word) for word in shlex.split(typed)]
    except ValueError:
        return [whole]
    return several if len(several) == 1 or any(map(_exists, several)) else [whole]


def matching(typed: str) -> list[Path]:
    """As `typed_paths`, with a pattern such as *.md standing for its files, as it would in a shell."""
    patterns = typed_paths(typed)
    if len(patterns) == 1 and not _exists(patterns[0]) and all(map(_files_like, several := typed.split())):
        patterns = [_path(word) for word in several]
    return [found for path in patterns for found in ([] if _exists(path) else _files_like(str(path))) or [path]]


def _files_like(pattern: str) -> list[Path]:
    if "\0" in pattern or len(pattern) > _LONGEST:
        return []
    found = islice(glob.iglob(str(_path(pattern))), _MOST_LOOKED_AT)  # noqa: PTH207 (Path takes no absolute pattern)
    return sorted(filter(is_file, map(Path, found)))


def dropped_paths(text: str) -> list[Path]:
    """The files, if the text is nothing but their paths."""
    bare = text.strip().lstrip("'\"")
    if len(text) > _LONGEST or not (bare.startswith(_ROOTED) or bare[1:3] == ":\\"):
        return []
    paths = typed_paths(text)
    return paths if all(map(is_file, paths)) else []


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path raises on a name that is too long)


def _exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110


def _path(word: str) -> Path:
    if word.startswith("file://"):
        return Path(unquote(urlsplit(f"file:///{word[7:].partition('/')[2]}").path))
    return Path(os.path.expanduser(word))  # noqa: PTH111 (Path raises on an unknown ~name)


def completions(typed: str) -> list[str]:
    """The paths that the words may be the start of, folders first, spelt as they were begun."""
    typed = typed.lstrip("'\"").replace("\\ ", " ")
    folder, slash, start = typed.rpartition("/")
    try:
        with os.scandir(_path(folder + slash)) as listing:
            found = [
                (not entry.is_dir(), entry.name)
                for entry in islice(listing, _MOST_LOOKED_AT)
                if entry.name.casefold().startswith(start.casefold()) and (start or not entry.name.startswith("."))
            ]
    except (OSError, ValueError):
        return []
    return [f"{folder}{slash}{name}{'' if file else '/'}" for file, name in sorted(found)[:_MOST_OFFERED]]
