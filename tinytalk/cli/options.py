"""The options that every subcommand takes."""

import contextlib
import functools
import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from tinytalk import places
from tinytalk.settings import load_settings
from tinytalk.text import printable

_FOLDER = click.Path(file_okay=True, readable=False)
_OPTIONS: dict[str, dict[str, Any]] = {
    "--vault": {"metavar": "DIR", "type": _FOLDER, "help": "The folder of memories."},
    "--demo": {"is_flag": True, "help": "Use a scratch copy of the sample vault."},
    "--user": {"metavar": "NAME", "help": "Whose memories to use."},
    "--project": {"metavar": "NAME", "help": "The project whose memories apply."},
    "--project-dir": {"metavar": "DIR", "type": _FOLDER, "help": "A code folder to link memories to."},
    "--notes": {"metavar": "DIR", "type": _FOLDER, "help": "A notes folder to search, read-only."},
    "--model": {"metavar": "MODEL", "help": "A name, a .gguf path, hf:REPO/FILE, ollama:NAME or a server's URL."},
    "--window": {"metavar": "TOKENS", "help": "The model's window."},
    "--max-reply": {"metavar": "TOKENS", "help": "How much of the window is kept for the reply."},
    "--threads": {"metavar": "N", "help": "How many threads the models use."},
    "--second-step/--no-second-step": {"help": "Have MiniLM judge meaning. On by default."},
    "--auto-save/--no-auto-save": {"help": "Save offers unasked, as inferred. Off by default."},
    "--think/--no-think": {"help": "Let a reasoning model think before it replies. Off by default."},
}
_NAMES = [flag.partition("/")[0].removeprefix("--").replace("-", "_") for flag in _OPTIONS]
_SCRATCH = "This is a scratch copy of the sample vault. What you save here is deleted when you quit."
_GIVEN = "tinytalk.flags"


def with_settings(function: Callable[..., None]) -> Callable[..., None]:
    """Add the common options, and pass what they come to as the first argument."""

    @functools.wraps(function)
    def wrapper(**arguments: Any) -> None:
        context = click.get_current_context()
        flags = context.meta.setdefault(_GIVEN, {})
        flags |= {name: value for name in _NAMES if (value := arguments.pop(name)) is not None}
        # Options before a subcommand's name are kept for that subcommand.
        if context.invoked_subcommand:
            return
        settings = load_settings(**flags)
        if flags.get("demo") and "vault" in flags:
            raise click.UsageError("--demo opens the sample vault, so it cannot go with --vault.")
        if flags.get("demo"):
            settings = replace(settings, vault=context.with_resource(_sample_vault()), user=flags.get("user"))
            settings = replace(settings, warnings=(*settings.warnings, _SCRATCH))
        # The interface shows them itself.
        for warning in settings.warnings if context.parent else ():
            click.echo(f"Warning: {printable(warning)}", err=True)
        function(settings, **arguments)

    decorated: Callable[..., None] = wrapper
    for flag, details in reversed(_OPTIONS.items()):
        decorated = click.option(flag, default=None, **details)(decorated)
    return decorated


@contextlib.contextmanager
def _sample_vault() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="tinytalk-demo-", ignore_cleanup_errors=True) as folder:
        vault = Path(folder) / "vault"
        shutil.copytree(places.shipped("vault"), vault, copy_function=shutil.copyfile)
        yield vault
