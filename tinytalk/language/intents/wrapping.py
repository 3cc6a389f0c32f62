"""Finding the person's own question in a message that a client has joined to documents."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

from tinytalk.language.intents.chores import quotes_a_chat
from tinytalk.language.intents.intent import read_intent
from tinytalk.language.reading import Kind, Reader, Reading, Stretch
from tinytalk.language.sentences import both_ends

_CLOSES = re.compile(r"</(?:context|source|documents?|attached_files)>", re.I)
_QUERY = re.compile(r"<user_query>(.*)</user_query>", re.S)
_FILE_LIST = re.compile(r"\A\s*<attached_files>.*?</attached_files>", re.S)
_PARAGRAPH = re.compile(r"\n\s*\n")
_COMMAND = re.compile(r"/[a-z]+\s")
_ENDS_READ = 4000
_LEAST_PASTED = 1 / 3


@dataclass(frozen=True, kw_only=True)
class Wrapped:
    whole: str
    question: str
    """All that is ranked and ruled on."""
    documents: str = ""
    may_ask: bool = True
    """Whether the question is surely the person's, and so may be a request."""
    doubted: bool = False
    """It has a request that may as well be the document's."""
    retrieved: bool = False
    """The client fetched the documents for this one reply, and its history will not have them."""

    def around(self, asked: str) -> str:
        """What the model is shown. Less than the question is asked when a part of it was saved in private."""
        return self.whole if asked == self.question else f"{self.documents}\n\n{asked}".strip()


def unwrap(message: str, instructions: str, reader: Callable[[], Reader]) -> Wrapped | None:
    """None if there is no document. `instructions` is the client's system message."""
    message = message.strip()
    # The last tag, so that no document can pass its own end off as the question.
    if end := max((tag.end() for tag in _CLOSES.finditer(message)), default=0):
        tagged = _QUERY.match(message, max(end, message.find("<user_query>", end)))
        if question := (tagged[1] if tagged else message[end:]).strip():
            may_ask = not quotes_a_chat(question)
            return Wrapped(whole=message, question=question, documents=message[:end], may_ask=may_ask, retrieved=True)
    if end or quotes_a_chat(message):
        return Wrapped(whole=message, question=message, may_ask=False)
    if "\n" in message and not _COMMAND.match(message) and (joined := _joined_bare(message, reader())):
        return joined
    return Wrapped(whole=message, question=message) if _CLOSES.search(instructions) else None


def without_file_list(message: str) -> str:
    """Open WebUI puts the names of a message's files before it, in the history too."""
    return _FILE_LIST.sub("", message).strip()


def _joined_bare(message: str, reader: Reader) -> Wrapped | None:
    """The person's words stand before a document or after it. What sounds like them in its midst is the document's."""
    reading = reader.read(both_ends(message, _ENDS_READ))
    sizes = [(len(stretch.words), _is_pasted(stretch)) for stretch in reading.stretches]
    if sum(size for size, pasted in sizes if pasted) < _LEAST_PASTED * sum(size for size, _ in sizes):
        return None
    if (save := read_intent(message).save) and save.exact and reading.stretches[0].own_voice:
        return None
    before, after = _own_lines(reading)
    question = "\n".join(filter(None, (before.strip(), after.strip())))
    # The edge of a document is easily misread, and a client puts the question last.
    above = read_intent(question.rpartition("\n")[0])
    doubted = bool(after.strip() and (above.save or above.may_save or above.forget))
    return Wrapped(
        whole=message,
        question=question or message,
        documents=message[len(before) : len(message) - len(after)],
        may_ask=bool(question) and not doubted,
        doubted=doubted,
    )


def _is_pasted(stretch: Stretch) -> bool:
    return not stretch.own_voice and stretch.chances[Kind.QUOTED] >= stretch.chances[Kind.FICTION]


def _own_lines(reading: Reading) -> tuple[str, str]:
    """The whole lines of the first paragraph, and of the last, that are in the person's own voice."""
    text, stretches = reading.text, reading.stretches
    first = len(list(takewhile(lambda stretch: stretch.own_voice, stretches)))
    last = len(list(takewhile(lambda stretch: stretch.own_voice, reversed(stretches))))
    before = text[: stretches[first - 1].end + 1].rpartition("\n")[0] if first else ""
    after = text[max(0, stretches[-last].start - 1) :].partition("\n")[2] if last else ""
    return _PARAGRAPH.split(before)[0][:_ENDS_READ], _PARAGRAPH.split(after)[-1][-_ENDS_READ:]
