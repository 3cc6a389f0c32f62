"""Documents into memories: read, compare with the last ingest, ask the model, merge, and save in one commit."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from tinytalk.domain.memory import Memory
from tinytalk.errors import TinyTalkError
from tinytalk.ingest.change import Change
from tinytalk.ingest.documents.editions import Edition, by_document, compare
from tinytalk.ingest.documents.extraction import Harvest, Interrupted
from tinytalk.ingest.documents.journal import Journal
from tinytalk.ingest.documents.origins import name_of
from tinytalk.ingest.documents.readers import SourceDocument, find_files, read_document
from tinytalk.ingest.documents.running import run_shards
from tinytalk.ingest.documents.sentences import fingerprint
from tinytalk.ingest.reports import IngestReport, listed
from tinytalk.models.backend import ChatModel
from tinytalk.progress import Report, Step, ignore
from tinytalk.text import counted

if TYPE_CHECKING:
    from tinytalk.vault.vault import Vault


def ingest(
    path: Path,
    vault: Vault,
    model: ChatModel | Callable[[], ChatModel] | None,
    *,
    max_reply: int | None = None,
    accept: bool = False,
    stop: Event | None = None,
    report: Report = ignore,
) -> IngestReport:
    """With no model, only sentences that hold a hard fact are kept. A function is called only if a model is needed."""
    if (cache := vault.cache) is None:
        raise TinyTalkError(f"The vault {vault.root} is read-only, so nothing can be ingested. Make it writable.")
    result, stop = IngestReport(accepted=accept), stop or Event()
    try:
        documents = _read(Path(path).expanduser(), vault, stop, report, result)
        editions = _compare(documents, vault, cache)
        harvests: dict[str, list[Harvest]] = {}
        if model is not None and any(edition.unread for edition in editions):
            harvests = run_shards(editions, model() if callable(model) else model, max_reply, stop, report)
    except Interrupted:
        return IngestReport(interrupted=True)

    report(Step("Saving"))
    with vault.locked():
        # The model may have taken hours, in which memories were edited or another ingest finished.
        editions = _compare(documents, vault, cache)
        change = Change(vault.user, _own(vault), result)
        for edition in editions:
            change.take(edition, harvests.get(edition.name, []))
        if change.add or change.edit or change.delete:
            named = Path(editions[0].name).name if len(editions) == 1 else counted(len(editions), "document")
            applied = vault.apply(f"Ingest {named}", add=change.add, edit=change.edit, delete=change.delete)
            result.ids = applied.ids
            result.warnings += [f"Saved, but not yet committed: {applied.uncommitted}"] if applied.uncommitted else []
    for edition in editions:
        edition.journal.forget_shards()
    return result


def _own(vault: Vault) -> list[Memory]:
    return [memory for memory in vault.scan().memories.values() if memory.owner == vault.user]


def _read(path: Path, vault: Vault, stop: Event, report: Report, result: IngestReport) -> dict[str, SourceDocument]:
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


def _compare(documents: dict[str, SourceDocument], vault: Vault, cache: Path) -> list[Edition]:
    earlier = by_document(_own(vault))
    # A document that was moved or copied is known by its content.
    holders = {max((o.count, o.edition) for _, o in pairs)[1]: pairs for pairs in earlier.values()}
    return [
        compare(
            document,
            name,
            earlier.get(name) or holders.get(document.mark, []),
            Journal(cache, fingerprint(vault.user, name)),
        )
        for name, document in documents.items()
    ]
