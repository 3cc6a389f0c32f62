"""Where a replacement is decided: which memory a new statement outdates, and whether to replace it or to ask.

Replacing takes positive evidence that both fill one slot: a shared key, or a plain reversal. The reader's judgement is
only ever enough for a question.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from tinytalk.domain.memory import Memory
from tinytalk.language import dates
from tinytalk.language.facts.statements import read_facts
from tinytalk.language.people import mentions
from tinytalk.language.polarity import read_stance, topic
from tinytalk.language.reader.kinds import ClauseKind, Effect, NameSort
from tinytalk.language.reader.reader import ClauseReader
from tinytalk.language.vocabulary import KIN, PEOPLE
from tinytalk.memory.division import Division, divide, parts_of
from tinytalk.memory.reversals import Change, find_change
from tinytalk.models.backend import Embedder
from tinytalk.vault.files.memory_file import NO_KEY

Nearest = Callable[[str, Sequence[Memory], int], list[tuple[Memory, float]]]

_NEIGHBOURS, _NEIGHBOURS_READ = 100, 4
_LONGEST = 600
_MANY = 16
# The chance of "outdates" against "both true", with one memory and with many.
_OUTDATES = (0.5, 0.68)
# With many: the chance that the two have to do with each other, and that the statement reports a change at all.
_LEAST_RELATED, _RELATED, _A_CHANGE = 0.02, 0.83, 0.4
_SAYS_IT_IS_A_NAME = re.compile(r"\b(?:name[ds]?|call(?:ed)?|goes by|go by|known as)\b", re.I)
_ANOTHER = re.compile(r"\b(?:an)?other\b", re.I)
_MOVED = re.compile(r"\bmoved (?:back )?(?:from .+ )?to\b", re.I)
_INTRODUCTION = re.compile(r"(?:(?:hi\w*|he[ly]\w*),? )?(?:i'?m|i am) ([a-z]+)[.!]?", re.I)


class Judge:
    def __init__(
        self, reader: ClauseReader, nearest: Nearest, encoder: Embedder | None, subject_of: Callable[[str], str | None]
    ) -> None:
        self.subject_of = subject_of
        self.reader, self._nearest, self._encoder = reader, nearest, encoder

    def key_for(self, text: str, values: Mapping[str, str], peers: Sequence[Memory]) -> str | None:
        """A key to write where the wording misleads: "I am Bengali" sets no name, and "im dean" does."""
        if not values:
            said = _INTRODUCTION.fullmatch(text)
            return "name" if said and not _has_a_name(peers) and self._sort(said[1], NameSort.PERSON) > 0.8 else None
        (key, value), *others = values.items()
        if others or " " in value or not (key == "name" or key in PEOPLE) or _SAYS_IT_IS_A_NAME.search(text):
            return None
        if key == "name" and _has_a_name(peers):
            return NO_KEY if self._sort(value, NameSort.PERSON) < 0.25 else None
        return NO_KEY if self._sort(value, NameSort.OTHER) > 0.95 else None

    def fills_the_slot(self, text: str, values: Mapping[str, str], division: Division) -> bool:
        """Whether a shared key is evidence enough, and retires nothing but that key's old value."""
        if "name" in values and not _SAYS_IT_IS_A_NAME.search(text):
            return False
        # One may have two sisters, so it takes a word of change to show that this is the same one.
        if any(key.partition("_")[0] in KIN for key in values) and (
            not read_stance(text).updates or _ANOTHER.search(text)
        ):
            return False
        if "home" in values and _MOVED.search(text) and self.reader.embedder:
            [sorts] = self.reader.sorts([values["home"]])
            if sorts[NameSort.PLACE] < max(0.15, 2 * sorts[NameSort.BRAND]):
                return False
        facts = read_facts(division.retired)
        if any(fact.key and fact.key not in values for fact in facts):
            return False
        slot = [f"{fact.subject} {fact.relation} {fact.value}" for fact in facts if fact.key]
        beside = topic(division.retired) - topic(" ".join([text, *slot]))
        bystanders = topic(" ".join(tag for each in mentions(division.retired, self.reader) for tag in each.tags))
        return not slot or (len(beside) < 4 and not beside & bystanders)

    def outdated_by(self, text: str, among: Sequence[Memory]) -> Change | None:
        """For a statement that shares no key with any memory."""
        if not among or len(text) > _LONGEST:
            return None
        neighbours = [
            (m, cosine) for m, cosine in self._nearest(text, among, _NEIGHBOURS) if not _another_plan(text, m)
        ]
        if change := find_change(text, neighbours, self._encoder):
            return change if len(change.memories) > 1 else self._on_its_part(text, change)
        return self._likely_outdated(text, [memory for memory, _ in neighbours[:_NEIGHBOURS_READ]], len(among))

    def _on_its_part(self, text: str, change: Change) -> Change:
        """A memory of several facts is no reason to ask, if the change to one of them is clear."""
        [old] = change.memories
        if change.clear or not (division := divide(old, text, self.reader)).kept:
            return change
        again = find_change(text, [(replace(old, text=division.retired, values={}), 0.0)], None)
        return replace(change, clear=bool(again and again.clear))

    def _likely_outdated(self, text: str, nearest: Sequence[Memory], memories: int) -> Change | None:
        change = self.reader.read_whole(text).chances[ClauseKind.CHANGE]
        if read_stance(text).adds or (memories >= _MANY and change < _A_CHANGE):
            return None
        # News of someone who is already spoken of is about one of those memories.
        person = read_stance(text).person
        nearest = [memory for memory in nearest if person in read_stance(memory.text).about] or nearest
        parts = [(m, part.text) for m in nearest if len(m.text) <= _LONGEST for part in parts_of(m, self.reader)]
        parts = [(m, part) for m, part in parts if not _another_taste(text, part)]
        effects = self.reader.effects([part for _, part in parts], [text] * len(parts))
        likely = [
            (b[Effect.OUTDATES], m)
            for (m, _), b in zip(parts, effects, strict=True)
            if may_outdate(b, change, memories)
        ]
        return Change((max(likely, key=lambda each: each[0])[1],), clear=False) if likely else None

    def _sort(self, name: str, sort: NameSort) -> float:
        return self.reader.sorts([name])[0][sort]


