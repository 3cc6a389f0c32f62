"""Finding, among many memories, those that a new statement outdates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from tinytalk.domain.memory import Memory
from tinytalk.language import dates
from tinytalk.language.particulars import things
from tinytalk.language.reading import Effect, Kind, Reader
from tinytalk.memory.change import Comparison, Relation, Told, compare, may_replace_unannounced
from tinytalk.memory.division import Division, divide

LONGEST_COMPARED = 600
"""A longer text is a note: it outdates nothing, and no one sentence outdates it."""

_WORTH_DIVIDING = 0.9
"""The most chance of being unrelated at which the facts of any but the nearest memory are still compared one by one."""
_SEVERAL, _ALIKE = 2, 0.4
_MANY = 8
"""Among so many memories, only a statement that reports a change raises a question."""
_FURTHER_OFF = (0.2, 0.7, 0.85, 0.9, 0.9, 0.9)
"""Among many memories some look outdated by chance, so each that is less near takes a surer reader."""


@dataclass(frozen=True)
class Change:
    old: Memory
    division: Division
    comparison: Comparison

    @property
    def clear(self) -> bool:
        """It can be replaced without a question."""
        return self.comparison.relation is Relation.REPLACES


@dataclass(frozen=True)
class Judge:
    reader: Reader
    nearest: Callable[[str, Sequence[Memory], int], list[tuple[Memory, float]]]
    subject_of: Callable[[str], str | None]
    may_be_delicate: Callable[[str], bool]

    def outdated_by(self, new: Told, among: Sequence[Memory]) -> list[Change]:
        """For a statement that shares no key with any memory: the nearest that it replaces, else one to ask about."""
        if not among or len(new.text) > LONGEST_COMPARED:
            return []
        nearest = self.nearest(new.text, among, 2 * len(_FURTHER_OFF))
        near = [(old, alike) for old, alike in nearest if _comparable(old, new.text)]
        found, reports_a_change = [], self.reader.read(new.text).has(Kind.CHANGE)
        may_ask = len(among) < _MANY or reports_a_change
        needed = _FURTHER_OFF if len(among) >= _MANY else (0.0, *_FURTHER_OFF[1:])
        for (old, alike), least in zip(near, needed, strict=False):
            if not (may_ask or may_replace_unannounced(old, new, self.reader)):
                continue
            if old is not near[0][0] and self.reader.effect(old.text, new.text)[Effect.UNRELATED] > _WORTH_DIVIDING:
                continue
            change = change_to(old, new, self.reader)
            if change.comparison.outdates and change.comparison.chance >= least:
                if change.clear:
                    return [change]
                # Of several memories, one that has no word and little meaning in common looks outdated by chance.
                akin = alike >= _ALIKE or things(old.text) & things(new.text)
                found += [change] * bool(akin or reports_a_change or len(among) < _SEVERAL)
        return sorted(found, key=lambda change: -change.comparison.chance)[:1] if may_ask else []


def change_to(old: Memory, new: Told, reader: Reader) -> Change:
    """A memory of several facts is compared by the one that the news is about."""
    division = divide(old, new.text, reader)
    return Change(old, division, compare(division.of(old), new, reader))


def _comparable(old: Memory, text: str) -> bool:
    """Words of time make any two plans look alike."""
    dated = old.when is not None and dates.read_when(text, datetime.now().astimezone()) is not None
    return len(old.text) <= LONGEST_COMPARED and not (dated and not dates.names_the_plan(text, old.text))
