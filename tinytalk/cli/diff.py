"""`tinytalk diff`: what is new since the last review."""

import os
from contextlib import closing

import click

from tinytalk.cli.options import with_settings
from tinytalk.cli.terminal import say, tell
from tinytalk.memory.opening import open_vault
from tinytalk.settings import Settings
from tinytalk.text import counted, printable
from tinytalk.vault.history.review import Review
from tinytalk.vault.history.summary import summary

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@click.command("diff")
@click.option("--accept", is_flag=True, help="Mark what is shown as reviewed.")
@with_settings
def command(settings: Settings, accept: bool) -> None:
    """Show how your memories have changed since the last review."""
    with closing(open_vault(settings.vault, settings.user)) as vault:
        review = Review(vault)
        with vault.transaction(only_reads=True) as transaction:
            changes = review.changes()
            kept = review.keep([change.path for change in changes]) if accept else 0
        for line in (*vault.take_notices(), *transaction.warnings):
            tell(line)
    for line in printable(summary(changes) + "".join(change.diff for change in changes)).split("\n")[:-1]:
        click.secho(line, fg=None if os.environ.get("NO_COLOR") else _COLOURS.get(line[:1]))
    if kept:
        say(f"Marked {counted(kept, 'file')} as reviewed.")
    elif not changes:
        tell("Nothing has changed since the last review.")
