"""Forgetting as part of a turn: an exact match is deleted, and anything less is a question."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tinytalk.chat import inbox
from tinytalk.chat.result import Turn
from tinytalk.chat.saving import turn_for
from tinytalk.chat.session import Session
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.errors import TinyTalkError
from tinytalk.language.intents.intent import Intent
from tinytalk.language.sentences import spell_out
from tinytalk.memory import forgetting, naming
from tinytalk.memory.naming import Match
from tinytalk.memory.receipts import receipt

_YES = re.compile(
    r"(?:(?:y|yes|yeah|yep|yup|sure|all|both|do it|go ahead|please|pls|(?:forget|cancel|delete|remove) (?:it|them|that)"
    r"|ja|oui|si|sim|tak|да|是的?|好的?|对|نعم)[,.!。 ]*)+(?:(?:thanks|thank you)[.!]*)?"
)
_NO = re.compile(r"(?:(?:n|no|nope|nah|keep (?:it|them)|thanks|nein|non|nao|nee|nej|nie|нет|不|لا)[,.!。 ]*)+")
_NUMBERS = re.compile(r"\d{1,2}(?:(?:[, ]|and)+\d{1,2})*\.?")
_LONGEST_ANSWER = 40


def in_plain_words(intent: Intent, session: Session) -> Turn | None:
    """A request to forget, or the answer to a question about one. None if the message is for the model."""
    request, memory = intent.forget, session.memory
    if request is None or not request.whole:
        return _answer(intent.text, session)
    if request.guessed:
        return _ask(request.words, session)
    match = naming.by_request(request, memory.known())
    offers = withdraw(request.words, session)
    if match.exact or match.likely or offers:
        return carry_out(match, session, offers)
    if request.first_clause != request.words:
        return None
    if nearest := memory.nearest(request.words):
        return carry_out(Match(likely=[nearest]), session)
    return turn_for(forgetting.only_hinted(request.words, memory))


def _ask(words: str, session: Session) -> Turn | None:
    """With nothing that it could mean, it may have been "delete the last line", which is for the model."""
    memory, offers = session.memory, withdraw(words, session)
    meant = naming.by_a_guess(words, memory.known(), memory.nearest(words))
    return carry_out(Match(likely=meant), session, offers) if offers or meant else None


def beside_a_reply(words: str, session: Session) -> Receipt:
    """For a message that says more than that something is to be forgotten. Nothing in it is saved or offered."""
    return forgetting.only_hinted(words, session.memory, withdraw(words, session))


def carry_out(match: Match, session: Session, offers: Sequence[str] = ()) -> Turn:
    """Delete what matches exactly, and ask about the rest. `offers` have just been withdrawn."""
    if match.exact:
        done = session.memory.forget(match.exact)
        inbox.close(session, [memory.text for memory in match.exact])
        done = replace(done, line=f"{done.line} Also {forgetting.withdrawn(offers)}") if offers else done
    elif offers:
        done = receipt(Outcome.FORGOTTEN, forgetting.withdrawn(offers))
    else:
        done = receipt(Outcome.NOT_SAVED, "nothing was forgotten, since that is not an exact match.")
    if match.likely:
        asked = forgetting.question(done.line.removeprefix("Memory: "), match.likely)
        done = replace(done, line=asked.line, asks_about=asked.asks_about, private=done.private or asked.private)
    return turn_for(done)


def withdraw(words: str, session: Session) -> list[str]:
    offers = forgetting.withdraw(words, session.memory, session.conversation.offers.values())
    inbox.close(session, offers)
    session.forget_offers(offers)
    return offers


def _answer(text: str, session: Session) -> Turn | None:
    """Only the very next message can answer."""
    turns = session.conversation.turns
    asked = turns[-1].memory.asks_about if turns and turns[-1].memory else {}
    if not asked or len(text) > _LONGEST_ANSWER:
        return None
    said, shown = spell_out(text), list(asked)
    if _NO.fullmatch(said):
        return turn_for(receipt(Outcome.NOT_SAVED, "nothing more was forgotten."))
    numbers = [int(number) for number in re.findall(r"\d+", said)] if _NUMBERS.fullmatch(said) else []
    if numbers and all(1 <= number <= len(shown) for number in numbers):
        shown = [shown[number - 1] for number in dict.fromkeys(numbers)]
    elif not _YES.fullmatch(said):
        return None
    chosen = [memory for memory in map(session.memory.get, shown) if memory and memory.text == asked[memory.id]]
    if len(chosen) < len(shown):
        raise TinyTalkError("A memory has changed since it was shown, so nothing was forgotten. Ask again.")
    return carry_out(Match(chosen), session)
