"""The vault as MCP tools. No chat model is loaded."""

import contextlib
from collections.abc import Iterator
from importlib.metadata import version
from typing import Annotated, Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from tinytalk.api import Vault
from tinytalk.errors import TinyTalkError
from tinytalk.mcp import answers
from tinytalk.settings import Settings
from tinytalk.text import excerpt

_USUAL_BUDGET = 2000
_INSTRUCTIONS = (
    "The user's own long-term memory. Call `context` with the user's request before answering anything that their "
    'facts or preferences could bear on. In a memory, "I" and "my" mean the user.'
)
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_WRITES = ToolAnnotations(read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=False)

_Budget = Annotated[int, Field(ge=1, le=10**6, description="The most tokens that the answer may take.")]


def serve(settings: Settings) -> None:
    """Over standard input and output, until the client closes them."""
    with Vault(settings) as vault:
        build(vault, trusted=settings.trust_clients).run("stdio")


def build(vault: Vault, *, trusted: bool) -> MCPServer:
    server = MCPServer("tinytalk", instructions=_INSTRUCTIONS, version=version("tinytalk"), log_level="WARNING")

    @server.tool(annotations=_READS, structured_output=False)
    def context(text: str, max_tokens: _Budget = _USUAL_BUDGET) -> str:
        """The user's profile and the memories that bear on a request, each with its source. `text` is the request."""
        with _told_to_the_client():
            return answers.records(vault.recall(text), max_tokens)

    @server.tool(annotations=_READS, structured_output=False)
    def search(text: str, max_tokens: _Budget = _USUAL_BUDGET) -> str:
        """Search the user's current memories and saved conversations for the words in `text`."""
        with _told_to_the_client():
            return answers.records(vault.search(text), max_tokens)

    @server.tool(annotations=_READS, structured_output=False)
    def history(text: str, max_tokens: _Budget = _USUAL_BUDGET) -> str:
        """Each value that a fact has had, latest first, with dates. `text` is a memory's id or a few of its words."""
        with _told_to_the_client():
            return answers.history(vault.history(text), max_tokens)

    @server.tool(annotations=_READS, structured_output=False)
    def agenda(text: str = "", max_tokens: _Budget = _USUAL_BUDGET) -> str:
        """The user's plans and reminders, earliest first. `text` is a day or a span, such as "tomorrow", "next week",
        "2027-03-14" or "all"; left out, the next 30 days."""
        with _told_to_the_client():
            return answers.records(vault.agenda(text), max_tokens)

    @server.tool(annotations=_READS, structured_output=False)
    def todo(max_tokens: _Budget = _USUAL_BUDGET) -> str:
        """The user's open tasks, overdue ones too. To add one, call `remember` with "Remind me to …"."""
        with _told_to_the_client():
            return answers.records(vault.todo(), max_tokens)

    @server.tool(annotations=_WRITES, structured_output=False)
    def done(text: str) -> str:
        """Tick off one open task that the user has finished. `text` is its id or its own words."""
        if not trusted:
            raise ToolError("Nothing was ticked off: a client may only propose, unless the user sets trust_clients.")
        with _told_to_the_client():
            return vault.finish(text).line

    @server.tool(annotations=_WRITES, structured_output=False)
    def remember(text: str, call: Context[Any, Any]) -> str:
        """Save one lasting fact or preference. `text` states it in the user's own words, as in "I keep bees"."""
        client = call.session.client_params
        origin = f"MCP client {excerpt(client.client_info.name) if client else 'with no name'}"
        with _told_to_the_client():
            return answers.saved(text, vault.remember(text, proposed=not trusted, origin=origin), trusted=trusted)

    return server


@contextlib.contextmanager
def _told_to_the_client() -> Iterator[None]:
    """The SDK hides the message of every other error."""
    try:
        yield
    except TinyTalkError as error:
        raise ToolError(str(error)) from None
