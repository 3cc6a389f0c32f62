"""Work that must not hold up drawing, and whose failure must not end the app."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial, wraps
from queue import SimpleQueue
from threading import Thread
from typing import Any, Concatenate, ParamSpec, TypeVar

from textual.dom import DOMNode
from textual.message import Message

from tinytalk.errors import TinyTalkError

_T = TypeVar("_T")
_Node = TypeVar("_Node", bound=DOMNode)
_P = ParamSpec("_P")


@dataclass
class JobFailed(Message):
    cause: str


class Abandoned(BaseException):
    """Raised inside slow work when the app closes. Not an Exception, so that no retry loop catches it."""


def cause_of(error: Exception) -> str:
    if isinstance(error, TinyTalkError):
        return str(error)
    return f"A background job failed, and the rest carries on. {type(error).__name__}: {error}"


def job(
    *, latest_only: bool = False
) -> Callable[[Callable[Concatenate[_Node, _P], Coroutine[Any, Any, None]]], Callable[Concatenate[_Node, _P], None]]:
    """Run an async method as a worker. With `latest_only`, a new call cancels the one before."""

    def decorate(
        method: Callable[Concatenate[_Node, _P], Coroutine[Any, Any, None]],
    ) -> Callable[Concatenate[_Node, _P], None]:
        async def guarded(node: _Node, /, *args: _P.args, **kwargs: _P.kwargs) -> None:
            try:
                await method(node, *args, **kwargs)
            except Exception as error:
                node.app.post_message(JobFailed(cause_of(error)))

        @wraps(method)
        def start(node: _Node, /, *args: _P.args, **kwargs: _P.kwargs) -> None:
            work: Any = partial(guarded, node, *args, **kwargs)
            name = method.__name__
            node.run_worker(work, name=name, description=name, group=name, exclusive=latest_only)

        return start

    return decorate


class Lane:
    """A thread that makes blocking calls one at a time, in order.

    Textual's thread workers are joined at exit, so a download in one would keep the terminal until it ended.
    """

    def __init__(self, name: str) -> None:
        self._calls: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._thread = Thread(target=self._serve, name=name, daemon=True)
        self._closed = False

    def run(self, call: Callable[[], _T]) -> asyncio.Future[_T]:
        if self._thread.ident is None:
            self._thread.start()
        future: Future[_T] = Future()
        self._calls.put((call, future))
        return asyncio.wrap_future(future)

    def close(self) -> None:
        self._closed = True
        self._calls.put(None)

    def ended(self, within: float) -> bool:
        if self._thread.is_alive():
            self._thread.join(within)
        return not self._thread.is_alive()

    def _serve(self) -> None:
        while (entry := self._calls.get()) and not self._closed:
            call, future = entry
            if not future.set_running_or_notify_cancel():
                continue
            try:
                future.set_result(call())
            except Abandoned:
                return
            except Exception as error:
                future.set_exception(error)
