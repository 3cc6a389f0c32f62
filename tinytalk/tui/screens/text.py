"""A text in full: the exact prompt, a long turn, the soul."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tinytalk.tui.editor import edit_in_vault
from tinytalk.tui.jobs import job
from tinytalk.tui.screens.full_screen import FullScreen
from tinytalk.tui.session_bridge import SessionBridge
from tinytalk.tui.widgets.key_bar import KeyBar
from tinytalk.tui.widgets.pager import Pager
from tinytalk.tui.widgets.title_bar import TitleBar


class TextScreen(FullScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("c", "copy", "Copy"), Binding("q,f2", "dismiss", show=False)]

    def __init__(self, heading: str, text: str) -> None:
        super().__init__()
        self._heading = heading
        self.text = text

    def compose(self) -> ComposeResult:
        yield TitleBar(self._heading)
        yield Pager(self.text)
        yield KeyBar()

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.text)


class SoulScreen(TextScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("e,enter", "edit", "Edit soul.md")]

    def __init__(self, link: SessionBridge, supplied: str) -> None:
        super().__init__("The soul, as it was sent", supplied)
        self._link = link

    @job()
    async def action_edit(self) -> None:
        edit_in_vault(self.app, self._link, "soul.md")
        self.dismiss()
