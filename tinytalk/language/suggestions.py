"""Statements in an ordinary message that seem worth keeping."""

import re

from tinytalk.language.facts.statements import plain_statement
from tinytalk.language.sentences import sentence_spans, straighten
from tinytalk.language.worth_saving import is_lasting

# A longer message is a paste, whose "I" need not be the person who sent it.
_LONGEST = 2000
_LONGEST_SENTENCE = 400
_MOST = 3

_QUOTED = re.compile(
    r"""```.*?(?:```|\Z)|`[^`\n]*`|"[^"]*"|(?<!\w)'(?:[^'\n]|'(?=\w)){1,300}'(?!\w)|^ {0,8}>[^\n]*""", re.S | re.M
)
# Nothing after one of these is the person speaking of their own life.
_NO_LONGER_THEIRS = re.compile(
    r"\b(?:translate|proofread|rewrite|rephrase|reword|correct|fix|edit|improve|summari[sz]e|check|continue|reply to"
    r"|polish|shorten|wrote|writes|says|said|sent|reads|example|sentence|text|e-?mail|letter|message|draft|grammar)\b"
    r"[^.?!:\n]{0,60}(?::\s|\n)"
    r"|(?:^|(?<=[.!?,] ))(?:(?:now|ok|okay|so|please|just) )?(?:imagine|suppose|pretend|assume|hypothetically"
    r"|role-? ?play|act as|you(?: are|'re) (?:an?|my) |let'?s (?:say|pretend|play|imagine|assume|role)"
    r"|say (?:i|my|we)\b"
    r"|in (?:this|my|the|our) (?:story|game|scenario|novel|dream))",
    re.I,
)
_PUZZLE = re.compile(r"\bhow (?:many|much)\b[^.?!]{0,40}\b(?:left|remain|in total|altogether)\b", re.I)
_SUBJECT = re.compile(r"\b(?:i|im|ive|we|my|our)\b", re.I)
_CLAUSE_END = re.compile(r"[;!?–—]|[,:](?!\d)|\s-\s|\s(?:but|so|because|and(?= (?:i|we|my|it|nothing)\b))\s", re.I)
_OPENS_CLAUSE = re.compile(
    r"(?:^|[,;:!–—(]|\s-|\b(?:and|but|so|because|since|as|though|well|also|actually|honestly|btw|fyi|way|oh|ok|okay|yes"
    r"|yeah|no|now|anyway|plus|\w+ly|year|month|week|days|weekends|work|home|much|why|how|know|to say|admit|mention"
    r"|that|reali[sz]ed|tell you))\s*$",
    re.I,
)
_NOT_ASSERTED = re.compile(
    r"\b(?:if|unless|whether|wish|suppose|imagine|pretend|maybe|perhaps|dreamt|dreamed|said|says|told|thinks|claims"
    r"|asked|translate|in which|where|saying|write|tell (?!you)\w+|explain|describe)\b",
    re.I,
)
_ASKS = re.compile(
    r"(?:^|[,;–—-] ?| (?=(?:so|and|but) ))(?:(?:so|and|but) )?(?:what|how|which|where|when (?:is|do|should)|who|why|any"
    r"|(?:can|could|would|will|do|does|did|is|are|am|should|have) (?:you|i|we|it|that|this|there|my))\b",
    re.I,
)
_TURNS_TO_ASK = re.compile(
    r",? (?:so|and) (?:please |just )?(?:keep (?:that|this|it)|bear|give me|tell me|suggest|make it|help me|recommend"
    r"|can you|could you|what|how)\b|, (?:please|can you|could you|what|how|any|give me|tell me|suggest|help me)\b",
    re.I,
)
# "I press it and nothing happens" narrates, and a joke states nothing.
_TAKES_IT_BACK = re.compile(r" and (?:it|nothing) (?!is|still)|, (?:haha|lol|jk|just kidding)\b", re.I)
_LEANS_BACK = re.compile(r"\b(?:it|them|him|her|his|their|that \w+)\b", re.I)
_TITLE = re.compile(r"(?<=[a-z,] )\*?(?!I\b|AI\b)[A-Z]")


def suggest(message: str) -> tuple[str, ...]:
    """In the person's own words. Wording alone decides, so the answer is the same whichever models are loaded."""
    if len(message) > _LONGEST or _PUZZLE.search(message):
        return ()
    straight = straighten(message)
    turn = _NO_LONGER_THEIRS.search(straight)
    # A quotation stands in its sentence like a name, and keeps its length so that places still match the message.
    own = _QUOTED.sub(lambda quoted: "X" * len(quoted[0]), straight)[: turn.start() if turn else None]
    spans = [span for start, end in sentence_spans(own) if (span := _statement(own, start, end))]
    found = [message[start:end].strip(" ,;") for start, end in spans]
    return tuple({plain_statement(statement): statement for statement in found}.values())[:_MOST]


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
        clause, after = (sentence[at : stop.start()], sentence[stop.start() :]) if stop else (sentence[at:], "")
        named = bool(_TITLE.search(before))
        if is_lasting(clause, named_before=named) and not _TAKES_IT_BACK.match(after):
            leans = _LEANS_BACK.search(clause) and (named or _SUBJECT.search(before))
            return start + (0 if leans else at), start + len(sentence)
    return None
