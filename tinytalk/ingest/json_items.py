"""JSON of any size, read one entry at a time."""

import io
from collections.abc import Iterator
from typing import IO, Any

import ijson

from tinytalk.errors import TinyTalkError
from tinytalk.ingest.archives import LARGEST_CONVERSATION, MB

_MOST_VALUES = 3_000_000
_DEEPEST = 100
_CHUNK = 1 << 18


class _Metered:
    """Hands the parser UTF-8 without a byte order mark, and refuses a conversation that would not fit in memory."""

    def __init__(self, stream: IO[bytes], most: int | None) -> None:
        self._text = io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")
        self._most, self._total = most, 0
        self.held = 0

    def read(self, size: int) -> bytes:
        chunk = self._text.read(size).encode()
        self.held += len(chunk)
        self._total += len(chunk)
        if self._most and self._total > self._most:
            raise TinyTalkError(f"it is over the limit of {self._most // MB} MB. Split it into parts.")
        if self.held > LARGEST_CONVERSATION:
            raise TinyTalkError(f"one conversation is over the limit of {LARGEST_CONVERSATION // MB} MB. Remove it.")
        return chunk


def json_items(stream: IO[bytes], most: int | None = None) -> Iterator[Any]:
    """The members of a list, or a lone object. ijson's own `items` has no bound on depth, and goes quadratic in it."""
    source = _Metered(stream, most)
    builder, depth, values = ijson.ObjectBuilder(), 0, 0
    in_list = False
    for event, value in ijson.basic_parse(source, buf_size=_CHUNK, multiple_values=True, allow_comments=True):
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
