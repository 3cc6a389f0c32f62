"""What the vault's memories say about a saved message: that it may not be shown, or that it is out of date."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from tinytalk.domain.memory import Memory, Reach, Snapshot, Source, Status, plain_name
from tinytalk.domain.policy import Audience, barred, barred_from_owner, knows_of
from tinytalk.domain.transcript import Utterance
from tinytalk.language.echo import echo_of, hint_of
from tinytalk.language.facts.statements import read_facts, same_value
from tinytalk.language.stemming import search_terms
from tinytalk.language.words import terms
from tinytalk.retrieve.conversations.index import Table, project_number
from tinytalk.retrieve.keywords import Mask, Rows
from tinytalk.vault.history.departed import Departed


class Screen:
    """Leaves out private turns, and those that tell of a private, forgotten or other project's memory."""

    def __init__(self, departed: Departed | None) -> None:
        self._departed = departed
        self._private: list[Memory] = []
        self._echoes: list[Callable[[str], bool]] = []
        self._judged: dict[tuple[int, str], bool] = {}

    def visible(self, table: Table, snapshot: Snapshot, audience: Audience) -> Mask:
        shown: Mask = ~table.private
        if audience.project:
            shown &= np.isin(table.project, (0, project_number(audience.project)))
        spoken_of = {name for row in table.saves for name in table.messages[row].memories}
        hidden = spoken_of - snapshot.memories.keys()
        hidden |= {name for name in spoken_of if (m := snapshot.memories.get(name)) and _kept_back(m, audience)}
        for row in table.saves if hidden else ():
            shown[row] &= hidden.isdisjoint(table.messages[row].memories)

        private = [m for m in snapshot.memories.values() if m.private and knows_of(audience.user, m.owner)]
        elsewhere = [m for m in snapshot.memories.values() if _is_another_projects(m, audience)]
        ends: dict[str, float] = {}
        if self._departed:
            gone = [*self._departed.since(snapshot, None), *self._departed.private(snapshot, spoken_of)]
            private += {memory.id: memory for memory in gone}.values()
            ends = {memory.id: self._departed.left_at(memory) for memory in gone if not memory.private}
        if [*private, *elsewhere] != self._private:
            self._private, self._judged = [*private, *elsewhere], {}
            self._echoes = [*map(_gives_away, private), *map(echo_of, elsewhere)]
        return self._without_echoes(table, shown, ends)

    def _without_echoes(self, table: Table, shown: Mask, ends: Mapping[str, float]) -> Mask:
        for number, rows in enumerate(_suspects(table, self._private)):
            end = ends.get(self._private[number].id, math.inf)
            for row in rows[shown[rows]]:
                # What is said after a memory was forgotten is new.
                if (time := table.messages[row].time) and time.timestamp() >= end:
                    continue
                if (case := (number, table.messages[row].text)) not in self._judged:
                    self._judged[case] = self._echoes[number](case[1])
                shown[row] = not self._judged[case]
        return shown

    def title(self, table: Table, conversation: int, shown: Mask) -> str | None:
        """A title is made from the first message, so it is hidden with it."""
        title = table.conversations[conversation].title
        return title if shown[table.starts[conversation]] and not any(echo(title) for echo in self._echoes) else None


def _gives_away(memory: Memory) -> Callable[[str], bool]:
    """A value gives a private fact away by itself, also one with no key: "lupus", for "my diagnosis is lupus"."""
    values = {f"{at}": fact.value for at, fact in enumerate(memory.facts)}
    hints, names = hint_of(memory), echo_of(replace(memory, values=values))
    return lambda text: hints(text) or names(text)


def _suspects(table: Table, memories: Sequence[Memory]) -> Iterator[Rows]:
    """For each memory, the messages that share a word with it, so that only those need reading."""
    own = [{*terms(" ".join(memory.values.values())), *search_terms(memory.text)} for memory in memories]
    wanted = {term: at for at, term in enumerate(set().union(*own))}
    if wanted:
        matches = table.keywords.match(list(wanted))
        rows = np.split(matches.rows[np.argsort(matches.terms, kind="stable")], np.cumsum(matches.spread)[:-1])
        for held in own:
            yield np.unique(np.concatenate([matches.rows[:0], *(rows[wanted[term]] for term in held)]))


def _is_another_projects(memory: Memory, audience: Audience) -> bool:
    scope, own = memory.scope, knows_of(audience.user, memory.owner) and memory.source is not Source.IMPORTED
    return own and scope.reach is Reach.PROJECT and scope.name != audience.project


def _kept_back(memory: Memory, audience: Audience) -> bool:
    if memory.scope.reach is Reach.GLOBAL:
        return not knows_of(audience.user, memory.owner)
    timeless = replace(memory, status=Status.CURRENT, expires=None)
    return memory.private or barred_from_owner(timeless, audience) is not None


class Outdating:
    """Tells why a message no longer holds. It is made once for a search, and asked about its few results."""

    def __init__(self, snapshot: Snapshot, audience: Audience) -> None:
        self._user = audience.user
        known = [m for m in snapshot.memories.values() if knows_of(audience.user, m.owner) and not m.private]
        self._old = {m.id: m for m in known if m.status is Status.SUPERSEDED or m.expired(audience.now)}
        self._current = {
            key: (value, m)
            for m in known
            if m.values and not barred(m, audience) and m.status is Status.CURRENT
            for key, value in m.values.items()
        }
        self._echoes = [(m, set(terms(m.text)), echo_of(m)) for m in self._old.values() if not self._holds_again(m)]

    def _holds_again(self, memory: Memory) -> bool:
        now = [
            key in self._current and same_value(self._current[key][0], value) for key, value in memory.values.items()
        ]
        return bool(now) and all(now)

    def why(self, message: Utterance) -> str | None:
        for name in message.memories:
            if name in self._old:
                return _gone(self._old[name])
        if message.memories:
            return None
        held = set(terms(message.text))
        for memory, own, repeats in self._echoes:
            if held & own and repeats(message.text):
                return _gone(memory)
        speaker = plain_name(message.speaker)
        for fact in read_facts(message.text) if speaker == self._user else ():
            if fact.key in self._current and not same_value(self._current[fact.key][0], fact.value):
                current = self._current[fact.key][1]
                if not (message.time and current.created and message.time > current.created):
                    return f"the current memory {current.id} says otherwise"
        return None


def _gone(memory: Memory) -> str:
    return f"it repeats {memory.id}, which has {'been replaced' if memory.status is Status.SUPERSEDED else 'expired'}"
