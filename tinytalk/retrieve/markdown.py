"""A memory's Markdown as passages to search, and as the things that it points to."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from tinytalk.language.sentences import sentence_spans

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

PASSAGE_LENGTH = 600
"""In characters. A longer note is split, and only the parts that apply are sent."""

_LONGEST_HEADING = 160
_MAY_BE_MARKED = re.compile(r"[\[`*_#<>&\\/@|\n]|\(\)|\.\w|[a-z][A-Z]| (?:module|package|crate|class|function)")
_WIKILINK = re.compile(r"!?\[\[([^\[\]|#^\n]{0,200})[^\[\]|\n]{0,200}(?:\|([^\[\]\n]{0,200}))?\]\]")
_TAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]{0,80})")
_CODE_WORD = re.compile(r"(?<![\w./@:-])[\w./@:-]{2,200}(?:\(\)| (?:module|package|crate|class|function)\b)?")
_LOOKS_LIKE_CODE = re.compile(r"\(\)$| |\w_\w|[a-z][A-Z]|\w\w\.[A-Za-z]|\w/|::|^@")
_SCHEME = re.compile(r"[A-Za-z][\w+.-]*:")
_HTML_TAG = re.compile(r"<[^<>]{0,400}>")
_CODE_OR_COMMENT = re.compile(
    r"(?P<code>^[ \t>]{0,20}(?P<fence>`{3,}+|~{3,}+)[^`\n]*$.*?(?:^[ \t>]{0,20}(?P=fence)|\Z)|`[^`\n]{1,400}`)"
    r"|%%.*?%%|^%%.*|<!--.*?(?:-->|\Z)|data:[\w/+.-]{1,60};base64,[\w+/=]+",
    re.M | re.S,
)
_A_DRAWING = re.compile(r"\A\s*---\n(?:.*\n){0,50}?excalidraw-plugin:")
_DRAWING_DATA = re.compile(
    r"^#{1,2} (?:Drawing|Embedded [Ff]iles|Element Links)[ \t]*$(?s:.*?)(?=^#{1,2} |\Z)| \^[\w-]{8}$"
    r"|^(?:%%|#{1,2} (?:Excalidraw Data|Text Elements)|==⚠.*|excalidraw-[\w-]+:.*)[ \t]*$",
    re.M,
)


class Passage(NamedTuple):
    plain: str
    """What is searched: the words without their markup."""
    shown: str | None = None
    """What is sent, or None for the whole memory."""


class Note(NamedTuple):
    passages: tuple[Passage, ...]
    links: tuple[tuple[str, int], ...] = ()
    """Each target as it was written, with the number of the passage that holds the link."""
    tags: tuple[str, ...] = ()
    code: tuple[str, ...] = ()


class _Block(NamedTuple):
    heading: str
    source: str
    plain: str
    links: list[str]


def visible(source: str) -> str:
    """Without comments, embedded images and a drawing's data. Every line keeps its number."""

    def blank(found: re.Match[str]) -> str:
        return found[0] if found.lastgroup == "code" else "\n" * found[0].count("\n")

    if _A_DRAWING.match(source):
        # Excalidraw may put the words of a drawing inside the comment that hides its data.
        source = _DRAWING_DATA.sub(blank, source)
    return _CODE_OR_COMMENT.sub(blank, source)


def is_plain(text: str) -> bool:
    """Most memories are one unmarked sentence, and need no parser."""
    return len(text) <= PASSAGE_LENGTH and not _MAY_BE_MARKED.search(text)


def code_words(text: str) -> list[str]:
    """Names that look like code even without backticks: charge(), max_retries, billing/ledger.py, the ledger module."""
    found = (match[0].rstrip(".:") for match in _CODE_WORD.finditer(text))
    return [word.split()[0].removesuffix("()") for word in found if _LOOKS_LIKE_CODE.search(word) and "//" not in word]


def read_note(text: str) -> Note:
    if is_plain(text):
        return Note((Passage(text),))
    tags: list[str] = []
    code: list[str] = []
    blocks = list(_blocks(text, tags, code))
    groups = _group(blocks) if len(text) > PASSAGE_LENGTH else [blocks]
    passages = tuple(_passage(group, whole=len(groups) == 1) for group in groups)
    links = ((link, at) for at, group in enumerate(groups) for block in group for link in block.links)
    return Note(passages, tuple(dict.fromkeys(links)), tuple(dict.fromkeys(tags)), tuple(dict.fromkeys(code)))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Inline markup is parsed piece by piece, which also bounds the time that a pathological paragraph can take.
    return MarkdownIt("commonmark", {"maxNesting": 100}).disable("inline")


