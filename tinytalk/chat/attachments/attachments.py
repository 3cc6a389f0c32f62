"""The files that are attached to a conversation, and the offer to attach one that a message names."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event

from tinytalk.chat.attachments import paths, placing, summary
from tinytalk.chat.attachments.attachment import Attachment, stamp_of
from tinytalk.domain.verdict import STANDING
from tinytalk.errors import TinyTalkError
from tinytalk.language.intents.files import agrees, asks_about_the_whole, mentions
from tinytalk.models.backend import ChatModel, Embedder
from tinytalk.progress import Report
from tinytalk.prompt.attached import Attached, Seen
from tinytalk.prompt.page import Page
from tinytalk.text import excerpt

MOST_FILES = 20
_KEPT_BY_THE_VAULT = ("memories", "conversations", "inbox", ".tinytalk", ".git")


@dataclass(frozen=True)
class _Waiting:
    message: str
    files: tuple[Path, ...]


class Attachments:
    def __init__(self, vault_root: Path, *, reachable: bool = True) -> None:
        """Unless the files are `reachable` for whoever is speaking, no message is looked at for their names."""
        self._vault, self._reachable = vault_root, reachable
        self.files: tuple[Attachment, ...] = ()
        self.one_message_only = False
        """There will be no next message, in which to take up an offer."""
        self._waiting: _Waiting | None = None
        self._offered: set[Path] = set()
        self._notices: list[str] = []
        self._room = 0
        """The tokens that the last page had for files."""

    def __bool__(self) -> bool:
        return bool(self.files)

    def attach(self, wanted: Sequence[Path]) -> list[Attachment]:
        """All of them, or none."""
        places = list(dict.fromkeys(map(self._checked, wanted)))
        kept = [file for file in self.files if file.path not in places]
        if len(kept) + len(places) > MOST_FILES:
            raise TinyTalkError(f"A conversation takes at most {MOST_FILES} files. /ingest takes a whole folder.")
        new = [Attachment(place) for place in places]
        self.files = (*kept, *new)
        return new

    def detach(self, name: str = "") -> list[Attachment]:
        """The files that a name or a path means, or else all."""
        meant = {path.absolute() for path in paths.typed_paths(name)} if name else set()
        gone = [f for f in self.files if not name or f.path in meant or f.path.name in {path.name for path in meant}]
        gone = [file for file in gone if file.path in meant] or gone
        partly = [file for file in self.files if name.casefold() in file.path.name.casefold()]
        gone = gone or (partly if len(partly) == 1 else [])
        self.files = tuple(file for file in self.files if file not in gone)
        return gone

    def restore(self, seen: Sequence[Seen]) -> None:
        """Attach again what a resumed conversation last had."""
        for one in seen:
            try:
                self.attach([Path(one.path)])
                self._notices.append(f"{one.name} is attached again, as it is on disk now. /detach removes it.")
            except TinyTalkError as error:
                self._notices.append(f"{one.name} is no longer attached. {error}")

    def take_notices(self) -> list[str]:
        notices, self._notices = self._notices, []
        return notices

    def read_into(self, text: str) -> str:
        """What a message comes to: a dropped path is /attach, and a yes to an offer is the message that waited."""
        self._reread_edited()
        waiting, self._waiting = self._waiting, None
        if waiting and (agrees(text) or text.strip().lower() == "/attach"):
            self._notices += [f"Attached {excerpt(file.path.name)}." for file in self.attach(waiting.files)]
            return waiting.message
        if self._reachable and (dropped := paths.dropped_paths(text)):
            return f"/attach {shlex.join(map(str, dropped))}"
        return text

    def offer(self, text: str) -> str | None:
        """In place of an answer that the model would have to invent. Each file is offered once."""
        attached = {file.path.name for file in self.files}
        named = [(path, one) for one in mentions(text) if self._reachable for path in paths.typed_paths(one.name)[:1]]
        found = {
            path.absolute(): one
            for path, one in named
            if path.name not in attached and path.absolute() not in self._offered and paths.is_file(path)
        }
        if not found:
            return None
        self._offered.update(found)
        names, it = " and ".join(excerpt(path.name) for path in found), "it" if len(found) == 1 else "them"
        typed = [shlex.quote(one.name) for one in found.values()]
        how = " ".join(f"--attach {name}" for name in typed) if self.one_message_only else f"/attach {' '.join(typed)}"
        if not any(one.for_its_contents for one in found.values()):
            self._notices.append(f"The model cannot see {names}. {how} shows {it}.")
            return None
        if self.one_message_only:
            raise TinyTalkError(f"The model cannot see {names}, and would have to guess. Add {how}.")
        self._waiting = _Waiting(text, tuple(found))
        return (
            f"The model cannot see {names}, and would have to guess. Attach {it}? "
            f"Say yes ({how}), or send the message again to go on without."
        )

    def placed(
        self, page: Page, model: ChatModel, reserve: int, embedder: Embedder | None = None
    ) -> tuple[Attached, ...]:
        """What goes on this page, beside its parts that are never dropped. With no message, only whole files."""
        if not self.files:
            return ()
        required = replace(page, verdicts=tuple(v for v in page.verdicts if v.reason in STANDING), history=())
        self._room = model.info.window - reserve - model.render(required.messages()).tokens
        before = page.history[-1].message if page.history else ""
        return placing.place(self.files, page.message, before, self._room, model, embedder)

    def summarise_for(self, text: str, model: ChatModel, report: Report, stop: Event | None) -> bool:
        """Once its page is prepared: if a message is about the whole of a long file, have the model read each part.

        True when the page is to be prepared again.
        """
        if not self.files or not asks_about_the_whole(text):
            return False
        whole = placing.whole_ones(self.files, self._room, model)
        share = placing.left_for_each(self.files, whole, self._room, model)
        for file in self.files:
            if file not in whole:
                summary.summarise(file, share, model, report, stop)
        return len(whole) < len(self.files)

    def _checked(self, path: Path) -> Path:
        place, kept = path.absolute(), [(self._vault / own).resolve() for own in _KEPT_BY_THE_VAULT]
        if paths.is_file(place) and any(map(place.resolve().is_relative_to, kept)):
            raise TinyTalkError(
                f"{path} is part of the vault, where owners and scopes decide what the model sees. "
                "/use hands it a memory, and /recall searches conversations."
            )
        return place

    def _reread_edited(self) -> None:
        files = []
        for file in self.files:
            if (stamp := stamp_of(file.path)) != file.stamp:
                name = excerpt(file.path.name)
                try:
                    fresh = Attachment(self._checked(file.path))
                    if fresh.text != file.text:
                        file = fresh
                        self._notices.append(f"{name} has changed, and was read again.")
                except TinyTalkError as error:
                    self._notices.append(f"{name} stays attached as it was last read. {error}")
                file.stamp = stamp
            files.append(file)
        self.files = tuple(files)
