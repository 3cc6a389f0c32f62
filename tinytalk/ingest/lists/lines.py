"""A list of memories as text: copied from an assistant's memory page, or kept as MEMORY.md or USER.md."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum, auto
from functools import cached_property
from itertools import zip_longest

from markdown_it import MarkdownIt

from tinytalk.ingest.documents.formats.layout import (
    QUERIES,
    asks_for_an_entry,
    is_blank,
    states_a_fact,
    without_variables,
)
from tinytalk.ingest.documents.formats.markdown import in_italics, plain_text, split_properties
from tinytalk.ingest.documents.formats.plain import without_colours
from tinytalk.ingest.documents.formats.tables import row_block
from tinytalk.language.dates import read_moment
from tinytalk.language.phrases import common_words, hard_facts
from tinytalk.language.sentences import sentences
from tinytalk.language.third_person import is_about_the_person, only_frames_a_list, standalone_parts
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
_AN_EMPTY_FIELD = re.compile(r"[^:]{1,40}:")
_A_QUESTION = re.compile(r"(?:what|who|where|when|why|how|which)\b[^.:]{0,300}\?", re.I)
_A_RULE = re.compile(r"(?:always|never|do not|don['’]t|avoid)\b", re.I)
_YOU = re.compile(r"\byou\b", re.I)
_OWN_SUBJECT = re.compile(r"(?:I|My|(?:The u|U)ser)\b")
_LEAD_IN, _ITEM = 9, 10
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("strikethrough")


class EntryForm(Enum):
    LINE = auto()
    CODE = auto()
    SUMMARY = auto()
    """A paragraph, in which each sentence is a memory."""
    GRAPH = auto()
    """About one of many named things, none of which need be the person."""
    CONTACT = auto()
    """From an address book. Its door code or "call tomorrow" is not the person's own, nor said today."""
    YEARLY = auto()
    """A contact's birthday or anniversary."""


@dataclass(frozen=True)
class ListEntry:
    text: str
    place: str
    under: tuple[str, ...] = ()
    """Its headings, and the items that it is nested in, outermost first."""
    saved: datetime | None = None
    project: str | None = None
    form: EntryForm = EntryForm.LINE
    points: tuple[str, ...] = ()
    """Its sub-points, as lines of a Markdown list."""
    private: bool = False

    @property
    def whole(self) -> str:
        return "\n".join([self.text, *self.points])


def read_lines(source: str, notes: list[str]) -> list[ListEntry]:
    """A line is a memory, unless it is a heading, a sub-point, a date for what follows, or part of the page."""
    lines = split_properties(visible(without_colours(source).replace("\0", "")))[1].split("\n")
    items = list(_with_their_points(list(_without_the_page(list(_items(lines)), lines, notes))))
    outline: list[tuple[int, str]] = []
    entries: list[ListEntry] = []
    dated: datetime | None = None
    for item, following in zip_longest(items, items[1:]):
        text, saved = _without_date(item.words, item.line, notes)
        rank = _rank(item, following, text)
        # Headings rank from 1, and items from 10 by how far they are indented. A plain line ends a list.
        depth = _LEAD_IN if not (item.marker or item.indent or item.code) else _ITEM + item.indent
        outline = [entry for entry in outline if entry[0] < (rank or depth)]
        under = tuple(words for _, words in outline if words)
        if not text:
            dated = saved
        elif rank:
            outline.append((rank, without_variables(text).rstrip(": ")))
            dated = dated if rank >= _ITEM else saved
            if states_a_fact(text) and _heads_nothing(rank, following):
                entries.append(ListEntry(text, f"line {item.line}", under, saved))
        elif any(map(str.isalnum, text)) and (item.points or not _AN_EMPTY_FIELD.fullmatch(text)):
            form = EntryForm.CODE if item.code else EntryForm.LINE
            entries.append(ListEntry(text, f"line {item.line}", under, saved or dated, form=form, points=item.points))
            outline.append((_ITEM + item.indent, text.rstrip(".: ")))
    return entries


