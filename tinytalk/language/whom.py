"""Whom or what a reading names, each with a name, a relation to the person, or both."""

import re
import string
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from tinytalk.domain.pages import PageKind
from tinytalk.language.facts.statements import read_facts
from tinytalk.language.facts.subjects import ME
from tinytalk.language.languages import is_english, language_of, stop_words
from tinytalk.language.lexicon import in_order
from tinytalk.language.names import (
    ANOTHERS,
    IS_CALLED,
    OWN,
    ROLES,
    is_also_a_word,
    is_relation,
    key_of,
    plain,
    spelt,
    tokens,
)
from tinytalk.language.reading import LIKELY, About, Context, Reader, Reading, Slot, Stretch
from tinytalk.language.vocabulary import ACQUAINTANCES, ANIMALS, BREEDS, LANGUAGES, MONTHS, PEOPLE, PEOPLES, WEEKDAYS
from tinytalk.language.words import STOP_WORDS, is_uncommon, stems

_KINDS = {About.PET: PageKind.PET, About.PROJECT: PageKind.PROJECT, About.TRIP: PageKind.TRIP}
_THINGS = (PageKind.PROJECT, PageKind.TRIP)
_ONE_PERSON = [frozenset(group.split("/")) for group in in_order("people/one person")]
_APPOSED = re.compile(r"\b([A-Z]\w+), ((?:my|our)(?: [a-z-]+){1,2}?)(?=,|\.?$| (?:as|since|from|who|is|has)\b)")
_OWNED = re.compile(r"\b(?:my|our)(?: new)? $", re.I)
_TITLE = re.compile(r"\b(?:mrs?|ms|dr|prof)\.? $", re.I)
_SURNAME = re.compile(r" ([A-Z][a-z]+(?:-[A-Z][a-z]+)?)\b")
_BEFORE_A_NAME = ROLES | BREEDS | {"ex"}
_NO_NAMES = PEOPLES | LANGUAGES | WEEKDAYS
"""In "my wife is Polish" the capital marks no name."""
_LONGEST_NAME, _A_COMMON_WORD = 60, 3000


@dataclass(frozen=True)
class Subject:
    kind: PageKind
    name: str = ""
    relation: str = ""
    """Such as "my son"."""

    @property
    def title(self) -> str:
        """For its page."""
        words = self.name or self.relation.split(" ", 1)[-1]
        if self.name.islower() and self.kind not in _THINGS:
            return string.capwords(words)
        return words[:1].upper() + words[1:] if words.split()[0].islower() else words


def subjects_of(reading: Reading) -> list[Subject]:
    found: list[Subject] = []
    for stretch in reading.stretches:
        found += _of_a_stretch(stretch)
    if not is_english(reading.text):
        found = [subject for subject in found if subject.name not in stop_words(language_of(reading.text))]
    return list(dict.fromkeys(subject for subject in _paired(found, reading.text) if _is_someone(subject)))


def needs_a_subject(text: str, reader: Reader, context: Callable[[], Context]) -> bool:
    """Whether all of it is about someone or something that it does not name, as "he is 81" is.

    The conversation is read only for a text that may be, which spares most saves the wait.
    """
    alone = reader.read(text)
    if alone.subjects or alone.headed or "\n" in text or any(stretch.about is About.ME for stretch in alone.told):
        return False
    return all(stretch.leans >= LIKELY for stretch in reader.read(text, context()).told)


def may_be_one(relation: str, other: str) -> bool:
    """ "My boy" may be "my eldest son", and "my brother" is not "my boss"."""
    heads = {key_of(relation)[-1], key_of(other)[-1]}
    return len(heads) == 1 or any(heads <= group for group in _ONE_PERSON)


