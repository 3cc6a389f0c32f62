"""Users' text, made safe to show."""

import re

_LINE_END = re.compile("\r\n|[\r\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CONTROL_PICTURES = 0x2400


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


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
