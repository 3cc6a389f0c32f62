"""What a document is made of, whichever kind of file it came in."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

DEEPEST = 100


class BlockKind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    CODE = auto()
    ROW = auto()
    """Of a table, with a line for each cell."""
    PROPERTY = auto()
    """From front matter."""
    ASIDE = auto()
    """It is there for the layout, and tells nothing: a table's title, a template's hint."""


@dataclass(frozen=True, slots=True)
class Block:
    kind: BlockKind
    text: str
    level: int = 0
    """A heading's rank. For any other block, how many lists it is inside."""
    line: int = 0
    page: int = 0


@dataclass(frozen=True)
class Contents:
    text: str
    """All of it, for a person or a model to read."""
    blocks: tuple[Block, ...]
    notes: tuple[str, ...] = ()
    """What was left out of a file that was otherwise sound, or was doubtful in it."""


def as_text(blocks: Iterable[Block]) -> str:
    """Laid out as Markdown would be, with nothing escaped."""
    parts, tight = [], False
    for block in blocks:
        was_tight, tight = tight, block.kind is BlockKind.ROW or (block.kind is BlockKind.PARAGRAPH and block.level > 0)
        parts += ["\n" if was_tight and tight else "\n\n", _written(block)]
    return "".join(parts[1:])


def _written(block: Block) -> str:
    if block.kind is BlockKind.HEADING:
        return f"{'#' * block.level} {block.text}"
    if block.kind is BlockKind.CODE:
        return f"```\n{block.text}\n```"
    if block.kind is BlockKind.ROW:
        return block.text.replace("\n", "; ")
    return f"{'  ' * (block.level - 1)}- {block.text}" if block.level else block.text
