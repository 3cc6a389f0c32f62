"""A list of memories as text: copied from an assistant's memory page, or kept as MEMORY.md or USER.md."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum, auto
from itertools import zip_longest

from markdown_it import MarkdownIt

from tinytalk.ingest.documents.formats.markdown import plain_text, split_properties
from tinytalk.ingest.documents.formats.plain import without_colours
from tinytalk.ingest.documents.formats.tables import row_block
from tinytalk.language.dates import read_moment
from tinytalk.language.third_person import is_about_the_person, only_frames_a_list
from tinytalk.language.vocabulary import MONTHS, any_of
from tinytalk.retrieve.markdown import visible
from tinytalk.text import quoted

_FIRST_ASSISTANT_MEMORY = 2022
"""A line that opens with an earlier date tells of that day, and was not saved on it."""
_WRAPPED_FROM = 60
_BULLET = re.compile(r"(?:>\s*)*(?:[-*+–—]\s+|[•▪◦·●‣]\s*|\(?\d{1,4}[.)]\s+)?(?:\[[ xX]\]\s+)?")
_HEADING = re.compile(r"(#{1,6})\s+(.*?)[\s#]*|(\*\*|__|\*|_)([^*_]{1,60}?):?\3:?")
_FENCE = re.compile(r"(?:`{3,}|~{3,})\s*(\w*)")
_TABLE_RULE = re.compile(r"\|?[\s:|]*-{3}[-\s:|]*")
_MONTH = rf"{any_of(MONTHS)}\.?"
_DATE = (
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{4}}|\d\d?(?:st|nd|rd|th)? {_MONTH},? \d{{4}}"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}})(?:[ T]\d\d?:\d\d(?::\d\d)?(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?)?"
)
_SAVED = r"(?:(?:last )?(?:saved|added|updated|created|noted|remembered)(?: on)?:? )"
_UNDATED = r"(?:unknown|undated|no date|n/a|date (?:unknown|not available|unavailable))"
_DATES = (
    re.compile(rf"^[\[(]{_SAVED}?(?:(?P<date>{_DATE})|{_UNDATED})[\])]\s*[-–—.:|]?\s*", re.I),
    re.compile(rf"^{_SAVED}?(?P<date>{_DATE})(?:\s*[-–—.:|]\s+|\t|\s*$|\s+(?=(?-i:[A-Z])))", re.I),
    re.compile(rf"(?:\s[-–—|] |\s[(\[]|(?<=\.) ){_SAVED}(?P<date>{_DATE})[\])]?\.?$", re.I),
    re.compile(rf"(?:\s\[|(?<=\.) \()(?P<date>{_DATE})[\])]$", re.I),
)
_A_BLANK_TO_FILL = re.compile(r"[^:]{1,40}:\s*(?:[_*]?\([^()]*\)[_*]?|[-–—?]*)|[_*]\(.*\)[_*]")


class EntryForm(Enum):
    LINE = auto()
    CODE = auto()
    SUMMARY = auto()
    """A paragraph, in which each sentence is a memory."""
    GRAPH = auto()
    """About one of many named things, none of which need be the person."""


@dataclass(frozen=True)
class ListEntry:
    text: str
    place: str
    under: tuple[str, ...] = ()
    """Its headings, and the items that it is nested in, outermost first."""
    saved: datetime | None = None
    project: str | None = None
    form: EntryForm = EntryForm.LINE


def read_lines(source: str, notes: list[str]) -> list[ListEntry]:
    """A line is a memory, unless it is a heading, a date for what follows, or the rest of a wrapped line."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("strikethrough")
    items = list(_items(split_properties(visible(without_colours(source).replace("\0", "")))[1].split("\n")))
    outline: list[tuple[int, str]] = []
    entries: list[ListEntry] = []
    dated: datetime | None = None
    for item, following in zip_longest(items, items[1:]):
        heading = _HEADING.fullmatch(item.text) if len(item.text) < 200 else None
        written = (
            (heading[2] or heading[4] or "") + ":" * item.text.rstrip("*_").endswith(":") if heading else item.text
        )
        text = written if item.code else _without_markup(written, parser)
        text, saved = _without_date(text, item.line, notes)
        rank = _rank(item, following, text, heading)
        # Headings rank from 1, and items from 10 by how far they are indented.
        outline = [entry for entry in outline if entry[0] < (rank or 10 + item.indent)]
        if not item.bulleted and only_frames_a_list(text):
            notes.append(f"line {item.line} was left out, as part of the page around the list: {quoted(text)}.")
        elif not text:
            dated = saved
        elif rank:
            outline.append((rank, text.rstrip(": ")))
            dated = dated if rank >= 10 else saved
        elif any(map(str.isalnum, text)) and not _A_BLANK_TO_FILL.fullmatch(text):
            under, form = tuple(words for _, words in outline), EntryForm.CODE if item.code else EntryForm.LINE
            entries.append(ListEntry(text, f"line {item.line}", under, saved or dated, form=form))
            outline.append((10 + item.indent, text.rstrip(". ")))
    return entries


