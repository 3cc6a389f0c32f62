"""`tinytalk doctor`: prove each stage on the real parts."""

import sys

import click

from tinytalk.chat.doctor import examine
from tinytalk.chat.session import Session
from tinytalk.cli.options import with_settings
from tinytalk.cli.terminal import Display, say
from tinytalk.settings import Settings


@click.command("doctor")
@with_settings
def command(settings: Settings) -> None:
    """Prove that git, the index, the embedders and the model's window work. Exits 1 if one does not."""
    sound, display = True, Display(bars=sys.stderr.isatty())
    with Session(settings) as session:
        try:
            for finding in examine(session, display.show):
                display.clear()
                say(f"{'ok  ' if finding.sound else 'FAIL'} {finding.stage}: {finding.detail}")
                sound &= finding.sound
        finally:
            display.clear()
        for substitution in session.substitutions:
            say(f"note {substitution}")
    sys.exit(0 if sound else 1)
