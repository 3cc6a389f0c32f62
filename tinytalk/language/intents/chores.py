"""Messages that a chat client writes itself, around words that the person wrote."""

import re
from enum import Enum, auto

_OPENING = 1500
_TEMPLATE = re.compile(r"\s*#{1,4} ?task ?:", re.I)
_RETRIEVED = re.compile(r"<(context|source|documents?)\b[^>\n]{0,200}>", re.I)
_CHAT_TAG = re.compile(r"<(?:chat_history|conversation|transcript)>", re.I)
_PERSON = re.compile(r"^\W{0,6}(?:user|human)\W{0,3}:", re.I | re.M)
_MODEL = re.compile(r"^\W{0,6}(?:assistant|ai|response)\W{0,3}:", re.I | re.M)
_LABEL = r"(?:titles?|tags|follow[- ]?ups?(?: questions)?|search quer(?:y|ies)|topic name)"
_CHAT = r"(?:chat|conversation|dialogue?|thread)s?"
_LABELS_A_CHAT = re.compile(
    rf"\b{_LABEL}\b[^.\n]{{0,80}}\b(?:this|the|following|our|above) {_CHAT}\b"
    rf"|\b(?:this|the|following|our|above) {_CHAT}\b[^.\n]{{0,80}}\b{_LABEL}\b",
    re.I,
)
_SET_TO_TITLE = re.compile(rf"\btitles? (?:for|of|from|based on) (?:\w+ ){{1,3}}{_CHAT}\b", re.I)


class Author(Enum):
    PERSON = auto()
    PERSON_QUOTING = auto()
    """The person's question, wrapped with documents or a chat, in which nothing is a request."""
    CLIENT = auto()
    """A chore, such as a title, tags or follow-up questions."""


def author_of(message: str, instructions: str = "") -> Author:
    """`instructions` is the client's system message."""
    quotes_a_chat = _CHAT_TAG.search(message) or (_PERSON.search(message) and _MODEL.search(message))
    if _TEMPLATE.match(message):
        return Author.PERSON_QUOTING if _RETRIEVED.search(message) and not quotes_a_chat else Author.CLIENT
    ends = f"{message[:_OPENING]}\n{message[-_OPENING:]}"
    if (quotes_a_chat or _PERSON.search(message)) and _LABELS_A_CHAT.search(f"{instructions[:_OPENING]}\n{ends}"):
        return Author.CLIENT
    if len(instructions) < _OPENING and _SET_TO_TITLE.search(instructions):
        return Author.CLIENT
    return Author.PERSON_QUOTING if quotes_a_chat or _RETRIEVED.search(message) else Author.PERSON
