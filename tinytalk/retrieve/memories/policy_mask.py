"""Policy's answers for one audience, for every row of the index at once."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from tinytalk.domain import policy
from tinytalk.domain.memory import HOUSEHOLD, Memory, Soul, Source, Status
from tinytalk.domain.policy import Audience
from tinytalk.domain.verdict import Reason, Verdict
from tinytalk.language.facts.keys import PROFILE_KEYS
from tinytalk.retrieve.keywords import Mask
from tinytalk.retrieve.memories.index import Index
from tinytalk.retrieve.memories.tuning import MOST_OF_THE_HOUSEHOLD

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
        allowed = sorted((m for m in candidates if not m.private and not self.refusal(m)), key=lambda m: m.id)
        profile = self._profile(allowed)
        verdicts = [
            Verdict(
                m, Reason.UNFINISHED if m.status is Status.PENDING else Reason.PINNED if m.pinned else Reason.PROFILE
            )
            for m in allowed
            if m.status is Status.PENDING or m.pinned or m.id in profile
        ]
        return tuple(sorted(verdicts, key=lambda verdict: _ORDER.index(verdict.reason)))

    def _profile(self, memories: list[Memory]) -> set[str]:
        """One memory for each key, since two that agree need not both be in every prompt, and the household."""
        now = self.audience.now
        told = (m for m in memories if m.status is Status.CURRENT and m.source is Source.EXPLICIT)
        known = [m for m in told if not policy.not_yet(m, now) and not policy.over(m, now)]
        by_key = {key: m.id for m in reversed(known) for key in m.values if key in PROFILE_KEYS}
        household = sorted((m for m in known if HOUSEHOLD in m.tags), key=lambda m: (m.created or now).timestamp())
        return {*by_key.values(), *(m.id for m in household[-MOST_OF_THE_HOUSEHOLD:])}


def _rows(index: Index, by_case: list[bool]) -> Mask:
    return np.array([False, *by_case])[index.case]
