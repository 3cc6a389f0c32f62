"""The chat model, loaded once, when first needed or ahead of need."""

import threading
from collections.abc import Callable

from tinytalk.errors import TinyTalkError
from tinytalk.models.backend import ChatModel, ModelError, ModelInfo
from tinytalk.progress import Notice, Report, ignore
from tinytalk.settings import Settings


class ModelLoader:
    def __init__(self, settings: Settings, on_load: Callable[[ChatModel], None] = ignore) -> None:
        self._settings, self._on_load = settings, on_load
        self.loaded: ChatModel | None = None
        self._closed = False
        self._loading_model = threading.RLock()
        self._told_of: set[str] = set()

    @property
    def info(self) -> ModelInfo | None:
        return self.loaded.info if self.loaded else None

    def model(self, report: Report = ignore) -> ChatModel:
        """After a failure, the next call tries again."""
        if self.loaded:
            return self.loaded
        with self._loading_model:
            return self.loaded or self.switch(self._settings.model, report)

    def switch(self, spec: str | ChatModel | None, report: Report = ignore) -> ChatModel:
        """The model in use stays until the new one has loaded."""
        from tinytalk.models.chat import open_model

        with self._loading_model:
            if spec is None or isinstance(spec, str):
                window, threads = self._settings.window_for(spec), self._settings.threads
                spec = open_model(spec, window=window, threads=threads, think=self._settings.think, report=report)
            if self._closed:
                spec.close()
                raise ModelError("TinyTalk was closed while the model was loading.")
            if host := spec.info.remote_host:
                report(Notice(remote_warning(host)))
            self._on_load(spec)
            old, self.loaded = self.loaded, spec
        if old and old is not spec:
            old.close()
        return spec

    def forget(self) -> None:
        if self.loaded:
            try:
                self.loaded.forget()
            except TinyTalkError:
                # A model that is gone holds nothing.
                return

    def warnings_before_sending(self, model: ChatModel) -> tuple[str, ...]:
        """The first prompt that leaves for each other machine says so."""
        host = model.info.remote_host
        if not host or host in self._told_of:
            return ()
        self._told_of.add(host)
        return (remote_warning(host),)

    def close(self) -> None:
        self._closed = True
        model, self.loaded = self.loaded, None
        if model:
            model.close()


def remote_warning(host: str) -> str:
    return f"This model runs on {host}, not on this machine. Your messages and the memories sent with them go there."
