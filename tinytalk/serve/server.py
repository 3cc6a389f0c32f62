"""Listening, until a signal says to stop."""

import asyncio
import socket

import uvicorn

from tinytalk.errors import TinyTalkError
from tinytalk.serve.access import Access
from tinytalk.serve.app import build
from tinytalk.serve.desk import Desk

_LAST_WORDS_S = 5


def listen(host: str, port: int) -> socket.socket:
    """Before the model loads, so that a port in use is told at once, and an early client waits instead of failing."""
    try:
        listening = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise TinyTalkError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from None
    # asyncio sets this only on sockets of its own making. Without it, each small write can wait 40 ms for an ACK.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def url_of(listening: socket.socket) -> str:
    host, port, *_ = listening.getsockname()
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/v1"


class ApiServer(uvicorn.Server):
    def __init__(self, desk: Desk, access: Access) -> None:
        self._desk = desk
        super().__init__(
            uvicorn.Config(
                build(desk, access),
                lifespan="off",
                ws="none",
                log_level="warning",
                proxy_headers=False,
                server_header=False,
                timeout_graceful_shutdown=_LAST_WORDS_S,
            )
        )

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await asyncio.to_thread(self._desk.close)
        await super().shutdown(sockets)
