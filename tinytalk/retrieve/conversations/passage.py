"""The parts of a message that are shown or sent."""

import re
from collections.abc import Iterator, Sequence

from tinytalk.language.intents.search_query import Query
from tinytalk.language.sentences import pieces, sentence_spans
from tinytalk.language.words import terms

_LONGEST_PASSAGE = 700
_LONGEST_PIECE = 230
_PIECES_A_PASSAGE = 3
_SHORTEST_UNIT, _LONGEST_UNIT, _CHARACTERS_READ = 40, 320, 20_000
_ITEM = re.compile(r"(?:[-*•]|\d\d?[.)])\s")
_NUMBERED = re.compile(r"^([ \t]*\d\d?)\.", re.M)
"""The stop after an item's number ends no sentence."""


def passage(text: str, query: Query) -> str | None:
    """Of a long message, the stretch with most of the request's words."""
    if len(text) <= _LONGEST_PASSAGE or not (spans := _spans(text)):
        return None
    hits = [query.words.keys() & terms(text[start:end]) for start, end in spans]
    first = max(range(len(spans)), key=lambda at: (len(set().union(*hits[at : at + _PIECES_A_PASSAGE])), len(hits[at])))
    start, end = spans[first][0], spans[first : first + _PIECES_A_PASSAGE][-1][1]
    return f"{'…' * (first > 0)}{text[start:end].strip()}{'…' * bool(text[end:].strip())}"


def units(text: str) -> list[tuple[int, int]]:
    """Sentences. An item of a list stays whole, and a scrap such as "Ingredients:" goes with what follows it."""
    spans: list[tuple[int, int]] = []
    for start, end in _sentences(text[:_CHARACTERS_READ], _LONGEST_UNIT):
        first, last = spans[-1] if spans else (-_LONGEST_UNIT, 0)
        in_an_item = _ITEM.match(text, first) and "\n" not in text[last:start]
        is_a_scrap = last - first < _SHORTEST_UNIT and not text.endswith((".", "?"), 0, last)
        joins = end - first <= _LONGEST_UNIT and (in_an_item or is_a_scrap)
        spans.append((spans.pop()[0] if joins and spans else start, end))
    return spans


def joined(text: str, spans: Sequence[tuple[int, int]]) -> str:
    """These parts of a text, with an ellipsis where something between them is left out."""
    passage, reached = "", spans[0][0]
    for start, end in spans:
        gap = text[reached:start]
        passage, reached = passage + (" … " if gap.strip() else gap.replace("\n\n", "\n")) + text[start:end], end
    return passage


def _spans(text: str) -> list[tuple[int, int]]:
    """Sentences, with short ones joined and long ones cut, so that each stretch is of about one length."""
    spans: list[tuple[int, int]] = []
    for start, end in _sentences(text, _LONGEST_PIECE):
        spans.append((spans.pop()[0] if spans and end - spans[-1][0] <= _LONGEST_PIECE else start, end))
    return spans


def _sentences(text: str, longest: int) -> Iterator[tuple[int, int]]:
    for at, end in sentence_spans(_NUMBERED.sub(r"\1)", text)):
        for piece in pieces(text[at:end], longest):
            start = text.index(piece, at)
            at = start + len(piece)
            yield start, at