@dataclass(frozen=True)
class _Item:
    line: int
    indent: int
    text: str
    marker: str = ""
    """Its bullet or its number."""
    code: str = ""
    """The language, if it is a block of code."""
    points: tuple[str, ...] = ()

    @cached_property
    def heading(self) -> re.Match[str] | None:
        return _HEADING.fullmatch(self.text) if len(self.text) < 200 else None

    @cached_property
    def words(self) -> str:
        if self.code:
            return self.text
        if not (heading := self.heading):
            return _without_markup(self.text)
        return _without_markup((heading[2] or heading[4] or "") + ":" * self.text.rstrip("*_").endswith(":"))


def _without_the_page(items: Sequence[_Item], lines: Sequence[str], notes: list[str]) -> Iterator[_Item]:
    """Leaves out, and names, what came along from the page or the template that the list was in."""
    hints = {item.line for item in items if _is_a_hint(item)}
    # A template may sign off below a last rule, with advice to whoever fills it in.
    signs_off = hints and items[-1].line > (rule := _last_rule(lines)) > 0 and items[-2:][0].line <= rule
    if signs_off and not items[-1].marker and _YOU.search(items[-1].words) and _tells_nothing(items[-1].words):
        hints.add(items[-1].line)
    for item in items:
        if item.line in hints:
            notes.append(f"line {item.line} was left out, as a template's hint or blank: {quoted(item.words)}.")
        elif not item.marker and only_frames_a_list(item.words):
            notes.append(f"line {item.line} was left out, as part of the page around the list: {quoted(item.words)}.")
        else:
            yield item


def _last_rule(lines: Sequence[str]) -> int:
    return max((number for number, line in enumerate(lines, 1) if line.strip() in ("---", "***", "___")), default=0)


def _is_a_hint(item: _Item) -> bool:
    if item.code or item.text.startswith("#"):
        return item.code in QUERIES
    italics = in_italics(item.text)
    remark = not item.marker and italics.endswith((".", "!")) and _tells_nothing(italics)
    return remark or asks_for_an_entry(italics) or is_blank(item.words) or bool(_A_QUESTION.fullmatch(item.words))


def _tells_nothing(text: str) -> bool:
    named = any(hard_facts(sentence, common_words([sentence.lower()])) for sentence in sentences(text))
    return not (named or _A_RULE.match(text) or standalone_parts(text)[0].startswith(("I ", "My ")))


def _with_their_points(items: Sequence[_Item]) -> Iterator[_Item]:
    at = 0
    while at < len(items):
        item, end = items[at], at + 1
        if end < len(items) and _takes_points(item, items[end]):
            while end < len(items) and _is_under(item, items[end], items[at + 1]):
                end += 1
        points = (_as_a_point(point, items[at + 1].indent) for point in items[at + 1 : end])
        yield replace(item, points=tuple(points)) if end > at + 1 else item
        at = end


def _takes_points(item: _Item, first: _Item) -> bool:
    """A statement keeps its sub-points. A name or a topic is only their heading, and each is a memory under it."""
    if item.code or item.text.startswith("#") or not _is_under(item, first, first) or _OWN_SUBJECT.match(first.words):
        return False
    if not (text := _without_date(item.words, item.line, [])[0]):
        return False
    if standalone_parts(text)[0].startswith("I "):
        return True
    a_topic = item.heading or len(text.split()) < 3 or (len(text.split()) < 5 and not item.marker)
    return first.indent > item.indent and not (a_topic or is_about_the_person(text))


def _is_under(item: _Item, other: _Item, first: _Item) -> bool:
    """Copying from a page loses the indents, and leaves a colon with a list of another sort below it."""
    if other.code or other.text.startswith("#"):
        return False
    listed = first.indent == item.indent and _sort_of(other) == _sort_of(first) not in ("", _sort_of(item))
    return other.indent > item.indent or (listed and item.words.endswith(":"))


