"""Documents into memories: read, compare with the last ingest, ask the model, merge, and save in one commit."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from tinytalk.domain.memory import Memory
from tinytalk.errors import TinyTalkError
from tinytalk.ingest.documents.editions import PastIngests
from tinytalk.ingest.documents.extraction import Harvest, Interrupted
from tinytalk.ingest.documents.origins import name_of
from tinytalk.ingest.documents.readers import SourceDocument, find_files, read_document
from tinytalk.ingest.documents.running import run_shards
from tinytalk.ingest.documents.update import VaultUpdate
from tinytalk.ingest.reports import IngestReport, listed
from tinytalk.models.backend import ChatModel
from tinytalk.progress import Report, Step, ignore
from tinytalk.text import counted

if TYPE_CHECKING:
    from tinytalk.vault.vault import VaultFolder


def ingest(
    path: Path,
    vault: VaultFolder,
    model: ChatModel | Callable[[], ChatModel] | None,
    *,
    max_reply: int | None = None,
    accept: bool = False,
    list_left_out: bool = False,
    stop: Event | None = None,
    report: Report = ignore,
) -> IngestReport:
    """With no model, only sentences that hold a hard fact are kept. A function is called only if a model is needed."""
    if (cache := vault.cache) is None:
        raise TinyTalkError(f"The vault {vault.root} is read-only, so nothing can be ingested. Make it writable.")
    result, stop = IngestReport(accepted=accept), stop or Event()
    try:
        documents = _read(Path(path).expanduser(), vault, stop, report, result)
        # Taking the lock finishes any save that was cut short.
        with vault.locked():
            editions = PastIngests(_own(vault), cache, vault.user).compare(documents)
        harvests: dict[str, list[Harvest]] = {}
        if model is not None and any(edition.for_the_model for edition in editions):
            harvests = run_shards(editions, model() if callable(model) else model, max_reply, stop, report)
    except Interrupted:
        return IngestReport(interrupted=True)

    report(Step("Saving"))
    with vault.transaction() as transaction:
        # The model may have taken hours, in which memories were edited or another ingest finished.
        memories = _own(vault)
        past, update = PastIngests(memories, cache, vault.user), VaultUpdate(vault.user, memories, result)
        editions = past.compare(documents)
        update.take(editions, harvests, past)
        for edition in editions:
            # This is believed only once the memories' own files name the edition.
            edition.journal.record(edition.document.mark, (sentence.mark for sentence in edition.document.sentences))
        result.warnings += transaction.warnings
        if update.add or update.edit or update.delete:
            named = Path(editions[0].name).name if len(editions) == 1 else counted(len(editions), "document")
            applied = vault.apply(f"Ingest {named}", add=update.add, edit=update.edit, delete=update.delete)
            result.ids = applied.ids
            result.warnings += [f"Saved, but not yet committed: {applied.uncommitted}"] if applied.uncommitted else []
    for edition in editions:
        edition.journal.forget_shards()
    result.unkept = update.left_out(editions) if list_left_out else None
    return result


def _own(vault: VaultFolder) -> list[Memory]:
    return vault.scan().owned_by(vault.user)


def _read(
    path: Path, vault: VaultFolder, stop: Event, report: Report, result: IngestReport
) -> dict[str, SourceDocument]:
    files, result.skipped = find_files(path, vault.root)
    documents = {}
    for done, file in enumerate(files):
        if stop.is_set():
            raise Interrupted
        report(Step("Reading documents", done, len(files), "files"))
        try:
            documents[name_of(file)] = document = read_document(file)
            result.warnings += document.notes
        except TinyTalkError as error:
            if file == path:
                raise
            result.skipped.append(str(error))
    if not documents:
        raise TinyTalkError("\n".join([f"{path}: none of its files could be read.", *listed(result.skipped)]))
    result.files = len(documents)
    return documents
