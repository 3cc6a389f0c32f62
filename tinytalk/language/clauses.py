"""Cutting a statement into clauses that each say one thing."""

import re
from dataclasses import dataclass

from tinytalk.language.sentences import sentence_spans, straighten
from tinytalk.language.vocabulary import CHAT_WORDS, VERBS, any_of

VERB = rf"(?:is|are|was|were|has|had|does|goes|studies|moved|{any_of(VERBS)}(?:e?s)?)"

# Greetings, thanks and noises. Those that are also ordinary words ("morning shifts") count only before a pause.
_INTERJECTION = (
    rf"(?:{any_of(CHAT_WORDS)}|hi(?:ya)?|hello|hey+a?|howdy|yo|o+h+|a+h+|u+m+|erm|hm+|ugh+|oof|omg|wow|lo+l"
    r"|(?:ha){2,}h?|ok|okay|yes|yeah?|yep|yup|nah|well|anyways?|sorry"
    r"|(?:no|thanks|thank you|cheers|right|cool|great|nice|(?:good )?(?:morning|afternoon|evening))(?=[,.!]| so\b|$))"
)
LEAD_IN = re.compile(
    rf"(?:(?:[-*+>]|{_INTERJECTION}|actually|also|and|but|so|now|nowadays|currently|these days|by the way|please"
    r"|update|correction|from now on|as of (?:today|now)|for the record|(?:note|context|background|ps)(?=:))"
    r"[,:!]?\s+)*",
    re.I,
)
_SUBJECT = (
    rf"(?:(?:i|we)(?:'?(?:m|ve|re|d|ll))? |(?:my|our|the|his|her|their|(?-i:[A-Z])\w+'s)(?: \S+){{1,5}}? {VERB} )"
)
_JOINT = re.compile(
    rf"(?:,? (?:and|but) |[;,] )(?=(?:also |now )?(?:{_SUBJECT}|(?:he|she|it|they)(?:'s| {VERB}) "
    rf"|(?-i:[A-Z])\w+ {VERB} "
    r"|(?P<verb>(?:am|was born|live|work|moved|drive|have|like|love|hate|prefer|own|speak|lives|works|drives) )))",
    re.I,
)
_PAUSE = r"[,;]|\b(?:and|but|so|because|though)\b"
_HAS_VERB = re.compile(rf"\b(?:i|we|im|ive|call me)\b|\S {VERB}\b|'s ", re.I)
_OWN_SUBJECT = re.compile(rf"(?:i|we)\b|.+?(?= {VERB} )", re.I)
_FIRST_PERSON = re.compile(r"(?:i|we)\b", re.I)
_FRAME = re.compile(
    r"\b(?:if|unless|suppose|supposing|imagine|pretend|assume|assuming|wish|hope|dreamt|dreamed|said|says|told|tells"
    r"|claims?"
    r"|thinks?|thought|believes?|heard|according to|maybe|perhaps|let'?s say|hypothetically|one day|someday|back then"
    r"|in (?:the|my|our|this|that) (?:\w+ )?(?:story|novel|game|dream|book|play|campaign|film|script|past))\b",
    re.I,
)
_SETS_A_SCENE = re.compile(r"(?:imagine|suppose|pretend|let'?s (?:say|pretend|play)|hypothetically)\b", re.I)


@dataclass(frozen=True, slots=True)
class Clause:
    words: str
    """With its subject, straight quotes and single spaces, and without openers such as "by the way"."""
    asserted: bool
    """False inside a question, a condition, a wish, a story or someone else's words."""


def between_pauses(text: str, *, also: str = "(?!)") -> list[str]:
    """A rough cut of lowered text, for how far a denial or a date reaches. `also` is a pattern for further pauses."""
    return re.split(f"{_PAUSE}|{also}", text)


def clauses(text: str) -> list[Clause]:
    straight = straighten(text)
    found: list[Clause] = []
    in_scene = False
    for start, end in sentence_spans(straight):
        in_scene = in_scene or bool(_SETS_A_SCENE.match(straight, start))
        asserted = not in_scene and straight[end - 1] != "?"
        # The second half of "I live here and work there" borrows its subject.
        borrowed = ""
        for joint in (*_JOINT.finditer(straight, start, end), None):
            piece = straight[start : joint.start() if joint else end]
            words = " ".join(LEAD_IN.sub("", piece, count=1).split())
            if joint and (not _HAS_VERB.search(borrowed + words) or piece.count('"') % 2):
                continue
            # In "a sister who lives here and works there", the second verb is the sister's too.
            if joint and joint["verb"] and joint["verb"].endswith("s") and _FIRST_PERSON.match(words):
                continue
            frame = _FRAME.search(words)
            asserted = asserted and not (frame and frame[0].islower() | (frame.start() == 0))
            found.append(Clause(borrowed + words, asserted))
            if joint:
                subject = _OWN_SUBJECT.match(borrowed + words) if joint["verb"] else None
                borrowed = f"{subject[0]} " if subject else ""
                start = joint.end()
    return found
