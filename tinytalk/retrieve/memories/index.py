"""Every passage of every memory as a row of numbers, kept up to date file by file.

Rows are only ever added. A memory that changes or leaves has its rows retired, so a row's number never changes meaning.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tinytalk.domain.memory import Memory, Reach, Source, Status
from tinytalk.domain.pages import target_of
from tinytalk.language.facts.keys import in_the_profile
from tinytalk.language.instructions.demands import may_be_a_known_limit
from tinytalk.language.instructions.kinds import task_of_instruction
from tinytalk.language.intents.task_wordings import BUILT_IN
from tinytalk.language.preferences import is_firm
from tinytalk.language.stemming import search_terms
from tinytalk.language.words import fold, terms
from tinytalk.progress import Report
from tinytalk.retrieve.cache import Cache, code_version
from tinytalk.retrieve.keywords import Keywords, Mask, Rows, pack
from tinytalk.retrieve.markdown import Note, Passage, is_plain, read_note
from tinytalk.retrieve.memories.vectors import RowVectors

RETIRED = 0
"""The `case` of a row that no longer counts."""

_HERE = Path(__file__).parent
_READERS = (
    *(_HERE.parents[1] / "language").rglob("*.py"),
    *(_HERE.parents[1] / "language/lexicon").glob("*.t*"),
    *(_HERE / name for name in ("index.py", "../keywords.py", "../markdown.py")),
)
_HEADER = 2


class Index:
    """Not safe to use from two threads at once."""

    def __init__(self, folder: Path | None) -> None:
        maker = f"TinyTalk build {code_version(_READERS)}"
        self._notes_cache = Cache(folder, "passages", maker)
        self._words_cache = Cache(folder, "words", maker)
        self._case_of: dict[object, int] = {}
        self._stale_notes: set[str] = set()
        self._stale_passages: set[str] = set()
        self._stale_words: set[str] = set()

        self.changes = 0
        self.memories: dict[str, Memory] = {}
        self.waiting: dict[str, Memory] = {}
        self.rows_of: dict[str, range] = {}
        self.memory_at: list[Memory] = []
        self.passage_at: list[Passage] = []
        self.keywords = Keywords()
        self.layers: dict[str, RowVectors] = {}
        self.firm: Mask = np.zeros(0, bool)
        self.limiting: Mask = np.zeros(0, bool)
        """It may state an allergy, a diet or a circumstance."""
        self.said: NDArray[np.float64] = np.zeros(0)
        """When the person said it, in seconds. It is not a number for a document's or a note's words."""
        self.case: Rows = np.zeros(0, np.intp)
        """Memories that policy cannot tell apart share a case, so it is asked once for all of them."""
        self.examples: list[Memory] = []
        """A memory of each case, from case 1 up."""

        self.keyed: dict[str, Memory] = {}
        self.may_stand: dict[str, Memory] = {}
        self.successors: dict[str, dict[str, Memory]] = {}
        """By an id, the memories that say that they replace it."""
        self.dated: dict[str, Memory] = {}
        self.task_of: dict[str, str] = {}
        self.notes: dict[str, Note] = {}
        """Only of those that point to something."""
        self.pointing: defaultdict[str, dict[str, None]] = defaultdict(dict)
        """The ids that hold each node: `[[name`, `@page`, `#tag` or a backtick and a name from code."""
        self.named: defaultdict[str, list[str]] = defaultdict(list)

    @property
    def best_layer(self) -> RowVectors | None:
        return next((layer for layer in self.layers.values() if layer.weights), None)

    def aim(self, wanted: Mapping[str, Memory]) -> None:
        """Retire what is gone or changed at once. What is new waits for `take`."""
        gone = [memory for name, memory in self.memories.items() if wanted.get(name) is not memory]
        if gone:
            # Selections that were already made keep the old table.
            self.rows_of = dict(self.rows_of)
            self.changes += 1
        for memory in gone:
            self._retire(memory)
        self.waiting = {name: memory for name, memory in wanted.items() if name not in self.memories}
        self._sweep()

    def take(self, most: int, report: Report) -> None:
        batch = [self.waiting[name] for name in islice(self.waiting, most)]
        if not batch:
            return
        notes = self._read_notes(batch, report)
        passages = [passage for note in notes for passage in note.passages]
        owners = [memory for memory, note in zip(batch, notes, strict=True) for _ in note.passages]
        titled = [_titled(memory, passage) for memory, passage in zip(owners, passages, strict=True)]
        readings = self._words_cache.fetch(titled, lambda texts: [_read_words(text) for text in texts], report)
        plain = [passage.plain for passage in passages]
        for layer in self.layers.values():
            layer.add(plain, report, len(self.waiting))

        first = row = len(self.memory_at)
        self.memory_at += owners
        self.passage_at += passages
        self.keywords.add([reading[_HEADER:] for reading in readings])
        self.firm = np.concatenate([self.firm, [bool(reading[0] & 1) for reading in readings]])
        self.limiting = np.concatenate([self.limiting, [bool(reading[0] & 2) for reading in readings]])
        self.said = np.concatenate([self.said, [_said(memory) for memory in owners]])
        self.case = np.concatenate([self.case, [self._case(memory) for memory in owners]])
        for memory, note in zip(batch, notes, strict=True):
            self._enter(memory, note, row, readings[row - first][1] if len(note.passages) == 1 else 0)
            row += len(note.passages)
        self._stale_notes.difference_update(memory.text for memory in batch if not memory.private)
        self._stale_passages.difference_update(plain)
        self._stale_words.difference_update(titled)
        self.changes += 1
        self._sweep()

    def add_layer(self, name: str, layer: RowVectors, report: Report) -> None:
        layer.add([passage.plain for passage in self.passage_at], report)
        self.layers[name] = layer

    def mismatched_words(self) -> list[str]:
        """The ids whose stored terms are not those of their text."""
        return [
            name
            for name, memory in self.memories.items()
            if [self.keywords.packed(row) for row in self.rows_of[name]]
            != [_read_words(_titled(memory, passage))[_HEADER:] for passage in read_note(memory.text).passages]
        ]

    def _read_notes(self, batch: Sequence[Memory], report: Report) -> list[Note]:
        marked = [memory for memory in batch if not is_plain(memory.text)]
        # The cache of passages holds words, so a private memory is parsed afresh at each start.
        self._stale_notes.update(memory.text for memory in marked if memory.private)
        texts = [memory.text for memory in marked if not memory.private]
        stored = self._notes_cache.fetch(texts, lambda some: [json.dumps(read_note(t)).encode() for t in some], report)
        notes = {memory.text: read_note(memory.text) for memory in marked if memory.private}
        for text, value in zip(texts, stored, strict=True):
            passages, links, tags, code = json.loads(value)
            notes[text] = Note(tuple(Passage(*p) for p in passages), tuple(map(tuple, links)), tuple(tags), tuple(code))
        return [notes.get(memory.text) or Note((Passage(memory.text),)) for memory in batch]

    def _case(self, memory: Memory) -> int:
        alone = memory.id if memory.scope.reach is Reach.PRIVATE else None
        case = (
            memory.owner,
            memory.scope.reach,
            memory.scope.name,
            memory.status,
            memory.source,
            memory.expires,
            alone,
        )
        if case not in self._case_of:
            self.examples.append(memory)
            self._case_of[case] = len(self.examples)
        return self._case_of[case]

    def _enter(self, memory: Memory, note: Note, row: int, task: int) -> None:
        name = memory.id
        self.memories[name] = self.waiting.pop(name)
        self.rows_of[name] = range(row, row + len(note.passages))
        self.named[file_name(name)].append(name)
        if memory.values:
            self.keyed[name] = memory
        for old in memory.supersedes:
            self.successors.setdefault(old, {})[name] = memory
        if memory.when:
            self.dated[name] = memory
        if memory.pinned or memory.status is Status.PENDING or in_the_profile(memory):
            self.may_stand[name] = memory
        if memory.scope.reach is Reach.TASK:
            self.task_of[name] = memory.scope.name
        elif task and memory.source is Source.EXPLICIT:
            self.task_of[name] = BUILT_IN[task - 1]
        for link in memory.about:
            self.pointing[f"@{target_of(link)}"][name] = None
        if note.links or note.tags or note.code or memory.tags:
            self.notes[name] = note._replace(tags=(*note.tags, *(t.casefold().lstrip("#") for t in memory.tags)))
            for node in nodes(self.notes[name]):
                self.pointing[node][name] = None

    def _retire(self, memory: Memory) -> None:
        name = memory.id
        del self.memories[name]
        self.named[file_name(name)].remove(name)
        for table in (self.keyed, self.may_stand, self.dated, self.task_of):
            table.pop(name, None)
        for old in memory.supersedes:
            self.successors[old].pop(name, None)
        for link in memory.about:
            self.pointing[f"@{target_of(link)}"].pop(name, None)
        if note := self.notes.pop(name, None):
            for node in nodes(note):
                self.pointing[node].pop(name, None)
        self._stale_notes.add(memory.text)
        for row in self.rows_of.pop(name):
            self.case[row] = RETIRED
            self._stale_passages.add(self.passage_at[row].plain)
            self._stale_words.add(_titled(memory, self.passage_at[row]))
            for layer in self.layers.values():
                layer.waiting.pop(row, None)

    def _sweep(self) -> None:
        """Drop from the disk what was worked out from texts that have left, once it is clear that they have."""
        if self.waiting:
            return
        self._notes_cache.discard(self._stale_notes)
        self._words_cache.discard(self._stale_words)
        for layer in self.layers.values():
            layer.cache.discard(self._stale_passages)
        self._stale_notes, self._stale_words, self._stale_passages = set(), set(), set()


def file_name(reference: str) -> str:
    """The last part of an id or of a link's target, in the form by which they are matched."""
    return fold(reference.rpartition("/")[2]).strip().removesuffix(".md")


def nodes(note: Note) -> list[str]:
    return [
        *(f"[[{file_name(target)}" for target, _ in note.links),
        *(f"#{tag}" for tag in note.tags),
        *(f"`{word}" for word in note.code),
    ]


def _said(memory: Memory) -> float:
    told = memory.source in (Source.EXPLICIT, Source.INFERRED)
    return memory.created.timestamp() if told and memory.created else np.nan


def _titled(memory: Memory, passage: Passage) -> str:
    return f"{memory.id.rpartition('/')[2]} {' '.join(memory.tags)}\0{passage.plain}"


def _read_words(titled: str) -> bytes:
    """Two bytes that say what kind of statement it is, then its terms and those of its file's name and tags."""
    title, _, text = titled.partition("\0")
    found = search_terms(text)
    found += [term for term in dict.fromkeys(terms(title)) if term.isalpha() and term not in found]
    task = task_of_instruction(text)
    limit = is_firm(text) + 2 * may_be_a_known_limit(text)
    return bytes([limit, BUILT_IN.index(task) + 1 if task in BUILT_IN else 0]) + pack(found)
