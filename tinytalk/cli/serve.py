"""`tinytalk serve`: an OpenAI-compatible endpoint, for other chat clients."""

import contextlib
import os
import signal
from urllib.parse import urlsplit

import click

from tinytalk.cli.options import with_settings
from tinytalk.cli.terminal import progress, say, tell
from tinytalk.errors import TinyTalkError
from tinytalk.settings import Settings

_USUAL_PORT = 8469


def _origins(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> frozenset[str]:
    origins = frozenset(origin.lower().rstrip("/") for origin in given)
    for origin in origins:
        with contextlib.suppress(ValueError):
            if (
                (parts := urlsplit(origin)).netloc
                and "*" not in origin
                and origin == f"{parts.scheme}://{parts.netloc}"
            ):
                continue
        raise click.BadParameter(f"{origin!r} is not one origin. Write it as http://localhost:3000.")
    return origins


@click.command("serve")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=_USUAL_PORT, show_default=True, help="0 takes a free one."
)
@click.option("--host", metavar="ADDRESS", default="127.0.0.1", help="Listen on another address than loopback.")
@click.option("--allow-host", "hosts", metavar="NAME", multiple=True, help="Another name that clients reach it by.")
@click.option(
    "--allow-origin", "origins", metavar="ORIGIN", multiple=True, callback=_origins, help="A web page that may call it."
)
@click.option("--show-key", is_flag=True, help="Print the key, and do not serve.")
@with_settings
def command(
    settings: Settings, port: int, host: str, hosts: tuple[str, ...], origins: frozenset[str], show_key: bool
) -> None:
    """Serve the chat, with its memory, to any client of the OpenAI API."""
    from tinytalk.chat.clients.session import ClientSession
    from tinytalk.serve import access, server
    from tinytalk.serve.desk import Desk

    key = access.find_key()
    if show_key:
        say(key)
        return
    names = frozenset(map(access.host_name, (host, *hosts)))
    if "" in names:
        raise click.UsageError("--host and --allow-host take a name or an address, such as desk.local.")
    # Once it has shut down, uvicorn raises the signal again, and the session must still be closed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        contextlib.suppress(KeyboardInterrupt),
        server.listen(access.host_name(host), port) as listening,
        ClientSession(settings) as session,
    ):
        if not access.is_loopback(listening.getsockname()[0]):
            tell(
                f"Warning: other machines can reach {host}. The key, your messages and your memories travel there "
                "unencrypted, and anyone with the key can read and change your memories."
            )
        for notice in session.take_notices():
            tell(notice)
        with progress() as report:
            session.memory.index(report)
            session.index_conversations()
            try:
                session.load_model(report)
            except TinyTalkError as error:
                tell(f"tinytalk: {error} Saves, lookups and most commands work without a model.")
        where = access.KEY_VARIABLE if os.environ.get(access.KEY_VARIABLE, "").strip() else access.key_file()
        say(f"Serving the model tinytalk at {server.url_of(listening)}, from the vault {session.vault.root}.")
        say(f"The key is in {where}; `tinytalk serve --show-key` prints it. Ctrl+C stops.")
        server.ApiServer(Desk(session), access.Access(key, names, origins)).run([listening])
