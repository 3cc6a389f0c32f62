"""Whom a list of memories is about: their names, and the pronouns that it uses for them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tinytalk.language.lexicon import word_class
from tinytalk.language.sentences import sentences, straighten
from tinytalk.language.third_person.verbs import past_adverbs, with_i
from tinytalk.language.vocabulary import ANIMALS, FUNCTION_WORDS, PEOPLE, SPELLINGS, word_set
from tinytalk.language.words import fold, words

PRONOUNS = {
    **dict.fromkeys(("he", "him", "his", "himself"), "he"),
    **dict.fromkeys(("she", "her", "hers", "herself"), "she"),
    **dict.fromkeys(("they", "them", "their", "theirs", "themselves", "themself"), "they"),
}
ASSISTANTS = word_set("chatgpt claude gemini copilot assistant ai")

_NAME = r"(?-i:[^\W\d_a-z])[\w'-]*(?: (?-i:[^\W\d_a-z])[\w'-]*){0,3}"
_NAMING = re.compile(
    r"(?:(?:the )?user's |my |their |his |her )?(?:(?:full |first |preferred |nick)?name(?: is|:)|what to call \w+:"
    rf"|(?:(?:the )?user )?(?:is (?:called|named)|goes by|(?:prefers|likes) to be called)) (?P<name>{_NAME})",
    re.I,
)
_PRONOUNS_GIVEN = re.compile(r"(?:\w+(?:'s)? )?pronouns(?::| are) (he|she|they)\b", re.I)
_OPENING_NAME = re.compile(rf"(?P<name>{_NAME}) (?P<rest>.+)")
_OWN_HEADINGS = word_class("people/own headings")
_A_TITLE = re.compile(r"\b(?:user|memory)\.md\b|\babout (?:me|you|the user|your human)\b", re.I)
_OF_OTHERS = word_set("family pets relationships people friends")


@dataclass(frozen=True)
class Person:
    names: tuple[str, ...] = ()
    """Folded, the longest first."""
    pronoun: str | None = None
    """One of "he", "she" and "they", where the list shows which."""
    guessed: str | None = None
    """A name that the list never gives as theirs, though it is plainly about its bearer."""


UNNAMED = Person()


def person_in(lines: Sequence[str], known_names: Iterable[str] = (), *, may_guess: bool = True) -> Person:
    """`known_names` are those that the vault has for them."""
    said = [sentence for line in lines for sentence in sentences(straighten(line))]
    given = [found["name"] for sentence in said if (found := _NAMING.match(sentence))]
    names = {part for name in (*known_names, *given) for part in (fold(name), *fold(name).split()[:1])}
    subjects = [_named_subject(sentence) for sentence in said]
    guessed = None
    if may_guess and not given and not names.intersection(fold(name) for name in subjects if name):
        guessed = _main_subject(said, subjects, summary=len(said) >= 2 * len(lines))
    if guessed:
        names |= {fold(name) for name in subjects if name and name.split()[0] == guessed.split()[0]}
        names.add(fold(guessed.split()[0]))
    ordered = tuple(sorted(names - FUNCTION_WORDS - {""}, key=lambda name: (-len(name), name)))
    return Person(ordered, _pronoun(said, subjects, names), guessed)


def is_about_the_person(heading: str, person: Person = UNNAMED, *, labels: bool = False) -> bool:
    """The heading "Health" is, and "Project Atlas" or "Mia" is not. Under "Pets", `labels` are not."""
    if _A_TITLE.search(heading):
        return True
    own = {part for name in person.names for part in words(name)} | ASSISTANTS | {"s", "knows", "remembers"}
    topics = set(words(heading)) - FUNCTION_WORDS - own
    return all(word in _OWN_HEADINGS or word.isdigit() for word in topics) and not (labels and topics & _OF_OTHERS)


def is_somebody(word: str) -> bool:
    forms = (word, word.removesuffix("'s"), word.removesuffix("s"))
    return word in ("children", "people") or any(SPELLINGS.get(form, form) in PEOPLE | ANIMALS for form in forms)


def describes_subject(said: Sequence[str], at: int) -> bool:
    """In "is a night nurse" the nurse is nobody new."""
    return bool(re.search(r"\b(?:is|as|am) an?(?: \S+){0,2}$", " ".join(said[max(0, at - 4) : at])))


def _named_subject(sentence: str) -> str | None:
    if not (found := _OPENING_NAME.match(sentence)):
        return None
    first, rest = fold(found["name"]).split()[0], [*fold(found["rest"]).split(), "", ""]
    if first in FUNCTION_WORDS | ASSISTANTS | {"user"} or is_somebody(first) or past_adverbs([first], 0):
        return None
    if "'" in found["name"][-2:] or with_i(first, rest[0], has_subject=False):
        return None
    at = past_adverbs(rest, 0)
    return found["name"] if with_i(rest[at], rest[at + 1], has_subject=False) else None


def _main_subject(said: Sequence[str], subjects: Sequence[str | None], *, summary: bool) -> str | None:
    """The list opens with the name, much of it follows suit, and no line calls the person anything else."""
    counts = Counter(name.split()[0] for name in subjects if name)
    first = next((name for name in subjects[:2] if name), None)
    openings = [[*words(sentence[:60]), "", ""] for sentence in said]
    if first is None or any("user" in opening[:2] or opening[0] in ("i", "my", "is", "has") for opening in openings):
        return None
    theirs = counts[first.split()[0]] + sum(opening[0] in PRONOUNS for opening in openings)
    personal = any(
        word in PRONOUNS or word in ("prefers", "likes", "lives", "works", "enjoys", "loves", "allergic")
        for opening in openings
        for word in opening
    )
    return first if personal and theirs >= max(2, len(said) / (4 if summary else 2)) else None


def _pronoun(said: Sequence[str], subjects: Sequence[str | None], names: set[str]) -> str | None:
    """The commonest of those that follow the person before anyone else has been mentioned."""
    votes: Counter[str] = Counter()
    theirs = False
    for sentence, subject in zip(said, subjects, strict=True):
        if given := _PRONOUNS_GIVEN.match(sentence):
            return given[1].lower()
        found = [*words(sentence), "", ""]
        opens = "user" in found[:2] or with_i(found[0], found[1], has_subject=False)
        theirs = bool(opens) or fold(subject or "") in names or (theirs and found[0] in PRONOUNS)
        for at, word in enumerate(found):
            another = is_somebody(word) and not describes_subject(found, at)
            theirs = theirs and not another and word not in ("named", "called", "married")
            if theirs and word in PRONOUNS and word not in ("they", "them"):
                votes[PRONOUNS[word]] += 1
    return votes.most_common(1)[0][0] if votes else None
