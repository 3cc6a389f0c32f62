"""Having the model read the next prompt before it is sent: its opening while the person reads, then their draft."""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import replace

from tinytalk.chat import answering
from tinytalk.chat.answering import Scene
from tinytalk.chat.loader import ModelLoader
from tinytalk.errors import TinyTalkError
from tinytalk.memory.service import MemoryService
from tinytalk.models.backend import ChatModel, OwnsCache
from tinytalk.progress import ignore
from tinytalk.prompt.budget import reserve_for
from tinytalk.prompt.fitting import fit
from tinytalk.prompt.page import Page

_LONGEST_DRAFT = 20_000
_PAUSE_IN_A_WORD_S = 0.25


def next_page(scene: Scene, memory: MemoryService, model: ChatModel) -> Page:
    """The next page, as far as it is known without its message."""
    snapshot, audience = memory.snapshot, replace(scene.audience, granted=frozenset())
    standing = memory.retriever.standing(snapshot, audience)
    page = Page(soul=snapshot.soul, verdicts=standing, history=scene.history, today=audience.now, message="")
    page, reserve = replace(page, instructions=scene.instructions), reserve_for(model.info.window, scene.max_reply)
    if scene.attachments:
        page = replace(page, attached=scene.attachments.placed(page, model, reserve, memory.retriever.static))
    return fit(page, model, model.info.window, reserve).page


def read_ahead(scene: Scene, memory: MemoryService, models: ModelLoader, draft: str = "") -> None:
    """Only a model in this application's own process reads a draft: a server may log it, or be a tunnel."""
    model = models.loaded
    # A client's tools open the prompt, so a page without them would only push them out of the server's cache.
    if model is None or scene.tools or model.info.remote_host or memory.vault.soul_fault:
        return
    # The next real turn meets any trouble again, and says so.
    with suppress(TinyTalkError):
        if not draft:
            _read_opening(next_page(scene, memory, model), model)
        elif isinstance(model, OwnsCache):
            ready = answering.prepare(draft, scene, memory, models, ignore)
            if not ready.turn.private:
                model.read_draft(ready.prompt, draft)


def _read_opening(page: Page, model: ChatModel) -> None:
    if isinstance(model, OwnsCache):
        model.read_start(page.lead())
    else:
        model.read_ahead(page.opening())


class Drafts:
    """Hands the latest draft to `read`, on a thread of its own and between turns. Earlier ones are passed over."""

    def __init__(self, between_turns: AbstractContextManager[object], read: Callable[[str], None]) -> None:
        self._between_turns, self._read = between_turns, read
        self._changed = threading.Condition()
        self._latest = ""
        self._due: float | None = None
        self._thread: threading.Thread | None = None
        self._closed, self._reading = False, threading.Lock()

    def put(self, text: str) -> None:
        """Returns at once. Half a word finds the wrong memories, so a letter waits a moment for the next."""
        with self._changed:
            in_a_word = text[-1:].isalnum() and abs(len(text) - len(self._latest)) == 1
            self._latest = text
            if self._closed or not text.strip() or text.lstrip().startswith("/") or len(text) > _LONGEST_DRAFT:
                self._due = None
                return
            self._due = min(self._due or float("inf"), time.monotonic() + _PAUSE_IN_A_WORD_S * in_a_word)
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name="drafts", daemon=True)
                self._thread.start()
            self._changed.notify()

    def clear(self) -> None:
        self.put("")

    def close(self) -> None:
        """Waits for a draft that is being read, since what it reads from is about to close."""
        with self._reading, self._changed:
            self._closed, self._latest, self._due = True, "", None
            self._changed.notify()

    def _run(self) -> None:
        while self._wait():
            with self._between_turns, self._reading:
                with self._changed:
                    text, due, self._due = self._latest, self._due, None
                if due is not None:
                    with suppress(TinyTalkError):
                        self._read(text.rstrip().encode(errors="replace").decode())

    def _wait(self) -> bool:
        with self._changed:
            while not self._closed and (self._due is None or self._due > time.monotonic()):
                self._changed.wait(None if self._due is None else self._due - time.monotonic())
            return not self._closed
