"""Everything that one ingest adds, edits and deletes, gathered for a single commit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from tinytalk.domain.memory import GLOBAL, PRIVATE, Draft, Memory, Source, Status
from tinytalk.ingest.documents.editions import Edition, PastIngests, touched
from tinytalk.ingest.documents.extraction import Harvest
from tinytalk.ingest.documents.merging import Finding, merge
from tinytalk.ingest.documents.origins import AND_OTHERS, Origin, mark_of, place_of, written_origins
from tinytalk.ingest.reports import IngestReport
from tinytalk.language.facts.statements import plain_statement
from tinytalk.language.secrets import holds_secret
from tinytalk.text import excerpt


def imported(text: str, owner: str, origin: str, *, accept: bool = False) -> Draft:
    """With no key and no pin, it can neither replace a fact, set the profile, nor stand as an instruction."""
    status = Status.CURRENT if accept else Status.PROPOSED
    return Draft(text=text, owner=owner, status=status, source=Source.IMPORTED, origin=origin, key="none", pinned=False)


@dataclass
class _Statement:
    """A memory from documents, saved or about to be. It stays for as long as one document bears it out."""

    text: str
    origins: list[Origin]
    memory: Memory | None = None
    lost: Origin | None = None
    """A place that held it until this ingest."""
    accepted: bool = False
    secret: bool = False

    @property
    def has_unlisted_origins(self) -> bool:
        return bool(self.memory and (self.memory.origin or "").endswith(AND_OTHERS))


class VaultUpdate:
    def __init__(self, owner: str, memories: Sequence[Memory], result: IngestReport) -> None:
        self.add: list[Draft] = []
        self.edit: dict[str, dict[str, str]] = {}
        self.delete: list[str] = []
        self._owner, self._result = owner, result
        self._saved = {
            m.id: _Statement(m.text, origins, m) for m in memories if (origins := Origin.parse_all(m.origin))
        }
        self._fresh: list[_Statement] = []
        self._by_mark = {held.origins[0].text: held for held in self._saved.values()}
        self._by_words = {plain_statement(held.text): held for held in self._saved.values()}
        self._told = {
            plain_statement(m.text) for m in memories if m.id not in self._saved and (m.scope == GLOBAL or m.private)
        }

    def take(self, editions: Sequence[Edition], harvests: Mapping[str, Sequence[Harvest]], past: PastIngests) -> None:
        """All documents are heard before anything is removed, since a sentence may have moved from one to another."""
        for edition in editions:
            self._refile(edition)
        for edition in editions:
            if edition.changed:
                self._read(edition, harvests.get(edition.name, ()))
            else:
                self._result.unchanged += 1
        for statement in self._saved.values():
            if statement.lost and not statement.origins:
                self._let_go(statement, statement.lost, past)
        self._stamp(editions)
        for statement in (*self._saved.values(), *self._fresh):
            self._write(statement)

    def left_out(self, editions: Sequence[Edition]) -> list[str]:
        """The sentences that no memory rests on."""
        origins = (origin for held in (*self._saved.values(), *self._fresh) for origin in held.origins)
        kept = {mark for origin in origins for mark in origin.sentences}
        return [
            f"{', '.join(filter(None, [excerpt(edition.document.file.name), s.place]))}: {excerpt(s.text, 600)}"
            for edition in editions
            for s in edition.document.sentences
            if s.mark not in kept and plain_statement(s.text) not in self._told
        ]

    def _refile(self, edition: Edition) -> None:
        for memory, origin in edition.standing:
            held = self._saved[memory.id]
            held.accepted = True
            if origin.file != edition.name:
                kept = [other for other in held.origins if other != origin or not edition.renamed]
                held.origins = [*kept, replace(origin, file=edition.name)]
        for memory, origin in edition.stale:
            held = self._saved[memory.id]
            held.origins, held.lost = [o for o in held.origins if o != origin], replace(origin, file=edition.name)
        if edition.renamed and edition.changed:
            self._result.warnings.append(f"Took {edition.name} to be {edition.renamed}, renamed and edited.")

    def _read(self, edition: Edition, harvests: Sequence[Harvest]) -> None:
        for harvest in harvests:
            self._result.calls += harvest.calls
            self._result.dropped.update(harvest.flaws)
            self._result.mishaps.update(harvest.mishaps)
            self._result.warnings += harvest.warnings
        findings = merge(edition.document, edition.unread, (claim for harvest in harvests for claim in harvest.claims))
        used = {sentence.mark for finding in findings for sentence in finding.sources}
        self._result.asides += sum(sentence.aside for sentence in edition.unread)
        self._result.left_out += sum(not (sentence.aside or sentence.mark in used) for sentence in edition.unread)
        for finding in findings:
            self._propose(finding, _origin(finding, edition))

    def _propose(self, finding: Finding, origin: Origin) -> None:
        plain = plain_statement(finding.text)
        if held := self._by_mark.get(origin.text) or self._by_words.get(plain):
            self._result.known += not (held.lost and held.lost.file == origin.file)
            as_written = (held.lost or held.origins[0]).text
            held.origins.append(replace(origin, text=as_written))
            held.accepted = True
        elif plain in self._told:
            self._result.known += 1
        else:
            secret = holds_secret(finding.text) or any(sentence.secret for sentence in finding.sources)
            self._fresh.append(self._by_words.setdefault(plain, _Statement(finding.text, [origin], secret=secret)))
            self._result.private += secret
            self._result.by_model += finding.by_model
            self._result.verbatim += not finding.by_model

    def _let_go(self, held: _Statement, lost: Origin, past: PastIngests) -> None:
        assert held.memory
        if elsewhere := past.elsewhere(lost):
            held.origins = [elsewhere]
        elif held.has_unlisted_origins:
            held.origins = [lost]
        elif touched(held.memory, lost):
            held.origins = [lost]
            self._result.spared.append(held.memory.id)
        else:
            self.delete.append(held.memory.id)
            self._result.removed += 1

    def _stamp(self, editions: Sequence[Edition]) -> None:
        """Some file has to record that an edition was read, even one that gave nothing new."""
        everything = (*self._saved.values(), *self._fresh)
        recorded = {(origin.file, origin.count) for held in everything for origin in held.origins}
        waiting = {e.name: e for e in editions if e.changed and (e.name, e.count) not in recorded}
        for held in self._saved.values():
            for at, origin in enumerate(held.origins):
                if edition := waiting.pop(origin.file, None):
                    held.origins[at] = replace(origin, count=edition.count, edition=edition.document.mark)

    def _write(self, held: _Statement) -> None:
        if not held.origins:
            return
        origin = written_origins(held.origins, and_others=held.has_unlisted_origins)
        if held.memory is None:
            draft = imported(held.text, self._owner, origin, accept=self._result.accepted)
            self.add.append(replace(draft, scope=PRIVATE) if held.secret else draft)
            return
        fields = {"origin": origin} if origin != held.memory.origin else {}
        if self._result.accepted and held.accepted and held.memory.status is Status.PROPOSED:
            fields["status"] = Status.CURRENT.value
            self._result.promoted += 1
        if fields:
            self.edit[held.memory.id] = fields


def _origin(finding: Finding, edition: Edition) -> Origin:
    marks = tuple(sentence.mark for sentence in finding.sources)
    place = place_of(finding.sources)
    return Origin(edition.name, place, edition.count, edition.document.mark, marks, mark_of(finding.text))
