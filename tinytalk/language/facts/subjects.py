"""Who or what a clause is about, and whether those words mean the same one each time."""

import re
from dataclasses import dataclass

from tinytalk.domain.memory import Fact
from tinytalk.language.facts import values
from tinytalk.language.facts.keys import key_words, normal_key
from tinytalk.language.vocabulary import (
    ACQUAINTANCES,
    ANIMALS,
    FUNCTION_WORDS,
    IN_NAMES,
    KIN,
    NOT_CURRENT,
    PEOPLE,
    SEVERAL,
    SINGLING,
    word_set,
)

ME = "me"

# "The name is Bond" and "the code is 12" do not say whose, or of what.
_NEED_AN_OWNER = word_set("name job home age number code address time date kind type size colour place price employer")
_TELL_APART = word_set("name age job")


@dataclass(frozen=True)
class Subject:
    written: str
    label: str
    """Its node in the graph: "sister's dog"."""
    words: tuple[str, ...] = ()
    """As a key spells them. The speaker has none."""
    definite: bool = True
    """False when the same words may mean another one next time: "my friend", "a neighbour", "she"."""

    @property
    def head(self) -> str:
        return self.words[-1] if self.words else ""

    @property
    def mine(self) -> bool:
        return self.written.lower().startswith(("my ", "our "))

    @property
    def singled_out(self) -> bool:
        return bool(SINGLING.intersection(self.words))

    @property
    def one_of_several(self) -> bool:
        """A second name for "my sister" is more likely a second sister than a correction."""
        head = self.words[-2] if self.head == "name" and len(self.words) > 1 else self.head
        qualified = len(self.words) > 1 + (self.head == "name") and head in word_set("project trip plan class course")
        return head in KIN | ACQUAINTANCES | SEVERAL and not self.singled_out and not qualified

    def fact(self, attribute: str, value: str, *, single: bool = True) -> Fact:
        single = single and self.definite and not (attribute in _TELL_APART and self.one_of_several)
        key = normal_key(" ".join((*self.words, attribute))) if single else None
        return Fact(self.label, attribute, values.bare(value), key)

    def identity(self, value: str) -> Fact:
        """The fact that says which one it is: "my dentist is Dr. Okafor"."""
        key = normal_key(self.written) if self.definite and not self.one_of_several else None
        if owned := re.fullmatch(r"(?P<owner>.+)(?:'s|(?<=s)') (?P<thing>.+)", self.label) or re.fullmatch(
            r"(?P<thing>.+?) (?:of|for) (?:my|our|the) (?P<owner>.+)", self.label, re.I
        ):
            return Fact(owned["owner"], owned["thing"], values.bare(value), key)
        subject, relation = (ME, self.label) if self.mine else (self.label, "is")
        return Fact(subject, relation, values.bare(value), key)


SPEAKER = Subject("I", ME)


def read_subject(written: str) -> tuple[Subject, list[Fact]]:
    """The subject, and what its wording says in passing: "my brother Tomas" names a brother."""
    first, _, rest = written.partition(" ")
    mine = first.lower() in ("my", "our")
    label = rest if mine or first.lower() == "the" else written
    role, _, name = label.replace(",", "").partition(" ")
    named = name.partition("'")[0]
    if mine and "'" not in role and normal_key(role) in PEOPLE | ANIMALS and values.is_name(named):
        return read_subject(name)[0], [Fact(ME, role, named)]

    words = key_words(label)
    unsure = _could_be_several(label, words) or _is_no_subject(written, label, mine=mine)
    return Subject(written, label, words, not unsure), []


def _could_be_several(label: str, words: tuple[str, ...]) -> bool:
    spoken = label.lower().split()
    owners = [normal_key(word) for word in spoken if "'" in word] + [word[:-1] for word in spoken if word[-1] == "s"]
    owners += words[:1] if " of " in label or words[-1:] == ("name",) else ()
    return bool(
        (ACQUAINTANCES.intersection((*owners, *words[-1:])) and not SINGLING.intersection(words))
        or NOT_CURRENT.intersection(words)
        # A new dog may have joined the old one.
        or ("new" in spoken and ANIMALS.intersection(words))
    )


def _is_no_subject(written: str, label: str, *, mine: bool) -> bool:
    spoken = label.lower().split()
    return bool(
        FUNCTION_WORDS.intersection(spoken) - IN_NAMES
        or (label == written and written.partition(" ")[0].lower() in FUNCTION_WORDS | {"one"})
        or (not mine and normal_key(label) in _NEED_AN_OWNER)
        or re.search(r'[,:;"(]', label)
        # "John admires the work" holds a verb that is not known as one.
        or (label == written and len(spoken) > 2 and re.fullmatch(r"[a-z]+(?:s|ed)", label.split()[1]))
    )