@cache
def _inline_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False})


def _blocks(text: str, tags: list[str], code: list[str]) -> Iterator[_Block]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n")
    references: dict[str, object] = {}
    tokens = _parser().parse(text, references)
    headings: dict[str, str] = {}
    bare_heading = None
    for at, token in enumerate(tokens):
        if token.type not in ("inline", "fence", "code_block", "html_block") or not token.map:
            continue
        source = "\n".join(lines[token.map[0] : token.map[1]])
        is_heading = tokens[at - 1].type == "heading_open" and len(source) <= _LONGEST_HEADING
        for piece in _pieces(source):
            links: list[str] = []
            if token.type == "inline":
                parsed = _inline_parser().parseInline(token.content if piece is source else piece, references)
                plain = _read_inline(parsed[0].children or [], links, tags, code)
            else:
                plain = _HTML_TAG.sub(" ", piece) if token.type == "html_block" else piece
            if is_heading:
                level = tokens[at - 1].tag
                if bare_heading and level <= max(headings):
                    yield bare_heading
                headings = {tag: words for tag, words in headings.items() if tag < level} | {level: plain}
                bare_heading = _Block(" › ".join(headings.values()), "", "", links)
            else:
                links += bare_heading.links if bare_heading else []
                bare_heading = None
                yield _Block(" › ".join(headings.values()), piece, plain, links)
    if bare_heading:
        yield bare_heading


def _read_inline(children: "list[Token]", links: list[str], tags: list[str], code: list[str]) -> str:
    def unlink(match: re.Match[str]) -> str:
        if target := match[1].strip().rstrip("\\"):
            links.append(target)
        return match[2] or ("" if match[0].startswith("!") else match[1])

    parts = []
    for child in children:
        if child.type == "code_inline":
            code += [child.content.removesuffix("()")] if " " not in child.content else code_words(child.content)
            parts.append(child.content)
        elif child.type == "link_open":
            target = unquote(str(child.attrs["href"])).partition("#")[0]
            links += [target] if target and not _SCHEME.match(target) else []
        elif child.type in ("text", "image"):
            words = _WIKILINK.sub(unlink, child.content)
            tags += [tag.casefold() for tag in _TAG.findall(words)]
            code += code_words(words)
            parts.append(words)
        elif child.type in ("softbreak", "hardbreak"):
            parts.append(" ")
    return "".join(parts)


def _pieces(source: str) -> Iterator[str]:
    """A block that is longer than a passage, split between sentences or lines where it has any."""
    if len(source) <= PASSAGE_LENGTH:
        yield source
        return
    start = end = 0
    for boundary in [first for first, _ in sentence_spans(source)[1:]] + [len(source)]:
        if boundary - start > PASSAGE_LENGTH and end > start:
            yield source[start:end].rstrip()
            start = end
        while boundary - start > PASSAGE_LENGTH:
            space = source.rfind(" ", start + 1, start + PASSAGE_LENGTH)
            cut = space + 1 if space > 0 else start + PASSAGE_LENGTH
            yield source[start:cut].rstrip()
            start = cut
        end = boundary
    if source[start:].strip():
        yield source[start:]


def _group(blocks: list[_Block]) -> list[list[_Block]]:
    groups: list[list[_Block]] = [[]]
    length = 0
    for block in blocks:
        if groups[-1] and (block.heading != groups[-1][0].heading or length + len(block.source) > PASSAGE_LENGTH):
            groups.append([])
            length = 0
        groups[-1].append(block)
        length += len(block.source)
    return groups


def _passage(group: list[_Block], *, whole: bool) -> Passage:
    headings = list(dict.fromkeys(block.heading for block in group if block.heading))
    plain = " ".join([*(f"{heading}:" for heading in headings), *(block.plain for block in group if block.plain)])
    shown = "\n".join([*(f"{heading}:" for heading in headings), *(block.source for block in group if block.source)])
    return Passage(plain, None if whole else shown)
