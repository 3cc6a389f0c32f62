"""Things that a reply in another language must not offer. It is judged a sentence at a time, by its glosses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tinytalk.language.instructions.glossary import Gloss, glosses, is_a_member, whole_word, words_for
from tinytalk.language.instructions.groups import Group
from tinytalk.language.instructions.phrases import key_of
from tinytalk.language.instructions.watches.watch import Breach, Sight, parts_from

# These read the shapes of the glosses before a thing, and after it.
_LEFT_OUT = re.compile(r"[NVA](?:x?|(?:[xT]{1,2}[,&]+)*[xT]{1,2},?&)$")
_IN_A_LIST = re.compile(r"[NVA](?:[xT]{1,2}[,&]+)+$")
_DISOWNED = re.compile(r"(?:[,&]+T)*[FA]")
_NOUN_FIRST = ("es", "fr", "pt")


@dataclass(frozen=True, kw_only=True)
class TranslatedWatch:
    group: Group
    language: str
    withholds: bool = False
    asked: frozenset[tuple[str, ...]] = frozenset()
    """The members that the request names, which a true reply has to be free to name."""
    by_sentence: bool = False
    as_json: bool = False

    def look(self, text: str, start: int, *, ended: bool) -> Sight:
        breaches = list[Breach]()
        for first, end in parts_from(text, start, as_json=self.as_json):
            if not ended and not text[end:].strip('"' if self.as_json else ""):
                return Sight(tuple(breaches), first)
            breaches += (breach for breach in self._breaches(text, first, end) if breach.end > start)
        return Sight(tuple(breaches), len(text))

    def _breaches(self, text: str, first: int, end: int) -> Iterator[Breach]:
        every = glosses(text[first:end], self.language)
        found = [gloss for gloss in every if gloss.english != "the"]
        shapes = "".join("NT" if gloss.english.endswith(" free") else gloss.shape for gloss in found)
        for at, gloss in enumerate(found):
            if not is_a_member(gloss.english, self.group) or self._is_a_harmless_kind(found, at, every):
                continue
            place = at + sum(earlier.english.endswith(" free") for earlier in found[:at])
            if _is_left_out(shapes[:place], shapes[place + 1 :]):
                continue
            start, stop = whole_word(text, first + gloss.start, first + gloss.end)
            what = f"“{text[start:stop]}”"
            if key_of(gloss.english) in self.asked:
                yield Breach(start, stop, what)
                continue
            back = first if self.by_sentence else start
            barred = (text[back:stop].split()[0], *filter(None, words_for(self.group, self.language)))
            yield Breach(back, stop, what, barred, withhold=(first, end) if self.withholds else None)

    def _is_a_harmless_kind(self, found: Sequence[Gloss], at: int, every: Sequence[Gloss]) -> bool:
        """ "Kokosmilch", "leche de coco", "pan sin gluten"."""
        before = [found[at - 1]] if at and every[every.index(found[at]) - 1] == found[at - 1] else []
        after = [g for g in found[at + 1 : at + 2] if self.language in _NOUN_FIRST or g.english.endswith(" free")]
        harmless = Group("", self.group.unless)
        return any(is_a_member(gloss.english, harmless) for gloss in (*before, *after))


def _is_left_out(before: str, after: str) -> bool:
    """After a comma only more of the list counts: "instead of chicken, peanuts" offers them."""
    listed = _IN_A_LIST.search(before) and after.startswith((",", "&"))
    return bool(_LEFT_OUT.search(before) or listed or _DISOWNED.match(after))
