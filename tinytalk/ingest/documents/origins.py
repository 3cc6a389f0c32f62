"""The `origin` of an ingested memory. It names file and place for people, and tells the next ingest what was done.

    ~/manual.md › The attic, line 12 [2.9f1c03aa7e 5b0e77c1d2+c41d09e6b3 0a6f5d2e88]

In brackets: the count and fingerprint of the document's edition, the sentences that the memory rests on, and the
memory's text as it was written, which shows whether a person has edited it since. A memory that several
documents bear out lists them all, with semicolons between.
"""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tinytalk.ingest.documents.sentences import Sentence, fingerprint

AND_OTHERS = "; and other documents"

_LONGEST_LIST = 4000
_BETWEEN = " › "
_MARKS = re.compile(r" \[(\d{1,9})\.([0-9a-f]{10}) ([0-9a-f+]{10,200}) ([0-9a-f]{10})\](?:; |$)")


@dataclass(frozen=True)
class Origin:
    file: str
    place: str
    count: int
    edition: str
    sentences: tuple[str, ...]
    text: str

    @classmethod
    def parse(cls, written: str | None) -> "Origin | None":
        """The first of them."""
        return next(iter(cls.parse_all(written)), None)

    @classmethod
    def parse_all(cls, written: str | None) -> "list[Origin]":
        found, start = [], 0
        for marks in _MARKS.finditer(written or ""):
            file, _, place = marks.string[start : marks.start()].partition(_BETWEEN)
            found.append(cls(file, place, int(marks[1]), marks[2], tuple(marks[3].split("+")), marks[4]))
            start = marks.end()
        return found

    def __str__(self) -> str:
        marks = f"{self.count}.{self.edition} {'+'.join(self.sentences)} {self.text}"
        return f"{self.file}{_BETWEEN}{self.place} [{marks}]"


def written_origins(origins: Sequence[Origin], *, and_others: bool = False) -> str:
    """As many as front matter has room for."""
    listed = str(origins[0])
    for origin in list(dict.fromkeys(origins))[1:]:
        if len(listed) > _LONGEST_LIST:
            return listed + AND_OTHERS
        listed += f"; {origin}"
    return listed + AND_OTHERS * and_others


def is_gone(name: str) -> bool:
    """Whether there is no longer a file by a name that `name_of` gave."""
    return not os.path.lexists(Path.home() / name[2:] if name.startswith("~/") else name)


def name_of(file: Path) -> str:
    """Under the home folder, a name that stays the same on the user's other machines."""
    full, home = file.resolve(), Path.home()
    name = f"~/{full.relative_to(home).as_posix()}" if full.is_relative_to(home) else full.as_posix()
    return " ".join(name.encode(errors="replace").decode().replace("›", ">").split())


def place_of(sources: Sequence[Sentence]) -> str:
    last = sources[-1]
    return ", ".join(filter(None, [*last.headings[-1:], last.place])) or "the opening text"


def mark_of(text: str) -> str:
    return fingerprint(*text.split())
