"""CSV and TSV, and text files, which may be tables too or hold some."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from tinytalk.errors import TinyTalkError
from tinytalk.ingest.documents.formats.blocks import Block, Contents, as_text
from tinytalk.ingest.documents.formats.plain import BULLET, plain_blocks
from tinytalk.ingest.documents.formats.tables import MOST_TITLE_ROWS, TableRow, record, table_blocks, usual_width

_GAP = "  "
_DELIMITERS = ("\t", ";", "|", ",", _GAP)
"""Of two that fit a file equally well, the first is taken: a comma is often a decimal one."""
_SAMPLE = 200
_HINT = re.compile(r'\A"?sep=(.)"?[,;\t]*(?=\n)', re.I)
_RULE = re.compile(r"[-=+|:\s]*[-=]{3}[-=+|:\s]*|```\w*")
_COLUMN_GAP = re.compile(r" {2,}")
_ENDS_A_SENTENCE = (".", "!", "?", ",", "。")


def read_table(source: str) -> Contents:
    overlong: list[int] = []
    blocks = tuple(table_blocks(table_rows(source), overlong, titled=True))
    return Contents(as_text(blocks), blocks, _notes(overlong))


def table_rows(source: str) -> list[TableRow]:
    hint = _HINT.match(source)
    source = source[hint.end() :] if hint else source
    delimiter = hint[1] if hint else max(_DELIMITERS, key=lambda tried: _fit(_sample(source, tried))[0])
    try:
        records = list(_records(source, delimiter))
    except csv.Error as error:
        raise TinyTalkError(f"{error} Mend it, or save the table again.") from None
    return records if usual_width(records) > 1 else list(_records(source, "\0"))


def read_plain(source: str) -> Contents:
    overlong: list[int] = []
    if _HINT.match(source):
        return read_table(source)
    lines = source.split("\n")
    runs = [list(run) for filled, run in groupby(range(len(lines)), lambda at: bool(lines[at].strip())) if filled]
    # The whole file is tried first, since a table may have empty rows, and line breaks inside its quotes.
    if whole := _table_in(source, 1, overlong, share=0.75):
        return Contents(as_text(whole), tuple(whole), _notes(overlong))
    blocks: list[Block] = []
    parts, done = [], 0
    for run in runs:
        start, end = run[0], run[-1] + 1
        if len(run) > 2 and (table := _table_in("\n".join(lines[start:end]), start + 1, overlong, share=0.6)):
            blocks += [*plain_blocks(lines[done:start], done + 1), *table]
            parts += [*lines[done:start], as_text(table)]
            done = end
    blocks += plain_blocks(lines[done:], done + 1)
    return Contents("\n".join([*parts, *lines[done:]]).strip(), tuple(blocks), _notes(overlong))


def _notes(overlong: Sequence[int]) -> tuple[str, ...]:
    lines = ", ".join(map(str, overlong[:10])) + (", …" if overlong[10:] else "")
    return (f"more cells than columns on line {lines}, so those rows are kept without column names.",) if lines else ()


def _table_in(text: str, first_line: int, overlong: list[int], *, share: float) -> list[Block]:
    """Prose has commas too, so a text file has to show that it is a table."""
    samples = {delimiter: _sample(text, delimiter) for delimiter in _DELIMITERS if delimiter in text}
    fitting = [tried for tried, sample in samples.items() if _looks_tabular(sample, tried, text, share)]
    if not fitting:
        return []
    try:
        records = list(_records(text, max(fitting, key=lambda tried: _fit(samples[tried])[0]), first_line))
    except csv.Error:
        return []
    prose = any(len(row.cells) == 1 and row.cells[0].endswith(_ENDS_A_SENTENCE) for row in records[:MOST_TITLE_ROWS])
    return list(table_blocks(records, overlong, titled=not prose)) if _fit(records)[1] >= share else []


def _looks_tabular(sample: Sequence[TableRow], delimiter: str, text: str, share: float) -> bool:
    width = usual_width(sample)
    rows = [row.cells for row in sample if len(row.cells) == width]
    if width < 2 or len(rows) < 2 or _fit(sample)[1] < share or sum(map(bool, rows[0])) < 2:
        return False
    if rows[0][-1].endswith(_ENDS_A_SENTENCE) and len(rows[0][-1]) > 5:
        return False
    if any(len(name.split()) > 8 for name in rows[0]) or all(BULLET.match(f"{cells[0]} ") for cells in rows):
        return False
    as_in_prose = delimiter == _GAP or (delimiter in ",;" and not re.search(rf"[^\W\d]\"?{delimiter}\S", text[:10_000]))
    return not as_in_prose or _are_terse(rows)


def _are_terse(rows: Sequence[Sequence[str]]) -> bool:
    cells = [cell for cells in rows for cell in cells]
    terse = sum(len(cell.split()) for cell in cells) <= 2.5 * len(cells) and max(len(c.split()) for c in rows[0]) <= 3
    return len(rows) > 2 and terse and not any(cells[-1].endswith(_ENDS_A_SENTENCE) for cells in rows)


def _fit(records: Sequence[TableRow]) -> tuple[int, float]:
    """How many rows have the usual width, and what share of the lines have several cells but no more than that."""
    width = usual_width(records)
    widths = [len(row.cells) for row in records if row.cells]
    if width < 2:
        return 0, 0.0
    named = any(len(row.cells) == width and not any(map(str.isdigit, "".join(row.cells))) for row in records[:20])
    return widths.count(width) + named, sum(1 < found <= width for found in widths) / len(widths)


def _sample(source: str, delimiter: str) -> list[TableRow]:
    found: list[TableRow] = []
    try:
        found.extend(islice(_records(source[: _SAMPLE * 1000], delimiter), _SAMPLE))
    except csv.Error:
        return found
    return found


def _records(source: str, delimiter: str, first_line: int = 1) -> Iterator[TableRow]:
    if delimiter == _GAP:
        for line, text in enumerate(source.split("\n"), first_line):
            if not _RULE.fullmatch(text[:400]):
                yield record(line, _COLUMN_GAP.split(text.strip()))
        return
    # A quote that is never closed swallows this last line, which is how it shows.
    reader = csv.reader(io.StringIO(f"{source}\n\1"), delimiter=delimiter, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            if cells == ["\1"]:
                return
            if cells and cells[-1].endswith("\1"):
                raise csv.Error
            if not _RULE.fullmatch("".join(cells)[:400]):
                bordered = delimiter == "|" and len(cells) > 2 and not (cells[0].strip() or cells[-1].strip())
                yield record(line, cells[bordered:])
            line = first_line + reader.line_num
    except csv.Error:
        limit = csv.field_size_limit()
        raise csv.Error(f"line {line} has a quote that is never closed, or a cell over {limit:,} characters.") from None
