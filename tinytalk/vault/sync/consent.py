"""Asking before private memories or other people's files first leave the machine, and before each loose secret."""

import re
from collections.abc import Container, Mapping
from enum import StrEnum
from functools import lru_cache

from tinytalk.domain.wording import Wording
from tinytalk.errors import TinyTalkError
from tinytalk.text import excerpt
from tinytalk.vault.files import memory_file, transcripts
from tinytalk.vault.files.layout import has_an_owner
from tinytalk.vault.history.versions import is_known
from tinytalk.vault.purge.redact import Copy
from tinytalk.vault.sync.remote import Remote
from tinytalk.vault.vault import VaultFolder

# A file that cannot be understood is pushed all the same.
_MEANT_AS_PRIVATE = re.compile(rb"^[ \t]*sc\w{1,4}[ \t]*:[ \t'\"]*priv", re.M | re.I)
_MESSAGE = re.compile(r"^## (.*)$((?:\n(?!## ).*)*)", re.M)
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
    unasked, loose = _first_to_leave(vault, head, theirs, remote.agreed())
    if not (held := [*(_CALLED[kind] for kind in unasked), *_called(loose)]):
        return None
    warning = (
        f"This vault, or its history, holds {' and '.join(held)}. "
        f"They travel to {remote} too, unencrypted, and whoever can read it can read them."
    )
    if not yes:
        raise NeedsConsent(warning)
    with vault.repository.working():
        remote.agree(unasked)
    return warning


def _first_to_leave(
    vault: VaultFolder, head: str, theirs: str | None, agreed: Container[str]
) -> tuple[list[_Delicate], dict[str, set[str]]]:
    """The kinds of file that nobody has agreed to yet, and by path the secrets that the remote lacks."""
    git = vault.repository
    files = (f for commit in git.log("--no-merges", head, *([f"^{theirs}"] if theirs else [])) for f in commit.files)
    sent = {f.after: f.path for f in files if f.after and has_an_owner(f.path)}
    delicate, loose = set(), dict[str, set[str]]()
    for blob, content in git.in_batches(sent):
        if (kind := _kind(vault, sent[blob], content)) and kind not in agreed:
            delicate.add((sent[blob], kind))
        if kind is not _Delicate.OTHERS and (secrets := _loose_secrets(vault, sent[blob], content, kind)):
            loose.setdefault(sent[blob], set()).update(secrets)
    # A change to a file that is on the remote already is no first push of it.
    there = {f"{theirs}:{p}": p for p in (*(path for path, _ in delicate), *loose) if theirs and "\n" not in p}
    for name, content in git.in_batches(there):
        delicate.discard((there[name], _kind(vault, there[name], content)))
        loose.get(there[name], set()).difference_update(_loose_secrets(vault, there[name], content, None))
    return sorted({kind for _, kind in delicate}, key=list(_Delicate).index), loose


def _loose_secrets(vault: VaultFolder, path: str, content: bytes, kind: _Delicate | None) -> tuple[str, ...]:
    """Those that are not marked private, so that no earlier yes to private memories covers them."""
    if transcripts.id_of(path):
        messages = _MESSAGE.findall(content.decode(errors="replace"))
        said = (body for heading, body in messages if '"private": true' not in heading)
        return tuple(secret for body in said for secret in _secrets_in_message(body, vault.wording))
    return () if kind else vault.wording.secrets_in(Copy(path, content, vault.defaults).text)


@lru_cache(maxsize=2000)
def _secrets_in_message(body: str, wording: Wording) -> tuple[str, ...]:
    """Each version of a conversation repeats all of the messages of the one before."""
    return wording.secrets_in(transcripts.unquoted(body))


def _called(loose: Mapping[str, set[str]]) -> list[str]:
    paths = sorted(path for path, secrets in loose.items() if secrets)
    more = f" and {len(paths) - 1:,} more" if paths[1:] else ""
    return [f"what look like passwords or account numbers, in {excerpt(path, 200)}{more}" for path in paths[:1]]


def _kind(vault: VaultFolder, path: str, content: bytes) -> _Delicate | None:
    if transcripts.id_of(path):
        owner, private = memory_file.owner_of(content, vault.defaults.owner), bool(_PRIVATE_TURN.search(content))
    else:
        memory = Copy(path, content, vault.defaults).memory
        owner, private = memory.owner, memory.private or bool(_MEANT_AS_PRIVATE.search(content))
    return _Delicate.OTHERS if not is_known(vault, owner) else _Delicate.PRIVATE if private else None
