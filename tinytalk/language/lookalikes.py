"""What is near a question and yet cannot answer it: a niece for a sister, or a son's shoe size for one's own."""

import re
from collections.abc import Iterable
from itertools import pairwise, takewhile

from tinytalk.language.lexicon import word_class
from tinytalk.language.particulars import pieces
from tinytalk.language.vocabulary import ANIMALS, BREEDS, COUNTS, PEOPLE, SPELLINGS, word_set
from tinytalk.language.words import terms, words

_RELATIVES, _SPECIES = word_class("people/relatives"), word_class("people/species")
_A_MEASURE = re.compile(r"\bhow (?:old|tall)\b", re.I)
_ONESELF = word_set("i im ive me we us")


def cannot_answer(question: str, text: str) -> bool:
    wants_a_figure = _A_MEASURE.search(question) and not any(
        word in COUNTS or not word.isalpha() for word in words(text)
    )
    return bool(wants_a_figure) or _is_another_favourite(question, text) or _is_anothers(question, text)


def _is_another_favourite(question: str, text: str) -> bool:
    asked, told = _favourites(question), _favourites(text)
    return bool(asked and told) and asked.isdisjoint(terms(" ".join(SPELLINGS.get(word, word) for word in words(text))))


def _favourites(text: str) -> set[str]:
    said = [SPELLINGS.get(word, word) for word in words(text)]
    return set(terms(" ".join(word for before, word in pairwise(said) if before == "favourite")))


def _is_anothers(question: str, text: str) -> bool:
    """The question is about one being, and the text says such a thing only of another."""
    asked, told = _beings(words(question)), words(text)
    if asked & _SPECIES and _beings(told) & _SPECIES:
        return not asked & _beings(told)
    owned = _beings(word for before, word in pairwise(told) if before == "my") & (_RELATIVES | ANIMALS)
    only_of_a_pet = asked <= _SPECIES and not _beings(told) & ANIMALS and BREEDS.isdisjoint(told)
    of_no_person = (not asked or only_of_a_pet) and not word_set("who whom whose").intersection(words(question))
    by_name = any(word.istitle() and word in text for word in question.strip("?").split()[1:] if len(word) > 1)
    # In "the key is under the gnome, my brother has the other", the relative comes in only afterwards.
    before = takewhile(lambda piece: not _beings(words(piece)), pieces(text))
    same_matter = set(terms(question)) & set(terms(text)) - set(terms(" ".join(before)))
    return of_no_person and bool(owned) and bool(same_matter) and not by_name and _ONESELF.isdisjoint(told)


def cover_its_subject(question: str, names: Iterable[str], texts: Iterable[str]) -> bool:
    """Whether each relative and name that is asked about occurs in the texts. One of them may link it to another."""
    told = words(" ".join(texts))
    return relatives_in(question) <= _beings(told) and all(set(words(name)) & set(told) for name in names)


def relatives_in(text: str) -> set[str]:
    return _beings(words(text)) & _RELATIVES


def _beings(said: Iterable[str]) -> set[str]:
    forms = (form for word in said for form in (word, word.removesuffix("s")))
    return {SPELLINGS.get(form, form) for form in forms} & (PEOPLE | ANIMALS)
