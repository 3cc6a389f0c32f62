"""`tinytalk purge`: remove a memory from the vault and from its history."""

import sys
from collections.abc import Sequence
from contextlib import closing

import click

from tinytalk.cli.options import with_settings
from tinytalk.cli.terminal import say, tell
from tinytalk.errors import TinyTalkError
from tinytalk.memory.opening import open_vault
from tinytalk.settings import Settings
from tinytalk.vault.purge import purge

_NOTHING_NAMED = "Missing argument 'ID-OR-WORDS'."


@click.command("purge")
@click.argument("asked", metavar="ID-OR-WORDS", nargs=-1)
@click.option("--all", "every", is_flag=True, help="Purge every memory that has these words.")
@click.option("--yes", "-y", is_flag=True, help="Go ahead without asking.")
@with_settings
def command(settings: Settings, asked: tuple[str, ...], every: bool, yes: bool) -> None:
    """Remove a memory for good, even a forgotten one: from history, conversations, indexes and traces."""
    if not asked and not (settings.vault.expanduser() / ".git").exists():
        raise click.UsageError(_NOTHING_NAMED)
    with closing(open_vault(settings.vault, settings.user)) as vault:
        if finished := purge.finish_interrupted(vault):
            _tell(finished.warnings)
            _conclude(finished, "\n".join(["Finished a purge that had been interrupted.", *finished.findings()]))
        elif not asked:
            raise click.UsageError(_NOTHING_NAMED)
        else:
            _tell(vault.take_notices())
        try:
            plan = purge.plan(vault, asked, every=every)
        except purge.NoSuchMemory:
            if finished:
                return
            raise
        _tell(plan.warnings)
        say(f"{plan}\n{purge.BEYOND_REACH}")
        if not yes and not _agreed():
            raise TinyTalkError("Nothing was purged. To go ahead, answer y, or add --yes.")
        done = purge.purge(vault, plan)
    _tell([warning for warning in done.warnings if warning not in plan.warnings])
    _conclude(done, purge.summary(plan, done))


def _tell(warnings: Sequence[str]) -> None:
    for warning in warnings:
        tell(warning)


def _conclude(done: purge.Purged, text: str) -> None:
    if not done.complete:
        raise TinyTalkError(text)
    say(text)


def _agreed() -> bool:
    try:
        return sys.stdin is not None and click.confirm("Purge?", err=True)
    except click.Abort:
        click.echo(err=True)
        return False
