"""A list's lines as proposed memories of the person's own.

Each is put in the first person and saved with `source: explicit`, so that once it is accepted nothing has to tell it
from what the person typed. Its `origin` names the list, with fingerprints of the list and of the line:

    listed in ~/memories.txt, line 3 [9f1c03aa7e 5b0e77c1d2]
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tinytalk.domain.memory import GLOBAL, PRIVATE, Draft, Memory, Reach, Scope, Status, plain_name
from tinytalk.ingest.documents.formats.layout import job_label
from tinytalk.ingest.documents.journal import Journal
from tinytalk.ingest.documents.origins import name_of
from tinytalk.ingest.documents.sentences import fingerprint
from tinytalk.ingest.documents.update import imported
from tinytalk.ingest.lists.lines import EntryForm, ListEntry
from tinytalk.ingest.reports import ImportReport
from tinytalk.language.facts.statements import plain_statement, read_facts
from tinytalk.language.secrets import holds_secret
from tinytalk.language.third_person import Person, is_about_the_person, person_in, standalone_parts
from tinytalk.text import counted, excerpt
from tinytalk.vault.vault import VaultFolder

_LONGEST_KEPT_WHOLE = 200
_MARKS = re.compile(r"listed in .* \[([0-9a-f]{10}) ([0-9a-f]{10})\]")
_IS_SO = re.compile(r"\w+ is ")
_A_SCRAP = re.compile(r"[^\s:]+(?: [^\s:]+){0,3}(?<![.!?])")
_A_VERB_FOR_ITS_LIST = re.compile(r"(?:dis)?likes|allergies|allergic to", re.I)
_NAMES_THE_LIST = re.compile(r"memor|\buser\b|\babout\b", re.I)
_OF_A_CONTACT = (EntryForm.CONTACT, EntryForm.YEARLY)
_NAME_KEYS = ("name", "first_name", "full_name", "nickname")


@dataclass(frozen=True)
class MemoryList:
    file: Path
    entries: Sequence[ListEntry]


def propose(
    lists: Sequence[MemoryList], projects: Mapping[str, str], vault: VaultFolder, cache: Path, result: ImportReport
) -> None:
    """In one commit. `projects` gives the names of Claude's projects by their ids."""
    journal = Journal(cache, fingerprint(vault.user, "lists"))
    with vault.transaction() as transaction:
        own = vault.scan().owned_by(vault.user)
        editions, seen = _imported_before(own, journal)
        known = {_identity(memory.text, memory.scope) for memory in own}
        person = _person(lists, own, vault.user)

        drafts: list[Draft] = []
        for listed in lists:
            entries = list(listed.entries)
            if person.guessed and listed is lists[0]:
                entries.insert(0, ListEntry(f"Name: {person.guessed}", "throughout"))
            edition = fingerprint(*map(_mark, listed.entries))
            journal.record(edition, (_mark(entry) for entry in entries if not holds_secret(entry.whole)))
            for entry in entries:
                origin = f"listed in {name_of(listed.file)}, {entry.place} [{edition} {_mark(entry)}]"
                for text in _statements(entry, person):
                    scope = _scope(entry, text, projects)
                    if edition in editions or _mark(entry) in seen or _identity(text, scope) in known:
                        result.known += 1
                        continue
                    known.add(_identity(text, scope))
                    drafts.append(replace(_draft(entry, text, vault.user, origin), scope=scope))
        result.warnings += transaction.warnings
        if not drafts:
            return
        applied = vault.apply(f"Propose {counted(len(drafts), 'memory', 'memories')} from a list", add=drafts)
    result.listed = applied.ids
    result.private = sum(draft.scope == PRIVATE for draft in drafts)
    result.projects = sorted({draft.scope.name for draft in drafts if draft.scope.name})
    result.guessed_name = person.guessed and excerpt(person.guessed)
    result.warnings += [f"Proposed, but not yet committed: {applied.uncommitted}"] if applied.uncommitted else []


def _draft(entry: ListEntry, text: str, owner: str, origin: str) -> Draft:
    if entry.form is EntryForm.CONTACT:
        return imported(text, owner, origin)
    return Draft(text=text, owner=owner, status=Status.PROPOSED, origin=origin, created=entry.saved)


