"""Finding, across a whole vault, memories that may repeat or outdate each other. The person decides each pair."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tinytalk.domain.memory import Memory, Status
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.language.polarity import topic
from tinytalk.language.reader.kinds import ClauseKind, Effect
from tinytalk.language.reader.network import Floats
from tinytalk.language.reader.reader import ClauseReader
from tinytalk.language.sameness import gist
from tinytalk.memory.division import Division, divide
from tinytalk.memory.receipts import kept_apart, named, receipt, retired, subject_of
from tinytalk.memory.replacement import may_outdate
from tinytalk.vault.files.front_matter import FieldValue
from tinytalk.vault.vault import VaultFolder

LONGEST_COMPARED = 600

_CLOSE = 0.35
_MOST_READ = 150
_ROWS_AT_ONCE = 512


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


def likely_pairs(memories: Sequence[Memory], vectors: Floats, reader: ClauseReader) -> list[LikelyPair]:
    """`memories` come oldest first. Each is read against the nearest earlier one, the closest pairs first."""
    close = []
    for start in range(0, len(memories), _ROWS_AT_ONCE):
        cosines = np.tril(vectors[start : start + _ROWS_AT_ONCE] @ vectors.T, start - 1)
        nearest = zip(cosines.max(axis=1).tolist(), cosines.argmax(axis=1).tolist(), strict=True)
        close += [(cosine, memories[old], memories[new]) for new, (cosine, old) in enumerate(nearest, start)]
    close.sort(key=lambda each: -each[0])
    pairs = [(old, new) for cosine, old, new in close if cosine >= _CLOSE and _comparable(old, new)][:_MOST_READ]
    return list(filter(None, (_read(old, new, reader, len(memories)) for old, new in pairs)))


def _read(old: Memory, new: Memory, reader: ClauseReader, memories: int) -> LikelyPair | None:
    division = divide(old, new.text, reader)
    [effect] = reader.effects([division.retired], [new.text])
    duplicate = gist(division.retired) == gist(new.text) or (effect[Effect.SAME] >= 0.5 and _mostly_alike(old, new))
    change = reader.read_whole(new.text).chances[ClauseKind.CHANGE]
    if duplicate or (old.created != new.created and may_outdate(effect, change, memories)):
        return LikelyPair(old, new, duplicate, division)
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


def _mostly_alike(old: Memory, new: Memory) -> bool:
    one, other = topic(old.text), topic(new.text)
    return 2 * len(one & other) >= len(one | other)


def _comparable(old: Memory, new: Memory) -> bool:
    return (old.owner, old.scope) == (new.owner, new.scope)
