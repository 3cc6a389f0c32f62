"""What to search for: a message, with the subject that it follows up, or the two ends of a long one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tinytalk.language.instructions.occasion import Purpose, RequestOccasion, read_occasion
from tinytalk.language.intents.closeness import without_weekdays
from tinytalk.language.intents.follow_ups import own_words, with_subject
from tinytalk.language.sentences import sentences

_FURTHEST_BACK = 6
_LONGEST = 4000
_ONLY_THE_ENDS = f"Memories were looked for by the first and last {_LONGEST // 2:,} characters of this message."
_ENDING = 200
_NEAR_HOME = re.compile(r"(?i)\b(?:near|close|around|reach)\b(?: \w+){0,2} (?:me|us|here|home|house|live)\b|\bnearby")
_WHERE = "Which city or town do I live in?"


@dataclass(frozen=True)
class Request:
    text: str
    occasion: RequestOccasion
    part: str | None = None
    """Searched for by itself too: a follow-up's own words, a long message's end, or a question that it implies."""
    warnings: tuple[str, ...] = ()


def read_request(message: str, earlier: Sequence[str]) -> Request:
    text = shortened(message)
    warnings = (_ONLY_THE_ENDS,) if len(message) > _LONGEST else ()
    occasion = read_occasion(text, earlier)
    if occasion.purpose is Purpose.WRITING:
        text = without_weekdays(text)
    if len(text) > 2 * _ENDING:
        return Request(text, occasion, "".join(sentences(text.rstrip()[-_ENDING:])[-1:]), warnings)
    if subject := with_subject(text, [shortened(one) for one in earlier[-_FURTHEST_BACK:]]):
        return Request(subject, occasion, text if own_words(text) else None)
    return Request(text, occasion, _WHERE if _NEAR_HOME.search(text) else None)


def shortened(text: str) -> str:
    """A very long message is a paste, with its question at one end."""
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST // 2]}\n{text[-_LONGEST // 2 :]}"
