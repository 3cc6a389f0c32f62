"""What a client asks for, and what it is given."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tinytalk.chat.result import Turn
from tinytalk.models.tools import Call, Tools
from tinytalk.prompt.page import Exchange


@dataclass(frozen=True, kw_only=True)
class ClientRequest:
    message: str
    history: tuple[Exchange, ...] = ()
    instructions: str = ""
    """The client's system message."""
    max_reply: int | None = None
    temperature: float | None = None
    schema: Mapping[str, Any] | None = None
    stops: tuple[str, ...] = ()
    """The reply ends before the first of these."""
    tools: Tools = field(default_factory=Tools)
    unheeded: tuple[str, ...] = ()
    """Settings that the client sent, and that have no effect here."""


@dataclass(frozen=True)
class ClientReply:
    turn: Turn
    """Without anything private."""
    text: str
    """All that the person is to read: the reply, then TinyTalk's own lines."""
    calls: tuple[Call, ...] = ()