def _sort_of(item: _Item) -> str:
    return re.sub(r"\d+", "1", item.marker)


def _as_a_point(item: _Item, margin: int) -> str:
    marker = item.marker if item.marker[:1].isdigit() else "-"
    return f"{' ' * (item.indent - margin)}{marker} {item.words}"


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
    if item.marker or item.code or held.code or not above or above.startswith("#") or len(held.text) > 10_000:
        return False
    unfinished = len(above) >= _WRAPPED_FROM and not above.endswith((".", "!", "?"))
    return (held.marker != "" and item.indent > held.indent) or (unfinished and item.text[0].islower())


def _lines(lines: Sequence[str]) -> Iterator[_Item]:
    """Assistants hand their list over in a code block, so only one that names a programming language is code."""
    code: list[str] | None = None
    language, columns = "", list[str]()
    for number, written in enumerate(lines, 1):
        line, indent = written.strip(), len(written.expandtabs(4)) - len(written.expandtabs(4).lstrip())
        fence = _FENCE.fullmatch(line)
        if code is not None and (fence or number == len(lines)):
            code += [] if fence else [written]
            yield _Item(number - len(code), indent, "\n".join(code).strip("\n"), code=language)
            code = None
        elif code is not None:
            code.append(written)
        elif fence:
            language = fence[1].lower()
            code = None if language in ("", "text", "txt", "plaintext", "markdown", "md") else []
        elif line.startswith("|") and not _TABLE_RULE.fullmatch(line[:400]):
            cells = [cell.strip() for cell in line.strip("|").split("|")]
            if _TABLE_RULE.fullmatch("".join(lines[number : number + 1])[:400]):
                columns = cells
            else:
                row = row_block(cells[:1], cells[1:]) if len(cells) == 2 else row_block(columns, cells)
                yield _Item(number, indent, row.text.replace("\n", "; "), "|")
        elif any(map(str.isalnum, line)) and (bullet := _BULLET.match(line)) and line[bullet.end() :]:
            yield _Item(
                number, indent, line[bullet.end() :], re.sub(r"\[.\]", "", bullet[0]).strip() or "-" * bool(bullet[0])
            )


def _without_markup(written: str) -> str:
    """Only what is plainly Markdown goes, since a star or a backslash may be part of a password."""
    marked = re.search(r"(?:^|\s)(?:\*\*|__(?!_)|~~|`|[*_]\(|\[[^\[\]]{1,200}\]\()", written) or in_italics(written)
    return " ".join(
        (plain_text(_PARSER.parseInline(written)[0]) if marked and len(written) < 10_000 else written).split()
    )


def _rank(item: _Item, following: _Item | None, text: str) -> int:
    """Zero unless it is a heading."""
    if (heading := item.heading) and heading[1]:
        return len(heading[1])
    if following is None or item.code or item.points or text.endswith((".", "!", "?")):
        return 0
    if len(text) > 60 and not (text.endswith(":") and following.marker):
        return 0
    if item.marker:
        names = heading or text.endswith(":") or len(text.split()) < 3 or is_about_the_person(text)
        return _ITEM + item.indent if following.indent > item.indent and names else 0
    if heading:
        return 8 if heading[3] in ("*", "_") else 7
    return _rank_of_a_plain_line(item, following, text)


def _rank_of_a_plain_line(item: _Item, following: _Item, text: str) -> int:
    """With no mark of its own, only its wording and the next line can show it to be a heading."""
    if following.marker:
        leads_in = text.endswith(":") or (": " not in text and (len(text.split()) <= 4 or states_a_fact(text)))
        return _LEAD_IN if leads_in else 0
    labels = text.endswith(":") and (following.indent > item.indent or ": " not in following.text[:40])
    return 7 if labels or (":" not in text and is_about_the_person(text)) else 0


def _heads_nothing(rank: int, following: _Item | None) -> bool:
    return following is None or 0 < len((following.heading and following.heading[1]) or "") <= rank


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
