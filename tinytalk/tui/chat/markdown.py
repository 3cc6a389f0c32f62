"""Markdown, set as styled lines of a given width."""

from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from textual.content import Content
from textual.highlight import highlight

from tinytalk.tui.display import MUTED, plain

# With HTML off, "<name>" stays in the text.
_PARSER = MarkdownIt("gfm-like", {"html": False, "linkify": False})
_CODE = ("fence", "code_block")
_EMPHASIS = {"em": "italic", "strong": "bold", "s": "strike"}
_NARROWEST = 8
_RULE = "$foreground 25%"


def code_blocks(source: str) -> list[str]:
    return [token.content.rstrip("\n") for token in _PARSER.parse(source) if token.type in _CODE]


def set_blocks(source: str, width: int) -> list[tuple[int, list[Content]]]:
    """For each top-level block, the line of the source that it starts on, and its lines on screen."""
    return [
        (node.map[0] if node.map else 0, _block(node, width)) for node in SyntaxTreeNode(_PARSER.parse(source)).children
    ]


def _block(node: SyntaxTreeNode, width: int) -> list[Content]:
    width = max(width, _NARROWEST)
    match node.type:
        case "fence" | "code_block":
            return _code(node, width)
        case "bullet_list" | "ordered_list":
            return list(_list(node, width))
        case "blockquote":
            return [Content.assemble(("▌ ", _RULE), line) for line in _blocks(node.children, width - 2)]
        case "table":
            return list(_table(node, width))
        case "hr":
            return [Content.styled("─" * width, _RULE)]
        case "heading":
            return _inline(node).stylize_before("bold $text-primary").wrap(width)
        case _:
            return _inline(node).wrap(width)


def _blocks(nodes: Sequence[SyntaxTreeNode], width: int, *, tight: bool = False) -> Iterator[Content]:
    for number, node in enumerate(nodes):
        if number and not tight:
            yield Content()
        yield from _block(node, width)


def _inline(node: SyntaxTreeNode) -> Content:
    """Each piece is made printable here, since entities and autolinks decode to what was not in the source."""
    if node.type in ("softbreak", "hardbreak"):
        return Content("\n")
    if node.type == "code_inline":
        return plain(node.content, "$text-secondary")
    text = Content().join(map(_inline, node.children)) if node.children else plain(node.content)
    if node.type in ("link", "image"):
        address = plain(f" ({node.attrs.get('href') or node.attrs.get('src')})", MUTED)
        return text.stylize("underline") + ("" if node.markup == "autolink" else address)
    return text.stylize(_EMPHASIS[node.type]) if node.type in _EMPHASIS else text


def _code(node: SyntaxTreeNode, width: int) -> list[Content]:
    # Guessing a language would import every lexer, which takes a second.
    code = highlight(node.content.rstrip("\n").expandtabs(4), language=next(iter(node.info.split()), "text"))
    pieces = (piece for line in code.split("\n", allow_blank=True) for piece in line.fold(width - 2) or [line])
    return [(" " + piece).truncate(width, pad=True).stylize_before("on $surface") for piece in pieces]


def _list(node: SyntaxTreeNode, width: int) -> Iterator[Content]:
    first = int(node.attrs.get("start", 1))
    marks = [f"{first + n}. " if node.type == "ordered_list" else "• " for n in range(len(node.children))]
    indent = len(marks[-1])
    for mark, item in zip(marks, node.children, strict=True):
        lines = list(_blocks(item.children, width - indent, tight=True)) or [Content()]
        yield Content.assemble((mark.rjust(indent), "$text-primary"), lines[0])
        yield from (" " * indent + line for line in lines[1:])


def _table(node: SyntaxTreeNode, width: int) -> Iterator[Content]:
    rows = [[_inline(cell) for cell in row.children] for part in node.children for row in part.children]
    rows[0] = [cell.stylize("bold") for cell in rows[0]]
    widths = [max(2, *(min(cell.cell_length, width) for cell in column)) for column in zip(*rows, strict=True)]
    while sum(widths) + 2 * (len(widths) - 1) > width and max(widths) > 2:
        widths[widths.index(max(widths))] -= 1
    for number, row in enumerate(rows):
        cells = [cell.wrap(room) for cell, room in zip(row, widths, strict=True)]
        for y in range(max(map(len, cells))):
            parts = (cell[y] if y < len(cell) else Content() for cell in cells)
            line = Content("  ").join(part.truncate(room, pad=True) for part, room in zip(parts, widths, strict=True))
            yield from line.fold(width)
        if number == 0:
            yield Content.styled("─" * min(sum(widths) + 2 * (len(widths) - 1), width), _RULE)
