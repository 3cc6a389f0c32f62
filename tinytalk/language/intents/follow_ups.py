"""A follow-up such as "Another one?" keeps the subject of what came before."""

import re
from collections.abc import Sequence

from tinytalk.language.words import STOP_WORDS, fold, words

_LEANING = re.compile(
    r"""^\W*(?: and | but | or | also | then | so | now | ok(?:ay)?\W+\w+ | what\ about | how\ about | what\ if
        | why(?=\W*$) | why\ not
        | such\ as | for\ example | like\ what | how\ so | go\ on | continue | keep\ going | yes )\b
    | \b(?: another | else | more | again | instead | others? | different | similar | same | alternatives?
        | it | its | that | those | these | them | they | he | she | him | her | ones?
        | (?:this|next|(?<!hello\ )(?<!hi\ )(?<!hey\ )there)(?=\W*$)
        | (?:something|anything)\ \w+ | shorter | longer | simpler | easier | cheaper | quicker )\b""",
    re.VERBOSE,
)
# A whole question needs nothing from before, though it opens with "and".
_FRESH_QUESTION = re.compile(
    r"^\W*(?:(?:and|but|also|so|now|ok|okay)\W+)+(?=(?:what|who|where|when)(?:'s| is| was) the )"
)
_EMPTY = frozenset(
    """another one ones else something anything please give tell show make try suggest name get got like want need
    ok okay yes thanks instead different similar next good great bit little maybe really""".split()  # noqa: SIM905
)
_MOST_OWN_WORDS = 2


def with_subject(text: str, earlier: Sequence[str]) -> str | None:
    """A follow-up, after the message that set its subject. None for a request that stands by itself."""
    if not earlier or not leans(text):
        return None
    subject = next((message for message in reversed(earlier) if own_words(message) and not leans(message)), None)
    since = [message for message in earlier[-1:] if message is not subject and own_words(message)]
    parts = [subject, *since] if subject else since
    return " ".join([*parts, *([text] if own_words(text) else [])]) if parts else None


def leans(text: str) -> bool:
    own = own_words(text)
    plain = _FRESH_QUESTION.sub("", fold(text)) if own == _MOST_OWN_WORDS else fold(text)
    return own <= _MOST_OWN_WORDS and bool(_LEANING.search(plain))


def own_words(text: str) -> int:
    return sum(word not in STOP_WORDS and word not in _EMPTY for word in words(text))
