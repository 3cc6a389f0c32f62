"""A document against the memories that earlier ingests made of it: what is new, and what no longer holds."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from tinytalk.domain.memory import GLOBAL, Memory, Source
from tinytalk.ingest.documents.journal import Journal
from tinytalk.ingest.documents.origins import Origin, mark_of
from tinytalk.ingest.documents.readers import SourceDocument
from tinytalk.ingest.documents.sentences import Sentence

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

    def stamp(self, origin: Origin) -> str:
        return str(replace(origin, count=self.count, edition=self.document.mark))


def by_document(memories: Iterable[Memory]) -> dict[str, list[Earlier]]:
    found: defaultdict[str, list[Earlier]] = defaultdict(list)
    for memory in memories:
        if origin := Origin.parse(memory.origin):
            found[origin.file].append((memory, origin))
    return dict(found)


def compare(document: SourceDocument, name: str, earlier: list[Earlier], journal: Journal) -> Edition:
    """The files say which edition was read last, so that /undo and a deleted cache both leave this right."""
    count, last = max(((origin.count, origin.edition) for _, origin in earlier), default=(0, ""))
    if last == document.mark:
        return Edition(document, name, journal, count, changed=False, standing=tuple(earlier))

    present = {sentence.mark: sentence for sentence in document.sentences}
    standing = tuple(pair for pair in earlier if all(mark in present for mark in pair[1].sentences))
    stale = tuple(pair for pair in earlier if not all(mark in present for mark in pair[1].sentences))
    read = (journal.sentences_of(last) if last else set()) | {origin.sentences[-1] for _, origin in standing}
    read -= {mark for _, origin in stale for mark in origin.sentences}
    unread = tuple(sentence for mark, sentence in present.items() if mark not in read)
    return Edition(document, name, journal, count + 1, True, unread, standing, stale)


def touched(memory: Memory, origin: Origin) -> bool:
    """A person has put something of their own into it."""
    as_written = (origin.text, Source.IMPORTED, GLOBAL, False, None, (), ())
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
