"""Commands that bring things into the vault from outside."""

import os
from functools import partial
from pathlib import Path

from tinytalk.chat.commands.call import Call
from tinytalk.chat.result import Turn


def ingest(call: Call) -> Turn:
    from tinytalk.ingest.documents import documents

    session = call.session
    model = None if "verbatim" in call.options else partial(session.models.model, call.listen)
    report = documents.ingest(
        _path(call.text),
        session.vault,
        model,
        max_reply=session.settings.max_reply,
        accept="accept" in call.options,
        list_left_out="left-out" in call.options,
        stop=call.stop,
        report=call.listen,
    )
    return Turn(reply=str(report))


def import_chats(call: Call) -> Turn:
    from tinytalk.ingest.importing import import_file

    suggester = call.session.memory.worth_keeping if "suggest" in call.options else None
    report = import_file(_path(call.text), call.session.vault, suggest=suggester, stop=call.stop, report=call.listen)
    return Turn(reply=str(report))


def sync(call: Call) -> Turn:
    import tinytalk.vault.sync.sync as syncing

    return Turn(reply=str(syncing.sync(call.session.vault, call.text or None, yes="yes" in call.options)))


def _path(typed: str) -> Path:
    """A path that is dropped on a terminal arrives in quotes, or with its spaces escaped."""
    spellings = (typed, typed.strip("'\""), typed.replace("\\ ", " "))
    paths = [os.path.expanduser(spelling) for spelling in spellings]  # noqa: PTH111 (Path raises on an unknown ~name)
    return Path(next(filter(os.path.exists, paths), paths[1]))
