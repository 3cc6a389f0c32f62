"""One turn's sources and budget, and the model that it went to."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from tinytalk.text import quoted
from tinytalk.tui.chat.budget_bar import BudgetBar
from tinytalk.tui.display import MUTED, WARNING, one_line, plain, stacked
from tinytalk.tui.session_bridge import SessionBridge

if TYPE_CHECKING:
    from tinytalk.chat.result import Turn
    from tinytalk.tui.chat.sources import Row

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
        self._rows: list[Row] = []
        self._width = 0
        self._about = Static(id="about")
        self._budget = BudgetBar()
        self._model = Static()

    def compose(self) -> ComposeResult:
        self._about.border_title = "Sources"
        yield self._about
        yield self.sources
        yield self._budget
        with VerticalScroll(id="model") as model:
            model.border_title = "Model"
            yield self._model

    def on_mount(self) -> None:
        self.show(None)

    def on_resize(self) -> None:
        if self._width != self.size.width:
            self._draw_rows()

    def show(self, turn: Turn | None) -> None:
        self.turn = turn
        if turn is None:
            self._rows = []
            self._about.update(plain(_NOTHING_YET, MUTED))
        else:
            from tinytalk.tui.chat.sources import rows_for

            self._rows = list(rows_for(turn))
            self._about.update(plain(f"for {quoted(turn.message, 30)}", f"italic {MUTED}"))
        self._draw_rows()
        self._budget.show(turn.budget if turn else None)
        self.describe_model()

    def _draw_rows(self) -> None:
        self._width = self.size.width
        room = max(self._width - 3, 20)
        options = []
        for row in self._rows:
            if row.mark is None:
                options.append(Option(stacked("", row.text), disabled=True))
            else:
                # Wrapped here rather than by the list, so that every line hangs under the first.
                lines = Content("\n  ").join(line.rstrip() for line in row.text.wrap(room))
                options.append(Option(Content.assemble(row.mark, " ", lines)))
        self.sources.set_options(options)
        if self.sources.has_focus:
            self.sources.action_first()

    def describe_model(self) -> None:
        session, turn = self._link.session, self.turn
        info = session.models.info if session else None
        lines = [] if info else [plain("Not loaded.", MUTED)]
        if info:
            lines += [_fact("Window", f"{info.window:,}, from {info.window_source}"), _fact("Counting", info.counting)]
            if info.remote_host:
                lines.append(one_line(f"Prompts leave this machine, for {info.remote_host}.", WARNING))
            if turn and turn.model and turn.model != info.name:
                lines.append(_fact("This turn went to", turn.model))
        if turn and turn.rankers:
            lines.append(_fact("Rankers", ", ".join(turn.rankers)))
        lines += [_fact("Stand-in", text) for text in (session.substitutions if session else ())]
        self._model.update(stacked(*lines))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        from tinytalk.tui.chat.sources import Supplied
        from tinytalk.tui.screens.source import SourceScreen
        from tinytalk.tui.screens.text import SoulScreen, TextScreen

        event.stop()
        opens = self._rows[event.option_index].opens
        if self.turn is None or opens is None:
            return
        if opens is Supplied.SOUL:
            self.app.push_screen(SoulScreen(self._link, self.turn.soul))
        elif opens is Supplied.LIVE_TURNS:
            self.app.push_screen(TextScreen("Earlier turns that were sent", "\n".join(self.turn.live_turns)))
        else:
            self.app.push_screen(SourceScreen(self._link, self.turn, opens))


def _fact(name: str, value: str) -> Content:
    return Content.assemble((f"{name}: ", MUTED), one_line(value))
