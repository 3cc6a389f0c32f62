"""Lines such as "Name: Sam" and "Timezone: CET"."""

import re

from tinytalk.language.facts.keys import key_words
from tinytalk.language.sentences import straighten
from tinytalk.language.vocabulary import (
    ANIMALS,
    ATTRIBUTES,
    FUNCTION_WORDS,
    MACHINES,
    PEOPLE,
    PROVIDERS,
    SEVERAL,
    SINGLING,
    word_set,
)

LABELLED = re.compile(r"(?P<label>[^\W\d_][\w' /-]{0,40}?) ?: +(?P<value>\S.*)", re.S)
_LACKS_ITS_OWNER = re.compile(r"(?P<label>[^\W\d_][\w' -]{0,40}?) (?:is|are) (?P<value>\S.*)", re.S)

_SAID_AS = {
    r"location|city|town|home|lives(?: in)?|based in": "I live in {}",
    r"what to call \w+|goes by|call (?:them|him|her|me)": "I prefer to be called {}",
    r"employer|company|works at": "I work at {}",
    r"role": "My job is {}",
    r"allerg(?:y|ies)|allergic to": "I am allergic to {}",
    r"likes": "I like {}",
    r"dislikes": "I dislike {}",
    r"prefers": "I prefer {}",
}
_OWNED = ATTRIBUTES | PEOPLE | ANIMALS | MACHINES | PROVIDERS | word_set("diet hobbies pronouns children")
# Alone, these are as likely to label the list itself, or an entry of it.
_OF_ANYTHING = word_set("date time day type kind status version title id url format model note number code port target")
_QUALIFIERS = (_OWNED | SINGLING) | word_set("full last middle home work wifi shoe bank door")
"""A label that opens with any other word may be about something else: "Atlas version", "Mia's birthday"."""
_NOTHING = re.compile(r"(?:none|no|n/?a|unknown|not|tbd)\b", re.I)


def with_its_owner(line: str) -> str:
    """ "Name is Sam" and "Dog's name is Pip" have dropped a "My". Any other line comes back as it is."""
    found = _LACKS_ITS_OWNER.fullmatch(straighten(line))
    if not found or (FUNCTION_WORDS | {"user", "user's"}).intersection(found["label"].lower().split()):
        return line
    # "Cats are independent" is about all cats.
    general = found["label"].lower().removesuffix("s") in PEOPLE | ANIMALS | MACHINES and found["label"].endswith("s")
    if general or not said_by_the_person(found["label"], found["value"]):
        return line
    return f"My {line if line[:2].isupper() else line[0].lower() + line[1:]}"


def said_by_the_person(label: str, value: str) -> str | None:
    """None when the label names nothing that a person has."""
    words = key_words(re.sub(r"^(?:the )?user(?:'s)? (?!name$)", "", label, flags=re.I))
    value = value.rstrip(".")
    if not words or _NOTHING.match(value):
        return None
    for pattern, wording in _SAID_AS.items():
        if re.fullmatch(pattern, " ".join(words)) or re.fullmatch(pattern, label.lower()):
            return f"{wording.format(value)}."
    head = words[-1]
    single = head if head in _OWNED | SEVERAL else head.removesuffix("s")
    if (len(words) == 1 and single in _OF_ANYTHING) or not (single in _OWNED or words[0] in SINGLING):
        return None
    if any(word[0].isupper() and word[1:].islower() for word in label.split()[:-1]) and words[0] not in _QUALIFIERS:
        return None
    thing = re.sub(r"^(?:(?:the )?user(?:'s)?|my) (?!name$)", "", label, flags=re.I)
    thing = " ".join(word if word.isupper() else word.lower() for word in thing.split())
    plural = head != single or head in ("pronouns", "hobbies", "children")
    return f"My {thing} {'are' if plural else 'is'} {value}."
