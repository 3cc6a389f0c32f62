"""What happens to a message that is no slash command."""

from __future__ import annotations

import time
from dataclasses import replace
from threading import Event
from typing import TYPE_CHECKING

from tinytalk.chat import answering, saving
from tinytalk.chat.turn import AnsweredBy, Listener, Timing, Turn
from tinytalk.errors import TinyTalkError
from tinytalk.facts.memory import Memory
from tinytalk.facts.outcome import Outcome
from tinytalk.facts.questions import read_question
from tinytalk.remember.requests import SaveRequest, read_forget, read_request, read_search
from tinytalk.retrieve import lookups

if TYPE_CHECKING:
    from tinytalk.chat.session import Session


def as_command(session: Session, text: str) -> str | None:
    """The slash command that a message asks for in plain words."""
    if read_request(text):
        return None
    if search := read_search(text):
        return f"/{'recall' if search.answer else 'search'} {search.words}"
    words = read_forget(text)
    return f"/forget {words}" if words and lookups.find(words, session.known()) else None


def take(session: Session, text: str, listen: Listener, stop: Event | None) -> Turn:
    if request := read_request(text):
        return _save_and_answer(session, text, request, listen, stop)
    if found := _look_up(session, text):
        return found
    return saving.with_suggestions(session, text, ask_model(session, text, text, listen, stop))


def _save_and_answer(session: Session, text: str, request: SaveRequest, listen: Listener, stop: Event | None) -> Turn:
    if request.rest and not read_question(request.rest):
        # A turn that cannot fit is refused whole, before anything is saved.
        saving.refuse_if_too_large(session, text, listen)
    saved = saving.from_request(session, request, listen)
    assert saved.memory
    if not request.rest:
        return saved
    session.sweep()
    # The model gets only the question when it may not see what was saved.
    withheld = saved.private or not session.may_show(saved.memory.ids)
    try:
        answered = _look_up(session, request.rest) or ask_model(
            session, request.rest if withheld else text, text, listen, stop, saved
        )
    except TinyTalkError as error:
        if saved.memory.outcome is Outcome.NOT_SAVED:
            raise
        return replace(saved, warnings=(f"The rest of the message was not answered. {error}",))
    return replace(answered, memory=saved.memory, private=answered.private or saved.private)


def ask_model(
    session: Session, asked: str, typed: str, listen: Listener, stop: Event | None, saved: Turn | None = None
) -> Turn:
    ready = answering.prepare(session, asked, listen)
    turn = replace(ready.turn, message=typed, memory=saved.memory if saved else None)
    return session.speak(replace(ready, turn=turn), listen, stop)


def _look_up(session: Session, text: str) -> Turn | None:
    started = time.perf_counter()
    question = read_question(text)

    def earlier(memory: Memory) -> list[str]:
        return [period.text for period in reversed(session.timeline(memory.id)) if period.id == memory.id]

    answer = question and lookups.look_up(question, session.vault.snapshot, session.audience(), earlier)
    if not answer:
        return None
    return Turn(
        reply=answer.text,
        answered_by=AnsweredBy.LOOKUP,
        records=answer.verdicts,
        rankers=("key lookup",),
        timing=Timing(retrieval_ms=round((time.perf_counter() - started) * 1000 + session.scan_ms, 2)),
        private=any(verdict.memory.private for verdict in answer.verdicts),
    )
