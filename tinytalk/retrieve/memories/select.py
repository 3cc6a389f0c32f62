"""From one request's scores to the memories that are sent."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from tinytalk.domain import policy
from tinytalk.domain.memory import Memory, Reach, Source, Status
from tinytalk.domain.verdict import STANDING, Reason, Verdict
from tinytalk.domain.when import Bearing, Days
from tinytalk.language import dates
from tinytalk.language.instructions.occasion import Purpose, RequestOccasion
from tinytalk.language.intents.closeness import wants_all
from tinytalk.prompt.rules import binds
from tinytalk.retrieve.keywords import Mask
from tinytalk.retrieve.memories.floor import shares
from tinytalk.retrieve.memories.graph import Graph
from tinytalk.retrieve.memories.index import Index
from tinytalk.retrieve.memories.later_news import LaterNews
from tinytalk.retrieve.memories.policy_mask import PolicyMask
from tinytalk.retrieve.memories.ranking import Ranking, highest
from tinytalk.retrieve.memories.request import Request
from tinytalk.retrieve.memories.restraint import ASKED_ABOUT, Restraint, may_be_a_condition
from tinytalk.retrieve.memories.verdicts import Verdicts

MOST_RANKED = 8

_MOST_WHEN_ALIKE = 12
"""When more than `MOST_RANKED` match well and about equally."""
_MATCHES_WELL = 0.7
_MOST_OF_A_SUBJECT = 32
_ON_THE_TOPIC = 0.4
_MOST_LATER = 8
_MOST_RIVALS = 2
_LEAST_FOR_A_LIMIT = 0.15
_MOST_LIMITS = 4
_LIMITS_READ = 12
_CHARACTERS_A_PLACE = 400
"""A longer text takes more than one of those places, because the model has to read it all."""
_MOST_LINKED = 4
_MOST_PAST = 4
_SEEDS = 3
_STRONG_SEED = 0.75
"""The share of the best score that a match needs, for its links to be followed."""
_NEAR_MISSES = 6
_CONSIDERED = 200


class Choice:
    def __init__(
        self, index: Index, memories: Mapping[str, Memory], mask: PolicyMask, ranking: Ranking, news: LaterNews
    ) -> None:
        self._index, self._memories, self._mask, self._total = index, memories, mask, ranking.total
        self._floor, self._cut, self._withheld, self._news = ranking.floor, ranking.cut, ranking.withheld, news
        self._named, self._restraint = ranking.named, Restraint(index, ranking.withheld)
        self.everything = Verdicts(index, memories, mask, ranking)
        self._decided = self.everything.decided

    def make(self, request: Request, graph: Graph, *, past: bool) -> tuple[Verdict, ...]:
        self._send_standing(self._mask.standing)
        self._send_granted()
        self._send_for_tasks()
        room = MOST_RANKED - (self._send_past() if past else 0)
        self._send_ranked(request.text, graph, room, past=past)
        if request.occasion.areas:
            self._send_limits(request.occasion)
        if self._index.dated and request.occasion.purpose not in (Purpose.WRITING, Purpose.EXACT):
            self._send_plans(dates.days_named(request.text, self._mask.audience.now))
        if wants_all(request.text):
            self._send_whole_subject()
        self._send_later_news()
        return (*_news_after_the_old(self._decided), *self._near_misses())

    def _passes(self, memory: Memory) -> bool:
        return self._mask.refusal(memory) is None

    def _send(self, memory: Memory, reason: Reason, *, whole: bool = False, detail: str = "") -> None:
        self._decided.setdefault(memory.id, self.everything.of(memory, reason, whole=whole, detail=detail))

    def _send_standing(self, always: Sequence[Verdict]) -> None:
        for verdict in always:
            self._send(verdict.memory, verdict.reason, whole=True)
        for memory in (verdict.memory for verdict in always if verdict.reason is Reason.PINNED):
            for rival in self._rivals(memory):
                self._send(rival, Reason.MATCH, detail=f"it is not settled with {memory.id}")

    def _send_granted(self) -> None:
        for name in sorted(self._mask.audience.granted):
            memory = self._memories.get(name)
            refusal = self._mask.refusal(memory) if memory else None
            if memory and (refusal is None or refusal[0] is Reason.OVERRIDDEN):
                self._send(memory, Reason.REQUESTED, whole=True)

    def _send_for_tasks(self) -> None:
        index, tasks = self._index, self._mask.audience.tasks
        due = [index.memories[name] for name, kind in index.task_of.items() if kind in tasks] if tasks else []
        due = sorted(filter(self._passes, due), key=lambda memory: -self._total[index.rows_of[memory.id].start])
        scoped = [memory for memory in due if memory.scope.reach is Reach.TASK]
        worded = [memory for memory in due if memory.scope.reach is not Reach.TASK]
        for memory in (*scoped, *worded[:MOST_RANKED]):
            for member in (memory, *self._rivals(memory)):
                self._send(member, Reason.MATCH, detail=f"it goes with every {index.task_of[memory.id]} request")

    def _send_past(self) -> int:
        """Former values that match, or whose successors do: "I live in Porto" leads back to "I moved to Lisbon"."""
        former: dict[str, Memory] = {}
        matching = [self._index.memory_at[row] for row in self._best(self._mask.known, self._floor)]
        for memory in matching[:MOST_RANKED]:
            chain = [memory]
            for link in chain:
                chain += [m for name in link.supersedes if (m := self._memories.get(name)) and m not in chain]
                if len(chain) > MOST_RANKED:
                    break
            for link in chain:
                if link.status is Status.SUPERSEDED and self._mask.allows_as_former(link):
                    former[link.id] = link
        for memory in list(former.values())[:_MOST_PAST]:
            self._send(memory, Reason.REQUESTED, detail="the request asks about the past")
        return min(len(former), _MOST_PAST)

    def _send_ranked(self, request: str, graph: Graph, room: int, *, past: bool) -> None:
        index = self._index
        fitting = self._best(self._mask.open & ~self._withheld, self._cut)
        rows = [row for row in fitting if self._passes(index.memory_at[row])]
        over = [row for row in rows if self._is_over(index.memory_at[row])]
        asked = [row for row in over if self._named[row] and dates.names_the_plan(request, index.memory_at[row].text)]
        rows = [row for row in rows if row not in over] + (over if past else asked)
        well = sum(self._total[row] >= _MATCHES_WELL for row in rows[:_MOST_WHEN_ALIKE])
        room += max(well - MOST_RANKED, 0)
        matches = [memory for row in rows if (memory := index.memory_at[row]).id not in self._decided]
        first = matches[: room - _MOST_LINKED]
        needed = self._total[rows[0]] * _STRONG_SEED if rows else 0
        seeds = [row for row in rows[:_SEEDS] if self._total[row] >= needed]
        named = [row for row in self._best(self._mask.open, self._floor) if self._passes(index.memory_at[row])]
        walked = graph.walk(request, seeds, self._total, self._mask.open, self._passes, named=named[:MOST_RANKED])
        links = [link for link in walked if link.memory not in first and link.memory.id not in self._decided]
        links = [link for link in links if link.written or not self._restraint.withholds(link.memory)]
        links = [link for link in links if not self._is_over(link.memory)]
        # A weak match that is also linked shows the link, which is the better reason.
        strong = [index.memory_at[row] for row in rows[:room] if self._total[row] >= needed]
        via = {link.memory.id: link.via for link in walked if link.memory not in strong}
        # Notes link to each other freely, so there a link only fills the room that matches leave.
        close = [link.memory for link in links if link.memory.source is not Source.NOTES][:_MOST_LINKED]
        loose = [link.memory for link in links if link.memory.source is Source.NOTES][:_MOST_LINKED]

        chosen: dict[str, Verdict] = {}
        for memory in (*first, *close, *matches[: 2 * MOST_RANKED], *loose):
            if room <= 0:
                break
            if memory.id in chosen:
                continue
            needs = 1 + len(self._ranked(memory, memory, ()).text) // _CHARACTERS_A_PLACE
            if not chosen or needs <= room:
                group = [m for m in (memory, *self._rivals(memory)) if m.id not in chosen and m.id not in self._decided]
                chosen |= {member.id: self._ranked(member, memory, via.get(member.id, ())) for member in group}
                room -= needs + len(group) // 2
        self._decided |= sorted(chosen.items(), key=lambda item: item[1].memory not in matches[:_MOST_WHEN_ALIKE])

    def _is_over(self, memory: Memory) -> bool:
        return policy.over(memory, self._mask.audience.now)

    def _send_limits(self, occasion: RequestOccasion) -> None:
        """What the reply must keep to goes whatever its score."""
        index, layer = self._index, self._index.best_layer
        limiting = index.firm | may_be_a_condition(layer) if layer else index.firm
        limiting = limiting & (self._total >= _LEAST_FOR_A_LIMIT)
        rows = highest(self._total, self._mask.open & ~self._mask.notes & limiting, _LIMITS_READ)
        binding = (m for row in rows if self._passes(m := index.memory_at[row]) and binds(m, occasion))
        for memory in islice(binding, _MOST_LIMITS):
            for member in (memory, *self._rivals(memory)):
                self._send(member, Reason.MATCH, detail="it rules something out of this request")

    def _send_plans(self, days: Sequence[Days]) -> None:
        dated = ((m.when, m) for m in self._index.dated.values() if m.when) if days else ()
        gone_by = any(span.last < self._mask.audience.now.date() for span in days)
        due = [
            (when.begins(), m)
            for when, m in dated
            if when.touches(days) and (gone_by or when.bearing is not Bearing.RECORD)
        ]
        allowed = (
            m for _, m in sorted(due, key=lambda pair: pair[0]) if self._passes(m) and not self._restraint.withholds(m)
        )
        for memory in islice(allowed, MOST_RANKED):
            for member in (memory, *self._rivals(memory)):
                self._send(member, Reason.MATCH, detail="it is for a day that the request names")

    def _send_whole_subject(self) -> None:
        """All that is on the topic of the best matches: every medicine, and not only those with the highest scores."""
        index, layer = self._index, self._index.best_layer
        own = self._mask.open & ~self._mask.notes & ~index.foreign & ~self._withheld
        if layer is None or not (leaders := list(self._best(own, self._cut)[:_SEEDS])):
            return
        topic = (shares(self._total[leaders]) @ layer.topics[leaders]).argmax()
        for row in self._best(own & (layer.topics[:, topic] >= _ON_THE_TOPIC), self._floor)[:_MOST_OF_A_SUBJECT]:
            if self._passes(memory := index.memory_at[row]) and not self._is_over(memory):
                for member in (memory, *self._rivals(memory)):
                    self._send(member, Reason.MATCH, detail="the request asks about its whole subject")

    def _send_later_news(self) -> None:
        """A memory whose news finds no room, or is a change too delicate to go, is left out: it must not go alone."""
        decided, room = self._decided, _MOST_LATER
        best = max((self._score(verdict.memory) for verdict in decided.values()), default=0)
        for name, verdict in sorted(decided.items(), key=lambda item: item[1].reason in STANDING):
            if verdict.memory.status is Status.SUPERSEDED or verdict.reason in (Reason.PINNED, Reason.UNFINISHED):
                continue
            found = self._news.after(verdict.memory, surely=verdict.reason in STANDING)
            later = self._restraint.news_to_give(verdict.memory, found, partial(self._asks_about, best, verdict.memory))
            changed = self._restraint.hides_a_change(verdict.memory, [m for m in found if m not in later])
            new = {news.id: news for news in later if news.id not in decided}
            needed = decided[name].later_than or verdict.memory.conflicts or verdict.reason is not Reason.MATCH
            if (len(new) > max(room, 0) or (changed and not verdict.detail)) and not needed:
                del decided[name]
                continue
            room -= len(new)
            for memory in new.values():
                via = (name, "later news", memory.id)
                linked = self.everything.of(memory, Reason.LINKED, detail=f"it may be later news about {name}")
                decided[memory.id] = replace(linked, via=via)
            for memory in later:
                if not decided[memory.id].later_than and decided[memory.id].reason not in STANDING:
                    decided[memory.id] = replace(decided[memory.id], later_than=name)

    def _asks_about(self, best: float, earlier: Memory, news: Memory) -> bool:
        return self._score(earlier) >= max(self._cut, ASKED_ABOUT * best) or self._score(news) >= self._floor

    def _ranked(self, memory: Memory, found: Memory, via: tuple[str, ...]) -> Verdict:
        detail = "" if memory is found else f"it is not settled with {found.id}"
        return replace(self.everything.of(memory, Reason.LINKED if via else Reason.MATCH, detail=detail), via=via)

    def _rivals(self, memory: Memory) -> list[Memory]:
        """A mere doubt does not bring up a delicate matter, nor more than the likeliest few. Two values of a key do."""
        rivals = [
            m for name in memory.conflicts[: 2 * MOST_RANKED] if (m := self._memories.get(name)) and self._passes(m)
        ]
        sure = [rival for rival in rivals if rival.values.keys() & memory.values.keys()]
        doubted = [rival for rival in rivals if rival not in sure and self._restraint.allows_beside(rival, memory)]
        return (sure + sorted(doubted, key=lambda rival: -self._score(rival))[:_MOST_RIVALS])[:MOST_RANKED]

    def _score(self, memory: Memory) -> float:
        return float(self._total[self._index.rows_of.get(memory.id, [])].max(initial=0))

    def _near_misses(self) -> list[Verdict]:
        nearest = (self._index.memory_at[row] for row in self._best(self._mask.known, 0.001))
        left_out = [memory.id for memory in nearest if memory.id not in self._decided]
        verdicts = [self.everything[name] for name in left_out[:_NEAR_MISSES]]
        # A private memory is shown beside an answer only when the request was about it.
        return [v for v in verdicts if not v.memory.private or (v.scores and v.scores.total >= self._floor)]

    def _best(self, among: Mask, floor: float) -> Sequence[int]:
        """The best row of each memory that reaches the floor, from the highest down."""
        firsts: dict[str, int] = {}
        for row in highest(self._total, among & (self._total >= floor), _CONSIDERED).tolist():
            firsts.setdefault(self._index.memory_at[row].id, row)
        return list(firsts.values())


def _news_after_the_old(decided: Mapping[str, Verdict]) -> list[Verdict]:
    """A memory and its news stand together, oldest first, in the place of the strongest of them."""
    stories: dict[str, list[Verdict]] = {}
    for name, verdict in decided.items():
        while (earlier := decided[name].later_than) and decided[earlier].reason not in STANDING:
            name = earlier
        stories.setdefault(name, []).append(verdict)
    return [verdict for story in stories.values() for verdict in sorted(story, key=_moment)]


def _moment(verdict: Verdict) -> float:
    return verdict.memory.created.timestamp() if verdict.memory.created else 0
