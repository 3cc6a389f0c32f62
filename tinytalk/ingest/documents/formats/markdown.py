"""Markdown, with its front matter and its tables."""

import re
from collections.abc import Iterator, Sequence

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from tinytalk.errors import TinyTalkError
from tinytalk.ingest.documents.formats.blocks import DEEPEST, Block, BlockKind, Contents
from tinytalk.ingest.documents.formats.layout import QUERIES, VARIABLE, asks_for_an_entry
from tinytalk.ingest.documents.formats.tables import row_block
from tinytalk.retrieve.markdown import visible

_LONGEST_FRONT_MATTER = 8000
"""A longer one is read as ordinary text, since YAML's aliases can multiply its size."""
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\Z)", re.S)
_ITALICS = re.compile(r"([*_])(?![\s*_])((?:(?!\1).)+)\1", re.S)
_STUCK_MARK = re.compile(r"^( {0,20}(?:#{1,6}|[-*+]))\xa0", re.M)
"""A no-break space, as from a web page, would leave a heading or a bullet as plain text."""
_TAG = re.compile(r"<[^<>]*>")


def read_markdown(source: str) -> Contents:
    source = _STUCK_MARK.sub(r"\1 ", visible(source))
    properties, body = split_properties(source)
    tokens = MarkdownIt("commonmark", {"maxNesting": DEEPEST + 2}).enable(["table", "strikethrough"]).parse(body)
    if any(token.level >= DEEPEST for token in tokens):
        raise TinyTalkError(f"it is nested more than {DEEPEST} levels deep. Flatten its lists and quotations.")
    return Contents(source.strip(), (*properties, *_blocks(tokens)))


def split_properties(source: str) -> tuple[list[Block], str]:
    """The body keeps its line numbers."""
    if not (front := _FRONT_MATTER.match(source, 0, _LONGEST_FRONT_MATTER)):
        return [], source
    try:
        # BaseLoader leaves every value as it was written: 01234 and 12:30 are not numbers here.
        table = yaml.load(VARIABLE.sub("", front[1]), yaml.BaseLoader) or {}
    except yaml.YAMLError:
        table = None
    if not isinstance(table, dict):
        return [], source
    found = []
    for name, value in table.items():
        values = [item for item in (value if isinstance(value, list) else [value]) if item and isinstance(item, str)]
        if values:
            found.append(Block(BlockKind.PROPERTY, f"{name}: {', '.join(dict.fromkeys(values))}"))
    return found, "\n" * front[0].count("\n") + source[front.end() :]


def plain_text(inline: Token) -> str:
    parts, struck = [], False
    for child in inline.children or ():
        if child.type in ("s_open", "s_close"):
            struck = child.type == "s_open"
        elif child.type.endswith("break") or (child.type == "html_inline" and child.content.startswith("<br")):
            parts.append("\n")
        elif child.type in ("text", "code_inline") and not struck:
            parts.append(child.content)
    return "".join(parts)


def in_italics(line: str) -> str:
    """The words of a line of Markdown that is all in italics. Of any other line, nothing."""
    return found[2] if (found := _ITALICS.fullmatch(line)) else ""


def _blocks(tokens: Sequence[Token]) -> Iterator[Block]:
    columns: list[str] = []
    cells: list[str] = []
    line = lists = 0
    for at, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else line
        opened = tokens[at - 1]
        if token.type == "inline" and opened.type == "heading_open":
            yield Block(BlockKind.HEADING, plain_text(token), int(opened.tag[1]), line)
        elif token.type == "inline" and opened.type in ("th_open", "td_open"):
            cells.append(plain_text(token))
        elif token.type == "tr_close" and tokens[at + 1].type == "thead_close":
            columns, cells = cells, []
        elif token.type == "tr_close":
            yield row_block(columns, cells, line, lists)
            cells = []
        elif token.tag in ("ul", "ol"):
            lists += token.nesting
        elif token.type in ("fence", "code_block"):
            yield Block(
                BlockKind.ASIDE if token.info.strip() in QUERIES else BlockKind.CODE, token.content, lists, line
            )
        elif token.type in ("inline", "html_block"):
            text = plain_text(token) if token.type == "inline" else _TAG.sub(" ", token.content)
            hint = asks_for_an_entry(in_italics(token.content))
            yield Block(BlockKind.ASIDE if hint else BlockKind.PARAGRAPH, text, lists, line)
