"""Which memories some words name exactly, and which they only may mean. Only the first kind is deleted unasked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tinytalk.domain.memory import Memory, Status
from tinytalk.domain.references import References
from tinytalk.language.intents.forget_requests import ForgetRequest
from tinytalk.language.languages import is_english
from tinytalk.language.negation import has_negation
from tinytalk.language.sameness import gist, spelt_words
from tinytalk.language.sentences import sentences
from tinytalk.language.stemming import search_terms, telling_terms
from tinytalk.language.vocabulary import VERBS, word_set
from tinytalk.language.words import STOP_WORDS, terms
from tinytalk.memory.plan import copies_of
from tinytalk.retrieve.memories import lookups

_LONGEST_SUBJECT = 2
_DETERMINERS = word_set("my our the")
_IS = word_set("is are")
_SECOND_CLAUSE = re.compile(r"[,;]\s|\s(?:and|but|so|because|[-–—])\s", re.I)


@dataclass(frozen=True)
class Match:
    exact: Sequence[Memory] = ()
    likely: Sequence[Memory] = ()


def by_request(request: ForgetRequest, memories: Sequence[Memory]) -> Match:
    """For plain words: the same statement, or else what has the named subject and says nothing more."""
    if same := _same_statement(request.words, memories):
        return Match(same) if _are_one(same) else Match(likely=same)
    found = _standing(lookups.find(request.words, memories))
    subject = spelt_words(request.words)
    if not is_subject(request.words):
        return Match(likely=found)
    exact = [m for m in found if _is_about(subject, m.text, any_verb=request.everything)]
    exact = exact if request.everything or _are_one(exact) else []
    return Match(exact, [memory for memory in found if memory not in exact])


def by_command(words: str, memories: Sequence[Memory], *, every: bool) -> Match:
    """For /forget: an id, the same statement, or a word or two that only one memory has, letter for letter."""
    ids = References(memory.id for memory in memories).matches(words)
    named = [memory for memory in memories if memory.id in ids]
    if exact := named or ([] if every else _same_statement(words, memories)):
        return Match(exact) if every or _are_one(exact) else Match(likely=exact)
    found, wanted = _standing(lookups.find(words, memories)), spelt_words(words.strip('"“”'))
    holding = [memory for memory in found if _holds(spelt_words(memory.text), wanted)]
    if every or (is_subject(words) and _are_one(found)):
        return Match(holding, [memory for memory in found if memory not in holding])
    return Match(likely=found)


def by_a_guess(words: str, memories: Sequence[Memory], nearest: Memory | None) -> list[Memory]:
    """What to ask about, when the words of the request cannot be told from those of its subject."""
    wanted = telling_terms(words).keys()
    named = [m for m in _standing(memories) if not wanted.isdisjoint(search_terms(m.text))]
    return list({memory.id: memory for memory in (*[nearest] * bool(nearest), *named) if memory}.values())


def names_offer(words: str, offer: str) -> bool:
    """An offer is only a guess itself, so it takes less to withdraw: all the words, said of the same person."""
    if not is_english(words):
        wanted, told = telling_terms(words), telling_terms(offer)
        return 2 * len({word for term, word in told.items() if term in wanted}) >= max(len(set(told.values())), 1)
    return _has_all_the_words(words, offer)


def _has_all_the_words(words: str, offer: str) -> bool:
    wanted, held = set(terms(words)), set(terms(offer))
    if not wanted or not wanted <= held:
        return False
    own = "i" in spelt_words(words), "i" in spelt_words(offer)
    return is_subject(words) or (own[0] == own[1] and has_negation(words) == has_negation(offer))


def is_subject(words: str) -> bool:
    """ "My optician" or "goats", and no statement."""
    said = spelt_words(words.strip('"“”'))
    said = said[1:] if said and said[0] in _DETERMINERS else said
    return 0 < len(said) <= _LONGEST_SUBJECT and STOP_WORDS.isdisjoint(said) and not has_negation(words)


def _same_statement(words: str, memories: Sequence[Memory]) -> list[Memory]:
    return _standing(copies_of(words.strip('"“”'), memories))


def _standing(memories: Sequence[Memory]) -> list[Memory]:
    """Old values are meant only when nothing else matches."""
    return [memory for memory in memories if memory.status is not Status.SUPERSEDED] or list(memories)


def _are_one(memories: Sequence[Memory]) -> bool:
    """They are rewordings of one statement, about the same day."""
    return len({(gist(m.text), m.owner, m.scope, m.when and m.when.occasion()) for m in memories}) == 1


def _holds(said: list[str], wanted: list[str]) -> bool:
    """A sign counts as a word of its own, so "20" is not in "-20"."""
    return any(said[at : at + len(wanted)] == wanted and said[at - 1 : at] != ["-"] for at in range(len(said)))


def _is_about(subject: list[str], text: str, *, any_verb: bool) -> bool:
    """ "My dog is Rex" is about my dog. "My dog walker is Ann" and "my dog is Rex, and I am vegan" say more."""
    said = spelt_words(text)
    if said[: len(subject)] != subject or len(sentences(text)) > 1 or _SECOND_CLAUSE.search(text):
        return False
    verb, following, *_ = [*said[len(subject) :], "", ""]
    other_verb = verb in ("has", "was", "does", "can") or (verb.endswith("s") and verb[:-1] in VERBS)
    return verb in _IS or (any_verb and other_verb and following not in _IS)
