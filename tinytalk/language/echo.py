"""Whether a text repeats a memory or hints at it, so that it has to go when the memory does."""

import re
from collections.abc import Callable, Set
from itertools import pairwise

from tinytalk.domain.memory import Memory
from tinytalk.language.languages import ENGLISH, language_of
from tinytalk.language.sentences import sentences
from tinytalk.language.stemming import own_stems, telling_words
from tinytalk.language.words import STOP_WORDS, fold, is_unspaced, ranks, stems, terms, words

# A name or a code gives a value away by itself. "Dr." does not.
_TELLTALE = re.compile(r"(?<!\w)(?:[A-Z]\w{3,}|(?=\w*\d)\w{3,})")
_SHARE_OF_TERMS = 0.75
_EVERYDAY = 1000
"""A word of this rank or a commoner one tells nothing."""
_MOST_RARE = 3
_LINK = re.compile(r"\[\[[^\[\]]+\]\]")
_NAME = re.compile(r"(?<=\s)[^\W\d_]{4,}")
_OWNING = frozenset({"my", "our", "your"})
_OF_THE_PERSON = frozenset({"i", "im", "me", "we", "you", *_OWNING})


def echo_of(memory: Memory) -> Callable[[str], bool]:
    """A test for text that holds the memory's value or, if it sets none, most of its words or one of its codes."""
    values = [value for value in memory.values.values() if value != memory.text]
    if values:
        telltales = [found for value in values for found in _TELLTALE.findall(value)]
    else:
        telltales = [found for found in _TELLTALE.findall(memory.text) if any(map(str.isdigit, found))]
    phrases = [words(p) for p in (*values, *telltales, memory.text)]
    wanted = [f" {' '.join(phrase)} " for phrase in phrases if not STOP_WORDS.issuperset(phrase)]
    own = set() if values else set(terms(memory.text))

    def repeats(text: str) -> bool:
        spaced = f" {' '.join(words(text))} "
        if any(phrase in spaced for phrase in wanted):
            return True
        return len(own) > 1 and len(own.intersection(terms(text))) >= _SHARE_OF_TERMS * len(own)

    return repeats


def hint_of(memory: Memory) -> Callable[[str], bool]:
    """A wider test, for a memory that is forgotten or private: text that repeats it, or may give it away."""
    repeats, telling = echo_of(memory), TellingWords(memory)
    return lambda text: repeats(text) or telling.hinted_at(text)


class TellingWords:
    """Those that can give a memory away with the rest left out, as "insulin" does in a reply."""

    def __init__(self, memory: Memory) -> None:
        text = _LINK.sub("", memory.text)
        self._language = language_of(text)
        found = _uncommon(text, memory) if self._language == ENGLISH else _names_and_longest(text, self._language)
        self._terms, self._telling = self._terms_of(text), set(found)
        rarest = enumerate(list(found)[:_MOST_RARE])
        self.rare = {stem: found[stem] for at, stem in rarest if not at or stem not in ranks()}
        """The rarest of them: each stem, with the word as the memory has it."""

    def _terms_of(self, text: str) -> set[str]:
        """As stemmed in the memory's language, since a few words may not show their own."""
        return set(terms(text) if self._language == ENGLISH else _stems_in(text, self._language))

    def is_in(self, text: str) -> bool:
        """Quick, and errs towards yes: a stem is the start of its words, but for its last letter."""
        folded = fold(text)
        return any(stem[:-1] in folded for stem in self._telling)

    def has_a_rare_word(self, text: str) -> bool:
        return self.is_in(text) and not self.rare.keys().isdisjoint(self._terms_of(text))

    def hinted_at(self, text: str) -> bool:
        """A doubt, which is enough to keep a text from a model."""
        return self.has_a_rare_word(text) or self.repeated_in(text, reply=True)

    def repeated_in(self, text: str, *, reply: bool = False, brought_up: Set[str] = frozenset()) -> bool:
        """Whether a telling word is used as the memory uses it: beside another of its words, or of the person.

        A reply can also have it from nowhere else, unless it is among the terms that the person has `brought_up`.
        """
        for sentence in sentences(text) if self.is_in(text) else ():
            said, held = words(sentence), self._terms_of(sentence)
            fresh = (self._telling & held) - brought_up
            owned = not fresh.isdisjoint(stems([b for a, b in pairwise(said) if a in _OWNING]))
            personal = not _OF_THE_PERSON.isdisjoint(said) and not sentence.endswith("?")
            rare = not fresh.isdisjoint(self.rare)
            in_company = bool(self._telling & held) and len(self._terms & held) > 1
            if in_company or owned or (rare and (reply or personal)) or (fresh and reply and personal):
                return True
        return False


def _uncommon(text: str, memory: Memory) -> dict[str, str]:
    """Of English text, the rarest first: each stem, with its word."""
    rank = ranks()
    # "Dentist" and "allergic" only say what kind of thing the value is.
    frame = set(terms(" ".join(f"{fact.subject} {fact.relation}" for fact in memory.facts)))
    frame -= set(terms(" ".join(fact.value for fact in memory.facts)))
    plain = [word for word in telling_words(text) if len(word) > 2 and word.isalpha()]
    spelt = {stem: word for stem, word in zip(stems(plain), plain, strict=True) if stem not in frame}
    uncommon = [stem for stem in spelt if rank.get(stem, len(rank)) > _EVERYDAY]
    uncommon.sort(key=lambda stem: (rank.get(stem, len(rank)), len(stem)), reverse=True)
    return {stem: spelt[stem] for stem in uncommon[: 2 * _MOST_RARE]}


def _names_and_longest(text: str, language: str) -> dict[str, str]:
    """In another language every word looks rare, so these are the best guess. Of equals, the later comes first."""
    spelt = {stem: word for stem, word in reversed(_stems_in(text, language).items()) if word.isalpha()}
    names = _stems_in(" ".join(filter(str.istitle, _NAME.findall(text))), language)
    by_length = sorted(spelt, key=lambda stem: -len(spelt[stem]))
    return {stem: spelt[stem] for stem in [*by_length[:1], *filter(names.__contains__, by_length)][: 2 * _MOST_RARE]}


def _stems_in(text: str, language: str) -> dict[str, str]:
    """Where no spaces are used, one character tells too little, so pairs of them count."""
    pairs = {word: word for word in words(text) if is_unspaced(word[0]) and own_stems(word, language)}
    return {stem: word for stem, word in own_stems(text, language).items() if len(word) > 2} | pairs
