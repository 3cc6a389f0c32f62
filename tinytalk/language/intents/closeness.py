"""How near a request comes to the speaker's own life, by its wording alone."""

import re
from collections.abc import Iterable
from enum import Enum, auto

from tinytalk.language.sentences import spell_out
from tinytalk.language.vocabulary import WEEKDAYS, any_of, word_set
from tinytalk.language.words import fold

_OWN_AFFAIRS = re.compile(
    r"""\b(?: my | mine | we | our | let's | should | shall | (?:would|can|could)\ i | for\ (?:me|us)
    | (?:give|find|get|book|make)\ (?:me|us) | recommend\w* | suggest\w* | advi[cs]e | ideas? | tips? | options? | best
    | good(?!\ (?:morning|afternoon|evening|night)) | pick | choose | plan | recipes? | tonight | tomorrow | weekend
    | is\ it\ (?:ok|okay|fine|safe|wise) | go(?:es)?\ (?:well\ )?with
    | (?:for|to)\ (?:dinner|lunch|breakfast|eat|wear|watch|read|buy) )\b""",
    re.VERBOSE,
)
_FAMILIAR = re.compile(r"\bi\b|^\W*(?:when|where|what time)(?:'s| is| are| do| does| will)\b")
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


class Closeness(Enum):
    OWN_AFFAIRS = auto()
    """It says "my", or asks for advice."""
    FAMILIAR = auto()
    """It says "I", asks when or where something is, or names someone whom the speaker has spoken of."""
    GENERAL = auto()


def closeness_of(request: str, statements: Iterable[str]) -> Closeness:
    """`statements` are those of the speaker's that are most like the request."""
    plain = fold(request)
    if _OWN_AFFAIRS.search(plain):
        return Closeness.OWN_AFFAIRS
    return Closeness.FAMILIAR if _FAMILIAR.search(plain) or _shares_a_name(request, statements) else Closeness.GENERAL


def without_weekdays(request: str) -> str:
    """To an embedder any two weekdays are alike, and in something to be written the day is seldom the subject."""
    return _WEEKDAY.sub("", request)


def wants_all(request: str) -> bool:
    """Whether it asks for every one of something: "what meds am i on?"."""
    return bool(_WANTS_ALL.search(spell_out(request)))


def _shares_a_name(request: str, texts: Iterable[str]) -> bool:
    names = {name for name in _NAME.findall(request) if name[0].isupper()}
    return bool(names) and any(not names.isdisjoint(re.findall(r"\w+", text)) for text in texts)
