"""A web page as its reader sees it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from tinytalk.errors import TinyTalkError
from tinytalk.ingest.documents.formats.blocks import DEEPEST, Block, BlockKind, Contents, as_text
from tinytalk.ingest.documents.formats.tables import record, row_block, table_blocks
from tinytalk.language.vocabulary import word_set

_MOST_OPEN_TAGS = 2500
_WIDEST_SPAN = 100
_MOST_COLUMNS = 2000
_UNSEEN = word_set("title script style nav template noscript svg del s strike")
_HEADINGS = word_set("h1 h2 h3 h4 h5 h6")
_LISTS = word_set("ul ol menu dd")
_BLOCKS = (_HEADINGS | _LISTS) | word_set("""
    p div li dl dt pre blockquote table caption tr td th hr body section article aside header footer main address
    figure figcaption details summary form fieldset center option""")


@dataclass
class _Cell:
    heads: bool
    across: int
    down: int
    blocks: list[Block] = field(default_factory=list)


def read_html(source: str) -> Contents:
    """lxml closes what the page left open, and calls the collector without building a tree."""
    collector: Any = _Collector()  # lxml's stubs ask for methods that lxml treats as optional.
    parser = etree.HTMLParser(target=collector, huge_tree=True)
    parser.feed(source)
    parser.close()
    return Contents(as_text(collector.blocks), tuple(collector.blocks))


class _Collector:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._words: list[str] = []
        self._open: list[str] = []
        self._tables: list[list[list[_Cell]]] = []
        self._cells: list[_Cell] = []
        self._unseen = self._lists = self._code = self._heading = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._open.append(tag)
        if len(self._open) > _MOST_OPEN_TAGS or max(self._lists, len(self._tables)) > DEEPEST:
            raise TinyTalkError("it is nested too deeply to read. Save it as plain text.")
        if self._unseen or tag in _UNSEEN:
            self._unseen += 1
            return
        if tag in _BLOCKS:
            self._end_block()
        self._lists += tag in _LISTS
        self._code += tag == "pre"
        if tag in _HEADINGS:
            self._heading = int(tag[1])
        elif tag == "br":
            self._words.append("\n")
        elif tag == "table":
            self._tables.append([[]])
        elif tag == "tr" and self._tables:
            self._tables[-1].append([])
        elif tag in ("td", "th") and self._tables:
            self._cells.append(_Cell(tag == "th", _span(attributes, "colspan"), _span(attributes, "rowspan")))
            self._tables[-1][-1].append(self._cells[-1])

    def end(self, _: str) -> None:
        tag = self._open.pop()
        if self._unseen:
            self._unseen -= 1
            return
        if tag == "dt":
            self._words = ["".join(self._words).strip().rstrip(":"), ":"]
        if tag in _BLOCKS:
            self._end_block()
        self._lists -= tag in _LISTS
        self._code -= tag == "pre"
        if tag in _HEADINGS:
            self._heading = 0
        elif tag in ("td", "th") and self._tables:
            self._cells.pop()
        elif tag == "table":
            self._sink.extend(_table([row for row in self._tables.pop() if row]))

    def data(self, text: str) -> None:
        if not self._unseen:
            self._words.append(text if self._code else text.replace("\n", " "))

    def close(self) -> None:
        self._end_block()

    @property
    def _sink(self) -> list[Block]:
        return self._cells[-1].blocks if self._cells else self.blocks

    def _end_block(self) -> None:
        text, self._words = "".join(self._words), []
        if not text.strip():
            return
        if self._code:
            self._sink.append(Block(BlockKind.CODE, text.strip("\n"), self._lists))
        elif self._heading:
            self._sink.append(Block(BlockKind.HEADING, " ".join(text.split()), self._heading))
        else:
            lines = "\n".join(" ".join(line.split()) for line in text.strip().split("\n"))
            self._sink.append(Block(BlockKind.PARAGRAPH, lines, self._lists))


def _span(attributes: Mapping[str, str], name: str) -> int:
    written = attributes.get(name, "").strip()[:6]
    return min(max(int(written), 1), _WIDEST_SPAN) if written.isdecimal() else 1


def _table(rows: list[list[_Cell]]) -> Iterable[Block]:
    inside = [block for row in rows for cell in row for block in cell.blocks]
    if _only_lays_out(rows, inside):
        return inside
    grid = list(_grid(rows))
    if all(len(row) == 2 and row[0].heads and not row[1].heads for row in rows):
        return [row_block(cells[:1], cells[1:]) for cells in grid]
    if top := next((at for at, row in enumerate(rows) if not all(cell.heads for cell in row)), 0):
        names = [" ".join(dict.fromkeys(filter(None, column))) for column in zip(*grid[:top], strict=False)]
        return [row_block(names if len(names) > 1 else grid[top - 1], cells) for cells in grid[top:]]
    return table_blocks([record(0, cells) for cells in grid], [])


def _only_lays_out(rows: list[list[_Cell]], inside: list[Block]) -> bool:
    below_top = {block.kind for row in rows[1:] for cell in row for block in cell.blocks}
    holds_a_page = BlockKind.HEADING in below_top or any(block.kind is BlockKind.ROW for block in inside)
    return holds_a_page or all(len(row) == 1 for row in rows) or (len(rows) == 1 and len(inside) > len(rows[0]))


def _grid(rows: list[list[_Cell]]) -> Iterator[list[str]]:
    """A cell that spans rows is repeated in each, so that the cells after it stay in their columns."""
    hanging: dict[int, tuple[str, int]] = {}
    for number, row in enumerate(rows):
        placed = {column: text for column, (text, last) in hanging.items() if last >= number}
        column = 0
        for cell in row:
            text = " ".join(block.text for block in cell.blocks)
            if column > _MOST_COLUMNS:
                raise TinyTalkError(f"a table in it has more than {_MOST_COLUMNS:,} columns. Save it as CSV.")
            for step in range(cell.across):
                while column in placed:
                    column += 1
                placed[column] = text if not step or (cell.heads and len(row) > 1) else ""
                if cell.down > 1:
                    hanging[column] = (placed[column], number + cell.down - 1)
        yield [placed.get(column, "") for column in range(max(placed) + 1)]
