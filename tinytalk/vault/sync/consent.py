"""Asking before private memories or other people's files first leave the machine."""

import re
from enum import StrEnum

from tinytalk.errors import TinyTalkError
from tinytalk.vault.files import memory_file, transcripts
from tinytalk.vault.history.versions import is_known
from tinytalk.vault.purge.redact import Copy
from tinytalk.vault.sync.remote import Remote
from tinytalk.vault.vault import VaultFolder

# A file that cannot be understood is pushed all the same.
_MEANT_AS_PRIVATE = re.compile(rb"^[ \t]*sc\w{1,4}[ \t]*:[ \t'\"]*priv", re.M | re.I)
_PRIVATE_TURN = re.compile(rb'^## .*"private": true', re.M)


class NeedsConsent(TinyTalkError):
    """The push would hold private memories or other people's files, and nobody has agreed to that yet."""

    def __init__(self, warning: str) -> None:
        super().__init__(f"{warning} Nothing was sent. To agree, sync again with --yes.")
        self.warning = warning


class _Delicate(StrEnum):
    PRIVATE = "private"
    OTHERS = "others"


_CALLED = {_Delicate.PRIVATE: "private memories", _Delicate.OTHERS: "other owners' files"}


def seek_consent(vault: VaultFolder, remote: Remote, head: str, theirs: str | None, *, yes: bool) -> str | None:
    """Every commit that the remote lacks counts, since a forgotten memory travels too. Returns what was agreed to."""
    git, agreed = vault.repository, remote.agreed()
    if agreed.issuperset(_Delicate):
        return None
    commits = git.log("--no-merges", head, *([f"^{theirs}"] if theirs else []))
    owned = (f for commit in commits for f in commit.files if memory_file.id_of(f.path) or transcripts.id_of(f.path))
    sent = {file.after: file.path for file in owned if file.after}
    kinds = {(sent[blob], _kind(vault, sent[blob], content)) for blob, content in git.in_batches(sent)}
    delicate = {(path, kind) for path, kind in kinds if kind and kind not in agreed}
    # A change to a file that is on the remote already is no first push of it.
    there = {f"{theirs}:{path}": path for path, _ in delicate if theirs and "\n" not in path}
    delicate -= {(there[name], _kind(vault, there[name], content)) for name, content in git.in_batches(there)}
    unasked = [kind for kind in _Delicate if any(found is kind for _, found in delicate)]
    if not unasked:
        return None
    warning = (
        f"This vault, or its history, holds {' and '.join(_CALLED[kind] for kind in unasked)}. "
        f"They travel to {remote} too, unencrypted, and whoever can read it can read them."
    )
    if not yes:
        raise NeedsConsent(warning)
    with git.working():
        remote.agree(unasked)
    return warning


def _kind(vault: VaultFolder, path: str, content: bytes) -> _Delicate | None:
    if transcripts.id_of(path):
        owner, private = memory_file.owner_of(content, vault.default_owner), bool(_PRIVATE_TURN.search(content))
    else:
        memory = Copy(path, content, vault.default_owner).memory
        owner, private = memory.owner, memory.private or bool(_MEANT_AS_PRIVATE.search(content))
    return _Delicate.OTHERS if not is_known(vault, owner) else _Delicate.PRIVATE if private else None
