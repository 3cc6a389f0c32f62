"""A page is the file for one person, pet, project or trip. Facts stay in memories, which link to it."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

FOLDER = "pages"


class PageKind(StrEnum):
    PERSON = "person"
    PET = "pet"
    PROJECT = "project"
    TRIP = "trip"

    @property
    def plural(self) -> str:
        return "people" if self is PageKind.PERSON else f"{self}s"


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Page:
    id: str
    """Its path under pages/, without the suffix."""
    owner: str
    kind: PageKind | None = None
    aliases: tuple[str, ...] = ()
    notes: str = ""

    @property
    def path(self) -> str:
        return f"{FOLDER}/{self.id}.md"

    @property
    def name(self) -> str:
        return self.id.rpartition("/")[2]

    @property
    def names(self) -> tuple[str, ...]:
        """ "Sam (brother)" is called Sam: the brackets only tell its file from a namesake's."""
        return (self.name.partition(" (")[0], *self.aliases)

    @property
    def link(self) -> str:
        """What goes between the double brackets."""
        return self.id if self.id == self.name else f"{FOLDER}/{self.id}|{self.name}"


class Pages:
    """Every owner's. It is never changed, so caches can compare by identity."""

    def __init__(self, pages: Iterable[Page] = ()) -> None:
        self.by_id = {page.id: page for page in pages}
        self._by_target: dict[tuple[str, str], Page] = {}
        self._linked: dict[tuple[tuple[str, ...], str], tuple[Page, ...]] = {}
        for page in sorted(self, key=lambda page: page.id.count("/")):
            for target in {target_of(page.id), target_of(page.name)}:
                self._by_target.setdefault((page.owner, target), page)

    def __iter__(self) -> Iterator[Page]:
        return iter(self.by_id.values())

    def linked(self, links: tuple[str, ...], owner: str) -> tuple[Page, ...]:
        """A link leads only to a page of the same owner, by its path or else by its name."""
        if (known := self._linked.get(key := (links, owner))) is None:
            found = (self._by_target.get((owner, target_of(link))) for link in links)
            known = self._linked[key] = tuple(dict.fromkeys(page for page in found if page))
        return known


@lru_cache(maxsize=10_000)
def target_of(link: str) -> str:
    """One spelling for `Leo`, `pages/leo.md` and `Leo#School|my son`."""
    path = unicodedata.normalize("NFC", link).partition("|")[0].partition("#")[0].strip().casefold()
    return path.removeprefix(f"{FOLDER}/").removesuffix(".md")


def name_in(link: str) -> str:
    return link.partition("|")[0].partition("#")[0].rpartition("/")[2].removesuffix(".md")


def bracketed(links: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"[[{link}]]" for link in links)
