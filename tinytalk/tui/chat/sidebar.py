"""One turn's sources and budget, and the model that it went to."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from tinytalk.domain.memory import Source
from tinytalk.text import counted, quoted
from tinytalk.tui.chat.budget_bar import BudgetBar
from tinytalk.tui.chat.sidebar_rows import Folded, SidebarRow, folded
from tinytalk.tui.display import MUTED, WARNING, one_line, plain, stacked
from tinytalk.tui.session_bridge import SessionBridge

if TYPE_CHECKING:
    from tinytalk.chat.result import Turn

_NOTHING_YET = "What the model is handed for each message appears here, with what was left out and why."


class SourceList(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", "Open"),
        Binding("f2", "screen.prompt", "Exact prompt"),
        Binding("escape", "screen.back", "Back"),
    ]

    def on_focus(self) -> None:
        if self.highlighted is None:
            self.action_first()


class Sidebar(Vertical):
    def __init__(self, link: SessionBridge) -> None:
        super().__init__()
        self.turn: Turn | None = None
        self.sources = SourceList(markup=False, compact=True)
        self._link = link
        self._rows: list[SidebarRow] = []
        self._unfolded: set[Folded] = set()
        self._width = 0
        self._about = Static(id="about")
        self._budget = BudgetBar()
        self._remote = Static(id="remote")

    def compose(self) -> ComposeResult:
        self._about.border_title = "Sources"
        yield self._about
        yield self.sources
        yield self._budget
        yield self._remote

    def on_mount(self) -> None:
        self.show(None)

    def on_resize(self) -> None:
        if self._width != self.size.width:
            self.redraw()

    def show(self, turn: Turn | None) -> None:
        self.turn = turn
        about = plain(f"for {quoted(turn.message, 30)}", f"italic {MUTED}") if turn else plain(_NOTHING_YET, MUTED)
        self._about.update(about)
        self._budget.show(turn.budget if turn else None)
        self.sources.highlighted = None
        self.sources.scroll_home(animate=False)
        self.redraw()
        if self.sources.has_focus:
            self.sources.action_first()

    def redraw(self) -> None:
        rows = list(self._model_rows())
        if self.turn:
            from tinytalk.tui.chat.sources import rows_for

            rows = list(rows_for(self.turn, self._unfolded, rows))
        if (rows, self.size.width) != (self._rows, self._width) or self.sources.highlighted is None:
            self._rows, self._width, at = rows, self.size.width, self.sources.highlighted
            self.sources.set_options(_option(row, max(self._width - 3, 20)) for row in rows)
            self.sources.highlighted = at
        info = self._link.session.models.info if self._link.session else None
        self._remote.display = bool(info and info.remote_host)
        if info and info.remote_host:
            self._remote.update(one_line(f"Prompts leave this machine, for {info.remote_host}.", WARNING))

    def _model_rows(self) -> Iterator[SidebarRow]:
        session, turn = self._link.session, self.turn
        info, stand_ins = (session.models.info, session.substitutions) if session else (None, ())
        gist = [f"window {info.window:,}" if info else "not loaded"]
        gist += [counted(len(stand_ins), "stand-in")] * bool(stand_ins)
        lines = []
        if info:
            lines += [_fact("Window", f"{info.window:,}, from {info.window_source}"), _fact("Counting", info.counting)]
            if turn and turn.model and turn.model != info.name:
                lines.append(_fact("This turn went to", turn.model))
                gist.insert(0, f"was {turn.model}")
        if turn and turn.rankers:
            lines.append(_fact("Rankers", ", ".join(turn.rankers)))
        lines += [_fact("Stand-in", text) for text in stand_ins]
        yield folded(Folded.MODEL, "Model", " · ".join(gist), unfolded=Folded.MODEL in self._unfolded)
        if Folded.MODEL in self._unfolded:
            yield from (SidebarRow(line, Content(" "), Folded.MODEL) for line in lines)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        from tinytalk.tui.screens.excerpt import ExcerptScreen
        from tinytalk.tui.screens.source import SourceScreen
        from tinytalk.tui.screens.text import SoulScreen, TextScreen

        event.stop()
        turn, opens = self.turn, self._rows[event.option_index].opens
        if turn and opens is Folded.SOUL:
            self.app.push_screen(SoulScreen(self._link, turn.soul))
        elif turn and opens is Folded.LIVE_TURNS:
            self.app.push_screen(TextScreen("Earlier turns that were sent", "\n".join(turn.live_turns)))
        elif isinstance(opens, Folded):
            self._unfolded ^= {opens}
            self.sources.highlighted = next(at for at, row in enumerate(self._rows) if row.opens is opens)
            self.redraw()
        elif opens and opens.memory.source is Source.CONVERSATION:
            self.app.push_screen(ExcerptScreen(self._link, opens.memory))
        elif turn and opens:
            self.app.push_screen(SourceScreen(self._link, turn, opens))
        elif turn:
            self.screen.call_next(self.screen.run_action, "prompt")


def _option(row: SidebarRow, room: int) -> Option:
    if row.mark is None:
        return Option(stacked("", row.text) if row.spaced else row.text, disabled=True)
    # Wrapped here rather than by the list, so that every line hangs under the first.
    lines = row.text.wrap(room) if row.wraps else [row.text.truncate(room, ellipsis=True)]
    return Option(Content.assemble(row.mark, " ", Content("\n  ").join(line.rstrip() for line in lines)))


def _fact(name: str, value: str) -> Content:
    return Content.assemble((f"{name}: ", MUTED), one_line(value))
