"""A document against the memories that earlier ingests made of it: what is new, and what no longer holds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tinytalk.domain.memory import GLOBAL, PRIVATE, Memory, Source
from tinytalk.ingest.documents.journal import Journal
from tinytalk.ingest.documents.origins import Origin, is_gone, mark_of
from tinytalk.ingest.documents.readers import SourceDocument
from tinytalk.ingest.documents.sentences import Sentence, fingerprint
from tinytalk.language.secrets import holds_secret

Earlier = tuple[Memory, Origin]


@dataclass(frozen=True)
class Edition:
    document: SourceDocument
    name: str
    journal: Journal
    count: int
    changed: bool
    unread: tuple[Sentence, ...] = ()
    standing: tuple[Earlier, ...] = ()
    stale: tuple[Earlier, ...] = ()
    """Their sentences have left the document."""
    renamed: str | None = None
    """The name that it had when it was last read."""

    @property
    def for_the_model(self) -> tuple[Sentence, ...]:
        return tuple(sentence for sentence in self.unread if not (sentence.row or sentence.secret or sentence.aside))


class PastIngests:
    """The files say which edition was read last, so that /undo and a deleted cache both leave this right."""

    def __init__(self, memories: Iterable[Memory], cache: Path, owner: str) -> None:
        self._cache, self._owner = cache, owner
        self._earlier: defaultdict[str, list[Earlier]] = defaultdict(list)
        for memory in memories:
            for origin in Origin.parse_all(memory.origin):
                self._earlier[origin.file].append((memory, origin))
        self._last = {name: max((o.count, o.edition) for _, o in pairs) for name, pairs in self._earlier.items()}
        self._editions: list[Edition] = []

    def compare(self, documents: Mapping[str, SourceDocument]) -> list[Edition]:
        new = {name: document for name, document in documents.items() if name not in self._last}
        gone = {name for name in self._last if name not in documents and is_gone(name)} if new else set()
        # A document that was moved or copied is known by its content.
        by_content = {self._last[name][1]: name for name in sorted(self._last, key=gone.__contains__)}
        former = {name: by_content[document.mark] for name, document in new.items() if document.mark in by_content}
        former |= self._likest({n: d for n, d in new.items() if n not in former}, gone - set(former.values()))
        self._editions = []
        for name, document in documents.items():
            was = former.get(name, name)
            self._editions.append(replace(self._edition(document, name, was), renamed=was if was in gone else None))
        return self._editions

    def elsewhere(self, lost: Origin) -> Origin | None:
        """Another document that has these sentences, though the memory does not name it."""
        holders = set.intersection(*(self._holders.get(mark, set()) for mark in lost.sentences))
        if not holders:
            return None
        name, count, edition = min(holders)
        return replace(lost, file=name, place="somewhere in it", count=count, edition=edition)

    @cached_property
    def _holders(self) -> dict[str, set[tuple[str, int, str]]]:
        found: defaultdict[str, set[tuple[str, int, str]]] = defaultdict(set)
        for edition in self._editions:
            for sentence in edition.document.sentences:
                found[sentence.mark].add((edition.name, edition.count, edition.document.mark))
        for name in self._last.keys() - {name for e in self._editions for name in (e.name, e.renamed)}:
            for mark in self._journal(name).sentences_of(self._last[name][1]):
                found[mark].add((name, *self._last[name]))
        return found

    def _journal(self, name: str) -> Journal:
        return Journal(self._cache, fingerprint(self._owner, name))

    def _likest(self, new: Mapping[str, SourceDocument], gone: set[str]) -> dict[str, str]:
        """A file that has gone was renamed and edited if a new one still has at least half of its sentences."""
        had = {
            name: self._journal(name).sentences_of(self._last[name][1])
            or {mark for _, origin in self._earlier[name] for mark in origin.sentences}
            for name in (gone if new else ())
        }
        holders: defaultdict[str, list[str]] = defaultdict(list)
        for name, marks in had.items():
            for mark in marks:
                holders[mark].append(name)
        pairs = []
        for name, document in new.items():
            shared = Counter(old for mark in {s.mark for s in document.sentences} for old in holders.get(mark, ()))
            pairs += [(count / len(had[old]), name, old) for old, count in shared.items()]
        former: dict[str, str] = {}
        for share, name, old in sorted(pairs, reverse=True):
            if share >= 0.5 and name not in former and old in had:
                del had[old]
                former[name] = old
        return former

    def _edition(self, document: SourceDocument, name: str, was: str) -> Edition:
        earlier, journal = self._earlier.get(was, []), self._journal(name)
        count, last = self._last.get(was, (0, ""))
        if last == document.mark:
            return Edition(document, name, journal, count, changed=False, standing=tuple(earlier))

        present = {sentence.mark: sentence for sentence in document.sentences}
        standing = tuple(pair for pair in earlier if all(mark in present for mark in pair[1].sentences))
        stale = tuple(pair for pair in earlier if not all(mark in present for mark in pair[1].sentences))
        read = self._journal(was).sentences_of(last) if last else set()
        read |= {origin.sentences[-1] for _, origin in standing}
        read -= {mark for _, origin in stale for mark in origin.sentences}
        unread = tuple(sentence for mark, sentence in present.items() if mark not in read)
        return Edition(document, name, journal, count + 1, True, unread, standing, stale)


def touched(memory: Memory, origin: Origin) -> bool:
    """A person has put something of their own into it."""
    scope = PRIVATE if memory.private and holds_secret(memory.text) else GLOBAL
    as_written = (origin.text, Source.IMPORTED, scope, False, None, (), ())
    now = (
        mark_of(memory.text),
        memory.source,
        memory.scope,
        memory.pinned,
        memory.expires,
        memory.supersedes,
        memory.tags,
    )
    return now != as_written
