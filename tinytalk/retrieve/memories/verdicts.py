"""A verdict, with its scores and its passages, on any memory that the speaker may know of."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from tinytalk.domain import policy
from tinytalk.domain.memory import Memory
from tinytalk.domain.verdict import Reason, Scores, Verdict
from tinytalk.language.stemming import search_terms
from tinytalk.retrieve.memories import tuning
from tinytalk.retrieve.memories.index import Index
from tinytalk.retrieve.memories.policy_mask import PolicyMask
from tinytalk.retrieve.memories.ranking import Ranking


class Verdicts(Mapping[str, Verdict]):
    """A verdict on each memory that the speaker may know of. Those on the many left out are made when read."""

    def __init__(
        self,
        index: Index,
        memories: Mapping[str, Memory],
        mask: PolicyMask,
        ranking: Ranking,
        anothers: Callable[[Memory], bool],
    ) -> None:
        self._memories, self._mask, self._ranking = memories, mask, ranking
        self._rows_of, self._passage_at = index.rows_of, index.passage_at
        self._anothers = anothers
        self.decided: dict[str, Verdict] = {}

    def __getitem__(self, name: str) -> Verdict:
        if name in self.decided:
            return self.decided[name]
        memory = self._memories[name]
        if not self._mask.knows(memory):
            raise KeyError(name)
        verdict = self.of(memory, Reason.BELOW_FLOOR)
        if refusal := self._mask.refusal(memory):
            return replace(verdict, reason=refusal[0], detail=refusal[1])
        if verdict.scores is None:
            return replace(verdict, detail="it was not indexed yet")
        if verdict.scores.total < verdict.scores.floor:
            return verdict
        if policy.over(memory, self._mask.audience.now):
            return replace(verdict, reason=Reason.OUTRANKED, detail="its day has passed, and it was not asked about")
        if self._anothers(memory):
            return replace(verdict, reason=Reason.OUTRANKED, detail="it is someone else's medicine")
        if self._ranking.withheld[self._rows_of[name]].all():
            return replace(verdict, reason=Reason.OUTRANKED, detail="it is delicate, and not what was asked about")
        return replace(verdict, reason=Reason.OUTRANKED)

    def __iter__(self) -> Iterator[str]:
        return (name for name, memory in self._memories.items() if self._mask.knows(memory))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def of(self, memory: Memory, reason: Reason, *, whole: bool = False, detail: str = "") -> Verdict:
        total = self._ranking.total
        rows = sorted((row for row in self._rows_of.get(memory.id, ()) if row < len(total)), key=lambda r: -total[r])
        if not rows:
            return Verdict(memory, reason, detail=detail)
        best = rows[0]
        held = set(search_terms(self._passage_at[best].plain))
        scores = Scores(
            round(float(total[best]), 3),
            round(self._ranking.floor, 3),
            {name: round(float(part[best]), 3) for name, part in self._ranking.parts.items()},
            tuple(dict.fromkeys(word for term, word in self._ranking.words.items() if term in held)),
        )
        needed = max(self._ranking.floor, tuning.NEARLY_THE_BEST * total[best])
        shown = [
            self._passage_at[r].shown for r in sorted(rows[: tuning.MOST_PASSAGES]) if r == best or total[r] >= needed
        ]
        return Verdict(memory, reason, scores, None if whole else "\n…\n".join(filter(None, shown)) or None, (), detail)
