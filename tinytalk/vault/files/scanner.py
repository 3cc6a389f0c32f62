"""Reading memories/, again only where a file has changed."""

import contextlib
import json
import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tinytalk.domain.memory import Fault, Memory
from tinytalk.text import printable
from tinytalk.vault.files.disk import write_atomically
from tinytalk.vault.files.memory_file import FOLDER, LARGEST_FILE, id_of, read_memory
from tinytalk.vault.files.rows import from_row, reader_version, to_row

Stamp = tuple[int, int, int]
_CLOCK_TICK_NS, _COARSE_CLOCK_TICK_NS = 20_000_000, 2_000_000_000
_NOT_READ = (".txt", ".rtf", ".docx")


@dataclass(frozen=True, slots=True)
class _Entry:
    memory: Memory | None
    faults: tuple[Fault, ...] = ()


class Scanner:
    def __init__(self, root: Path, cache_file: Path | None, default_owner: str) -> None:
        self._root, self._cache_file, self._owner = root, cache_file, default_owner
        self._stamps: dict[str, Stamp] = {}
        self._entries: dict[str, _Entry] = {}
        self._unsure: set[str] = set()
        self._unsaved = False
        self._load()

    def refresh(self, only: Iterable[str] | None = None) -> tuple[set[str], bool]:
        """Take up added, edited and deleted files: their paths, and whether any of them now reads otherwise."""
        started, known = time.time_ns(), self._stamps
        stamps = self._list() if only is None else self._relist(only)
        if stamps == known and not self._unsure:
            return set(), False
        touched = {path for path, stamp in stamps.items() if known.get(path) != stamp}
        gone = known.keys() - stamps.keys()
        changed, doubted, self._unsure = bool(gone), self._unsure - gone, set()
        for path in gone:
            del self._entries[path]
        for path in touched | doubted:
            if (fresh := self._read(path)) != self._entries.get(path):
                self._entries[path], changed = fresh, True
                touched.add(path)
            # A second edit within one tick of the file system's clock would leave the stamp as it is.
            modified = stamps[path][0]
            if abs(started - modified) < (_CLOCK_TICK_NS if modified % 10_000_000 else _COARSE_CLOCK_TICK_NS):
                self._unsure.add(path)
        self._stamps, self._unsaved = stamps, True
        return touched | gone, changed

    def sound(self, path: str) -> Memory | None:
        """The memory at a path, unless its file has a fault."""
        entry = self._entries.get(path)
        return entry.memory if entry and not entry.faults else None

    def written(self) -> tuple[dict[str, Memory], list[Fault]]:
        memories: dict[str, Memory] = {}
        faults: list[Fault] = []
        # Kept in order, it takes next to no sorting the next time.
        self._entries = {path: self._entries[path] for path in sorted(self._entries)}
        for path, entry in self._entries.items():
            if entry.faults:
                faults += entry.faults
            if (memory := entry.memory) and (first := memories.setdefault(memory.id, memory)) is not memory:
                cause = f"has the same id as {first.path}: rename one. It is kept out of every prompt."
                faults.append(Fault(path, 1, cause, memory.owner))
        return memories, faults

    def _list(self) -> dict[str, Stamp]:
        stamps: dict[str, Stamp] = {}
        folders, seen = [FOLDER], set()
        while folders:
            folder = folders.pop()
            if (real := os.path.realpath(self._root / folder)) in seen:
                continue
            seen.add(real)
            try:
                folders += _stamp_files(real, f"{folder}/", stamps)
            except FileNotFoundError:
                continue
            except OSError:
                stamps[f"{folder}/"] = (1, 1, 1)
        return stamps

    def _relist(self, paths: Iterable[str]) -> dict[str, Stamp]:
        stamps = dict(self._stamps)
        for path in filter(id_of, paths):
            try:
                found = (self._root / path).stat()
                stamps[path] = (found.st_mtime_ns, found.st_size, found.st_ctime_ns)
            except OSError:
                stamps.pop(path, None)
        return stamps

    def _read(self, path: str) -> _Entry:
        def faulty(cause: str) -> _Entry:
            return _Entry(None, (Fault(printable(path), 1, cause, self._owner),))

        if path.endswith("/"):
            return faulty("this folder cannot be read: check its permissions")
        if id_of(path) is None:
            meant = path.lower().endswith(_NOT_READ)
            return faulty("only Markdown is read: save it with the suffix .md") if meant else _Entry(None)
        try:
            path.encode()
            with (self._root / path).open("rb") as stream:
                content = stream.read(min(os.fstat(stream.fileno()).st_size, LARGEST_FILE) + 1)
        except UnicodeEncodeError:
            return faulty("its name is not UTF-8: rename it. It is kept out of every prompt.")
        except OSError as error:
            return faulty(f"cannot be read ({error.strerror}). It is kept out of every prompt.")
        return _Entry(*read_memory(path, content, self._owner))

    def _made_by(self) -> list[str]:
        return [reader_version(), self._owner, *time.tzname]

    def _load(self) -> None:
        if self._cache_file is None:
            return
        # A cache that is missing, damaged or from another release only means that the files are read again.
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
            stored = json.loads(self._cache_file.read_bytes())
            if stored["made_by"] == self._made_by():
                stamps = {row[0]: tuple(row[1]) for row in stored["rows"]}
                self._entries = {row[0]: _Entry(from_row(row[0], *row[2:])) for row in stored["rows"]}
                self._stamps = stamps

    def save(self) -> None:
        if self._cache_file is None or not self._unsaved:
            return
        rows = [
            [path, self._stamps[path], *to_row(entry.memory)]
            for path, entry in self._entries.items()
            if entry.memory and not entry.faults and path not in self._unsure
        ]
        with contextlib.suppress(OSError):
            write_atomically(self._cache_file, json.dumps({"made_by": self._made_by(), "rows": rows}).encode())
            self._unsaved = False


def _stamp_files(folder: str, prefix: str, stamps: dict[str, Stamp]) -> list[str]:
    """Stamp a folder's files, and return its subfolders. This loop is most of a turn's cost in a large vault."""
    subfolders = []
    with contextlib.ExitStack() as stack:
        # From an open folder, the system does not walk the whole path again for each file.
        source: int | str = folder
        if os.scandir in os.supports_fd:
            stack.callback(os.close, source := os.open(folder, os.O_RDONLY))
        for entry in stack.enter_context(os.scandir(source)):
            if (name := entry.name)[0] == ".":
                continue
            try:
                if entry.is_file():
                    found = entry.stat()
                    stamps[prefix + name] = (found.st_mtime_ns, found.st_size, found.st_ctime_ns)
                elif entry.is_dir():
                    subfolders.append(prefix + name)
            except OSError:
                continue
    return subfolders
