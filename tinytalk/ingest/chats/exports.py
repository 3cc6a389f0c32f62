"""The conversations of an export, one at a time."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from tinytalk.errors import TinyTalkError
from tinytalk.ingest.archives import WHAT_IS_TAKEN, Holds, files_of, naming
from tinytalk.ingest.chats.gemini import Exchange, is_activity, read_exchange, threads_of
from tinytalk.ingest.chats.message_lines import read_lines
from tinytalk.ingest.chats.threads import Thread, read_thread
from tinytalk.ingest.json_items import json_items

_UNKNOWN = f"it is JSON, and not an export that TinyTalk knows. {WHAT_IS_TAKEN}"


def read_export(file: Path, user: str, skipped: Counter[str], warnings: list[str]) -> Iterator[Thread]:
    for part in files_of(file, []):
        problems: list[str] = []
        with naming(part.file):
            if part.holds is Holds.MESSAGE_LINES:
                yield from read_lines(part.file, skipped)
            elif part.holds is Holds.CHATS:
                yield from _conversations(part.stream, user, skipped, problems)
        warnings.extend(problem if part.file == file else f"{part.file.name}: {problem}" for problem in problems)


def no_conversation(file: Path, skipped: Counter[str], warnings: list[str]) -> TinyTalkError:
    return TinyTalkError(f"{file}: {warnings[0] if warnings else _UNKNOWN if skipped else 'it holds no conversation.'}")


def _conversations(stream: IO[bytes], user: str, skipped: Counter[str], warnings: list[str]) -> Iterator[Thread]:
    exchanges: list[Exchange | None] = []
    for number, item in enumerate(json_items(stream), 1):
        try:
            if is_activity(item):
                exchanges.append(read_exchange(item, user, skipped))
            elif thread := read_thread(item, user, skipped):
                yield thread
            else:
                skipped["entries that are not conversations"] += 1
        except ValueError as cause:
            warnings.append(f"conversation {number} was skipped, because {cause}.")
    yield from threads_of(filter(None, exchanges))
