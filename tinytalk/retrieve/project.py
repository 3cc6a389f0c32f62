"""A project's files, symbols, imports and owners."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Place:
    names: tuple[str, ...]
    via: tuple[str, ...]
    strength: float


class Project:
    def around(self, mentions: Sequence[str]) -> list[Place]:
        return []
