"""Amending what the last turn saved or offered."""

from collections.abc import Sequence
from dataclasses import replace

from tinytalk.chat import offers
from tinytalk.chat.conversation import Conversation
from tinytalk.chat.result import Turn
from tinytalk.chat.saving import turn_for
from tinytalk.domain.memory import Status
from tinytalk.domain.receipt import Outcome
from tinytalk.language import dates
from tinytalk.language.intents.corrections import amended, plainly_corrects, read_correction, takes_it_back
from tinytalk.language.standalone import Statement
from tinytalk.memory import receipts
from tinytalk.memory.plan import SaveOptions
from tinytalk.memory.service import MemoryService

_KEPT = (Outcome.SAVED, Outcome.REPLACED, Outcome.CONFLICT, Outcome.UNCHANGED)


def correct(text: str, memory: MemoryService, conversation: Conversation) -> Turn | None:
    """None when the message repairs nothing."""
    last = conversation.turns[-1] if conversation.turns else Turn()
    ids = last.memory.ids if last.memory and last.memory.outcome in _KEPT else ()
    saved = [m for m in map(memory.get, ids) if m and m.status is not Status.SUPERSEDED and not conversation.unsaved]
    offered = [offer for offer in last.suggestions if offer in conversation.offers.values()]
    if (saved or offered) and takes_it_back(text):
        return _taken_back(last, offered, memory)
    if not (saved or offered) or not (value := read_correction(text, memory.reader())):
        return None
    if not (found := _only_amendable([*(m.text for m in saved), *offered], text, value, memory)):
        unclear = "It is not plain what that corrects, so nothing changed. Say it in full: “Remember this: …”."
        return turn_for(receipts.not_saved(unclear)) if plainly_corrects(text, memory.reader()) else None
    at, new = found
    if at < len(saved):
        old = saved[at]
        options = SaveOptions(owner=old.owner, scope=old.scope, expires=old.expires, replaces=old.id)
        return turn_for(memory.save(new, options))

    wrong = offered[at - len(saved)]
    turn = turn_for(receipts.offer_amended(new))
    turn = replace(turn, suggestions=tuple(new if offer == wrong else offer for offer in offered))
    if waiting := next((offer for offer in memory.inbox.waiting() if offer.text == wrong), None):
        memory.inbox.remove([wrong])
        return offers.into_inbox(turn, [Statement(new, about=waiting.about, said=waiting.said or turn.time)], memory)
    return turn


def _taken_back(last: Turn, offered: Sequence[str], memory: MemoryService) -> Turn:
    if offered:
        memory.inbox.remove(offered)
        return turn_for(receipts.not_saved("The offer is withdrawn."))
    if last.memory and last.memory.outcome is Outcome.UNCHANGED:
        return turn_for(memory.forget([m for m in map(memory.get, last.memory.ids) if m]))
    return turn_for(memory.undo())


def _only_amendable(texts: Sequence[str], message: str, value: str, memory: MemoryService) -> tuple[int, str] | None:
    now = memory.audience.now
    tries = (dates.moved(text, now, message, now) or amended(text, value, memory.reader()) for text in texts)
    found = [(at, new) for at, new in enumerate(tries) if new]
    return found[0] if len(found) == 1 else None
