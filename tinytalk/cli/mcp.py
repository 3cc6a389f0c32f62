"""`tinytalk mcp`: the vault for other assistants."""

import click

from tinytalk.cli.options import with_settings
from tinytalk.settings import Settings


@click.command("mcp")
@with_settings
def command(settings: Settings) -> None:
    """Serve the vault to an MCP client, over standard input and output."""
    from tinytalk.mcp.server import serve

    serve(settings)
