"""The model-labelled text that the reader learns from.

In `examples/`, `# …` starts a person, and each other line is one message with a `[TAG]` before each clause. A `!` in a
tag marks a delicate matter. In the `breath-` files, `<` marks a clause that leans on an earlier one for whom or what it
is about. In `pairs/`, a line is `TAG | earlier | later`. In `names.txt`, `# SORT` starts a list.
"""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from tinytalk.language.reader.kinds import ClauseKind, Effect, NameSort

FOLDER = Path(__file__).parent

_TAG = re.compile(rf"(?:^| |(?<=\n))\[([{''.join(ClauseKind)}])([!<]*)\] ?")
_MARKS_LEANING = "breath-"


@dataclass(frozen=True)
class Labelled:
    words: str
    kind: ClauseKind
    leans: bool | None
    """None in the files that do not mark it."""


@dataclass(frozen=True)
class Example:
    person: int
    clauses: tuple[Labelled, ...]

    @property
    def message(self) -> str:
        return " ".join(clause.words for clause in self.clauses)


@dataclass(frozen=True)
class Pair:
    earlier: str
    later: str
    effect: Effect


def examples() -> list[Example]:
    found, person = [], 0
    for file in sorted(FOLDER.glob("examples/*.txt")):
        marked = file.name.startswith(_MARKS_LEANING)
        for line in _lines(f"examples/{file.name}"):
            person += line.startswith("#")
            parts = _TAG.split(line.replace("\\n", "\n"))[1:]
            tagged = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
            clauses = (
                Labelled(words, ClauseKind(tag), "<" in marks if marked else None) for tag, marks, words in tagged
            )
            found.append(Example(person, tuple(clause for clause in clauses if clause.words.strip())))
    return [example for example in found if example.clauses]


def digest() -> str:
    """Changes with the text, so that weights fitted to an older one are known."""
    return hashlib.sha256("\n".join(_lines("**/*.txt")).encode()).hexdigest()[:12]


def pairs() -> list[Pair]:
    rows = (line.split(" | ") for line in _lines("pairs/*.txt"))
    return [Pair(earlier, later, Effect(tag)) for tag, earlier, later in rows]


def names() -> dict[str, NameSort]:
    found, sort = dict[str, NameSort](), NameSort.OTHER
    for line in _lines("names.txt"):
        if line.startswith("#"):
            sort = NameSort(line.split()[1].rstrip(":"))
        else:
            found |= {name.replace("_", " "): sort for name in line.split()}
    return found


def _lines(pattern: str) -> list[str]:
    texts = (file.read_text(encoding="utf-8") for file in sorted(FOLDER.glob(pattern)))
    return [line for text in texts for line in text.split("\n") if line.strip()]
