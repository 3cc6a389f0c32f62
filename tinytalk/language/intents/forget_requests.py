"""Requests to forget: "Forget that I keep bees", "take my optician out of your memory"."""

import re
from dataclasses import dataclass, replace

from tinytalk.language.intents.save_options import POLITE, SaveRequest, wording
from tinytalk.language.negation import has_negation
from tinytalk.language.sentences import sentence_spans, spell_out, straighten
from tinytalk.language.vocabulary import FUNCTION_WORDS
from tinytalk.language.words import words

_LONGEST = 600
_END = r"(?:,? please)?[.!?]*"
_WORDINGS = (
    wording(
        rf"{POLITE}(?:remove|delete|erase|wipe|take|drop|clear|scrub|get rid of|forget)"
        r"(?: (?:that|the fact that|(?:what|everything|anything|the (?:bit|part|note|thing)) (?:i said )?about))?"
        rf" (?P<words>[^\n?]+?) (?:from|out of|off) (?:your|the) (?:memory|memories|notes|records|vault){_END}"
    ),
    wording(
        rf"{POLITE}(?:forget|wipe|erase|delete|remove)(?: about)? (?:(?:everything|all)(?: (?:i said|you know))? about"
        r"|th(?:e|at) (?:thing|bit|part|stuff|note) (?:i (?:said|told you) )?about|the fact(?: that)?"
        r"|(?:what|everything) (?:i(?:'?ve)? (?:said|told you)|you know) about|(?:the|my|your) memory (?:that|about|of)"
        r"|that(?= (?:my|our|i|we)\b)|(?=the [^\n?]+ (?:thing|stuff|memory)\W*\Z))"
        rf"\s*(?P<words>[^\n?]+?)(?: (?:thing|stuff|memory))?{_END}"
    ),
    # "Forget the sauce" drops a subject. Only "that...", "my..." and the like speak of a memory.
    wording(
        rf"{POLITE}(?:forget|stop remembering)(?: that| this:|:|(?: about)?(?= (?:my|our|i|im|we|where|who)\b))"
        rf" (?P<words>[^\n?]+?){_END}"
    ),
)
_EVERYTHING = wording(r"\b(?:everything|all|anything)\b.* about\b")
_NOT_A_MEMORY = re.compile(
    r"(?:it|that|this|everything|all|i (?:ever )?(?:said|asked|mentioned)|(?:my )?(?:last|previous|earlier|question))\b"
)
_JOINT = re.compile(r"[,;] | (?:and|but) ")
_AND_FORGET = wording(r"(?:,? (?:and|but)|[,;]) (?=(?:(?:also|please) )*forget (?:that|what|everything)\b)")


@dataclass(frozen=True)
class ForgetRequest:
    words: str
    """A statement ("I keep bees") or a subject ("my optician")."""
    everything: bool = False
    """It is for all that is known of the subject."""
    whole: bool = True
    """The message has no other words."""
    guessed: bool = False
    """Only the reader found it, so its words are the whole request, and nothing is deleted unasked."""

    @property
    def first_clause(self) -> str:
        """Any words after it may be another request: "…, and give me a recipe"."""
        return _JOINT.split(self.words, maxsplit=1)[0]


def read_forget(text: str) -> ForgetRequest | None:
    """The request in a message, or in one of its sentences. "Forget it" names nothing, and is none."""
    text = text.strip()
    if len(text) > _LONGEST:
        return None
    for start, end in _own_sentences(text):
        if request := _in_sentence(text[start:end]):
            return replace(request, whole=end - start == len(text))
        if request := _after_an_outburst(text[start:end]):
            return replace(request, whole=False)
    return None


def without_forgetting(save: SaveRequest) -> SaveRequest:
    """In "Remember that I like jazz. Forget that I hate leeks", the leeks are no part of what is saved."""
    text = save.statement
    if len(text) > _LONGEST or "\n" in text:
        return save
    cuts = [(start, start) for start, _ in _own_sentences(text)[1:]]
    for end, start in sorted([*cuts, *(joint.span() for joint in _AND_FORGET.finditer(text))]):
        if _in_sentence(text[start:]):
            return replace(save, statement=text[:end].strip(), aside=text[start:])
    return save


def _own_sentences(text: str) -> list[tuple[int, int]]:
    """What follows a colon or a quotation mark may be someone else's words."""
    straight = straighten(text)
    return [span for span in sentence_spans(text) if not re.search(r'"|:\s|```', straight[: span[0]])]


def _after_an_outburst(text: str) -> ForgetRequest | None:
    """ "Ugh, forget that…". A word or two that could be no subject, auxiliary or denial may stand before a request."""
    for gap in list(re.finditer(" +", text))[:2]:
        lead = spell_out(text[: gap.start()])
        if has_negation(lead) or not FUNCTION_WORDS.isdisjoint(words(lead)) or re.search(r'["“:]', lead):
            return None
        if request := _in_sentence(text[gap.end() :]):
            return request
    return None


def _in_sentence(text: str) -> ForgetRequest | None:
    found = next(filter(None, (pattern.fullmatch(straighten(text)) for pattern in _WORDINGS)), None)
    if found is None or _NOT_A_MEMORY.match(spell_out(found["words"])):
        return None
    opening = text[: found.start("words")]
    return ForgetRequest(text[found.start("words") : found.end("words")], bool(_EVERYTHING.search(opening)))
