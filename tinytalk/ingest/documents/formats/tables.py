"""Rows of cells, each cell with its column's name, so that a row can be read alone."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from tinytalk.ingest.documents.formats.blocks import Block, BlockKind

MOST_TITLE_ROWS = 20

_LONGEST_TITLE = 5
_LONGEST_NAME = 120
_FIGURE = re.compile(r"\W{0,3}\d[\d\W]*")
_YEAR = re.compile(r"(?:19|20)\d\d")
_DATE = re.compile(r"\d{4}[-/]\d\d?(?:[-/]\d\d?)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}")


class TableRow(NamedTuple):
    line: int
    cells: list[str]
    """Stripped, and without the empty ones at the end."""


def record(line: int, cells: Sequence[str]) -> TableRow:
    stripped = [cell.strip() for cell in cells]
    while stripped and not stripped[-1]:
        stripped.pop()
    return TableRow(line, stripped)


def row_block(columns: Sequence[str], cells: Sequence[str], line: int = 0, level: int = 0) -> Block:
    pairs = zip_longest(columns[: len(cells)], cells, fillvalue="")
    named = (f"{name.rstrip(': ')}: {cell}" if name else cell for name, cell in pairs if cell.strip())
    return Block(BlockKind.ROW, "\n".join(" ".join(cell.split()) for cell in named), level, line)


def usual_width(records: Sequence[TableRow]) -> int:
    widths = Counter(len(row.cells) for row in records if len(row.cells) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)


def table_blocks(records: Sequence[TableRow], overlong: list[int], *, titled: bool = False) -> Iterator[Block]:
    """A row with more cells than there are columns may have slipped, so it gets no names, and goes in `overlong`.

    If it may be `titled`, what stands above its header is a title, and is otherwise a paragraph.
    """
    for rows in _tables(records):
        width = usual_width(rows)
        start = _header_row(rows, width)
        header, *body = rows[start:]
        named = bool(body) and _names_columns(header, body)
        above = BlockKind.ASIDE if titled and named else BlockKind.PARAGRAPH
        yield from (Block(above, " ".join(filter(None, row.cells)), 0, row.line) for row in rows[:start])
        if titled and not body and not any(map(str.isdigit, "".join(header.cells))) and header.cells[1:]:
            yield Block(BlockKind.ASIDE, "; ".join(header.cells), 0, header.line)
        elif named:
            yield from _under_a_header(header, body, width, overlong)
        else:
            yield from (_unnamed(row) for row in (header, *body))


def _header_row(rows: Sequence[TableRow], width: int) -> int:
    start = next((at for at, row in enumerate(rows[:MOST_TITLE_ROWS]) if _is_full(row, width)), 0)
    return start + 1 if start + 2 < len(rows) and _groups_columns(*rows[start : start + 3]) else start


def _under_a_header(header: TableRow, body: list[TableRow], width: int, overlong: list[int]) -> Iterator[Block]:
    if len(body) > 1 and _gives_units(*body[:2]):
        units = (unit.strip("()[]-") for unit in body.pop(0).cells)
        pairs = zip_longest(header.cells, units, fillvalue="")
        header = TableRow(header.line, [f"{name} ({unit})" if unit else name for name, unit in pairs])
    for row in body:
        if len(row.cells) > max(width, len(header.cells)):
            overlong.append(row.line)
            yield row_block((), row.cells, row.line)
        elif len(row.cells) == 1 < width:
            yield Block(BlockKind.PARAGRAPH, row.cells[0], 0, row.line)
        elif row.cells != header.cells:
            yield row_block(header.cells, row.cells, row.line)


def _unnamed(row: TableRow) -> Block:
    pair = len(row.cells) == 2
    return row_block(row.cells[:1], row.cells[1:], row.line) if pair else row_block((), row.cells, row.line)


def _tables(records: Sequence[TableRow]) -> list[list[TableRow]]:
    """After an empty row, names above figures start another table."""
    runs: list[list[TableRow]] = [[]]
    for row in records:
        if row.cells:
            runs[-1].append(row)
        elif runs[-1]:
            runs.append([])
    tables: list[list[TableRow]] = []
    for run in filter(None, runs):
        wide = [row for row in run[:MOST_TITLE_ROWS] if len(row.cells) > 1]
        columns = zip(wide[0].cells, wide[1].cells, strict=False) if len(wide) > 1 else ()
        above_figures = [name for name, cell in columns if _FIGURE.fullmatch(cell)]
        fresh = above_figures and all(len(name) > 1 and name.lower() != "n/a" for name in above_figures)
        if not tables or (fresh and not any(map(_FIGURE.fullmatch, wide[0].cells)) and not _is_a_title(tables[-1])):
            tables.append([])
        tables[-1] += run
    return tables


def _is_a_title(rows: Sequence[TableRow]) -> bool:
    return len(rows) <= _LONGEST_TITLE and all(
        sum(map(bool, row.cells)) == 1 or row.cells[0].startswith("#") for row in rows
    )


def _is_full(row: TableRow, width: int) -> bool:
    """A title fills a cell or two. A header may leave its corner empty, or the name of one column."""
    return len(row.cells) >= width and sum(map(bool, row.cells)) >= width - 1 and not row.cells[0].startswith("# ")


def _is_names_above_figures(row: TableRow, below: TableRow) -> bool:
    return not any(map(_FIGURE.fullmatch, row.cells)) and any(map(_FIGURE.fullmatch, below.cells))


def _groups_columns(top: TableRow, second: TableRow, third: TableRow) -> bool:
    """Merged cells above the header leave gaps in their row."""
    return not all(top.cells[1:]) and all(second.cells) and _is_names_above_figures(second, third)


def _gives_units(row: TableRow, below: TableRow) -> bool:
    nameless = row.cells[0] in ("", "-") or row.cells[0].startswith(("(", "["))
    beside = zip(row.cells, below.cells, strict=False)
    only_for_figures = all(_FIGURE.fullmatch(cell) or unit[:1] in "-([" for unit, cell in beside)
    return nameless and only_for_figures and _is_names_above_figures(row, below)


def _names_columns(first: TableRow, body: Sequence[TableRow]) -> bool:
    """A figure names a column only if it is a year or a date, and what stands under it is not."""
    for at, cell in enumerate(first.cells):
        below = [row.cells[at] for row in body[:MOST_TITLE_ROWS] if at < len(row.cells) and row.cells[at]]
        if len(cell) > _LONGEST_NAME:
            return False
        if _FIGURE.fullmatch(cell):
            shape = next((shape for shape in (_YEAR, _DATE) if shape.fullmatch(cell)), None)
            if shape is None or all(map(shape.fullmatch, below)):
                return False
    return not (len(first.cells) == 2 and all(row.cells[0].endswith(":") for row in (first, *body)))
