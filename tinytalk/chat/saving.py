"""Saves and suggestions, as parts of a turn."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from tinytalk.chat import answering
from tinytalk.chat.turn import AnsweredBy, Listener, Turn
from tinytalk.errors import TinyTalkError
from tinytalk.facts import dates
from tinytalk.facts.memory import EVERYONE, PRIVATE, Reach, Scope, Source, Status, plain_name
from tinytalk.facts.outcome import Outcome, Receipt
from tinytalk.models.backend import ModelError
from tinytalk.progress import ignore
from tinytalk.remember import keeper, receipts
from tinytalk.remember.plan import Wish, copies_of
from tinytalk.remember.requests import SaveRequest, promises_to_remember
from tinytalk.remember.suggestions import suggest
from tinytalk.text import quoted

if TYPE_CHECKING:
    from tinytalk.chat.session import Session

_LONGEST_OFFER = 500


def save(session: Session, statements: Sequence[str], wish: Wish, listen: Listener = ignore) -> Turn:
    retriever = session.engines.ready_retriever(listen)
    return turn_for(keeper.save(statements, wish, session.vault, retriever, session.audience()))


def turn_for(receipt: Receipt) -> Turn:
    return Turn(memory=receipt, private=receipt.private)


def from_request(session: Session, request: SaveRequest, listen: Listener) -> Turn:
    def declined(why: str) -> Turn:
        return turn_for(receipts.not_saved(why, request.statement, private=request.private))

    if request.vague and request.instruction:
        return declined("What should I avoid? Name it, as in “Don't use bullet points again.”")
    if request.vague:
        spoken = (turn for turn in session.turns[-1:] if turn.answered_by is AnsweredBy.MODEL and not turn.private)
        offer = tuple(turn.message for turn in spoken if len(turn.message) <= _LONGEST_OFFER and not request.private)
        return replace(declined("What should I remember? Say it in full: “Remember this: …”"), suggestions=offer)
    if session.unsaved:
        return declined("This conversation writes nothing to disk. /remember saves a memory all the same.")
    try:
        wish = Wish(
            owner=EVERYONE if request.everyone else None,
            scope=_scope(session, request),
            expires=expiry(request.until, session.audience().now) if request.until else None,
        )
    except TinyTalkError as error:
        return declined(str(error))
    return save(session, [request.statement], wish, listen)


def expiry(words: str, now: datetime) -> datetime:
    try:
        moment = dates.read_expiry(words, now)
    except ValueError as error:
        raise TinyTalkError(f"{error}.") from None
    if moment <= now:
        raise TinyTalkError(f"{dates.deadline(moment)} has already passed.")
    return moment


def project_scope(session: Session, named: str | None = None) -> Scope:
    if name := plain_name(named or session.project or ""):
        return Scope(Reach.PROJECT, name)
    raise TinyTalkError("No project is open. Choose one with /project NAME, then say it again.")


def _scope(session: Session, request: SaveRequest) -> Scope | None:
    if request.private and request.everyone:
        raise TinyTalkError("A memory cannot be both private and for everyone.")
    if request.private:
        return PRIVATE
    if request.for_project:
        return project_scope(session, request.project)
    return Scope(Reach.TASK, plain_name(request.task)) if request.task else None


def refuse_if_too_large(session: Session, text: str, listen: Listener) -> None:
    """A model that cannot be loaded is no reason to lose the save."""
    with contextlib.suppress(ModelError):
        answering.prepare(session, text, listen)


def suggestions_in(session: Session, text: str) -> tuple[str, ...]:
    return _worth_offering(session, suggest(text))


def _worth_offering(session: Session, found: Sequence[str]) -> tuple[str, ...]:
    known = [memory for memory in session.known() if memory.status is not Status.SUPERSEDED] if found else []
    return tuple(s for s in found if not session.dismissals.holds(session.user, s) and not copies_of(s, known))


def with_suggestions(session: Session, text: str, turn: Turn) -> Turn:
    """Offer what seems worth keeping, and own up when the reply promises a save that did not happen."""
    offers = () if turn.private else suggestions_in(session, text)
    if offers and session.settings.auto_save and not session.unsaved:
        origin = f"a message of {turn.time:%Y-%m-%d %H:%M}"
        saved = save(session, offers, Wish(source=Source.INFERRED, origin=origin))
        failed = saved.memory is None or saved.memory.outcome is Outcome.NOT_SAVED
        return replace(turn, memory=saved.memory, private=saved.private, suggestions=offers if failed else ())
    if promises_to_remember(turn.reply):
        if not offers and len(text) <= _LONGEST_OFFER and not turn.private and not text.rstrip().endswith("?"):
            offers = _worth_offering(session, [text])
        how = f"/keep saves {quoted(offers[0])}." if offers else "To save something, say “Remember this: …”."
        turn = replace(turn, memory=receipts.not_saved(f"The reply says that it will remember, but it cannot. {how}"))
    return replace(turn, suggestions=offers)
