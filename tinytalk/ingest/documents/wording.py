"""A sentence as clauses of words, marked for what verification cares about: names, numbers and negation."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

from tinytalk.language.words import STOP_WORDS, fold, stems, words


def _set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


NEGATIONS = _set("no not never none nothing nobody nowhere neither nor cannot without except avoid")
HEDGES = _set("may might could perhaps probably possibly maybe allegedly reportedly approximately almost nearly only")
CONDITIONS = _set("if unless until provided")
PRONOUNS = _set("it its he his she her they their this these those that such there")
SPEAKER = _set("i my me mine we our")
ARTICLES = _set("the a an")
_TURNS = _set("; but however whereas while although though")
_JOINS = _TURNS | _set(", and ( ) — – which")
# Search ignores these, yet "before noon" is not "after noon".
_TELLING = _set("above below before after over under more most few all off up down out")
_GLUE = (STOP_WORDS - _TELLING) | _set(
    "located situated called named known used use uses must shall one include includes including within among upon "
    "however therefore thus example indeed"
)
_COUNTS = dict(
    zip(
        "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "  # noqa: SIM905
        "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million".split(),
        map(str, [*range(2, 20), *range(20, 101, 10), 1000, 1_000_000]),
        strict=True,
    )
)
_DAYS = _set(
    "monday tuesday wednesday thursday friday saturday sunday january february april june july august september "
    "october november december"
)
_VERB_AFTER_A_NAME = re.compile(r"is|was|has|had|will|can|said|and|[a-z]{2,}(?:s|ed)")
_NOT_A_NAME = re.compile(r"\w+(?:ly|ing|ed|tion|ment|ness|one|body)|\w*[^aeiou]s")

_LETTER = r"[^\W_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]"
_TOKEN = re.compile(
    rf"(?:(?<![\w-])[-−](?=\d))?{_LETTER}+(?:(?:['’]|(?<=\d)[.,:/-](?=\d)|(?<=[A-Z])-(?=\d)){_LETTER}+)*"
    r"|[^\W\d_A-Za-z]+|[,;()—–$€£¥%]"
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")


class Kind(Enum):
    GLUE = auto()
    PLAIN = auto()
    NAME = auto()
    NUMBER = auto()


@dataclass(frozen=True, slots=True)
class Word:
    term: str
    """Folded and stemmed; a number has one spelling."""
    plain: str
    kind: Kind
    after: str
    """The word before it."""
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Clause:
    words: tuple[Word, ...]

    @property
    def content(self) -> list[Word]:
        return [word for word in self.words if word.kind is not Kind.GLUE]

    @property
    def terms(self) -> set[str]:
        return {word.term for word in self.content}

    @property
    def numbers(self) -> list[str]:
        return [word.term for word in self.words if word.kind is Kind.NUMBER]


def _word(written: str, after: str, negated: bool) -> Word:
    plain = fold(written)
    plain = "not" if plain.endswith("n't") else plain if plain.startswith("o'") else plain.partition("'")[0]
    if plain in _COUNTS or any(letter.isdigit() for letter in plain):
        number = _COUNTS.get(plain) or _THOUSANDS.sub("", plain).replace("−", "-")
        return Word(number, plain, Kind.NUMBER, after, negated)
    capital = written[0].isupper() and after != "" and plain not in SPEAKER and plain not in STOP_WORDS
    if capital or plain in _DAYS:
        kind = Kind.NAME
    elif plain in _GLUE or plain in NEGATIONS or plain in _JOINS:
        kind = Kind.PLAIN if plain in HEDGES or plain in CONDITIONS else Kind.GLUE
    else:
        kind = Kind.PLAIN
    return Word(stems([plain])[0], plain, kind, after, negated)


@lru_cache(maxsize=1024)
def clauses(sentence: str) -> tuple[Clause, ...]:
    """A negation covers what follows it, up to a turn such as "but". One that ends a clause covers that clause."""
    found: list[list[Word]] = [[]]
    after, negated = "", False
    for token in _TOKEN.findall(sentence):
        unspaced = token[0] >= "\u0e00" and token.isalpha()
        for written in words(token) if unspaced else [token]:
            word = _word(written, after, negated)
            after = word.plain
            if word.plain in _JOINS:
                found.append([])
                negated = negated and word.plain not in _TURNS
            else:
                found[-1].append(word)
                negated = negated != (word.plain in NEGATIONS and word.plain != "nor")
    return tuple(
        Clause(tuple(replace(word, negated=True) for word in held) if held[-1].plain in NEGATIONS else tuple(held))
        for held in found
        if held
    )


def words_of(sentence: str) -> list[Word]:
    return [word for clause in clauses(sentence) for word in clause.words]


def terms_of(*texts: str) -> set[str]:
    return {word.term for text in texts for word in words_of(text) if word.kind is not Kind.GLUE}


def common_words(texts: Iterable[str]) -> frozenset[str]:
    """Words that a document writes in lower case, so that a capital at the start of a sentence makes no name."""
    return frozenset(word for text in texts for word in re.findall(r"\b[a-z]+", text))


def hard_facts(sentence: str, common: frozenset[str]) -> set[str]:
    """The names, numbers and dates in a sentence."""
    held = words_of(sentence)
    found = {word.term for word in held if word.kind in (Kind.NAME, Kind.NUMBER)}
    if len(held) > 1 and held[0].kind is Kind.PLAIN and sentence[0].isupper() and held[0].plain not in common:
        opening = sentence.partition(" ")[0]
        acts = _VERB_AFTER_A_NAME.fullmatch(held[1].plain) and held[1].after == held[0].plain
        if (
            opening.endswith(("'s", "’s"))
            or not opening.istitle()
            or (acts and not _NOT_A_NAME.fullmatch(held[0].plain))
        ):
            found.add(held[0].term)
    return found
