"""A question about the past: about an earlier talk, or for a fact of the person's own life."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from tinytalk.language.instructions.occasion import read_occasion
from tinytalk.language.intents.closeness import names_in
from tinytalk.language.intents.questions import read_question
from tinytalk.language.languages import is_english
from tinytalk.language.reading import LIKELY, Context, Kind, Reading, Stretch
from tinytalk.language.vocabulary import word_set
from tinytalk.language.words import is_uncommon, terms, words

_MAY_BE, _MAY_BE_TALK, _AS_A_LOOKUP, _SURELY = 0.08, 0.2, 0.25, 0.8
_A_LEAD_IN = 3
"""So few words beside a question add nothing to it."""
_RARE = 5000
OPENS_A_QUESTION = re.compile(r"(?:wh(?:at|ich|o|ere|en)(?:'?s)?|how) ", re.I)
_SUPPOSES = re.compile(r"\b(?:do|should|can) (?:i|we) \w+\b.* (?:if|in case|in an emergency)\b", re.I)
"""What to do if something happens is advice, which must never be refused: "Who do I call if I smell gas?"."""
_OF_US = word_set("i im ive me my mine we our us you u your")


@dataclass(frozen=True)
class LookingBack:
    talk: bool
    """It refers to an earlier talk, so both sides of it count. Otherwise only the person's own word does."""
    only_that: bool = True
    """The message is surely this question and no more, so with no evidence there is nothing for a model to do."""
    doubtful: bool = False
    """It may be an ordinary request, so only strong evidence goes with it."""
    impersonal: bool = False
    """It has no "I" or "you", and so may be general knowledge: "How old is Ines?", but also "How old is the Pope?"."""
    names: tuple[str, ...] = ()
    """Of the people, pets, projects and trips that it asks about."""
    of_someone: bool = False
    """It may well be for a fact of someone's life, which it is if the memories know the name."""
    answered: bool = False
    """It is one plain question, and the search found something that answers it well."""
    checked: bool = False
    """It is one plain question about the person's own life, so an answer is shown only if it keeps to the evidence."""

    def among(self, text: str, known: Iterable[str]) -> "LookingBack":
        """An impersonal question is in doubt, unless it has a name or a rare word that these memories have too."""
        named = {*names_in(text), *terms(" ".join(self.names)), *(t for t in terms(text) if is_uncommon(t, _RARE))}
        if self.impersonal and named.isdisjoint(terms(" ".join(known))):
            return replace(self, only_that=False, doubtful=True)
        return replace(self, doubtful=False, checked=True) if self.impersonal and self.of_someone else self


def looks_back(stretch: Stretch) -> float:
    return stretch.chances[Kind.EARLIER_TALK] + stretch.chances[Kind.OWN_LIFE]


def _surely_asks(text: str, chance: float) -> bool:
    """It takes little if the wording is that of a lookup. A sentence with a full stop may be a task."""
    if read_question(text):
        return chance >= _AS_A_LOOKUP
    return chance >= _SURELY and ("?" in text or not text.rstrip().endswith("."))


def read_looking_back(reading: Reading, context: Context) -> LookingBack | None:
    text, asking = reading.text, max(reading.stretches, key=looks_back)
    chance, english, said = looks_back(asking), is_english(text), set(words(text))
    talk = asking.chances[Kind.EARLIER_TALK] >= _MAY_BE_TALK * chance
    if chance < (_MAY_BE if "?" in text or OPENS_A_QUESTION.match(text) else LIKELY) or (
        context.in_a_scene and not talk
    ):
        return None
    impersonal, names = english and said.isdisjoint(_OF_US), tuple(reading.subjects)
    if impersonal and not (talk or names or names_in(text) or "the" in said or chance >= _SURELY):
        return None
    if impersonal and not talk and read_occasion(text).orders_suggestions:
        return None
    if not talk and _SUPPOSES.search(text):
        return LookingBack(talk, only_that=False, doubtful=True, impersonal=impersonal)
    besides = sum(len(s.words.split()) for s in reading.stretches if s is not asking and looks_back(s) < LIKELY)
    # Sentences are compared in English, so in another language finding nothing proves little.
    sure = _surely_asks(text, chance) and besides <= _A_LEAD_IN and english
    asked = LookingBack(talk, sure, chance < LIKELY and not sure, impersonal, tuple(filter(str.istitle, names)))
    own_life = english and not talk
    checked, of_someone = own_life and (sure or chance >= _SURELY), own_life and chance >= _AS_A_LOOKUP
    return replace(asked, checked=checked, of_someone=of_someone)
