"""Having the model read what the next prompt will open with, while the person reads and types."""

from dataclasses import replace

from tinytalk.chat.answering import Scene
from tinytalk.chat.loader import ModelLoader
from tinytalk.errors import TinyTalkError
from tinytalk.memory.service import MemoryService
from tinytalk.prompt.budget import reserve_for
from tinytalk.prompt.fitting import fit
from tinytalk.prompt.page import Page


def read_ahead(scene: Scene, memory: MemoryService, models: ModelLoader) -> None:
    model, snapshot = models.loaded, memory.snapshot
    if model is None or model.info.remote_host or memory.vault.soul_fault:
        return
    audience = replace(scene.audience, granted=frozenset())
    standing = memory.retriever.standing(snapshot, audience)
    page = Page(soul=snapshot.soul, verdicts=standing, history=scene.history, today=audience.now, message="")
    window = model.info.window
    try:
        fitted = fit(page, model, window, reserve_for(window, scene.max_reply))
        model.read_ahead(fitted.page.opening())
    except TinyTalkError:
        # The next real turn meets the same trouble, and says so.
        return
