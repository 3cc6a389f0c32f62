"""Finding, across a whole vault, memories that may repeat or outdate each other. The person decides each pair."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tinytalk.domain.memory import Memory, Status
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.language.reading import Reader
from tinytalk.memory.change import Relation
from tinytalk.memory.division import Division
from tinytalk.memory.judge import change_to
from tinytalk.memory.receipts import kept_apart, named, receipt, retired, subject_of
from tinytalk.retrieve.cache import Vectors
from tinytalk.vault.files.front_matter import FieldValue
from tinytalk.vault.vault import VaultFolder

_CLOSE = 0.35
_MOST_READ = 150
_ROWS_AT_ONCE = 512
_LIKELY = 0.75


@dataclass(frozen=True)
class LikelyPair:
    earlier: Memory
    later: Memory
    duplicate: bool
    """Otherwise the later one may outdate the earlier."""
    division: Division
    """What retiring the earlier one would retire, and what would stay."""

    @property
    def words(self) -> str:
        """What a dismissal of this pair is known by."""
        return f"{self.earlier.text}\n{self.later.text}"


def likely_pairs(memories: Sequence[Memory], vectors: Vectors, reader: Reader) -> list[LikelyPair]:
    """`memories` come oldest first. Each is read against the nearest earlier one, the closest pairs first."""
    close = []
    for start in range(0, len(memories), _ROWS_AT_ONCE):
        cosines = np.tril(vectors[start : start + _ROWS_AT_ONCE] @ vectors.T, start - 1)
        nearest = zip(cosines.max(axis=1).tolist(), cosines.argmax(axis=1).tolist(), strict=True)
        close += [(cosine, memories[old], memories[new]) for new, (cosine, old) in enumerate(nearest, start)]
    close.sort(key=lambda each: -each[0])
    pairs = [(old, new) for cosine, old, new in close if cosine >= _CLOSE and _comparable(old, new)][:_MOST_READ]
    return list(filter(None, (_read(old, new, reader) for old, new in pairs)))


def _read(old: Memory, new: Memory, reader: Reader) -> LikelyPair | None:
    change = change_to(old, new, reader)
    duplicate = change.comparison.relation is Relation.SAME
    if change.comparison.chance >= _LIKELY and (
        duplicate or (old.created != new.created and change.comparison.outdates)
    ):
        return LikelyPair(old, new, duplicate, change.division)
    return None


def retire(vault: VaultFolder, pair: LikelyPair) -> Receipt:
    """The later memory takes the place of the earlier one, or of the one fact in it that it is about."""
    old, new = pair.earlier, pair.later
    edits: dict[str, dict[str, FieldValue]] = {
        new.id: {"supersedes": (*new.supersedes, old.id)},
        old.id: {"status": Status.SUPERSEDED.value},
    }
    with vault.transaction():
        applied = vault.apply(subject_of("Replace", [new]), add=pair.division.kept, edit=edits)
    said = f"replaced: {named([new])} takes the place of {retired([pair.division])}.{kept_apart([pair.division])}"
    return receipt(Outcome.REPLACED, said, [new.id], applied=applied, private=new.private)


def _comparable(old: Memory, new: Memory) -> bool:
    return (old.owner, old.scope) == (new.owner, new.scope)
