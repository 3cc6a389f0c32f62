"""Users' text, made safe to show."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

_LINE_END = re.compile("\r\n|[\r\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CONTROL_PICTURES = 0x2400
SENTENCE_ENDS = tuple(".!?。！？")
OWN_LINES = ("Memory:", "Warning:", "Enforced:", "Worth remembering?")
_LONGEST_REMINDER = 52


def printable(text: str) -> str:
    """With a visible sign in place of each character that would steer the terminal instead of showing."""
    return _UNPRINTABLE.sub(_sign, _LINE_END.sub("\n", text))


def _sign(found: re.Match[str]) -> str:
    code = ord(found[0])
    return chr(_CONTROL_PICTURES + code) if code < 0x20 else "\ufffd"


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def excerpt(text: str, length: int = 80) -> str:
    """The opening of a text on one line, with an ellipsis if there is more."""
    opening = text.strip()[: 4 * length]
    line = one_line(opening)
    whole = len(line) <= length and len(opening) < 4 * length
    return line if whole else line[: length - 1].rstrip() + "…"


def quoted(text: str, length: int = 120) -> str:
    return f"“{excerpt(text, length)}”"


def noted(labels: Iterable[str | None]) -> str:
    """In square brackets, to follow a text. Nothing if there are none."""
    joined = ", ".join(filter(None, labels))
    return f" [{joined}]" if joined else ""


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def in_a_row(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


class Quoting:
    """Passes text on as it comes, with "> " before each line that would pass for one of TinyTalk's own."""

    def __init__(self) -> None:
        self._line_start: str | None = ""

    def take(self, text: str) -> str:
        ready = ""
        for piece in printable(text).splitlines(keepends=True):
            if self._line_start is None:
                ready += piece
            else:
                line = self._line_start + piece
                seen = "".join(c for c in unicodedata.normalize("NFKC", line) if unicodedata.category(c) != "Cf")
                if seen.startswith(OWN_LINES):
                    ready, self._line_start = f"{ready}> {line}", None
                elif any(own.startswith(seen) for own in OWN_LINES):
                    self._line_start = line
                else:
                    ready, self._line_start = ready + line, None
            if piece.endswith("\n"):
                self._line_start = ""
        return ready

    def rest(self) -> str:
        return self._line_start or ""


def as_a_warning(text: str, *, again: bool) -> str:
    """One that stands on every turn is given in full only once."""
    if again and len(text) > _LONGEST_REMINDER:
        return f"Warning, as above: {excerpt(text, _LONGEST_REMINDER)}"
    return f"Warning: {text}"
