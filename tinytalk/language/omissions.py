"""Which of the person's statements have an item that a list made from them lacks."""

import re
from collections.abc import Iterator, Sequence

from tinytalk.language.intents.search_query import wants_a_figure
from tinytalk.language.negation import has_negation
from tinytalk.language.particulars import has_a_telling_one, pieces, things
from tinytalk.language.sentences import spell_out
from tinytalk.language.words import word_count

_AN_ITEM = 3
_A_REMARK = re.compile(r"\b(?:it|they|that|he|she) (?:is|are|was|were|has)\b")


def lists_what_is_asked(text: str, question: str) -> bool:
    """As "I teach three kids, Ada, Bo and Cy" does for "which kids do I teach?"."""
    first, *rest = pieces(text)
    opening, items = things(first), [*map(things, rest)]
    asked = things(question)
    short = all(item and not item & asked for item in items) and max(map(word_count, rest), default=0) <= _AN_ITEM - 1
    return " and " in text and len(items) > 1 and bool(opening & asked) and short and not wants_a_figure(question)


def left_out(answer: str, question: str, said: Sequence[str]) -> Iterator[int]:
    """`said` is oldest first. What a later statement names again may be gone, so it is not missed."""
    listed, asked = things(answer) - things(question), things(question)
    for at, text in enumerate(said):
        earlier, later = things(" ".join(said[:at])), things(" ".join(said[at + 1 :]))
        first, *others = pieces(spell_out(text))
        # What follows an item may be a remark on it: "my tomatoes are sick, think it is blight".
        stated = (first, *(piece for piece in others if not _A_REMARK.search(piece)))
        items = [things(piece) - asked for piece in stated if not has_negation(piece)]
        beside_one_listed = any(item & listed for item in items)
        adds = at > 0 and things(text).isdisjoint(earlier - asked - listed)
        missed = (item for item in items if len(item) <= _AN_ITEM and item.isdisjoint(listed | later | earlier))
        if (beside_one_listed or adds) and any(map(has_a_telling_one, missed)):
            yield at
