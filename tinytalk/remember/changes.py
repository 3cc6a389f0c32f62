"""A change of mind that no key shows: which memory a new statement outdates, and whether that is clear."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tinytalk.facts.instructions import is_instruction
from tinytalk.facts.memory import Memory
from tinytalk.facts.sentences import spell_out
from tinytalk.facts.statements import read_facts
from tinytalk.facts.vocabulary import MONTHS, NUMBERS, WEEKDAYS, word_set
from tinytalk.models.backend import Embedder
from tinytalk.remember.stance import Claim, Stance, read_stance, topic

# A longer text is a note: it outdates nothing, and no one sentence outdates it.
_LONGEST = 600
# Shares of a claim's words, the rare ones weighing most, that another must have.
_SOME, _MOST = 0.4, 0.6
# Cosines of the second step's model. With any other embedder, words alone decide.
_RELATED, _CLOSE = 0.4, 0.55
_CLEAR_LEAD = 0.15

_DAYS = topic(" ".join(WEEKDAYS))
_MONTHS = topic(" ".join(MONTHS))
_NUMBERS = topic(" ".join(NUMBERS))
_CLOCK = re.compile(r"\d+(?:am|pm|st|nd|rd|th)?|pm")
_HAVING = topic("own drive ride keep use live work member subscribe subscription play take wear pay dating married")
# At most one word of a line is true of a person, or asked for, at a time.
_RIVALS = [
    topic(line)
    for line in (
        "vegetarian vegan pescatarian omnivore",
        "single married engaged divorced widowed separated",
        "employed unemployed retired",
        "celsius fahrenheit",
        "metric imperial",
        "tabs spaces",
        "short brief concise long detailed",
        "formal informal casual",
        "british american",
        "morning afternoon evening night",
        "light dark",
        "window aisle",
    )
]
_QUANTITY = re.compile(rf"^(?:i|we) (?!\w+ed\b)(?:\w+ ){{1,3}}(?:\d+|{'|'.join(sorted(NUMBERS))}) [a-z]")
_LIST = re.compile(r"\w,? (?:and|or|&) (?!i\b|we\b)\w")
_SLOT_WORDS = word_set("day number month")


@dataclass(frozen=True)
class Change:
    memories: tuple[Memory, ...]
    clear: bool
    """True when they can be replaced without a question."""


@dataclass(frozen=True)
class _Earlier:
    memory: Memory
    stance: Stance
    cosine: float

    @property
    def keys(self) -> frozenset[str]:
        """ "I drive a Skoda" is about a car, though it does not say so."""
        return topic(" ".join(fact.key for fact in self.memory.facts if fact.key))


@dataclass(frozen=True)
class _Match:
    memory: Memory
    strength: float
    clear: bool


class _Rarity:
    """How telling each word is among this person's memories."""

    def __init__(self, topics: Sequence[frozenset[str]]) -> None:
        self._counts = Counter(term for terms in topics for term in terms)

    def share(self, of: frozenset[str], found_in: frozenset[str]) -> float:
        return self._weight(of & found_in) / self._weight(of) if of else 0.0

    def _weight(self, terms: Iterable[str]) -> float:
        return sum(1 / math.sqrt(max(1, self._counts[term])) for term in terms)


def find_change(statement: str, neighbours: Sequence[tuple[Memory, float]], encoder: Embedder | None) -> Change | None:
    """`neighbours` are current memories with their cosine to the statement, which counts only if `encoder` made it."""
    if len(statement) > _LONGEST:
        return None
    new = read_stance(statement)
    earlier = [
        _Earlier(memory, read_stance(memory.text), cosine if encoder else 0.0)
        for memory, cosine in neighbours
        if len(memory.text) <= _LONGEST
    ]
    rarity = _Rarity([old.stance.about for old in earlier])
    earlier = [old for old in earlier if _same_person(new, old.stance)]
    matches = (
        [match for old in earlier if (match := _opposed(new, old, rarity))]
        or [match for old in earlier if (match := _revalued(statement, new, old))]
        or [match for old in earlier if (match := _overtaken(statement, new, old, rarity))]
    )
    if not matches:
        return None
    best, *others = sorted(matches, key=lambda match: -match.strength)
    tied = [match for match in others if best.strength - match.strength < _CLEAR_LEAD]
    if best.clear and not tied:
        return Change((best.memory,), clear=True)
    return Change((best.memory,), clear=False)


def _same_person(new: Stance, old: Stance) -> bool:
    return (new.person is None or new.person in old.about) and (old.person is None or old.person in new.about)


