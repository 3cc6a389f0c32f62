"""Statements in an ordinary message that seem worth keeping."""

import re

from tinytalk.facts.sentences import sentence_spans, spell_out, straighten
from tinytalk.facts.statements import plain_statement
from tinytalk.models.backend import Embedder
from tinytalk.remember.lasting import is_lasting

# A longer message is a paste, whose "I" need not be the person who sent it.
_LONGEST = 2000
_LONGEST_SENTENCE = 400
_MOST = 3

_QUOTED = re.compile(
    r'```.*?(?:```|\Z)|`[^`\n]*`|"[^"]*"|(?<!\w)\'(?:[^\'\n]|\'(?=\w)){1,300}\'(?!\w)|^ *>.*?$', re.S | re.M
)
_HANDS_OVER_TEXT = re.compile(
    r"\b(?:translate|proofread|rewrite|rephrase|reword|correct|fix|edit|improve|summari[sz]e|check|continue|reply to|polish|shorten"
    r"|wrote|writes|says|said|sent|reads|example|sentence|text|e-?mail|letter|message|draft|grammar)\b[^.?!:\n]{0,60}[:\n]",
    re.I,
)
_SETS_A_SCENE = re.compile(
    r"(?:^|[.!?,] )(?:(?:now|ok|okay|so|please|just) )?(?:imagine|suppose|pretend|assume|hypothetically|role-? ?play|act as|you are (?:a|an|my)\b"
    r"|let'?s (?:say|pretend|play|imagine|assume|role)|say (?:i|my|we)\b|in (?:this|my|the|our) (?:story|game|scenario|novel|dream))",
    re.I,
)
_SUBJECT = re.compile(r"\b(?:i|im|ive|we|my|our)\b", re.I)
_CLAUSE_END = re.compile(r"[;:!?]|\s[-–—]\s|[–—]|,|\.$|\s(?:but|so|because|and(?= (?:i|we|my|it)\b))\s", re.I)
_OPENS_CLAUSE = re.compile(
    r"(?:^|[,;:!–—(]|\s-|\b(?:and|but|so|because|since|as|though|well|also|actually|honestly|btw|fyi|way|oh|ok|okay|yes|yeah|no|now"
    r"|anyway|plus|personally|unfortunately|sadly|year|month|week|days|usually|much|why|know|to say|admit|mention|that|reali[sz]ed))\s*$",
    re.I,
)
_NOT_ASSERTED = re.compile(
    r"\b(?:if|unless|whether|wish|suppose|imagine|pretend|maybe|perhaps|dreamt|dreamed|said|says|told|thinks|claims|asked|translate"
    r"|in which|where|how (?:do|would) (?:you|i) say)\b",
    re.I,
)
_ASKS = re.compile(
    r"(?:^|[,;–—-] ?| (?=(?:so|and|but) ))(?:(?:so|and|but) )?(?:what|how(?! much i)|which|where|when (?:is|do|should)|who|why|any(?= \w+)"
    r"|(?:can|could|would|will|do|does|did|is|are|am|should|have) (?:you|i|we|it|that|this|there|my))\b",
    re.I,
)
_TURNS_TO_ASK = re.compile(
    r",? (?:so|and) (?:please |just )?(?:keep|bear|give|tell|suggest|make|write|help|find|recommend|don'?t|can you|could you|what|how)\b"
    r"|, (?:please|can you|could you|what|how|any|give me|tell me|suggest|recommend|help me)\b",
    re.I,
)
_LEANS_BACK = re.compile(r"\b(?:it|them|him|her|his|their|that \w+)\b", re.I)
_TITLE = re.compile(r"""(?<=[a-z,] )["'*]*(?!I\b|AI\b)[A-Z]""")


def suggest(message: str, encoder: Embedder | None = None) -> tuple[str, ...]:
    """In the person's own words. Wording alone decides, so the answer is the same whichever models are loaded."""
    del encoder
    if len(message) > _LONGEST:
        return ()
    straight = straighten(message)
    cues = [found.start() for cue in (_HANDS_OVER_TEXT, _SETS_A_SCENE) if (found := cue.search(straight))]
    own = _QUOTED.sub(lambda quoted: "X" * len(quoted[0]), straight[: min(cues, default=len(straight))])
    found_spans = [span for start, end in sentence_spans(own) if (span := _statement(own, start, end))]
    kept = {plain_statement(text := message[start:end].strip(" ,;")): text for start, end in found_spans}
    return tuple(kept.values())[:_MOST]


def _statement(text: str, start: int, end: int) -> tuple[int, int] | None:
    """The part of one sentence that is worth keeping."""
    sentence = text[start:end]
    if len(sentence) > _LONGEST_SENTENCE:
        return None
    question = _ASKS.search(sentence) if sentence.endswith("?") else _ASKS.match(sentence)
    if sentence.endswith("?") and not question:
        return None
    cuts = [found.start() for found in (question, _TURNS_TO_ASK.search(sentence)) if found]
    sentence = sentence[: min(cuts, default=len(sentence))]
    for at in dict.fromkeys([*(subject.start() for subject in _SUBJECT.finditer(sentence)), 0]):
        before = sentence[:at]
        if not _OPENS_CLAUSE.search(before[-20:]) or _NOT_ASSERTED.search(before):
            continue
        stop = _CLAUSE_END.search(sentence, at)
        clause = sentence[at : stop.start() if stop else None]
        named_before = bool(_TITLE.search(before))
        if is_lasting(clause, named_before=named_before) and not re.search(r"\b(?:if|unless)\b", spell_out(clause)):
            leans = _LEANS_BACK.search(clause) and (named_before or _SUBJECT.search(before))
            first = _SUBJECT.search(before) if leans else None
            return start + (first.start() if first else 0 if leans else at), start + len(sentence)
    return None
