"""The fact graph as a tree, for /graph."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime

from tinytalk.domain.memory import GLOBAL, Fact, Memory, Status
from tinytalk.language.facts.keys import describe_key
from tinytalk.language.words import fold, terms
from tinytalk.text import counted, excerpt, quoted

_ME = "me"
_MARKS = {
    Status.SUPERSEDED: "past",
    Status.PENDING: "unfinished",
    Status.CONFLICT: "not settled",
    Status.PROPOSED: "proposed",
}
_DEEPEST = 6
_MOST_LINES = 500

_Edge = tuple[Fact, Memory]


def fact_tree(memories: Iterable[Memory], thing: str | None) -> str:
    """The whole graph from the speaker outwards, or the part around one thing. The caller has applied policy."""
    tree = _Tree(edge for memory in memories for edge in _edges(memory))
    lines = list(tree.around(thing) if thing and thing.strip() else tree.whole())
    if not lines:
        known = f"about {quoted(thing)}" if thing and thing.strip() else "yet"
        return f"There are no facts {known}. /memory lists every memory, also those that state no relationship."
    if (more := len(lines) - _MOST_LINES) > 0:
        lines[_MOST_LINES:] = [f"… and {counted(more, 'more line')}. /graph THING shows one part."]
    return "\n".join(lines)


def _edges(memory: Memory) -> Iterator[_Edge]:
    """A thing of the speaker's hangs from the speaker: "my dog is called Biscuit" is me, dog, Biscuit."""
    for fact in memory.facts:
        if fact.relation == "name" and fact.subject != _ME:
            holder, _, thing = fact.subject.rpartition("'s ")
            fact = Fact(holder or _ME, thing, fact.value, fact.key)
        yield fact, memory
    derived = {fact.key for fact in memory.facts}
    for key, value in memory.values.items():
        if key not in derived:
            yield Fact(_ME, describe_key(key), value, key), memory


class _Tree:
    def __init__(self, edges: Iterable[_Edge]) -> None:
        self._now = datetime.now().astimezone()
        self._edges = sorted(edges, key=lambda edge: (edge[0].relation, edge[1].status is Status.SUPERSEDED))
        self._about: defaultdict[str, list[_Edge]] = defaultdict(list)
        for edge in self._edges:
            self._about[fold(edge[0].subject)].append(edge)
        self._drawn: set[int] = set()

    def whole(self) -> Iterator[str]:
        for subject in sorted(self._about, key=lambda subject: (subject != _ME, subject)):
            yield from self._root(self._about[subject])

    def around(self, thing: str) -> Iterator[str]:
        wanted = set(terms(thing))
        if fold(thing.strip()) == _ME:
            yield from self._root(self._about[_ME])
        for subject in sorted(self._about, key=lambda subject: (subject != _ME, subject)) if wanted else ():
            named = (e for e in self._about[subject] if wanted <= set(terms(f"{subject} {e[0].relation} {e[0].value}")))
            yield from self._root(list(named))

    def _root(self, edges: list[_Edge]) -> Iterator[str]:
        if branches := list(self._branches(edges, "", 0)):
            yield excerpt(edges[0][0].subject)
            yield from branches

    def _branches(self, edges: list[_Edge], indent: str, depth: int) -> Iterator[str]:
        edges = [edge for edge in edges if id(edge) not in self._drawn]
        self._drawn.update(map(id, edges))
        for edge in edges:
            fact, memory = edge
            last = edge is edges[-1]
            label = f"{excerpt(fact.relation)}: {excerpt(fact.value)}{self._marks(memory)}"
            yield f"{indent}{'└─' if last else '├─'} {label}"
            # What is said of "my dog" is said of the present one.
            role = fact.relation if fact.subject == _ME else f"{fact.subject}'s {fact.relation}"
            names = [fact.value, *([] if memory.status is Status.SUPERSEDED else [role])]
            below = [e for name in dict.fromkeys(map(fold, names)) if name != _ME for e in self._about.get(name, ())]
            if depth < _DEEPEST:
                yield from self._branches(below, indent + ("   " if last else "│  "), depth + 1)

    def _marks(self, memory: Memory) -> str:
        marks = [_MARKS.get(memory.status), "expired" * memory.expired(self._now)]
        marks += [] if memory.scope == GLOBAL else [excerpt(str(memory.scope))]
        return f" ({', '.join(filter(None, marks))})" if any(marks) else ""
