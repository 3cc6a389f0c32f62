"""`tinytalk check`: lint a vault."""

import sys

import click

from tinytalk.cli.options import with_settings
from tinytalk.cli.terminal import say
from tinytalk.language.english import ENGLISH
from tinytalk.settings import Settings
from tinytalk.text import counted
from tinytalk.vault.lint import lint


@click.command("check")
@with_settings
def command(settings: Settings) -> None:
    """Name each fault in the vault's files, with its line. Changes nothing, and exits 1 if there is one."""
    count, faults = lint(settings.vault, ENGLISH, settings.user)
    for fault in faults:
        say(fault)
    say(f"{counted(count, 'memory', 'memories')} read, {counted(len(faults), 'fault')}.")
    sys.exit(1 if faults else 0)
