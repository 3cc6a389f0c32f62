"""Reading with the fitted networks."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from typing import TypeVar

from tinytalk.language.clauses import clauses as clauses_by_rule
from tinytalk.language.reader import cues, inputs
from tinytalk.language.reader.gaps import gaps
from tinytalk.language.reader.kinds import TELLING, ClauseKind, Effect, NameSort
from tinytalk.language.reader.network import Floats
from tinytalk.language.reader.weights import ReaderWeights
from tinytalk.models.backend import Embedder

_Class = TypeVar("_Class", bound=StrEnum)

_SURE = 0.85
_SPEAKS_AGAIN = re.compile(r"(?:and )?(?:i['’]?m|i['’]?ve|s?he['’]?s) \w", re.I)
_JOINER = re.compile(r"\b(?:and|but) \Z", re.I)
_HAS_SUBJECT = re.compile(r"(?:i|im|ive|we|my|our)\b", re.I)

USUAL_CUT, EAGER_CUT = 0.5, 0.3


@dataclass(frozen=True)
class ReadClause:
    start: int
    words: str
    chances: Mapping[ClauseKind, float]
    apart: float = 1.0
    """The chance that it is a clause apart from the one before."""
    leans: float = 0.0
    """The chance that it needs an earlier clause to say whom or what it is about."""

    @property
    def end(self) -> int:
        return self.start + len(self.words)

    @property
    def telling(self) -> float:
        """The chance that it is worth keeping."""
        return sum(self.chances[kind] for kind in TELLING)

    @property
    def kind(self) -> ClauseKind:
        """What it is, if it is worth keeping."""
        return max(TELLING, key=self.chances.__getitem__)


class ClauseReader:
    """With no embedder it goes by words alone, and judges no names or pairs."""

    def __init__(self, weights: ReaderWeights, embedder: Embedder | None) -> None:
        self._weights, self.embedder = weights, embedder

    def read(self, text: str, cut_at: float = USUAL_CUT) -> list[ReadClause]:
        apart = self._apart(text)
        starts = [at for at, chance in apart.items() if chance >= cut_at]
        clauses = [text[start:end].rstrip() for start, end in pairwise([*starts, len(text)])]
        seen = [cues.leaning_cues(clauses, at) for at in range(len(clauses))]
        leans = self._weights.leans.chances(
            seen, inputs.leaning_vectors(self.embedder, [clauses]) if self.embedder else None
        )
        return [
            ReadClause(start, words, kinds, apart[start], lean if start > starts[0] else 0.0)
            for start, words, kinds, lean in zip(
                starts, clauses, _named(ClauseKind, self._kinds(clauses)), leans[:, 1].tolist(), strict=True
            )
        ]

    def read_whole(self, text: str, start: int = 0) -> ReadClause:
        return ReadClause(start, text, _named(ClauseKind, self._kinds([text]))[0])

    def sorts(self, names: Sequence[str]) -> list[Mapping[NameSort, float]]:
        if not (self.embedder and names):
            return [dict.fromkeys(NameSort, 1 / len(NameSort))] * len(names)
        vectors = inputs.name_vectors(self.embedder, names)
        return _named(NameSort, self._weights.names.chances([cues.name_cues(name) for name in names], vectors))

    def effects(self, earlier: Sequence[str], later: Sequence[str]) -> list[Mapping[Effect, float]]:
        """What each later statement does to the earlier one beside it."""
        if not (self.embedder and earlier):
            return [dict.fromkeys(Effect, 0.0) | {Effect.UNRELATED: 1.0}] * len(earlier)
        seen = [cues.pair_cues(old, new) for old, new in zip(earlier, later, strict=True)]
        vectors = inputs.pair_vectors(self.embedder, earlier, later, self._kinds(later))
        return _named(Effect, self._weights.pairs.chances(seen, vectors))

    def _apart(self, text: str) -> dict[int, float]:
        """The chance that a clause begins at each place."""
        found = gaps(text)
        apart = dict.fromkeys([len(text) - len(text.lstrip()), *(gap.at for gap in found)], 1.0)
        sides = [gap.sides for gap in found if gap.sides]
        vectors = inputs.joint_vectors(self.embedder, sides) if self.embedder and sides else None
        for network, some, given in (
            (self._weights.joints, [gap for gap in found if gap.sides], vectors),
            (self._weights.cuts, [gap for gap in found if gap.cues and not gap.sides], None),
        ):
            chances = network.chances([gap.cues for gap in some], given)[:, 1].tolist()
            apart |= {gap.at: chance for gap, chance in zip(some, chances, strict=True)}
        # Where the wording that keys are read from has a new subject, the two must not share a memory.
        for ruled in clauses_by_rule(text)[1:]:
            if not ruled.borrowed and _HAS_SUBJECT.match(ruled.words) and ruled.start in apart:
                joiner = _JOINER.search(text, 0, ruled.start)
                at = joiner.start() if joiner and joiner.start() in apart else ruled.start
                apart[at] = max(apart[at], _SURE)
        for gap in found:
            if gap.sides and len(gap.sides[0].split()) > 2 and _SPEAKS_AGAIN.match(gap.sides[1]):
                apart[gap.at] = max(apart[gap.at], _SURE)
        return apart

    def _kinds(self, clauses: Sequence[str]) -> Floats:
        vectors = inputs.clause_vectors(self.embedder, clauses) if self.embedder else None
        return self._weights.kinds.chances([cues.clause_cues(clause) for clause in clauses], vectors)


def _named(classes: type[_Class], chances: Floats) -> list[Mapping[_Class, float]]:
    return [dict(zip(classes, row, strict=True)) for row in chances.tolist()]
