"""Reading pages/, again only where a file has changed."""

from collections.abc import Iterable
from pathlib import Path

from tinytalk.domain.memory import Fault
from tinytalk.domain.pages import FOLDER, Page, Pages
from tinytalk.text import printable
from tinytalk.vault.files.copies import as_copy
from tinytalk.vault.files.defaults import Defaults
from tinytalk.vault.files.listing import FolderListing
from tinytalk.vault.files.memory_file import LARGEST_FILE
from tinytalk.vault.files.page_file import id_of, read_page


class PageScanner:
    def __init__(self, root: Path, defaults: Defaults) -> None:
        self._root, self._defaults, self._listing = root, defaults, FolderListing(root, FOLDER)
        self._read: dict[str, tuple[Page | None, Fault | None]] = {}
        self.pages = Pages()
        self.faults: list[Fault] = []

    def refresh(self, only: Iterable[str] | None = None, *, thorough: bool = False) -> set[str]:
        """Returns the paths that were added, edited or deleted."""
        touched, gone = self._listing.update(None if only is None else filter(id_of, only), thorough=thorough)
        if changed := set(filter(id_of, touched | gone)):
            kept = {path: found for path, found in self._read.items() if path not in gone}
            self._read = dict(sorted((kept | {path: self._page(path) for path in changed - gone}).items()))
            self.pages = Pages(page for page, _ in self._read.values() if page)
            self.faults = [fault for _, fault in self._read.values() if fault]
        return changed

    def close(self) -> None:
        self._listing.close()

    def _page(self, path: str) -> tuple[Page | None, Fault | None]:
        try:
            path.encode()
            with (self._root / path).open("rb") as stream:
                page, fault = read_page(path, stream.read(LARGEST_FILE), self._defaults)
        except (OSError, UnicodeEncodeError) as error:
            cause = f"cannot be read ({error.strerror})" if isinstance(error, OSError) else "its name is not UTF-8"
            return None, Fault(printable(path), 1, cause, self._defaults.owner)
        if (copy := as_copy(path)) and copy.certain:
            cause = f"is a sync tool's conflict copy of {copy.original}: move what you want there, and delete it"
            return None, Fault(path, 1, cause, page.owner)
        return page, fault
