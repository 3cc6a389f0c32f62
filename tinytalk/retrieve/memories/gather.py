"""Everything that is known about one person or thing: by its page or, if it has none, by tag, mention and name."""

from collections.abc import Sequence

from tinytalk.domain.memory import Memory
from tinytalk.language.names import names_given, naming_terms, speaks_of
from tinytalk.retrieve.memories.directory import Directory


def gather(subject: str, memories: Sequence[Memory], listed: Directory, *, surely_personal: bool) -> list[Memory]:
    """A subject that could be general knowledge ("jazz") gathers only if it is a page, a tag, or someone's name."""
    found = [memory for page in listed.find(subject) for group in listed.about(page, memories) for memory in group]
    found = found or _without_a_page(subject, memories, surely_personal=surely_personal)
    ids = {name for memory in found for name in (memory.id, *memory.conflicts)}
    return [memory for memory in memories if memory.id in ids]


def _without_a_page(subject: str, memories: Sequence[Memory], *, surely_personal: bool) -> list[Memory]:
    found = _about(subject, memories)
    known = {name for memory in found for name in _names(memory)}
    if not surely_personal and naming_terms(subject) not in known:
        return []
    given = {word for memory in found for word in names_given(memory.text, subject)}
    names = (word for word in given if word[0].isupper() or naming_terms(word) in known)
    return [*found, *(memory for name in names for memory in _about(name, memories))]


def _about(subject: str, memories: Sequence[Memory]) -> list[Memory]:
    thing = naming_terms(subject)
    return [m for m in memories if thing and (speaks_of(m.text, subject) or thing in map(naming_terms, m.tags))]


def _names(memory: Memory) -> set[tuple[str, ...]]:
    subjects = (fact.subject for fact in memory.facts if fact.subject != "me")
    called = (fact.value for fact in memory.facts if fact.relation == "name")
    return set(map(naming_terms, (*memory.tags, *subjects, *called)))
