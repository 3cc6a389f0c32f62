"""Changes of mind that the words themselves show, though no key does.

Three readings are tried, the surest first: the two are opposed; they give one thing different values; or the new one
has a sign of change and the same subject, which is only ever enough for a question.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tinytalk.domain.memory import Memory
from tinytalk.language.facts.statements import read_facts
from tinytalk.language.facts.values import NUMBER
from tinytalk.language.instructions.kinds import is_instruction
from tinytalk.language.polarity import Cessation, Claim, Stance, content_words, read_stance, topic
from tinytalk.language.sentences import spell_out
from tinytalk.language.vocabulary import FUNCTION_WORDS, MONTHS, NUMBERS, VERBS, WEEKDAYS
from tinytalk.models.backend import Embedder

# A longer text is a note: it outdates nothing, and no one sentence outdates it.
_LONGEST = 600
# Shares of a claim's words, the rare ones weighing most, that another must have.
_LITTLE, _SOME, _MOST = 0.25, 0.4, 0.6
# Cosines of the second step's model. Without it, words alone decide.
_RELATED, _CLOSE, _VERY_CLOSE = 0.4, 0.55, 0.7
_CLEAR_LEAD = 0.15
_MOST_EMBEDDED = 4

_VERBS = topic(" ".join(VERBS))
_RELATIONS = _VERBS | topic("allergic intolerant sensitive afraid scared terrified addicted interested subscribed")
_HAVING = topic("own drive ride keep use live work member subscription play take wear pay dating married read")
# At most one word of a line is true of a thing, or asked for, at a time.
_ALTERNATIVES = {
    "day": " ".join(WEEKDAYS),
    "month": " ".join(MONTHS),
    "number": " ".join(NUMBERS),
    "hour": "morning afternoon evening night",
    "diet": "vegetarian vegan pescatarian omnivore",
    "marriage": "single married engaged divorced widowed separated",
    "work": "employed unemployed retired",
    "temperature": "celsius fahrenheit",
    "units": "metric imperial",
    "distance": "miles kilometres kilometers km",
    "indentation": "tabs spaces",
    "length": "short brief concise long detailed",
    "tone": "formal informal casual",
    "spelling": "british american",
    "theme": "light dark",
    "seat": "window aisle",
}
_SLOTS = {term: slot for slot, line in _ALTERNATIVES.items() for term in topic(line)}
_FIGURE = re.compile(r"\d+(?:am|pm|st|nd|rd|th)?|pm")
_QUANTITY = re.compile(rf"(?:i|we) (?!\w+ed\b)\w+ (?:\w+ )?{NUMBER} [a-z]")
_LABEL = re.compile(r"\b([a-z]+) #?([a-z]?\d\w*)\b(?! ?(?:[ap]m|mg|ml|kg|km|%))")
_LANGUAGE = re.compile(
    r"(?:(?:please|always|only|from now on|going forward|in future),? )*(?:answer|reply|respond|speak|talk|write)"
    r"(?: to me| me)?(?: only)?(?: in)? (?:\w+ )?(?P<language>english|french|german|spanish|italian|portuguese|dutch"
    r"|polish|swedish|danish|norwegian|finnish|czech|greek|turkish|russian|ukrainian|arabic|hebrew|hindi|chinese"
    r"|mandarin|japanese|korean|vietnamese|indonesian|welsh)(?:,? (?:please|only|instead|from now on))*[.!]*"
)
_LIST = re.compile(r"\w,? (?:and|or|&) (?!i\b|we\b)\w")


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
    implied: frozenset[str]
    """The words of its key: "I drive a Skoda" is about a car, though it does not say so."""


@dataclass(frozen=True)
class _Match:
    memory: Memory
    strength: float
    clear: bool = False


class _Rarity:
    """How telling each word is among this person's memories."""

    def __init__(self, topics: Iterable[frozenset[str]]) -> None:
        self._counts = Counter(term for terms in topics for term in terms)

    def share(self, of: frozenset[str], found_in: frozenset[str]) -> float:
        return self._weight(of & found_in) / self._weight(of) if of else 0.0

    def _weight(self, terms: Iterable[str]) -> float:
        return math.fsum(1 / math.sqrt(max(1, self._counts[term])) for term in terms)


