"""The chat model and the embedders, each loaded once, when first needed or ahead of need."""

import threading

from tinytalk.errors import TinyTalkError
from tinytalk.models import embedders
from tinytalk.models.backend import ChatModel, ModelError
from tinytalk.progress import Notice, Report, ignore
from tinytalk.retrieve.retriever import Retriever
from tinytalk.settings import Settings
from tinytalk.vault.vault import Vault


class Engines:
    def __init__(self, settings: Settings, vault: Vault) -> None:
        self._settings = settings
        self.retriever = Retriever(
            vault.cache,
            second_step=settings.second_step,
            project_dir=settings.project_dir,
            notes_dir=settings.notes,
            threads=settings.threads,
        )
        self.loaded: ChatModel | None = None
        self._embedders_loaded = self._closed = False
        self._loading_embedders, self._loading_model = threading.Lock(), threading.RLock()

    def ready_retriever(self, report: Report = ignore) -> Retriever:
        with self._loading_embedders:
            if not self._embedders_loaded:
                self.retriever.load(report)
                self._embedders_loaded = True
        return self.retriever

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
                spec = open_model(spec, window=window, threads=threads, report=report)
            if self._closed:
                spec.close()
                raise ModelError("TinyTalk was closed while the model was loading.")
            if host := spec.info.remote_host:
                report(Notice(remote_warning(host)))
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

    @property
    def substitutions(self) -> tuple[str, ...]:
        found = (self.loaded and self.loaded.info.substitution, self.retriever.static and embedders.substitution())
        return tuple(text for text in found if isinstance(text, str))

    def close(self) -> None:
        self._closed = True
        self.retriever.close()
        model, self.loaded = self.loaded, None
        if model:
            model.close()


def remote_warning(host: str) -> str:
    return f"This model runs on {host}, not on this machine. Your messages and the memories sent with them go there."
