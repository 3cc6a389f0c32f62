"""A chat export, zipped or not, read one conversation at a time. Nothing is ever unpacked to disk."""

import contextlib
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any

import ijson

from tinytalk.errors import TinyTalkError
from tinytalk.ingest.chats.message_lines import read_lines
from tinytalk.ingest.chats.threads import Thread, read_thread

_MB = 1_000_000
_LARGEST_EXPORT = 20_000 * _MB
_LARGEST_CONVERSATION = 64 * _MB
_MOST_VALUES = 3_000_000
_TIGHTEST_PACKING = 200
_DEEPEST = 100
_CHUNK = 1 << 18

_LINES = (".jsonl", ".ndjson")
_LISTING = re.compile(r"conversations(?:[-_]\d+)?\.json", re.I)
_ONE_MESSAGE = re.compile(
    rb'(?:\xef\xbb\xbf)?\s*\{\s*"(?i:conversation|id|speaker|time|text)"\s*:[^\n]*"(?i:speaker|text)"'
)
_UNKNOWN = (
    "it is not an export that TinyTalk knows. It takes conversations.json from ChatGPT or Claude, zipped or not, "
    "and JSON Lines of {conversation, id, speaker, time, text}."
)


def read_export(file: Path, user: str, skipped: Counter[str], warnings: list[str]) -> Iterator[Thread]:
    with _naming(file):
        parts = _files_in(file) if file.is_dir() else [file]
    found = False
    for part in parts:
        problems: list[str] = []
        with _naming(part):
            for thread in _threads(part, user, skipped, problems):
                found = True
                yield thread
        warnings.extend(f"{part.name}: {problem}" if len(parts) > 1 else problem for problem in problems)
    if not found:
        cause = warnings[0] if warnings else _UNKNOWN if skipped else "it holds no conversation."
        raise TinyTalkError(f"{file}: {cause}")


@contextlib.contextmanager
def _naming(file: Path) -> Iterator[None]:
    try:
        yield
    except TinyTalkError as cause:
        raise TinyTalkError(f"{file}: {cause}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise TinyTalkError(f"{file}: the archive is damaged ({error}). Download it again.") from None
    except UnicodeDecodeError:
        raise TinyTalkError(f"{file}: it is binary, or text that is not UTF-8. Give the export as it came.") from None
    except (ijson.JSONError, ArithmeticError, ValueError) as error:
        detail = str(error).partition("\n")[0][:100]
        raise TinyTalkError(f"{file}: it is damaged, or not JSON ({detail}). Export your chats again.") from None
    except OSError as error:
        raise TinyTalkError(f"{file}: it cannot be read ({error.strerror or error}). Check the path.") from None


def _files_in(folder: Path) -> list[Path]:
    """An unpacked export has other JSON beside its listing. A folder without one holds chats saved one by one."""
    files = sorted(file for file in folder.iterdir() if not file.name.startswith(".") and not file.is_dir())
    listings = [file for file in files if _LISTING.fullmatch(file.name)]
    if chosen := listings or [file for file in files if file.suffix.lower() in (".json", *_LINES)]:
        return chosen
    raise TinyTalkError("the folder holds no .json or .jsonl file. Name the export's zip, or the folder inside it.")


def _threads(file: Path, user: str, skipped: Counter[str], warnings: list[str]) -> Iterator[Thread]:
    if not (size := file.stat().st_size) or not file.is_file():
        raise TinyTalkError("the file is empty, or is not an ordinary file.")
    with file.open("rb") as stream:
        opening = stream.read(4096)
        stream.seek(0)
        if opening.startswith(b"PK") or file.suffix.lower() == ".zip":
            for member in _members(stream):
                yield from _conversations(member, user, skipped, warnings)
            return
        _refuse_past_limit(size)
        lines = file.suffix.lower() in _LINES or _ONE_MESSAGE.match(opening)
        if lines and not re.search(rb'"(?:mapping|chat_messages)"\s*:', opening):
            yield from read_lines(file, skipped)
        else:
            yield from _conversations(stream, user, skipped, warnings)


def _refuse_past_limit(size: int) -> None:
    if size > _LARGEST_EXPORT:
        raise TinyTalkError(f"it holds {size // _MB:,} MB of chats, and the limit is {_LARGEST_EXPORT // _MB:,} MB.")


def _members(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    with zipfile.ZipFile(stream) as archive:
        entries = [entry for entry in archive.infolist() if _LISTING.fullmatch(PurePosixPath(entry.filename).name)]
        if not entries:
            raise TinyTalkError(
                "the archive holds no conversations.json. Unpack it, and name the file or folder of chats."
            )
        if any(entry.flag_bits & 1 for entry in entries):
            raise TinyTalkError("the archive is encrypted. Unpack it, and name its conversations.json.")
        unpacked = sum(entry.file_size for entry in entries)
        _refuse_past_limit(unpacked)
        if unpacked > max(_LARGEST_CONVERSATION, _TIGHTEST_PACKING * sum(entry.compress_size for entry in entries)):
            raise TinyTalkError(
                f"it would unpack to {unpacked // _MB:,} MB, over the limit of {_TIGHTEST_PACKING} times its size. "
                "If you trust it, unpack it and name its conversations.json."
            )
        for entry in sorted(entries, key=lambda entry: entry.filename):
            with archive.open(entry) as member:
                yield member


def _conversations(stream: IO[bytes], user: str, skipped: Counter[str], warnings: list[str]) -> Iterator[Thread]:
    for number, item in enumerate(_items(stream), 1):
        try:
            if thread := read_thread(item, user, skipped):
                yield thread
            else:
                skipped["entries that are not conversations"] += 1
        except ValueError as cause:
            warnings.append(f"conversation {number} was skipped, because {cause}.")


class _Metered:
    """Hands the parser UTF-8 without a byte order mark, and refuses a conversation that would not fit in memory."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._text = io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")
        self.held = 0

    def read(self, size: int) -> bytes:
        chunk = self._text.read(size).encode()
        self.held += len(chunk)
        if self.held > _LARGEST_CONVERSATION:
            raise TinyTalkError(f"one conversation is over the limit of {_LARGEST_CONVERSATION // _MB} MB. Remove it.")
        return chunk


def _items(stream: IO[bytes]) -> Iterator[Any]:
    """The members of a list, or a lone object. ijson's own `items` has no bound on depth, and goes quadratic in it."""
    source = _Metered(stream)
    builder, depth, values = ijson.ObjectBuilder(), 0, 0
    in_list = False
    for event, value in ijson.basic_parse(source, buf_size=_CHUNK, multiple_values=True):
        if not depth and event == ("end_array" if in_list else "start_array"):
            in_list = not in_list
            continue
        builder.event(event, value)
        values += 1
        if event in ("start_map", "start_array"):
            depth += 1
        elif event in ("end_map", "end_array"):
            depth -= 1
        if depth > _DEEPEST or values > _MOST_VALUES:
            raise TinyTalkError(
                f"an entry is over {_DEEPEST} levels deep, or has over {_MOST_VALUES:,} values. Remove it."
            )
        if not depth:
            yield builder.value
            builder, values, source.held = ijson.ObjectBuilder(), 0, 0
