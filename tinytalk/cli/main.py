"""The `tinytalk` command."""

import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

import click

from tinytalk.cli.options import with_settings
from tinytalk.errors import TinyTalkError
from tinytalk.settings import Settings
from tinytalk.text import printable

# Each is imported only when it is run, so that the interface draws at once.
_MODULES = {
    "agenda": "agenda",
    "ask": "ask",
    "chat": "chat",
    "check": "check",
    "completion": "completion",
    "diff": "diff",
    "doctor": "doctor",
    "eval": "evaluate",
    "import": "import_chats",
    "ingest": "ingest",
    "log": "log",
    "mcp": "mcp",
    "models": "models",
    "purge": "purge",
    "ring": "ring",
    "serve": "serve",
    "sync": "sync",
}
_SLASH_COMMANDS = (
    *("accept", "conversations", "expire", "forget", "history", "memory", "pin", "preview"),
    *("recall", "reject", "remember", "scope", "search", "settle", "undo", "unpin"),
    *("done", "snooze", "todo", "about", "merge", "organise", "rename"),
)
_OTHER_NAMES = {"graph": "about", "organize": "organise"}


class _Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*_MODULES, *_SLASH_COMMANDS])

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] == "remember" and not ctx.resilient_parsing:
            from tinytalk.language.learned.tokens import start_loading

            start_loading()
        return super().resolve_command(ctx, args)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        cmd_name = _OTHER_NAMES.get(cmd_name, cmd_name)
        if cmd_name in _SLASH_COMMANDS:
            from tinytalk.cli.slash import subcommand

            return subcommand(cmd_name)
        if cmd_name not in _MODULES:
            return None
        command: click.Command = importlib.import_module(f"tinytalk.cli.{_MODULES[cmd_name]}").command
        return command


@click.group(cls=_Subcommands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tinytalk", prog_name="tinytalk")
@click.option("--continue", "resume_last", is_flag=True, help="Go on with the latest conversation.")
@with_settings
def tinytalk(settings: Settings, resume_last: bool) -> None:
    """Chat with a local model, whose memory is Markdown files in git.

    With no command, it opens the terminal interface.
    """
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise TinyTalkError("The interface needs a terminal. For pipes and scripts, use tinytalk chat or tinytalk ask.")
    from tinytalk.tui.app import run

    run(settings, resume_last=resume_last)


def main(arguments: Sequence[str] | None = None) -> None:
    # Loading a large vault makes many objects and no garbage. At its usual pace the collector takes a fifth of that.
    gc.set_threshold(50_000)
    # Nor need it walk them all on the way out.
    atexit.register(gc.freeze)
    # Our matrices are small, and after each product OpenBLAS's idle threads spin on the cores that the model needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        tinytalk(arguments, prog_name="tinytalk")
    except TinyTalkError as error:
        click.echo(f"tinytalk: {printable(str(error))}", err=True)
        sys.exit(1)
    except OSError as error:
        place = f" ({os.fsdecode(error.filename)})" if error.filename else ""
        click.echo(printable(f"tinytalk: {error.strerror or error}{place}. Mend that, then try again."), err=True)
        sys.exit(1)
