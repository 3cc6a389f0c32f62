"""Guessing a reply's next tokens where it repeats earlier text, as an edit does. One pass checks them all."""

from collections.abc import Sequence

_MATCH = 4
# With the token before them, these fill the rows of four in which llama.cpp multiplies.
_LENGTHS = (3, 7, 15)
_LONGEST_REST = 16


class Repeats:
    def __init__(self) -> None:
        self._after: dict[tuple[int, ...], int] = {}
        self._indexed = _MATCH
        self._level = self._misses = self._rest = 0

    def guess(self, tokens: Sequence[int]) -> list[int]:
        """What followed the last few of `tokens` when they last came. `tokens` may only grow from call to call."""
        for end in range(self._indexed, len(tokens)):
            self._after[tuple(tokens[end - _MATCH : end])] = end
        self._indexed = max(self._indexed, len(tokens))
        start = self._after.get(tuple(tokens[-_MATCH:]))
        if start is None:
            return []
        if self._rest:
            self._rest -= 1
            return []
        return list(tokens[start : start + _LENGTHS[self._level]])

    def learn(self, guessed: int, right: int) -> None:
        """A wrong guess costs time, so guesses grow while they are right, and grow rare while they are wrong."""
        if right == guessed:
            self._level, self._misses = min(self._level + 1, len(_LENGTHS) - 1), 0
            return
        self._level = 0
        if right < 2:
            self._rest, self._misses = min(2**self._misses, _LONGEST_REST), self._misses + 1
