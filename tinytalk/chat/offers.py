"""After a reply: offering what the message told, and owning up to any request that was not carried out."""

from collections.abc import Sequence
from dataclasses import replace

from tinytalk.chat.result import Turn
from tinytalk.domain.memory import PRIVATE, Source
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.errors import TinyTalkError
from tinytalk.language.intents.forget_requests import read_forget
from tinytalk.language.intents.intent import Intent
from tinytalk.language.intents.memory_talk import promises_to_remember
from tinytalk.language.intents.save_requests import SaveRequest
from tinytalk.language.noticing import Noticed
from tinytalk.language.secrets import holds_secret
from tinytalk.language.standalone import Statement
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


def offers_in(text: str, memory: MemoryService) -> tuple[str, ...]:
    """What would be offered. Nothing is written."""
    if read_forget(text):
        return ()
    return _texts(memory.inbox.not_yet_known(_without_secrets(memory.notice(text).statements)))


def with_offers(intent: Intent, turn: Turn, memory: MemoryService, *, on_disk: bool, auto_save: bool) -> Turn:
    noticed = Noticed() if turn.private else memory.notice(intent.text)
    if noticed.asks_to_forget:
        return replace(turn, memory=forgetting.only_hinted(intent.text, memory))
    told = [replace(statement, said=turn.time) for statement in noticed.statements]
    # A cut may have parted a secret from the word that shows it to be one, and then any clause could hold it.
    hidden = holds_secret(intent.text) and told == _without_secrets(told)
    offers = [] if hidden else memory.inbox.not_yet_known(_without_secrets(told))
    promised = promises_to_remember(turn.reply)
    if promised and not told and len(intent.text) <= LONGEST_OFFER and not turn.private:
        whole = [] if intent.text.rstrip().endswith("?") else [Statement(intent.text, said=turn.time)]
        offers = memory.inbox.not_yet_known(_without_secrets(whole))
        auto_save = False

    if on_disk and told and noticed.asks_to_save:
        return _having_saved(turn, memory.save_statements(told, SaveOptions(scope=PRIVATE if hidden else None)), offers)
    if on_disk and offers and auto_save and not holds_secret(intent.text):
        options = SaveOptions(source=Source.INFERRED, origin=f"a message of {turn.time:%Y-%m-%d %H:%M}")
        return _having_saved(turn, memory.save_statements(offers, options), offers)

    turn = replace(turn, suggestions=_texts(offers), memory=_passed_over(intent, noticed, offers, promised, memory))
    if holds_secret(intent.text):
        return replace(turn, notices=(*turn.notices, *[_SECRET] * bool(told)))
    return into_inbox(turn, offers, memory) if on_disk else turn


def beside_a_save(request: SaveRequest, saved: Turn, memory: MemoryService, *, on_disk: bool) -> Turn:
    """In "I keep goats. Remember that I am vegan", only the second is saved, so the first is offered."""
    besides = "\n\n".join(filter(None, (request.aside, request.rest)))
    if forget := next(filter(read_forget, (request.aside, request.rest or "")), None):
        missed = f"Nothing was forgotten. Say {quoted(forget)} in a message of its own."
        return replace(saved, warnings=(*saved.warnings, missed))
    if not besides or request.private or saved.suggestions or holds_secret(besides):
        return saved
    told = [replace(statement, said=saved.time) for statement in memory.notice(besides).statements]
    offers = memory.inbox.not_yet_known(told)
    saved = replace(saved, suggestions=_texts(offers))
    return into_inbox(saved, offers, memory) if on_disk else saved


def into_inbox(turn: Turn, offers: Sequence[Statement], memory: MemoryService) -> Turn:
    first = bool(offers) and memory.inbox.unused
    try:
        memory.inbox.add(offers)
    except TinyTalkError as error:
        return replace(turn, warnings=(*turn.warnings, f"The offer will not wait in /inbox. {error}"))
    return replace(turn, notices=(*turn.notices, *[FIRST_OFFER] * first))


def _having_saved(turn: Turn, receipt: Receipt, offers: Sequence[Statement]) -> Turn:
    left = _texts(offers) if receipt.outcome is Outcome.NOT_SAVED else ()
    warnings = (*turn.warnings, *receipt.warnings)
    return replace(turn, memory=receipt, private=receipt.private, suggestions=left, warnings=warnings)


def _passed_over(
    intent: Intent, noticed: Noticed, offers: Sequence[Statement], promised: bool, memory: MemoryService
) -> Receipt | None:
    """The `Memory:` line for a request, or a promise, that changed nothing."""
    how = f"/keep saves {quoted(offers[0].text)}." if offers else "To save something, say “Remember this: …”."
    if intent.update:
        return receipts.not_saved("Nothing was updated. Say what is true now, in full: “Remember this: …”.")
    if intent.may_save or noticed.asks_to_save:
        return receipts.not_saved(f"If that was a request to remember, it was not carried out. {how}")
    return receipts.not_saved(f"The reply says that it will remember, but it cannot. {how}") if promised else None


def _without_secrets(statements: Sequence[Statement]) -> list[Statement]:
    return [statement for statement in statements if not holds_secret(statement.text)]


def _texts(statements: Sequence[Statement]) -> tuple[str, ...]:
    return tuple(statement.text for statement in statements)
