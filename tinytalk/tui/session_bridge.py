"""The interface's one way to the Session, whose methods all block."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any, TypeVar

from textual.message import Message
from textual.signal import Signal

from tinytalk.errors import TinyTalkError
from tinytalk.progress import Notice, Report, Step
from tinytalk.settings import Settings
from tinytalk.tui.jobs import Abandoned, Lane

if TYPE_CHECKING:
    from textual.app import App

    from tinytalk.chat.session import Session

_T = TypeVar("_T")
_SECONDS_BETWEEN_STEPS = 0.2
_SECONDS_TO_FINISH_A_CHANGE = 3.0
_SECONDS_TO_NOTICE_CLOSING = 0.2


@dataclass
class Progressed(Message):
    """`step` is None when the job has ended."""

    job: str
    step: Step | None


@dataclass
class Announced(Message):
    text: str


@dataclass
class Rang(Message):
    text: str


class FilesChanged(Message):
    """A memory, an offer or the soul changed on disk."""


@dataclass
class CommandAsked(Message):
    """A key on some screen stands for this slash command."""

    text: str


class SessionBridge:
    def __init__(self, app: App[Any], settings: Settings) -> None:
        self.settings = settings
        self.session: Session | None = None
        self.steps: dict[str, Step] = {}
        self.progressed: Signal[None] = Signal(app, "progressed")
        self.vault_changed: Signal[None] = Signal(app, "vault-changed")
        self._app = app
        self._closing = Event()
        self._lanes = {name: Lane(name) for name in ("change", "read", "model", "index", "watch", "ring")}

    @property
    def opened(self) -> Session:
        if self.session is None:
            raise TinyTalkError("The vault is not open. The chat says why if it could not be opened.")
        return self.session

    async def open(self) -> Session:
        def open_session() -> None:
            from tinytalk.chat.session import Session

            self.session = Session(self.settings)

        await self._lanes["change"].run(open_session)
        return self.opened

    async def change(self, call: Callable[[Session], _T]) -> _T:
        """After every earlier change, and even if the screen that asked for it closes meanwhile."""
        return await asyncio.shield(self._lanes["change"].run(lambda: call(self.opened)))

    async def read(self, call: Callable[[Session], _T]) -> _T:
        """Beside a reply that is being written."""
        return await self._lanes["read"].run(lambda: call(self.opened))

    async def survey(self, call: Callable[[Session], _T]) -> _T:
        """A slow look at the whole vault, once it is indexed. Other reads do not wait for it."""
        return await self._lanes["index"].run(lambda: call(self.opened))

    async def prepare(self, job: str, call: Callable[[Session, Report], object]) -> None:
        """Slow work that shows its progress: "model" or "index"."""
        try:
            await self._lanes[job].run(lambda: call(self.opened, self._reporter(job)))
        finally:
            self._app.post_message(Progressed(job, None))

    async def watch(self) -> None:
        """Report edits made by other programs, until the app closes."""
        root = self.opened.vault.root.resolve()

        def matters(_: object, name: str) -> bool:
            path = Path(name)
            return path == root / "soul.md" or any(
                path.is_relative_to(root / name) for name in ("memories", "pages", "inbox")
            )

        def follow() -> None:
            import watchfiles

            try:
                for _ in watchfiles.watch(root, watch_filter=matters, stop_event=self._closing, step=100):
                    self._app.post_message(FilesChanged())
            except (OSError, RuntimeError) as error:
                raise TinyTalkError(
                    f"The vault cannot be watched ({error}). Edits by other programs still count from the next message."
                ) from None

        await self._lanes["watch"].run(follow)

    async def ring(self) -> None:
        """Report each reminder as it comes due, until the app closes."""

        def follow() -> None:
            from tinytalk.chat.ringing import keep_ringing

            keep_ringing(
                self.opened.memory, lambda text: self._app.post_message(Rang(text)), self._closing, private=True
            )

        await self._lanes["ring"].run(follow)

    def close(self) -> bool:
        """False when some work is still running, and has been left behind."""
        self._closing.set()
        for lane in self._lanes.values():
            lane.close()
        self._lanes["change"].ended(within=_SECONDS_TO_FINISH_A_CHANGE)
        ended = [lane.ended(within=_SECONDS_TO_NOTICE_CLOSING) for lane in self._lanes.values()]
        if self.session is not None:
            self.session.close()
        return all(ended)

    def give_up_if_closing(self) -> None:
        """For slow work to call as it reports, since a download has no other way to be stopped."""
        if self._closing.is_set():
            raise Abandoned

    def _reporter(self, job: str) -> Report:
        shown_label, shown_at = "", 0.0

        def report(news: Step | Notice) -> None:
            nonlocal shown_label, shown_at
            self.give_up_if_closing()
            if isinstance(news, Notice):
                self._app.post_message(Announced(news.text))
            elif news.label != shown_label or time.monotonic() - shown_at > _SECONDS_BETWEEN_STEPS:
                shown_label, shown_at = news.label, time.monotonic()
                self._app.post_message(Progressed(job, news))

        return report
