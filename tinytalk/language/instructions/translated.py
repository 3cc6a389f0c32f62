"""A limit that was told in another language, as the English sentences that state it."""

import re
from collections.abc import Iterator, Sequence

from tinytalk.language.instructions.areas import known_things
from tinytalk.language.instructions.glossary import Gloss, glosses
from tinytalk.language.languages import FULLY_SUPPORTED, language_of
from tinytalk.language.vocabulary import word_set
from tinytalk.language.words import STOP_WORDS, words

UNKNOWN_ALLERGEN = "the allergen"
"""Stands for one that the glossary lacks."""

_ALLERGY = re.compile(
    r"al+[eé]r[gj]|аллерг|алерг|αλλεργ|uczul|过敏|過敏|アレルギ|알레르기|حساسي|אלרג|एलर्जी|dị ứng|แพ้", re.I
)
_STATES = word_set("vegan vegetarian pescatarian coeliac halal kosher pregnant diabetic")
_FURTHEST_STATE = 4
_FEW_WORDS = 5
# These read the shapes of a clause's glosses.
_THINGS = r"(?P<things>T(?:[T,&t]*T)?)(?P<unknown>,?&tx)?"
_ALLERGIES = (re.compile(rf"A[xt.]{{0,3}}?{_THINGS}"), re.compile(rf"{_THINGS}[xtW]{{0,3}}A"))
_AVOIDED = re.compile(rf"V[xt]{{0,2}}{_THINGS}x?(?:[,&]|$)")
_DENIED = re.compile(r"[nN][^,&]*$")


def as_told_in_english(text: str) -> str | None:
    """None for English. A few words are too few to tell a language by, so then each language is tried."""
    language = language_of(text)
    if language == "en":
        found = words(text)
        if len(found) > _FEW_WORDS or not STOP_WORDS.isdisjoint(set(found) - {"a", "am", "no"}):
            return None
        return max((" ".join(_sentences(text, each, sure=False)) for each in FULLY_SUPPORTED), key=len) or None
    if language in FULLY_SUPPORTED:
        return " ".join(_sentences(text, language, sure=True))
    return f"I am allergic to {UNKNOWN_ALLERGEN}." if _ALLERGY.search(text) else ""


def _sentences(text: str, language: str, *, sure: bool) -> Iterator[str]:
    who = "i" if sure else ""
    for clause in _clauses(glosses(text, language)):
        said = [gloss.english for gloss in clause]
        who = next((word for word in said if word.startswith("my ")), "i" if {"i", "we"} & set(said) else who)
        if who and "?" not in said:
            yield from _limits(said, "".join(_shape(gloss) for gloss in clause), who)


def _clauses(found: Sequence[Gloss]) -> Iterator[list[Gloss]]:
    clause: list[Gloss] = []
    for gloss in found:
        clause.append(gloss)
        if gloss.shape == "." and gloss.english != ":":
            yield clause if gloss.english == "?" else clause[:-1]
            clause = []
    yield clause


def _shape(gloss: Gloss) -> str:
    """Kiwi and tofu have the same name everywhere."""
    return "T" if gloss.shape == "x" and known_things(gloss.english) else gloss.shape


def _limits(said: Sequence[str], shapes: str, who: str) -> Iterator[str]:
    is_, does = ("I am", "I do") if who == "i" else (f"{who} is", f"{who} does")

    def things(found: re.Match[str]) -> list[str]:
        return [said[at] for at in range(*found.span("things")) if shapes[at] == "T"]

    if (at := shapes.find("A")) >= 0 and not _DENIED.search(shapes, 0, at):
        found = next(filter(None, (pattern.search(shapes) for pattern in _ALLERGIES)), None)
        allergens = [*(things(found) if found else ()), *[UNKNOWN_ALLERGEN] * (not found or bool(found["unknown"]))]
        yield from (f"{is_} allergic to {thing}." for thing in allergens)
    for found in _AVOIDED.finditer(shapes):
        yield from (f"{does} not eat {thing}." for thing in things(found))
    for at, word in enumerate(said):
        of_a_person = at < _FURTHEST_STATE or shapes[at - 1] == "&" or "i" in said[at - _FURTHEST_STATE : at]
        if of_a_person and not _DENIED.search(shapes, 0, at) and shapes[max(0, at - 1)] != "T" and word in _STATES:
            yield f"{is_} {word}."
        elif word == "warfarin" and not _DENIED.search(shapes, 0, at):
            yield f"{is_} on warfarin."
