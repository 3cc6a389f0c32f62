"""A stamp for each file under one folder, kept up to date without looking at every one each time."""

import contextlib
import os
import stat
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from tinytalk.vault.files.watcher import Watcher

Stamp = tuple[int, int, int]
_UNREADABLE_FOLDER = (1, 1, 1)
_WORTH_WATCHING = 200
"""Fewer files than this are listed in well under a millisecond."""
_SAFETY_NET_S = 300


class FolderListing:
    def __init__(self, root: Path, folder: str) -> None:
        self._root, self._folder = root, folder
        self.stamps: dict[str, Stamp] = {}
        self._watcher: Watcher | None = None
        self._listed_at: float | None = None
        self._unheard: set[str] = set()
        """Links, whose content can change with no event in their folder."""
        self._entrances: dict[str, object] = {}
        """The folder and the linked folders in it, with where each led when it was listed."""

    def update(self, only: Iterable[str] | None = None, *, thorough: bool = False) -> tuple[set[str], set[str]]:
        """The paths that are new or have another stamp, and those that are gone."""
        suspects = only if only is not None else None if thorough else self._heard_of()
        fresh = None if suspects is None else self._restamp(suspects)
        if fresh is None:
            known, self.stamps = self.stamps, self._list()
            if self.stamps == known:
                return set(), set()
            return {p for p, stamp in self.stamps.items() if known.get(p) != stamp}, known.keys() - self.stamps.keys()
        touched = {path: stamp for path, stamp in fresh.items() if stamp and stamp != self.stamps.get(path)}
        self.stamps |= touched
        gone = {path for path, stamp in fresh.items() if not stamp and path in self.stamps}
        for path in gone:
            del self.stamps[path]
        return set(touched), gone

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()
        self._watcher = self._listed_at = None

    def _heard_of(self) -> set[str] | None:
        if not self._watcher or self._listed_at is None or time.monotonic() - self._listed_at > _SAFETY_NET_S:
            return None
        if len(self._unheard) > len(self.stamps) // 4:
            return None
        if any(self._leads_to(path) != place for path, place in self._entrances.items()):
            return None
        changes = self._watcher.changes()
        return None if changes is None else changes | self._unheard

    def _restamp(self, paths: Iterable[str]) -> Mapping[str, Stamp | None] | None:
        """None when one of them is a folder."""
        stamps: dict[str, Stamp | None] = {}
        for path in paths:
            stamps[path], file = None, self._root / path
            with contextlib.suppress(OSError):
                found = file.lstat()
                if stat.S_ISLNK(found.st_mode) or found.st_nlink > 1:
                    self._unheard.add(path)
                    found = file.stat()
                if stat.S_ISDIR(found.st_mode):
                    return None
                if stat.S_ISREG(found.st_mode):
                    stamps[path] = (found.st_mtime_ns, found.st_size, found.st_ctime_ns)
        return stamps

    def _list(self) -> dict[str, Stamp]:
        if self._watcher is None and len(self.stamps) >= _WORTH_WATCHING:
            self._watcher = Watcher.start()
        if self._watcher:
            self._watcher.start_over()
        self._listed_at, self._unheard, self._entrances = None, set(), {self._folder: self._leads_to(self._folder)}
        stamps: dict[str, Stamp] = {}
        folders, seen = [self._folder], set()
        while folders:
            folder = folders.pop()
            if (real := os.path.realpath(self._root / folder)) in seen:
                continue
            seen.add(real)
            if self._watcher:
                self._watcher.follow(real, f"{folder}/")
            try:
                folders += self._stamp_files(real, f"{folder}/", stamps)
            except FileNotFoundError:
                continue
            except OSError:
                stamps[f"{folder}/"] = _UNREADABLE_FOLDER
        self._listed_at = time.monotonic()
        return stamps

    def _stamp_files(self, folder: str, prefix: str, stamps: dict[str, Stamp]) -> list[str]:
        """Stamp a folder's files, and return its subfolders."""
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
                        if found.st_nlink > 1 or entry.is_symlink():
                            self._unheard.add(prefix + name)
                    elif entry.is_dir():
                        subfolders.append(prefix + name)
                        if entry.is_symlink():
                            self._entrances[prefix + name] = self._leads_to(prefix + name)
                    else:
                        self._unheard.add(prefix + name)
                except OSError:
                    self._unheard.add(prefix + name)
        return subfolders

    def _leads_to(self, path: str) -> object:
        try:
            found = (self._root / path).stat()
        except OSError:
            return None
        return found.st_dev, found.st_ino
