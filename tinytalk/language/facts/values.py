"""What sort of thing a value is, judged from its shape."""

import re

from tinytalk.language.vocabulary import (
    COLOURS,
    FUNCTION_WORDS,
    MAKES,
    MONTHS,
    NOT_EMPLOYERS,
    NOT_PLACES,
    NUMBERS,
    OCCUPATIONS,
    PEOPLES,
    STATES,
    WEEKDAYS,
    any_of,
    word_set,
)
from tinytalk.language.words import fold

NUMBER = rf"(?:\d+|{any_of(NUMBERS)}(?:[- ]{any_of(NUMBERS)})?)"
WHERE = r"(?:in|on|under|behind|inside|at|next to|by|beside) (?:the|my|our|a) .+"
ARTICLE = re.compile(r"^(?:an?|the) +", re.I)

_TITLES = word_set("dr doctor mr mrs ms mx miss prof professor sir captain saint st")
_NAME_LINKS = word_set("van von de der den da di del la le al el bin of the and & upon on am")
_UNPAID = word_set("former retired aspiring amateur volunteer trained qualified home ex hobby hobbyist weekend budding")
_DESCRIBING = re.compile(r"\w{2,}(?:ing|ed|ful|ous|ive|less|able|ible|ical|ish|ly)|\w{4,}(?:ic|ent|ant|al|y)")
_BELONGING = re.compile(r"\w{3,}(?:ish|ese|ist)|\w{4,}(?:ian|ic)")
_TIME = re.compile(
    rf"(?:at )?(?:\d\d?(?:[:.]\d\d)? ?[ap]\.?m\.?|\d\d?:\d\d|noon|midnight|(?:half|quarter) (?:past|to) {NUMBER})"
    rf"|at {NUMBER}(?: o'?clock)?",
    re.I,
)
_DATE = re.compile(
    rf"(?:(?:on|in|next|this|every|the) )*(?:{any_of(WEEKDAYS)}s?\b"
    rf"|(?:\d\d?(?:st|nd|rd|th)? (?:of )?)?{any_of(MONTHS)}\b"
    r"|\d\d?(?:st|nd|rd|th)$|\d{1,4}[-/.]\d\d?[-/.]\d{1,4})",
    re.I,
)
_CODE = re.compile(r"[$€£#+]?\d[\d ,./-]*(?:k|%| ?(?:euros?|dollars|pounds))?|\S*[\d@/_]\S*", re.I)
_PART_OF_A_BUILDING = re.compile(
    r"(?:room|flat|apartment|unit|floor|level|desk|office|building|block|ward) \w?\d", re.I
)


def _words(value: str) -> list[str]:
    return [word for written in fold(value).split() if (word := written.strip(".,\"'*`"))]


def bare(value: str) -> str:
    """Without the indefinite article, or quotes around the whole."""
    value = re.sub(r"^an? +(?=\S{2})", "", value).removesuffix(",")
    return value[1:-1] if len(value) > 2 and value[0] == value[-1] and value[0] in "\"'`" else value


def is_time(value: str) -> bool:
    return bool(_TIME.fullmatch(value))


def is_date(value: str) -> bool:
    return bool(_DATE.match(value))


def is_code(value: str) -> bool:
    """A number, an amount, an address or an identifier."""
    return bool(_CODE.fullmatch(value)) and not re.search(r"\d-[a-z]{3}|^24/7$", value)


def is_colour(value: str) -> bool:
    words = _words(value)
    return bool(words) and words[-1] in COLOURS and set(words) <= COLOURS | {"dark", "light", "bright", "pale"}


def is_state(value: str) -> bool:
    """It says how the thing is or where it is kept ("too long", "written on the router"), not which it is."""
    words = _words(ARTICLE.sub("", value))
    if not words:
        return True
    first = words[0]
    if len(first) == 1 or (is_capitalised(ARTICLE.sub("", value)) and not value.isupper() and first != "not"):
        return False
    goes_on = len(words) > 1 and words[1] in FUNCTION_WORDS
    if first in STATES:
        return len(words) == 1 or goes_on
    participle = bool(re.fullmatch(r"[a-z]{3,}(?:ed|ing|ly)", first))
    return first in FUNCTION_WORDS or (participle and (goes_on or first.endswith(("ed", "ly"))))


def is_capitalised(value: str) -> bool:
    first = value.lstrip("\"'*`[")[:1]
    return first.isalpha() and not first.islower()


def is_name(value: str, *, lower_case: bool = False) -> bool:
    """With `lower_case`, a word or two that describe nothing count as a name typed without its capital."""
    words = _words(value)
    if not 0 < len(words) <= 6 or is_date(value) or words[0].endswith("'s"):
        return False
    if len(words) > 1 and words[0] in _TITLES:
        return True
    if words[0] in PEOPLES or (len(words) == 1 and (words[0] in STATES or _BELONGING.fullmatch(words[0]))):
        return False
    written = ARTICLE.sub("", value).split() if words[0] == "the" else value.split()
    if is_capitalised(written[0]) and not value.isupper():
        return words[0] not in ("a", "an", "not") and all(not w.islower() or w in _NAME_LINKS for w in written)
    return (lower_case or value.isupper()) and _describe_nothing(words)


def _describe_nothing(words: list[str]) -> bool:
    parts = "-".join(words).split("-")
    plain = all(part not in FUNCTION_WORDS | STATES | COLOURS and not _DESCRIBING.fullmatch(part) for part in parts)
    return plain and len(words) <= 2 and words[0][0].isalpha()


def is_place(value: str) -> bool:
    words = _words(ARTICLE.sub("", value))
    if (
        not words
        or (len(words) < 3 and words[-1] in NOT_PLACES - {"town"})
        or words[0] in NOT_PLACES
        or is_date(value)
        or _PART_OF_A_BUILDING.match(value)
        or not words[0][0].isalpha()
    ):
        return False
    if ARTICLE.match(value):
        return value[0] in "tT" and (is_capitalised(value[4:]) or words[0] in ("uk", "us", "usa", "netherlands"))
    return len(words) <= 5 and words[0] not in FUNCTION_WORDS and not FUNCTION_WORDS & (set(words) - _NAME_LINKS)


def is_employer(value: str) -> bool:
    first = value.lower().partition(" ")[0]
    if value.islower() and value.split()[-1] in NOT_EMPLOYERS:
        return False
    return not (is_state(value) or first in NOT_PLACES or re.match(rf"{NUMBER}\b", first) or is_time(value))


def is_make(value: str) -> bool:
    """Such as "a Volvo", "an old iPad", "a 2019 golf"."""
    words = ARTICLE.sub("", value).split()[:3]
    lead = next((at for at, word in enumerate(words) if word.lower() in FUNCTION_WORDS), len(words))
    return any(
        word.lower() in MAKES or (word[0].isalpha() and not word.islower() and is_name(word.title()))
        for word in words[:lead]
        if word.lower() not in ("christmas", "suv", "ev")
    )


def is_occupation(value: str) -> bool:
    words = _words(ARTICLE.sub("", value))
    unpaid = STATES | FUNCTION_WORDS | _UNPAID
    return 0 < len(words) <= 4 and words[-1] in OCCUPATIONS and not unpaid & set(words)
