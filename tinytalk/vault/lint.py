"""Every fault in a vault's files, found without changing anything."""

import contextlib
from pathlib import Path

from tinytalk.domain.memory import Fault, Status, knows_of
from tinytalk.domain.wording import Wording
from tinytalk.vault.files import manifest
from tinytalk.vault.files.defaults import Defaults
from tinytalk.vault.files.disk import VaultError
from tinytalk.vault.files.layout import SOUL
from tinytalk.vault.files.reader import Reader, read_file
from tinytalk.vault.files.transcripts import TranscriptError, Transcripts
from tinytalk.vault.vault import checked_user, login


def lint(root: Path, wording: Wording, user: str | None) -> tuple[int, list[str]]:
    """How many of the user's memories can be read, and what is wrong. Other owners' files are passed over."""
    if not root.is_dir():
        raise VaultError(f"There is no vault at {root}. Name one with --vault.")
    owner = None
    with contextlib.suppress(VaultError):
        owner = manifest.read_manifest(read_file(root, manifest.FILE) or b"").owner
    user = checked_user(user or owner or login())
    defaults = Defaults(owner or user, wording)
    snapshot = Reader(root, None, defaults, user).scan()
    # A folder that is not yet a vault gets its soul on first use.
    faults = [fault for fault in snapshot.faults if (root / fault.path).exists() or fault.path != SOUL]
    memories, named = snapshot.memories, {fault.path for fault in faults}
    for memory in memories.values():
        if memory.status is Status.CONFLICT and memory.path not in named:
            rivals = ", ".join(memory.conflicts) or "anything else"
            faults.append(Fault(memory.path, 1, f"it is not settled with {rivals}; /settle answers that", memory.owner))
    found = [str(fault) for fault in sorted(faults, key=lambda f: (f.path, f.line)) if knows_of(user, fault.owner)]

    transcripts = Transcripts(root, defaults, user)
    for conversation_id in sorted(transcripts.stamps()):
        try:
            transcripts.read(conversation_id)
        except TranscriptError as error:
            found += [str(error)] if knows_of(user, error.owner) else []
    return sum(knows_of(user, memory.owner) for memory in memories.values()), found
