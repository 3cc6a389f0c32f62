"""Whose limit a sentence states."""

import re

from tinytalk.language.instructions.areas import known_things
from tinytalk.language.sentences import straighten
from tinytalk.language.vocabulary import ANIMALS, COURTESY, FUNCTION_WORDS, PEOPLE, STATES, any_of, word_set

# The patterns read the text as `spell_out` gives it.
SOMEBODY = any_of(PEOPLE | ANIMALS | word_set("mum mom dad kids children parents grandma grandpa gran in-laws twins"))
_SELF = r"i|me|we|us|myself|(?:the )?user|(?:my|our) (?:diet|household|family|house|home|kitchen)"
_PERSON = re.compile(
    rf"\b(?:(?P<self>{_SELF})|(?:my|our|the|user's) (?:[\w-]+ ){{0,2}}?(?P<role>(?:{SOMEBODY}'s )?{SOMEBODY})s?)\b"
)
# A name is known by its place before the verb, since many people type no capitals.
_NAME = re.compile(
    r"([^\W\d]+)(?= (?:\w+ly |also |still )?(?:is|has|can|cannot|does|will|never|must|keeps|hates|dislikes|detests"
    r"|loathes|despises|avoids|eats|drinks|gets|follows|reacts|refuses|uses|takes|wears|gave|quit|went)\b| \(|'s )"
)
_HEADING = re.compile(rf"(?:(?P<name>\w+) \((?P<role>{SOMEBODY})[^)]*\)|(?P<who>{SOMEBODY})(?<!doctor))(?:'s [\w ]+)?:")
_NO_NAMES = FUNCTION_WORDS | STATES
_NO_NAMES |= word_set("diet body stomach gut tummy skin doctor house household home kitchen family allergy note rule")


def is_of_a_person(spelt: str) -> bool:
    """False of "The cafe on the corner is vegan"."""
    thing = re.match(r"(?:my|our|the|this|that|there) [\w' -]*?\b(?:is|are|has)\b", spelt)
    return not thing or bool(_PERSON.search(thing[0]))


def whose_in(spelt: str, at: int, sentence: str, earlier: tuple[str, ...], *, opens_with_ban: bool) -> tuple[str, ...]:
    """By the last person named before `at`. `earlier` is who "she" would be."""
    straight = straighten(sentence)
    served = re.search(rf"\bfor (?:my|our|the) ({SOMEBODY})s?\b", spelt)
    if served:
        return (served[1],)
    if (name := re.search(r"\bfor ([A-Z][a-z]+)\b", straight)) and not _PERSON.search(spelt):
        return (name[1].lower(),)
    people = [*_PERSON.finditer(spelt, 0, at)]
    if people and (role := people[-1]["role"]):
        called = re.search(rf"\b{role}s?(?:,| is called| is)? ([A-Z][a-z]+)|([A-Z][a-z]+),? \(?my {role}", straight)
        if called:
            return role, (called[1] or called[2]).lower()
        bare = _name_at(re.sub(r"^,? (?:is called )?", "", spelt[people[-1].end() :]).replace(",", "", 1))
        return (role, bare) if bare else (role,)
    if people:
        # "My son is coeliac, so we avoid gluten" is the household's limit too.
        return ()
    if heading := _HEADING.match(spelt):
        return tuple(filter(None, (heading["role"] or heading["who"], heading["name"])))
    if re.match(r"(?:he|she|they|his|her)\b", spelt):
        return earlier or ("they",)
    if other := re.match(
        r"(?:my|our) (\w+) (?:is (?:allergic|an? )|has an? .*allerg|(?:will|can|does) not eat)", spelt
    ):
        return (other[1],)
    has_it = re.match(r"\w+ (?:is|has) (?:an? |\w+ intol)(?!(?:\w+ )?no\b)", spelt)
    subject = _name_at(spelt)
    return (subject,) if subject and (has_it or not opens_with_ban) else ()


def _name_at(spelt: str) -> str:
    name = found[1] if (found := _NAME.match(spelt)) else ""
    only_opens = re.fullmatch(COURTESY, name) or name.endswith(("ally", "ely", "tly", "ably"))
    return "" if only_opens or name in _NO_NAMES or known_things(name) else name
