"""The worker's loop: replies first, reading ahead when there are none, and a look at the inbox between passes."""

import codecs
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any

from tinytalk.models.backend import Ending, ModelError
from tinytalk.models.continuing import Start
from tinytalk.models.llama.native import LARGEST_BATCH, Context, Sampler, Weights
from tinytalk.models.llama.reuse import Run, runs_to_keep, shared_length
from tinytalk.models.llama.seam import Seam, spell

Line = dict[str, Any]

# A pass cannot be interrupted, so its length bounds how long a stop or a real message waits.
_PASS_SECONDS, _SMALLEST_PASS = 1.0, 64
_AHEAD_PASS_SECONDS, _SMALLEST_AHEAD_PASS = 0.15, 16
# Waking the parent for each token of a fast model takes a core from it.
_SECONDS_BETWEEN_PIECES = 0.04


@dataclass
class _Job:
    id: int
    unread: list[int]
    to_read: int
    room: int
    sampler: Sampler | None
    """None when reading ahead."""
    seam: Seam | None = None
    writing: bool = False
    written: int = 0
    unsent: str = ""
    sent_at: float = 0.0
    decoder: codecs.IncrementalDecoder = field(default_factory=lambda: codecs.getincrementaldecoder("utf-8")("replace"))


class Scheduler:
    def __init__(self, weights: Weights, context: Context, send: Callable[[Line], None], batch: int | None) -> None:
        self._weights, self._context, self._send, self._batch = weights, context, send, batch
        self._waiting: deque[Line] = deque()
        self._running: dict[int, _Job] = {}
        self._systems: list[str | None] = [None] * len(context.held)
        self._tokens_per_second = 0.0

    def run(self, inbox: SimpleQueue[Line]) -> None:
        while True:
            if not self._running and not self._waiting:
                self._take(inbox.get())
            while not inbox.empty():
                self._take(inbox.get())
            while self._waiting and self._start(self._waiting[0]):
                self._waiting.popleft()
            if self._running:
                self._pass()

    def _take(self, order: Line) -> None:
        if order["do"] == "stop":
            self._drop(lambda id, _: id == order["id"])
            return
        if order["do"] != "held":
            self._drop(lambda _, ahead: ahead)
        self._waiting.append(order)

    def _drop(self, unwanted: Callable[[int, bool], bool]) -> None:
        self._waiting = deque(o for o in self._waiting if not unwanted(o["id"], o["do"] == "read_ahead"))
        for slot, job in list(self._running.items()):
            if unwanted(job.id, job.sampler is None):
                self._end(slot)

    def _start(self, order: Line) -> bool:
        free = [slot for slot in range(len(self._systems)) if slot not in self._running]
        if not free or (self._running and order["do"] != "reply"):
            return False
        if order["do"] == "forget":
            self._context.clear()
        elif order["do"] == "held":
            self._send({"id": order["id"], "held": self._context.held})
        else:
            slot = max(free, key=lambda slot: shared_length(self._context.held[slot], order["tokens"]))
            try:
                self._running[slot] = self._prepare(slot, order)
            except ModelError as error:
                self._send({"id": order["id"], "error": str(error)})
        return True

    def _prepare(self, slot: int, order: Line) -> _Job:
        sampler = Sampler(self._weights, order["temperature"], order["schema"]) if order["do"] == "reply" else None
        tokens, held, seam = order["tokens"], self._context.held[slot], None
        if sampler and "opening" in order:
            cached = held[len(tokens) :] if held[: len(tokens)] == tokens else []
            given, left_over = spell(self._weights, order["opening"], cached)
            tokens = tokens + given
            if len(tokens) >= self._context.window:
                sampler.close()
                raise ModelError("The reply so far fills the window, so it cannot go on. Raise --window.")
            sampler.follow(given)
            seam = Seam(self._weights, left_over, order["forbidden"], can_go_back=self._context.can_go_back)
        may_shift = self._context.can_shift and self._systems[slot] == order["system"]
        # The last token is always read: that gives the first prediction, and carries out a shift now and not later.
        movable = range(*order["movable"]) if may_shift else range(0)
        self._context.keep(slot, runs_to_keep(self._context.held[slot], tokens[:-1], movable))
        self._systems[slot] = order["system"]
        unread = tokens[len(self._context.held[slot]) :]
        if sampler:
            self._send({"id": order["id"], "read": 0, "of": len(unread)})
        room = min(order.get("room", 0), self._context.window - len(tokens))
        return _Job(order["id"], unread, len(unread), room, sampler, seam)

    def _pass_size(self) -> int:
        if self._batch:
            return min(self._batch, LARGEST_BATCH - len(self._running))
        ahead = all(job.sampler is None for job in self._running.values())
        seconds, least = (_AHEAD_PASS_SECONDS, _SMALLEST_AHEAD_PASS) if ahead else (_PASS_SECONDS, _SMALLEST_PASS)
        return min(max(least, int(self._tokens_per_second * seconds) // 16 * 16), LARGEST_BATCH - 16)

    def _pass(self) -> None:
        room, work = self._pass_size(), []
        for slot, job in sorted(self._running.items()):
            if count := min(1 if job.writing else room, len(job.unread)):
                tokens, job.unread = job.unread[:count], job.unread[count:]
                work.append((slot, tokens, job.sampler is not None and not job.unread))
                room -= 0 if job.writing else count
        start = time.perf_counter()
        rows = self._context.read(work)
        if (size := rows[-1] + 1) >= _SMALLEST_AHEAD_PASS:
            self._tokens_per_second = size / (time.perf_counter() - start)

        for (slot, _, _), row in zip(work, rows, strict=True):
            job = self._running[slot]
            if job.sampler and not job.writing:
                self._send({"id": job.id, "read": job.to_read - len(job.unread), "of": job.to_read})
            if job.unread:
                continue
            if job.sampler:
                if job.seam and job.seam.restricts:
                    self._context.restrict(row, job.seam.allows)
                self._write(slot, job, job.sampler.sample(self._context, row))
            else:
                self._end(slot)

    def _write(self, slot: int, job: _Job, token: int) -> None:
        ending, piece, job.writing = None, b"", True
        if self._weights.ends_reply(token):
            ending = Ending.COMPLETE
        else:
            job.unread, job.written, piece = [token], job.written + 1, self._weights.piece(token)
            if job.written >= job.room:
                ending = Ending.CUT
        if job.seam:
            start = Start.CLEAR if ending is Ending.COMPLETE else job.seam.add(token)
            if start is Start.FORBIDDEN:
                self._go_back(slot, job, job.seam.go_back())
                return
            if start is Start.UNDECIDED and not ending:
                return
            piece, job.seam = job.seam.written, None
        job.unsent += job.decoder.decode(piece)
        if ending or (job.unsent and time.monotonic() - job.sent_at >= _SECONDS_BETWEEN_PIECES):
            self._send({"id": job.id, "text": job.unsent, "written": job.written, "ending": ending})
            job.unsent, job.sent_at = "", time.monotonic()
        if ending:
            self._end(slot)

    def _go_back(self, slot: int, job: _Job, count: int) -> None:
        """Take back the last `count` tokens written. The one before them is read again, for its prediction."""
        tokens = [*self._context.held[slot], *job.unread][:-count]
        self._context.keep(slot, [Run(0, len(tokens) - 1)])
        job.unread, job.written = tokens[len(self._context.held[slot]) :], job.written - count

    def _end(self, slot: int) -> None:
        if sampler := self._running.pop(slot).sampler:
            sampler.close()
