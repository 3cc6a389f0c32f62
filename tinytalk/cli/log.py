"""`tinytalk log`: the changes to the vault, one a line."""

from contextlib import closing

import click

from tinytalk.cli.options import with_settings
from tinytalk.cli.terminal import say, tell
from tinytalk.memory.opening import open_vault
from tinytalk.settings import Settings
from tinytalk.vault.history.review import Review


@click.command("log")
@click.option("--limit", "-n", type=click.IntRange(1, 10**9), default=50, show_default=True, help="How many to list.")
@with_settings
def command(settings: Settings, limit: int) -> None:
    """List the changes to your memories and the soul, newest first."""
    with (
        closing(open_vault(settings.vault, settings.user)) as vault,
        vault.transaction(only_reads=True) as taken_up,
    ):
        notes = [*vault.take_notices(), *taken_up.warnings]
        entries = Review(vault).log(limit + 1)
    for entry in entries[:limit]:
        say(str(entry))
    if len(entries) > limit:
        notes.append("There are earlier changes: raise --limit to see them.")
    elif not entries:
        notes.append("Nothing has been committed yet.")
    for note in notes:
        tell(note)
