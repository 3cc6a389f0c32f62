"""What happens behind the first frame: the vault opens, a model loads, the index is built, the files are watched."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING

from tinytalk.errors import TinyTalkError
from tinytalk.models import catalogue
from tinytalk.progress import Report, Step
from tinytalk.settings import store_setting
from tinytalk.tui.chat.outbox import Outbox
from tinytalk.tui.chat.panes import ChatPanes
from tinytalk.tui.jobs import JobFailed, cause_of
from tinytalk.tui.session_bridge import Progressed, SessionBridge

if TYPE_CHECKING:
    from tinytalk.chat.session import Session
    from tinytalk.domain.memory import Fault
    from tinytalk.tui.screens.models import ModelPicker

_MOST_FAULTS_NAMED = 5


class Startup:
    def __init__(
        self, chat: ChatPanes, outbox: Outbox, link: SessionBridge, warnings: Sequence[str], *, resume_last: bool
    ) -> None:
        self._chat = chat
        self._outbox = outbox
        self._link = link
        self._warnings = warnings
        self._resume_last = resume_last
        self._loads = 0
        self._faults: set[str] = set()
        self.finished = asyncio.Event()
        """Set once the model and the index are ready, or have failed."""

    async def run(self) -> None:
        chat, link = self._chat, self._link
        for warning in self._warnings:
            chat.transcript.warn(warning)
        chat.app.post_message(Progressed("model", Step("Opening the vault")))
        if not await self._attempt(link.open()):
            chat.app.post_message(Progressed("model", None))
            self._outbox.hold(False)
            self.finished.set()
            return
        if self._resume_last and not await self._attempt(link.change(_resume_latest)):
            chat.transcript.tell("This is a new conversation instead.")
        await chat.redraw(keep_notices=True)
        self._outbox.open()
        self._spawn(link.watch)
        self._spawn(link.ring)

        chosen = await self._first_choice()
        await asyncio.gather(
            self.switch_model(chosen) if chosen else self._load(_load_everything),
            self._attempt(link.prepare("index", lambda session, report: session.memory.index(report))),
        )
        chat.show_setting()
        await self._attempt(link.prepare("index", lambda session, report: session.memory.index_conversations(report)))
        self.finished.set()

    async def _first_choice(self) -> str | None:
        """With no model named and none on this machine, ask before downloading gigabytes, unless typing has begun."""
        if self._link.settings.model or any(
            m.fetched for m in await self._link.read(lambda _: catalogue.list_models())
        ):
            return None
        if self._chat.composer.text.strip() or self._outbox.queued or self._chat.app.screen is not self._chat:
            return None
        self._chat.app.post_message(Progressed("model", None))
        choice: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()

        def choose(spec: str | None) -> None:
            if not choice.done():
                choice.set_result(spec)

        self._chat.app.push_screen(_picker_class()(self._link, choose, first_run=True), lambda _: choose(None))
        return await choice

    def open_picker(self) -> None:
        picker = _picker_class()(self._link, lambda spec: self._spawn(lambda: self.switch_model(spec)))
        self._chat.app.push_screen(picker)

    async def switch_model(self, spec: str) -> None:
        def switch(session: Session, report: Report) -> None:
            session.switch_model(spec, report)

        self._outbox.hold(True)
        await self._outbox.pause()
        if self._link.opened.models.info is None:
            self._chat.app.sub_title = catalogue.display_name(spec)
        switched = await self._load(switch)
        if isinstance(picker := self._chat.app.screen, _picker_class()):
            picker.dismiss()
        if switched and (info := self._link.opened.models.info):
            self._chat.transcript.tell(f"The model is {info.name}. The budget is now out of {info.window:,} tokens.")
            await self._attempt(self._link.read(lambda _: store_setting("model", spec)))

    async def _load(self, load: Callable[[Session, Report], None]) -> bool:
        self._loads += 1
        self._chat.app.post_message(Progressed("model", Step("Loading the model")))
        loaded = await self._attempt(self._link.prepare("model", load))
        if self._link.opened.models.info is None:
            self._chat.transcript.tell("Saving, lookups and commands work without a model. F4 chooses another.")
            self._chat.app.sub_title = f"{self._chat.app.sub_title.removesuffix(' (not loaded)')} (not loaded)"
        self._chat.show_setting()
        self._chat.hand_over_draft()
        self._loads -= 1
        self._outbox.hold(self._loads > 0)
        return loaded

    def files_changed(self) -> None:
        self._spawn(self._name_new_faults)

    async def _name_new_faults(self) -> None:
        faults = {str(fault) for fault in await self._link.read(_current_faults)}
        new, self._faults = sorted(faults - self._faults), faults
        for fault in new[:_MOST_FAULTS_NAMED]:
            self._chat.transcript.warn(fault)
        if len(new) > _MOST_FAULTS_NAMED:
            self._chat.transcript.warn(f"{len(new) - _MOST_FAULTS_NAMED:,} more; `tinytalk check` lists them all.")

    def _spawn(self, work: Callable[[], Awaitable[object]]) -> None:
        async def attempt() -> None:
            await self._attempt(work())

        self._chat.run_worker(attempt, name="startup")  # type: ignore[arg-type]

    async def _attempt(self, work: Awaitable[object]) -> bool:
        try:
            await work
        except Exception as error:
            self._chat.app.post_message(JobFailed(cause_of(error)))
            return False
        return True


def _resume_latest(session: Session) -> None:
    if not (conversations := session.conversations.listing()):
        raise TinyTalkError("There is no conversation to continue.")
    session.resume(conversations[0].id)


def _current_faults(session: Session) -> list[Fault]:
    session.memory.scan()
    return session.memory.faults()


def _picker_class() -> type[ModelPicker]:
    from tinytalk.tui.screens.models import ModelPicker

    return ModelPicker


def _load_everything(session: Session, report: Report) -> None:
    session.memory.ready_retriever(report)
    session.load_model(report)