@dataclass(frozen=True)
class _Item:
    line: int
    indent: int
    text: str
    bulleted: bool = False
    code: bool = False


def _items(lines: Sequence[str]) -> Iterator[_Item]:
    held: _Item | None = None
    for item in _lines(lines):
        if held and _continues(held, item, lines):
            held = replace(held, text=f"{held.text} {item.text}")
            continue
        if held:
            yield held
        held = item
    if held:
        yield held


def _continues(held: _Item, item: _Item, lines: Sequence[str]) -> bool:
    above = lines[item.line - 2].strip()
    if item.bulleted or item.code or held.code or not above or above.startswith("#") or len(held.text) > 10_000:
        return False
    unfinished = len(above) >= _WRAPPED_FROM and not above.endswith((".", "!", "?"))
    return (held.bulleted and item.indent > held.indent) or (unfinished and item.text[0].islower())


def _lines(lines: Sequence[str]) -> Iterator[_Item]:
    """Assistants hand their list over in a code block, so only one that names a programming language is code."""
    code: list[str] | None = None
    columns: list[str] = []
    for number, written in enumerate(lines, 1):
        line, indent = written.strip(), len(written.expandtabs(4)) - len(written.expandtabs(4).lstrip())
        fence = _FENCE.fullmatch(line)
        if code is not None and (fence or number == len(lines)):
            code += [] if fence else [written]
            yield _Item(number - len(code), indent, "\n".join(code).strip("\n"), code=True)
            code = None
        elif code is not None:
            code.append(written)
        elif fence:
            code = None if fence[1].lower() in ("", "text", "txt", "plaintext", "markdown", "md") else []
        elif line.startswith("|") and not _TABLE_RULE.fullmatch(line[:400]):
            cells = [cell.strip() for cell in line.strip("|").split("|")]
            if _TABLE_RULE.fullmatch("".join(lines[number : number + 1])[:400]):
                columns = cells
            else:
                row = row_block(cells[:1], cells[1:]) if len(cells) == 2 else row_block(columns, cells)
                yield _Item(number, indent, row.text.replace("\n", "; "), bulleted=True)
        elif any(map(str.isalnum, line)) and (bullet := _BULLET.match(line)) and line[bullet.end() :]:
            yield _Item(number, indent, line[bullet.end() :], bool(bullet[0]))


def _without_markup(written: str, parser: MarkdownIt) -> str:
    """Only what is plainly Markdown goes, since a star or a backslash may be part of a password."""
    marked = re.search(r"(?:^|\s)(?:\*\*|__|~~|`|[*_]\(|\[[^\[\]]{1,200}\]\()", written) and len(written) < 10_000
    return " ".join((plain_text(parser.parseInline(written)[0]) if marked else written).split())


def _rank(item: _Item, following: _Item | None, text: str, heading: re.Match[str] | None) -> int:
    """Zero unless it is a heading."""
    if heading and heading[1]:
        return len(heading[1])
    if following is None or item.code or len(text) > 60 or text.endswith((".", "!", "?")):
        return 0
    nests = following.indent > item.indent
    if item.bulleted:
        return 10 + item.indent if nests and (heading or text.endswith(":") or len(text.split()) < 3) else 0
    if heading:
        return 8 if heading[3] in ("*", "_") else 7
    return 7 if _introduces(text, following, nests=nests) else 0


def _introduces(text: str, following: _Item, *, nests: bool) -> bool:
    labels = text.endswith(":") and (following.bulleted or nests or ": " not in following.text[:40])
    opens_a_list = following.bulleted and len(text.split()) <= 4 and ": " not in text
    return labels or opens_a_list or (":" not in text and is_about_the_person(text))


def _without_date(text: str, line: int, notes: list[str]) -> tuple[str, datetime | None]:
    """The day on which the other assistant saved it. One that could be read in two ways stays in the text."""
    found = next(filter(None, (pattern.search(text) for pattern in _DATES)), None)
    if found is None:
        return text, None
    rest = f"{text[: found.start()]}{text[found.end() :]}".strip()
    try:
        saved = read_moment(found["date"]) if found["date"] else None
    except ValueError as cause:
        notes.append(f"line {line}: its date was kept as text: {cause}.")
        return f"{rest} ({found['date']})".strip(), None
    if saved and (saved.year < _FIRST_ASSISTANT_MEMORY or saved.date() > datetime.now().astimezone().date()):
        return text, None
    return rest, saved