def find_change(statement: str, neighbours: Sequence[tuple[Memory, float]], encoder: Embedder | None) -> Change | None:
    """`neighbours` are current memories, nearest first, with cosines that count only if `encoder` made them."""
    if len(statement) > _LONGEST:
        return None
    new = read_stance(statement)
    earlier = [
        _Earlier(memory, read_stance(memory.text), cosine if encoder else 0.0, topic(" ".join(memory.values)))
        for memory, cosine in neighbours
        if len(memory.text) <= _LONGEST
    ]
    rarity = _Rarity(old.stance.about for old in earlier)
    earlier = [old for old in earlier if _same_subject(statement, new, old)]
    matches = (
        [_Match(old.memory, 1, clear=True) for old in earlier if _another_language(statement, old.memory.text)]
        or [match for old in earlier if (match := _opposed(new, old, rarity))]
        or [match for old in earlier if (match := _revalued(statement, new, old))]
        or _overtaken(statement, new, earlier, rarity, encoder)
    )
    if not matches:
        return None
    best, *others = sorted(matches, key=lambda match: -match.strength)
    tied = [match for match in others if best.strength - match.strength < _CLEAR_LEAD]
    return Change((best.memory, *(match.memory for match in tied if match.clear)), clear=best.clear and not tied)


def _same_subject(statement: str, new: Stance, old: _Earlier) -> bool:
    if (new.person and new.person not in old.stance.about) or (
        old.stance.person and old.stance.person not in new.about
    ):
        return False
    # "Room 12" and "room 14" are two things.
    labels, old_labels = (dict(_LABEL.findall(spell_out(text)[:40])) for text in (statement, old.memory.text))
    nouns = (labels.keys() & old_labels.keys()) - FUNCTION_WORDS - MONTHS
    renumbered = new.updates and statement.lower().startswith(("i ", "we "))
    return renumbered or all(labels[noun] == old_labels[noun] or topic(noun) <= _VERBS for noun in nouns)


def _another_language(statement: str, former: str) -> bool:
    """Replies have one language, though a person may speak several."""
    new, old = (_LANGUAGE.fullmatch(spell_out(text)) for text in (statement, former))
    return bool(new and old and new["language"] != old["language"])


def _opposed(new: Stance, old: _Earlier, rarity: _Rarity) -> _Match | None:
    """One is for what the other is against: "I love olives", "I hate olives"; "I smoke", "I quit smoking"."""
    matches = []
    for claim in new.claims:
        for former in old.stance.claims:
            if claim.holds == former.holds or former.ending is Cessation.BYGONE or _beside(claim, former):
                continue
            found = rarity.share(claim.about - {new.person} or claim.about, former.about | old.implied)
            covered = rarity.share(former.about, claim.about)
            if claim.ends:
                enough = found >= _MOST or (covered >= _MOST and found >= _LITTLE)
                enough = enough or (found >= _SOME and old.cosine >= _RELATED)
            else:
                # "I hate blue cheese" is an exception to "I like cheese", but "I hate cheese" covers every kind.
                enough = found == 1 and (covered >= _MOST or (claim.feeling and former.feeling))
                reworded = found >= _MOST and _MOST <= covered < 1 and len(claim.about & former.about) > 1
                enough = enough or (reworded and topic(" ".join(content_words(claim.words)[-1:])) <= former.about)
            if enough:
                clear = _is_clear(claim, former, found, covered) and _says_no_more(old, former, new)
                matches.append(_Match(old.memory, found + covered / 2 + old.cosine + claim.ends / 2, clear))
    return max(matches, key=lambda match: (match.clear, match.strength), default=None)


def _beside(claim: Claim, former: Claim) -> bool:
    """Whether words that the two share are beside the point.

    "I no longer play tennis" and "I play chess" share only a verb, and a cancelled train ends no liking for trains.
    """
    if claim.ending is Cessation.PARTED and former.feeling:
        return True
    shared = claim.about & former.about
    if shared and all(_slot(term) == "day" for term in shared):
        return True
    verbs = [topic(" ".join(content_words(each.words)[:1])) for each in (claim, former)]
    return shared <= _RELATIONS and verbs == [shared, shared] and shared not in (claim.about, former.about)


def _is_clear(claim: Claim, former: Claim, found: float, covered: float) -> bool:
    if claim.feeling != former.feeling or claim.ending is Cessation.BYGONE:
        return False
    if not claim.ends:
        alike = claim.about == former.about and _circumstances(claim) == _circumstances(former)
        return alike and not _only_its_subject(claim)
    if claim.feeling:
        return found >= _MOST
    unexplained = former.about - claim.about - _HAVING
    same_thing = claim.ending is Cessation.PARTED and len(unexplained) < 2 and not unexplained & _VERBS
    return found == 1 and (not unexplained or same_thing or (len(claim.about) > 1 and covered >= _SOME))


def _only_its_subject(claim: Claim) -> bool:
    """ "The crew is back" and "the crew has no idea" say their different things wholly in small words."""
    opening = re.match(r"(?:(?:my|our|the) )?(\w+)(?:'s| is| are| has| have) ", claim.words)
    return bool(opening and claim.about == topic(opening[1]))


