"""A document as its sentences, each with the headings that it stands under and its place."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from itertools import groupby

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from tinytalk.errors import TinyTalkError
from tinytalk.language.sentences import pieces, sentences

DEEPEST = 100
_LONGEST_SENTENCE = 600
_LONGEST_HEADING = 100
_LONGEST_FRONT_MATTER = 8000
"""A longer one is read as ordinary text, since YAML's aliases can multiply its size."""

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\Z)", re.S)
_BULLET = re.compile(r"(?:[-*•▪◦]|\d{1,3}[.)])\s+")
_SCRAP = re.compile(r"[^\s:]{1,30}(?: [^\s:]{1,30}){0,2}(?<![.!?。])")
_TAG = re.compile(r"<[^<>]*>")


def fingerprint(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=5).hexdigest()


@dataclass(frozen=True)
class Sentence:
    text: str
    headings: tuple[str, ...] = ()
    """Outermost first. The line that introduces a list counts as one."""
    place: str = ""
    """"line 12" or "page 3", where the format has such things."""
    block: int = 0
    """Shared by the sentences of one paragraph."""

    @cached_property
    def mark(self) -> str:
        """Stays the same when the sentence moves, so that only a change of words counts as a change."""
        return fingerprint(*self.headings[-2:], self.text)


def split_sentences(paragraph: str) -> list[str]:
    return [piece for sentence in sentences(" ".join(paragraph.split()), prose=True) for piece in _pieces(sentence)]


def _pieces(text: str) -> Iterator[str]:
    return (piece for piece in pieces(text, _LONGEST_SENTENCE) if any(map(str.isalnum, piece)))


def rejoin_cells(found: Iterable[Sentence]) -> Iterator[Sentence]:
    """A table that has lost its layout is a run of scraps. A bare figure means nothing apart from the rest."""
    for (scrap, _), group in groupby(found, lambda s: (bool(_SCRAP.fullmatch(s.text)), s.headings)):
        run = list(group)
        if scrap and not all(any(map(str.isalpha, sentence.text)) for sentence in run):
            yield from (replace(run[0], text=part) for part in _pieces("; ".join(sentence.text for sentence in run)))
        else:
            yield from run


def _heading(text: str) -> str:
    return textwrap.shorten(text[: 4 * _LONGEST_HEADING], _LONGEST_HEADING, placeholder="…").rstrip(":")