def _has_a_name(memories: Sequence[Memory]) -> bool:
    return any("name" in memory.values for memory in memories)


def _another_taste(text: str, old: str) -> bool:
    """One can like many things, so a taste is outdated only by news against that same thing."""
    new, former = read_stance(text), read_stance(old)
    # A taste that has already ended can only come back, which the words would show.
    if any(claim.feeling and claim.ending for claim in former.claims):
        return True
    if not any(claim.feeling for claim in former.claims) or re.search(r"\bprefers?\b", old, re.I):
        return False
    only_likes = any(claim.feeling for claim in new.claims) and all(claim.holds for claim in new.claims)
    return only_likes or (new.about.isdisjoint(former.about) and not new.updates)


def _another_plan(text: str, memory: Memory) -> bool:
    """Words of time make any two plans look alike."""
    dated = memory.when is not None and dates.read_when(text, datetime.now().astimezone()) is not None
    return dated and not dates.names_the_plan(text, memory.text)


def may_outdate(effect: Mapping[Effect, float], change: float, memories: int) -> bool:
    """Among many memories some will look outdated by chance, so the more there are, the more it takes."""
    crowded = min(1.0, math.log(max(memories, 1), _MANY))
    related, (few, many) = 1 - effect[Effect.UNRELATED], _OUTDATES
    enough = effect[Effect.OUTDATES] >= (few + (many - few) * crowded) * related
    return enough and related >= _LEAST_RELATED + _RELATED * crowded and change >= _A_CHANGE * crowded
