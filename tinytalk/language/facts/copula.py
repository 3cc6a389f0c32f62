"""What "X is VALUE" sets. That depends on both: a name, a make, a colour, a date, a place, or nothing."""

import re

from tinytalk.domain.memory import Fact
from tinytalk.language.facts import values
from tinytalk.language.facts.subjects import Subject
from tinytalk.language.facts.values import ARTICLE, NUMBER, WHERE
from tinytalk.language.vocabulary import (
    AMOUNTS,
    ANIMALS,
    ATTRIBUTES,
    BREEDS,
    MACHINES,
    PEOPLE,
    PORTABLE,
    PROVIDERS,
    ROLES,
    STATES,
    WEEKDAYS,
    any_of,
)

_PLURAL_ATTRIBUTES = ("pronouns", "initials")
_INDEFINITE = re.compile(r"an? ", re.I)
_PHONE_NUMBER = re.compile(r"[+\d][\d ()-]{5,}")
_LABEL = re.compile(r"(?:type|team|gen|generation|class|level|grade|size|group) ", re.I)
_FIGURE = re.compile(rf"\d|\b(?:{NUMBER}|zero|nil|half|million)\b", re.I)
# These tell of a value without giving it: "six digits", "Greek for wisdom".
_ABOUT_THE_VALUE = re.compile(
    rf"{NUMBER} (?:digits|characters|letters|words)(?: long)?|case[- ](?:in)?sensitive|all (?:lower|upper|caps).*", re.I
)
_A_MEANING = re.compile(r"\w+ for .+")
_A_WEEKDAY = re.compile(rf"(?:on |this |next )*{any_of(WEEKDAYS)}", re.I)


def read_self(me: Subject, value: str) -> Fact | None:
    """What follows "I am"."""
    if re.fullmatch(NUMBER, value, re.I) and not re.fullmatch(r"\d{4,}", value):
        return me.fact("age", value)
    named = values.is_name(value) and value.istitle() and not (ARTICLE.match(value) or _LABEL.match(value))
    return me.fact("name", value) if named else None


def read_copula(subject: Subject, value: str, *, plural: bool) -> Fact | None:
    head = subject.head
    if head in PORTABLE and re.fullmatch(WHERE, value, re.I):
        return subject.fact("place", value)
    if plural and head not in _PLURAL_ATTRIBUTES:
        return None
    chosen = subject.singled_out and head not in PEOPLE | ANIMALS | MACHINES
    if chosen or head in ATTRIBUTES or head in _PLURAL_ATTRIBUTES:
        return _fill_slot(subject, value, chosen=chosen)
    return _describe(subject, value) or _identify(subject, value)


def _fill_slot(subject: Subject, value: str, *, chosen: bool) -> Fact | None:
    """After "my shoe size is" or "my favourite film is", nearly anything is the value."""
    head, word = subject.head, value.lower()
    value = re.sub(r"^(?:at|about|around|set to) (?=\d)", "", value)
    if not chosen and not _fits(subject, value):
        return None
    if values.is_date(value):
        return subject.identity(re.sub(r"^(?:on|in) ", "", value))
    if head == "job":
        filled = values.is_occupation(value) or ("job" not in subject.written.lower() and not values.is_state(value))
    elif head == "name" and " " not in word:
        filled = word not in STATES and not word.endswith(("spelled", "spelt", "able"))
    else:
        described = _INDEFINITE.match(value) and not chosen and head not in ("breed", "size", "type", "make", "model")
        dish = chosen and re.fullmatch(r"\w+ed (?!\w+ly\b)\w{4,}", word)
        filled = bool(dish) or not (described or values.is_state(value))
    return subject.identity(value) if filled else None


def _fits(subject: Subject, value: str) -> bool:
    """Whether the value has the shape that the slot calls for."""
    head = subject.head
    if head in AMOUNTS or subject.words[-2:] == ("phone", "number"):
        return bool(_FIGURE.search(value))
    if head == "email":
        return bool(re.search(r"@|\w\.\w| dot ", value))
    if head in ("birthday", "anniversary"):
        return not _A_WEEKDAY.fullmatch(value)
    if head in ("name", "surname"):
        return not _A_MEANING.fullmatch(value)
    return head in ("size", "format", "target") or not _ABOUT_THE_VALUE.fullmatch(value)


def _describe(subject: Subject, value: str) -> Fact | None:
    """An attribute that the value gives away: a number for a dog is its age."""
    head = subject.head
    alive = head in PEOPLE | ANIMALS
    if alive and re.fullmatch(NUMBER, value, re.I):
        return subject.fact("age", value)
    if head in ANIMALS and value.lower().split()[-1] in BREEDS:
        return subject.fact("breed", value)
    if head not in PEOPLE and values.is_colour(value) and not (alive and value.istitle()):
        return subject.fact("colour", value, single=subject.label != subject.written)
    if not alive and (values.is_date(value) or values.is_time(value)):
        habit = re.search(r"\bevery\b|days\b", value, re.I)
        single = not habit and (len(subject.words) > 1 or not subject.one_of_several)
        attribute = "time" if values.is_time(value) else "date"
        return subject.fact(attribute, re.sub(r"^(?:on|in|at) ", "", value), single=single)
    if head == "phone" and _PHONE_NUMBER.fullmatch(value):
        return subject.fact("number", value)
    return None


def _identify(subject: Subject, value: str) -> Fact | None:
    head = subject.head
    # Without "my", "the" or an owner the subject is itself a name, and "Clark is Superman" renames nobody.
    if subject.label == subject.written and "'" not in subject.written:
        return None
    if subject.words == ("home",):
        place = value.removeprefix("in ")
        return subject.identity(place) if values.is_place(place) and values.is_name(place) else None
    if head in MACHINES:
        return subject.identity(value) if values.is_make(value) else None
    if _INDEFINITE.match(value):
        return subject.fact("kind", value) if head not in PEOPLE and values.is_make(value) else None
    lower_case = head in ROLES | PROVIDERS or (head in PEOPLE and subject.singled_out)
    return subject.identity(value) if values.is_name(value, lower_case=lower_case) or values.is_code(value) else None
