"""The memories for one request: policy, the two steps of ranking, the walk along links, and the floor."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from threading import Lock, RLock

import numpy as np

from tinytalk.domain import policy
from tinytalk.domain.memory import Memory, Snapshot, Source
from tinytalk.domain.policy import Audience, knows_of
from tinytalk.domain.verdict import Selection, Verdict
from tinytalk.errors import TinyTalkError
from tinytalk.language.instructions.occasion import Purpose
from tinytalk.language.intents.closeness import is_only_about_oneself
from tinytalk.language.reading import Reader, Reading
from tinytalk.language.subjects.classifier import delicacy, tag_for, weights_for_minilm
from tinytalk.language.words import terms
from tinytalk.models import embedders
from tinytalk.models.backend import Embedder
from tinytalk.progress import Notice, Report, Step, ignore
from tinytalk.retrieve.any_language import AnyLanguage, around_minilm, around_static
from tinytalk.retrieve.cache import VectorCache, Vectors
from tinytalk.retrieve.code.project import Project
from tinytalk.retrieve.keywords import Mask, highest
from tinytalk.retrieve.markdown import PASSAGE_LENGTH
from tinytalk.retrieve.meaning import Meaning
from tinytalk.retrieve.memories.delicate import Restraint, about_someone_else, confidences, is_anothers_medicine
from tinytalk.retrieve.memories.directory import directory
from tinytalk.retrieve.memories.graph import Graph
from tinytalk.retrieve.memories.index import RETIRED, Index
from tinytalk.retrieve.memories.later_news import IsNews, LaterNews
from tinytalk.retrieve.memories.limits import subjects_of
from tinytalk.retrieve.memories.policy_mask import PolicyMask
from tinytalk.retrieve.memories.ranking import ENCODER, STATIC, Ranker, Ranking, Signals, best_of_each
from tinytalk.retrieve.memories.request import Request, read_request, shortened
from tinytalk.retrieve.memories.select import Choice
from tinytalk.retrieve.memories.subjects import fitted_to
from tinytalk.retrieve.memories.tasks import kinds_of
from tinytalk.retrieve.memories.tuning import A_DELICATE_HOUSEHOLD, MOST_RANKED, SHORTLIST
from tinytalk.retrieve.memories.vectors import RowVectors
from tinytalk.retrieve.notes import Notes

_MEMORIES_A_BATCH = 2000
_VECTORS_A_BATCH = 64
_AUDITED = 32
_UNREAD = Reader(None).read


class Retriever:
    """Safe to use from several threads. `load` and `update` are slow, and `select` works while they run."""

    def __init__(
        self,
        cache: Path | None,
        *,
        second_step: bool = True,
        project_dir: Path | None = None,
        notes_dir: Path | None = None,
        threads: int | None = None,
        is_news: IsNews = lambda earlier, later: True,
        read: Callable[[str], Reading] = _UNREAD,
    ) -> None:
        self._is_news, self._read = is_news, read
        self._cache, self._second_step, self._threads = cache, second_step, threads
        self._project = Project(project_dir, cache) if project_dir else None
        self._notes = Notes(notes_dir, cache.parent if cache else None) if notes_dir else None
        self._index = Index(cache)
        self._ranker = Ranker(Meaning(), read)
        self._lock = RLock()
        self._updating = Lock()
        self._closed = False
        self._faults: tuple[str, ...] = ("The embedders have not loaded yet, so only shared words were searched.",)
        self._notices: list[str] = []
        self._aimed: tuple[object, object] = (None, None)
        self._memories: Mapping[str, Memory] = {}
        self._mask: PolicyMask | None = None

    @property
    def static(self) -> Embedder | None:
        return self._ranker.meaning.static

    @property
    def encoder(self) -> Embedder | None:
        return self._ranker.meaning.encoder

    def load(self, report: Report = ignore) -> None:
        """An embedder that cannot be loaded becomes a warning in every selection."""
        static = encoder = None
        faults = []
        try:
            static = around_static(embedders.load_static(report), self._cache)
        except (TinyTalkError, OSError, ImportError) as error:
            faults.append(f"The static embedder did not load, so memories are ranked without it. {error}")
        try:
            encoder = around_minilm(embedders.load_encoder(report, self._threads)) if self._second_step else None
        except (TinyTalkError, OSError, ImportError) as error:
            faults.append(f"The second step did not load, so memories are ranked without it. {error}")
        self.use(static, encoder, report)
        self._faults = tuple(faults)

    def use(self, static: Embedder | None, encoder: Embedder | None, report: Report = ignore) -> None:
        """Rank with these embedders from now on."""
        ranker = Ranker(Meaning(static, encoder), self._read)
        best_weights = weights_for_minilm() if encoder else fitted_to(static, self._cache) if static else None
        with self._lock:
            self._index.layers.clear()
            for name, embedder in ((STATIC, static), (ENCODER, encoder)):
                if embedder:
                    weights = best_weights if embedder is ranker.meaning.best else None
                    layer = RowVectors(VectorCache(self._cache, name, embedder), weights)
                    self._index.add_layer(name, layer, self._keeping(report))
            self._ranker, self._faults = ranker, ()

    def update(self, snapshot: Snapshot, report: Report = ignore) -> None:
        """Bring the index up to date. What is done is stored as it goes, so an interrupted run resumes."""
        with self._lock:
            self._aim(snapshot)
        with self._updating:
            self._finish(self._keeping(report))
        if self._project and not self._closed:
            self._project.refresh(self._keeping(report))

    def select(
        self, snapshot: Snapshot, audience: Audience, text: str, *, earlier: Sequence[str] = (), past: bool = False
    ) -> Selection:
        request = read_request(text, earlier)
        with self._lock:
            self._catch_up(snapshot)
            if self._project and not self._project.map and not self._updating.locked():
                self._project.refresh()
            index, ranker = self._index, self._ranker
            subjects = subjects_of(request.text, index, ranker.meaning)
            request = replace(request, occasion=replace(request.occasion, subjects=subjects))
            kinds = set(index.task_of.values())
            tasks = audience.tasks | kinds_of(request.text, kinds, ranker.meaning)
            mask = self._mask = PolicyMask(index, snapshot.soul, replace(audience, tasks=tasks), self._mask)
            ranking = ranker.rank(index, request.text, mask, request.occasion.purpose)
            if request.part:
                ranking = ranking.or_better(ranker.rank(index, request.part, mask, request.occasion.purpose))
            ranking = replace(ranking, withheld=ranking.withheld | self._out_of_place(request, ranking, mask))
            anothers = self._anothers_medicine(request, ranking)
            news = LaterNews(
                index, ranker.meaning, mask.open, lambda m: mask.refusal(m) is None and not anothers(m), self._is_news
            )
            choice = Choice(index, self._memories, mask, ranking, news, anothers, self._read)
            graph = Graph(index, directory(snapshot.pages, audience.user), mask.knows, self._project)
            verdicts = choice.make(request, graph, past=past)
            warnings = self._warnings(audience.user) + request.warnings
            selection = Selection(verdicts, choice.everything, self._rankers(), warnings, subjects)
            return replace(selection, open_limits=choice.open_limits, far_bans=choice.far_bans)

    def possible_limits(self) -> list[Memory]:
        """Every memory that may state an allergy or a circumstance, whoever may see it."""
        with self._lock:
            index = self._index
            rows = np.flatnonzero(index.limiting & (index.case != RETIRED))
            unread = [memory for memory in index.waiting.values() if memory.source is not Source.NOTES]
            return list({memory.id: memory for memory in (*(index.memory_at[row] for row in rows), *unread)}.values())

    def standing(self, snapshot: Snapshot, audience: Audience) -> tuple[Verdict, ...]:
        """The memories that are in every prompt, as `select` gives them but without scores."""
        with self._lock:
            self._aim(snapshot)
            self._mask = PolicyMask(self._index, snapshot.soul, audience, self._mask)
            return self._mask.standing

    def nearest(self, snapshot: Snapshot, text: str, among: Sequence[Memory], limit: int) -> list[tuple[Memory, float]]:
        """By the cosine of the best embedder that is loaded or, with none, by the share of words in common."""
        text = shortened(text)
        with self._lock:
            self._catch_up(snapshot)
            index, meaning = self._index, self._ranker.meaning
            layer = index.layers.get(ENCODER) or index.layers.get(STATIC)
            if layer is None or not among:
                wanted = set(terms(text))
                scores = np.array([_overlap(wanted, set(terms(memory.text))) for memory in among])
            else:
                query = meaning.vectors((text,))[0]
                cosines = layer.matrix @ query
                if layer.waiting:
                    wanted = set(terms(text))
                    for row, plain in layer.waiting.items():
                        cosines[row] = _overlap(wanted, set(terms(plain)))
                scores = best_of_each(cosines, [index.rows_of.get(memory.id) for memory in among])
        return [(among[at], float(scores[at])) for at in np.argsort(-scores, kind="stable")[:limit]]

    def later_news(self, snapshot: Snapshot, audience: Audience, memory: Memory) -> list[Memory]:
        """What the person said afterwards that may bear on a memory, for showing to them beside it."""
        with self._lock:
            self._catch_up(snapshot)
            index = self._index

            def passes(other: Memory) -> bool:
                return policy.barred_from_owner(other, audience) is None and (memory.private or not other.private)

            among = np.array([False, *map(passes, index.examples)])[index.case]
            later = LaterNews(index, self._ranker.meaning, among, passes, self._is_news).after(memory)
            return Restraint.in_a_lookup(index).news_to_give(memory, later, lambda _: True)

    def vectors_of(self, snapshot: Snapshot, memories: Sequence[Memory]) -> Vectors:
        """The first passage of each, by the best embedder. One that is not indexed yet is zero."""
        with self._lock:
            self._catch_up(snapshot)
            index, layer = self._index, self._index.best_layer
            vectors = np.zeros((len(memories), layer.matrix.shape[1] if layer else 0), np.float32)
            known = {at: index.rows_of[m.id].start for at, m in enumerate(memories) if m.id in index.rows_of}
            if layer and known:
                vectors[list(known)] = layer.matrix[list(known.values())]
            return vectors

    def subject_tag(self, text: str) -> str | None:
        """A word for what a statement is about, such as "health" or "money", when that is clear."""
        with self._lock:
            layer, meaning = self._index.best_layer, self._ranker.meaning
        if layer is None or layer.weights is None:
            return None
        return tag_for(layer.weights, meaning.vectors((shortened(text),))[0])

    def may_be_delicate(self, text: str) -> bool:
        """With no embedder to judge by, anything may be."""
        with self._lock:
            layer, meaning = self._index.best_layer, self._ranker.meaning
        if layer is None or layer.weights is None:
            return True
        return bool(delicacy(layer.weights, meaning.vectors((shortened(text),)))[0] > A_DELICATE_HOUSEHOLD)

    def each_ranker(self, snapshot: Snapshot, audience: Audience, text: str) -> dict[str, list[str]]:
        """The ids that each ranker would put first if it worked alone, with no floor, for `tinytalk eval`."""
        with self._lock:
            self._catch_up(snapshot)
            index = self._index
            mask = PolicyMask(index, snapshot.soul, replace(audience, tasks=frozenset(index.task_of.values())))
            scores = {"BM25": index.keywords.scores(text, mask.known)}
            for layer in index.layers.values():
                scores[layer.cache.embedder.name] = layer.matrix @ layer.cache.embedder.embed([text])[0]
            best = {name: highest(some, mask.open & (some > 0), 20 * MOST_RANKED) for name, some in scores.items()}
            ids = {name: dict.fromkeys(index.memory_at[row].id for row in rows) for name, rows in best.items()}
            return {name: list(found)[:MOST_RANKED] for name, found in ids.items()}

    def signals(self, snapshot: Snapshot, audience: Audience, text: str) -> Signals:
        """What a request's scores are made from, for fitting their weights."""
        request = read_request(text, ())
        with self._lock:
            self._catch_up(snapshot)
            mask = PolicyMask(self._index, snapshot.soul, audience)
            return self._ranker.signals(self._index, request.text, mask, request.occasion.purpose)

    def links(self, snapshot: Snapshot, audience: Audience, memory_id: str) -> list[Memory]:
        """The memories that one links to, then those that link to it."""
        with self._lock:
            self._catch_up(snapshot, embed=False)
            pages = directory(snapshot.pages, audience.user)
            graph = Graph(self._index, pages, lambda memory: knows_of(audience.user, memory.owner))
            memory = self._index.memories.get(memory_id)
            if memory is None or not knows_of(audience.user, memory.owner):
                return []
            return list({other.id: other for other in (*graph.targets(memory), *graph.sources(memory))}.values())

    def audit(self, snapshot: Snapshot) -> list[str]:
        """What is wrong with the index: against the files, and fresh vectors against a sample of the stored ones."""
        self.update(snapshot)
        with self._lock:
            index, faults = self._index, list(self._faults)
            if wrong := len(index.memories.keys() ^ self._memories.keys()) + len(index.mismatched_words()):
                faults.append(f"The indexed words of {wrong} memories are not those in their files. {self._remedy()}")
            live = [row for rows in index.rows_of.values() for row in rows]
            sample = live[:: len(live) // _AUDITED + 1]
            for layer in index.layers.values() if sample else ():
                embedder = layer.cache.embedder
                fresh = embedder.embed([index.passage_at[row].plain for row in sample])
                if wrong := int((np.linalg.norm(fresh - layer.matrix[sample], axis=1) > 0.01).sum()):
                    faults.append(
                        f"{wrong} of {len(sample)} stored vectors are not {embedder.name}'s. {self._remedy()}"
                    )
            return faults

    def close(self) -> None:
        """Stops an `update` that is running, after the batch in hand."""
        self._closed = True

    def _out_of_place(self, request: Request, ranking: Ranking, mask: PolicyMask) -> Mask:
        rows = highest(ranking.total, mask.open, SHORTLIST)
        found = about_someone_else(self._index, rows[:MOST_RANKED], request.text, self._read) & ~ranking.named
        if request.occasion.purpose is Purpose.WRITING:
            # Others will read it, and a small model works in whatever it is sent.
            found |= confidences(self._index, rows, request.text)
        return found

    def _anothers_medicine(self, request: Request, ranking: Ranking) -> Callable[[Memory], bool]:
        """Memories are read only for a question about one's own health, as each takes a pass of the reader."""
        asks = ranking.medical and is_only_about_oneself(request.text)
        return lambda m: (
            asks and len(m.text) <= PASSAGE_LENGTH and is_anothers_medicine(self._read(m.text), request.text)
        )

    def _remedy(self) -> str:
        return f"Delete {self._cache}, and it is rebuilt."

    def _keeping(self, report: Report) -> Report:
        """With nobody to tell, a notice waits for the next selection."""

        def keep(happening: Step | Notice) -> None:
            if isinstance(happening, Notice):
                self._notices.append(happening.text)

        return keep if report is ignore else report

    def _aim(self, snapshot: Snapshot) -> None:
        if self._notes:
            self._notes.scan()
        notes = self._notes.memories if self._notes else None
        if self._aimed[0] is not snapshot or self._aimed[1] is not notes:
            self._aimed = (snapshot, notes)
            self._memories = {**snapshot.memories, **notes} if notes else snapshot.memories
            self._index.aim(self._memories)

    def _catch_up(self, snapshot: Snapshot, *, embed: bool = True) -> None:
        self._aim(snapshot)
        report = self._keeping(ignore)
        if embed and self._updating.acquire(blocking=False):
            try:
                self._finish(report)
            finally:
                self._updating.release()
        else:
            self._index.take(_MEMORIES_A_BATCH, report)
            for name in self._index.layers if embed else ():
                self._embed_batch(name, 4, report)

    def _finish(self, report: Report) -> None:
        index, total = self._index, len(self._index.waiting)
        while index.waiting and not self._closed:
            if total > _MEMORIES_A_BATCH:
                report(Step("Indexing words", max(0, total - len(index.waiting)), total, "memories"))
            with self._lock:
                index.take(_MEMORIES_A_BATCH, report)
        for name, layer in list(index.layers.items()):
            total = len(layer.waiting)
            while layer.waiting and index.layers.get(name) is layer and not self._closed:
                if total > _VECTORS_A_BATCH:
                    label = "Indexing meaning" if name == STATIC else "Indexing for the second step"
                    report(Step(label, max(0, total - len(layer.waiting)), total, "passages"))
                self._embed_batch(name, _VECTORS_A_BATCH * (16 if name == STATIC else 1), report)

    def _embed_batch(self, name: str, most: int, report: Report) -> None:
        with self._lock:
            layer = self._index.layers[name]
            # The newest first, so that what was just saved does not wait behind a first index.
            batch = dict(islice(reversed(layer.waiting.items()), most))
        if batch:
            vectors = layer.cache.vectors(list(batch.values()), _notices_only(report))
            with self._lock:
                layer.fill(list(batch), vectors)

    def _rankers(self) -> tuple[str, ...]:
        names = [layer.cache.embedder.name for layer in self._index.layers.values()]
        return ("BM25", *names, "links", *(["project graph"] if self._project and self._project.map else []))

    def _warnings(self, user: str) -> tuple[str, ...]:
        index = self._index
        lost = (each.fault for each in (self.static, self.encoder) if isinstance(each, AnyLanguage) and each.fault)
        warnings = [*self._faults, *self._notices, *dict.fromkeys(lost)]
        warnings += (warning for source in (self._notes, self._project) if source for warning in source.warnings)
        self._notices.clear()
        if unread := sum(knows_of(user, memory.owner) for memory in index.waiting.values()):
            warnings.append(f"The index is still being built: {unread:,} memories could not be searched yet.")
        waiting = (index.memory_at[row] for layer in index.layers.values() for row in layer.waiting)
        if unembedded := len({memory.id for memory in waiting if knows_of(user, memory.owner)}):
            warnings.append(
                f"The index is still being built: {unembedded:,} memories were not fully searched by meaning."
            )
        return tuple(warnings)


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / (len(one) * len(other)) ** 0.5 if one and other else 0.0


def _notices_only(report: Report) -> Report:
    return lambda happening: report(happening) if isinstance(happening, Notice) else None
