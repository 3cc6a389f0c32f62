"""Classes of words, as data. In each file `[name]` opens a class, and `#` a comment."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


def word_class(name: str) -> frozenset[str]:
    """`people/kin` is the class `[kin]` in people.txt."""
    return frozenset(in_order(name))


def in_order(name: str) -> tuple[str, ...]:
    file, _, heading = name.partition("/")
    return _classes(file)[heading]


@cache
def table(file: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{file}.toml").read_text(encoding="utf-8"))


@cache
def _classes(file: str) -> dict[str, tuple[str, ...]]:
    lines = (FOLDER / f"{file}.txt").read_text(encoding="utf-8").splitlines()
    _, *sections = " ".join(line for line in lines if not line.startswith("#")).split("[")
    return {heading: tuple(words.split()) for heading, words in (section.split("]") for section in sections)}
