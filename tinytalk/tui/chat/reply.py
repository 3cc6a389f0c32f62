"""A model's reply: one widget, which sets only its last block again as the reply grows.

Textual's Markdown makes four widgets of each list item, and mounts the whole list again for every piece that streams
in. That took a third of a core from the model.
"""

import time

from textual.content import Content
from textual.geometry import Region, Size
from textual.selection import Selection
from textual.strip import Strip
from textual.visual import Visual
from textual.widget import Widget

from tinytalk.text import printable
from tinytalk.tui.chat.markdown import set_blocks

_SPARE_LINES, _QUICK_GROWTH_S = 10, 1.0


class ReplyView(Widget):
    def __init__(self, text: str) -> None:
        super().__init__()
        self._source = printable(text)
        self._width = 0
        self._lines: list[Content] = []
        self._strips: dict[int, Strip] = {}
        self._last_block = (0, 0)
        """Where it starts: the line of the source, and the line on screen."""
        self._room, self._grew_at = 0, time.monotonic()

    def append(self, text: str) -> None:
        self._source += printable(text)
        height, top = len(self._lines), self._last_block[1]
        if self._width:
            self._set_from_last_block()
        if height and max(self._room, len(self._lines)) == max(self._room, height):
            self.refresh(Region(0, top, self._width, max(height, len(self._lines)) - top))
            return
        # A new height lays out the whole screen, at five times the cost of a frame. So a quick reply takes room ahead.
        quick, self._grew_at = time.monotonic() - self._grew_at < _QUICK_GROWTH_S, time.monotonic()
        self._room = len(self._lines) + _SPARE_LINES * (quick or self._room > height)
        self.refresh(layout=True)

    def end(self) -> None:
        if self._room > len(self._lines):
            self.refresh(layout=True)
        self._room = 0

    def _set_from_last_block(self) -> None:
        start, top = self._last_block
        del self._lines[top:]
        self._strips = {y: strip for y, strip in self._strips.items() if y < top}
        source = self._source.split("\n")
        for line, block in set_blocks("\n".join(source[start:]), self._width):
            # An unfinished line can still turn out to belong to the block before it, as "2" does once it is "2. Stir".
            if start + line < len(source) - 1:
                self._last_block = (start + line, len(self._lines))
            self._lines += [Content(), *block] if self._lines else block

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        if width != self._width:
            self._width, self._last_block = width, (0, 0)
            self._set_from_last_block()
        return max(len(self._lines), self._room)

    def render_line(self, y: int) -> Strip:
        if y not in self._strips:
            line = self._lines[y] if y < len(self._lines) else Content()
            if self.text_selection and (span := self.text_selection.get_span(y)):
                selected = self.screen.get_visual_style("screen--selection", partial=True)
                line = line.stylize(selected, span[0], None if span[1] == -1 else span[1])
            line = line.truncate(self._width, pad=True)
            strips = Visual.to_strips(self, line, self._width, 1, self.visual_style, apply_selection=False)
            self._strips[y] = strips[0].apply_offsets(0, y) if strips else Strip.blank(self._width)
        return self._strips[y]

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        return selection.extract("\n".join(line.plain.rstrip() for line in self._lines)), "\n"

    def selection_updated(self, selection: Selection | None) -> None:
        self._strips.clear()
        self.refresh()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips.clear()
