"""The place where the words that a reply was given end, and the model's own begin."""

from collections.abc import Sequence

from tinytalk.models.continuing import Start, judge_start
from tinytalk.models.llama.weights import Weights

_TRIES_BEFORE_STRICT = 8


def spell(weights: Weights, opening: str, cached: Sequence[int]) -> tuple[list[int], bytes]:
    """Tokens for `opening`, the model's own as far as `cached` spells it, and the bytes that are left over.

    A model that has read "some " or "pea" as whole tokens goes on badly, since it would itself have written " peas".
    So such an end is left over, for the next token to start with.
    """
    rest, tokens = opening.encode(), list[int]()
    for token in cached:
        piece = weights.piece(token)
        if not rest or weights.ends_reply(token) or not rest.startswith(piece):
            break
        tokens.append(token)
        rest = rest[len(piece) :]
    if not rest:
        return tokens, b""
    tokens += weights.tokens_spelling(rest)
    if opening[-1] == " " or opening[-1].isalnum():
        return tokens[:-1], weights.piece(tokens[-1])
    return tokens, b""


class Seam:
    """Holds a reply's first tokens back until they are known to start with nothing forbidden."""

    def __init__(self, weights: Weights, left_over: bytes, forbidden: Sequence[str]) -> None:
        self._weights, self._left_over, self._forbidden = weights, left_over, forbidden
        self._tries = _TRIES_BEFORE_STRICT
        self._led_astray: set[int] = set()
        self._tokens: list[int] = []

    @property
    def written(self) -> bytes:
        return self._after(self._tokens)

    def _after(self, tokens: Sequence[int]) -> bytes:
        return b"".join(map(self._weights.piece, tokens))[len(self._left_over) :]

    def _judge(self, text: bytes) -> Start:
        return judge_start(text.decode(errors="ignore"), self._forbidden)

    @property
    def restricts(self) -> bool:
        """Once a word has begun the model ends it freely: barring its last letters would only misspell it."""
        return not self.written.strip()

    def allows(self, token: int) -> bool:
        owed = b"" if self._tokens else self._left_over
        if self._weights.ends_reply(token):
            return not owed.strip()
        if token in self._led_astray or not self._weights.piece(token).startswith(owed):
            return False
        text = self._after([*self._tokens, token])
        start = self._judge(text)
        return start is Start.CLEAR or (start is Start.UNDECIDED and (self._tries > 0 or not text.strip()))

    def add(self, token: int) -> Start:
        self._tokens.append(token)
        return self._judge(self.written)

    def go_back(self) -> int:
        """Bar the token that began the forbidden words. Returns how many tokens were taken back."""
        tokens, self._tokens = self._tokens, []
        self._led_astray.add(next(token for n, token in enumerate(tokens, 1) if self._after(tokens[:n]).strip()))
        self._tries -= 1
        return len(tokens)
