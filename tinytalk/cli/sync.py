"""`tinytalk sync`: commit, fetch, merge and push."""

import sys
from contextlib import closing
from dataclasses import replace

import click

from tinytalk.cli.options import with_settings
from tinytalk.cli.terminal import say, tell
from tinytalk.errors import TinyTalkError
from tinytalk.memory.opening import open_vault
from tinytalk.settings import Settings
from tinytalk.text import printable
from tinytalk.vault.sync.sync import NeedsConsent, sync


@click.command("sync")
@click.argument("remote", required=False)
@click.option("--yes", "-y", is_flag=True, help="Agree to send private memories, secrets and other owners' files.")
@with_settings
def command(settings: Settings, remote: str | None, yes: bool) -> None:
    """Exchange changes with REMOTE: a git remote's name, a URL or a path. It is remembered."""
    interactive = sys.stdin is not None and sys.stdin.isatty()
    with closing(open_vault(settings.vault, settings.user)) as vault:
        for notice in vault.take_notices():
            tell(notice)
        try:
            report = sync(vault, remote, yes=yes, interactive=interactive)
        except NeedsConsent as need:
            if not interactive:
                raise
            if not click.confirm(f"{printable(need.warning)}\nSend them?", err=True):
                raise TinyTalkError("Nothing was sent.") from None
            report = sync(vault, remote, yes=True, interactive=True)
            read = need.warning.split("\n")
            report = replace(report, notes=tuple(note for note in report.notes if note not in read))
    say(str(report))
