"""The process that runs llama.cpp, which writes to the terminal and can abort. It speaks JSON lines on its pipes."""

import json
import os
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from threading import Lock
from typing import TYPE_CHECKING, Any

from tinytalk.models.backend import ModelError
from tinytalk.models.child import end_with_parent
from tinytalk.models.llama import machine

if TYPE_CHECKING:
    from tinytalk.models.llama.scheduler import Scheduler
    from tinytalk.models.llama.weights import Weights


class _Worker:
    def __init__(self) -> None:
        self._out, self._sending = os.fdopen(os.dup(1), "wb"), Lock()
        os.dup2(2, 1)
        self._inbox: SimpleQueue[dict[str, Any]] = SimpleQueue()
        self._weights: Weights
        self._scheduler: Scheduler | None = None

    def send(self, line: dict[str, Any]) -> None:
        with self._sending:
            self._out.write(json.dumps(line).encode() + b"\n")
            self._out.flush()

    def receive(self, line: bytes) -> None:
        """Runs beside the model's thread, so that counting tokens never waits for a pass."""
        order = json.loads(line)
        if order["do"] == "tokenize":
            self.send({"id": order["id"], "tokens": [self._weights.tokenize(text) for text in order["texts"]]})
        elif self._scheduler:
            self._scheduler.submit(order)
        else:
            self._inbox.put(order)

    def run(self) -> None:
        # Before a thread waits on the pipe. A failure comes again in `_serve`, which has an order to answer with it.
        with suppress(ImportError, OSError, RuntimeError):
            import_module("tinytalk.models.llama.scheduler")
        end_with_parent(self.receive)
        order = self._inbox.get()
        try:
            self._serve(order)
        except ModelError as error:
            self.send({"id": order["id"], "error": str(error)})

    def _serve(self, order: dict[str, Any]) -> None:
        path = Path(order["path"])
        try:
            from tinytalk.models.llama.context import Context
            from tinytalk.models.llama.scheduler import Scheduler
            from tinytalk.models.llama.weights import Weights
        except (ImportError, OSError, RuntimeError) as error:
            raise ModelError(f"llama-cpp-python did not load: {error}. Install it again.") from None
        try:
            weights = self._weights = Weights(str(path), vocabulary_only=order["vocabulary_only"])
        except ModelError as cause:
            raise ModelError(
                f"{cause}. The file is cut short, damaged, or of a kind that this llama.cpp does not know. "
                "Delete it and fetch it again, or pick another model."
            ) from None
        weights.sampling = order["sampling"]
        if order["vocabulary_only"]:
            self.send({"id": order["id"], **weights.describe()})
            while True:
                self._inbox.get()

        window, slots = machine.fit_cache(
            order["window"], order["slots"], weights.trained_window, weights.cache_bytes_per_token, path.stat().st_size
        )
        flash = weights.on_gpu if order["flash_attention"] is None else order["flash_attention"]
        context = Context(weights, window=window, slots=slots, threads=order["threads"], flash_attention=flash)
        cores = machine.FreeCores(order["threads"])
        self._scheduler = Scheduler(weights, context, self.send, cores, batch=order["batch"], guess=order["guess"])
        sizes = {
            "window": window,
            "slots": slots,
            "trained": weights.trained_window,
            "can_go_back": context.can_go_back,
        }
        self.send({"id": order["id"], **weights.describe(), **sizes, "gpu_refused": weights.gpu_refused})
        self._scheduler.run()


if __name__ == "__main__":
    _Worker().run()
