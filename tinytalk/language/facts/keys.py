"""One key for every wording of a relation."""

import re

from tinytalk.domain.memory import HOUSEHOLD, Memory
from tinytalk.language.sentences import straighten
from tinytalk.language.vocabulary import ANIMALS, ATTRIBUTES, MACHINES, PEOPLE, PHRASES, SPELLINGS, word_set
from tinytalk.language.words import fold

PROFILE_KEYS = frozenset({"name", "first_name", "full_name", "nickname", "pronouns", "home", "job", "employer"})

_LEADING = word_set("my our the current new present own")
_OWNERS = PEOPLE | ANIMALS | MACHINES | frozenset(SPELLINGS)
_KINDS_OF_NAME = word_set("first middle full maiden given legal pen stage screen display")
_WHOLE_KEYS = {"city": "home", "town": "home", "location": "home", "company": "employer"}
_WORD = re.compile(r"[^\W_]+[+#]*")
_POSSESSIVE = re.compile(r"'s\b")
_PHRASE = re.compile(rf"\b(?:{'|'.join(PHRASES)})\b")


def key_words(written: str) -> tuple[str, ...]:
    """A noun phrase in one spelling and one order, the owner first: "the colour of my car" is ("car", "colour")."""
    words = _WORD.findall(_POSSESSIVE.sub("", fold(straighten(written))))
    # "my dogs name" is a possessive without its apostrophe.
    words[:-1] = [word[:-1] if word.endswith("s") and word[:-1] in _OWNERS else word for word in words[:-1]]
    spelt = " ".join(SPELLINGS.get(word, word) for word in words)
    while (shorter := _PHRASE.sub(lambda found: PHRASES[found[0]], spelt)) != spelt:
        spelt = shorter
    spelt = re.sub(r"\bfavourite (?:kind|type|sort) of ", "favourite ", spelt)
    if (slot := re.fullmatch(r"((?:\w+ )*?(\w+)) for (.+)", spelt)) and slot[2] in ATTRIBUTES:
        spelt = f"{slot[1]} of {slot[3]}"
    parts = [_without_determiners(part.split()) for part in spelt.split(" of ")]
    return tuple(word for part in reversed(parts) for word in part)


def normal_key(written: str) -> str:
    """Both "Test Spaceship" and "the name of my test spaceship" give `test_spaceship`."""
    words = list(key_words(written))
    if len(words) > 1:
        owner, attribute = words[-2:]
        if attribute == "name" and owner not in MACHINES | _KINDS_OF_NAME:
            # In "my boats name" the "s" is a possessive.
            bare = re.search(rf"(?<![s']){re.escape(owner)} name$", written.lower()) and re.search(
                r"\w{3}[^sua]s$", owner
            )
            return "_".join(words[:-1]).removesuffix("s" if bare else "")
        if attribute in ("make", "model", "kind") and owner in MACHINES:
            return "_".join(words[:-1])
        if attribute == "kind" and owner in ANIMALS:
            words[-1] = "breed"
    key = "_".join(words)
    return _WHOLE_KEYS.get(key, key) or fold(written).strip()


def in_the_profile(memory: Memory) -> bool:
    return HOUSEHOLD in memory.tags or any(key in PROFILE_KEYS for key in memory.values)


def describe_key(key: str) -> str:
    """For people: "test spaceship", "sister's dog"."""
    *owners, last = key.split("_")
    return " ".join([*(f"{word}'s" if word in PEOPLE | ANIMALS and last != "in" else word for word in owners), last])


def _without_determiners(words: list[str]) -> list[str]:
    first = next((at for at, word in enumerate(words) if word not in _LEADING), max(0, len(words) - 1))
    return words[first:]