def _of_a_stretch(stretch: Stretch) -> list[Subject]:
    """The reader says what the stretch is about. Whoever else it names is taken for a person."""
    kind, found = _KINDS.get(stretch.about, PageKind.PERSON), list[Subject]()
    if stretch.about is About.ME and _is_only_of_animals(stretch.words):
        kind = PageKind.PET
    for words in _naming_others(stretch):
        before = spelt(stretch.words.partition(words)[0]).split()[-1:]
        subject = _someone(_in_full(words, stretch.words), PageKind.PERSON)
        role = key_of(subject.relation)[-1] if subject.relation else ""
        follows = all(each.kind is not kind for each in found) or (before == ["and"] and found[-1].kind is kind)
        if role in ROLES:
            subject = replace(subject, kind=PageKind.PET if role in ANIMALS else PageKind.PERSON)
        elif follows and before != ["with"] and f"{words} and I " not in stretch.words:
            subject = _thing(words, kind, stretch.words) if kind in _THINGS else replace(subject, kind=kind)
        found.append(subject)
    return found


def _naming_others(stretch: Stretch) -> list[str]:
    """A name that it gives counts too, unless that is the person's own."""
    said: list[str] = []
    for words in stretch.subjects:
        # The reader may mark one name in two pieces.
        said.append(f"{said.pop()} {words}" if said and f"{said[-1]} {words}" in stretch.words else words)
    if stretch.slot is Slot.NAME and stretch.about is About.ME:
        said = [words for words in said if words not in stretch.value]
    elif stretch.slot is Slot.NAME and stretch.value not in " ".join(said):
        said.append(stretch.value)
    return [words for words in said if tokens(words) and len(words) <= _LONGEST_NAME]


def _in_full(words: str, text: str) -> str:
    """The reader often marks only one word of "Dr Ines Varga"."""
    before, _, after = text.partition(words)
    if words.islower() and " " not in words and _OWNED.search(before):
        return f"my {words}"
    title, follows = _TITLE.search(before), words.split()[-1].istitle() and _SURNAME.match(after)
    surname = follows[0] if follows and plain(follows[1]) not in _NO_NAMES | MONTHS | STOP_WORDS else ""
    return words if is_relation(words) else (title[0] if title else "") + words + surname


def _is_only_of_animals(text: str) -> bool:
    said = {word.removesuffix("s") for word in spelt(text).split()}
    return bool(said & ANIMALS) and not said & PEOPLE - {"pet"}


def _someone(words: str, kind: PageKind) -> Subject:
    """ "my son Leo" and "Jonah, my lodger" each hold both a relation and a name."""
    name, comma, relation = words.partition(", ")
    if comma:
        name, relation = (relation, name) if is_relation(name) else (name, relation)
        return Subject(kind, name, _lowered(relation) if is_relation(relation) else "")
    said = tokens(words)
    opens = int(plain(said[0][0]) in (*OWN, *ANOTHERS, "the"))
    roles = [at + 1 for at, word in enumerate(said) if plain(word[0]) in _BEFORE_A_NAME]
    capitals = [at for at, word in enumerate(said) if at > opens and word[0][0].isupper()]
    if not (opens or roles):
        return Subject(kind, words)
    cut = max(roles[-1:] + capitals[:1]) if roles or capitals else len(said)
    if cut >= len(said) or not set(spelt(words[said[cut].start() :]).split()).isdisjoint(STOP_WORDS | {"'s"}):
        named = plain(said[0][0]) == "the" and len(said) == 2 and said[1][0].istitle()
        return Subject(kind, said[1][0]) if named else Subject(kind, "", _lowered(words))
    return Subject(kind, words[said[cut].start() :], _lowered(words[: said[cut - 1].end()]))


def _lowered(relation: str) -> str:
    first, space, rest = relation.partition(" ")
    return first.lower() + space + rest if plain(first) in (*OWN, "the") else relation


def _thing(words: str, kind: PageKind, text: str) -> Subject:
    first, _, rest = words.partition(" ")
    name = rest if rest and plain(first) in (*OWN, "the", "a", "an", "this") else words
    if kind is PageKind.TRIP and is_english(text):
        place = name.lower().startswith("trip to ") or " " not in name or name.istitle()
        name = f"{name.split(' to ')[-1]} trip" if place and not name.lower().endswith("trip") else name
    return Subject(kind, name)