def _circumstances(claim: Claim) -> set[str]:
    """Small words that can make opposites both true: "I can swim", "I do not swim"; "I was", "I am not"."""
    return set(claim.words.split()) & {"can", "was", "did", "had", "will", "before", "after", "always", "sometimes"} - (
        {"can", "always"} if claim.feeling else set()
    )


def _says_no_more(old: _Earlier, former: Claim, new: Stance) -> bool:
    """Replacing "I have a dog and two cats" because the dog died would retire the cats."""
    if _LIST.search(former.words) and not former.about <= new.about:
        return False
    # What follows the main fact is often a remark on it, and reversing the remark leaves the fact true.
    before = old.stance.claims[: old.stance.claims.index(former)]
    return not any(
        other is not former
        and not other.ending
        and (other.words.startswith(("i ", "we ", "my ", "our ")) or (other in before and len(other.about) > 1))
        and not other.about & (former.about | new.about)
        for other in old.stance.claims
    )


def _slot(term: str) -> str | None:
    return "number" if _FIGURE.fullmatch(term) else _SLOTS.get(term)


def _revalued(statement: str, new: Stance, old: _Earlier) -> _Match | None:
    """The same thing with another day, amount or alternative: "Yoga has moved to Thursdays"."""
    added, dropped = new.about - old.stance.about, old.stance.about - new.about
    slots = ({_slot(term) for term in added} & {_slot(term) for term in dropped}) - {None}
    if new.adds or not slots or {claim.holds for claim in new.claims} != {claim.holds for claim in old.stance.claims}:
        return None
    frame, old_frame = ({term for term in about if not _slot(term)} for about in (new.about, old.stance.about))
    same = frame == old_frame
    if not new.updates:
        counts = "number" not in slots or _QUANTITY.match(spell_out(statement))
        return _Match(old.memory, old.cosine) if same and counts and len(slots) == 1 else None
    if not (same or (frame & old_frame) - _VERBS or frame <= old_frame & _VERBS):
        return None
    if frame - old_frame and old_frame - frame and old.cosine < _CLOSE:
        return None
    clear = (same or (bool(frame) and frame <= old_frame and old_frame - frame <= _VERBS)) and len(
        old.stance.claims
    ) == 1
    overlap = len(frame & old_frame) / max(1, len(frame | old_frame))
    return _Match(old.memory, overlap + old.cosine, clear and not _LIST.search(old.memory.text))


def _overtaken(
    statement: str, new: Stance, earlier: Sequence[_Earlier], rarity: _Rarity, encoder: Embedder | None
) -> list[_Match]:
    """A sign of change, and a memory on the same subject."""
    ended = [claim for claim in new.claims if claim.ends]
    # A new liking seldom ends an old one.
    just_likes = not ended and any(claim.feeling for claim in new.claims) and "prefer" not in statement.lower()
    if new.adds or not (new.updates or ended):
        return []
    keyed, order = any(fact.key for fact in read_facts(statement)), is_instruction(statement)
    matches, by_meaning = [], []
    for old in earlier:
        over = [former.about for former in old.stance.claims if former.ending]
        known = (old.stance.about | old.implied).difference(*over)
        if not known or (keyed and old.implied - {"job"}) or any(_leaves(claim, old) for claim in new.claims):
            continue
        shared = max(rarity.share(about - {new.person}, known) for about in [c.about for c in ended] or [new.about])
        if old.cosine >= _VERY_CLOSE and (shared >= _SOME or not just_likes):
            matches.append(_Match(old.memory, shared + old.cosine))
        elif just_likes:
            continue
        elif shared >= _MOST or (shared >= _SOME and old.cosine >= _RELATED):
            matches.append(_Match(old.memory, shared + old.cosine))
        elif old.cosine >= _RELATED and not order:
            by_meaning.append(old)
    if matches or not by_meaning or encoder is None:
        return matches
    # Whole sentences can be close merely because both say "I quit...", so compare what they are about.
    by_meaning = by_meaning[:_MOST_EMBEDDED]
    texts = [" ".join(claim.words for claim in ended or new.claims), *(old.memory.text for old in by_meaning)]
    gists = [[word for word in content_words(spell_out(text)) if new.person not in topic(word)] for text in texts]
    vectors = encoder.embed([" ".join(gist) for gist in gists])
    cosines = [float(cosine) for cosine in vectors[1:] @ vectors[0]]
    return [_Match(old.memory, cosine) for old, cosine in zip(by_meaning, cosines, strict=True) if cosine >= _CLOSE]


def _leaves(claim: Claim, old: _Earlier) -> bool:
    """Whether the claim agrees with the memory, or is plainly about something beside it."""
    for former in old.stance.claims:
        if claim.ends and _beside(claim, former):
            return True
        alike = claim.about <= former.about or former.about <= claim.about
        if claim.holds == former.holds and (
            claim.about == former.about or (alike and not claim.holds and former.ending)
        ):
            return True
    return False
