"""A message, read once for what it asks of the memory."""

from dataclasses import dataclass

from tinytalk.language.intents.memory_talk import SearchRequest, read_forget, read_search
from tinytalk.language.intents.questions import Question, read_question
from tinytalk.language.intents.save_options import SaveRequest
from tinytalk.language.intents.save_requests import read_request


@dataclass(frozen=True, kw_only=True)
class Intent:
    text: str
    save: SaveRequest | None = None
    search: SearchRequest | None = None
    forget: str | None = None
    """The words of the memory to forget."""
    asked: str | None = None
    """What is left to answer, once a request to save is taken out."""
    question: Question | None = None
    """Set when the vault may be able to answer `asked` by itself."""


def read_intent(text: str) -> Intent:
    if save := read_request(text):
        return Intent(text=text, save=save, asked=save.rest, question=read_question(save.rest) if save.rest else None)
    return Intent(
        text=text, search=read_search(text), forget=read_forget(text), asked=text, question=read_question(text)
    )