def _paired(found: list[Subject], text: str) -> list[Subject]:
    """ "My dog is called Waffle" and "Tom is my husband" each name one subject twice."""
    roles = _roles_by_name(text, [subject.name for subject in found])
    found = [*found, *_unmarked(roles, found)]
    relations = [subject.relation for subject in found if not subject.name]
    paired = []
    for subject in found:
        if subject.name and not subject.relation and subject.kind not in _THINGS:
            beside = (relation for relation in relations if _calls(text, relation, subject.name))
            relation = next(beside, roles.get(subject.name, ""))
            subject = subject if _runs_on(text, subject.name, relation) else _related(subject, relation)
        paired.append(subject)
    taken = {key_of(subject.relation) for subject in paired if subject.name}
    return [subject for subject in paired if subject.name or key_of(subject.relation) not in taken]


def _unmarked(names: Iterable[str], found: list[Subject]) -> list[Subject]:
    """The people among them that the reader missed."""
    missed = (name for name in names if not any(s.name and (name in s.name or s.name in name) for s in found))
    return [Subject(PageKind.PERSON, name) for name in missed if _looks_like_a_name(name)]


def _looks_like_a_name(words: str) -> bool:
    """ "Head Girl" has the capitals of one."""
    a_post = " " in words and all(map(is_also_a_word, key_of(words)))
    return words.istitle() and plain(words) not in _NO_NAMES and not a_post


def _roles_by_name(text: str, marked: list[str]) -> dict[str, str]:
    """Where the wording itself says who someone is."""
    facts = read_facts(text)
    named = [
        (f.relation if f.subject == ME else f.subject, f.value)
        for f in facts
        if f.subject == ME or f.relation == "name"
    ]
    roles = {
        name: f"my {role.removeprefix('new ')}"
        for role, name in named
        if plain(role.rpartition(" ")[2]) in ROLES and _calls(text, role, name)
    }
    return {name: role for name, role in _APPOSED.findall(text) if name in marked} | roles


def _related(subject: Subject, relation: str) -> Subject:
    role = key_of(relation)[-1] if relation else ""
    kind = PageKind.PET if role in ANIMALS else PageKind.PERSON if role in PEOPLE else subject.kind
    return Subject(kind, subject.name, relation)


def _runs_on(text: str, name: str, relation: str) -> bool:
    """In "I play squash with Dev, my wife is a nurse", the comma stands between two statements."""
    both = rf"\w {re.escape(name)},? {re.escape(relation)} (?!(?:and|as|at|for|from|in|on|since|who)\b)\w"
    return bool(re.search(both, text, re.I))


def _calls(text: str, relation: str, name: str) -> bool:
    """Whether no more than "is called" stands between the two."""
    words, both = spelt(text), [f" {' '.join(key_of(each))} " for each in (relation, name)]
    if not all(each in words for each in both) or f"{both[1]}'s " in words:
        return False
    first, second = sorted(both, key=words.index)
    between = set(words[words.index(first) + len(first) : words.index(second)].split())
    return between <= IS_CALLED | OWN and between != {"'s"} and (first is both[0] or bool(between & OWN))


def _is_someone(subject: Subject) -> bool:
    """ "A friend" and "her sister" may be anyone, and a common word in small letters is more likely a slip."""
    if name := key_of(subject.name):
        common = subject.name.islower() and not any(is_uncommon(stem, _A_COMMON_WORD) for stem in stems([*name]))
        a_day = len(name) == 1 and name[0] in WEEKDAYS | MONTHS and subject.kind in _THINGS
        return bool(subject.relation) or not (a_day or (common and (len(name) == 1 or subject.kind not in _THINGS)))
    words = spelt(subject.relation).split()
    own = bool(words) and (words[0] in OWN or (len(words) == 1 and words[0] in ROLES))
    return own and len(words) <= 4 and words[-1] not in OWN and words[-1].removesuffix("s") not in ACQUAINTANCES
