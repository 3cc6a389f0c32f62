"""How well each passage answers a request. The score is the sum of a few signals, each of which /why can show."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from tinytalk.domain.memory import Status
from tinytalk.language.instructions.occasion import Purpose
from tinytalk.language.intents.closeness import ASKING_WORDS, Asking, names_in, wants_all, what_is_asked
from tinytalk.language.reading import Reading
from tinytalk.language.stemming import telling_terms
from tinytalk.language.subjects.topics import IMPERSONAL, MEDICAL
from tinytalk.language.words import content_words
from tinytalk.retrieve.keywords import Mask, Matches, Numbers, Rows, highest
from tinytalk.retrieve.meaning import Meaning
from tinytalk.retrieve.memories import tuning
from tinytalk.retrieve.memories.delicate import Call, call_of
from tinytalk.retrieve.memories.floor import cut_for, floor_for, traits_of
from tinytalk.retrieve.memories.index import Index
from tinytalk.retrieve.memories.policy_mask import PolicyMask
from tinytalk.retrieve.memories.subjects import subject_of

STATIC, ENCODER = "static", "encoder"


@dataclass(frozen=True)
class Ranking:
    parts: dict[str, Numbers]
    total: Numbers
    floor: float
    cut: float
    """The floor or, if that is higher, the score at which the best ones fall away."""
    words: dict[str, str]
    """The request's words, by their terms."""
    withheld: Mask
    """Delicate matters that the request does not bear on."""
    named: Mask
    """The rows that hold much of the request's own wording."""
    medical: bool
    """The request is about medicine or health."""

    def or_better(self, other: "Ranking") -> "Ranking":
        lifted = other.total + max(self.cut - max(other.cut, self.floor), 0)
        better = lifted > self.total
        parts = {name: np.where(better, other.parts.get(name, 0), part) for name, part in self.parts.items()}
        parts["a part of the message"] = better * (lifted - np.sum(list(parts.values()), axis=0))
        return replace(
            self,
            parts=parts,
            total=np.maximum(self.total, lifted),
            withheld=self.withheld & other.withheld,
            named=self.named | other.named,
        )


@dataclass(frozen=True)
class Signals:
    """What is known of one request before anything is weighed."""

    rows: dict[str, Numbers]
    traits: dict[str, float]
    """Of the request, for its floor. There are none if no embedder is loaded."""
    words: dict[str, str]
    call: Call | None = None
    asking: Asking = Asking.FACT
    medical: bool = False


class Ranker:
    def __init__(self, meaning: Meaning, read: Callable[[str], Reading]) -> None:
        self.meaning, self._read = meaning, read
        self._fit = tuning.WITH_ENCODER if meaning.encoder else tuning.STATIC_ALONE
        self._words_of = lru_cache(maxsize=4096)(content_words)

    def rank(self, index: Index, text: str, mask: PolicyMask, purpose: Purpose) -> Ranking:
        signals = self.signals(index, text, mask, purpose)
        # Where words stand in for meaning, they do so on the encoder's scale.
        fit = self._fit if signals.traits else tuning.WITH_ENCODER
        parts = _weighed(signals.rows, fit.weights_for(signals.asking))
        withheld = self._withheld(index, signals.call, _sum(parts), mask)
        named = signals.rows["words"] >= tuning.NAMES_IT
        if not mask.own[mask.known].all():
            parts["weaker source"] = -tuning.WEAKER_SOURCE * (mask.notes.astype(np.float32) + ~mask.own)
        if index.successors:
            parts["what it replaced"] = _passed_on(index, _sum(parts), mask)
            named |= parts["what it replaced"] > 0
            withheld &= ~_replace_what_is_asked_about(index, _sum(parts), mask.known & ~withheld)
        total, floor = _sum(parts), floor_for(signals.traits, fit, int(mask.known.sum()))
        best = total[highest(total, mask.open & ~withheld, tuning.SHORTLIST)]
        cut = cut_for(best, floor, fit, signals.asking)
        return Ranking(parts, total, floor, cut, signals.words, withheld, named, signals.medical)

    def signals(self, index: Index, text: str, mask: PolicyMask, purpose: Purpose) -> Signals:
        layer = index.best_layer
        wanted = {term: word for term, word in telling_terms(text).items() if word not in ASKING_WORDS}
        matches = index.keywords.match(list(wanted), mask.known)
        worth = _worth(matches)
        shared = np.bincount(matches.rows, worth[matches.terms], matches.size).astype(np.float32)
        if layer is None:
            by_words = (shared + tuning.ANY_SHARED_WORD * (shared > 0)).astype(np.float32)
            return Signals({"words": shared, "meaning": by_words}, {}, wanted)

        known = not {term for term, held in zip(wanted, matches.spread, strict=True) if held}.isdisjoint(names_in(text))
        asking = what_is_asked(text, purpose, names_someone=known)
        weights = self._fit.weights_for(asking)
        # A "never" in a page of notes is not the speaker's limit.
        told = mask.known & ~mask.notes
        cosines, subject = self._cosines(index, text, mask, shared), subject_of(self._vector(text), layer, told)
        rows = {
            "words": shared,
            "meaning": cosines,
            "subject": subject.singled_out,
            "often needed": subject.needed,
            "a limit": subject.bearing * (index.firm & (purpose is not Purpose.FACTS)),
        }
        if self.meaning.static:
            shortlist = _shortlist(_sum(_weighed(rows, weights)), mask)
            rows["related words"] = self._related(index, shortlist, list(wanted.values()), worth, matches)

        impersonal, medical = map(subject.chance_of, (IMPERSONAL, MEDICAL))
        traits = traits_of(text, purpose, impersonal=impersonal, names_someone=known, searched=matches.searched)
        call = call_of(layer, subject, cosines, matches, worth, for_others=purpose is Purpose.WRITING)
        if asking is Asking.FACT or wants_all(text):
            call = replace(call, outright=call.outright | (subject.bearing + shared >= tuning.THE_VERY_MATTER))
        return Signals(rows, traits, wanted, call, asking, medical > tuning.IS_MEDICAL)

    def _withheld(self, index: Index, call: Call | None, total: Numbers, mask: PolicyMask) -> Mask:
        if call is None:
            return np.zeros(len(total), bool)
        withheld = call.withheld(total, mask.open, lambda row: self._read(index.passage_at[row].plain))
        return withheld & mask.known & ~mask.notes

    def _vector(self, text: str) -> Numbers:
        vector: Numbers = self.meaning.vectors((text,))[0]
        return vector

    def _cosines(self, index: Index, text: str, mask: PolicyMask, shared: Numbers) -> Numbers:
        """Where a row has no vector yet, the step before stands in: the static model, or else shared words."""
        static, encoder, best = index.layers.get(STATIC), index.layers.get(ENCODER), shared
        if static and (encoder is None or encoder.waiting):
            cosines = self.meaning.sentence_scale(static.matrix @ static.cache.embedder.embed([text])[0])
            best = static.where_embedded(cosines, best)
        if encoder:
            best = encoder.where_embedded(encoder.centred_cosines(self._vector(text), mask.known), best)
        return best

    def _related(self, index: Index, rows: Rows, wanted: list[str], worth: Numbers, matches: Matches) -> Numbers:
        """For each word of the request that a passage lacks, the likeness of the nearest word that it has."""
        related = np.zeros(matches.size, np.float32)
        tagged = (" ".join((index.passage_at[row].plain, *index.memory_at[row].tags)) for row in rows.tolist())
        held = [self._words_of(text) or [""] for text in tagged]
        if not wanted or not held:
            return related
        vocabulary: dict[str, int] = {}
        places = [vocabulary.setdefault(word, len(vocabulary)) for some in held for word in some]
        lengths = np.array([len(some) for some in held])
        cosines = self.meaning.word_cosines(wanted, list(vocabulary))
        nearest = np.maximum.reduceat(cosines[:, places], np.cumsum(lengths) - lengths, axis=1).clip(min=0)
        listed = np.isin(matches.rows, rows)
        nearest[matches.terms[listed], np.searchsorted(rows, matches.rows[listed])] = 0
        # A long passage holds some related word by chance.
        related[rows] = worth @ nearest / np.maximum(lengths / tuning.USUAL_WORDS, 1) ** 0.5
        return related


