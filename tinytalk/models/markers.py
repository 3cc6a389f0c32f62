"""Keeps a template's markers, such as <|im_start|>, from being typed into a message."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from tinytalk.models.backend import well_formed

_SHAPE = re.compile(r"<[^<>\n]{1,60}>|\[/?[A-Za-z_]{1,40}\]")
_ANYWHERE = re.compile(f"(?=({_SHAPE.pattern}))")


class Markers:
    def __init__(self, markers: Iterable[str]) -> None:
        listed = {marker for marker in markers if len(marker) > 1}
        # Some vocabularies reserve thousands, which a set finds faster than one pattern of them all.
        self._shaped = {marker for marker in listed if _SHAPE.fullmatch(marker)}
        self._others = re.compile(f"(?={'|'.join(map(re.escape, listed - self._shaped)) or '(?!)'})")

    def starts(self, text: str) -> list[int]:
        found = {match.start() for match in self._others.finditer(text)}
        return sorted(found.union(starts_of(text, self._shaped.__contains__)))

    def guard(self, text: str, wedge: str) -> str:
        text = well_formed(text)
        return wedged(text, self.starts(text), wedge)


def starts_of(text: str, is_marker: Callable[[str], bool]) -> list[int]:
    """Where the strings begin that are shaped like the markers of known templates, and that pass the test."""
    return [match.start() for match in _ANYWHERE.finditer(text) if is_marker(match[1])]


def wedged(text: str, starts: Sequence[int], wedge: str) -> str:
    """The text with `wedge` after the first character of each marker, so that no tokenizer finds it."""
    return wedge.join(cut(text, [start + 1 for start in starts]))


def cut(text: str, places: Sequence[int]) -> list[str]:
    return [text[start:end] for start, end in pairwise([0, *places, len(text)])]
