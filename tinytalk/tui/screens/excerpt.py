"""A saved conversation, opened at the message that was drawn on."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tinytalk.domain.memory import Memory
from tinytalk.tui.display import day
from tinytalk.tui.jobs import job
from tinytalk.tui.screens.full_screen import FullScreen
from tinytalk.tui.session_bridge import CommandAsked, SessionBridge
from tinytalk.tui.widgets.key_bar import KeyBar
from tinytalk.tui.widgets.pager import Pager
from tinytalk.tui.widgets.title_bar import TitleBar

_MARK = "▶ "


class ExcerptScreen(FullScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("r", "resume", "Resume"), Binding("q", "dismiss", show=False)]

    def __init__(self, link: SessionBridge, message: Memory) -> None:
        super().__init__()
        self._link, self._message = link, message
        self._conversation = message.path.removeprefix("conversations/").removesuffix(".md")
        self._pager = Pager(style_of=lambda line: "" if line.startswith(" ") else "bold")

    def compose(self) -> ComposeResult:
        yield TitleBar(self._message.path)
        yield self._pager
        yield KeyBar()

    def on_mount(self) -> None:
        self.call_after_refresh(self._load)

    @job()
    async def _load(self) -> None:
        conversation = await self._link.read(lambda session: session.conversations.read(self._conversation))
        lines = []
        for said in conversation.messages:
            lines.append(f"{_MARK * (said.id == self._message.id)}{said.speaker}, {day(said.time)}")
            lines += [*(f"  {line}" for line in said.text.splitlines()), ""]
        self._pager.show("\n".join(lines), from_line=_MARK)

    def action_resume(self) -> None:
        self.post_message(CommandAsked(f"/resume {self._conversation}"))
        self.dismiss()
