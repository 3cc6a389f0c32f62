"""Does a memory that the model wrote say only what its source says?

The rules compare words and lean towards refusing: a refused memory costs little, since its sentence is then kept in
the source's own words if it holds a hard fact, and a wrong one would be believed.
"""

from collections.abc import Sequence
from enum import StrEnum
from itertools import combinations

from tinytalk.ingest.documents.sentences import Sentence, split_sentences
from tinytalk.language.phrases import (
    ARTICLES,
    CONDITIONS,
    HEDGES,
    MarkedWord,
    Phrase,
    WordKind,
    phrases,
    terms_of,
    words_of,
)

_NEAR_A_NUMBER = 5
_FEWEST_WORDS = 2
_LONGEST = 260


class Flaw(StrEnum):
    INVENTED = "words that the source lacks"
    MISPLACED = "a name, number or quality parted from its subject"
    NEGATION = "a negation added or lost"
    QUALIFIER = "a condition or a doubt lost"
    FRAGMENT = "no whole statement"
    LONG = "too long for one memory"


def find_flaw(text: str, cited: Sequence[Sentence]) -> Flaw | None:
    if len(text) > _LONGEST:
        return Flaw.LONG
    claim = [phrase for sentence in split_sentences(text) for phrase in phrases(sentence)]
    source = [phrase for sentence in cited for phrase in phrases(sentence.text)]
    headings = [heading for sentence in cited for heading in sentence.headings]
    said = [word for phrase in claim for word in phrase.content]
    given = [word for phrase in source for word in phrase.content]
    kept, framing = {word.term for word in said}, terms_of(*headings)

    if kept - framing - {word.term for phrase in source for word in phrase.words}:
        return Flaw.INVENTED
    if len(kept - framing) < _FEWEST_WORDS or _unfinished(text, claim, cited):
        return Flaw.FRAGMENT
    stances = {(word.term, word.negated) for word in given}
    if any((word.term, word.negated) not in stances for word in said if word.term not in framing) or (
        _denies(claim) and not _denies(source)
    ):
        return Flaw.NEGATION
    for part in _statements(claim):
        if flaw := _part_flaw(part, source, kept, framing):
            return flaw
    if any(_swapped(said, words_of(sentence.text)) for sentence in cited):
        return Flaw.MISPLACED
    for sentence in cited:
        if any(word.plain in CONDITIONS and word.term not in kept for word in words_of(sentence.text)):
            return Flaw.QUALIFIER
    return None


def _denies(parts: Sequence[Phrase]) -> bool:
    return any(word.negated for phrase in parts for word in phrase.words)


def _unfinished(text: str, claim: Sequence[Phrase], cited: Sequence[Sentence]) -> bool:
    """A question, or a bare phrase where the source has a sentence."""
    length = sum(len(phrase.words) for phrase in claim)
    shortest = min(len(words_of(sentence.text)) for sentence in cited)
    return length < min(4, shortest) or text.endswith("?") or cited[-1].text.endswith("?")


def _statements(claim: Sequence[Phrase]) -> list[Phrase]:
    """A lone word is no statement: in "the boiler and the pump have…" it belongs with what follows."""
    found: list[Phrase] = []
    held: tuple[MarkedWord, ...] = ()
    for phrase in claim:
        held += phrase.words
        if len(phrase.terms) >= _FEWEST_WORDS:
            found.append(Phrase(held))
            held = ()
    if held and found:
        found[-1] = Phrase(found[-1].words + held)
    return found or [Phrase(held)]


def _part_flaw(part: Phrase, source: Sequence[Phrase], kept: set[str], framing: set[str]) -> Flaw | None:
    """Each part of a memory rests on one phrase of the source: that of its number, or else the most alike."""
    terms = part.terms
    numbers: list[str | None] = [n for n in part.numbers if any(n in phrase.numbers for phrase in source)]
    for number in numbers or [None]:
        homes = [phrase for phrase in source if number is None or number in phrase.numbers]
        home = max(reversed(homes), key=lambda phrase: (len(phrase.terms & terms), -len(phrase.terms)))
        opposite = {(word.term, not word.negated) for word in home.content} - {
            (w.term, w.negated) for w in home.content
        }
        if any((word.term, word.negated) in opposite for word in part.content if word.term not in framing):
            return Flaw.NEGATION
        borrowed = terms - home.terms - framing
        needed = home.content if borrowed else _around(number, home)
        if any(
            word.term not in (terms if borrowed else kept) | framing for word in needed if not word.plain.endswith("ly")
        ):
            return Flaw.MISPLACED
        if home.words[0].plain in ARTICLES and any(
            lender.terms & borrowed and lender.numbers and not terms.issuperset(lender.numbers) for lender in source
        ):
            return Flaw.MISPLACED
        if any(word.plain in HEDGES and word.term not in kept for word in home.words):
            return Flaw.QUALIFIER
    return None


def _around(number: str | None, phrase: Phrase) -> list[MarkedWord]:
    """The words that say what a number is the number of."""
    if number is None:
        return []
    content = phrase.content
    at = [word.term for word in content].index(number)
    return content[max(0, at - _NEAR_A_NUMBER) : at + _NEAR_A_NUMBER + 1]


def _swapped(said: Sequence[MarkedWord], given: Sequence[MarkedWord]) -> bool:
    """Two words have changed places, each taking the other's spot: "Bo paid Ann", "from 17 to 9"."""
    first = {word.term: (at, word) for at, word in reversed(list(enumerate(said)))}
    shared = {word.term: word for word in reversed(given) if word.term in first and word.kind is not WordKind.GLUE}
    spots = {(word.term, word.after) for word in given}
    for later, earlier in combinations(shared.values(), 2):
        (at, one), (other_at, other) = first[earlier.term], first[later.term]
        moved = (one.term, one.after) not in spots and (other.term, other.after) not in spots
        if other_at < at and moved and one.after == later.after and other.after == earlier.after:
            return True
    return False
