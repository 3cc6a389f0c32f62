"""Reminders outside the interface: `tinytalk ring` for cron or a timer, and the bell of `tinytalk chat`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from threading import Event, Thread

import click

from tinytalk.chat.ringing import HOW_TO_ANSWER, keep_ringing, ring
from tinytalk.cli.options import with_settings
from tinytalk.cli.terminal import say, tell
from tinytalk.errors import TinyTalkError
from tinytalk.memory.service import MemoryService
from tinytalk.settings import Settings


@click.command("ring")
@with_settings
def command(settings: Settings) -> None:
    """Ring the reminders that are due, and exit. Have cron or a timer run it every minute.

    Each is printed, and shown as a desktop notification. With none due it prints nothing.
    """
    # A timer has its own environment, and must not start an empty vault and then watch that.
    if not (settings.vault.expanduser() / "memories").is_dir():
        raise TinyTalkError(f"There is no vault in {settings.vault}. Name yours with --vault.")
    with closing(MemoryService(settings)) as memory:
        if ring(memory, say, private=False) is False:
            tell("No desktop notification could be shown: that takes notify-send or osascript, and a desktop.")


@contextmanager
def ringing(memory: MemoryService) -> Iterator[Callable[[], None]]:
    """Gives what starts the bell. It first rings what was missed, and is silent again once the block ends."""
    stop, on_screen = Event(), sys.stderr.isatty()

    def show(text: str) -> None:
        click.echo("\a\n" if on_screen else "", err=True, nl=False)
        tell(f"{text}\n{HOW_TO_ANSWER}")

    def start() -> None:
        ring(memory, show, private=on_screen)
        bell.start()

    bell = Thread(target=lambda: keep_ringing(memory, show, stop, private=on_screen), daemon=True)
    try:
        yield start
    finally:
        stop.set()
        if bell.is_alive():
            bell.join()
