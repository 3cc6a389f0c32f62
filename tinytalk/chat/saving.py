"""Saves and suggestions, as parts of a turn."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from tinytalk.chat import live
from tinytalk.chat.conversation import Conversation
from tinytalk.chat.result import AnsweredBy, Listener, Turn
from tinytalk.domain.memory import EVERYONE, PRIVATE, Reach, Scope, Source, Status, plain_name
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.errors import TinyTalkError
from tinytalk.language import dates
from tinytalk.language.intents.save_requests import SaveRequest, promises_to_remember
from tinytalk.language.suggestions import suggest
from tinytalk.memory import receipts
from tinytalk.memory.plan import SaveOptions, copies_of
from tinytalk.memory.service import MemoryService
from tinytalk.text import quoted

_LONGEST_OFFER = 500


def turn_for(receipt: Receipt) -> Turn:
    return Turn(memory=receipt, private=receipt.private, warnings=receipt.warnings)


def from_request(request: SaveRequest, memory: MemoryService, conversation: Conversation, listen: Listener) -> Turn:
    def declined(why: str) -> Turn:
        return turn_for(receipts.not_saved(why, request.statement, private=request.private))

    if request.vague and request.instruction:
        return declined("What should I avoid? Name it, as in “Don't use bullet points again.”")
    if request.vague:
        spoken = (turn for turn in conversation.turns[-1:] if turn.answered_by is AnsweredBy.MODEL and not turn.private)
        offer = tuple(turn.message for turn in spoken if len(turn.message) <= _LONGEST_OFFER and not request.private)
        return replace(declined("What should I remember? Say it in full: “Remember this: …”"), suggestions=offer)
    if conversation.unsaved:
        return declined("This conversation writes nothing to disk. /remember saves a memory all the same.")
    try:
        options = SaveOptions(
            owner=EVERYONE if request.everyone else None,
            scope=_scope(memory, request),
            expires=expiry(request.until, memory.audience.now) if request.until else None,
        )
    except TinyTalkError as error:
        return declined(str(error))
    return turn_for(memory.save([request.statement], options, listen))


def expiry(words: str, now: datetime) -> datetime:
    try:
        moment = dates.read_expiry(words, now)
    except ValueError as error:
        raise TinyTalkError(f"{error}.") from None
    if moment <= now:
        raise TinyTalkError(f"{dates.deadline(moment)} has already passed.")
    return moment


def project_scope(memory: MemoryService, named: str | None = None) -> Scope:
    if name := plain_name(named or memory.project or ""):
        return Scope(Reach.PROJECT, name)
    raise TinyTalkError("No project is open. Choose one with /project NAME, then say it again.")


def _scope(memory: MemoryService, request: SaveRequest) -> Scope | None:
    if request.private and request.everyone:
        raise TinyTalkError("A memory cannot be both private and for everyone.")
    if request.private:
        return PRIVATE
    if request.for_project:
        return project_scope(memory, request.project)
    return Scope(Reach.TASK, plain_name(request.task)) if request.task else None


def is_withheld(saved: Turn, memory: MemoryService) -> bool:
    """Whether the model may not see what a turn saved, and so gets only the rest of the message."""
    ids = saved.memory.ids if saved.memory else ()
    return saved.private or not all(live.may_be_live(memory.get(each), memory.audience) for each in ids)


def offers_in(memory: MemoryService, text: str) -> tuple[str, ...]:
    return _worth_offering(memory, suggest(text))


def _worth_offering(memory: MemoryService, found: Sequence[str]) -> tuple[str, ...]:
    known = [m for m in memory.known() if m.status is not Status.SUPERSEDED] if found else []
    return tuple(s for s in found if not memory.dismissals.holds(memory.vault.user, s) and not copies_of(s, known))


def with_offers(text: str, turn: Turn, memory: MemoryService, *, auto_save: bool) -> Turn:
    """Offer what seems worth keeping, and own up when the reply promises a save that did not happen."""
    offers = () if turn.private else offers_in(memory, text)
    if offers and auto_save:
        origin = f"a message of {turn.time:%Y-%m-%d %H:%M}"
        saved = turn_for(memory.save(offers, SaveOptions(source=Source.INFERRED, origin=origin)))
        failed = saved.memory is None or saved.memory.outcome is Outcome.NOT_SAVED
        return replace(turn, memory=saved.memory, private=saved.private, suggestions=offers if failed else ())
    if promises_to_remember(turn.reply):
        if not offers and len(text) <= _LONGEST_OFFER and not turn.private and not text.rstrip().endswith("?"):
            offers = _worth_offering(memory, [text])
        how = f"/keep saves {quoted(offers[0])}." if offers else "To save something, say “Remember this: …”."
        turn = replace(turn, memory=receipts.not_saved(f"The reply says that it will remember, but it cannot. {how}"))
    return replace(turn, suggestions=offers)
