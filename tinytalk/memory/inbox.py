"""Offers that nobody has answered yet, one file each in `inbox/`, and the ones that were turned down.

Git ignores them: an offer is not yet anything that the person chose to keep, and history would keep it for good.
"""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from tinytalk.domain.memory import Draft, Memory, Source, Status
from tinytalk.language.facts.statements import plain_statement
from tinytalk.language.sameness import gist
from tinytalk.language.statements import Statement
from tinytalk.language.words import terms
from tinytalk.memory.plan import copies_of
from tinytalk.text import excerpt
from tinytalk.vault.files import memory_file
from tinytalk.vault.files.disk import read_if_there, unwritable, write_atomically
from tinytalk.vault.files.layout import INBOX
from tinytalk.vault.vault import VaultFolder

_OFFERS, _DISMISSED = "offer-*.md", "dismissed"
_OF_ITS_MESSAGE = 400


class Inbox:
    def __init__(self, vault: VaultFolder) -> None:
        self._vault, self._folder = vault, vault.root / INBOX
        self._dismissed_for_now: set[str] = set()

    @property
    def unused(self) -> bool:
        """Nothing has ever been offered in this vault."""
        return not (self._folder / ".gitignore").exists()

    def waiting(self) -> list[Statement]:
        """Oldest first, without those that have since been saved in some other way."""
        offers = sorted(self._files().values(), key=lambda offer: offer.said.timestamp() if offer.said else 0)
        return self.not_yet_known(offers)

    def not_yet_known(self, statements: Sequence[Statement]) -> list[Statement]:
        """Those that are neither saved nor turned down."""
        if not statements:
            return []
        user, dismissed = self._vault.user, self._dismissed()
        memories = self._vault.snapshot.memories.values()
        known: list[Memory] = [m for m in memories if m.owner == user and m.status is not Status.SUPERSEDED]
        fresh = (each for each in statements if _digest(user, each.text) not in dismissed)
        return [each for each in fresh if not copies_of(each.text, known, each.said)]

    def add(self, statements: Sequence[Statement]) -> None:
        self.remove(each.text for each in statements)
        for at, each in enumerate(statements):
            assert each.said
            origin = excerpt(each.message, _OF_ITS_MESSAGE) if each.message.strip() != each.text else None
            draft = Draft(
                text=each.text, owner=self._vault.user, status=Status.PROPOSED, source=Source.INFERRED, origin=origin
            )
            name = f"offer-{each.said:%Y%m%d-%H%M%S}-{at:02}-{memory_file.random_ending()}.md"
            self._write(name, memory_file.render(draft, each.said, self._vault.wording))

    def remove(self, texts: Iterable[str]) -> None:
        gists = set(map(gist, texts))
        for file, offer in self._files().items() if gists else ():
            if gist(offer.text) in gists:
                try:
                    file.unlink(missing_ok=True)
                except OSError as error:
                    raise unwritable(file, error) from None

    def erase(self, texts: Sequence[str]) -> None:
        """For what is forgotten. Other offers from the same message no longer show that message."""
        self.remove(texts)
        words = [set(terms(text)) for text in texts]
        shown = (offer for offer in self._files().values() if offer.said and offer.message)
        self.add(
            [replace(o, message="") for o in shown if any(2 * len(w & set(terms(o.message))) > len(w) for w in words)]
        )

    def dismiss(self, texts: Sequence[str], *, lasting: bool = True) -> None:
        """Only digests are kept, so that the words leave the disk."""
        digests = {_digest(self._vault.user, text) for text in texts}
        if lasting:
            with self._vault.locked():
                self._write(_DISMISSED, "".join(f"{each}\n" for each in sorted(self._stored() | digests)).encode())
        self._dismissed_for_now |= digests
        self.remove(texts)

    def is_dismissed(self, text: str) -> bool:
        return _digest(self._vault.user, text) in self._dismissed()

    def _dismissed(self) -> set[str]:
        return self._stored() | self._dismissed_for_now

    def _stored(self) -> set[str]:
        """Vaults from before the inbox have theirs in the cache folder. The next dismissal carries them over."""
        folders = filter(None, (self._folder, self._vault.cache))
        return {line for folder in folders for line in _read(folder / _DISMISSED).decode(errors="replace").split()}

    def _files(self) -> dict[Path, Statement]:
        found = {}
        for file in sorted(self._folder.glob(_OFFERS)):
            offer, _ = memory_file.read_memory(f"{INBOX}/{file.name}", _read(file), self._vault.defaults)
            if offer and offer.owner == self._vault.user:
                found[file] = Statement(offer.text, offer.created, offer.origin or "")
        return found

    def _write(self, name: str, content: bytes) -> None:
        # The folder may be the person's own too, so only TinyTalk's files are ignored.
        rules = self._folder / ".gitignore"
        try:
            if _OFFERS.encode() not in (written := _read(rules)):
                write_atomically(
                    rules, written + f"\n{_OFFERS}\n{_DISMISSED}\n{'' if written else '.gitignore'}\n".encode()
                )
            write_atomically(self._folder / name, content)
        except OSError as error:
            raise unwritable(self._folder / name, error) from None


def _read(file: Path) -> bytes:
    try:
        return read_if_there(file) or b""
    except OSError:
        return b""


def _digest(user: str, text: str) -> str:
    return hashlib.sha256(f"{user}\n{plain_statement(text)}".encode(errors="replace")).hexdigest()[:24]
