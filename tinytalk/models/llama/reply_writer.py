"""One reply, from the model's predictions to the pieces of text that are sent to the application."""

import codecs
import time
from collections.abc import Callable, Sequence
from typing import Any

from tinytalk.models.backend import Ending
from tinytalk.models.continuing import Start
from tinytalk.models.llama.context import Context
from tinytalk.models.llama.repeats import Repeats
from tinytalk.models.llama.sampler import Sampler
from tinytalk.models.llama.seam import Seam
from tinytalk.models.llama.weights import Weights

# Waking the parent for each token of a fast model takes a core from it.
_SECONDS_BETWEEN_PIECES = 0.04
# The parent may hold the first word back until it has seen the next few.
_SENT_AT_ONCE = 6


class ReplyWriter:
    def __init__(
        self,
        weights: Weights,
        sampler: Sampler,
        seam: Seam | None,
        prompt: Sequence[int],
        room: int,
        send: Callable[[dict[str, Any]], None],
    ) -> None:
        self._weights, self._sampler, self._seam, self._send = weights, sampler, seam, send
        self.tokens = list(prompt)
        """The prompt and the reply so far."""
        self.ending: Ending | None = None
        self.begun = False
        self._start, self._room = len(prompt), room
        self._repeats = Repeats()
        self._unsent, self._sent_at = "", 0.0
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    @property
    def _written(self) -> int:
        return len(self.tokens) - self._start

    def guess(self) -> list[int]:
        return [] if self._seam else self._repeats.guess(self.tokens)[: self._room - self._written - 1]

    def write(self, context: Context, rows: range, guessed: Sequence[int]) -> None:
        """Each token is sampled as it would be without a guess, which only decides how many rows are of use."""
        self.begun, right = True, 0
        for row in rows:
            if self._seam and self._seam.restricts:
                context.restrict(row, self._seam.allows)
            token = self._sampler.sample(context, row)
            self._add(token)
            if self.ending or right == len(guessed) or token != guessed[right]:
                break
            right += 1
        if guessed:
            self._repeats.learn(len(guessed), right)
        due = self._written <= _SENT_AT_ONCE or time.monotonic() - self._sent_at >= _SECONDS_BETWEEN_PIECES
        if self.ending or (self._unsent and due):
            self._send({"text": self._unsent, "written": self._written, "ending": self.ending})
            self._unsent, self._sent_at = "", time.monotonic()

    def _add(self, token: int) -> None:
        piece, start = b"", Start.CLEAR
        if self._weights.ends_reply(token):
            self.ending = Ending.COMPLETE
        else:
            self.tokens.append(token)
            piece = self._weights.piece(token)
            if self._seam and (start := self._seam.add(token)) is Start.FORBIDDEN:
                del self.tokens[-self._seam.go_back() :]
                return
            if self._written >= self._room:
                self.ending = Ending.CUT
        if self._seam:
            if start is Start.UNDECIDED and not self.ending:
                return
            piece, self._seam = self._seam.written, None
        self._unsent += self._decoder.decode(piece)

    def close(self) -> None:
        self._sampler.close()
