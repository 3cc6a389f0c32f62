"""A list that draws only the rows in view, so that its length costs nothing."""

from collections.abc import Callable, Hashable, Sequence
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from tinytalk.tui.display import MUTED

_T = TypeVar("_T")


class Rows(ScrollView, Generic[_T], can_focus=True):
    """`describe` gives a row's left and right ends. `identify` keeps the cursor on its item when the items change."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "leap(-1)", show=False),
        Binding("end", "leap(1)", show=False),
    ]

    class Moved(Message):
        """The cursor is on another item, or on none."""

    class DoubleClicked(Message):
        pass

    def __init__(self, describe: Callable[[_T], tuple[Content, Content]], identify: Callable[[_T], Hashable]) -> None:
        super().__init__()
        self.items: Sequence[_T] = ()
        self._describe = describe
        self._identify = identify
        self._cursor = 0
        self._when_empty = "Loading…"

    @property
    def current(self) -> _T | None:
        return self.items[self._cursor] if self.items else None

    def show(self, items: Sequence[_T], when_empty: str, *, at: Hashable = None) -> None:
        if at is None and self.current is not None:
            at = self._identify(self.current)
        self.items, self._when_empty = items, when_empty
        self.virtual_size = Size(0, len(items))
        self.move_to(next((n for n, item in enumerate(items) if self._identify(item) == at), self._cursor))

    def move_to(self, row: int) -> None:
        self._cursor = max(0, min(row, len(self.items) - 1))
        self.call_after_refresh(self._reveal_cursor)
        self.refresh()
        self.post_message(self.Moved())

    def _reveal_cursor(self) -> None:
        self.scroll_to_region(Region(0, self._cursor, 1, 1), animate=False, immediate=True)

    def action_move(self, rows: int) -> None:
        self.move_to(self._cursor + rows)

    def action_page(self, pages: int) -> None:
        self.action_move(pages * self.size.height)

    def action_leap(self, direction: int) -> None:
        self.action_move(direction * len(self.items))

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            self.move_to(self.scroll_offset.y + offset.y)
            if event.chain == 2:
                self.post_message(self.DoubleClicked())

    def render_line(self, y: int) -> Strip:
        row, width = self.scroll_offset.y + y, self.scrollable_content_region.width
        style = self.visual_style
        if row < len(self.items):
            left, right = self._describe(self.items[row])
            left = left.truncate(max(width - right.cell_length - 4, 1), ellipsis=True, pad=True)
            line = Content.assemble(("▌" if row == self._cursor else " ", "$primary"), " ", left, " ", right)
            if row == self._cursor:
                style = self.get_visual_style("rows--cursor")
        else:
            line = Content.styled(f"  {self._when_empty}" if row == 0 else "", MUTED)
        strips = Visual.to_strips(self, line.truncate(width, pad=True), width, 1, style, apply_selection=False)
        return strips[0] if strips else Strip.blank(width)
