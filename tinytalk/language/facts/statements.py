"""What a statement says: its facts, their keys, and whether two statements say the same."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace

from tinytalk.domain.memory import Fact
from tinytalk.language.clauses import Clause, clauses
from tinytalk.language.facts.relations import read_clause
from tinytalk.language.facts.subjects import ME
from tinytalk.language.sentences import straighten
from tinytalk.language.words import fold

# Past either limit a text is a note. One sentence in it must not let a later save retire all the rest.
_LONGEST = 400
_MOST_LINES = 4

_PRONOUNS = ("he", "she", "it", "they", "this", "that", "there", "you")
_SHOWS_ITS_DOUBT = re.compile(r"(?:i|we|my|our) .*\b(?:if|unless|wish|hope|think)\b", re.I)
_INNER_SUBJECT = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur)\b")
_JOB_AND_EMPLOYER = re.compile(r"(.+? (?:work\w*|job|employed)) ((?:at|for|by|as) .+?) ((?:at|for|as) .+)", re.I)
_LOOSE_MARKS = re.compile(r"(?<!\d)[.,]|[.,](?!\d)|[\"']| years? old$|^(?:the|an?) (?!positive|negative)")


def read_facts(text: str) -> tuple[Fact, ...]:
    facts: list[Fact] = []
    for fact in (fact for clause in _clauses(text) for fact in _facts(clause)):
        if fact.subject.lower() not in _PRONOUNS:
            facts.append(fact)
        elif facts:
            facts.append(replace(fact, subject=facts[-1].value if facts[-1].subject == ME else facts[-1].subject))
    rivals = Counter(key for key, _ in {(fact.key, _plain_value(fact.value)) for fact in facts if fact.key})
    return tuple(replace(fact, key=None) if fact.key and rivals[fact.key] > 1 else fact for fact in facts)


def plain_statement(text: str) -> str:
    """The form that ignores letter case, spacing and end punctuation."""
    return " ".join(unicodedata.normalize("NFC", straighten(text)).casefold().split()).rstrip(" .!。")


def same_value(a: str, b: str) -> bool:
    return _plain_value(a) == _plain_value(b)


def job_and_employer(text: str) -> tuple[str, ...]:
    """The one clause that sets two keys: "I work at Acme as a welder"."""
    found = _JOB_AND_EMPLOYER.fullmatch(text) if len(text) <= _LONGEST else None
    if found and len(keys := {fact.key for fact in read_facts(text)} - {None}) == 2:
        halves = (f"{found[1]} {found[2]}", f"{found[1]} {found[3]}")
        if keys <= {fact.key for half in halves for fact in read_facts(half)}:
            return halves
    return (text,)


def _plain_value(value: str) -> str:
    return " ".join(_LOOSE_MARKS.sub("", fold(straighten(value)).strip()).split())


def _clauses(text: str) -> list[Clause]:
    is_note = len(text) > _LONGEST or text.strip().count("\n") >= _MOST_LINES or "```" in text
    return [] if is_note else clauses(text)


def _facts(clause: Clause) -> list[Fact]:
    if clause.asserted:
        return read_clause(clause.words)
    inner = _INNER_SUBJECT.search(clause.words)
    facts = [] if clause.words.endswith("?") else read_clause(clause.words[inner.start() if inner else 0 :])
    plain = _SHOWS_ITS_DOUBT.match(clause.words) and not any(fact.key for fact in facts)
    return [
        replace(fact, relation=fact.relation + ("" if plain else " (said or supposed)"), key=None) for fact in facts
    ]
