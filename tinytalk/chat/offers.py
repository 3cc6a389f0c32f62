"""After a reply: offering what the message told, and owning up to any request that was not carried out."""

from collections.abc import Sequence
from dataclasses import replace

from tinytalk.chat import decisions, finishing
from tinytalk.chat.conversation import Conversation
from tinytalk.chat.hearing import asks_to_forget
from tinytalk.chat.result import Turn
from tinytalk.domain.memory import PRIVATE, Source
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.errors import TinyTalkError
from tinytalk.language.intents.forget_requests import read_forget
from tinytalk.language.intents.intent import Intent
from tinytalk.language.intents.memory_talk import promises_to_remember
from tinytalk.language.intents.save_options import SaveRequest, asks_for_privacy
from tinytalk.language.reading import LIKELY, Context, Kind, Reading
from tinytalk.language.secrets import holds_secret
from tinytalk.language.statements import Statement
from tinytalk.memory import forgetting, receipts
from tinytalk.memory.plan import SaveOptions
from tinytalk.memory.service import MemoryService
from tinytalk.text import quoted

LONGEST_OFFER = 500

FIRST_OFFER = (
    "TinyTalk offers what seems worth keeping, and an offer waits in /inbox until you answer it. "
    "Should it save such things by itself instead? /autosave on says yes."
)
_SECRET = "That message seems to hold a password or a key, which is never saved unasked."
_SURELY_ASKS = 0.85


def read(text: str, memory: MemoryService, conversation: Conversation) -> tuple[Reading, Context]:
    context = conversation.hearing.context(memory.reader())
    return memory.reader().read(text, context), context


def offers_in(text: str, memory: MemoryService, conversation: Conversation) -> tuple[str, ...]:
    """What would be offered. Nothing is written."""
    reading, context = read(text, memory, conversation)
    if read_forget(text) or reading.has(Kind.OFF_THE_RECORD) or asks_to_forget(reading, memory.reader()):
        return ()
    offers = _to_offer(_noticed(reading, context, memory, conversation), text, memory)
    finished = finishing.heard(reading, offers, memory, may_write=False)
    return _texts(finished.other_news if finished else offers)


def with_offers(
    intent: Intent, turn: Turn, memory: MemoryService, conversation: Conversation, *, auto_save: bool
) -> Turn:
    """For a message that the model answered."""
    if turn.private:
        return turn
    reading, context = read(intent.text, memory, conversation)
    if reading.has(Kind.OFF_THE_RECORD):
        return replace(turn, off_record=True)
    if asks_to_forget(reading, memory.reader()):
        return replace(turn, memory=forgetting.only_hinted(intent.text, memory))
    told = [replace(each, said=turn.time) for each in _noticed(reading, context, memory, conversation)]
    offers, secret = _to_offer(told, intent.text, memory), _has_a_secret(told, intent.text)
    turn = replace(turn, secrets=_unnamed_secrets(told))
    if finished := finishing.heard(reading, offers, memory, may_write=not conversation.unsaved):
        turn = _having_saved(turn, finished.receipt, ())
        return (
            turn if secret or turn.private else _offering(turn, finished.other_news, intent.text, memory, conversation)
        )
    if told and reading.chance(Kind.SAVE) >= _SURELY_ASKS and not conversation.unsaved:
        private = secret or any(asks_for_privacy(each.words) for each in reading.stretches if each.telling < LIKELY)
        options = SaveOptions(scope=PRIVATE if private else None, said_in=conversation.id_for)
        return _having_saved(turn, memory.save_statements(told, options), offers)
    if offers and auto_save and not (secret or conversation.unsaved):
        options = SaveOptions(source=Source.INFERRED, said_in=conversation.id_for)
        return _having_saved(turn, memory.save_statements(offers, options), offers)
    turn = replace(turn, memory=_passed_over(intent, reading, offers, promises_to_remember(turn.reply)))
    if secret:
        return replace(turn, suggestions=_texts(offers), notices=(*turn.notices, *[_SECRET] * bool(told)))
    return _offering(turn, offers, intent.text, memory, conversation)


