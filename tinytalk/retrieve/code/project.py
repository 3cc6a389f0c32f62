"""A project's folder, kept read: its files, their outlines and their owners."""

import json
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from threading import Lock

from pathspec import GitIgnoreSpec

from tinytalk.progress import Report, Step, ignore
from tinytalk.retrieve.cache import Cache, code_version
from tinytalk.retrieve.code.code_map import CodeMap, Place
from tinytalk.retrieve.code.codeowners import Owners
from tinytalk.retrieve.code.outline import LANGUAGES, Outline, read_outline
from tinytalk.text import counted

_MOST_FILES = 50_000
_LARGEST_FILE = 1_000_000
_FILES_A_BATCH = 100
_FRESH_SECONDS = 2
_NEVER_SOURCE = ("node_modules", "__pycache__")
_EMPTY = Outline({}, {}, [])

_Stamp = tuple[int, int]


class Project:
    def __init__(self, root: Path, cache: Path | None) -> None:
        self._root = root
        here = Path(__file__).parent
        self._cache = Cache(
            cache, "outlines", f"tree-sitter {version('tree-sitter')} {code_version([here / 'outline.py'])}"
        )
        self._files: dict[str, tuple[_Stamp, Outline]] = {}
        self._reading = Lock()
        self._read_at = 0.0
        self.map: CodeMap | None = None
        self.warnings: tuple[str, ...] = (f"The project in {root} is still being read, so its code was not searched.",)

    def around(self, mentions: Sequence[str]) -> list[Place]:
        if time.monotonic() - self._read_at > _FRESH_SECONDS:
            self.refresh()
        return self.map.around(mentions) if self.map else []

    def refresh(self, report: Report = ignore) -> None:
        """Read the files that have changed, unless another thread is doing so."""
        if self._reading.acquire(blocking=False):
            try:
                self._refresh(report)
            finally:
                self._read_at = time.monotonic()
                self._reading.release()

    def _refresh(self, report: Report) -> None:
        if not self._root.is_dir():
            self.map, self.warnings = None, (f"{self._root} is not a folder. Check what --project-dir is given.",)
            return
        stamps = dict(islice(self._list("", []), _MOST_FILES))
        files = {path: entry for path, entry in self._files.items() if entry[0] == stamps.get(path)}
        changed = [path for path in stamps if path not in files]
        for start in range(0, len(changed), _FILES_A_BATCH):
            if len(changed) > _FILES_A_BATCH:
                report(Step("Reading the project", start, len(changed), "files"))
            sources = {path: self._source(path, stamps[path]) for path in changed[start : start + _FILES_A_BATCH]}
            readable = {path: source for path, source in sources.items() if source}
            outlines = dict(zip(readable, self._cache.fetch(list(readable.values()), _outlines, report), strict=True))
            for path in sources:
                files[path] = (stamps[path], Outline(*json.loads(outlines[path])) if path in outlines else _EMPTY)

        owners = Owners(self._root)
        if self.map is None or changed or len(files) != len(self._files):
            self.map = CodeMap({path: files[path][1] for path in stamps}, owners)
        self.map.owners, self._files = owners, files
        self.warnings = (*owners.faults, *self._what_was_not_read())

    def _what_was_not_read(self) -> Iterator[str]:
        if len(self._files) == _MOST_FILES:
            yield f"Only the first {_MOST_FILES:,} files of {self._root} are read. Name a smaller folder."
        if unread := [path for path, (_, outline) in self._files.items() if outline is _EMPTY and _language(path)]:
            count = counted(len(unread), "source file")
            yield f"Known by name only, being over 1 MB or unreadable: {count}, such as {unread[0]}."

    def _list(self, folder: str, ignoring: list[tuple[str, GitIgnoreSpec]]) -> Iterator[tuple[str, _Stamp]]:
        with suppress(OSError, ValueError):
            lines = (self._root / folder / ".gitignore").read_text(encoding="utf-8-sig").splitlines()
            ignoring = [*ignoring, (folder, GitIgnoreSpec.from_lines(lines))]
        with suppress(OSError), os.scandir(self._root / folder) as listing:
            for entry in sorted(listing, key=lambda entry: entry.name):
                is_folder = entry.is_dir(follow_symlinks=False)
                path = folder + entry.name + "/" * is_folder
                if entry.name.startswith(".") or entry.name in _NEVER_SOURCE:
                    continue
                if any(spec.match_file(path.removeprefix(base)) for base, spec in ignoring):
                    continue
                if is_folder:
                    yield from self._list(path, ignoring)
                elif entry.is_file(follow_symlinks=False):
                    status = entry.stat() if _language(path) else None
                    yield path, (status.st_mtime_ns, status.st_size) if status else (0, 0)

    def _source(self, path: str, stamp: _Stamp) -> str | None:
        if not (language := _language(path)) or stamp[1] > _LARGEST_FILE:
            return None
        try:
            return f"{language}\n" + (self._root / path).read_text(encoding="utf-8-sig", errors="replace")
        except OSError:
            return None


def _language(path: str) -> str | None:
    return LANGUAGES.get(path[path.rfind(".") :].lower())


def _outlines(sources: Sequence[str]) -> list[bytes]:
    return [json.dumps(read_outline(*source.split("\n", 1))).encode() for source in sources]
