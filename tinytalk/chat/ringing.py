"""Ringing reminders: the words for the screen, and a notification on the desktop."""

import contextlib
import html
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from threading import Event

from tinytalk.errors import TinyTalkError
from tinytalk.language import dates
from tinytalk.memory.ringing import Ring
from tinytalk.memory.service import MemoryService
from tinytalk.text import excerpt

HOW_TO_ANSWER = "/snooze puts it off for ten minutes. “Done”, with its words, ticks off a task."
_SECONDS_BETWEEN_LOOKS = 2
_ON_TIME = timedelta(minutes=2)
_MOST_SHOWN = 20


def ring(memory: MemoryService, show: Callable[[str], object], *, private: bool) -> bool | None:
    """Ring what is due, if anything is. Returns whether the desktop took it too.

    `private` says that `show` is TinyTalk's own screen, which alone may have a private reminder's words.
    """
    audience = memory.audience
    if not (rings := memory.bell.take(audience)):
        return None
    show(_told(rings, audience.now, private=private))
    return _notify(_told(rings, audience.now, private=False))


def keep_ringing(memory: MemoryService, show: Callable[[str], object], stop: Event, *, private: bool) -> None:
    """Until `stop` is set."""
    while True:
        # A vault that cannot be read is reported by the next turn, and is tried again here.
        with contextlib.suppress(TinyTalkError):
            ring(memory, show, private=private)
        if stop.wait(_SECONDS_BETWEEN_LOOKS):
            return


def _told(rings: Sequence[Ring], now: datetime, *, private: bool) -> str:
    lines = []
    for one in rings[-_MOST_SHOWN:]:
        words = excerpt(one.memory.text, 300) if private or not one.memory.private else "a private reminder"
        at = f"{one.due.astimezone():%H:%M}"
        lead = f"Reminder, {at}" if now - one.due < _ON_TIME else f"Missed reminder, {dates.full_day(one.due)} {at}"
        lines.append(f"{lead}: {words}")
    more = [f"{len(rings) - len(lines):,} earlier reminders were missed too: /todo lists them."]
    return "\n".join([*more[: len(rings) > len(lines)], *lines])


def _notify(text: str) -> bool:
    """The text is an argument, and never part of a script."""
    if sys.platform == "darwin":
        script = ("on run argv", 'display notification (item 1 of argv) with title "TinyTalk"', "end run")
        command = ["osascript", *(word for line in script for word in ("-e", line)), text]
    else:
        command = ["notify-send", "--app-name=TinyTalk", "--", "TinyTalk", html.escape(text, quote=False)]
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        if shutil.which(command[0]):
            return not subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=5).returncode
    return False
