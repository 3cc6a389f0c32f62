"""Whether some words name a plan. Only an exact name may cancel, move or finish one."""

from tinytalk.language.dates.names import PART_OF_DAY, listed, lowered, pattern
from tinytalk.language.dates.timing import LONGEST_DATED, find_timing
from tinytalk.language.words import stems, words

# Short on purpose. Any other word, such as "not", "if", "might" or "her", makes a difference.
_FILLING = listed(
    """the a an my our i we me us im ive m ve re s is are am be been has have got it its that this to of for on at in by
    from with about and up just go goes going come comes coming appointment appt booking booked plan plans please
    remind reminder"""
)
_DETAILS = r"[,;:.(\n]|\b(?:with|at|in|about|re)\b"


def telling_words(text: str, *, expected: bool = False) -> list[str]:
    """The stems that say what a text is about, without its days and times."""
    return _telling(_timeless(text, expected))


def mentions(asked: frozenset[str], plan: str) -> bool:
    return asked <= set(telling_words(plan))


def names(asked: frozenset[str], plan: str, *, reminder: bool = False) -> bool:
    """The words are all the plan's own, and they include its name.

    Its name is the first and the last word before any detail ("with Jo", "at the church"), and whose it is. A
    `reminder` opens with a verb, which may be left out.
    """
    plain = _timeless(plan, False)
    opening = next(filter(_telling, pattern(_DETAILS).split(plain)), "")
    said = _telling(opening)
    whose = [*pattern(r"(\w+)(?:'s\b|s'(?!\w))|\b(his|her|their)\b").findall(opening)]
    whose += pattern(r"\bfor ([^,;.]*)()").findall(plain)
    name = {*said[: not reminder], *said[-1:], *_telling(" ".join(map("".join, whose)))}
    return bool(name) and name <= asked <= set(_telling(plain))


def _timeless(text: str, expected: bool) -> str:
    low = lowered(text[:LONGEST_DATED])
    for start, end in reversed(find_timing(low, expected=expected).places()):
        low = f"{low[:start]}¤{low[end:]}"
    return pattern(rf"(?:\b(?:on|at|in|for|from|until|by) )?¤(?: {PART_OF_DAY}\b)?").sub(" ", low)


def _telling(text: str) -> list[str]:
    return stems([word for word in words(text) if word not in _FILLING])
