"""Health, money, relationships, deaths and legal trouble go only with requests that they bear on.

That holds by whatever way one would travel: as a match, along a link, as a rival or as later news.
"""

import re
from collections.abc import Callable
from functools import cache

import numpy as np

from tinytalk.domain.memory import Memory
from tinytalk.language.intents.closeness import names_in
from tinytalk.language.reading import About, Reading, Slot
from tinytalk.language.sentences import spell_out
from tinytalk.language.subjects import topics
from tinytalk.language.subjects.classifier import bearing_of_topics
from tinytalk.language.vocabulary import PEOPLE, SPELLINGS
from tinytalk.language.words import terms
from tinytalk.retrieve.keywords import Mask, Matches, Numbers, Rows
from tinytalk.retrieve.memories import tuning
from tinytalk.retrieve.memories.index import Index
from tinytalk.retrieve.memories.subjects import RequestSubject, strength
from tinytalk.retrieve.memories.vectors import RowVectors

_PEOPLE = frozenset(terms(" ".join((*PEOPLE, *SPELLINGS))))
_KEPT_FROM_OTHERS = re.compile(
    r"\b(?:(?<!i )do(?:es)? not know(?=\W*$|,| and| yet| about)|(?:nobody|no one|only [\w ]+) knows|a secret|in secret"
    r"|(?:not|never) (?:told|telling|disclos\w+|out to|out at)|none of [\w ]+ (?:knows?|ha(?:s|ve) any idea)"
    r"|not find out)\b"
)


def is_delicate(layer: RowVectors) -> Mask:
    found: Mask = layer.delicate > tuning.IS_DELICATE
    return found


def may_be_a_condition(layer: RowVectors) -> Mask:
    """Rows worth reading for a limit that the reply must keep to. One that binds it bears on the request."""
    return layer.sounds_delicate > tuning.MAY_BE_A_CONDITION


def uncalled_for(
    layer: RowVectors, subject: RequestSubject, cosines: Numbers, matches: Matches, worth: Numbers
) -> Mask:
    """The delicate rows that a request does not bear on by its subject, its meaning or its words."""
    guarded = is_delicate(layer)
    everyday = np.bincount(matches.terms, ~guarded[matches.rows], len(worth)) > 0
    counted = worth * np.where(everyday, tuning.AN_EVERYDAY_WORD, 1)
    shared = np.bincount(matches.rows, counted[matches.terms], matches.size)
    rows = np.flatnonzero(guarded)
    whoever = strength(layer.topics[rows] @ (_bearing_whoever_is_meant() @ subject.chances))
    same_person = (shared[rows] > 0) | (cosines[rows] >= tuning.SAME_PERSON)
    bearing = np.where(same_person, subject.bearing[rows], whoever)
    guarded[rows] = np.maximum(bearing, cosines[rows]) + shared[rows] < tuning.BEARS_ENOUGH
    return guarded


@cache
def _bearing_whoever_is_meant() -> Numbers:
    """One relative's trouble bears on a present or a visit for them, and not on one for somebody else."""
    of_someone = np.array([topic.tag == topics.PEOPLE_TAG for topic in topics.topics()])
    for_someone = np.array([subject in topics.FOR_SOMEONE for subject in topics.subjects()])
    return np.where(np.outer(of_someone, for_someone), np.float32(0), bearing_of_topics())


def is_anothers_medicine(reading: Reading, request: str) -> bool:
    """Whether a memory tells only of another person's or a pet's medicine, and the request does not name them."""
    takers = {stretch.about for stretch in reading.told if stretch.slot is Slot.MEDICINE}
    named = {*names_in(reading.text), *terms(" ".join(reading.subjects))}
    return bool(takers) and About.ME not in takers and named.isdisjoint(terms(request))


def confidences(index: Index, rows: Rows, request: str) -> Mask:
    """Those of the rows that are kept from other people, unless the request itself speaks of the matter."""
    found, asked = np.zeros(len(index.said), bool), set(terms(request)) - _PEOPLE
    for row in rows.tolist():
        text = index.passage_at[row].plain
        found[row] = bool(_KEPT_FROM_OTHERS.search(spell_out(text))) and asked.isdisjoint(
            set(terms(text)) - set(names_in(text))
        )
    return found


def tells_more(layer: RowVectors, rows: Rows, than: list[int]) -> Mask:
    """Which rows raise a delicate matter that the others do not."""
    guarded = is_delicate(layer)
    raised = [row for row in than if guarded[row]]
    alike = np.sqrt(layer.topics[rows] @ layer.topics[raised].T).max(axis=1, initial=0)
    # The classifiers may call a new price delicate and the old one not.
    same_topic = np.isin(layer.topics[rows].argmax(axis=1), layer.topics[than].argmax(axis=1))
    found: Mask = guarded[rows] & (alike < tuning.ONE_TOPIC) & ~same_topic
    return found


class Restraint:
    """What may travel with a memory that is given. `withheld` are the rows that nothing has called for."""

    def __init__(self, index: Index, withheld: Mask) -> None:
        self._index, self._layer, self._withheld = index, index.best_layer, withheld

    @classmethod
    def in_a_lookup(cls, index: Index) -> "Restraint":
        """A lookup asks for what it finds, and for nothing else."""
        return cls(index, is_delicate(index.best_layer) if index.best_layer else np.zeros(len(index.said), bool))

    def withholds(self, memory: Memory) -> bool:
        return bool(self._withheld[self._rows(memory)].any())

    def allows_beside(self, other: Memory, given: Memory) -> bool:
        """Whether it was called for, or is more of the very matter that is being given."""
        if self._layer is None or not self.withholds(other):
            return True
        return not tells_more(self._layer, np.array(self._rows(other), np.intp), self._rows(given)).any()

    def hides_a_change(self, earlier: Memory, held_back: list[Memory]) -> bool:
        """Whether the earlier memory would mislead without them. A condition or a limit is too important to drop."""
        rows = self._rows(earlier)
        important = self._index.firm[rows].any() or (self._layer and is_delicate(self._layer)[rows].any())
        return not important and any(map(self._reports_a_change, held_back))

    def _reports_a_change(self, memory: Memory) -> bool:
        return bool(self._layer and (self._layer.news[self._rows(memory)] > tuning.IS_A_CHANGE).any())

    def news_to_give(self, earlier: Memory, later: list[Memory], asked_about: Callable[[Memory], bool]) -> list[Memory]:
        """A delicate change ("the dog died") bears on a request that is about the thing that it changes."""
        return [m for m in later if self.allows_beside(m, earlier) or (self._reports_a_change(m) and asked_about(m))]

    def _rows(self, memory: Memory) -> list[int]:
        return list(self._index.rows_of.get(memory.id, ()))
