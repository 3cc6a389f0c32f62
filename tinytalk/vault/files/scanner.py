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
from tinytalk.vault.files.copies import CopyName, as_copy, is_conflict_copy
from tinytalk.vault.files.defaults import Defaults
from tinytalk.vault.files.disk import write_atomically
from tinytalk.vault.files.listing import FolderListing
from tinytalk.vault.files.memory_file import FOLDER, LARGEST_FILE, id_of, read_memory
from tinytalk.vault.files.rows import from_row, reader_version, to_row

_CLOCK_TICK_NS, _COARSE_CLOCK_TICK_NS = 20_000_000, 2_000_000_000
_NOT_READ = (".txt", ".rtf", ".docx")


@dataclass(frozen=True, slots=True)
class _Entry:
    memory: Memory | None
    faults: tuple[Fault, ...] = ()

    @property
    def may_be_cached(self) -> bool:
        """A private memory is read from its own file at each start, so that its words lie nowhere else."""
        return self.memory is not None and not self.memory.private and not self.faults


class Scanner:
    def __init__(self, root: Path, cache_file: Path | None, defaults: Defaults) -> None:
        self._root, self._cache_file, self._defaults = root, cache_file, defaults
        self._listing = FolderListing(root, FOLDER)
        self._entries: dict[str, _Entry] = {}
        self._unsure: set[str] = set()
        self._unsaved = False
        self._load()

    def refresh(self, only: Iterable[str] | None = None, *, thorough: bool = False) -> tuple[set[str], bool]:
        """Take up added, edited and deleted files: their paths, and whether any of them now reads otherwise."""
        started = time.time_ns()
        touched, gone = self._listing.update(None if only is None else filter(id_of, only), thorough=thorough)
        if not (touched or gone or self._unsure):
            return set(), False
        changed, doubted, self._unsure = bool(gone), self._unsure - gone, set()
        for path in gone:
            del self._entries[path]
        for path in touched | doubted:
            if (fresh := self._read(path)) != (was := self._entries.get(path)):
                self._entries[path], changed = fresh, True
                touched.add(path)
                if was and was.may_be_cached and not fresh.may_be_cached:
                    self._drop_cache()
            # A second edit within one tick of the file system's clock would leave the stamp as it is.
            modified = self._listing.stamps[path][0]
            if abs(started - modified) < (_CLOCK_TICK_NS if modified % 10_000_000 else _COARSE_CLOCK_TICK_NS):
                self._unsure.add(path)
        self._unsaved = True
        return touched | gone, changed

    def close(self) -> None:
        self._listing.close()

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
            if (memory := entry.memory) is None:
                continue
            if (name := as_copy(path)) and (fault := self._conflict_copy(memory, name)):
                faults.append(fault)
            elif (first := memories.setdefault(memory.id, memory)) is not memory:
                cause = f"has the same id as {first.path}: rename one. It is kept out of every prompt."
                faults.append(Fault(path, 1, cause, memory.owner))
        return memories, faults

    def _conflict_copy(self, memory: Memory, name: CopyName) -> Fault | None:
        original = self._entries.get(name.original)
        if not is_conflict_copy(memory, original.memory if original else None, self._entries, self._defaults.wording):
            return None
        cause = (
            f"{'is' if name.certain else 'looks like'} a sync tool's conflict copy of {printable(name.original)}: "
            "move what you want from it there and delete it, or give it a name of its own. "
            "It is kept out of every prompt."
        )
        return Fault(memory.path, 1, cause, memory.owner)

    def _read(self, path: str) -> _Entry:
        def faulty(cause: str) -> _Entry:
            return _Entry(None, (Fault(printable(path), 1, cause, self._defaults.owner),))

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
        return _Entry(*read_memory(path, content, self._defaults))

    def _made_by(self) -> list[str]:
        return [reader_version(), self._defaults.wording.version(), self._defaults.owner, *time.tzname]

    def _load(self) -> None:
        if self._cache_file is None:
            return
        # A cache that is missing, damaged or from another release only means that the files are read again.
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
            stored = json.loads(self._cache_file.read_bytes())
            if stored["made_by"] == self._made_by():
                stamps = {row[0]: tuple(row[1]) for row in stored["rows"]}
                self._entries = {row[0]: _Entry(from_row(row[0], *row[2:])) for row in stored["rows"]}
                self._listing.stamps = stamps
                return
        self._drop_cache()

    def _drop_cache(self) -> None:
        if self._cache_file:
            with contextlib.suppress(OSError):
                self._cache_file.unlink()

    def save(self) -> None:
        if self._cache_file is None or not self._unsaved:
            return
        rows = [
            [path, self._listing.stamps[path], *to_row(entry.memory)]
            for path, entry in self._entries.items()
            if entry.memory and entry.may_be_cached and path not in self._unsure
        ]
        with contextlib.suppress(OSError):
            write_atomically(self._cache_file, json.dumps({"made_by": self._made_by(), "rows": rows}).encode())
            self._unsaved = False
