"""The live window: the last turns that the model sees again, for as long as policy allows what they say."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tinytalk.domain.memory import Memory, Snapshot
from tinytalk.domain.policy import Audience, barred_from_owner
from tinytalk.domain.transcript import ACKNOWLEDGEMENT
from tinytalk.language.echo import TellingWords, echo_of
from tinytalk.prompt.page import Exchange

LIVE_TURNS = 10


@dataclass(frozen=True)
class Live:
    exchange: Exchange
    memories: tuple[str, ...] = ()
    """The memories that the turn saved or read out."""
    number: int = 0


def may_be_live(memory: Memory | None, audience: Audience) -> bool:
    """A kind of task changes from turn to turn, and is no reason to leave the window."""
    return memory is not None and not memory.private and barred_from_owner(memory, audience) is None


def still_holds(old: Memory, snapshot: Snapshot, audience: Audience) -> bool:
    new = snapshot.memories.get(old.id)
    return new is not None and new.text == old.text and may_be_live(new, audience)


def lapsed(before: Snapshot, then: Audience, after: Snapshot, now: Audience) -> list[Memory]:
    """What the model could be shown before and cannot now, and secrets that are new."""
    moved = then.project != now.project
    found = []
    suspects: Iterable[Memory] = before.memories.values() if moved else before.expiring
    if after is not before and not moved:
        current = after.memories.get
        suspects = [old for name, old in before.memories.items() if current(name) is not old or old.expires]
    for old in suspects:
        suspect = moved or old.expires or after.memories.get(old.id) is not old
        if suspect and may_be_live(old, then) and not still_holds(old, after, now):
            found.append(old)
    if after is not before:
        fresh = (after.memories[new] for new in after.memories.keys() - before.memories.keys())
        found += [memory for memory in fresh if memory.private and memory.owner == now.user]
    return found


def deleted(before: Snapshot, after: Snapshot) -> list[Memory]:
    """A file that was only renamed and labelled, or cannot be read just now, is not deleted."""
    if after is before or not (missing := before.memories.keys() - after.memories.keys()):
        return []
    texts, broken = {memory.text for memory in after.memories.values()}, {fault.path for fault in after.faults}
    texts |= {text.partition(": ")[2] for text in texts}
    return [
        old for old in map(before.memories.__getitem__, missing) if old.text not in texts and old.path not in broken
    ]


class Window:
    def __init__(self, turns: Iterable[Live] = (), most: int = LIVE_TURNS) -> None:
        self._most = most
        self._turns = list(turns)[-most:]

    @property
    def history(self) -> tuple[Exchange, ...]:
        """Saves in a row share one acknowledgement, because a small model copies a reply that it has seen repeated."""
        history: list[Exchange] = []
        for turn in self._turns:
            if history and history[-1].reply == turn.exchange.reply == ACKNOWLEDGEMENT:
                history[-1] = Exchange(f"{history[-1].message}\n{turn.exchange.message}", ACKNOWLEDGEMENT)
            else:
                history.append(turn.exchange)
        return tuple(history)

    def add(self, turn: Live) -> None:
        self._turns = [*self._turns, turn][-self._most :]

    def remove(self, number: int) -> None:
        self._turns = [turn for turn in self._turns if turn.number != number]

    def evict(self, gone: Sequence[Memory], snapshot: Snapshot) -> int:
        """Drop the turns that saved these memories or repeat their values. A turn that merely carried one stays.

        Of one that is forgotten or private, a single telling word is too much.
        """
        if not self._turns:
            return 0
        ids = {memory.id for memory in gone}
        echoes = [echo_of(memory) for memory in gone if not _still_said(memory, snapshot)]
        hidden = (old for old in gone if (new := snapshot.memories.get(old.id)) is None or new.private)
        echoes += [TellingWords(memory).hinted_at for memory in hidden]

        def stays(turn: Live) -> bool:
            said = f"{turn.exchange.message}\n{turn.exchange.reply}"
            return ids.isdisjoint(turn.memories) and not any(repeats(said) for repeats in echoes)

        count = len(self._turns)
        self._turns = list(filter(stays, self._turns))
        return count - len(self._turns)


def _still_said(old: Memory, snapshot: Snapshot) -> bool:
    """An edit that keeps the value, such as mending a typo beside it, outdates no turn that repeats the value."""
    new = snapshot.memories.get(old.id)
    return bool(new and new.text != old.text and old.values and new.values == old.values and new.scope == old.scope)
