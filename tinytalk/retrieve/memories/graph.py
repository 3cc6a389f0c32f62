"""A bounded walk from a request and its best matches to the memories that they are joined to."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tinytalk.domain.memory import Fact, Memory, Source
from tinytalk.domain.pages import target_of
from tinytalk.language.names import key_of, mentions, speaks_of
from tinytalk.language.subjects.topics import subject_tags
from tinytalk.language.words import fold, terms
from tinytalk.retrieve.code.project import Project
from tinytalk.retrieve.keywords import Mask, Numbers
from tinytalk.retrieve.markdown import Note, read_note
from tinytalk.retrieve.memories.directory import Directory
from tinytalk.retrieve.memories.index import Index, file_name
from tinytalk.retrieve.memories.tuning import CROWD, HOPS, STUB, WIDEST


@dataclass(frozen=True)
class Link:
    memory: Memory
    via: tuple[str, ...]
    strength: float

    @property
    def written(self) -> bool:
        """Whether somebody wrote the link, or named the memory or its tag in the request."""
        return self.via[-2].startswith("[[") or self.via[-2] == "links to" or self.via[0].startswith("#")


class Graph:
    """The links between the memories that one speaker knows of."""

    def __init__(
        self, index: Index, pages: Directory, knows: Callable[[Memory], bool], project: Project | None = None
    ) -> None:
        self._index, self._pages, self._knows, self._project = index, pages, knows, project

    def targets(self, memory: Memory, passage: int | None = None) -> Iterator[Memory]:
        note = self._index.notes.get(memory.id)
        for target, at in note.links if note else ():
            if passage in (None, at) and (found := self._resolve(target, memory)) and found is not memory:
                yield found

    def sources(self, memory: Memory) -> Iterator[Memory]:
        name = file_name(memory.id)
        for other in self._holders(f"[[{name}"):
            written = (target for target, _ in self._index.notes[other.id].links if file_name(target) == name)
            if other is not memory and any(self._resolve(target, other) is memory for target in written):
                yield other

    def walk(
        self,
        request: str,
        seeds: Sequence[int],
        scores: Numbers,
        among: Mask,
        passes: Callable[[Memory], bool],
        *,
        named: Sequence[int],
    ) -> list[Link]:
        """Strongest first. A memory that policy refuses is neither reached nor walked through.

        `seeds` are the rows to walk from, and `named` those whose facts may give another name for what is asked about.
        """
        index = self._index
        found: dict[str, Link] = {}

        def best_row(memory: Memory) -> int:
            return max(index.rows_of[memory.id], key=scores.__getitem__)

        def reach(links: Iterator[Link]) -> list[Link]:
            allowed = [link for link in links if passes(link.memory)]
            allowed.sort(key=lambda link: -link.strength - scores[best_row(link.memory)])
            new = [link for link in allowed[:WIDEST] if found.setdefault(link.memory.id, link) is link]
            return new[:CROWD]

        frontier = reach(self._from_request(request, named, among))
        frontier += [Link(index.memory_at[row], (), 1 - 0.1 * place) for place, row in enumerate(seeds)]
        for hop in range(HOPS):
            frontier = reach(
                link
                for start in frontier
                for link in self._steps(start, best_row(start.memory), far=hop > 0 or bool(start.via))
                if link.memory.id not in link.via[:-1]
            )
        return sorted(found.values(), key=lambda link: -link.strength - scores[best_row(link.memory)])

    def _steps(self, start: Link, row: int, *, far: bool) -> Iterator[Link]:
        memory = start.memory
        path = start.via or (memory.id,)
        for target in self.targets(memory, row - self._index.rows_of[memory.id].start):
            if target.source is not Source.NOTES or len(target.text) > STUB:
                yield Link(target, (*path, "links to", target.id), 0.8 * start.strength)
        if far:
            return
        if len(self._index.pointing.get(f"[[{file_name(memory.id)}", ())) <= WIDEST * CROWD:
            sources = list(self.sources(memory))
            for source in sources if len(sources) <= CROWD else ():
                yield Link(source, (*path, "linked from", source.id), 0.6 * start.strength)
        for node, other in self._sharing_a_word(memory):
            yield Link(other, (*path, node, other.id), 0.5 * start.strength)

    def _sharing_a_word(self, memory: Memory) -> Iterator[tuple[str, Memory]]:
        """The few memories that have one of its tags or names from code, each with that word."""
        note = self._index.notes.get(memory.id)
        if note and len(note.passages) == 1:
            # A memory is filed under "people" or "health" by a classifier, which is no link between any two.
            tags = (tag for tag in note.tags if tag not in subject_tags() or f"#{tag}" in memory.text.casefold())
            for node in (*(f"#{tag}" for tag in tags), *(f"`{word}" for word in note.code)):
                holders = self._holders(node) if len(self._index.pointing[node]) <= WIDEST * CROWD else []
                # All that is said of one person has their name as a tag, and is not wanted whenever they come up.
                if node[0] == "#" and len(holders) <= CROWD and any(_names(node[1:], one) for one in holders):
                    continue
                for other in holders if len(holders) <= CROWD else ():
                    yield node.lstrip("`"), other

    def _from_request(self, request: str, named: Sequence[int], among: Mask) -> Iterator[Link]:
        note = read_note(request)
        for target, _ in note.links:
            if found := self._resolve(target, None):
                yield Link(found, (f"[[{target}]]", found.id), 1.2)
        for tag in note.tags:
            yield from (Link(memory, (f"#{tag}", memory.id), 1) for memory in self._holders(f"#{tag}"))
        yield from self._through_code(note)
        yield from self._through_pages(request, among)
        asked = set(terms(request))
        for row in named:
            for fact in self._index.memory_at[row].facts:
                yield from self._through_fact(self._index.memory_at[row], fact, asked, among)

    def _through_code(self, request: Note) -> Iterator[Link]:
        for word in request.code[:CROWD]:
            yield from (Link(memory, (word, memory.id), 1.1) for memory in self._holders(f"`{word}"))
        for place in self._project.around(request.code[:CROWD]) if self._project and request.code else ():
            for name in place.names:
                for memory in (*self._holders(f"`{name}"), *self._linking_to_file(name)):
                    yield Link(memory, (*place.via, memory.id), place.strength)

    def _linking_to_file(self, path: str) -> list[Memory]:
        holders = self._holders(f"[[{file_name(path)}") if "." in path else []
        return [m for m in holders if any(f"/{t}".endswith(f"/{path}") for t, _ in self._index.notes[m.id].links)]

    def _through_fact(self, memory: Memory, fact: Fact, asked: set[str], among: Mask) -> Iterator[Link]:
        """ "My dog is called Biscuit" gives one node two names: a request with either finds the other."""
        thing = fact.relation if fact.subject == "me" else fact.subject
        if (fact.subject != "me" and fact.relation != "name") or thing == "name" or fact.value.islower():
            return
        for said, other in ((fact.value, thing), (thing, fact.value)):
            wanted = list(dict.fromkeys(terms(other)))
            if not wanted or not (named := set(terms(said))) or not named <= asked or set(wanted) <= asked:
                continue
            for found in self._with_the_words(other, among):
                # "My sister's dog" is another node than "my dog".
                if found is not memory and speaks_of(found.text, other):
                    yield Link(found, (said, memory.id, other, found.id), 0.9)

    def _through_pages(self, request: str, among: Mask) -> Iterator[Link]:
        """To the memories that call it something else. The request's own words have found the others."""
        named = self._pages.named_in(request)
        for page, said in (each for each in named if len(self._pages.called(each[1])) == 1):
            linking = (m for name in {page.id, page.name} for m in self._holders(f"@{target_of(name)}"))
            others = (name for name in page.names if key_of(name) != key_of(said))
            naming = (memory for name in others for memory in self._with_the_words(name, among))
            for found in self._pages.about(page, {m.id: m for m in (*linking, *naming)}.values())[0]:
                if not mentions(found.text, said):
                    yield Link(found, (said, page.path, found.id), 0.9)

    def _with_the_words(self, name: str, among: Mask) -> list[Memory]:
        if not (wanted := list(dict.fromkeys(terms(name)))):
            return []
        rows = np.flatnonzero(np.bincount(self._index.keywords.match(wanted, among).rows) == len(wanted))
        return [self._index.memory_at[row] for row in rows[-WIDEST * CROWD :]]

    def _holders(self, node: str) -> list[Memory]:
        memories = (self._index.memories[name] for name in self._index.pointing.get(node, ()))
        return [memory for memory in memories if self._knows(memory)]

    def _resolve(self, target: str, origin: Memory | None) -> Memory | None:
        """By path, from the linking file's folder or from the top; then by a file name that only one memory has."""
        rivals = [m for n in self._index.named.get(file_name(target), ()) if self._knows(m := self._index.memories[n])]
        if origin and len(rivals) > 1:
            rivals = [m for m in rivals if (m.source is Source.NOTES) == (origin.source is Source.NOTES)] or rivals
        if len(rivals) > 1:
            path = fold(target).removesuffix(".md")
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(fold(origin.id)), path)) if origin else path
            for wanted in (beside, path.lstrip("/")):
                for memory in rivals:
                    if posixpath.normpath(fold(memory.id)) in (wanted, f"notes:/{wanted}"):
                        return memory
            rivals = [memory for memory in rivals if fold(memory.id).endswith(f"/{path}")]
        return rivals[0] if len(rivals) == 1 else None


def _names(tag: str, memory: Memory) -> bool:
    """Whether a tag only repeats a word of the text, and so says whom or what it is about."""
    return f"#{tag}" not in memory.text.casefold() and set(terms(tag)) <= set(terms(memory.text))
