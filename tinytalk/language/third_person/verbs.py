"""Telling a verb from a noun at the start of a line, and making it agree with "I"."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from tinytalk.language.lexicon import word_class
from tinytalk.language.vocabulary import FUNCTION_WORDS, VERBS, word_set

_IRREGULAR = {"is": "am", "has": "have", "does": "do", "goes": "go", "isn't": "am not", "hasn't": "haven't"}
_IRREGULAR |= {"doesn't": "don't", "was": "was", "wasn't": "wasn't"}
_MODALS = word_set("can can't cannot could couldn't will won't would wouldn't must should may might did didn't had")
_NEVER_NOUNS = word_class("verbs/never nouns")
_VERBS = (VERBS | _NEVER_NOUNS) | word_class("verbs/nouns too")
_PAST = word_class("verbs/past")
_STATES = word_class("people/states")
_DIETS = re.compile(
    r"(?:vegan|\w+[ae]tarian|(?:left|right)-handed|\w+[- ]intolerant|colou?r-?blind)(?:[.,]|$| since| and)"
)
_BEFALLEN = word_set("born raised diagnosed")
_OBJECT_OPENERS = word_set("a an the his her their two three several")
_FINITE = word_set("is are was were has have include includes should must will can isn't aren't")
_OPENS_A_CLAUSE = word_set("and but or that which who when where because if so as while they he she it")
_ADVERBS = word_set("also still now always never often sometimes just only already rarely seldom no longer either")
_NOT_ADVERBS = word_set("family ally july italy emily kelly molly sally billy lily holly supply reply")


def past_adverbs(words: Sequence[str], at: int) -> int:
    while at < len(words) and (words[at] in _ADVERBS or (words[at].endswith("ly") and words[at] not in _NOT_ADVERBS)):
        at += 1
    return at


def with_i(word: str, following: str, *, has_subject: bool) -> str | None:
    """The form that goes with "I", if this is a verb that went with "he" or "she". `following` is "" at a pause."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word in _MODALS or word in _PAST:
        return word if has_subject or following else None
    if has_subject and re.fullmatch(r"[a-z-]{2,}[^e]ed", word):
        return word
    if not re.fullmatch(r"[a-z-]+[^su']s", word) or word in FUNCTION_WORDS or following in _FINITE:
        return None
    return _without_its_s(word, following, has_subject=has_subject)


def _without_its_s(word: str, following: str, *, has_subject: bool) -> str | None:
    """None if it is more likely a plural."""
    forms = (word[:-1], word[:-2], f"{word[:-3]}y" if word.endswith("ies") else "")
    if known := next((form for form in forms if form in _VERBS), None):
        is_noun = not has_subject and known not in _NEVER_NOUNS and following in ("", "and", "or", "of")
        return None if is_noun or not (following or has_subject) else known
    if following in _OBJECT_OPENERS or (has_subject and following):
        return forms[2] if word.endswith("ies") else forms[1] if re.search(r"(?:[sc]h|ss|x|o)es$", word) else forms[0]
    return None


def missing_verb(words: Sequence[str], line: str) -> str | None:
    """What a note such as "Based in Leeds" or "Allergic to nuts" has dropped after its "I"."""
    first, following = [*words[:2], "", ""][:2]
    linked = following in FUNCTION_WORDS - _FINITE and not _FINITE.intersection(words[:6])
    if first in _BEFALLEN and (linked or following[:1].isdigit()):
        return "was"
    return "am" if (first in _STATES and linked) or _DIETS.match(line) else None


def opens_a_noun_phrase(words: Sequence[str]) -> bool:
    """In "Plans for summer include Rome" the first word only looks like a verb, since the real one follows."""
    if words[0] in _IRREGULAR or words[0] in _MODALS or words[0][:-1] in _NEVER_NOUNS:
        return False
    clause = takewhile(lambda word: word.isalnum() and word not in _OPENS_A_CLAUSE, words[1:])
    return any(word in _FINITE and before != "to" for before, word in pairwise([words[0], *clause]))


def is_finite(word: str) -> bool:
    return word in _FINITE