def beside_a_save(request: SaveRequest, turn: Turn, memory: MemoryService, conversation: Conversation) -> Turn:
    """In "I keep goats. Remember that I am vegan", only the second is saved, so the first is offered."""
    if forget := next(filter(read_forget, (request.aside, request.rest or "")), None):
        missed = f"Nothing was forgotten. Say {quoted(forget)} in a message of its own."
        return replace(turn, warnings=(*turn.warnings, missed))
    besides = "\n\n".join(filter(None, (request.aside, request.rest)))
    if not besides or request.private or turn.suggestions:
        return turn
    told = [replace(each, said=turn.time) for each in memory.notice(*read(besides, memory, conversation))]
    if _has_a_secret(told, besides):
        return turn
    return _offering(turn, _to_offer(told, besides, memory), besides, memory, conversation)


def into_inbox(turn: Turn, offers: Sequence[Statement], memory: MemoryService) -> Turn:
    first = bool(offers) and memory.inbox.unused
    try:
        memory.inbox.add(offers)
    except TinyTalkError as error:
        return replace(turn, warnings=(*turn.warnings, f"The offer will not wait in /inbox. {error}"))
    return replace(turn, notices=(*turn.notices, *[FIRST_OFFER] * first))


def _noticed(reading: Reading, context: Context, memory: MemoryService, conversation: Conversation) -> list[Statement]:
    history = () if context.in_a_scene else conversation.window.history
    return decisions.with_the_choice(memory.notice(reading, context), reading, history)


def _offering(
    turn: Turn, offers: Sequence[Statement], message: str, memory: MemoryService, conversation: Conversation
) -> Turn:
    turn = replace(turn, suggestions=_texts(offers))
    return turn if conversation.unsaved else into_inbox(turn, [replace(o, message=message) for o in offers], memory)


def _has_a_secret(told: Sequence[Statement], message: str) -> bool:
    return holds_secret(message) or any(each.secret for each in told)


def _unnamed_secrets(told: Sequence[Statement]) -> tuple[str, ...]:
    """Those that only the reader finds: "for the bank I use Zebra77!". The words round one may stay."""
    found = (each.text.split() for each in told if each.secret and not holds_secret(each.text))
    return tuple(word.rstrip(".,") for words in found for word in words[2:] if any(map(str.isdigit, word)))


def _to_offer(told: Sequence[Statement], message: str, memory: MemoryService) -> list[Statement]:
    # A cut may have parted a secret from the word that shows it to be one, and then any stretch could hold it.
    if holds_secret(message) and not any(each.secret for each in told):
        return []
    return memory.inbox.not_yet_known([each for each in told if not each.secret and len(each.text) <= LONGEST_OFFER])


def _having_saved(turn: Turn, receipt: Receipt, offers: Sequence[Statement]) -> Turn:
    left = _texts(offers) if receipt.outcome is Outcome.NOT_SAVED else ()
    warnings = (*turn.warnings, *receipt.warnings)
    return replace(turn, memory=receipt, private=receipt.private, suggestions=left, warnings=warnings)


def _passed_over(intent: Intent, reading: Reading, offers: Sequence[Statement], promised: bool) -> Receipt | None:
    """The `Memory:` line for a request, or a promise, that changed nothing."""
    how = f"/keep saves {quoted(offers[0].text)}." if offers else "To save something, say “Remember this: …”."
    if intent.update:
        return receipts.not_saved("Nothing was updated. Say what is true now, in full: “Remember this: …”.")
    if intent.may_save or (reading.chance(Kind.SAVE) >= _SURELY_ASKS and " " in reading.text):
        return receipts.not_saved(f"If that was a request to remember, it was not carried out. {how}")
    return receipts.not_saved(f"The reply says that it will remember, but it cannot. {how}") if promised else None


def _texts(statements: Sequence[Statement]) -> tuple[str, ...]:
    return tuple(statement.text for statement in statements)
