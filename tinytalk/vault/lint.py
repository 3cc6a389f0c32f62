"""Every fault in a vault's files, found without changing anything."""

from pathlib import Path

from tinytalk.facts.memory import EVERYONE, Fault, Status
from tinytalk.facts.status import derive
from tinytalk.vault import manifest
from tinytalk.vault.disk import VaultError, read_if_there
from tinytalk.vault.founding import SOUL
from tinytalk.vault.front_matter import UnreadableError
from tinytalk.vault.memory_file import read_soul
from tinytalk.vault.scanner import Scanner
from tinytalk.vault.transcripts import TranscriptError, Transcripts
from tinytalk.vault.vault import checked_user, login


def lint(root: Path, user: str | None) -> tuple[int, list[str]]:
    """How many of the user's memories can be read, and what is wrong. Other owners' files are passed over."""
    if not root.is_dir():
        raise VaultError(f"There is no vault at {root}. Name one with --vault.")
    found, owner = [], None
    try:
        owner = manifest.read_manifest(read_if_there(root / manifest.FILE) or b"").owner
    except VaultError as error:
        found.append(str(error))
    user = checked_user(user or owner or login())
    mine = (user, EVERYONE, None)
    try:
        read_soul(read_if_there(root / SOUL) or b"")
    except UnreadableError as error:
        found.append(str(Fault(SOUL, error.line, str(error))))

    scanner = Scanner(root, None, owner or user)
    scanner.refresh()
    written, faults = scanner.written()
    memories, overruled = derive(written, {})
    faults += overruled
    named = {fault.path for fault in overruled}
    for memory in memories.values():
        if memory.status is Status.CONFLICT and memory.path not in named:
            rivals = ", ".join(memory.conflicts) or "anything else"
            faults.append(Fault(memory.path, 1, f"it is not settled with {rivals}; /settle answers that", memory.owner))
    found += [str(fault) for fault in sorted(faults, key=lambda f: (f.path, f.line)) if fault.owner in mine]

    transcripts = Transcripts(root, owner or user)
    for conversation_id in sorted(transcripts.stamps()):
        try:
            transcripts.read(conversation_id)
        except TranscriptError as error:
            found += [str(error)] if error.owner in mine else []
    return sum(memory.owner in mine for memory in memories.values()), found
