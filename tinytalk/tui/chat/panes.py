"""The split pane: the conversation and the input on the left, one turn's sources on the right."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import Screen

from tinytalk.text import counted
from tinytalk.tui.chat.completion import Completions
from tinytalk.tui.chat.composer import Composer
from tinytalk.tui.chat.questions import Questions
from tinytalk.tui.chat.sidebar import Sidebar
from tinytalk.tui.chat.transcript import TranscriptView
from tinytalk.tui.chat.welcome import Welcome
from tinytalk.tui.jobs import job
from tinytalk.tui.session_bridge import SessionBridge
from tinytalk.tui.widgets.activity import Activity
from tinytalk.tui.widgets.key_bar import KeyBar
from tinytalk.tui.widgets.title_bar import TitleBar

if TYPE_CHECKING:
    from tinytalk.chat.result import Turn

WIDE = 100
"""The columns that two panes need."""
_SECONDS_BETWEEN_LOOKS_AT_THE_DATE = 60


class ChatPanes(Screen[None]):
    """What the chat shows. `ChatScreen` adds its keys."""

    def __init__(self, link: SessionBridge) -> None:
        super().__init__()
        self._link = link
        self._title_bar = TitleBar()
        self._welcome = Welcome(link.settings.vault)
        self._completions = Completions(link)
        self.questions = Questions(link)
        self.transcript = TranscriptView(self._welcome, self.questions)
        self.composer = Composer(self._completions)
        self.sidebar = Sidebar(link)
        self._latest_sources: Turn | None = None
        self._editing: Turn | None = None
        self._narrow: bool | None = None
        self._sidebar_wanted = True
        self._due_on: date | None = None

    def compose(self) -> ComposeResult:
        yield self._title_bar
        with Horizontal(id="panes"):
            with Vertical(id="talk"):
                yield self.transcript
                yield Activity(self._link)
                yield self._completions
                yield self.composer
            yield self.sidebar
        yield KeyBar()

    def on_mount(self) -> None:
        self._fit(self.app.size.width)
        self._link.vault_changed.subscribe(self, lambda _: self._count_offers())
        self.set_interval(_SECONDS_BETWEEN_LOOKS_AT_THE_DATE, self.notice_a_new_day)

    def on_resize(self, event: events.Resize) -> None:
        self._fit(event.size.width)

    def _fit(self, width: int) -> None:
        if self._narrow != (narrow := width < WIDE):
            self._narrow = narrow
            self._open_sidebar(self._sidebar_wanted and not narrow)

    def _open_sidebar(self, opened: bool) -> None:
        if not opened and self.sidebar.has_focus_within:
            self.composer.focus()
        self.sidebar.display = opened

    def _edit(self, turn: Turn | None) -> None:
        self._editing = turn
        self.composer.border_title = "Replaces the last message · esc cancels" if turn else None

    def on_text_area_changed(self) -> None:
        self.hand_over_draft()

    def hand_over_draft(self) -> None:
        """The model reads ahead while the person types. The session returns at once."""
        if self._link.session:
            self._link.session.draft(self.composer.draft)

    async def redraw(self, *, keep_notices: bool = False) -> None:
        """After the session has moved to another conversation."""
        self._edit(None)
        self.questions.withdraw()
        await self.transcript.show(self._link.opened.conversation.turns, keep_notices=keep_notices)
        self.composer.add_to_history(
            *(turn.message for turn in self.transcript.turns if turn.message and not turn.private)
        )
        self.show_latest_sources(next(filter(has_sources, reversed(self.transcript.turns)), None))
        self.show_setting()
        self._greet()

    def notice_a_new_day(self) -> None:
        if self._due_on not in (None, date.today()):
            self._greet()

    @job(latest_only=True)
    async def _greet(self) -> None:
        self._due_on, conversation = date.today(), self._link.opened.conversation
        empty, due = await self._link.read(lambda session: (not session.memory.scan(), session.memory.due()))
        if self._link.opened.conversation is conversation:
            self._welcome.show(empty_vault=empty)
            if due:
                self.transcript.remind(due)
        self._count_offers()

    @job(latest_only=True)
    async def _count_offers(self) -> None:
        waiting = await self._link.read(lambda session: len(session.memory.inbox.waiting()))
        hint = Content.assemble(f"{counted(waiting, 'offer')} waiting ", ("f3", "bold $text-accent"))
        self._title_bar.point_out(hint.stylize("@click=screen.review") if waiting else Content())

    def show_latest_sources(self, turn: Turn | None) -> None:
        self._latest_sources = turn
        if not self.transcript.selected:
            self.sidebar.show(turn)

    def show_setting(self) -> None:
        session = self._link.opened
        project = f"project {session.memory.project}" if session.memory.project else ""
        self.app.title = " · ".join(
            filter(None, ("TinyTalk", session.vault.user, project, "unsaved" * session.conversation.unsaved))
        )
        if session.models.info:
            self.app.sub_title = session.models.info.name
        self.sidebar.redraw()
        for notice in session.take_notices():
            self.transcript.tell(notice)

    @job()
    async def rest(self) -> None:
        if self._link.session:
            await self._link.change(lambda session: session.idle())
            self.show_setting()


def has_sources(turn: Turn) -> bool:
    """A save or a plain command has none, and leaves the sidebar as it was."""
    return bool(turn.records) or turn.prompt is not None or turn.answered_by != "command"