def _worth(matches: Matches) -> Numbers:
    """Each of the request's words' share of them all, by its rarity."""
    searched = max(matches.searched, tuning.FEWEST_TEXTS)
    rarity = np.log((searched + 1) / np.maximum(matches.spread, 1), dtype=np.float32)
    worth: Numbers = rarity / rarity.sum()
    return worth


def _shortlist(scores: Numbers, mask: PolicyMask) -> Rows:
    """Barred memories are scored for /why, but must not crowd out those that can be sent."""
    return np.union1d(highest(scores, mask.open, tuning.SHORTLIST), highest(scores, mask.known, tuning.LEADERS))


def _weighed(rows: dict[str, Numbers], weights: Mapping[str, float]) -> dict[str, Numbers]:
    return {name: weights[name] * signal for name, signal in rows.items()}


def _sum(parts: dict[str, Numbers]) -> Numbers:
    total: Numbers = np.sum(list(parts.values()), axis=0, dtype=np.float32)
    return total


def _passed_on(index: Index, scores: Numbers, mask: PolicyMask) -> Numbers:
    """A change is often terse ("it's 3 July now"), and the memory that it replaced says what it is about."""
    lifted = scores.copy()
    for row in highest(scores, mask.known, tuning.LEADERS):
        chain = [index.memory_at[row]]
        for old in chain:
            if old.status is Status.SUPERSEDED and mask.allows_as_former(old) and len(chain) < tuning.SHORTLIST:
                chain += [new for new in index.successors.get(old.id, {}).values() if new not in chain]
        for new in chain[1:]:
            first = index.rows_of[new.id].start
            lifted[first] = max(lifted[first], tuning.PASSED_ON * scores[row])
    return lifted - scores


def _replace_what_is_asked_about(index: Index, scores: Numbers, among: Mask) -> Mask:
    """ "Bun died" is the answer to "what pets do I have?" once it has replaced the memory of the rabbit."""
    found = np.zeros(len(scores), bool)
    for row in highest(
        scores, among & (scores >= tuning.NEARLY_THE_BEST * scores[among].max(initial=0)), tuning.LEADERS
    ):
        for name in index.successors.get(index.memory_at[row].id, ()):
            found[index.rows_of[name]] = True
    return found


def best_of_each(scores: Numbers, spans: Sequence[range | None]) -> Numbers:
    """The highest score in each span of rows, and 0 where there is no row."""
    best = np.append(scores, np.zeros(1, scores.dtype))[[rows.start if rows else -1 for rows in spans]]
    # Nearly every memory is one row, so only the long ones cost a step of their own.
    for at, rows in enumerate(spans):
        if rows and len(rows) > 1:
            best[at] = scores[rows.start : rows.stop].max()
    return best
