"""Sends messages one at a time, and keeps the screen in step with the session."""

from __future__ import annotations

import asyncio
import os
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Event
from typing import TYPE_CHECKING

from textual.timer import Timer

from tinytalk.progress import Notice, Step
from tinytalk.tui.chat.panes import ChatPanes, has_sources
from tinytalk.tui.jobs import JobFailed, cause_of
from tinytalk.tui.session_bridge import Progressed, SessionBridge

if TYPE_CHECKING:
    from tinytalk.chat.result import Happening, Turn
    from tinytalk.chat.session import Session
    from tinytalk.tui.chat.turn_view import TurnView

_SECONDS_UNTIL_IDLE = 5.0
_QUICKEST_FRAME, _SLOWEST_FRAME = 0.05, 0.6
_DRAWING_SHARE = 0.025 if (os.cpu_count() or 1) <= 4 else 0.25
"""Of one core, while a reply streams. With no core to spare the model loses about twice what drawing takes, since its
threads wait for each other."""


@dataclass(frozen=True)
class _Errand:
    text: str
    typed: bool = True
    """Otherwise a key stands for it: it needs no model, and has no place in the input."""
    replaces: Turn | None = None


class Outbox:
    def __init__(self, chat: ChatPanes, link: SessionBridge) -> None:
        self._chat = chat
        self._link = link
        self._queue: list[_Errand] = []
        self._stop: Event | None = None
        self._quiet = asyncio.Event()
        self._quiet.set()
        self._held = True
        self._open = False
        self._idle_timer: Timer | None = None

    @property
    def busy(self) -> bool:
        return not self._quiet.is_set()

    @property
    def queued(self) -> list[str]:
        return [errand.text for errand in self._queue if errand.typed]

    def open(self) -> None:
        """The conversation is on screen, so commands can run."""
        self._open = True
        self._start()

    def hold(self, held: bool) -> None:
        """While a model loads, what is typed waits for it."""
        self._held = held
        self._start()

    async def pause(self) -> None:
        """Returns once the turn that is being answered has ended."""
        await self._quiet.wait()

    async def change_conversation(self, change: Callable[[Session], object]) -> None:
        """Make a change that may leave the session in another conversation."""
        self.stop()
        await self.pause()
        before = self._link.opened.conversation
        await self._link.change(change)
        if self._link.opened.conversation is not before:
            await self._chat.redraw()

    def say(self, text: str, *, replaces: Turn | None = None) -> None:
        self._queue.append(_Errand(text, replaces=replaces))
        self._start()

    def command(self, text: str) -> None:
        self._queue.append(_Errand(text, typed=False))
        self._start()

    def stop(self) -> bool:
        """False when nothing was running."""
        if self._stop is None:
            return False
        self._stop.set()
        return True

    def unqueue_last(self) -> str | None:
        last = next((n for n in reversed(range(len(self._queue))) if self._queue[n].typed), None)
        text = None if last is None else self._queue.pop(last).text
        self._chat.transcript.show_queued(self.queued)
        return text

    def _next(self) -> _Errand | None:
        """Commands need not wait for a model, but what is typed keeps its order."""
        if not self._held:
            return next(iter(self._queue), None)
        if not self._open:
            return None
        if self._queue and self._queue[0].text.startswith("/"):
            return self._queue[0]
        return next((errand for errand in self._queue if not errand.typed), None)

    def _start(self) -> None:
        if not self.busy and self._next():
            self._quiet.clear()
            self._chat.run_worker(self._serve(), name="outbox", description="outbox")
        else:
            self._chat.transcript.show_queued(self.queued)

    async def _serve(self) -> None:
        if self._idle_timer:
            self._idle_timer.stop()
        while errand := self._next():
            self._queue.remove(errand)
            self._chat.transcript.show_queued(self.queued)
            self._stop = Event()
            try:
                await self._exchange(errand, self._stop)
            except Exception as error:
                self._chat.app.post_message(JobFailed(cause_of(error)))
                if errand.typed:
                    self._chat.composer.give_back(errand.text)
            self._stop = None
            self._progress(None)
        self._quiet.set()
        self._chat.hand_over_draft()
        self._idle_timer = self._chat.set_timer(_SECONDS_UNTIL_IDLE, self._chat.rest)

    async def _exchange(self, errand: _Errand, stop: Event) -> None:
        from tinytalk.chat.result import AnsweredBy, Turn
        from tinytalk.models.backend import Ending

        chat, session = self._chat, self._link.opened
        if errand.replaces is not None and await self._link.change(lambda s: _take_back(s, errand.replaces)):
            await chat.transcript.drop_last()
        if errand.typed:
            chat.questions.withdraw()
            chat.transcript.deselect()
            chat.transcript.scroll_end(animate=False)
        before, user = session.conversation, session.vault.user
        view = await chat.transcript.begin(Turn(message=errand.text))
        try:
            turn = await self._follow(errand.text, view, stop)
        except Exception:
            await chat.transcript.drop_last()
            raise

        if turn.quit:
            chat.app.exit()
        elif session.conversation is before:
            await view.finish(turn)
            if has_sources(turn):
                chat.show_latest_sources(turn)
            await chat.questions.ask_about(turn)
        else:
            if session.vault.user != user:
                chat.composer.forget_history()
            await chat.redraw()
        unanswered = turn.answered_by is AnsweredBy.REFUSED or turn.ending is Ending.FAILED
        if unanswered and errand.typed:
            chat.composer.give_back(errand.text)
        if not errand.typed and chat.app.screen is not chat:
            chat.notify(
                turn.memory.line if turn.memory else turn.reply, severity="error" if unanswered else "information"
            )
        chat.show_setting()
        self._link.vault_changed.publish(None)

    async def _follow(self, text: str, view: TurnView, stop: Event) -> Turn:
        """Draws what has piled up since the last frame, as often as the drawing's share of the processor allows."""
        happenings: deque[Happening] = deque()

        def listen(happening: Happening) -> None:
            if isinstance(happening, Step):
                self._link.give_up_if_closing()
            happenings.append(happening)

        from tinytalk.chat.turn import take_turn

        sending = asyncio.ensure_future(self._link.change(lambda session: take_turn(session, text, listen, stop)))
        pause, spent = _QUICKEST_FRAME, time.thread_time()
        while not sending.done():
            await asyncio.wait([sending], timeout=pause)
            cost, spent = time.thread_time() - spent, time.thread_time()
            pause = min(max((pause + cost / _DRAWING_SHARE) / 2, _QUICKEST_FRAME), _SLOWEST_FRAME)
            if not sending.done() and not happenings and "turn" not in self._link.steps:
                happenings.appendleft(Step("Working"))
            await self._draw([happenings.popleft() for _ in range(len(happenings))], view)
        await self._draw(list(happenings), view)
        return sending.result()

    async def _draw(self, happenings: list[Happening], view: TurnView) -> None:
        from tinytalk.chat.result import Prepared
        from tinytalk.models.backend import Reading, Thought, Words

        words = thought = ""
        step = None
        for happening in happenings:
            match happening:
                case Prepared(turn):
                    view.turn = replace(turn, message=view.turn.message)
                    self._chat.show_latest_sources(view.turn)
                    step = Step("Reading the prompt")
                case Reading(done, total):
                    step = Step("Reading the prompt", done, total, "tokens")
                case Thought(text):
                    thought, step = thought + text, Step("Thinking")
                case Words(text):
                    words, step = words + text, Step("Writing")
                case Step():
                    step = happening
                case Notice(text):
                    self._chat.transcript.tell(text)
        if step:
            self._progress(replace(step, label=f"{step.label} · esc stops"))
        if words or thought:
            await view.grow(words, thought)

    def _progress(self, step: Step | None) -> None:
        if step is None or step != self._link.steps.get("turn"):
            self._chat.app.post_message(Progressed("turn", step))


def _take_back(session: Session, turn: Turn | None) -> bool:
    """Only if no other turn has come after it while the new one waited."""
    return (
        bool(session.conversation.turns) and session.conversation.turns[-1] == turn and session.take_back() is not None
    )
