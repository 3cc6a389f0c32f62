"""Saved conversations: search, resume, rename, export, delete."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import PurePosixPath
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.content import Content

from tinytalk.chat.session import Session
from tinytalk.domain.transcript import Transcript
from tinytalk.text import counted, quoted
from tinytalk.tui.display import day, one_line
from tinytalk.tui.jobs import job
from tinytalk.tui.labels import dotted
from tinytalk.tui.screens.dialogs import Ask, Confirm
from tinytalk.tui.screens.full_screen import Filter, FilteredScreen
from tinytalk.tui.session_bridge import SessionBridge
from tinytalk.tui.widgets.key_bar import KeyBar
from tinytalk.tui.widgets.rows import Rows
from tinytalk.tui.widgets.title_bar import TitleBar


class ConversationsScreen(FilteredScreen[Transcript]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Resume"),
        Binding("r", "rename", "Rename"),
        Binding("e", "export", "Export"),
        Binding("d", "delete", "Delete"),
    ]

    def __init__(
        self, link: SessionBridge, change_conversation: Callable[[Callable[[Session], object]], Awaitable[None]]
    ) -> None:
        super().__init__()
        self._link = link
        self._change_conversation = change_conversation
        self._words = Filter(placeholder="Search titles and messages")
        self._listed_for: str | None = None
        self.rows = Rows[Transcript](self._row, lambda conversation: conversation.id)

    def compose(self) -> ComposeResult:
        yield TitleBar("Conversations")
        yield HorizontalGroup(self._words, classes="filters")
        yield self.rows
        yield KeyBar()

    def on_mount(self) -> None:
        self._load()

    def on_input_changed(self) -> None:
        self._load(after=0.15)

    @job(latest_only=True)
    async def _load(self, after: float = 0) -> None:
        await asyncio.sleep(after)
        await self._list()

    async def _list(self) -> None:
        words = self._words.value
        found = await self._link.read(lambda session: session.conversations.listing(words))
        self._listed_for = words
        self.rows.show(found, "No conversation matches." if words else "No conversation has been saved yet.")
        self.rows.border_title = counted(len(found), "conversation")

    def _row(self, conversation: Transcript) -> tuple[Content, Content]:
        is_open = conversation.id == self._link.opened.conversation.id
        mark = "open now" if is_open else "imported" if conversation.origin else ""
        return one_line(conversation.title), dotted(mark, day(conversation.started))

    @job()
    async def action_open(self) -> None:
        if self._listed_for != self._words.value:
            await self._list()
        if (conversation := self.rows.current) is None:
            return
        if conversation.id != self._link.opened.conversation.id:
            await self._change_conversation(lambda session: session.resume(conversation.id))
        if self.is_active:
            self.dismiss()

    def action_rename(self) -> None:
        if chosen := self.rows.current:
            self.app.push_screen(Ask("Title", lambda title: self._rename(chosen, title), value=chosen.title))

    def action_export(self) -> None:
        if chosen := self.rows.current:
            name = f"{PurePosixPath(chosen.id).name}.md"
            self.app.push_screen(Ask("Export as Markdown to", lambda path: self._export(chosen, path), value=name))

    def action_delete(self) -> None:
        if chosen := self.rows.current:
            question = f"Delete {quoted(chosen.title)}? Its memories stay, and git keeps what it has committed."
            self.app.push_screen(Confirm(question, "delete", lambda: self._delete(chosen)))

    @job()
    async def _rename(self, conversation: Transcript, title: str) -> None:
        await self._link.change(lambda session: session.conversations.rename(conversation.id, title))
        await self._list()

    @job()
    async def _export(self, conversation: Transcript, path: str) -> None:
        written = await self._link.change(lambda session: session.conversations.export(conversation.id, path))
        self.notify(f"Exported to {written}")

    @job()
    async def _delete(self, conversation: Transcript) -> None:
        if conversation.id == self._link.opened.conversation.id:
            await self._change_conversation(lambda session: session.delete(conversation.id))
        else:
            await self._link.change(lambda session: session.delete(conversation.id))
        await self._list()
