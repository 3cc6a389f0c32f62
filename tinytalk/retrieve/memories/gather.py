"""Everything that is known about one person or thing: by tag, by mention, and by name."""

from collections.abc import Sequence

from tinytalk.domain.memory import Memory
from tinytalk.language.aliases import mentions, naming_terms, possible_names


def gather(subject: str, memories: Sequence[Memory], *, surely_personal: bool) -> list[Memory]:
    """A subject that could be general knowledge ("jazz") gathers only if it is a tag, or someone's name."""
    thing = naming_terms(subject)
    found = _about(thing, memories) if thing else []
    if not surely_personal and not any(thing in _names(memory) for memory in found):
        return []
    known = {name for memory in found for name in _names(memory)}
    written = {word for memory in found for word in possible_names(memory.text, thing)}
    for name in sorted({naming_terms(word) for word in written if word[0].isupper() or naming_terms(word) in known}):
        found += _about(name, memories) if name else []
    ids = {memory.id for memory in found}
    ids |= {rival for memory in found for rival in memory.conflicts}
    return [memory for memory in memories if memory.id in ids]


def _about(thing: tuple[str, ...], memories: Sequence[Memory]) -> list[Memory]:
    return [m for m in memories if mentions(m.text, thing) or thing in map(naming_terms, m.tags)]


def _names(memory: Memory) -> set[tuple[str, ...]]:
    subjects = (fact.subject for fact in memory.facts if fact.subject != "me")
    called = (fact.value for fact in memory.facts if fact.relation == "name")
    return set(map(naming_terms, (*memory.tags, *subjects, *called)))
