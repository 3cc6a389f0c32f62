"""A sentence word by word, with its names, numbers and denials marked, for comparing two wordings of one thing.

A phrase runs from one pause to the next. It is finer than a clause, and need not say anything by itself.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

from tinytalk.language.lexicon import word_class
from tinytalk.language.negation import TURNS, denies, under_denial
from tinytalk.language.vocabulary import COUNTS, WEEKDAYS, word_set
from tinytalk.language.words import STOP_WORDS, fold, stems, words

HEDGES = word_set(
    "may might could perhaps probably possibly maybe allegedly reportedly approximately almost nearly only"
)
CONDITIONS = word_set("if unless until provided")
_PRONOUNS = word_set("it its he his she her they their this these those that such")
SPEAKER = word_set("i my me mine we our")
ARTICLES = word_set("the a an")
_JOINS = TURNS | word_set(", and ( ) — – which")
# Search ignores these, yet "before noon" is not "after noon".
_TELLING = word_set("above below before after over under more most few all off up down out")
_GLUE = (STOP_WORDS - _TELLING) | word_set(
    "located situated called named known used use uses must shall one include includes including within among upon "
    "however therefore thus example indeed"
)
_COUNTS = {word: str(count) for word, count in (COUNTS | {"million": 10**6}).items() if word != "one"}
_DAYS = WEEKDAYS | (word_class("calendar/months") - {"march", "may"})
_VERB_AFTER_A_NAME = re.compile(r"is|was|has|had|will|can|said|and|[a-z]{2,}(?:s|ed)")
_NOT_A_NAME = re.compile(r"\w+(?:ly|ing|ed|tion|ment|ness|one|body)|\w*[^aeiou]s")

_LETTER = r"[^\W_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]"
_TOKEN = re.compile(
    rf"(?:(?<![\w-])[-−](?=\d))?{_LETTER}+(?:(?:['’]|(?<=\d)[.,:/-](?=\d)|(?<=[A-Z])-(?=\d)){_LETTER}+)*"
    r"|[^\W\d_A-Za-z]+|[,;()—–$€£¥%]"
)
_EMPTY_IT = re.compile(
    r"it(?:['’]s| is| was) (?:not )?\w+ (?:to|that)\b|it (?:\w+ )?(?:seem|sound|appear|turn)s?\b", re.I
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")


class WordKind(Enum):
    GLUE = auto()
    PLAIN = auto()
    NAME = auto()
    NUMBER = auto()


@dataclass(frozen=True, slots=True)
class MarkedWord:
    term: str
    """Folded and stemmed; a number has one spelling."""
    plain: str
    kind: WordKind
    after: str
    """The word before it."""
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Phrase:
    words: tuple[MarkedWord, ...]

    @property
    def content(self) -> list[MarkedWord]:
        return [word for word in self.words if word.kind is not WordKind.GLUE]

    @property
    def terms(self) -> set[str]:
        return {word.term for word in self.content}

    @property
    def numbers(self) -> list[str]:
        return [word.term for word in self.words if word.kind is WordKind.NUMBER]


def _plain(written: str) -> str:
    plain = fold(written)
    return "not" if plain.endswith("n't") else plain if plain.startswith("o'") else plain.partition("'")[0]


def _word(written: str, plain: str, after: str, negated: bool) -> MarkedWord:
    if plain in _COUNTS or any(letter.isdigit() for letter in plain):
        number = _COUNTS.get(plain) or _THOUSANDS.sub("", plain).replace("−", "-")
        return MarkedWord(number, plain, WordKind.NUMBER, after, negated)
    capital = written[0].isupper() and after != "" and plain not in SPEAKER and plain not in STOP_WORDS
    if capital or plain in _DAYS:
        kind = WordKind.NAME
    elif plain in _GLUE or denies(plain) or plain in _JOINS:
        kind = WordKind.PLAIN if plain in HEDGES or plain in CONDITIONS else WordKind.GLUE
    else:
        kind = WordKind.PLAIN
    return MarkedWord(stems([plain])[0], plain, kind, after, negated)


@lru_cache(maxsize=1024)
def phrases(sentence: str) -> tuple[Phrase, ...]:
    """A denial that ends a phrase covers that phrase: "cats are allowed, dogs are not"."""
    written = [
        part
        for token in _TOKEN.findall(sentence)
        for part in (words(token) if token[0] >= "\u0e00" and token.isalpha() else [token])
    ]
    plain = [_plain(word) for word in written]
    found: list[list[MarkedWord]] = [[]]
    for word in map(_word, written, plain, ["", *plain], under_denial(plain)):
        if word.plain in _JOINS:
            found.append([])
        else:
            found[-1].append(word)
    return tuple(
        Phrase(tuple(replace(word, negated=True) for word in held) if denies(held[-1].plain) else tuple(held))
        for held in found
        if held
    )


def words_of(sentence: str) -> list[MarkedWord]:
    return [word for phrase in phrases(sentence) for word in phrase.words]


def terms_of(*texts: str) -> set[str]:
    return {word.term for text in texts for word in words_of(text) if word.kind is not WordKind.GLUE}


def common_words(texts: Iterable[str]) -> frozenset[str]:
    """Words that a document writes in lower case, so that a capital at the start of a sentence makes no name."""
    return frozenset(word for text in texts for word in re.findall(r"\b[a-z]+", text))


def hard_facts(sentence: str, common: frozenset[str]) -> set[str]:
    """The names, numbers and dates in a sentence."""
    held = words_of(sentence)
    found = {word.term for word in held if word.kind in (WordKind.NAME, WordKind.NUMBER)}
    if len(held) > 1 and held[0].kind is WordKind.PLAIN and sentence[0].isupper() and held[0].plain not in common:
        opening = sentence.partition(" ")[0]
        acts = _VERB_AFTER_A_NAME.fullmatch(held[1].plain) and held[1].after == held[0].plain
        if (
            opening.endswith(("'s", "’s"))
            or not opening.istitle()
            or (acts and not _NOT_A_NAME.fullmatch(held[0].plain))
        ):
            found.add(held[0].term)
    return found


def leans_back(sentence: str) -> bool:
    """Whether it opens with an "It" or a "She" that stands for something in an earlier sentence."""
    opening = [word.plain for word in words_of(sentence)[:1]]
    return bool(opening) and opening[0] in _PRONOUNS and not _EMPTY_IT.match(sentence)
