"""Chat exports into saved conversations."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Event

from tinytalk.domain.memory import plain_name
from tinytalk.domain.transcript import THE_USER, Transcript, Utterance
from tinytalk.errors import TinyTalkError
from tinytalk.ingest.chats.exports import no_conversation, read_export
from tinytalk.ingest.chats.threads import Thread
from tinytalk.ingest.documents.journal import Journal
from tinytalk.ingest.documents.sentences import fingerprint
from tinytalk.ingest.documents.update import imported
from tinytalk.ingest.reports import ImportReport
from tinytalk.language.dates import day
from tinytalk.language.facts.statements import plain_statement
from tinytalk.progress import Report, Step, ignore
from tinytalk.text import counted, excerpt, printable
from tinytalk.vault.files.transcripts import FOLDER, TranscriptError
from tinytalk.vault.vault import VaultFolder

_SAID_IN = "said in "


def import_chats(
    file: Path,
    vault: VaultFolder,
    *,
    suggest: Callable[[str], Sequence[str]] | None = None,
    stop: Event | None = None,
    report: Report = ignore,
    result: ImportReport | None = None,
    may_be_empty: bool = False,
) -> ImportReport:
    """`suggest` gives the statements worth keeping in one of the user's messages; they are saved as proposed."""
    if vault.cache is None:
        raise TinyTalkError(f"The vault {vault.root} is read-only, so nothing can be imported. Make it writable.")
    file, result, stop = Path(file).expanduser(), result or ImportReport(), stop or Event()
    # A first pass writes nothing, so an export that is damaged near its end leaves the vault as it was.
    total = 0
    for total, _ in enumerate(read_export(file, vault.user, result.skipped, result.warnings), 1):
        report(Step("Checking the export", total, None, "conversations"))
        if stop.is_set():
            break
    if not total and not may_be_empty:
        raise no_conversation(file, result.skipped, result.warnings)

    journal = Journal(vault.cache, fingerprint(vault.user, "chats"))
    shelf = _Shelf(vault, result, journal if suggest else None)
    conversations: dict[str, None] = {}
    for done, thread in enumerate(read_export(file, vault.user, Counter(), [])):
        report(Step("Importing", done, total, "conversations"))
        if stop.is_set():
            break
        if thread.messages:
            conversations[shelf.put(thread)] = None
        else:
            result.skipped["conversations with no text"] += 1
    report(Step("Committing"))
    if problem := vault.commit_conversations(subject=f"Import {excerpt(file.name, 60)}"):
        result.warnings.append(f"Imported, but not yet committed: {problem}")
    if suggest is not None:
        _propose(list(conversations), vault, journal, suggest, stop, report, result)
    result.interrupted = stop.is_set()
    return result


