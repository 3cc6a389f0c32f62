"""Where requests wait their turn. One thread takes them in the order that they came."""

import asyncio
import contextlib
import threading
from collections import deque

from tinytalk.chat.clients.request import ClientReply, ClientRequest
from tinytalk.chat.clients.session import ClientSession
from tinytalk.chat.result import Happening, Prepared
from tinytalk.errors import TinyTalkError
from tinytalk.models.backend import Thought, Words
from tinytalk.serve.errors import ApiError, as_api_error

MOST_WAITING = 32
_IDLE_S = 20

News = Prepared | Thought | Words | ClientReply | ApiError


class Ticket:
    """One request, between the event loop and the desk. Its last news is a reply or an error."""

    def __init__(self, request: ClientRequest, *, streamed: bool) -> None:
        self.request, self._streamed = request, streamed
        self.stop = threading.Event()
        self.news: asyncio.Queue[News] = asyncio.Queue()
        self._loop = asyncio.get_running_loop()

    def hear(self, happening: Happening) -> None:
        if self._streamed and isinstance(happening, Prepared | Thought | Words):
            self.tell(happening)

    def tell(self, news: News) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed, so nobody is listening.
            self._loop.call_soon_threadsafe(self.news.put_nowait, news)


class Desk:
    def __init__(self, session: ClientSession, most_waiting: int = MOST_WAITING) -> None:
        self._session, self._most_waiting = session, most_waiting
        self._waiting: deque[Ticket] = deque()
        self._serving: Ticket | None = None
        self._open = True
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._work, name="desk", daemon=True)
        self._thread.start()

    def join(self, ticket: Ticket) -> None:
        with self._changed:
            if not self._open:
                raise _closing()
            if len(self._waiting) >= self._most_waiting:
                told = f"{self._most_waiting} requests are already waiting for the model. Try again shortly."
                raise ApiError(429, "queue_full", told, headers={"Retry-After": "2"})
            self._waiting.append(ticket)
            self._changed.notify()

    def leave(self, ticket: Ticket) -> None:
        """The client has its answer, or has gone."""
        ticket.stop.set()
        with self._changed, contextlib.suppress(ValueError):
            self._waiting.remove(ticket)

    def close(self) -> None:
        """Turn away those who wait, and stop the reply that is being written."""
        with self._changed:
            self._open = False
            while self._waiting:
                self._waiting.popleft().tell(_closing())
            if self._serving:
                self._serving.stop.set()
            self._changed.notify()
        self._thread.join()

    def _work(self) -> None:
        untidy = False
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or not self._open, _IDLE_S if untidy else None)
                if not self._open:
                    return
                ticket = self._serving = self._waiting.popleft() if self._waiting else None
            untidy = ticket is not None
            if ticket is None:
                with contextlib.suppress(TinyTalkError):
                    self._session.idle()
                continue
            try:
                ticket.tell(self._session.answer(ticket.request, ticket.hear, ticket.stop))
            except Exception as error:  # One client's failure must not end the service for the rest.
                ticket.tell(as_api_error(error))


def _closing() -> ApiError:
    return ApiError(503, "shutting_down", "TinyTalk is shutting down, and did nothing with this request.")
