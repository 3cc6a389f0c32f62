"""A memory's telling words: those that can give it away with the rest left out, as "insulin" does in a reply."""

import re
from collections.abc import Set
from itertools import pairwise

from tinytalk.domain.memory import Memory
from tinytalk.language.languages import is_english
from tinytalk.language.sentences import sentences
from tinytalk.language.words import content_words, fold, ranks, stems, terms, words

_EVERYDAY = 1000
"""A word of this rank or a commoner one tells nothing."""
_MOST_RARE = 3
_LINK = re.compile(r"\[\[[^\[\]]+\]\]")
_OWNING = frozenset({"my", "our", "your"})
_OF_THE_PERSON = frozenset({"i", "im", "me", "we", "you", *_OWNING})


def is_uncommon(stem: str, among: int) -> bool:
    """Whether it is outside so many of the commonest words."""
    return ranks().get(stem, among) >= among


class TellingWords:
    def __init__(self, memory: Memory) -> None:
        text, rank = _LINK.sub("", memory.text), ranks()
        # "Dentist" and "allergic" only say what kind of thing the value is.
        frame = set(terms(" ".join(f"{fact.subject} {fact.relation}" for fact in memory.facts)))
        frame -= set(terms(" ".join(fact.value for fact in memory.facts)))
        plain = [word for word in content_words(text) if len(word) > 2 and word.isalpha()]
        spelt = {stem: word for stem, word in zip(stems(plain), plain, strict=True) if stem not in frame}
        uncommon = [stem for stem in spelt if rank.get(stem, len(rank)) > _EVERYDAY]
        uncommon.sort(key=lambda stem: (rank.get(stem, len(rank)), len(stem)), reverse=True)
        # In another language every word looks rare, and the longest is the best guess.
        uncommon = uncommon[: 2 * _MOST_RARE if is_english(text) else 1]
        self._terms, self._telling = set(terms(text)), set(uncommon)
        self.rare = {stem: spelt[stem] for at, stem in enumerate(uncommon[:_MOST_RARE]) if not at or stem not in rank}
        """The rarest of them: each stem, with the word as the memory has it."""

    def is_in(self, text: str) -> bool:
        """Quick, and errs towards yes: a stem is the start of its words, but for its last letter."""
        folded = fold(text)
        return any(stem[:-1] in folded for stem in self._telling)

    def has_a_rare_word(self, text: str) -> bool:
        return self.is_in(text) and not self.rare.keys().isdisjoint(terms(text))

    def hinted_at(self, text: str) -> bool:
        """A doubt, which is enough to keep a text from a model."""
        return self.has_a_rare_word(text) or self.repeated_in(text, reply=True)

    def repeated_in(self, text: str, *, reply: bool = False, brought_up: Set[str] = frozenset()) -> bool:
        """Whether a telling word is used as the memory uses it: beside another of its words, or of the person.

        A reply can also have it from nowhere else, unless it is among the terms that the person has `brought_up`.
        """
        for sentence in sentences(text) if self.is_in(text) else ():
            said, held = words(sentence), set(terms(sentence))
            fresh = (self._telling & held) - brought_up
            owned = not fresh.isdisjoint(stems([b for a, b in pairwise(said) if a in _OWNING]))
            personal = not _OF_THE_PERSON.isdisjoint(said) and not sentence.endswith("?")
            rare = not fresh.isdisjoint(self.rare)
            in_company = bool(self._telling & held) and len(self._terms & held) > 1
            if in_company or owned or (rare and (reply or personal)) or (fresh and reply and personal):
                return True
        return False
