"""`tinytalk purge`: remove a memory from the vault and from its history."""

import sys
from contextlib import closing

import click

from tinytalk.cli.options import with_settings
from tinytalk.cli.terminal import say
from tinytalk.errors import TinyTalkError
from tinytalk.settings import Settings
from tinytalk.text import counted
from tinytalk.vault.purge import purge
from tinytalk.vault.vault import Vault


@click.command("purge")
@click.argument("asked", metavar="ID-OR-WORDS", nargs=-1, required=True)
@click.option("--all", "every", is_flag=True, help="Purge every memory that has these words.")
@click.option("--yes", "-y", is_flag=True, help="Go ahead without asking.")
@with_settings
def command(settings: Settings, asked: tuple[str, ...], every: bool, yes: bool) -> None:
    """Remove a memory for good, even a forgotten one: from history, conversations, indexes and traces."""
    with closing(Vault.open(settings.vault, settings.user)) as vault:
        if purge.finish_interrupted(vault):
            say("Finished a purge that had been interrupted.")
        plan = purge.plan(vault, asked, every=every)
        say(f"{plan}\n{purge.BEYOND_REACH}")
        if not yes and not _agreed():
            raise TinyTalkError("Nothing was purged. To go ahead, answer y, or add --yes.")
        purge.purge(vault, plan)
    say(f"Purged {counted(len(plan.paths), 'memory', 'memories')}.")


def _agreed() -> bool:
    try:
        return sys.stdin is not None and click.confirm("Purge?", err=True)
    except click.Abort:
        click.echo(err=True)
        return False