class _Shelf:
    """The owner's imported conversations, by what identifies them in an export."""

    def __init__(self, vault: VaultFolder, result: ImportReport, journal: Journal | None) -> None:
        self._journal = journal
        self._transcripts, self._owner, self._result = vault.transcripts, vault.user, result
        self._ids: defaultdict[str, list[str]] = defaultdict(list)
        for conversation_id in sorted(self._transcripts.stamps()):
            try:
                header = self._transcripts.header(conversation_id)
            except TranscriptError as error:
                if error.owner in (vault.user, None):
                    result.warnings.append(f"{error} If it came from this export, it has been imported again.")
                continue
            if header.origin and header.owner == vault.user:
                self._ids[header.origin].append(conversation_id)

    def put(self, thread: Thread) -> str:
        """Returns the conversation's id."""
        messages = self._distinct(thread.messages)
        if not (saved := self._saved(thread.origin, messages)):
            name = self._transcripts.new_id(thread.started)
            header = Transcript(id=name, owner=self._owner, title=thread.title, started=thread.started)
            self._note_as_new(name, messages)
            self._transcripts.write(replace(header, origin=thread.origin, messages=messages))
            self._ids[thread.origin].append(name)
            self._result.added += 1
            self._result.messages += len(messages)
            return name

        held = {message.id: message for message in saved.messages}
        new = [message for message in messages if message.id not in held]
        differing = (message for message in messages if message.id in held and not _same(message, held[message.id]))
        self._result.skipped.update("messages that the vault has in other words (its own were kept)" for _ in differing)
        if new:
            self._note_as_new(saved.id, new)
            self._transcripts.append(saved.id, new)
        self._result.grown += bool(new)
        self._result.unchanged += not new
        self._result.messages += len(new)
        return saved.id

    def _note_as_new(self, conversation_id: str, messages: Sequence[Utterance]) -> None:
        """Before they are written, so that a run that is cut short leaves them for the next one to look through."""
        if self._journal:
            self._journal.put_off(fingerprint(conversation_id, message.id) for message in messages)

    def _distinct(self, messages: Sequence[Utterance]) -> tuple[Utterance, ...]:
        """Of two different messages with one id, the second gets a numbered id, so that neither is lost."""
        kept: dict[str, Utterance] = {}
        uses: Counter[str] = Counter()
        for message in messages:
            if kept.get(message.id) == message:
                self._result.skipped["messages that the file holds twice"] += 1
                continue
            name = message.id
            while name in kept:
                uses[message.id] += 1
                name = f"{message.id}~{uses[message.id] + 1}"
            kept[name] = replace(message, id=name) if name != message.id else message
        return tuple(kept.values())

    def _saved(self, origin: str, messages: Sequence[Utterance]) -> Transcript | None:
        """Two files may both have a conversation "1". They are the same one unless their shared ids disagree."""
        unrelated = None
        for conversation_id in self._ids.get(origin, ()):
            try:
                saved = self._transcripts.read(conversation_id)
            except TranscriptError as error:
                self._result.warnings.append(f"{error} Its conversation has been imported again.")
                continue
            held = {message.id: message for message in saved.messages}
            agreements = [_same(message, held[message.id]) for message in messages if message.id in held]
            if agreements and 2 * sum(agreements) >= len(agreements):
                return saved
            unrelated = unrelated or (None if agreements else saved)
        return unrelated


def _same(one: Utterance, other: Utterance) -> bool:
    return one.text == other.text or printable(one.text).split() == printable(other.text).split()


def _propose(
    conversations: Sequence[str],
    vault: VaultFolder,
    journal: Journal,
    suggest: Callable[[str], Sequence[str]],
    stop: Event,
    report: Report,
    result: ImportReport,
) -> None:
    """Once an export has given suggestions, only its new messages give more, so that rejected ones stay away."""
    own = vault.scan().owned_by(vault.user)
    sources = {(memory.origin or "").removeprefix(_SAID_IN).rpartition(".md")[0] for memory in own}
    mined = any(f"{FOLDER}/{conversation_id}" in sources for conversation_id in conversations)
    new = journal.waiting()
    known = {plain_statement(memory.text) for memory in own}
    drafts, looked_at = [], set[str]()
    for done, conversation_id in enumerate(conversations):
        if stop.is_set():
            return
        report(Step("Looking for things to remember", done, len(conversations), "conversations"))
        conversation = vault.transcripts.read(conversation_id)
        for message in conversation.messages:
            mine = plain_name(message.speaker) in (vault.user, *THE_USER) and not message.private
            mark = fingerprint(conversation_id, message.id)
            looked_at.add(mark)
            if mine and (mark in new or not mined):
                origin = f"{_SAID_IN}{conversation.path}" + (f" on {day(message.time)}" if message.time else "")
                for statement in suggest(message.text):
                    if (plain := plain_statement(statement)) not in known:
                        known.add(plain)
                        drafts.append(imported(statement, vault.user, origin))
    if drafts:
        applied = vault.apply(f"Propose {counted(len(drafts), 'memory', 'memories')} from old chats", add=drafts)
        result.ids = applied.ids
        result.warnings += [f"Proposed, but not yet committed: {applied.uncommitted}"] if applied.uncommitted else []
    else:
        result.warnings.append(f"Nothing new to propose in the messages of {vault.user}.")
    journal.leave_waiting(new - looked_at)
