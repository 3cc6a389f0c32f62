"""Messages from a terminal. A paste of several lines is one message, whether or not the terminal marks it."""

import re
import select
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

_PAUSE_S = 0.1
"""Nobody starts a new message this soon after Enter, and no paste pauses for so long."""
_PASTE_MARK = re.compile("\x1b\\[20[01]~")


class Keyboard:
    def __init__(self) -> None:
        self._edits, self._ended = _start_line_editing(), False

    def message(self, prompt: str) -> str:
        """Raises EOFError when the person has pressed Ctrl+D."""
        if self._ended:
            raise EOFError
        with _keys_at_once(self._edits):
            lines = [input(prompt)]
            try:
                while _more_is_waiting():
                    lines.append(input())
            except EOFError:
                self._ended = True
        return _PASTE_MARK.sub("", "\n".join(lines))


def _start_line_editing() -> bool:
    """Importing readline gives `input` editing and history. Python turns its handling of marked pastes off."""
    try:
        import readline
    except ImportError:
        return False
    if sys.platform != "win32" and "libedit" not in (readline.__doc__ or ""):
        readline.parse_and_bind("set enable-bracketed-paste on")
    return sys.stdout.isatty()


@contextmanager
def _keys_at_once(wanted: bool) -> Iterator[None]:
    """Left to gather whole lines, a terminal hides a paste's unfinished last line, and cuts a long one."""
    if sys.platform == "win32" or not wanted:
        yield
        return
    import termios

    usual, changed = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
    changed[3] &= ~termios.ICANON
    changed[6][termios.VMIN], changed[6][termios.VTIME] = 1, 0
    termios.tcsetattr(sys.stdin, termios.TCSANOW, changed)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSANOW, usual)


def _more_is_waiting() -> bool:
    if sys.platform == "win32":
        import msvcrt

        time.sleep(_PAUSE_S)
        return msvcrt.kbhit()
    return bool(select.select([sys.stdin], [], [], _PAUSE_S)[0])
