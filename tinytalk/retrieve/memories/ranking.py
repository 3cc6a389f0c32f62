"""How well each passage answers a request. The score is the sum of a few signals, each of which /why can show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from tinytalk.domain.memory import Status
from tinytalk.language.foreign import FOREIGN_STOP_WORDS, is_foreign
from tinytalk.language.instructions.occasion import Purpose
from tinytalk.language.intents.closeness import ASKING_WORDS, closeness_of
from tinytalk.language.words import content_words, stems
from tinytalk.retrieve.keywords import Mask, Matches, Numbers, Rows
from tinytalk.retrieve.meaning import Meaning
from tinytalk.retrieve.memories.floor import cut_for, floor_for, shares
from tinytalk.retrieve.memories.index import Index
from tinytalk.retrieve.memories.policy_mask import PolicyMask
from tinytalk.retrieve.memories.restraint import ASKED_ABOUT, uncalled_for
from tinytalk.retrieve.memories.subjects import RequestSubject, subject_of

STATIC, ENCODER = "static", "encoder"

_WORDS = 0.6
_BM25 = 0.02
_RELATED = 0.55
_SUBJECT = 0.7
_LIMIT_ON_THE_SUBJECT = 0.3
_LIKE_THE_BEST = 0.2
_SAID_TOGETHER, _ITS_OTHER_HALF = 0.3, 0.6
_WEAKER_SOURCE = 0.08
_ANY_SHARED_WORD = 0.3
_STATIC_ALONE = 0.09
"""A static model finds more chance likenesses, so alone it has a higher floor."""
_PASSED_ON = 0.95
_NAMES_IT = 0.3
_SHORTLIST = 48
_LEADERS = 8
_USUAL_WORDS = 24
_FEWEST_TEXTS = 20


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


class Ranker:
    def __init__(self, meaning: Meaning) -> None:
        self.meaning = meaning
        self._words_of = lru_cache(maxsize=4096)(content_words)

    def rank(self, index: Index, text: str, mask: PolicyMask, purpose: Purpose) -> Ranking:
        foreign = is_foreign(text)
        plain = [word for word in content_words(text) if word not in (FOREIGN_STOP_WORDS if foreign else ASKING_WORDS)]
        wanted = dict(zip(stems(plain), plain, strict=True))
        matches = index.keywords.match(list(wanted), mask.known)
        # In a handful of memories a word that all of them hold is still rare.
        rarity = np.log((max(matches.searched, _FEWEST_TEXTS) + 1) / np.maximum(matches.spread, 1), dtype=np.float32)
        worth = rarity / rarity.sum()
        shared = np.bincount(matches.rows, worth[matches.terms], matches.size).astype(np.float32)
        # To an embedder, any two texts in a language that it does not know are alike.
        understood = ~index.foreign & (not foreign and self.meaning.best is not None)

        by_words = _WORDS * shared + _BM25 * matches.scores()
        parts = {"words": by_words + ~understood * (shared + _ANY_SHARED_WORD * (shared > 0))}
        subject = RequestSubject(np.zeros_like(shared), np.zeros_like(shared), 0.0, np.zeros(0, np.float32))
        withheld = np.zeros(len(shared), bool)
        if (layer := index.best_layer) and not foreign:
            first_step, cosines = self._by_meaning(index, text, mask, shared)
            # A "never" in a page of notes is not the speaker's limit.
            subject = subject_of(self.meaning.vectors((text,))[0], layer, mask.known & ~mask.notes & understood)
            parts["meaning"] = cosines * understood
            limits = index.firm & (purpose is not Purpose.FACTS)
            parts["subject"] = _SUBJECT * subject.singled_out + _LIMIT_ON_THE_SUBJECT * limits * subject.bearing
            if self.meaning.static:
                promise = _sum(parts) + first_step / np.float32(2)
                # Barred memories are scored for /why, but must not crowd out those that can be sent.
                shortlist = np.union1d(highest(promise, mask.open, _SHORTLIST), highest(promise, mask.known, _LEADERS))
                related = self._related(index, shortlist, list(wanted.values()), worth, matches)
                parts["related words"] = _RELATED * related * understood
            parts["context"] = self._context(index, _sum(parts), mask.open & understood) * understood
            withheld = uncalled_for(layer, subject, cosines, matches, worth) & understood & ~mask.notes
        if not mask.own[mask.known].all():
            parts["weaker source"] = -_WEAKER_SOURCE * (mask.notes.astype(np.float32) + ~mask.own)
        named = shared >= _NAMES_IT
        if index.successors:
            parts["what it replaced"] = _passed_on(index, _sum(parts), mask)
            named |= parts["what it replaced"] > 0
            withheld &= ~_replace_what_is_asked_about(index, _sum(parts), mask.known & ~withheld)

        total = _sum(parts)
        nearest = (index.passage_at[row].plain for row in highest(total, mask.known, _LEADERS))
        closeness = closeness_of(text, nearest)
        floor = floor_for(closeness, subject.impersonal, matches.searched, purpose)
        floor += (
            _STATIC_ALONE * (1 + 2 * subject.impersonal**0.5) if self.meaning.static and not self.meaning.encoder else 0
        )
        cut = cut_for(total[highest(total, mask.open, _SHORTLIST)], floor, closeness, matches.searched, purpose)
        return Ranking(parts, total, floor, cut, wanted, withheld, named)

    def _by_meaning(self, index: Index, text: str, mask: PolicyMask, shared: Numbers) -> tuple[Numbers, Numbers]:
        """The static model's cosines, and the best cosines to be had.

        Where a row has no vector, the step before stands in, so that one floor serves whatever is loaded.
        """
        first_step, best = np.zeros_like(shared), shared
        for name in (STATIC, ENCODER):
            if not (layer := index.layers.get(name)):
                continue
            is_best = layer.cache.embedder is self.meaning.best
            query = (self.meaning.vectors((text,)) if is_best else layer.cache.embedder.embed([text]))[0]
            if name == STATIC:
                cosines = first_step = self.meaning.sentence_scale(layer.matrix @ query)
            else:
                cosines = layer.centred_cosines(query, mask.known)
            cosines[list(layer.waiting)] = best[list(layer.waiting)]
            best = cosines
        return first_step, best

    def _context(self, index: Index, scores: Numbers, among: Mask) -> Numbers:
        """What a row gains from the leaders: for being like them, and for having been said in the same message."""
        gain, layer = np.zeros_like(scores), index.best_layer
        rows = highest(scores, among, _SHORTLIST)
        if layer is None or not len(rows):
            return gain
        leaders, weights = rows[:_LEADERS], shares(scores[rows])[:_LEADERS]
        likeness = self.meaning.scaled(layer.matrix[rows] @ layer.matrix[leaders].T).clip(min=0)
        gain[rows] = _LIKE_THE_BEST * (likeness * (rows[:, None] != leaders)) @ weights
        for leader, weight in zip(leaders, weights, strict=True):
            together = np.flatnonzero(among & (index.said == index.said[leader]))
            if len(together) <= index.MOST_SAID_TOGETHER:
                # Two clauses are often halves of one thought, and more may be a list.
                others = together[together != leader]
                gain[others] += weight * (_ITS_OTHER_HALF if len(others) == 1 else _SAID_TOGETHER)
        return gain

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
        related[rows] = worth @ nearest / np.maximum(lengths / _USUAL_WORDS, 1) ** 0.5
        return related


def _sum(parts: dict[str, Numbers]) -> Numbers:
    total: Numbers = np.sum(list(parts.values()), axis=0, dtype=np.float32)
    return total


def _passed_on(index: Index, scores: Numbers, mask: PolicyMask) -> Numbers:
    """A change is often terse ("it's 3 July now"), and the memory that it replaced says what it is about."""
    lifted = scores.copy()
    for row in highest(scores, mask.known, _LEADERS):
        chain = [index.memory_at[row]]
        for old in chain:
            if old.status is Status.SUPERSEDED and mask.allows_as_former(old) and len(chain) < _SHORTLIST:
                chain += [new for new in index.successors.get(old.id, {}).values() if new not in chain]
        for new in chain[1:]:
            first = index.rows_of[new.id].start
            lifted[first] = max(lifted[first], _PASSED_ON * scores[row])
    return lifted - scores


def _replace_what_is_asked_about(index: Index, scores: Numbers, among: Mask) -> Mask:
    """ "Bun died" is the answer to "what pets do I have?" once it has replaced the memory of the rabbit."""
    found = np.zeros(len(scores), bool)
    for row in highest(scores, among & (scores >= ASKED_ABOUT * scores[among].max(initial=0)), _LEADERS):
        for name in index.successors.get(index.memory_at[row].id, ()):
            found[index.rows_of[name]] = True
    return found


def highest(scores: Numbers, among: Mask, most: int) -> Rows:
    """Rows from the highest score down."""
    rows = np.flatnonzero(among)
    if len(rows) > most:
        rows = np.sort(rows[np.argpartition(-scores[rows], most)[:most]])
    return rows[np.argsort(-scores[rows], kind="stable")]


def best_of_each(scores: Numbers, spans: Sequence[range | None]) -> Numbers:
    """The highest score in each span of rows, and 0 where there is no row."""
    best = np.append(scores, np.zeros(1, scores.dtype))[[rows.start if rows else -1 for rows in spans]]
    # Nearly every memory is one row, so only the long ones cost a step of their own.
    for at, rows in enumerate(spans):
        if rows and len(rows) > 1:
            best[at] = scores[rows.start : rows.stop].max()
    return best
