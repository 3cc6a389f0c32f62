"""The application's end of the pipes to a worker process."""

import json
import re
import signal
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from itertools import chain, count
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import Any

from tinytalk.models.backend import ModelError
from tinytalk.models.child import start_child
from tinytalk.models.markers import Markers, cut

Line = dict[str, Any]

# llama.cpp's splitter recurses on each character of a run, and a long enough one overflows its stack.
_LONGEST_RUN = 4096
_KINDS = (r"\s", r"\d", r"[^\W\d_]", r"(?:[^\w\s]|_)")
_LONG_RUN = re.compile("|".join(f"(?<!{kind}){kind}{{{_LONGEST_RUN},}}+" for kind in _KINDS))
_CHARACTERS_REMEMBERED = 1_000_000
_SECONDS_TO_START, _SLOWEST_BYTES_A_SECOND = 120, 20_000_000


@dataclass(frozen=True, kw_only=True)
class Load:
    path: str
    vocabulary_only: bool = False
    window: int | None = None
    slots: int = 1
    threads: int = 1
    batch: int | None = None
    flash_attention: bool | None = None
    guess: bool = True
    """Whether to guess a reply's next tokens where it repeats the prompt."""
    sampling: dict[str, float] = field(default_factory=dict)


class _Process:
    def __init__(self, name: str) -> None:
        self._name = name
        self.child = start_child("tinytalk.models.llama.worker")
        self._listeners: dict[int, SimpleQueue[Line]] = {}
        self._ids, self._writing = count(), Lock()
        self._last_words: deque[bytes] = deque(maxlen=1)
        self.epitaph: str | None = None
        self._log = Thread(target=self._last_words.extend, args=[self.child.stderr], daemon=True)
        self._log.start()
        self._reader = Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        assert self.child.stdout and self.child.stderr and self.child.stdin
        for raw in self.child.stdout:
            with suppress(ValueError, KeyError):
                line = json.loads(raw)
                self._listeners[line["id"]].put(line)
        code = self.child.wait()
        self._log.join()
        cause = (signal.strsignal(-code) or "killed").lower() if code < 0 else f"exit status {code}"
        said = "".join(f": {words.decode(errors='replace').strip()[:300]}" for words in self._last_words)
        self.epitaph = self.epitaph or (
            f"The process that runs {self._name} died ({cause}{said}). It starts again with the next message; "
            "if memory ran out, pick a smaller model or --window."
        )
        for listener in list(self._listeners.values()):
            listener.put({"error": self.epitaph})
        for pipe in (self.child.stdin, self.child.stdout, self.child.stderr):
            with suppress(OSError):
                pipe.close()

    def tell(self, order: Line) -> None:
        assert self.child.stdin
        data = json.dumps({"id": -1, **order}).encode() + b"\n"
        # A broken pipe is reported by the reader, which knows why.
        with self._writing, suppress(OSError, ValueError):
            self.child.stdin.write(data)
            self.child.stdin.flush()

    @contextmanager
    def conversation(self, order: Line) -> Iterator[SimpleQueue[Line]]:
        id, answers = next(self._ids), SimpleQueue[Line]()
        self._listeners[id] = answers
        try:
            if self.epitaph:
                raise ModelError(self.epitaph)
            self.tell({**order, "id": id})
            yield answers
        finally:
            del self._listeners[id]
            if order["do"] == "reply":
                self.tell({"do": "stop", "id": id})

    def ask(self, order: Line, seconds: float | None = None) -> Line:
        with self.conversation(order) as answers:
            try:
                return checked(answers.get(timeout=seconds))
            except Empty:
                raise ModelError(
                    f"it was not ready after {seconds:,.0f} s, and was stopped. Free some memory, move the file to a "
                    "faster disk, or pick a smaller model."
                ) from None

    def end(self) -> None:
        self.epitaph = f"{self._name} was closed."
        self.child.kill()
        self._reader.join()


def checked(line: Line) -> Line:
    if "error" in line:
        raise ModelError(line["error"])
    return line


class WorkerClient:
    """Starts the worker, and starts it again after it dies."""

    def __init__(self, name: str, load: Load) -> None:
        self._name, self._load = name, load
        self._starting, self._closed = Lock(), False
        self._tokens: dict[str, list[int]] = {}
        self._remembered = 0
        self._process, self.facts = self._start()
        self.markers = Markers(self.facts["markers"])
        self._deaths: list[str] = []

    def _start(self) -> tuple[_Process, Line]:
        seconds: float = _SECONDS_TO_START
        with suppress(OSError):
            seconds += Path(self._load.path).stat().st_size / _SLOWEST_BYTES_A_SECOND
        process = _Process(self._name)
        try:
            return process, process.ask({"do": "load", **asdict(self._load)}, seconds)
        except BaseException as error:
            process.end()
            if isinstance(error, ModelError):
                raise ModelError(f"{self._load.path} could not be loaded: {error}") from None
            raise

    @property
    def alive(self) -> bool:
        return not self._process.epitaph and self._process.child.poll() is None

    @property
    def pid(self) -> int:
        return self._process.child.pid

    def process(self) -> _Process:
        with self._starting:
            if self._closed:
                raise ModelError(f"{self._name} was closed.")
            if not self.alive:
                self._process, _ = self._start()
                self._deaths = [f"The process that runs {self._name} had died, and was started again."]
            return self._process

    def tell_if_alive(self, order: Line) -> None:
        self._process.tell(order)

    def take_warnings(self) -> list[str]:
        deaths, self._deaths = self._deaths, []
        return deaths

    def tokenize(self, text: str, wedge: str | None = None) -> list[int]:
        """Tokens never span a marker, so the text between two is asked for once. Nor do they span `wedge`."""
        parts = text.split(wedge) if wedge else [text]
        pieces = [piece for part in parts for piece in cut(part, self._cuts(part)) if piece]
        known = self._tokens
        if new := [piece for piece in dict.fromkeys(pieces) if piece not in known]:
            known.update(zip(new, self.process().ask({"do": "tokenize", "texts": new})["tokens"], strict=True))
            self._remembered += sum(map(len, new))
            if self._remembered > _CHARACTERS_REMEMBERED:
                self.forget_tokens()
        return list(chain.from_iterable(known[piece] for piece in pieces))

    def _cuts(self, text: str) -> list[int]:
        runs = _LONG_RUN.finditer(text) if len(text) >= _LONGEST_RUN else ()
        inside = [n for run in runs for n in range(run.start() + _LONGEST_RUN, run.end(), _LONGEST_RUN)]
        markers = self.markers.starts(text)
        # A run is not cut within a marker's length of a marker, where the cut could split it.
        near = {(start + reach) // 64 for start in markers for reach in (0, 64)} if inside else set()
        return sorted({*markers, *(n for n in inside if n // 64 not in near)})

    def forget_tokens(self) -> None:
        self._tokens, self._remembered = {}, 0

    def close(self) -> None:
        with self._starting:
            self._closed = True
            self._process.end()
