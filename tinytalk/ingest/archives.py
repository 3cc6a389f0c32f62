"""The files of an export, wherever they lie: alone, in a folder, in a zip, or in a zip inside a zip.

Nothing is ever unpacked to disk, and nothing is downloaded.
"""

import contextlib
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path, PurePosixPath
from typing import IO

import ijson

from tinytalk.errors import TinyTalkError
from tinytalk.ingest.kinds import is_another_kind, what_it_is

MB = 1_000_000
WHAT_IS_TAKEN = (
    "Import takes an export of ChatGPT, Claude, Gemini or Open WebUI, a list of memories, contacts, a calendar, "
    "and JSON Lines of {conversation, id, speaker, time, text}."
)
LARGEST_CONVERSATION = 64 * MB

_LARGEST_EXPORT = 20_000 * MB
_TIGHTEST_PACKING = 200
_LINES = (".jsonl", ".ndjson")
_TEXT = (".txt", ".text", ".md", ".markdown", "")
_TABLES = (".csv", ".tsv")
_OF_AN_EXPORT = re.compile(r"conversations|memories|projects|user online activity|takeout|my ?activity|gemini", re.I)
# Takeout translates its names, all but "Gemini". A file that was attached to a chat has a hash in its name.
_GEMINIS = r"(?:(?:gemini|bard)[^/]*/my ?activity|^takeout/[^/]+/[^/]*gemini[^/]*/(?![^/]*-[0-9a-f]{16})[^/]+)"
_A_PAGE_OF_GEMINIS = re.compile(rf"(?:{_GEMINIS}|^my ?activity)\.html$", re.I)
_ASK_FOR_JSON = (
    "it holds Google's activity as a web page. In Google Takeout, choose My Activity, then Multiple formats and JSON."
)
_VCARD = re.compile(rb"(?:\xef\xbb\xbf)?\s*BEGIN:VCARD", re.I)
_ZIP_NAME = re.compile(rb'"([^"/\\:]{1,200}\.zip)"')
_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\{\s*"|\[\s*[{"])')
_ONE_MESSAGE = re.compile(
    rb'(?:\xef\xbb\xbf)?\s*\{\s*"(?i:conversation|id|speaker|time|text)"\s*:[^\n]*"(?i:speaker|text)"'
)


class Holds(Enum):
    CHATS = auto()
    MESSAGE_LINES = auto()
    MEMORIES_AS_TEXT = auto()
    MEMORIES_AS_JSON = auto()
    CONTACTS = auto()
    PROJECTS = auto()
    MANIFEST = auto()


_BY_NAME = {
    Holds.CHATS: re.compile(rf"(?:(?:^|/)(?:conversations|chat-export)(?:[-_]\d+)?|{_GEMINIS})\.json$", re.I),
    Holds.CONTACTS: re.compile(r"\.(?:vcf|vcard)$", re.I),
    Holds.MEMORIES_AS_JSON: re.compile(r"(?:^|/)(?:memories(?:[-_]\d+|/[^/.][^/]*)?\.json|memory\.jsonl)$", re.I),
    Holds.MEMORIES_AS_TEXT: re.compile(r"(?:^|/)(?:memory|user)\.md$", re.I),
    Holds.PROJECTS: re.compile(r"(?:^|/)projects(?:[-_]\d+|/[^/.][^/]*)?\.json$", re.I),
}
_BY_KEY = {
    Holds.CHATS: re.compile(rb'"(?:mapping|chat_messages|childrenIds|safeHtmlItem)"\s*:'),
    Holds.MEMORIES_AS_JSON: re.compile(
        rb'"(?:conversations_memory|project_memories|memory_files|memories|entityType|relationType|observations)"\s*:'
        rb'|\A(?:\xef\xbb\xbf)?\s*\[\s*"'
    ),
    Holds.MANIFEST: re.compile(rb'"(?:data_files|export_url)"\s*:'),
}


@dataclass(frozen=True)
class ExportFile:
    file: Path
    """On disk: the file itself, or the zip that it is in."""
    holds: Holds
    stream: IO[bytes]
    """Open until the next one is asked for."""


