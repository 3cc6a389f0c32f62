"""HTTP to a model server: its failures in plain words, and streams that can be dropped at any moment."""

import ipaddress
import json
import os
import re
import socket
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import chain
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any

import httpx

from tinytalk.models.backend import ModelError

Json = dict[str, Any]

# A server may load its model before it answers, and a CPU may read for minutes before the first word.
_CALL, _STREAM = httpx.Timeout(180, connect=5), httpx.Timeout(1800, connect=5)
_STOP_POLL_SECONDS = 0.05
_ERROR_NUMBER = re.compile(r"\[(?:Errno|WinError) -?\d+] ?")


class Declined(ModelError):
    """The server is up, and has no such route or model, or will not take the request."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


def is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower().rstrip(".") == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


class Endpoint:
    def __init__(self, url: str, *, how_to_start: str = "Start it") -> None:
        try:
            address = httpx.URL(url)
            if not address.host or not 0 < (address.port or 1) < 65536:
                raise httpx.InvalidURL("it needs a host, and a port below 65536")
            # httpx escapes what a host's name cannot hold, where it should refuse it.
            if "%" in address.host and ":" not in address.host:
                raise httpx.InvalidURL("its host has a character that no name can hold")
        except httpx.InvalidURL as error:
            raise ModelError(f"{url} is not a server's address: {error}. Write it as http://localhost:8080.") from None
        self.name = f"{address.scheme}://{address.netloc.decode()}"
        self.remote_host = None if is_this_machine(address.host) else address.host
        self._how_to_start = how_to_start
        key = os.environ.get("TINYTALK_API_KEY", "").strip()
        if not (key.isascii() and key.isprintable()):
            raise ModelError("TINYTALK_API_KEY holds characters that HTTP cannot carry. Set it again.")
        self._client = httpx.Client(
            base_url=address,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=_CALL,
            # A proxy from the environment would carry a local prompt off this machine.
            trust_env=self.remote_host is not None,
            verify=address.scheme == "https" and httpx.create_ssl_context(),
            # Each request has a socket of its own, which can be shut to stop it.
            limits=httpx.Limits(max_keepalive_connections=0),
        )

    def call(self, path: str, body: Json | None = None, query: Mapping[str, str] | None = None) -> Json:
        try:
            response = self._client.request("GET" if body is None else "POST", path, json=body, params=query)
        except (httpx.HTTPError, RuntimeError) as error:
            raise self._unreachable(error) from None
        self._check(response)
        return self._parse(response.content)

    def lines(self, path: str, body: Json, connected: Callable[[socket.socket], None]) -> Iterator[Json]:
        """JSON lines or server-sent events. `connected` is handed the request's socket as soon as it has one."""

        def trace(event: str, details: Mapping[str, Any]) -> None:
            if event.endswith(("connect_tcp.complete", "start_tls.complete")):
                connected(details["return_value"].get_extra_info("socket"))

        try:
            with self._client.stream("POST", path, json=body, timeout=_STREAM, extensions={"trace": trace}) as response:
                if not response.is_success:
                    response.read()
                    self._check(response)
                # Not iter_lines, which also breaks at U+2028 and the like inside a JSON string.
                rest = b""
                for chunk in chain(response.iter_bytes(), [b"\n"]):
                    *whole, rest = (rest + chunk).split(b"\n")
                    for line in whole:
                        if (data := line.removeprefix(b"data:").removeprefix(b"error:").strip()).startswith(b"{"):
                            yield self._parse(data)
        except (httpx.HTTPError, RuntimeError) as error:
            raise self._unreachable(error) from None

    def lost(self, cause: str) -> ModelError:
        return ModelError(f"The server at {self.name} was lost in mid-reply ({cause}). Check it, and send again.")

    def strange(self) -> Declined:
        return Declined(f"The answer from {self.name} is not that of a model server. Check the address and port.", 200)

    def _unreachable(self, error: Exception) -> ModelError:
        cause = _ERROR_NUMBER.sub("", str(error)).rstrip(".") or "no answer in time"
        cause = cause[0].lower() + cause[1:] if cause[1:2].islower() else cause
        if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
            return ModelError(
                f"No server answers at {self.name} ({cause}). {self._how_to_start}, or check the address."
            )
        return self.lost(cause)

    def _parse(self, content: bytes) -> Json:
        try:
            answer = json.loads(content)
        except ValueError:
            raise self.strange() from None
        if not isinstance(answer, dict):
            raise self.strange()
        if answer.get("error"):
            raise Declined(f"The server at {self.name} failed: {_complaint(content)}. See its log.", 200)
        return answer

    def _check(self, response: httpx.Response) -> None:
        status = response.status_code
        if response.is_success:
            return
        said = _complaint(response.content) or response.reason_phrase
        if status == 503:
            raise ModelError(f"The server at {self.name} is still loading, or busy ({said}). Try again in a moment.")
        if status in (401, 403):
            raise ModelError(f"The server at {self.name} wants a key ({said}). Put it in TINYTALK_API_KEY.")
        step = "Set --window to what it really has" if status == 400 and "context" in said else "See its log"
        raise Declined(f"The server at {self.name} answered HTTP {status}: {said}. {step}.", status)

    def close(self) -> None:
        self._client.close()


def _complaint(content: bytes) -> str:
    said = content.decode(errors="replace")
    with suppress(ValueError, KeyError, TypeError):
        error = json.loads(content)["error"]
        said = str(error["message"] if isinstance(error, dict) else error)
    return " ".join(said[:300].split()).rstrip(".")


class Stream:
    """A request that is read in the background, because a blocked read cannot notice a stop."""

    def __init__(self, endpoint: Endpoint, path: str, body: Json) -> None:
        self._sockets: list[socket.socket] = []
        self._lines: SimpleQueue[Json | ModelError | None] = SimpleQueue()
        self._dropped = False
        Thread(target=self._read, args=[endpoint.lines(path, body, self._connected)], daemon=True).start()

    def _connected(self, connection: socket.socket) -> None:
        self._sockets.append(connection)
        if self._dropped:
            self.close()

    def _read(self, lines: Iterator[Json]) -> None:
        try:
            for line in lines:
                self._lines.put(line)
        except ModelError as error:
            self._lines.put(error)
        finally:
            self._lines.put(None)

    def until(self, stop: Event) -> Iterator[Json]:
        while not stop.is_set():
            try:
                line = self._lines.get(timeout=_STOP_POLL_SECONDS)
            except Empty:
                continue
            if line is None:
                return
            if isinstance(line, ModelError):
                raise line
            yield line

    def close(self) -> None:
        """Servers stop work when the client goes."""
        self._dropped = True
        for connection in self._sockets:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
