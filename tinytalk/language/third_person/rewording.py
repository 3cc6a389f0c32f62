"""From "Is allergic to sesame" to "I am allergic to sesame". Only subjects, verbs and pronouns change.

A sentence in which a pronoun could mean either the person or someone else stays as it was written.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tinytalk.language.phrases import leans_back
from tinytalk.language.sentences import sentences, straighten
from tinytalk.language.third_person.labels import LABELLED, said_by_the_person, with_its_owner
from tinytalk.language.third_person.person import (
    ASSISTANTS,
    PRONOUNS,
    UNNAMED,
    Person,
    describes_subject,
    is_about_the_person,
    is_somebody,
)
from tinytalk.language.third_person.verbs import is_finite, missing_verb, opens_a_noun_phrase, past_adverbs, with_i
from tinytalk.language.vocabulary import ANIMALS, FUNCTION_WORDS, SPELLINGS, word_set
from tinytalk.language.words import fold

_LONGEST = 2000
_TOKEN = re.compile(r'"[^"\n]*"|`[^`\n]*`|\w+(?:[-\'./@]\w+)*|[^\w\s]')
_JOINTS = word_set(", ; and but or yet so")
_NEW_CLAUSE = word_set("who which that whose when whenever because if unless where while although though since")
_BEFORE_A_NAME = word_set("named called with and")
_WISHES = re.compile(r"(?:want|like|prefer|expect|ask|need|request|told|tell)\w*")
_DONE_BY_PEOPLE = word_set("ask say request want need prefer like live work know think feel find enjoy travel")
_AS_ME = {"him": "me", "them": "me", "his": "my", "their": "my", "hers": "mine", "theirs": "mine"}
_AS_I = {"are": "am", "were": "was", "aren't": "am not", "weren't": "wasn't"}
_SHORT_FORMS = {"re": "I'm", "s": "I'm", "ve": "I've", "d": "I'd", "ll": "I'll"}
_SEX = {
    **dict.fromkeys(word_set("husband boyfriend fiance father son brother uncle nephew grandson grandfather"), "he"),
    **dict.fromkeys(word_set("wife girlfriend fiancee mother daughter sister aunt niece granddaughter"), "she"),
    "grandmother": "she",
}
_THINGS, _ANYONE = "things", "anyone"


@dataclass
class _Rewording:
    written: str
    reworded: str | None
    """None when it is in doubt who is meant."""


def standalone_parts(text: str, person: Person = UNNAMED, *, implied: bool = True) -> list[str]:
    """Its sentences in the first person, each joined to the one before if it cannot be understood without it."""
    if labelled := LABELLED.fullmatch(text):
        label, value = straighten(labelled["label"]), labelled["value"]
        if implied and is_about_the_person(label, person) and not said_by_the_person(label, "x"):
            parts = _parts(value, person, implied)
            if parts[0].startswith(("I ", "My ")):
                return parts
        first, *rest = sentences(value)
        if implied and (said := said_by_the_person(label, first)):
            return _parts(" ".join([said, *rest]), person, implied)
    parts = _parts(text, person, implied)
    return [with_its_owner(parts[0]), *parts[1:]] if implied and parts else parts


def said_of(name: str, note: str, *, relation: bool = False) -> str:
    """A note that has no subject, with one: "Odile repairs harpsichords", or else "Odile: harpsichords"."""
    words = [fold(token) for token in _TOKEN.findall(straighten(note[:_LONGEST]))]
    at = past_adverbs(words, 0)
    first, following = [*words[at : at + 2], "", ""][:2]
    lowered = note[:1].lower() + note[1:]
    if fold(note).startswith(fold(name.partition(" ")[0]) + " "):
        return note
    if verb := missing_verb(words[at:], fold(note)):
        return f"{name} {verb.replace('am', 'is')} {lowered}"
    if with_i(first, following, has_subject=relation and following != "of") and not opens_a_noun_phrase(words[at:]):
        return f"{name} {lowered}"
    return f"{name} is {lowered}" if relation else f"{name}: {note}"


def _parts(text: str, person: Person, implied: bool) -> list[str]:
    parts: list[_Rewording] = []
    before: _Sentence | None = None
    for written in sentences(text):
        before = sentence = _Sentence(written, person, before, implied)
        reworded = sentence.reworded() if len(written) <= _LONGEST else written
        if parts and (sentence.looks_back or leans_back(reworded or written)):
            last = parts[-1]
            joined = last.reworded and reworded and f"{last.reworded} {reworded}"
            parts[-1] = _Rewording(f"{last.written} {written}", joined)
        else:
            parts.append(_Rewording(written, reworded))
    return [part.reworded or part.written for part in parts]


class _Sentence:
    def __init__(self, written: str, person: Person, before: "_Sentence | None", implied: bool) -> None:
        self._written, self._person = written, person
        self._tokens = list(_TOKEN.finditer(straighten(written[:_LONGEST])))
        self._words = [fold(token[0]) for token in self._tokens]
        self._changes: dict[int, str] = {}
        self._earlier: set[str] = before.in_mind if before else set()
        self._implied = implied and not (before and before.others - {_THINGS} and not before.mentions_person)
        self._is_subject = False
        """Whether the person is the subject of the clause that is being read."""
        self.others: set[str] = set()
        """What else a pronoun could stand for."""
        self.mentions_person: bool = False
        self._on_topic: bool = bool(before and before.mentions_person) or (implied and person.pronoun is not None)
        self.looks_back = False

    @property
    def in_mind(self) -> set[str]:
        """Whoever the next sentence may mean, besides the person."""
        return self.others | (self._earlier if self.looks_back else set())

    def reworded(self) -> str | None:
        if self._implied and not self._written.endswith("?") and not self._name_at(0):
            self._supply_subject()
        for at, word in enumerate(self._words):
            if at in self._changes:
                continue
            if length := self._name_at(at):
                self._replace_name(at, length)
            elif word.partition("'")[0] in PRONOUNS:
                if (meant := self._means_person(at)) is None:
                    return None
                if meant:
                    self._replace_pronoun(at)
                elif word in ("he", "she", "they"):
                    self._is_subject = False
            elif word in ASSISTANTS:
                self._address_assistant(at)
            elif word in _JOINTS and self._is_subject:
                # After a semicolon, a bare verb would read as an order.
                if self._agree(at + 1, has_subject=False) and word == ";":
                    self._changes[at] = "; I"
            else:
                self._note(at)
        return "".join(self._pieces())

    def _word(self, at: int) -> str:
        """Nothing at a pause, or past either end."""
        word = self._words[at] if 0 <= at < len(self._words) else ""
        return word if len(word) > 1 or word.isalnum() or word in "$£€" else ""

    def _supply_subject(self) -> None:
        at = past_adverbs(self._words, 0)
        verb = missing_verb(self._words[at:], fold(self._written))
        # "Will Smith is an actor" opens with a name.
        if self._word(at) in ("will", "may") and self._word(at + 1) and self._tokens[at + 1][0][0].isupper():
            return
        if not self._word(at) or opens_a_noun_phrase(self._words[at:]):
            return
        if verb or self._agree(0, has_subject=False):
            first = self._changes.get(0, self._tokens[0][0])
            self._changes[0] = " ".join(filter(None, ["I", verb, first.lower()]))
            self._is_subject = self.mentions_person = True

    def _agree(self, start: int, *, has_subject: bool) -> bool:
        at = past_adverbs(self._words, start)
        if at and self._word(at) and self._tokens[at][0][0].isupper():
            return False
        form = with_i(self._word(at), self._word(at + 1), has_subject=has_subject)
        if form is not None:
            self._changes[at] = form
        return form is not None

    def _name_at(self, at: int) -> int:
        """How many words from here name the person."""
        if self._word(at) == "the" and self._word(at + 1) in ("user", "user's"):
            return 0 if self.mentions_person and self._word(at - 1) not in _NEW_CLAUSE else 2
        if self._word(at) in ("user", "user's"):
            return int(at == 0 or self._tokens[at][0][0].isupper() or self._word(at - 1) in _NEW_CLAUSE)
        # Further into a sentence that is about them already, their name is a namesake's or is being given.
        if (
            self.mentions_person
            or not self._word(at)
            or not self._tokens[at][0][0].isupper()
            or is_somebody(self._word(at - 1))
        ):
            return 0
        for name in self._person.names:
            length = len(name.split())
            if " ".join(self._words[at : at + length]).removesuffix("'s") == name:
                after = self._tokens[at + length][0] if self._word(at + length) else ""
                given = self._word(at - 1) in ("is", "named", "called", "by") or self._words[at - 1 : at] == [":"]
                return 0 if given or (after[:1].isupper() and "'" not in self._words[at + length - 1]) else length
        return 0

    def _replace_name(self, at: int, length: int) -> None:
        end = at + length
        if self._words[end - 1].endswith("'s"):
            word = "my"
        elif self._word(at - 1) not in ("to", "for", "with", "of", "about") and self._agree(end, has_subject=True):
            word, self._is_subject = "I", True
        elif at and self._word(at - 1) and (not self._word(end) or self._word(end) in FUNCTION_WORDS):
            word = "me"
        else:
            return
        self._changes |= dict.fromkeys(range(at, end), "") | {at: word if at else word.capitalize()}
        self.mentions_person = True

    def _means_person(self, at: int) -> bool | None:
        """None when it could be either."""
        word = self._words[at].partition("'")[0]
        family, theirs = PRONOUNS[word], self._person.pronoun
        others = self.others | (self._earlier if not self.mentions_person or word in ("him", "her", "them") else set())
        self.looks_back = self.looks_back or bool(others - self.others - {_THINGS})
        if not (self.mentions_person or self._on_topic):
            return False
        if theirs and theirs != family and (others - {_THINGS} or family == "they" or not self.mentions_person):
            return False
        return self._is_surely_the_person(at, word, others)

    def _is_surely_the_person(self, at: int, word: str, others: set[str]) -> bool | None:
        """Of a pronoun that fits the person, and may fit the `others` too."""
        family, theirs = PRONOUNS[word], self._person.pronoun
        if word.endswith(("self", "selves")) and self._is_subject:
            return True
        if word in ("him", "them") and self._is_subject and others:
            return False
        if family == "they" and others:
            return None if others - {_THINGS} else self._means_person_not_things(word, at)
        if others & {family, _ANYONE}:
            return None if theirs or word in ("his", "her") else False
        self.looks_back = False
        return True

    def _means_person_not_things(self, word: str, at: int) -> bool | None:
        if word == "their":
            return None if self._word(at - 1) in ("and", "for", "of") or not at else True
        opens = self._person.pronoun == "they" and not at
        return opens or self._word(past_adverbs(self._words, at + 1)) in _DONE_BY_PEOPLE

    def _replace_pronoun(self, at: int) -> None:
        word, _, short = self._words[at].partition("'")
        if word in ("he", "she", "they"):
            new, self._is_subject = _SHORT_FORMS.get(short, "I"), True
            verb = past_adverbs(self._words, at + 1)
            if word == "they" and self._word(verb) in _AS_I:
                self._changes[verb] = _AS_I[self._word(verb)]
            elif word != "they" and not short:
                self._agree(at + 1, has_subject=True)
        elif word == "her":
            new = "me" if not self._word(at + 1) or self._word(at + 1) in FUNCTION_WORDS else "my"
        else:
            new = _AS_ME.get(word, "myself")
        self._changes[at] = new if at else new[0].upper() + new[1:]
        self.mentions_person = True

    def _address_assistant(self, at: int) -> None:
        """In "wants ChatGPT to be brief" it is whichever assistant is listening, and in "uses ChatGPT" it is not."""
        start = at - (self._word(at - 1) == "the")
        lead = self._word(start - 1 - (self._word(start - 1) in ("that", "when", "for")))
        wished = _WISHES.fullmatch(lead) and (self._word(at + 1) in ("to", "not") or lead != self._word(start - 1))
        if wished or (not start and self._word(at + 1) in ("should", "must")):
            self._changes |= {at: ""} | {start: "you" if start else "You"}
            self._is_subject = False
            if wished and self._agree(at + 1, has_subject=True):
                verb = past_adverbs(self._words, at + 1)
                self._changes[verb] = re.sub(r"^am\b", "are", self._changes[verb])

    def _note(self, at: int) -> None:
        word = self._word(at)
        if word in _NEW_CLAUSE or is_finite(word):
            dates_it = word == "since" and not self._word(at + 1).isalpha()
            self._is_subject = self._is_subject and (dates_it or word == "have")
        elif is_somebody(word) and not (word.endswith("s") and word[:-1] in ANIMALS):
            if not describes_subject(self._words, at):
                bare = word.removesuffix("'s")
                self.others.add(_SEX.get(SPELLINGS.get(bare, bare), _ANYONE))
        elif word and self._tokens[at][0][0].isupper() and word not in FUNCTION_WORDS:
            named = not at or self._word(at - 1) in _BEFORE_A_NAME or self._word(at - 2) in ("married", "engaged")
            if named and not self.others & {"he", "she"}:
                self.others.add(_ANYONE)
        elif word.endswith("s") and not word.endswith(("ss", "'s")) and word not in FUNCTION_WORDS:
            self.others.add(_THINGS)

    def _pieces(self) -> Iterator[str]:
        done = 0
        for at, new in sorted(self._changes.items()):
            start, end = self._tokens[at].span()
            yield self._written[done:start] + new if new else ""
            done = end
        yield self._written[done:]
