"""The places in a message at which a clause could begin."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from tinytalk.language.reader.cues import gap_cues
from tinytalk.language.sentences import sentence_spans, straighten

QUOTED = re.compile(
    r"""```.*?(?:```|\Z)|`[^`\n]*`|"[^"]*"|(?<!\w)'(?:[^'\n]|'(?=\w)){1,300}'(?!\w)|^ {0,8}>[^\n]*""", re.S | re.M
)
_PAUSES = ",;:-–—"
_JOINERS = ("and", "n", "but", "so", "plus", "with", "because", "cos")
_WHOLE = re.compile(rf"{QUOTED.pattern}|\([^()\n]{{1,200}}\)", re.S | re.M)


@dataclass(frozen=True)
class Gap:
    at: int
    cues: list[str]
    """Empty where a sentence begins, since that is always a cut."""
    sides: tuple[str, str] | None = None
    """At a comma or a joining word: the text on each side, as far as the next one."""


def gaps(text: str) -> list[Gap]:
    """Never inside quotation marks, code or brackets."""
    straight = straighten(text)
    inside = {at for whole in _WHOLE.finditer(straight) for at in range(whole.start() + 1, whole.end())}
    sentences = {start for start, _ in sentence_spans(text)}
    words = list(re.finditer(r"\S+", straight))
    tokens, since = [word[0] for word in words], 0
    found, pauses = [], [0]
    for at, word in enumerate(words[1:], 1):
        if word.start() in inside:
            continue
        if word.start() in sentences:
            since = at
        if since == at or tokens[at - 1][-1] in _PAUSES or tokens[at].lower() in _JOINERS:
            pauses.append(word.start())
        found.append(Gap(word.start(), [] if since == at else gap_cues(tokens, at, since)))
    pieces = [text[start:end].strip() for start, end in pairwise([*pauses, len(text)])]
    sides = dict(zip(pauses[1:], pairwise(pieces), strict=True))
    return [replace(gap, sides=sides.get(gap.at)) if gap.cues else gap for gap in found]
