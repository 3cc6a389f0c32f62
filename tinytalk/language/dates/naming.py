"""Whether some words name a plan. Only an exact name may cancel, move or finish one."""

from tinytalk.language.dates import tense
from tinytalk.language.dates.clock import SOON
from tinytalk.language.dates.names import COUNT, PART_OF_DAY, lowered, pattern
from tinytalk.language.dates.reading import OFFSET
from tinytalk.language.dates.timing import LONGEST_DATED, UNIT, find_timing, masked
from tinytalk.language.lexicon import word_class
from tinytalk.language.words import stems, words

_FILLING = word_class("calendar/naming no plan")
_DETAILS = r"[,;:.(\n]|\b(?:with|at|in|about|re|before|after|when|so|because)\b"
_FRAME = rf"\b(?:add|put)(?= .*{tense.ON_THE_LIST})|{tense.REMIND}"
_TIME = (
    rf"(?:\b(?:on|at|in|for|from|until|by|starting|except) )?(?:¤+(?: (?:in the )?{PART_OF_DAY}\b)?|{SOON})"
    rf"|\bfor {COUNT} {UNIT}\b|\b(?:in the|at) {PART_OF_DAY}\b"
)


def telling_words(text: str, *, expected: bool = False) -> list[str]:
    """The stems that say what a text is about, without its days and times."""
    return _telling(_timeless(text, expected))


def is_only_a_time(text: str) -> bool:
    """And so nothing that could introduce someone else's words."""
    rest = pattern(rf"\b(?:on|at|in|the|and|again|\d+|an?|{UNIT}|{PART_OF_DAY})\b").sub("", _timeless(text, True))
    return not rest.strip(", ")


def mentions(asked: frozenset[str], plan: str) -> bool:
    return asked <= set(telling_words(plan))


def names(asked: frozenset[str], plan: str, *, by_its_object: bool = False) -> bool:
    """The words are all the plan's own, and they include its name.

    Its name is the first and the last word before any detail ("with Jo", "at the church"), and whose it is. A
    task opens with a verb, which may be left out where it is named `by_its_object`.
    """
    plain = _timeless(plan, False)
    # "A week before the wedding to book a table" is about the table.
    task = pattern(OFFSET).sub(",", pattern(rf"\A\W*{OFFSET}.*? to ").sub("", plain))
    opening = next(filter(_telling, pattern(_DETAILS).split(task)), "")
    said = _telling(opening)
    whose = pattern(r"\w+(?='s\b|(?<=s)'(?!\w))|\b(?:his|her|their)\b|\w+(?= and \w)").findall(opening)
    whose += pattern(r"\bfor ([^,;.]*)").findall(task)
    name = {*said[: not by_its_object], *said[-1:], *_telling(" ".join(whose))}
    return bool(name) and name <= asked <= set(_telling(plain))


def _timeless(text: str, expected: bool) -> str:
    low = lowered(text[:LONGEST_DATED])
    return pattern(f"{_FRAME}|{_TIME}").sub(" ", masked(low, find_timing(low, expected=expected).places()))


def _telling(text: str) -> list[str]:
    return stems([tense.PRESENT_OF.get(word, word) for word in words(text) if word not in _FILLING])
