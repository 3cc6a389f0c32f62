"""The conversation. Only its latest turns are widgets; earlier ones are mounted when the reader gets to them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Static

from tinytalk.text import counted
from tinytalk.tui.display import MUTED, WARNING, one_line, opening, plain, stacked
from tinytalk.tui.jobs import job

if TYPE_CHECKING:
    from tinytalk.chat.result import Turn
    from tinytalk.tui.chat.turn_view import TurnView

_BATCH = 6
_MOST_MOUNTED = 18
_MOST_QUEUED_SHOWN = 5


class TranscriptView(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "screen.back", "Back"),
        Binding("up", "step(-1)", "Turn", key_display="↑↓"),
        Binding("down", "step(1)", show=False),
        Binding("enter", "screen.focus_sidebar", "Sources"),
        Binding("c", "screen.copy_reply", "Copy"),
        Binding("b", "screen.copy_code", "Code"),
        Binding("v", "screen.view_turn", "View all"),
        Binding("t", "thinking", "Thinking"),
        Binding("e", "screen.edit_last", "Edit"),
    ]

    @dataclass
    class Selected(Message):
        turn: Turn

    def __init__(self, welcome: Widget, questions: Widget) -> None:
        super().__init__()
        self._conversation: Sequence[Turn] = ()
        """The session's own turns, which grow with it. Reading a resumed one decodes its trace."""
        self._unmounted = 0
        self._views: list[TurnView] = []
        self._selected: TurnView | None = None
        self._welcome = welcome
        self._questions = questions
        self._earlier = Static(id="earlier")
        self._queued = Static(id="queued")
        self._earlier.display = self._queued.display = False
        self._page = VerticalGroup(self._welcome, self._earlier, self._questions, self._queued, id="page")

    def compose(self) -> ComposeResult:
        yield self._page

    def on_mount(self) -> None:
        self.anchor()

    @property
    def selected(self) -> Turn | None:
        return self._selected.turn if self._selected else None

    @property
    def turns(self) -> list[Turn]:
        """Those that are mounted, which always include the latest."""
        return [view.turn for view in self._views]

    def tell(self, text: str) -> None:
        self._add_notice(text, MUTED)

    def warn(self, text: str) -> None:
        self._add_notice(f"Warning: {text}", WARNING)

    def remind(self, text: str) -> None:
        self._add_notice(text, "", classes="notice -due")

    def _add_notice(self, text: str, style: str, classes: str = "notice") -> None:
        shown = opening(text, lines=30, characters=3000)
        notice = Static(plain(shown if shown == text else f"{shown}…", style), classes=classes)
        self._page.mount(notice, before=self._questions)

    def show_queued(self, messages: Sequence[str]) -> None:
        lines = [Content.assemble(("Queued  ", MUTED), one_line(text)) for text in messages[:_MOST_QUEUED_SHOWN]]
        if len(messages) > len(lines):
            lines.append(plain(f"and {len(messages) - len(lines)} more", MUTED))
        self._queued.update(stacked(*lines))
        self._queued.display = bool(messages)

    async def show(self, turns: Sequence[Turn], *, keep_notices: bool = False) -> None:
        """Replace the whole conversation."""
        async with self._page.batch():
            await self._page.remove_children("TurnView" if keep_notices else "TurnView, .notice")
            self._conversation, self._selected = turns, None
            self._views = _views_of(turns[-_BATCH:])
            self._unmounted = len(turns) - len(self._views)
            await self._page.mount_all(self._views, after=self._earlier)
            self._count_earlier()
        self.scroll_end(animate=False)

    async def begin(self, turn: Turn) -> TurnView:
        from tinytalk.tui.chat.turn_view import TurnView

        view = TurnView(turn, self._views[-1].turn.warnings if self._views else ())
        async with self._page.lock:
            self._views.append(view)
            await self._page.mount(view, before=self._questions)
            if len(self._views) > _MOST_MOUNTED and not self._selected and self.scroll_y >= self.max_scroll_y:
                await self._page.remove_children(self._views[: -2 * _BATCH])
                self._unmounted += len(self._views) - 2 * _BATCH
                del self._views[: -2 * _BATCH]
            self._count_earlier()
        return view

    async def drop_last(self) -> None:
        self.deselect()
        await self._views.pop().remove()
        if not self._views:
            await self._mount_earlier()

    def _count_earlier(self) -> None:
        self._welcome.display = not self._unmounted
        self._earlier.display = bool(self._unmounted)
        self._earlier.update(Content(f"↑ {counted(self._unmounted, 'earlier turn')}"))

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if new_value <= 0 < old_value:
            self._load_earlier()

    def release_anchor(self) -> None:
        """Textual stops following at any scroll, even one that is already at the bottom and so moves nothing."""
        super().release_anchor()
        self.call_next(self._follow_if_at_the_bottom)

    def _follow_if_at_the_bottom(self) -> None:
        if self.scroll_target_y >= self.max_scroll_y:
            self.anchor()

    def on_mouse_scroll_up(self) -> None:
        if self.scroll_y <= 0:
            self._load_earlier()

    def action_page_up(self) -> None:
        if self.scroll_y <= 0:
            self._load_earlier()
        else:
            self.scroll_page_up(animate=False)

    def action_page_down(self) -> None:
        self.scroll_page_down(animate=False)

    @job()
    async def _load_earlier(self) -> None:
        if self._unmounted and self._views and not self._page.lock.is_locked:
            top = self._views[0]
            await self._mount_earlier()
            self.call_after_refresh(lambda: self.scroll_to(y=top.virtual_region.y - 2, animate=False, immediate=True))

    async def _mount_earlier(self) -> None:
        async with self._page.batch():
            end, self._unmounted = self._unmounted, max(self._unmounted - _BATCH, 0)
            views = _views_of(self._conversation[self._unmounted : end])
            self._views[:0] = views
            await self._page.mount_all(views, after=self._earlier)
            self._count_earlier()

    def on_focus(self) -> None:
        if self._views and not self._selected:
            self._select(self._views[-1])

    def on_turn_view_clicked(self, event: TurnView.Clicked) -> None:
        self._select(event.view)

    async def action_step(self, turns: int) -> None:
        if not self._views:
            return
        view = self._selected or self._views[-1]
        if turns < 0 and view is self._views[0]:
            await self._mount_earlier()
        view = self._views[max(0, min(self._views.index(view) + turns, len(self._views) - 1))]
        self._select(view)
        self.call_after_refresh(self._reveal, view)

    def _reveal(self, view: Widget) -> None:
        self.release_anchor()
        self.scroll_to_widget(view, animate=False, top=view.size.height >= self.size.height, immediate=True)

    def action_thinking(self) -> None:
        if self._selected:
            self._selected.toggle_thinking()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self.selected and self.selected.thinking) if action == "thinking" else True

    def _select(self, view: TurnView) -> None:
        self.deselect()
        self._selected = view.add_class("-selected")
        self.refresh_bindings()
        self.post_message(self.Selected(view.turn))

    def deselect(self) -> None:
        if self._selected:
            self._selected.remove_class("-selected")
        self._selected = None


def _views_of(turns: Sequence[Turn]) -> list[TurnView]:
    from tinytalk.tui.chat.turn_view import TurnView

    return [TurnView(turn, turns[n - 1].warnings if n else ()) for n, turn in enumerate(turns)]
