"""JSON Lines of {conversation, id, speaker, time, text}."""

import json
from array import array
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tinytalk.domain.transcript import Utterance
from tinytalk.errors import TinyTalkError
from tinytalk.ingest.chats.threads import Thread, clean, read_time, title_for
from tinytalk.ingest.reports import listed

_LONGEST_LINE = 16_000_000
_MOST_FAULTS = 10


def read_lines(file: Path, skipped: Counter[str]) -> Iterator[Thread]:
    """Conversations may be interleaved, so a first pass notes where the lines of each one lie."""
    offsets: dict[str, array[int]] = {}
    faults = []
    with file.open("rb") as stream:
        number = 0
        while line := stream.readline(_LONGEST_LINE + 1):
            number += 1
            if len(line) > _LONGEST_LINE:
                raise TinyTalkError(f"line {number} is over the limit of {_LONGEST_LINE // 10**6} MB. Shorten it.")
            try:
                if read := _message(line):
                    offsets.setdefault(read[0], array("q")).append(stream.tell() - len(line))
            except ValueError as cause:
                faults.append(f"line {number}: {cause}.")
                if len(faults) == _MOST_FAULTS:
                    break
        if faults:
            lines = ["nothing was imported. Mend or remove these lines, and import it again:", *listed(faults)]
            raise TinyTalkError("\n".join(lines))

        for name, places in offsets.items():
            messages = []
            for place in places:
                stream.seek(place)
                if (read := _message(stream.readline())) and read[1].text:
                    messages.append(read[1])
                else:
                    skipped["messages with no text"] += 1
            started = next((message.time for message in messages if message.time), None)
            yield Thread(f"lines:{name}", title_for(name, ()), started, tuple(messages))


def _message(line: bytes) -> tuple[str, Utterance] | None:
    try:
        if not (source := line.decode("utf-8-sig").strip()):
            return None
        written = json.loads(source)
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text") from None
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON ({error.msg}, at column {error.colno})") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if not isinstance(written, dict):
        raise ValueError("it is not an object with conversation, id, speaker, time and text")
    fields = {name.strip().lower(): value for name, value in written.items()}
    conversation, name, speaker = (_name(fields, wanted) for wanted in ("conversation", "id", "speaker"))
    if not isinstance(text := fields.get("text"), str):
        raise ValueError('"text" is missing, or is not a string')
    return conversation, Utterance(
        id=name, speaker=speaker, time=read_time(fields.get("time")), text=clean(text).strip()
    )


def _name(fields: dict[str, object], wanted: str) -> str:
    value = fields.get(wanted)
    if isinstance(value, bool) or not isinstance(value, str | int) or not (name := clean(str(value)).strip()):
        raise ValueError(f'"{wanted}" is missing, or is neither a string nor a whole number')
    if len(name) > 500:
        raise ValueError(f'"{wanted}" is longer than 500 characters')
    return name
