"""Does a memory that the model wrote say only what its source says?

The rules compare words and lean towards refusing: a refused memory costs little, since its sentence is then kept in
the source's own words if it holds a hard fact, and a wrong one would be believed.
"""

from collections.abc import Collection, Sequence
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
    said = _joined(claim)
    kept, framing = said.terms, terms_of(*(heading for sentence in cited for heading in sentence.headings))

    if kept - framing - {word.term for word in _joined(source).words}:
        return Flaw.INVENTED
    if len(kept - framing) < _FEWEST_WORDS or _unfinished(text, said, cited):
        return Flaw.FRAGMENT
    if _stances(said, framing) - _stances(_joined(source)) or (_denies(said) and not _denies(_joined(source))):
        return Flaw.NEGATION
    flaws = (_part_flaw(part, source, kept, framing) for part in _statements(claim))
    return next(filter(None, flaws), None) or _sentence_flaw(said, [words_of(sentence.text) for sentence in cited])


def _sentence_flaw(said: Phrase, cited: Sequence[Sequence[MarkedWord]]) -> Flaw | None:
    if any(_swapped(said.content, words) for words in cited):
        return Flaw.MISPLACED
    conditions = {word.term for words in cited for word in words if word.plain in CONDITIONS}
    return Flaw.QUALIFIER if conditions - said.terms else None


def _joined(parts: Sequence[Phrase]) -> Phrase:
    return Phrase(tuple(word for phrase in parts for word in phrase.words))


def _stances(phrase: Phrase, but: Collection[str] = ()) -> set[tuple[str, bool]]:
    return {(word.term, word.negated) for word in phrase.content if word.term not in but}


def _denies(phrase: Phrase) -> bool:
    return any(word.negated for word in phrase.words)


def _unfinished(text: str, claim: Phrase, cited: Sequence[Sentence]) -> bool:
    """A question, or a bare phrase where the source has a sentence."""
    shortest = min(len(words_of(sentence.text)) for sentence in cited)
    return len(claim.words) < min(4, shortest) or text.endswith("?") or cited[-1].text.endswith("?")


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


def _is_misplaced(
    part: Phrase, number: str | None, home: Phrase, source: Sequence[Phrase], *, kept: set[str], framing: set[str]
) -> bool:
    """Whether it drops words that its `home` needs, or takes some from a phrase about something else."""
    terms = part.terms
    borrowed = terms - home.terms - framing
    needed, present = (home.content, terms) if borrowed else (_around(number, home), kept)
    lost = {word.term for word in needed if not word.plain.endswith("ly")} - present - framing
    lent = (lender.terms & borrowed and not terms.issuperset(lender.numbers) for lender in source)
    return bool(lost) or (home.words[0].plain in ARTICLES and any(lent))


def _part_flaw(part: Phrase, source: Sequence[Phrase], kept: set[str], framing: set[str]) -> Flaw | None:
    """Each part of a memory rests on one phrase of the source: that of its number, or else the most alike."""
    terms = part.terms
    numbers: list[str | None] = [n for n in part.numbers if n in _joined(source).numbers]
    for number in numbers or [None]:
        homes = [phrase for phrase in source if number is None or number in phrase.numbers]
        home = max(reversed(homes), key=lambda phrase: (len(phrase.terms & terms), -len(phrase.terms)))
        if any((term, not negated) in _stances(home) for term, negated in _stances(part, framing) - _stances(home)):
            return Flaw.NEGATION
        if _is_misplaced(part, number, home, source, kept=kept, framing=framing):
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
