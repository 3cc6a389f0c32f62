"""Plain text of any length, wrapped, drawing only the lines in view."""

import re
from collections.abc import Callable, Iterator

from rich.cells import cell_len, chop_cells
from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from tinytalk.text import printable


class Pager(ScrollView, can_focus=True):
    def __init__(self, text: str = "", style_of: Callable[[str], str] = lambda _: "") -> None:
        super().__init__()
        self._text = text
        self._style_of = style_of
        self._wrapped: list[tuple[str, str]] = []
        self._width = 0

    def show(self, text: str, from_line: str = "") -> None:
        """Scrolled to the first line that starts with `from_line`."""
        if text != self._text:
            self._text = text
            self._wrap()
            row = next((at for at, (_, line) in enumerate(self._wrapped) if line.startswith(from_line)), 0)
            self.call_after_refresh(self.scroll_to, y=row, animate=False)

    def on_resize(self) -> None:
        if self._width != self._room():
            self._wrap()

    def _room(self) -> int:
        return max(self.size.width - self.styles.scrollbar_size_vertical, 2) if self.size.width else 0

    def _wrap(self) -> None:
        self._width = self._room()
        lines = printable(self._text).expandtabs(4).split("\n") if self._width else []
        self._wrapped = [(piece, line) for line in lines for piece in _pieces(line, self._width)]
        self.virtual_size = Size(0, len(self._wrapped))
        self.refresh()

    def render_line(self, y: int) -> Strip:
        row = self.scroll_offset.y + y
        if row >= len(self._wrapped):
            return Strip.blank(self.size.width, self.rich_style)
        piece, line = self._wrapped[row]
        content = Content.styled(piece, self._style_of(line)).truncate(self._width, pad=True)
        return Visual.to_strips(self, content, self._width, 1, self.visual_style, apply_selection=False)[0]


def _pieces(line: str, width: int) -> Iterator[str]:
    for piece in re.findall(rf".{{1,{width}}}(?: |$)|.{{1,{width}}}", line) or [""]:
        if piece.isascii() or cell_len(piece.rstrip()) <= width:
            yield piece
        else:
            yield from chop_cells(piece, width)
