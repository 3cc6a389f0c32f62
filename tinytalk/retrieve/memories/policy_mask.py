"""Policy's answers for one audience, for every row of the index at once."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from tinytalk.domain import policy
from tinytalk.domain.memory import Memory, Soul, Source, Status
from tinytalk.domain.policy import Audience
from tinytalk.domain.verdict import Reason, Verdict
from tinytalk.language.facts.statements import PROFILE_KEYS
from tinytalk.retrieve.keywords import Mask
from tinytalk.retrieve.memories.index import Index

_ORDER = (Reason.PROFILE, Reason.PINNED, Reason.UNFINISHED)


class PolicyMask:
    """The masks are a short cut for ranking. Whatever is sent has also passed `refusal` as itself."""

    def __init__(self, index: Index, soul: Soul, audience: Audience, last: "PolicyMask | None" = None) -> None:
        self.audience = audience
        open_cases = [policy.barred(memory, audience) is None for memory in index.examples]
        self.known = _rows(index, [policy.knows_of(audience.user, memory.owner) for memory in index.examples])
        self.open = _rows(index, open_cases)
        self.own = _rows(index, [memory.source is Source.EXPLICIT for memory in index.examples])
        self.notes = _rows(index, [memory.source is Source.NOTES for memory in index.examples])
        self._state = (index, index.changes, soul, open_cases, audience.now.date())
        self._yields: dict[str, str]
        self.standing: tuple[Verdict, ...]
        """What is in every prompt, in an order that stays the same from turn to turn."""
        if last and last._state == self._state and not index.waiting:
            self._yields, self.standing = last._yields, last.standing
        else:
            # A memory that still waits to be indexed has its authority, and its place in every prompt, all the same.
            keyed = (*index.keyed.values(), *index.waiting.values())
            self._yields = policy.overridden((m for m in keyed if m.values and not policy.barred(m, audience)), soul)
            self.standing = self._standing((*index.may_stand.values(), *index.waiting.values()))

    def knows(self, memory: Memory) -> bool:
        return policy.knows_of(self.audience.user, memory.owner)

    def allows_as_former(self, memory: Memory) -> bool:
        """Whether being superseded is all that keeps a memory out."""
        return policy.barred(replace(memory, status=Status.CURRENT), self.audience) is None

    def refusal(self, memory: Memory) -> tuple[Reason, str] | None:
        """Why a memory may not be sent, with the particulars."""
        reason = policy.barred(memory, self.audience)
        if reason is Reason.OUT_OF_SCOPE:
            return reason, f"it belongs to {memory.scope}"
        if reason is Reason.EXPIRED:
            return reason, f"it expired on {memory.expires:%Y-%m-%d}"
        if reason:
            return reason, ""
        if memory.id in self._yields:
            return Reason.OVERRIDDEN, f"it yields to {self._yields[memory.id]}"
        return None

    def _standing(self, candidates: Iterable[Memory]) -> tuple[Verdict, ...]:
        verdicts, now = [], self.audience.now
        settled: set[str] = set()
        for memory in sorted((m for m in candidates if not m.private), key=lambda memory: memory.id):
            known = memory.status is Status.CURRENT and memory.source is Source.EXPLICIT
            known = known and not policy.not_yet(memory, now) and not policy.over(memory, now)
            # Two files that agree on a value need not both be in every prompt.
            keys = {key for key in memory.values if key in PROFILE_KEYS} - settled if known else set()
            pending = memory.status is Status.PENDING
            if (pending or memory.pinned or keys) and not self.refusal(memory):
                settled |= keys
                reason = Reason.UNFINISHED if pending else Reason.PINNED if memory.pinned else Reason.PROFILE
                verdicts.append(Verdict(memory, reason))
        return tuple(sorted(verdicts, key=lambda verdict: _ORDER.index(verdict.reason)))


def _rows(index: Index, by_case: list[bool]) -> Mask:
    return np.array([False, *by_case])[index.case]
