"""Other talk of memory: asking to forget, asking to search old chats, and a model's promise to remember."""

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


# "Forget the sauce" drops a subject. Only "that...", "my..." and the like speak of a memory.
_FORGET = wording(
    rf"{POLITE}(?:(?:forget|stop remembering)(?: that| this:|:"
    r"| (?:what|everything) (?:i (?:said|told you)|you know) about"
    r"|(?: about)?(?= (?:my|our|i|where|who)\b))|(?:delete|remove|erase|forget) (?:the|my|your) memory (?:that|about"
    r"|of))"
    r" (?P<words>[^\n?]+?)(?:,? please)?[.!?]*"
)
_OUT_OF_MEMORY = wording(
    rf"{POLITE}(?:remove|delete|erase|wipe|take|drop|clear|scrub|get rid of|forget)"
    r"(?: (?:that|the fact that|(?:what|everything|anything|the (?:bit|part|note|thing)) (?:i said )?about))?"
    r" (?P<words>[^\n?]+?) (?:from|out of|off) (?:your|the) (?:memory|memories|notes|records|vault)(?:,? please)?[.!?]*"
)
_WHAT_WAS_SAID = wording(
    rf"{POLITE}(?:forget|wipe|erase|delete|remove)(?: about)? (?:(?:everything|all)(?: (?:i said|you know))? about"
    r"|th(?:e|at) (?:thing|bit|part|stuff|note) (?:i (?:said|told you) )?about"
    r"|(?:what|everything) i(?:'?ve)? (?:said|told you) about|(?=the [^\n?]+ (?:thing|stuff|memory)\W*\Z))"
    r"\s*(?P<words>[^\n?]+?)(?: (?:thing|stuff|memory))?(?:,? please)?[.!?]*"
)
_EVERYTHING = wording(r"\b(?:everything|all|anything)\b.* about\b")
_NOT_A_MEMORY = re.compile(
    r"(?:it|that|this|everything|all|i (?:ever )?(?:said|asked|mentioned)|(?:my )?(?:last|previous|earlier|question))\b"
    r"|.*[.,;!] (?:\w+ )?(?:you|me|just|instead|let us|what|how|i want)\b"
)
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


def read_forget(text: str) -> str | None:
    """The words of the memory in "Forget that I keep bees". "Forget it" names none."""
    text = text.strip()
    straight = straighten(text) if len(text) <= _LONGEST else ""
    found = _OUT_OF_MEMORY.fullmatch(straight) or _WHAT_WAS_SAID.fullmatch(straight) or _FORGET.fullmatch(straight)
    if found is None or _NOT_A_MEMORY.match(spell_out(found["words"])):
        return None
    return text[found.start("words") : found.end("words")]


def means_everything(request: str) -> bool:
    """Whether a request to forget is for all that is known about something."""
    return bool(_EVERYTHING.search(request))


def read_search(text: str) -> SearchRequest | None:
    """/search or /recall, asked in plain words."""
    text = text.strip()
    for pattern, answer in _SEARCHES if len(text) <= _LONGEST else ():
        if found := pattern.fullmatch(straighten(text)):
            return SearchRequest(text[found.start("words") : found.end("words")].strip('"“” '), answer)
    return None


def promises_to_remember(reply: str) -> bool:
    return bool(_PROMISE.search(spell_out(reply)))
