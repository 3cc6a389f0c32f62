"""Everything that one ingest adds, edits and deletes, gathered for a single commit."""

from collections import Counter
from collections.abc import Sequence

from tinytalk.domain.memory import GLOBAL, Draft, Memory, Source, Status
from tinytalk.ingest.documents.editions import Edition, touched
from tinytalk.ingest.documents.extraction import Harvest
from tinytalk.ingest.documents.merging import Finding, merge
from tinytalk.ingest.documents.origins import Origin, mark_of, place_of
from tinytalk.ingest.reports import IngestReport
from tinytalk.language.facts.statements import plain_statement


def imported(text: str, owner: str, origin: str, *, accept: bool = False) -> Draft:
    """With no key and no pin, it can neither replace a fact, set the profile, nor stand as an instruction."""
    status = Status.CURRENT if accept else Status.PROPOSED
    return Draft(text=text, owner=owner, status=status, source=Source.IMPORTED, origin=origin, key="none", pinned=False)


class Change:
    def __init__(self, owner: str, memories: Sequence[Memory], result: IngestReport) -> None:
        self.add: list[Draft] = []
        self.edit: dict[str, dict[str, str]] = {}
        self.delete: list[str] = []
        self._owner, self._result = owner, result
        self._known = Counter(plain_statement(m.text) for m in memories if m.scope == GLOBAL or m.private)

    def take(self, edition: Edition, harvests: Sequence[Harvest]) -> None:
        if edition.changed:
            self._count(harvests)
            self._update(edition, harvests)
            edition.journal.record(edition.document.mark, (sentence.mark for sentence in edition.document.sentences))
        else:
            self._result.unchanged += 1
        for memory, _ in edition.standing:
            self._accept(memory)

    def _count(self, harvests: Sequence[Harvest]) -> None:
        for harvest in harvests:
            self._result.calls += harvest.calls
            self._result.dropped.update(harvest.flaws)
            self._result.mishaps.update(harvest.mishaps)
            self._result.warnings += harvest.warnings

    def _update(self, edition: Edition, harvests: Sequence[Harvest]) -> None:
        findings = merge(edition.document, edition.unread, (claim for harvest in harvests for claim in harvest.claims))
        self._result.left_out += len(edition.unread) - len({finding.sources[-1].mark for finding in findings})
        stale = {memory.id: (memory, origin) for memory, origin in edition.stale}
        reworded = {origin.text: memory for memory, origin in edition.stale}
        self._known.subtract(
            plain_statement(memory.text) for memory, origin in edition.stale if not touched(memory, origin)
        )
        before = len(self.add), len(self.edit)
        for finding in findings:
            origin = _origin(finding, edition)
            if same := reworded.pop(origin.text, None):
                self.edit[same.id] = {"origin": str(origin)}
                self._known[plain_statement(finding.text)] = 1
                self._accept(stale.pop(same.id)[0])
            else:
                self._propose(finding, origin)

        for memory, origin in stale.values():
            if touched(memory, origin):
                self._result.spared.append(memory.id)
            else:
                self.delete.append(memory.id)
                self._result.removed += 1
        remaining = [*edition.standing, *(pair for pair in stale.values() if touched(*pair))]
        if before == (len(self.add), len(self.edit)) and remaining:
            # Some file has to record that this edition was read.
            memory, origin = remaining[0]
            self.edit[memory.id] = {"origin": edition.stamp(origin)}

    def _propose(self, finding: Finding, origin: Origin) -> None:
        if self._known[plain := plain_statement(finding.text)] > 0:
            self._result.known += 1
            return
        self._known[plain] = 1
        self.add.append(imported(finding.text, self._owner, str(origin), accept=self._result.accepted))
        self._result.by_model += finding.by_model
        self._result.verbatim += not finding.by_model

    def _accept(self, memory: Memory) -> None:
        if self._result.accepted and memory.status is Status.PROPOSED and "status" not in self.edit.get(memory.id, {}):
            self.edit.setdefault(memory.id, {})["status"] = Status.CURRENT.value
            self._result.promoted += 1


def _origin(finding: Finding, edition: Edition) -> Origin:
    marks = tuple(sentence.mark for sentence in finding.sources)
    place = place_of(finding.sources)
    return Origin(edition.name, place, edition.count, edition.document.mark, marks, mark_of(finding.text))
