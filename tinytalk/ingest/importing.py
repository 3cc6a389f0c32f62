"""`import`: whatever another assistant gave its user, be it chats, memories or both; contacts; or a calendar."""

from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Event

from tinytalk.errors import TinyTalkError
from tinytalk.ingest.archives import MB, ExportFile, Holds, files_of, naming
from tinytalk.ingest.calendars import CalendarReport, import_calendar, is_calendar
from tinytalk.ingest.chats.chats import import_chats
from tinytalk.ingest.documents.formats.plain import without_colours
from tinytalk.ingest.json_items import json_items
from tinytalk.ingest.lists.contacts import read_contacts
from tinytalk.ingest.lists.lines import ListEntry, read_lines
from tinytalk.ingest.lists.proposals import MemoryList, propose
from tinytalk.ingest.lists.structured import read_json
from tinytalk.ingest.reports import ImportReport, listed
from tinytalk.progress import Report, Step, ignore
from tinytalk.vault.files.front_matter import unix_lines
from tinytalk.vault.vault import VaultFolder

_LARGEST_LIST = 5 * MB
_LARGEST_CONTACTS = 100 * MB
_MOST_ENTRIES = 20_000
_LONGEST_ENTRY = 20_000


def import_file(
    path: Path,
    vault: VaultFolder,
    *,
    suggest: Callable[[str], Sequence[str]] | None = None,
    stop: Event | None = None,
    report: Report = ignore,
) -> ImportReport | CalendarReport:
    """Everything is read once before anything is written, so a damaged export leaves the vault as it was."""
    if (cache := vault.cache) is None:
        raise TinyTalkError(f"The vault {vault.root} is read-only, so nothing can be imported. Make it writable.")
    path, result = Path(path).expanduser(), ImportReport()
    if path.resolve().is_relative_to((vault.root / "memories").resolve()) or path.resolve() == vault.root.resolve():
        raise TinyTalkError(f"{path}: this is the vault itself. Name a file outside it.")
    if is_calendar(path):
        return import_calendar(path, vault, cache)
    lists: list[MemoryList] = []
    projects: dict[str, str] = {}
    has_chats = False
    for part in files_of(path, result.warnings):
        with naming(part.file):
            if part.holds is Holds.PROJECTS:
                projects |= _project_names(part, result)
            elif part.holds in (Holds.CHATS, Holds.MESSAGE_LINES):
                has_chats = True
            elif entries := _read_list(part, result):
                lists.append(MemoryList(part.file, entries))
    if has_chats:
        import_chats(path, vault, suggest=suggest, stop=stop, report=report, result=result, may_be_empty=bool(lists))
    elif not lists:
        raise TinyTalkError("\n".join([f"{path}: it holds no conversation and no memory.", *listed(result.warnings)]))
    if lists and not result.interrupted:
        report(Step("Proposing memories"))
        propose(lists, projects, vault, cache, result)
    return result


def _read_list(part: ExportFile, result: ImportReport) -> list[ListEntry]:
    notes: list[str] = []
    if part.holds is Holds.MEMORIES_AS_JSON:
        entries = read_json(json_items(part.stream, _LARGEST_LIST), result.skipped, notes)
    elif part.holds is Holds.CONTACTS:
        entries = read_contacts(_text(part, _LARGEST_CONTACTS, "a contacts file"), result.skipped, notes)
        result.of_contacts = True
    else:
        entries = read_lines(_text(part, _LARGEST_LIST, "a list of memories"), notes)
    if len(entries) > _MOST_ENTRIES:
        raise TinyTalkError(f"a list takes up to {_MOST_ENTRIES:,} memories. Split it, or use ingest for a document.")
    if long := next((entry for entry in entries if len(entry.whole) > _LONGEST_ENTRY), None):
        raise TinyTalkError(f"{long.place} is over {_LONGEST_ENTRY:,} characters. Use ingest for a document.")
    result.warnings += [f"{part.file.name}: {note}" for note in notes]
    return entries


def _text(part: ExportFile, most: int, kind: str) -> str:
    if len(content := part.stream.read(most + 1)) > most:
        raise TinyTalkError(f"{kind} takes up to {most // MB} MB. Split it, or use ingest for a document.")
    if "\0" in (text := content.decode("utf-8-sig")):
        raise TinyTalkError("it is binary, or text that is not UTF-8. If it is text, save it as UTF-8.")
    return without_colours(unix_lines(text))


def _project_names(part: ExportFile, result: ImportReport) -> dict[str, str]:
    projects = [item for item in json_items(part.stream) if isinstance(item, dict)]
    result.skipped.update("projects' own instructions and documents (ingest takes a document)" for _ in projects)
    return {str(project.get("uuid")): str(project.get("name") or "").strip() for project in projects}
