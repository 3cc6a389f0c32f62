"""Health, money, relationships, deaths and legal trouble go only with requests that they bear on.

That holds by whatever way one would travel: as a match, along a link, as a rival or as later news.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from tinytalk.domain.memory import Memory
from tinytalk.language.intents.closeness import names_in
from tinytalk.language.lookalikes import relatives_in
from tinytalk.language.particulars import things
from tinytalk.language.reading import LIKELY, About, Reading, Slot
from tinytalk.language.sentences import spell_out
from tinytalk.language.subjects import topics
from tinytalk.language.subjects.classifier import bearing_of_topics
from tinytalk.language.vocabulary import PEOPLE, SPELLINGS
from tinytalk.language.words import terms
from tinytalk.retrieve.keywords import Mask, Matches, Numbers, Rows, highest
from tinytalk.retrieve.markdown import PASSAGE_LENGTH
from tinytalk.retrieve.memories import tuning
from tinytalk.retrieve.memories.index import Index
from tinytalk.retrieve.memories.subjects import RequestSubject, strength
from tinytalk.retrieve.memories.vectors import RowVectors

_PEOPLE = frozenset(terms(" ".join((*PEOPLE, *SPELLINGS))))
_KEPT_FROM_OTHERS = re.compile(
    r"\b(?:(?<!i )do(?:es)? not know(?=\W*$|,| and| yet| about)|(?:nobody|no one|only [\w ]+) knows|a secret|in secret"
    r"|(?:not|never) (?:told|telling|disclos\w+|out to|out at)|none of [\w ]+ (?:knows?|ha(?:s|ve) any idea)"
    r"|not find out|ha(?:s|ve) no (?:idea|clue)(?=\W*$|,| and| yet))\b"
)


def is_delicate(layer: RowVectors) -> Mask:
    found: Mask = layer.delicate > tuning.IS_DELICATE
    return found


def may_be_a_condition(layer: RowVectors) -> Mask:
    """Rows worth reading for a limit that the reply must keep to. One that binds it bears on the request."""
    return layer.sounds_delicate > tuning.MAY_BE_A_CONDITION


@dataclass(frozen=True)
class Call:
    """How strongly one request calls for each row, were it delicate."""

    delicacy: Numbers
    """Of each row, by the classifiers."""
    outright: Mask
    """The request is about the very matter."""
    strength: Numbers
    """For the rest. It counts for less the further a row is behind the best match."""

    def withheld(self, total: Numbers, among: Mask, read: Callable[[int], Reading] | None = None) -> Mask:
        """Where the classifiers are in doubt about a row that might be sent, the reader is asked too."""
        behind = total[among].max(initial=0) - total
        uncalled = ~self.outright & (self.strength - tuning.FOR_BEING_BEHIND * behind < tuning.CALLS_FOR_IT)
        delicate, guessed = self.delicacy > tuning.IS_DELICATE, self.delicacy
        doubtful = among & uncalled & (guessed > tuning.MAY_BE_DELICATE) & (guessed < 2 * tuning.DELICATE_TO_BOTH)
        for row in highest(total, among, tuning.MOST_RANKED).tolist():
            if read and doubtful[row] and not (reading := read(row)).unread:
                delicate[row] &= reading.main.delicate
                delicate[row] |= guessed[row] + reading.main.delicacy > 2 * tuning.DELICATE_TO_BOTH
        found: Mask = delicate & uncalled
        return found


def call_of(
    layer: RowVectors, subject: RequestSubject, cosines: Numbers, matches: Matches, worth: Numbers, *, for_others: bool
) -> Call:
    """By the request's subject, its meaning and its words. A text `for_others` to read calls for less."""
    everyday = np.bincount(matches.terms, ~is_delicate(layer)[matches.rows], len(worth)) > 0
    counted = worth * np.where(everyday, tuning.AN_EVERYDAY_WORD, 1)
    shared = np.bincount(matches.rows, counted[matches.terms], matches.size)
    whoever = strength(layer.topics @ (_bearing_whoever_is_meant() @ subject.chances))
    bearing = np.where((shared > 0) | (cosines >= tuning.SAME_PERSON), subject.bearing, whoever)
    signals = {"meaning": cosines, "often needed": subject.needed, "words": shared, "subject": bearing}
    weighed = np.array([tuning.CALLING[name] for name in signals], np.float32) @ np.array([*signals.values()])
    outright = cosines + shared >= tuning.THE_VERY_MATTER
    return Call(layer.delicate, outright, weighed - tuning.FOR_OTHERS_TO_READ * for_others)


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
    found, asked = np.zeros(len(index.said), bool), things(request) - _PEOPLE
    for row in rows.tolist():
        text = index.passage_at[row].plain
        found[row] = bool(_KEPT_FROM_OTHERS.search(spell_out(text))) and asked.isdisjoint(
            set(terms(text)) - set(names_in(text))
        )
    return found


def about_someone_else(index: Index, rows: Rows, request: str, read: Callable[[str], Reading]) -> Mask:
    """Those of the rows that tell something delicate of one relative, where the request is about another."""
    found, asked = np.zeros(len(index.said), bool), relatives_in(request)
    for row in rows.tolist() if asked else ():
        text = index.passage_at[row].plain
        others = relatives_in(text) and relatives_in(text).isdisjoint(asked) and len(text) <= PASSAGE_LENGTH
        found[row] = bool(others) and (told := read(text).main).about is About.PERSON and told.delicacy >= LIKELY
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
