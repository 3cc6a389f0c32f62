"""From one request's scores to the memories that are sent."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from tinytalk.domain import policy
from tinytalk.domain.memory import Memory, Reach, Source, Status
from tinytalk.domain.verdict import STANDING, Guess, Reason, Verdict
from tinytalk.domain.when import Bearing, Days
from tinytalk.language import dates
from tinytalk.language.instructions.occasion import Purpose, RequestOccasion
from tinytalk.language.intents.closeness import wants_all
from tinytalk.language.particulars import things
from tinytalk.language.reading import LIKELY, Reading
from tinytalk.retrieve.keywords import Mask, highest
from tinytalk.retrieve.memories import tuning
from tinytalk.retrieve.memories.delicate import Restraint
from tinytalk.retrieve.memories.graph import Graph, Link
from tinytalk.retrieve.memories.index import Index
from tinytalk.retrieve.memories.later_news import LaterNews
from tinytalk.retrieve.memories.limits import Limits
from tinytalk.retrieve.memories.policy_mask import PolicyMask
from tinytalk.retrieve.memories.ranking import Ranking
from tinytalk.retrieve.memories.request import Request
from tinytalk.retrieve.memories.verdicts import Verdicts


class Choice:
    def __init__(
        self,
        index: Index,
        memories: Mapping[str, Memory],
        mask: PolicyMask,
        ranking: Ranking,
        news: LaterNews,
        anothers: Callable[[Memory], bool],
        read: Callable[[str], Reading],
    ) -> None:
        self._index, self._memories, self._mask, self._total = index, memories, mask, ranking.total
        self._floor, self._cut, self._withheld, self._news = ranking.floor, ranking.cut, ranking.withheld, news
        self._named, self._restraint = ranking.named, Restraint(index, ranking.withheld)
        self._anothers, self._ranking, self._read = anothers, ranking, read
        self.open_limits: dict[str, Guess | None] = {}
        self.far_bans: tuple[Memory, ...] = ()
        self.everything = Verdicts(index, memories, mask, ranking, anothers)
        self._decided = self.everything.decided

    def make(self, request: Request, graph: Graph, *, past: bool) -> tuple[Verdict, ...]:
        self._send_standing(self._mask.standing)
        self._send_granted()
        self._send_for_tasks()
        room = tuning.MOST_RANKED - (self._send_past() if past else 0)
        self._send_ranked(request.text, graph, room, past=past)
        self._send_limits(request.occasion)
        if self._index.dated and request.occasion.purpose not in (Purpose.WRITING, Purpose.EXACT):
            self._send_plans(dates.days_named(request.text, self._mask.audience.now))
        if wants_all(request.text):
            self._send_whole_subject()
        self._send_later_news()
        return (*_news_after_the_old(self._decided), *self._near_misses())

    def _passes(self, memory: Memory) -> bool:
        return self._mask.refusal(memory) is None and not self._anothers(memory)

    def _send(self, memory: Memory, reason: Reason, *, whole: bool = False, detail: str = "") -> None:
        self._decided.setdefault(memory.id, self.everything.of(memory, reason, whole=whole, detail=detail))

    def _send_with_rivals(self, memories: Iterable[Memory], detail: str) -> None:
        for memory in memories:
            for member in (memory, *self._rivals(memory)):
                self._send(member, Reason.MATCH, detail=detail)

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
        for memory in (*scoped, *worded[: tuning.MOST_RANKED]):
            self._send_with_rivals([memory], f"it goes with every {index.task_of[memory.id]} request")

    def _send_past(self) -> int:
        """Former values that match, or whose successors do: "I live in Porto" leads back to "I moved to Lisbon"."""
        matching = (self._index.memory_at[row] for row in self._best(self._mask.known, self._cut)[: tuning.MOST_RANKED])
        chained = {old.id: old for memory in matching for old in self._and_what_it_replaced(memory)}
        former = [m for m in chained.values() if m.status is Status.SUPERSEDED and self._mask.allows_as_former(m)]
        for memory in former[: tuning.MOST_PAST]:
            self._send(memory, Reason.REQUESTED, detail="the request asks about the past")
        return min(len(former), tuning.MOST_PAST)

    def _and_what_it_replaced(self, memory: Memory) -> list[Memory]:
        chain = [memory]
        for link in chain:
            chain += [m for name in link.supersedes if (m := self._memories.get(name)) and m not in chain]
            if len(chain) > tuning.MOST_RANKED:
                break
        return chain

    def _send_ranked(self, request: str, graph: Graph, room: int, *, past: bool) -> None:
        """The best matches take the first places, then what they link to, then the other matches."""
        rows = self._matching(request, past=past)
        strong = [row for row in rows[:room] if self._total[row] >= tuning.STRONG_SEED * self._total[rows[0]]]
        named = self._passing(self._best(self._mask.open, self._floor)[: tuning.MOST_RANKED])
        walked = graph.walk(request, strong[: tuning.SEEDS], self._total, self._mask.open, self._passes, named=named)
        matches = [memory for memory in self._memories_at(rows) if memory.id not in self._decided]
        first = matches[: room - tuning.MOST_LINKED]
        linked = [link.memory for link in walked if link.memory not in first and self._may_follow(link)]
        # Notes link to each other freely, so there a link only fills the room that matches leave.
        close = [memory for memory in linked if memory.source is not Source.NOTES][: tuning.MOST_LINKED]
        loose = [memory for memory in linked if memory.source is Source.NOTES][: tuning.MOST_LINKED]
        # A weak match that is also linked shows the link, which is the better reason.
        via = {link.memory.id: link.via for link in walked if link.memory not in self._memories_at(strong)}
        chosen = self._fill(room, (*first, *close, *matches[: 2 * tuning.MOST_RANKED], *loose), via)
        self._decided |= sorted(chosen.items(), key=lambda item: item[1].memory not in matches[: tuning.MOST_RANKED])

    def _matching(self, request: str, *, past: bool) -> list[int]:
        """A plan whose day has passed comes last, and only if it is asked about."""
        memory_at = self._index.memory_at
        rows = self._passing(self._best(self._mask.open & ~self._withheld, self._cut))
        rows = [row for at, row in enumerate(rows) if at < tuning.MOST_WEAK or self._total[row] >= tuning.WEAK]
        over = [row for row in rows if self._is_over(memory_at[row])]
        asked = [row for row in over if self._named[row] and dates.names_the_plan(request, memory_at[row].text)]
        return [row for row in rows if row not in over] + (over if past else asked)

    def _may_follow(self, link: Link) -> bool:
        if link.memory.id in self._decided or self._is_over(link.memory):
            return False
        return link.written or not self._restraint.withholds(link.memory)

    def _fill(self, room: int, wanted: Iterable[Memory], via: Mapping[str, tuple[str, ...]]) -> dict[str, Verdict]:
        """Each memory that fits in the places left, with its rivals. The first always fits."""
        chosen: dict[str, Verdict] = {}
        for memory in wanted:
            if room <= 0:
                break
            places = 1 + len(self.everything.of(memory, Reason.MATCH).text) // tuning.CHARACTERS_A_PLACE
            if memory.id in chosen or (chosen and places > room):
                continue
            group = [m for m in (memory, *self._rivals(memory)) if m.id not in chosen and m.id not in self._decided]
            chosen |= {member.id: self._ranked(member, memory, via.get(member.id, ())) for member in group}
            room -= places + len(group) // 2
        return chosen

    def _passing(self, rows: Iterable[int]) -> list[int]:
        return [row for row in rows if self._passes(self._index.memory_at[row])]

    def _memories_at(self, rows: Iterable[int]) -> list[Memory]:
        return [self._index.memory_at[row] for row in rows]

    def _is_over(self, memory: Memory) -> bool:
        return policy.over(memory, self._mask.audience.now)

    def _send_limits(self, occasion: RequestOccasion) -> None:
        limits = Limits(self._index, self._ranking, self._mask.open & ~self._mask.notes, self._may_limit)
        known = limits.known(occasion)
        self._send_with_rivals((*known, *limits.unwanted(occasion)), "it rules something out of this request")
        guessed = list(islice(limits.guessed(occasion, self._read), tuning.MOST_GUESSED))
        unexplained = [] if known or guessed else [(memory, None) for memory in limits.open(occasion, self._read)]
        for memory, guess in (*guessed, *unexplained):
            self.open_limits[memory.id] = guess
            why = f"it seems to tell of {guess.circumstance}" if guess else "it may limit what can be suggested"
            self._send_with_rivals([memory], why)
        far = (memory for memory in limits.far_bans(occasion) if memory.id not in self._decided)
        self.far_bans = tuple(memory for memory in far if not self._news.after(memory))

    def _may_limit(self, memory: Memory) -> bool:
        return self._passes(memory) and not self._is_over(memory)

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
        self._send_with_rivals(islice(allowed, tuning.MOST_RANKED), "it is for a day that the request names")

    def _send_whole_subject(self) -> None:
        """All that is on the topic of the best matches: every medicine, and not only those with the highest scores."""
        layer = self._index.best_layer
        own = self._mask.open & ~self._mask.notes & ~self._withheld
        if layer is None or not (leaders := list(self._best(own, self._cut)[: tuning.SEEDS])):
            return
        topic = (self._total[leaders] @ layer.topics[leaders]).argmax()
        rows = self._best(own & (layer.topics[:, topic] >= tuning.ON_THE_TOPIC), self._floor)[: tuning.MOST_ON_A_TOPIC]
        current = (memory for memory in self._memories_at(self._passing(rows)) if not self._is_over(memory))
        self._send_with_rivals(current, "the request asks about its whole subject")

    def _send_later_news(self) -> None:
        """A memory whose news finds no room, or is a change too delicate to go, is left out: it must not go alone."""
        decided, room = self._decided, tuning.MOST_LATER
        best = max((self._score(verdict.memory) for verdict in decided.values()), default=0)
        for name, verdict in sorted(decided.items(), key=lambda item: item[1].reason in STANDING):
            earlier = verdict.memory
            if earlier.status is Status.SUPERSEDED or verdict.reason in (Reason.PINNED, Reason.UNFINISHED):
                continue
            found = self._news.after(earlier, surely=verdict.reason in STANDING)
            later = self._restraint.news_to_give(earlier, found, partial(self._asks_about, best, earlier))
            new = sum(news.id not in decided for news in later)
            misleads = not verdict.detail and self._restraint.hides_a_change(
                earlier, [m for m in found if m not in later]
            )
            if (new > max(room, 0) or misleads) and _may_be_left_out(decided[name]):
                del decided[name]
            else:
                room -= new
                self._send_as_news(later, name)

    def _send_as_news(self, later: Iterable[Memory], about: str) -> None:
        decided = self._decided
        for news in later:
            if news.id not in decided:
                linked = self.everything.of(news, Reason.LINKED, detail=f"it may be later news about {about}")
                decided[news.id] = replace(linked, via=(about, "later news", news.id))
            if not decided[news.id].later_than and decided[news.id].reason not in STANDING:
                decided[news.id] = replace(decided[news.id], later_than=about)

    def _asks_about(self, best: float, earlier: Memory, news: Memory) -> bool:
        return self._score(earlier) >= max(self._cut, tuning.NEARLY_THE_BEST * best) or self._score(news) >= self._cut

    def _ranked(self, memory: Memory, found: Memory, via: tuple[str, ...]) -> Verdict:
        detail = "" if memory is found else f"it is not settled with {found.id}"
        return replace(self.everything.of(memory, Reason.LINKED if via else Reason.MATCH, detail=detail), via=via)

    def _rivals(self, memory: Memory) -> list[Memory]:
        """A mere doubt does not bring up a delicate matter, nor more than the likeliest few. Two values of a key do."""
        rivals = [
            m
            for name in memory.conflicts[: 2 * tuning.MOST_RANKED]
            if (m := self._memories.get(name)) and self._passes(m)
        ]
        sure = [rival for rival in rivals if rival.values.keys() & memory.values.keys()]
        alike = (rival for rival in rivals if self._is_worth_a_doubt(rival, memory))
        doubted = [rival for rival in alike if rival not in sure and self._restraint.allows_beside(rival, memory)]
        return (sure + sorted(doubted, key=lambda rival: -self._score(rival))[: tuning.MOST_RIVALS])[
            : tuning.MOST_RANKED
        ]

    def _is_worth_a_doubt(self, rival: Memory, memory: Memory) -> bool:
        """A delicate one that is earlier changes nothing, so it needs a score of its own."""
        withheld = self._restraint.withholds(rival)
        if rival.created_at >= memory.created_at:
            return not withheld or bool(things(rival.text) & things(memory.text))
        return not withheld and (self._score(rival) >= tuning.WEAK or self._read(rival.text).main.delicacy < LIKELY)

    def _score(self, memory: Memory) -> float:
        return float(self._total[self._index.rows_of.get(memory.id, [])].max(initial=0))

    def _near_misses(self) -> list[Verdict]:
        nearest = (self._index.memory_at[row] for row in self._best(self._mask.known, 0.001))
        left_out = [memory.id for memory in nearest if memory.id not in self._decided]
        verdicts = [self.everything[name] for name in left_out[: tuning.NEAR_MISSES]]
        # A private memory is shown beside an answer only when the request was about it.
        return [v for v in verdicts if not v.memory.private or (v.scores and v.scores.total >= self._cut)]

    def _best(self, among: Mask, floor: float) -> Sequence[int]:
        """The best row of each memory that reaches the floor, from the highest down."""
        firsts: dict[str, int] = {}
        for row in highest(self._total, among & (self._total >= floor), tuning.CONSIDERED).tolist():
            firsts.setdefault(self._index.memory_at[row].id, row)
        return list(firsts.values())


def _may_be_left_out(verdict: Verdict) -> bool:
    return verdict.reason is Reason.MATCH and not verdict.later_than and not verdict.memory.conflicts


def _news_after_the_old(decided: Mapping[str, Verdict]) -> list[Verdict]:
    """A memory and its news stand together, oldest first, in the place of the strongest of them."""
    stories: dict[str, list[Verdict]] = {}
    for name, verdict in decided.items():
        while (earlier := decided[name].later_than) and decided[earlier].reason not in STANDING:
            name = earlier
        stories.setdefault(name, []).append(verdict)
    return [
        verdict
        for story in stories.values()
        for verdict in sorted(story, key=lambda verdict: verdict.memory.created_at)
    ]
