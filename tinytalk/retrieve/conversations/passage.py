"""The part of a long message that a search shows."""

from tinytalk.language.intents.search_query import Query
from tinytalk.language.sentences import pieces, sentence_spans
from tinytalk.language.words import terms

_LONGEST_PASSAGE = 700
_LONGEST_PIECE = 230
_PIECES_A_PASSAGE = 3


def passage(text: str, query: Query) -> str | None:
    """Of a long message, the stretch with most of the request's words."""
    if len(text) <= _LONGEST_PASSAGE or not (spans := _spans(text)):
        return None
    hits = [query.words.keys() & terms(text[start:end]) for start, end in spans]
    first = max(range(len(spans)), key=lambda at: (len(set().union(*hits[at : at + _PIECES_A_PASSAGE])), len(hits[at])))
    start, end = spans[first][0], spans[first : first + _PIECES_A_PASSAGE][-1][1]
    return f"{'…' * (first > 0)}{text[start:end].strip()}{'…' * bool(text[end:].strip())}"


def _spans(text: str) -> list[tuple[int, int]]:
    """Sentences, with short ones joined and long ones cut, so that each stretch is of about one length."""
    spans: list[tuple[int, int]] = []
    for at, end in sentence_spans(text):
        for piece in pieces(text[at:end], _LONGEST_PIECE):
            start = text.index(piece, at)
            at = start + len(piece)
            spans.append((spans.pop()[0] if spans and at - spans[-1][0] <= _LONGEST_PIECE else start, at))
    return spans