def _opposed(new: Stance, old: _Earlier, rarity: _Rarity) -> _Match | None:
    """One is for what the other is against: "I love olives", "I hate olives"; "I smoke", "I quit smoking"."""
    matches = []
    for claim in new.claims:
        for former in old.stance.claims:
            if claim.holds == former.holds or former.bygone:
                continue
            found = rarity.share(claim.about, former.about | old.keys)
            covered = rarity.share(former.about, claim.about)
            if claim.ended and not claim.bygone:
                opposed = max(found, covered) >= _MOST or (found >= _SOME and old.cosine >= _RELATED)
                opposed = opposed and not _names_another(claim, former)
            else:
                opposed = min(found, covered) >= _MOST or (
                    max(found, covered) == 1 and claim.feeling and former.feeling
                )
            if opposed:
                clear = _is_clear(claim, former, found, covered) and _says_no_more(old, former, new)
                matches.append(_Match(old.memory, found + covered / 2 + old.cosine, clear))
    return max(matches, key=lambda match: (match.clear, match.strength), default=None)


def _names_another(claim: Claim, former: Claim) -> bool:
    """ "I no longer play tennis" leaves "I play chess" alone: the two share a verb, and each has its own object."""
    if claim.feeling or former.feeling or claim.about <= former.about or former.about <= claim.about:
        return False
    return (
        not topic(claim.words.removesuffix(" any more").split()[-1]) & former.about
        and len(claim.about & former.about) < 2
        and not claim.parting
    )


def _is_clear(claim: Claim, former: Claim, found: float, covered: float) -> bool:
    if claim.bygone:
        return False
    if not claim.ended:
        return claim.about == former.about and claim.feeling == former.feeling
    if claim.feeling != former.feeling:
        return False
    if claim.feeling:
        return found >= _MOST
    unexplained = former.about - claim.about - _HAVING
    return found == 1 and (
        not unexplained or (len(claim.about) > 1 and covered >= _SOME) or (claim.parting and len(unexplained) < 2)
    )


def _says_no_more(old: _Earlier, former: Claim, new: Stance) -> bool:
    """Replacing "I have a dog and two cats" because the dog died would retire the cats."""
    if _LIST.search(former.words) and not former.about <= new.about:
        return False
    return not any(
        other is not former
        and not other.ended
        and not other.feeling
        and not other.about & (former.about | new.about)
        and len(old.stance.claims) == 2
        for other in old.stance.claims
    )


def _slot(term: str) -> str | None:
    if term in _DAYS:
        return "day"
    if term in _MONTHS:
        return "month"
    if term in _NUMBERS or _CLOCK.fullmatch(term):
        return "number"
    return next((min(rivals) for rivals in _RIVALS if term in rivals), None)


def _revalued(statement: str, new: Stance, old: _Earlier) -> _Match | None:
    """The same thing with another day, amount or alternative: "Yoga has moved to Thursdays"."""
    added, dropped = new.about - old.stance.about, old.stance.about - new.about
    slots = ({_slot(term) for term in added} & {_slot(term) for term in dropped}) - {None}
    if new.adds or not slots or {claim.holds for claim in new.claims} != {claim.holds for claim in old.stance.claims}:
        return None
    frame, old_frame = ({term for term in about if not _slot(term)} for about in (new.about, old.stance.about))
    same = frame == old_frame
    if not new.updates:
        # Without a sign of change, "crate 1" and "crate 2" are two things.
        counted = "number" not in slots or _QUANTITY.match(spell_out(statement))
        return _Match(old.memory, old.cosine, False) if same and counted and len(slots) == 1 else None
    if not (same or frame & old_frame) or (frame - old_frame and old_frame - frame and old.cosine < _CLOSE):
        return None
    clear = (same or (frame <= old_frame and len(old_frame - frame) < 2)) and not _LIST.search(old.memory.text)
    numbered = sum(_slot(term) == "number" for term in added) > 1 and not re.search(r"\d[:.,]\d", statement)
    return _Match(
        old.memory, len(frame & old_frame) / max(1, len(frame | old_frame)) + old.cosine, clear and not numbered
    )


def _overtaken(statement: str, new: Stance, old: _Earlier, rarity: _Rarity) -> _Match | None:
    """A sign of change, and a memory on the same subject. That is never enough to replace it unasked."""
    ended = [claim for claim in new.claims if claim.ended and not claim.bygone]
    if (
        new.adds
        or not (new.updates or ended)
        or not old.stance.claims
        or all(claim.bygone for claim in old.stance.claims)
    ):
        return None
    if any(fact.key for fact in read_facts(statement)) and old.keys:
        return None
    agree = any(
        claim.holds == former.holds and (claim.about <= former.about or former.about <= claim.about)
        for claim in new.claims
        for former in old.stance.claims
    )
    if agree or any(
        _names_another(claim, former) and claim.about & former.about for claim in ended for former in old.stance.claims
    ):
        return None
    if not ended and any(claim.feeling for claim in new.claims) and "prefer" not in statement:
        return None
    shared = rarity.share(new.about, old.stance.about | old.keys)
    if is_instruction(statement) and shared < _SOME:
        return None
    if old.cosine >= _CLOSE or (old.cosine >= _RELATED and (ended or shared >= _SOME)) or shared >= _MOST:
        return _Match(old.memory, shared + old.cosine, False)
    return None
