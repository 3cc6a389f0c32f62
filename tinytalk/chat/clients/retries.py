"""Which requests have already changed the vault, so that one that is sent again changes nothing."""

import hashlib
import json
import time
import weakref
from dataclasses import dataclass, replace

from tinytalk.chat.clients.chats import comparable
from tinytalk.chat.clients.request import ClientRequest
from tinytalk.chat.result import Turn
from tinytalk.domain.memory import Snapshot
from tinytalk.domain.receipt import Outcome

_MOST_KEPT = 1000
_PATIENCE_S = 120


@dataclass(frozen=True)
class _Done:
    turn: Turn
    left: weakref.ref[Snapshot]
    at: float


class Retries:
    def __init__(self) -> None:
        self._done: dict[bytes, _Done] = {}

    def note(self, request: ClientRequest, turn: Turn, snapshot: Snapshot) -> None:
        if turn.memory and turn.memory.outcome not in (Outcome.NOT_SAVED, Outcome.UNCHANGED):
            kept = Turn(reply=turn.reply, answered_by=turn.answered_by, memory=turn.memory, time=turn.time)
            self._done[_key(request)] = _Done(
                replace(kept, private=turn.private), weakref.ref(snapshot), time.monotonic()
            )
            if len(self._done) > _MOST_KEPT:
                del self._done[next(iter(self._done))]

    def first_try(self, request: ClientRequest, snapshot: Snapshot) -> Turn | None:
        """A message with no history may be meant afresh: it is a retry only if it is soon, and nothing has changed."""
        done = self._done.get(_key(request))
        goes_on = request.history or request.tools.used
        if done and (goes_on or (done.left() is snapshot and time.monotonic() - done.at < _PATIENCE_S)):
            return done.turn
        return None


def _key(request: ClientRequest) -> bytes:
    said = [(exchange.message, exchange.reply) for exchange in map(comparable, request.history)]
    return hashlib.sha256(json.dumps([said, request.message.strip()]).encode()).digest()
