"""The model-labelled text that the reader learns from. docs/reader.md has the format."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tinytalk.language import learned
from tinytalk.language.instructions.circumstances import circumstances as table
from tinytalk.language.learned.labels import TELLING, About, Effect, Kind, Mark, Slot
from tinytalk.language.subjects.topics import circumstance_wordings

FOLDER = Path(learned.__file__).parent / "text"

_TAG = re.compile(r"\[([A-Z])((?: [^\]\s]+)*|[!<]+)\] ")
_HELD_OUT = 16


@dataclass(frozen=True)
class Part:
    marked: str
    """Its words, with the marks round values and subjects, and the space that follows."""
    kind: Kind
    notes: frozenset[str] = frozenset()

    @property
    def words(self) -> str:
        return re.sub("[⟦⟧‹›⟪⟫]", "", self.marked)

    @property
    def tells(self) -> bool:
        return self.kind in TELLING

    @property
    def about(self) -> About:
        return next((each for each in About if each in self.notes), About.ME)

    @property
    def slot(self) -> Slot:
        return next((each for each in Slot if each in self.notes), Slot.NONE)


@dataclass(frozen=True)
class Message:
    parts: tuple[Part, ...]
    before: str = ""
    writer: str = ""
    source: str = ""
    """Its file's name, without the number."""
    kinds_only: bool = False
    """In `clauses/`, only the kind is labelled, and N stands for all that is not worth keeping."""

    @property
    def text(self) -> str:
        return "".join(part.words for part in self.parts)

    @property
    def kinds(self) -> set[Kind]:
        return {part.kind for part in self.parts}

    @property
    def held_out(self) -> bool:
        return _is_held_out(self.writer)

    @property
    def leans(self) -> bool:
        return any(Mark.LEANS in part.notes for part in self.parts)


@dataclass(frozen=True)
class Pair:
    earlier: str
    later: str
    effect: Effect

    @property
    def held_out(self) -> bool:
        return _is_held_out(self.earlier)


@dataclass(frozen=True)
class Circumstance:
    """A statement of which it is known only whether it rules things out."""

    text: str
    limits: bool

    @property
    def held_out(self) -> bool:
        return _is_held_out(self.text)


def circumstances() -> Iterator[Circumstance]:
    """Without those of having a pet or a child, which limit too seldom to count."""
    passing = {one.name for one in table() if one.whose}
    return (Circumstance(text, states) for text, name, states in circumstance_wordings() if name not in passing)


def messages(folder: Path = FOLDER) -> Iterator[Message]:
    for file in sorted([*folder.glob("messages/*.txt"), *folder.glob("clauses/*.txt")]):
        writer = before = scene = ""
        source = "clauses" if file.parent.name == "clauses" else file.stem.partition("-")[0]
        for line in _lines(file):
            if line.startswith("#"):
                writer = line
                continue
            if not line.startswith("+ "):
                before = scene = ""
            message = Message(_parts(line), scene or before, writer, source, source == "clauses")
            before = message.text
            scene = (
                "" if Kind.ENDS_A_SCENE in message.kinds else scene or before * (Kind.OPENS_A_SCENE in message.kinds)
            )
            if message.text.strip():
                yield message


def pairs(folder: Path = FOLDER) -> Iterator[Pair]:
    for file in sorted(folder.glob("pairs/*.txt")):
        for row in (line.replace("\\n", "\n").split(" | ") for line in _lines(file) if not line.startswith("#")):
            if len(row) == 3:
                yield Pair(row[1], row[2], Effect(row[0]))


def frames() -> list[tuple[Part, ...]]:
    """Messages with a {} wherever any plain statement can stand."""
    return [_parts(line) for line in _lines(FOLDER / "frames.txt")]


def tastes() -> dict[str, list[str]]:
    """Ways to say that one likes a thing or does not, and lines of things of one sort, by their headings."""
    return _sections("tastes.txt")


def afterthoughts() -> dict[str, list[str]]:
    """Words after a statement that withdraw it, and lookalikes that keep it."""
    return _sections("afterthoughts.txt")


def _sections(file: str) -> dict[str, list[str]]:
    sections = re.split(r"^# (.+)\n", (FOLDER / file).read_text(encoding="utf-8"), flags=re.M)[1:]
    return {name: lines.splitlines() for name, lines in zip(sections[::2], sections[1::2], strict=True)}


def states() -> Iterator[dict[str, list[str]]]:
    """For each state: ways to say that it "was" so, news that "ends" it, and news that it "stays"."""
    for block in (FOLDER / "states.txt").read_text(encoding="utf-8").strip().split("\n\n"):
        yield {name: ways.split(" | ") for name, _, ways in (line.partition(": ") for line in block.splitlines())}


def _parts(line: str) -> tuple[Part, ...]:
    found = _TAG.split(line.replace("\\n", "\n"))[1:]
    return tuple(
        Part(words, Kind(kind), frozenset(notes.split() if " " in notes else notes))
        for kind, notes, words in zip(found[::3], found[1::3], found[2::3], strict=True)
        if words
    )


def _lines(file: Path) -> list[str]:
    return [line for line in file.read_text(encoding="utf-8").split("\n") if line.strip()]


def _is_held_out(name: str) -> bool:
    return zlib.crc32(name.encode()) % _HELD_OUT == 0
