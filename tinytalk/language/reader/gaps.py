"""The places in a message at which a clause could begin."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tinytalk.language.reader.cues import gap_cues
from tinytalk.language.sentences import sentence_spans, straighten

QUOTED = re.compile(
    r"""```.*?(?:```|\Z)|`[^`\n]*`|"[^"]*"|(?<!\w)'(?:[^'\n]|'(?=\w)){1,300}'(?!\w)|^ {0,8}>[^\n]*""", re.S | re.M
)
_WHOLE = re.compile(rf"{QUOTED.pattern}|\([^()\n]{{1,200}}\)", re.S | re.M)


@dataclass(frozen=True)
class Gap:
    at: int
    cues: list[str]
    """Empty where a sentence begins, since that is always a cut."""


def gaps(text: str) -> Iterator[Gap]:
    """Never inside quotation marks, code or brackets."""
    straight = straighten(text)
    inside = {at for whole in _WHOLE.finditer(straight) for at in range(whole.start() + 1, whole.end())}
    sentences = {start for start, _ in sentence_spans(text)}
    found = list(re.finditer(r"\S+", straight))
    tokens, since = [token[0] for token in found], 0
    for at, token in enumerate(found[1:], 1):
        if token.start() in inside:
            continue
        if token.start() in sentences:
            since = at
        yield Gap(token.start(), [] if since == at else gap_cues(tokens, at, since))
