"""One turn on screen: the message, the reply, and what the application has to add."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Static

from tinytalk.chat.commands import is_command
from tinytalk.chat.offers import FIRST_OFFER
from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.models.backend import Ending
from tinytalk.text import as_a_warning, counted
from tinytalk.tui.chat.reply import ReplyView
from tinytalk.tui.display import GOOD, MUTED, UNEASY, WARNING, clipped, opening, plain, stacked
from tinytalk.tui.labels import dotted

_REST = "Shift+Tab, then v, shows all."
_MARKDOWN_LINES, _MARKDOWN_CHARACTERS = 600, 30_000
_MOST_NOTES = 12


class TurnView(VerticalGroup):
    @dataclass
    class Clicked(Message):
        view: "TurnView"

    def __init__(self, turn: Turn, warned: Sequence[str] = ()) -> None:
        """`warned` is what the turn above warned of, which takes one line each when it comes again."""
        super().__init__()
        self.turn = turn
        self._warned = warned
        self._unfolded = False
        self._drawn = _markdown_part(turn)
        self._thinking = Static(self._thinking_text(), classes="thinking")
        self._body = _body(turn)
        self._notes = Static(stacked(*_notes(turn, self._warned)), classes="notes")
        self._sent = Static(_sent(turn), classes="sent")
        self._hide_what_is_empty()

    def compose(self) -> ComposeResult:
        message = self.turn.message
        if message:
            kind = "command" if is_command(message) else "message"
            yield Static(clipped(message, lines=12, characters=1200, rest=_REST), classes=kind)
        yield self._thinking
        yield self._body
        yield self._sent
        yield self._notes

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._thinking:
            self.toggle_thinking()
        self.post_message(self.Clicked(self))

    def toggle_thinking(self) -> None:
        self._unfolded = not self._unfolded
        self._thinking.update(self._thinking_text())

    async def grow(self, words: str, thought: str) -> None:
        turn = self.turn
        self.turn = replace(
            turn, reply=turn.reply + words, thinking=turn.thinking + thought, answered_by=AnsweredBy.MODEL
        )
        if thought:
            self._thinking.update(self._thinking_text())
        await self._draw_body()

    async def finish(self, turn: Turn) -> None:
        self.turn = turn
        self._thinking.update(self._thinking_text())
        self._notes.update(stacked(*_notes(turn, self._warned)))
        self._sent.update(_sent(turn))
        await self._draw_body()
        if isinstance(self._body, ReplyView):
            self._body.end()

    async def _draw_body(self) -> None:
        text = _markdown_part(self.turn)
        if isinstance(self._body, ReplyView) and text and text.startswith(self._drawn):
            if new := text[len(self._drawn) :]:
                self._body.append(new)
        elif text.strip() != self._drawn.strip() or not text:
            old, self._body = self._body, _body(self.turn)
            async with self.batch():
                await self.mount(self._body, after=old)
                await old.remove()
        self._drawn = text
        self._hide_what_is_empty()

    def _hide_what_is_empty(self) -> None:
        self._thinking.display = bool(self.turn.thinking.strip())
        self._notes.display = bool(self._notes.content)
        self._sent.set_class(bool(self._sent.content), "-filled")
        self._notes.set_class(isinstance(self._body, ReplyView), "-after-a-reply")

    def _thinking_text(self) -> Content:
        thinking = self.turn.thinking.strip()
        if self._unfolded:
            return stacked("▾ Thinking", clipped(thinking, lines=200, characters=10_000, rest=_REST))
        return Content(f"▸ Thinking, {counted(len(thinking.split()), 'word')}")


def _markdown_part(turn: Turn) -> str:
    if turn.answered_by is not AnsweredBy.MODEL:
        return ""
    return opening(turn.reply, lines=_MARKDOWN_LINES, characters=_MARKDOWN_CHARACTERS).lstrip("\n")


def _body(turn: Turn) -> Widget:
    if text := _markdown_part(turn):
        return ReplyView(text)
    reply = turn.reply.replace(turn.memory.line, "").strip() if turn.memory else turn.reply
    body = Static(clipped(reply, lines=120, characters=12_000, rest=_REST), classes=f"answer -{turn.answered_by}")
    body.display = bool(reply.strip())
    return body


def _sent(turn: Turn) -> Content:
    """Stands in for the sidebar where there is no room for it."""
    if turn.answered_by is not AnsweredBy.MODEL:
        return Content()
    sent = sum(verdict.sent for verdict in turn.records)
    parts = [f"{counted(sent, 'memory', 'memories')} sent to the model"] if sent else []
    parts += [*map(str, turn.attached), *(str(done) for done in turn.enforced if not done.failed)]
    return Content.assemble(("● ", GOOD), dotted(*parts)) if parts else Content()


def _notes(turn: Turn, warned: Sequence[str]) -> Iterator[Content]:
    if turn.answered_by is AnsweredBy.MODEL and (left := len(turn.reply.lstrip("\n")) - len(_markdown_part(turn))):
        yield plain(f"… {left:,} more characters. {_REST}", MUTED)
    if turn.answered_by is AnsweredBy.LOOKUP:
        yield plain("Looked up in the vault, without the model.", MUTED)
    if turn.ending is Ending.STOPPED:
        yield plain("Stopped.", MUTED)
    if turn.memory:
        yield _note(turn.memory.line, WARNING if turn.memory.outcome in UNEASY else GOOD)
    notes = [(as_a_warning(text, again=text in warned), WARNING) for text in turn.warnings]
    notes += [(text, MUTED) for text in turn.notices if text != FIRST_OFFER]  # `Questions` asks that.
    yield from (_note(text, style) for text, style in notes[:_MOST_NOTES])
    if len(notes) > _MOST_NOTES:
        yield plain(f"… {len(notes) - _MOST_NOTES:,} more warnings and notices. {_REST}", MUTED)


def _note(text: str, style: str) -> Content:
    return clipped(text, lines=12, characters=1200, rest=_REST).stylize_before(style)