def _imported_before(own: Sequence[Memory], journal: Journal) -> tuple[set[str], set[str]]:
    """The fingerprints of lists, and of lines. The cache knows the lines that were rejected, which left no file."""
    earlier = [marks for memory in own if (marks := _MARKS.fullmatch(memory.origin or ""))]
    editions = {marks[1] for marks in earlier}
    return editions, {marks[2] for marks in earlier}.union(*map(journal.sentences_of, editions))


def _mark(entry: ListEntry) -> str:
    return fingerprint(entry.project or "", *entry.under[-1:], plain_statement(entry.whole))


def _identity(text: str, scope: Scope) -> tuple[str, str]:
    return plain_statement(text), scope.name if scope.reach is Reach.PROJECT else ""


def _person(lists: Sequence[MemoryList], own: Sequence[Memory], user: str) -> Person:
    current = (memory for memory in own if memory.status is not Status.SUPERSEDED)
    names = [memory.values[key] for memory in current for key in _NAME_KEYS if key in memory.values]
    entries = [entry for listed in lists for entry in listed.entries if not entry.project]
    entries = [entry for entry in entries if entry.form not in _OF_A_CONTACT]
    may_guess = not names and all(entry.form is not EntryForm.GRAPH for entry in entries)
    so_far = person_in([], [user, *names])
    lines = [entry.text for entry in entries if entry.form is EntryForm.SUMMARY or not _frame(entry, so_far)]
    return person_in(lines, [user, *names], may_guess=may_guess)


def _frame(entry: ListEntry, person: Person) -> list[str]:
    """The headings above it that name something other than the person."""
    labelled = ": " in entry.text[:44] or bool(_IS_SO.match(entry.text))
    return [heading for heading in entry.under if not is_about_the_person(heading, person, labels=labelled)]


def _statements(entry: ListEntry, person: Person) -> Iterator[str]:
    """Under a heading such as "Mia" or "Project Atlas", a line with no subject is about that, and says so."""
    frame = _frame(entry, person)
    if entry.form in _OF_A_CONTACT:
        yield entry.text
        return
    if entry.form is EntryForm.CODE:
        yield "\n".join([*(f"{heading}:" for heading in frame[-1:]), "```", entry.text, "```"])
        return
    parts = _with_its_topic(
        entry, frame, partial(standalone_parts, person=person, implied=not (frame or entry.project))
    )
    whole = entry.form is not EntryForm.SUMMARY and len(parts) <= 2 and len(entry.text) <= _LONGEST_KEPT_WHOLE
    for text in ["\n".join([" ".join(parts), *entry.points])] if whole or entry.points else parts:
        sets_their_own = text.startswith(("I ", "My ")) and any(fact.key for fact in read_facts(text))
        heading = " › ".join(excerpt(heading, 100) for heading in frame[-2:])
        framed = f"{job_label(entry.under, text)}{heading}: {text}" if frame and not sets_their_own else text
        yield framed.encode(errors="replace").decode()


def _with_its_topic(entry: ListEntry, frame: Sequence[str], reword: Callable[[str], list[str]]) -> list[str]:
    """ "Olives" tells nothing without the heading "Dislikes", nor "new boiler" without "Home"."""
    parts, topic = reword(entry.text), entry.under[-1] if entry.under else ""
    if not topic or topic in frame or _NAMES_THE_LIST.search(topic) or parts[0].startswith(("I ", "My ")):
        return parts
    if _A_VERB_FOR_ITS_LIST.fullmatch(topic) and ": " not in entry.text:
        return reword(f"{topic}: {entry.text}")
    return [f"{topic}: {entry.text}"] if _A_SCRAP.fullmatch(entry.text) else parts


def _scope(entry: ListEntry, text: str, projects: Mapping[str, str]) -> Scope:
    if (
        entry.private
        or holds_secret(text)
        or any(holds_secret(f"{above}: {entry.whole}") for above in entry.under[-1:])
    ):
        return PRIVATE
    if entry.project:
        name = projects.get(entry.project) or f"claude-{entry.project[:8]}"
        return Scope(Reach.PROJECT, plain_name(excerpt(name, 60)))
    return GLOBAL
