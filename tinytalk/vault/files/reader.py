"""The vault as it is on disk now: its memories, its pages, its soul and its manifest."""

from collections.abc import Iterable, Set
from dataclasses import replace
from pathlib import Path

from tinytalk.domain.memory import Fault, Memory, Snapshot, Soul
from tinytalk.domain.status import derive
from tinytalk.vault.files import manifest
from tinytalk.vault.files.defaults import Defaults
from tinytalk.vault.files.disk import VaultError, read_if_there
from tinytalk.vault.files.front_matter import UnreadableError
from tinytalk.vault.files.layout import SOUL
from tinytalk.vault.files.memory_file import read_soul
from tinytalk.vault.files.owners import may_be
from tinytalk.vault.files.page_scanner import PageScanner
from tinytalk.vault.files.scanner import Scanner

_SMALL_FILES = (SOUL, manifest.FILE)


def read_file(root: Path, path: str) -> bytes | None:
    try:
        return read_if_there(root / path)
    except OSError as error:
        raise VaultError(f"Cannot read {root / path}: {error.strerror}. Check its permissions.") from None


class Reader:
    def __init__(
        self, root: Path, cache: Path | None, defaults: Defaults, user: str | None = None, *, manual: bool = False
    ) -> None:
        self._root, self._cache_file = root, cache and cache / "memories.json"
        self.defaults, self.user, self.manual = defaults, user or defaults.owner, manual
        self._read_for = self.user
        self.snapshot: Snapshot | None = None
        self.soul_fault: Fault | None = None
        self.touched: set[str] = set()
        """Paths that scans have found changed in any byte, until the caller takes them out."""
        self._scanner = Scanner(root, self._cache_file, defaults)
        self._pages = PageScanner(root, defaults)
        self._contents: dict[str, bytes | None] = {}
        self._soul = Soul()
        self._faults: list[Fault] = []

    def scan(
        self, only: Iterable[str] | None = None, fresh: Set[str] = frozenset(), *, thorough: bool = False
    ) -> Snapshot:
        """A caller that has just scanned may name the `only` paths that it changed, and which have `fresh` ids."""
        contents = {name: read_file(self._root, name) for name in _SMALL_FILES}
        if edited := {name for name, _ in contents.items() - self._contents.items()}:
            self._contents, self._faults = contents, []
            self._take_soul(contents[SOUL])
            self._take_manifest(contents[manifest.FILE])
        only, page_faults = (
            list(only) if only is not None and self.snapshot and not edited else None,
            self._pages.faults,
        )
        touched, changed = self._scanner.refresh(only, thorough=thorough)
        paged = self._pages.refresh(only, thorough=thorough)
        self.touched |= edited | touched | paged
        afresh = edited or page_faults != self._pages.faults
        if fresh and self.snapshot and not afresh and (added := self._bystanders(touched, fresh)):
            self.snapshot = replace(
                self.snapshot, memories={**self.snapshot.memories, **added}, pages=self._pages.pages
            )
        elif changed or paged or afresh or self.snapshot is None or self._read_for != self.user:
            written, faults = self._scanner.written()
            faults = [replace(fault, owner=self.user) if may_be(self.user, fault.owner) else fault for fault in faults]
            self._read_for = self.user
            previous = self.snapshot.memories if self.snapshot else {}
            memories, overruled = derive(written, previous, self.defaults.wording)
            found = (*self._faults, *faults, *overruled, *self._pages.faults)
            self.snapshot = Snapshot(memories, self._soul, found, self._pages.pages)
        return self.snapshot

    def close(self) -> None:
        # Scanning first keeps out of the cache whatever has been purged or deleted meanwhile.
        if self.snapshot and self._cache_file and self._cache_file.parent.exists():
            self.scan()
            self._scanner.save()
        self._scanner.close()
        self._pages.close()

    def _bystanders(self, touched: Set[str], fresh: Set[str]) -> dict[str, Memory]:
        """Most saves add a memory that names no other and sets no key, so that no status has to be derived again."""
        found = (self._scanner.sound(path) for path in sorted(touched & fresh))
        plain = {m.id: m for m in found if m and not (m.values or m.supersedes or m.conflicts)}
        return plain if len(plain) == len(touched) else {}

    def _take_soul(self, content: bytes | None) -> None:
        self._soul, self.soul_fault = Soul(), None
        try:
            self._soul = read_soul(content or b"", self.defaults.wording)
        except UnreadableError as error:
            self.soul_fault = Fault(SOUL, error.line, str(error))
            self._faults.append(self.soul_fault)
        if content is None:
            self._faults.append(Fault(SOUL, 1, "the file is missing, so the model has no identity; it may be empty"))

    def _take_manifest(self, content: bytes | None) -> None:
        try:
            fresh = manifest.read_manifest(content or b"")
        except VaultError as error:
            self._faults.append(Fault(manifest.FILE, 1, f"{error} Until then its earlier settings hold."))
            return
        self.manual = fresh.manual
        if fresh.owner and fresh.owner != self.defaults.owner:
            self._scanner.close()
            self._pages.close()
            self.defaults = replace(self.defaults, owner=fresh.owner)
            self._scanner = Scanner(self._root, self._cache_file, self.defaults)
            self._pages = PageScanner(self._root, self.defaults)
