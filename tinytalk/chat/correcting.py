"""Amending or taking back what this conversation has just saved or offered."""

from collections.abc import Sequence
from dataclasses import replace

from tinytalk.chat import offers
from tinytalk.chat.conversation import Conversation
from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.chat.saving import turn_for
from tinytalk.domain.memory import Memory, Status
from tinytalk.domain.receipt import Outcome
from tinytalk.language import dates
from tinytalk.language.intents.corrections import Correction, amended, may_take_it_back, read_correction, takes_it_back
from tinytalk.language.statements import Statement
from tinytalk.memory import forgetting, receipts
from tinytalk.memory.plan import SaveOptions
from tinytalk.memory.service import MemoryService

_KEPT = (Outcome.SAVED, Outcome.REPLACED, Outcome.CONFLICT, Outcome.UNCHANGED)
_WITHDRAWN = "The offer is withdrawn."


def correct(text: str, memory: MemoryService, conversation: Conversation) -> Turn | None:
    """None when the message repairs nothing."""
    last = _last_that_counts(conversation)
    saved = _saved_by(last, memory)
    offered = [offer for offer in last.suggestions if offer in conversation.offers.values()]
    if takes_it_back(text) and (saved or offered or last.answered_by is AnsweredBy.COMMAND):
        return _taken_back(last, saved, offered, memory)
    saved = [] if conversation.unsaved else saved
    if not (saved or offered):
        return None
    turn = _amend(text, saved, offered, memory)
    if turn is None and saved and may_take_it_back(text):
        return turn_for(forgetting.question("nothing was taken back yet.", saved))
    return turn


def _amend(text: str, saved: Sequence[Memory], offered: Sequence[str], memory: MemoryService) -> Turn | None:
    if not (correction := read_correction(text)):
        return None
    texts = [*(m.text for m in saved), *offered]
    if not (found := _only_amendable(texts, text, correction, memory)):
        unclear = "It is not plain what that corrects, so nothing changed. Say it in full: “Remember this: …”."
        return turn_for(receipts.not_saved(unclear)) if any(map(correction.bears_on, texts)) else None
    at, new = found
    if at < len(saved):
        old = saved[at]
        options = SaveOptions(owner=old.owner, scope=old.scope, expires=old.expires, origin=old.origin, replaces=old.id)
        return turn_for(memory.save(new, options))
    return _with_amended_offer(offered, offered[at - len(saved)], new, memory)


def _with_amended_offer(offered: Sequence[str], wrong: str, new: str, memory: MemoryService) -> Turn:
    turn = turn_for(receipts.offer_amended(new))
    turn = replace(turn, suggestions=tuple(new if offer == wrong else offer for offer in offered))
    if waiting := next((offer for offer in memory.inbox.waiting() if offer.text == wrong), None):
        memory.inbox.remove([wrong])
        return offers.into_inbox(turn, [Statement(new, waiting.said or turn.time)], memory)
    return turn


def _saved_by(turn: Turn, memory: MemoryService) -> list[Memory]:
    ids = turn.memory.ids if turn.memory and turn.memory.outcome in _KEPT else ()
    return [m for m in map(memory.get, ids) if m and m.status is not Status.SUPERSEDED]


def _last_that_counts(conversation: Conversation) -> Turn:
    """What "that" points at. A look at /memory in between does not change it."""
    for turn in reversed(conversation.turns):
        if turn.memory or turn.suggestions or turn.answered_by in (AnsweredBy.MODEL, AnsweredBy.LOOKUP):
            return turn
    return Turn()


def _taken_back(last: Turn, saved: Sequence[Memory], offered: Sequence[str], memory: MemoryService) -> Turn:
    memory.inbox.remove(offered)
    if saved and last.memory and last.memory.change:
        return replace(turn_for(memory.undo(last.memory.change)), notices=(_WITHDRAWN,) * bool(offered))
    if offered:
        return turn_for(receipts.not_saved(_WITHDRAWN))
    if saved:
        return turn_for(forgetting.question("nothing was taken back, since that was saved earlier.", saved))
    return turn_for(receipts.not_saved("There is no save to take back. /undo reverses your last change."))


def _only_amendable(
    texts: Sequence[str], message: str, correction: Correction, memory: MemoryService
) -> tuple[int, str] | None:
    now, retriever = memory.audience.now, memory.ready_retriever()
    embedder = retriever.encoder or retriever.static
    tries = (
        (correction.is_about(text) and dates.moved(text, now, message, now)) or amended(text, correction, embedder)
        for text in texts
    )
    found = [(at, new) for at, new in enumerate(tries) if new]
    return found[0] if len(found) == 1 else None
