"""An example as tokens, with what each head should answer. UNKNOWN is where the text does not say."""

from bisect import bisect
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from reader_training.text import Circumstance, Message, Pair, Part
from tinytalk.language.learned.labels import TELLING, About, Effect, Kind, Mark, Slot
from tinytalk.language.learned.tokens import Tokens, Vocabulary

UNKNOWN = -1

_KINDS, _MARKS = list(Kind), list(Mark)
_OPENED_BY = {"⟧": "⟦", "›": "‹", "⟫": "⟪"}
_ANY_NOTHING = set(Kind) - {*TELLING, Kind.SAVE, Kind.FORGET, Kind.CORRECTION, Kind.AGENDA, Kind.OPENS_A_SCENE}


@dataclass(frozen=True)
class Target:
    tokens: Tokens
    kinds: np.ndarray
    """For each token, the kinds that are right."""
    about: np.ndarray
    slot: np.ndarray
    marks: np.ndarray
    weight: np.ndarray
    """A token of a long stretch counts for less, or pastes would drown the facts."""
    effect: int = UNKNOWN


def _blank(tokens: Tokens, effect: int = UNKNOWN) -> Target:
    count = len(tokens.ids)
    about, slot, marks = (np.full(shape, UNKNOWN) for shape in (count, count, (count, len(Mark))))
    return Target(tokens, np.ones((count, len(Kind)), bool), about, slot, marks, np.zeros(count, np.float32), effect)


def of_pair(pair: Pair, vocabulary: Vocabulary) -> Target:
    return _blank(vocabulary.pair(pair.earlier, pair.later), list(Effect).index(pair.effect))


def of_circumstance(circumstance: Circumstance, vocabulary: Vocabulary) -> Target:
    target = _blank(vocabulary.message(circumstance.text, ""))
    rows = slice(1, len(target.tokens.spans) + 1)
    target.marks[rows, _MARKS.index(Mark.A_LIMIT)] = circumstance.limits
    target.weight[rows] = 2 * len(target.tokens.spans) ** -0.5
    return target


def of_message(message: Message, vocabulary: Vocabulary) -> Target:
    target = _blank(vocabulary.message(message.text, message.before))
    ends = list(accumulate(len(part.words) for part in message.parts))
    inside = [marks for part in message.parts for marks in _inside_marks(part)]
    owners = [min(bisect(ends, start), len(ends) - 1) for start, _ in target.tokens.spans]
    lengths = Counter(owners)
    # The opening token answers for the whole message: does any of it tell something?
    tells = any(part.tells for part in message.parts)
    target.kinds[0], target.weight[0] = [(kind in TELLING) == tells for kind in _KINDS], 2 + len(owners) ** 0.5 / 2
    # These are what people ask to have saved. Many would not be worth an offer, so they teach nothing about that.
    if only_saved := message.source == "wishing":
        target.weight[0] = 0
    for at, (owner, (start, _)) in enumerate(zip(owners, target.tokens.spans, strict=True)):
        part, row = message.parts[owner], at + 1
        last = message.parts[owners[at - 1]] if at and owner != owners[at - 1] else None
        target.weight[row] = lengths[owner] ** -0.5
        if message.kinds_only:
            # There a joining word belongs to the clause that it opens.
            target.weight[row] *= 0 if last else 0.6
            right = _ANY_NOTHING if part.kind is Kind.NOTHING else {part.kind}
            marks = {Mark.DELICATE: Mark.DELICATE in part.notes} if part.tells else {}
        else:
            within = inside[min(start, len(inside) - 1)]
            right, marks = {part.kind}, _marks(part, last, within) | _demands(part, within, message)
            right = set(Kind) - {Kind.WISH} if only_saved and part.kind is Kind.FACT else right
            if part.tells:
                target.about[row], target.slot[row] = list(About).index(part.about), list(Slot).index(part.slot)
        target.kinds[row] = [kind in right for kind in _KINDS]
        target.marks[row] = [marks.get(mark, UNKNOWN) for mark in _MARKS]
    return target


def _marks(part: Part, last: Part | None, inside: frozenset[str]) -> dict[Mark, bool]:
    marks = {Mark.SUBJECT: Mark.SUBJECT in inside}
    if last is None or part.tells or last.kind is not part.kind:
        marks[Mark.BEGINS] = last is not None
    if part.tells:
        marks |= {mark: mark in part.notes for mark in (Mark.DELICATE, Mark.SECRET, Mark.LEANS)}
        marks |= {Mark.VALUE: Mark.VALUE in inside, Mark.NOT_NOW: Mark.NOT_NOW in part.notes or part.kind is Kind.PLAN}
    return marks


def _demands(part: Part, inside: frozenset[str], message: Message) -> dict[Mark, bool]:
    """Only one source labels these. Elsewhere, it is known only that what is no wish is none about replies."""
    if message.source != "wishing":
        return {Mark.EVERY_REPLY: False} if part.tells and part.kind is not Kind.WISH else {}
    whole = {mark: mark in part.notes for mark in (Mark.EVERY_REPLY, Mark.A_LIMIT)}
    return whole | {Mark.UNWANTED: Mark.UNWANTED in inside}


def _inside_marks(part: Part) -> list[frozenset[str]]:
    """For each character of its words, the marks that are open."""
    found, now = [], frozenset[str]()
    for letter in part.marked:
        if letter in _OPENED_BY.values():
            now |= {letter}
        elif letter in _OPENED_BY:
            now -= {_OPENED_BY[letter]}
        else:
            found.append(now)
    return found
