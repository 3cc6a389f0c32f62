"""Who may come in: the key, the names that this server goes by, and the web pages that may call it."""

import ipaddress
import os
import secrets
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from tinytalk import places
from tinytalk.errors import TinyTalkError
from tinytalk.serve.errors import ApiError
from tinytalk.text import quoted

KEY_VARIABLE = "TINYTALK_SERVE_KEY"


@dataclass(frozen=True)
class Access:
    key: str
    hosts: frozenset[str] = frozenset()
    """Beside `localhost` and loopback addresses."""
    origins: frozenset[str] = frozenset()


def key_file() -> Path:
    return places.config_folder() / "serve-key"


def find_key() -> str:
    """A generated key is kept, so that clients are set up once."""
    where, key = KEY_VARIABLE, os.environ.get(KEY_VARIABLE, "").strip()
    if not key:
        file = key_file()
        if not file.exists() or not file.stat().st_size:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch(0o600)
            file.chmod(0o600)
            file.write_text(f"tt-{secrets.token_urlsafe(32)}\n", encoding="ascii")
        where, key = str(file), file.read_text(encoding="utf-8-sig", errors="replace").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise TinyTalkError(f"The key in {where} must be one line of ASCII, since it travels in a header.")
    return key


def host_name(address: str) -> str:
    """Without a port or brackets; empty for what is no address."""
    try:
        return str(ipaddress.ip_address(address))
    except ValueError:
        try:
            parts = urlsplit(f"//{address}")
        except ValueError:
            return ""
    return (parts.hostname or "").rstrip(".") if parts.netloc == address and "@" not in address else ""


def is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


class PlaceGuard:
    """A web page can point a name of its own at this machine, or call it from its own origin."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal.response() if refusal else self._app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> ApiError | None:
        headers = Headers(scope=scope)
        host, origin = host_name(headers.get("host", "")), headers.get("origin")
        reached_at = scope["server"] and scope["server"][0]
        if not (is_loopback(host) or host in self._access.hosts or host == reached_at):
            return ApiError(403, "host_not_allowed", f"This server is not {quoted(host)}. --allow-host adds a name.")
        if origin is not None and origin not in self._access.origins:
            told = f"Pages from {quoted(origin)} may not call this server. --allow-origin lets one."
            return ApiError(403, "origin_not_allowed", told)
        return None


class KeyGuard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._key = app, access.key.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and secrets.compare_digest(given.strip().encode(), self._key):
            await self._app(scope, receive, send)
            return
        told = "The key is missing or wrong. `tinytalk serve --show-key` prints it."
        refusal = ApiError(401, "invalid_api_key", told, headers={"WWW-Authenticate": "Bearer"})
        await refusal.response()(scope, receive, send)
