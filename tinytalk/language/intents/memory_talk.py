"""Other talk of memory: asking to search old chats, and a model's promise to remember."""

import re
from dataclasses import dataclass

from tinytalk.language.intents.save_options import POLITE, wording
from tinytalk.language.sentences import spell_out, straighten

_LONGEST = 600


@dataclass(frozen=True)
class SearchRequest:
    words: str
    answer: bool
    """An answer from the messages is wanted, rather than a list of them."""


_OLD = r"(?:old|past|previous|earlier|saved|other|last)"
_CHATS = (
    rf"(?:all )?(?:(?:(?:our|my|the|your) )?{_OLD} (?:chat|conversation)s?|(?:our|my) (?:chats|conversations)"
    r"|(?:(?:our|my|the|your) )?(?:chat|conversation) (?:history|logs?))"
)
_WORDS = r"(?P<words>.+?)"
_ASKED = r"(?P<words>(?:what|who|when|where|which|how(?! (?:do|can) i)|why|did|have)\b.+?)"
_SEARCHES = [
    (wording(rf"{POLITE}{pattern}[.?!]*+"), answer)
    for pattern, answer in (
        (rf"(?:search|look|check|go|dig)(?: back)?(?: (?:in|through))? {_CHATS}(?: for| about|:) {_WORDS}", False),
        (rf"(?:search for|look for|look up|find) {_WORDS} (?:in|from) {_CHATS}", False),
        (rf"(?:find|show me) (?:the|our|that|my) (?:chat|conversation)s? (?:about|where|in which) {_WORDS}", False),
        (rf"(?:search|look|check)(?: (?:in|through))? {_CHATS}(?:,| and tell me| to see) {_WORDS}", True),
        (rf"(?:in|from|according to|based on) {_CHATS}[,:]? {_ASKED}", True),
        (rf"{_ASKED} in {_CHATS}", True),
        (
            r"(?P<words>what did (?:we|i|you) (?:say|decide|discuss|talk|agree|tell)\b.* "
            r"(?:last (?:time|week|month)|yesterday|the other day))",
            True,
        ),
    )
]
_PROMISE = re.compile(
    r"\bi (?:will|shall|am going to)(?: (?:definitely|certainly|always|try to|be sure to|make sure to|do my best to))? "
    r"(?:remember|not forget|never forget|(?:keep|bear) [^.!?]{0,60}in mind|make a note"
    r"|(?:note|save|store) (?:that|this|it))\b"
    r"|\bi have (?:now )?(?:noted|made a note|memori[sz]ed|updated my (?:memory|notes|records)"
    r"|(?:saved|stored|recorded) (?:that|this|it|your))\b"
    r"|(?:^|[.!,] )(?:duly )?noted[.!,]|\b(?:saved|added|committed) (?:[\w ]{0,20} )?to (?:my )?memory\b"
)


def read_search(text: str) -> SearchRequest | None:
    """/search or /recall, asked in plain words."""
    text = text.strip()
    for pattern, answer in _SEARCHES if len(text) <= _LONGEST else ():
        if found := pattern.fullmatch(straighten(text)):
            return SearchRequest(text[found.start("words") : found.end("words")].strip('"“” '), answer)
    return None


def promises_to_remember(reply: str) -> bool:
    return bool(_PROMISE.search(spell_out(reply)))
