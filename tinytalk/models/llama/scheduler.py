"""The worker's loop: replies first, reading ahead when there are none, and a look at the inbox between passes."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event
from typing import Any

from tinytalk.models.backend import ModelError
from tinytalk.models.continuing import NO_ROOM_TO_GO_ON
from tinytalk.models.llama import warm
from tinytalk.models.llama.context import LARGEST_BATCH, Context, Portion
from tinytalk.models.llama.machine import FreeCores
from tinytalk.models.llama.reply_writer import ReplyWriter
from tinytalk.models.llama.reuse import Run, runs_to_keep, shared_length
from tinytalk.models.llama.sampler import Sampler
from tinytalk.models.llama.seam import Seam, spell
from tinytalk.models.llama.weights import Weights

Line = dict[str, Any]

# The length of a pass bounds how long a stop waits, and how much reading ahead is lost when it is abandoned.
_PASS_SECONDS, _SMALLEST_PASS = 1.0, 64
_AHEAD_PASS_SECONDS, _SMALLEST_AHEAD_PASS = 0.15, 16
_SECONDS_BETWEEN_LOOKS_AT_LOAD = 1.0


@dataclass
class _Job:
    order: Line
    tokens: list[int]
    """What the slot is to hold. A reply adds to them."""
    cached: int
    writer: ReplyWriter | None


class Scheduler:
    def __init__(
        self,
        weights: Weights,
        context: Context,
        send: Callable[[Line], None],
        cores: FreeCores,
        *,
        batch: int | None,
        guess: bool,
    ) -> None:
        self._weights, self._context, self._send, self._cores, self._batch = weights, context, send, cores, batch
        self._guess = guess and context.can_go_back
        self._inbox: SimpleQueue[Line] = SimpleQueue()
        self._waiting: deque[Line] = deque()
        self._running: dict[int, _Job] = {}
        self._systems: list[str | None] = [None] * len(context.held)
        self._tokens_per_second = 0.0
        self._saved: Path | None = None
        self._predicted: tuple[int, range] | None = None
        """The slot and the row of the prediction that follows a whole draft, until anything else is done."""
        self._pass_ahead: tuple[list[int], range, Event] | None = None

    def submit(self, order: Line) -> None:
        """Called from another thread, so it can cut short a pass that reads ahead what is no longer wanted."""
        self._inbox.put(order)
        if (ahead := self._pass_ahead) and (order["do"] == "forget" or "tokens" in order):
            tokens, places, abandon = ahead
            useful = shared_length(tokens[: places.stop], order.get("tokens", ())) - places.start
            # Were each key of a draft to abandon a pass that is partly right, a fast typist would have nothing read.
            if useful < (len(places) / 2 if order["do"] == "reply" else 1):
                abandon.set()

    def run(self) -> None:
        while True:
            while not self._running and not self._waiting:
                with suppress(Empty):
                    self._take(self._inbox.get(timeout=_SECONDS_BETWEEN_LOOKS_AT_LOAD))
                self._cores.count()
            while not self._inbox.empty():
                self._take(self._inbox.get())
            while self._waiting and self._start(self._waiting[0]):
                self._waiting.popleft()
            if self._running:
                self._pass()

    def _take(self, order: Line) -> None:
        if order["do"] == "stop":
            self._drop(lambda other: other["id"] == order["id"])
        elif order["do"] == "start_from":
            self._saved = Path(order["file"])
        else:
            if order["do"] != "held":
                self._drop(lambda other: other["do"] == "read_ahead")
            self._waiting.append(order)

    def _drop(self, unwanted: Callable[[Line], bool]) -> None:
        self._waiting = deque(order for order in self._waiting if not unwanted(order))
        for slot, job in list(self._running.items()):
            if unwanted(job.order):
                self._end(slot)

    def _start(self, order: Line) -> bool:
        free = [slot for slot in range(len(self._systems)) if slot not in self._running]
        if not free or (self._running and order["do"] != "reply"):
            return False
        if order["do"] == "forget":
            self._context.clear()
            self._predicted = None
        elif order["do"] == "held":
            self._send({"id": order["id"], "held": self._context.held})
        else:
            slot = max(free, key=lambda slot: shared_length(self._context.held[slot], order["tokens"]))
            try:
                if not self._take_up_draft(slot, order):
                    self._running[slot] = self._prepare(slot, order)
            except ModelError as error:
                self._send({"id": order["id"], "error": str(error)})
        return True

    def _take_up_draft(self, slot: int, order: Line) -> bool:
        """A prompt that was read whole as a draft needs no pass at all for its first token."""
        predicted, self._predicted, tokens = self._predicted, None, order["tokens"]
        if not predicted or predicted[0] != slot or self._context.held[slot] != tokens or "opening" in order:
            return False
        if order["do"] == "reply":
            writer = self._writer(order, tokens, [], b"")
            self._running[slot] = _Job(order, writer.tokens, len(tokens), writer)
            self._write(slot, writer, predicted[1], ())
        elif order["do"] == "read_ahead":
            self._predicted = predicted
        return bool(order["do"] != "save")

    def _prepare(self, slot: int, order: Line) -> _Job:
        context, tokens, given, left_over = self._context, order["tokens"], list[int](), b""
        if "opening" in order:
            held = context.held[slot]
            after = held[len(tokens) :] if held[: len(tokens)] == tokens else []
            given, left_over = spell(self._weights, order["opening"], after)
            tokens = tokens + given
            if len(tokens) >= context.window:
                raise ModelError(NO_ROOM_TO_GO_ON)
        writer = self._writer(order, tokens, given, left_over) if order["do"] == "reply" else None

        may_shift = context.can_shift and self._systems[slot] == order["system"]
        movable = range(*order["movable"]) if may_shift else range(0)
        # The last token is always read: that gives the first prediction, and carries out a shift now and not later.
        context.keep(slot, runs_to_keep(context.held[slot], tokens[:-1], movable))
        self._systems[slot] = order["system"]
        if self._saved:
            warm.restore(context, slot, self._saved, tokens[:-1])
        cached = len(context.held[slot])
        if order["do"] == "save":
            tokens = tokens[: cached + _SMALLEST_AHEAD_PASS]
        if writer:
            self._send({"id": order["id"], "read": 0, "of": len(tokens) - cached})
        return _Job(order, writer.tokens if writer else tokens, cached, writer)

    def _writer(self, order: Line, tokens: list[int], given: list[int], left_over: bytes) -> ReplyWriter:
        sampler, seam = Sampler(self._weights, order["temperature"], order["schema"]), None
        if "opening" in order:
            sampler.follow(given)
            seam = Seam(self._weights, left_over, order["forbidden"])
        room = min(order["room"], self._context.window - len(tokens))
        return ReplyWriter(
            self._weights, sampler, seam, tokens, room, lambda line: self._send({"id": order["id"], **line})
        )

    def _pass_size(self) -> int:
        if self._batch:
            return min(self._batch, LARGEST_BATCH - len(self._running))
        ahead = all(job.writer is None for job in self._running.values())
        seconds, least = (_AHEAD_PASS_SECONDS, _SMALLEST_AHEAD_PASS) if ahead else (_PASS_SECONDS, _SMALLEST_PASS)
        return min(max(least, int(self._tokens_per_second * seconds) // 16 * 16), LARGEST_BATCH - 16)

    def _plan(self) -> list[Portion]:
        room, work = self._pass_size(), []
        for slot, job in sorted(self._running.items()):
            unread = job.tokens[len(self._context.held[slot]) :]
            if job.writer and job.writer.begun and len(unread) == 1:
                guessed = job.writer.guess() if self._guess and len(self._running) == 1 else []
                work.append(Portion(slot, unread + guessed, 1 + len(guessed)))
                continue
            # The next key outdates all that follows a draft. In a pass of its own, that can be dropped at no loss.
            typed = job.order.get("typed_to", 0) - len(self._context.held[slot])
            if tokens := unread[: min(room, typed) if typed > 0 else room]:
                predicts = len(tokens) == len(unread) and (job.writer is not None or "typed_to" in job.order)
                work.append(Portion(slot, tokens, int(predicts)))
                room -= len(tokens)
        return work

    def _pass(self) -> None:
        work = self._plan()
        for portion, rows in zip(work, self._read(work) or (), strict=False):
            job, held = self._running[portion.slot], self._context.held[portion.slot]
            if job.writer is None:
                if len(held) == len(job.tokens):
                    self._predicted = (portion.slot, rows) if rows else None
                    self._finish_reading(portion.slot, job.order)
                continue
            if not job.writer.begun:
                self._send({"id": job.order["id"], "read": len(held) - job.cached, "of": len(job.tokens) - job.cached})
            if rows:
                self._write(portion.slot, job.writer, rows, portion.tokens[len(portion.tokens) + 1 - len(rows) :])

    def _write(self, slot: int, writer: ReplyWriter, rows: range, guessed: Sequence[int]) -> None:
        if "weigh" in (order := self._running[slot].order):
            self._send({"id": order["id"], "shares": self._context.shares(rows[0], order["weigh"])})
            self._end(slot)
            return
        writer.write(self._context, rows, guessed)
        if len(self._context.held[slot]) >= len(writer.tokens) + (writer.ending is not None):
            # Wrong guesses, or a forbidden start, were read.
            self._context.keep(slot, [Run(0, len(writer.tokens) - 1)])
        if writer.ending:
            self._end(slot)

    def _read(self, work: list[Portion]) -> list[range] | None:
        self._context.use_threads(self._cores.count())
        job, first, abandon = self._running[work[0].slot], len(self._context.held[work[0].slot]), None
        if job.order["do"] == "read_ahead":
            self._pass_ahead = job.tokens, range(first, first + len(work[0].tokens)), (abandon := Event())
        start = time.perf_counter()
        rows = self._context.read(work, abandon)
        self._pass_ahead = None
        if rows and (size := rows[-1].stop) >= _SMALLEST_AHEAD_PASS:
            self._tokens_per_second = size / (time.perf_counter() - start)
        return rows

    def _finish_reading(self, slot: int, order: Line) -> None:
        if order["do"] == "save":
            warm.save(self._context, slot, Path(order["file"]), order["stamp"])
            self._send({"id": order["id"]})
        self._end(slot)

    def _end(self, slot: int) -> None:
        if writer := self._running.pop(slot).writer:
            writer.close()