def files_of(path: Path, warnings: list[str]) -> Iterator[ExportFile]:
    with naming(path):
        waiting = _files_in(path) if path.is_dir() else [path]
    for file in waiting:
        with naming(file):
            if not (size := file.stat().st_size) or not file.is_file():
                raise TinyTalkError("the file is empty, or is not an ordinary file.")
            with file.open("rb") as stream:
                opening = stream.read(4096)
                stream.seek(0)
                if _is_a_zip(file, opening):
                    yield from _members(file, stream, size, nested=False)
                elif (holds := _recognise(file, opening)) is Holds.MANIFEST:
                    waiting += [found for found in _linked(file, stream.read(MB), warnings) if found not in waiting]
                else:
                    _refuse_past_limit(size)
                    yield ExportFile(file, holds, stream)


@contextlib.contextmanager
def naming(file: Path) -> Iterator[None]:
    """Whatever goes wrong while a file is read becomes a message with its name and the cause."""
    try:
        yield
    except TinyTalkError as cause:
        raise TinyTalkError(f"{file}: {cause}") from None
    except NotImplementedError:
        raise TinyTalkError(f"{file}: it is packed in a way that TinyTalk does not read. Unpack it first.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise TinyTalkError(f"{file}: the archive is damaged ({error}). Download it again.") from None
    except UnicodeDecodeError:
        raise TinyTalkError(
            f"{file}: it is binary, or text that is not UTF-8. If it is text, save it as UTF-8."
        ) from None
    except (ijson.JSONError, ArithmeticError, ValueError) as error:
        detail = str(error).partition("\n")[0][:100]
        raise TinyTalkError(f"{file}: it is damaged, or not JSON ({detail}). Export it again.") from None
    except OSError as error:
        raise TinyTalkError(f"{file}: it cannot be read ({error.strerror or error}). Check the path.") from None


def _by_name(name: str) -> Holds | None:
    return next((holds for holds, pattern in _BY_NAME.items() if pattern.search(name)), None)


def _is_a_zip(file: Path, opening: bytes) -> bool:
    """A spreadsheet or a DOCX is a zip too, and is no export."""
    return file.suffix.lower() == ".zip" or (opening.startswith(b"PK\3\4") and not is_another_kind(file))


def _recognise(file: Path, opening: bytes) -> Holds:
    suffix = file.suffix.lower()
    if _VCARD.match(opening) or suffix in _TABLES:
        return Holds.CONTACTS
    if suffix in _TEXT and not _JSON.match(opening):
        return Holds.MEMORIES_AS_TEXT
    if _by_name(file.name) is Holds.CONTACTS:
        raise TinyTalkError("it does not start with BEGIN:VCARD. Export the contacts again, as UTF-8.")
    if suffix not in (".json", *_LINES) and not _JSON.match(opening):
        raise TinyTalkError(_ASK_FOR_JSON if _A_PAGE_OF_GEMINIS.search(file.name) else what_it_is(file, WHAT_IS_TAKEN))
    return _recognise_json(file, opening)


def _recognise_json(file: Path, opening: bytes) -> Holds:
    by_key = next((holds for holds, pattern in _BY_KEY.items() if pattern.search(opening)), None)
    if _ONE_MESSAGE.match(opening) and by_key is not Holds.CHATS:
        return Holds.MESSAGE_LINES
    if by_key is None and file.name.lower().startswith("manifest") and b"https://" in opening:
        return Holds.MANIFEST
    if by_key is None and b'"prompt_template"' in opening:
        return Holds.PROJECTS
    return by_key or _by_name(file.name) or (Holds.MESSAGE_LINES if file.suffix.lower() in _LINES else Holds.CHATS)


def _files_in(folder: Path) -> list[Path]:
    """An unpacked export has other JSON beside its listing. A folder without one holds chats saved one by one."""

    def listing(inside: Path, depth: int) -> Iterator[Path]:
        for entry in sorted(inside.iterdir()):
            if not entry.name.startswith(".") and not entry.is_dir():
                yield entry
            elif depth and _OF_AN_EXPORT.match(entry.name):
                yield from listing(entry, depth - 1)

    files = list(listing(folder, 3))
    named = {file: _by_name(f"{file.parent.name}/{file.name}") for file in files}
    zips = [file for file in files if file.suffix.lower() == ".zip" and _OF_AN_EXPORT.match(file.name)]
    loose = [file for file in files if file.parent == folder and file.suffix.lower() in (".json", *_LINES)]
    chosen = [*(file for file in files if named[file]), *zips, *(() if Holds.CHATS in named.values() else loose)]
    if not chosen and any(_A_PAGE_OF_GEMINIS.search(file.name) for file in files):
        raise TinyTalkError(_ASK_FOR_JSON)
    if not chosen:
        raise TinyTalkError("the folder holds no .json or .jsonl file. Name the export's zip, or the folder inside it.")
    return list(dict.fromkeys(chosen))


def _linked(manifest: Path, content: bytes, warnings: list[str]) -> list[Path]:
    """The zips that a manifest of Claude's links to, if they have been downloaded to its folder."""
    listed = [manifest.with_name(name.decode()) for name in _ZIP_NAME.findall(content)]
    wanted = [file for file in listed or sorted(manifest.parent.glob("*.zip")) if _OF_AN_EXPORT.match(file.name)]
    if not (found := [file for file in wanted if file.is_file()]):
        raise TinyTalkError(
            "it only links to the zips of an export, and TinyTalk downloads nothing. "
            "Open its links in a browser, save the zips in the same folder, and import it again."
        )
    warnings += [f"{file.name} is in the manifest, and not in its folder." for file in wanted if file not in found]
    return found


def _refuse_past_limit(size: int) -> None:
    if size > _LARGEST_EXPORT:
        raise TinyTalkError(f"it holds {size // MB:,} MB of chats, and the limit is {_LARGEST_EXPORT // MB:,} MB.")


def _members(file: Path, stream: IO[bytes], packed: int, *, nested: bool) -> Iterator[ExportFile]:
    with zipfile.ZipFile(stream) as archive:
        visible = [entry for entry in archive.infolist() if not PurePosixPath(entry.filename).name.startswith(".")]
        entries = [entry for entry in visible if _by_name(entry.filename) not in (None, Holds.MEMORIES_AS_TEXT)]
        if not entries and not nested:
            # OpenAI's privacy portal puts the export's zip inside another, beside zips of files and of payments.
            zips = [entry for entry in visible if entry.filename.lower().endswith(".zip")]
            entries = [entry for entry in zips if _OF_AN_EXPORT.match(PurePosixPath(entry.filename).name)] or zips
        _check(entries, packed)
        found = False
        for entry in sorted(entries, key=lambda entry: entry.filename):
            with archive.open(entry) as member:
                holds = _by_name(entry.filename)
                inside = (
                    [ExportFile(file, holds, member)]
                    if holds
                    else _members(file, member, entry.compress_size, nested=True)
                )
                for each in inside:
                    found = True
                    yield each
        if not found and any(_A_PAGE_OF_GEMINIS.search(entry.filename) for entry in visible):
            raise TinyTalkError(_ASK_FOR_JSON)
        if not found and not nested:
            raise TinyTalkError(
                "the archive holds no conversations.json, and no activity of Gemini's. "
                "Unpack it, and name the file or folder of chats. For documents, use ingest."
            )


def _check(entries: list[zipfile.ZipInfo], packed: int) -> None:
    if any(entry.flag_bits & 1 for entry in entries):
        raise TinyTalkError("the archive is encrypted. Unpack it, and name its conversations.json.")
    unpacked = sum(entry.file_size for entry in entries)
    _refuse_past_limit(unpacked)
    if unpacked > max(LARGEST_CONVERSATION, _TIGHTEST_PACKING * min(packed, sum(e.compress_size for e in entries))):
        raise TinyTalkError(
            f"it would unpack to {unpacked // MB:,} MB, over the limit of {_TIGHTEST_PACKING} times its size. "
            "If you trust it, unpack it and name its conversations.json."
        )
