"""The `origin` of an ingested memory. It names file and place for people, and tells the next ingest what was done.

    ~/manual.md › The attic, line 12 [2.9f1c03aa7e 5b0e77c1d2+c41d09e6b3 0a6f5d2e88]

In brackets: the count and fingerprint of the document's edition, the sentences that the memory rests on, and the
memory's text as it was written, which shows whether a person has edited it since.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tinytalk.ingest.documents.sentences import Sentence, fingerprint

_BETWEEN = " › "
_MARKS = re.compile(r" \[(\d{1,9})\.([0-9a-f]{10}) ([0-9a-f+]{10,200}) ([0-9a-f]{10})\]$")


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
        if not written or not (marks := _MARKS.search(written)):
            return None
        file, _, place = written[: marks.start()].partition(_BETWEEN)
        return cls(file, place, int(marks[1]), marks[2], tuple(marks[3].split("+")), marks[4])

    def __str__(self) -> str:
        marks = f"{self.count}.{self.edition} {'+'.join(self.sentences)} {self.text}"
        return f"{self.file}{_BETWEEN}{self.place} [{marks}]"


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