def _paragraphs(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Lines that were only wrapped are joined. A short line, or one before a bullet, was ended on purpose."""
    width = min(max(map(len, lines), default=0), 100)
    start, held = 0, list[str]()
    for number, written in enumerate(lines):
        line = written.strip()
        bullet = _BULLET.match(line)
        if held:
            last = held[-1]
            labelled = ": " in line[:30] and ": " in last[:30]
            short = len(last) + len(line.partition(" ")[0]) < max(0.7 * width, 40)
            if not line or bullet or ((short or labelled) and not line[0].islower()):
                yield start, " ".join(held)
                held = []
        if line:
            start = start if held else number
            held.append(line[bullet.end() :] if bullet else line)
    if held:
        yield start, " ".join(held)


def from_plain(pages: Sequence[str], *, paged: bool = False) -> list[Sentence]:
    """Text with no markup, where a heading is a short line with no full stop and no figure, above some prose."""
    paragraphs = [
        (f"page {page}" if paged else f"line {line + 1}", text)
        for page, content in enumerate(pages, 1)
        for line, text in _paragraphs(content.split("\n"))
        if any(letter.isalnum() for letter in text)
    ]
    found: list[Sentence] = []
    headings: tuple[str, ...] = ()
    for block, (place, text) in enumerate(paragraphs):
        following = paragraphs[block + 1][1] if block + 1 < len(paragraphs) else ""
        if re.fullmatch(r"[^\W\d](?:[^\d.!?:;,。]){0,50}:?", text) and (
            text.endswith(":") or (len(text.split()) <= 5 and following.endswith((".", "。")))
        ):
            headings = (_heading(text),)
        else:
            found += [Sentence(part, headings, place, block) for part in split_sentences(text)]
    return found


def from_markdown(source: str, *, title: str = "", numbered: bool = True) -> list[Sentence]:
    """`title` heads the properties in front matter. `numbered` is False for Markdown that came from a conversion."""
    properties, body = _properties(source, title)
    tokens = MarkdownIt("commonmark", {"maxNesting": DEEPEST + 2}).enable(["table", "strikethrough"]).parse(body)
    if any(token.level >= DEEPEST for token in tokens):
        raise TinyTalkError(f"it is nested more than {DEEPEST} levels deep. Flatten its lists and quotations.")
    found = properties + list(_walk(tokens))
    return found if numbered else [replace(sentence, place="") for sentence in found]


def _properties(source: str, title: str) -> tuple[list[Sentence], str]:
    if not (front := _FRONT_MATTER.match(source, 0, _LONGEST_FRONT_MATTER)):
        return [], source
    try:
        # BaseLoader leaves every value as it was written: 01234 and 12:30 are not numbers here.
        table = yaml.load(front[1], yaml.BaseLoader)
    except yaml.YAMLError:
        table = None
    if not isinstance(table, dict):
        return [], source
    found = []
    for name, value in table.items():
        values = [item for item in (value if isinstance(value, list) else [value]) if item and isinstance(item, str)]
        if values:
            found += [
                Sentence(part, (title,), "front matter", -1)
                for part in _pieces(f"{name}: {', '.join(dict.fromkeys(values))}")
            ]
    return found, "\n" * front[0].count("\n") + source[front.end() :]


def _plain(inline: Token) -> str:
    parts, struck = [], False
    for child in inline.children or ():
        if child.type in ("s_open", "s_close"):
            struck = child.type == "s_open"
        elif child.type.endswith("break") or (child.type == "html_inline" and child.content.startswith("<br")):
            parts.append("\n")
        elif child.type in ("text", "code_inline") and not struck:
            parts.append(child.content)
    return "".join(parts)


def _walk(tokens: Sequence[Token]) -> Iterator[Sentence]:
    outline: list[tuple[str, str]] = []
    lead_ins: list[str] = []
    columns: list[str] = []
    cells: list[str] = []
    line, last = 0, ""
    for block, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else line
        opened = tokens[block - 1]
        parts: list[tuple[int, str]] = []
        if token.type == "inline" and opened.type == "heading_open":
            outline = [*(entry for entry in outline if entry[0] < opened.tag), (opened.tag, _heading(_plain(token)))]
            last = ""
        elif token.type == "inline" and opened.type in ("th_open", "td_open"):
            cells.append(" ".join(_plain(token).split()))
        elif token.type == "tr_close" and tokens[block + 1].type == "thead_close":
            columns, cells = cells, []
        elif token.type == "tr_close":
            row = "; ".join(
                f"{name}: {cell}" if name else cell for name, cell in zip(columns, cells, strict=False) if cell
            )
            parts, cells = [(0, piece) for piece in _pieces(row)], []
        elif token.type in ("bullet_list_open", "ordered_list_open"):
            introduces = last.endswith(":") or (bool(lead_ins) and len(last) < _LONGEST_HEADING)
            lead_ins.append(_heading(last) if introduces else "")
        elif token.type in ("bullet_list_close", "ordered_list_close"):
            lead_ins.pop()
            last = ""
        elif token.type in ("fence", "code_block"):
            parts = [(0, piece) for piece in _pieces(token.content)]
        elif token.type in ("inline", "html_block"):
            text = _plain(token) if token.type == "inline" else _TAG.sub(" ", token.content)
            parts = [
                (at, part) for at, paragraph in _paragraphs(text.split("\n")) for part in split_sentences(paragraph)
            ]
        if parts:
            headings = tuple(filter(None, [*(text for _, text in outline), *lead_ins]))
            yield from (Sentence(part, headings, f"line {line + at}", block) for at, part in parts)
            last = parts[-1][1]
