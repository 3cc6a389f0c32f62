"""The slash commands that are useful in a shell, as subcommands."""

from typing import Any

import click

from tinytalk.chat.commands import COMMANDS
from tinytalk.chat.session import Session
from tinytalk.cli import plain
from tinytalk.cli.ask import finish
from tinytalk.cli.options import with_settings
from tinytalk.settings import Settings


def subcommand(name: str) -> click.Command:
    slash = COMMANDS[f"/{name}"]

    def run(settings: Settings, as_json: bool, words: tuple[str, ...] = (), **given: Any) -> None:
        options = [
            f"--{option}" + (f" “{value}”" if slash.options[option] else "")
            for option in slash.options
            if (value := given[option.replace("-", "_")])
        ]
        text = " ".join([slash.name, *options, *["--"] * bool(slash.options and words), *words])
        with Session(settings) as session:
            session.start(unsaved=slash.spoken)
            finish(plain.send(session, text, as_json=as_json, alone=True))

    command = with_settings(run)
    command = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")(command)
    for option, value in slash.options.items():
        command = click.option(f"--{option}", metavar=value, is_flag=value is None)(command)
    if slash.arguments:
        required = not slash.arguments.startswith("[")
        command = click.argument("words", nargs=-1, metavar=slash.arguments, required=required)(command)
    return click.command(name, help=slash.summary)(command)
