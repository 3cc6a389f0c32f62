"""What a request asks for, and how near it comes to the speaker's own life, by its wording alone."""

import re
from enum import Enum, auto

from tinytalk.language.instructions.occasion import Purpose
from tinytalk.language.sentences import spell_out
from tinytalk.language.vocabulary import ANIMALS, PEOPLE, SPELLINGS, WEEKDAYS, any_of, word_set
from tinytalk.language.words import fold, terms, words

_ADVICE = re.compile(
    r"""\b(?: should | shall | (?:would|can|could)\ i | for\ (?:me|us)
    | (?:give|find|get|book|make)\ (?:me|us) | recommend\w* | suggest\w* | advi[cs]e | ideas? | tips? | options? | best
    | good(?!\ (?:morning|afternoon|evening|night)) | pick | choose | plan | recipes? | tonight | tomorrow | weekend
    | is\ it\ (?:ok|okay|fine|safe|wise) | go(?:es)?\ (?:well\ )?with
    | (?:for|to)\ (?:dinner|lunch|breakfast|eat|wear|watch|read|buy) )\b""",
    re.VERBOSE,
)
_PERSONAL = re.compile(r"\b(?:i|im|my|mine|we|our)\b|^\W*(?:when|where|what time)(?:'s| is| are| do| does| will)\b")
_ONESELF = word_set("i im me my")
_CLINICIANS = word_set("doctor dentist pharmacist surgeon midwife therapist physio optician")
_OTHERS = (PEOPLE - _CLINICIANS) | ANIMALS | word_set("he him she her they them their we our give children")
_NAME = re.compile(r"(?<=\w )[^\W\da-z]\w+")
_WEEKDAY = re.compile(rf" {any_of(WEEKDAYS)}\b", re.I)
_WANTS_ALL = re.compile(
    r"""\b(?: list | everything | (?:all|each|every)\ (?:of\ )?(?:my|our) | what\ all
    | (?:what|which)\ (?:\w+\ ){0,2}?(?:\w+[^s\W]s|medication|medicine)\ (?:am|are|do|does|have|has|is)
    | (?:know|remember)\ about\ (?:my|our) | (?:what|who|which)\ are\ (?:my|our)
    | what\ (?:am|do)\ i\ (?:take|taking|on|owe|allergic) )\b""",
    re.VERBOSE,
)
ASKING_WORDS = word_set(
    """please suggest suggestion suggestions recommend recommendation recommendations tell give know anything something
    kind kinds type types sort thing things way ways mention mentioned describe say said according hello hi hey
    thanks thank ok okay"""
)
"""Words that make a request, and say nothing of its subject."""


class Asking(Enum):
    FACT = auto()
    ADVICE = auto()
    ORDER = auto()
    """Anything else, which is mostly something to be done."""


def what_is_asked(request: str, purpose: Purpose, *, names_someone: bool) -> Asking:
    question = request.rstrip().endswith("?")
    if purpose is Purpose.FACTS or (names_someone and question):
        return Asking.FACT
    return Asking.ADVICE if question or _ADVICE.search(fold(request)) else Asking.ORDER


def is_personal(request: str) -> bool:
    """It says "I" or "my", or asks when or where something is."""
    return bool(_PERSONAL.search(fold(request)))


def is_only_about_oneself(request: str) -> bool:
    """It says "I" or "my", and speaks of no other person or animal who might be the patient."""
    forms = (form for word in words(request) for form in (word, word.removesuffix("s")))
    said = {SPELLINGS.get(form, form) for form in forms}
    return not _ONESELF.isdisjoint(words(request)) and said.isdisjoint(_OTHERS)


def names_in(request: str) -> list[str]:
    """The terms of the words that have a capital letter inside a sentence."""
    return terms(" ".join(name for name in _NAME.findall(request) if name[0].isupper()))


def without_weekdays(request: str) -> str:
    """To an embedder any two weekdays are alike, and in something to be written the day is seldom the subject."""
    return _WEEKDAY.sub("", request)


def wants_all(request: str) -> bool:
    """Whether it asks for every one of something of the speaker's: "what meds am i on?"."""
    return is_personal(request) and bool(_WANTS_ALL.search(spell_out(request)))
