"""All that is known of one person, pet, project or trip, or of the person themselves."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from tinytalk.domain import policy
from tinytalk.domain.memory import Memory, Snapshot, Source, Status, knows_of
from tinytalk.domain.pages import Page, PageKind
from tinytalk.domain.policy import Audience
from tinytalk.domain.when import Bearing
from tinytalk.language.facts.keys import in_the_profile
from tinytalk.language.names import is_relation
from tinytalk.retrieve.memories.directory import directory
from tinytalk.retrieve.memories.gather import gather
from tinytalk.vault.files.transcripts import linked

YOU = "You"
_ONESELF = ("me", "myself", "i", "you")
_FIRST_PERSON = re.compile(r"(?:i|im|ive|we|weve)\b", re.I)
_NOW, _COMING, _PAST, _DOUBTFUL = "True now", "Coming up", "No longer, or over", "May be about someone else so called"


@dataclass(frozen=True)
class Dossier:
    title: str
    page: Page | None
    sections: dict[str, list[Memory]]
    """By heading. None is empty."""

    @property
    def memories(self) -> list[Memory]:
        return [memory for section in self.sections.values() for memory in section]

    @property
    def conversations(self) -> list[str]:
        """The ids of those that its memories came from, the latest first."""
        latest_first = sorted(self.memories, key=lambda memory: memory.created_at, reverse=True)
        return list(dict.fromkeys(name for memory in latest_first if (name := linked(memory.origin))))


def dossiers(name: str, snapshot: Snapshot, audience: Audience) -> list[Dossier]:
    """One for each page of that name. With no page, whatever mentions it."""
    listed = directory(snapshot.pages, audience.user)
    if name.strip().casefold() in _ONESELF or (name.casefold() == audience.user and not listed.called(name)):
        return [of_oneself(snapshot, audience)]
    if pages := listed.find(name):
        return [of_a_page(page, snapshot, audience) for page in pages]
    found = gather(name, _told(snapshot.memories.values(), audience), listed, surely_personal=True)
    return [Dossier(name, None, _by_time(found, audience.now))] if found else []


def of_a_page(page: Page, snapshot: Snapshot, audience: Audience) -> Dossier:
    found = directory(snapshot.pages, audience.user).about(page, snapshot.memories.values())
    sure, doubtful = (_told(memories, audience) for memories in found)
    doubtful = [memory for memory in doubtful if memory.status is not Status.SUPERSEDED]
    return Dossier(page.name, page, _by_time(sure, audience.now) | ({_DOUBTFUL: doubtful} if doubtful else {}))


def of_oneself(snapshot: Snapshot, audience: Audience) -> Dossier:
    """A document's statements are not about the person."""
    listed = directory(snapshot.pages, audience.user)
    told = (memory for memory in _told(snapshot.memories.values(), audience) if memory.source is not Source.IMPORTED)
    own = [m for m in told if _is_of_oneself(m) or not (listed.linked(m) or any(listed.of(m)))]
    sections, current = _by_time(own, audience.now), defaultdict[str, list[Memory]](list)
    for memory in sections.pop(_NOW, ()):
        current[_heading(memory)].append(memory)
    ordered = sorted(current, key=lambda heading: (heading != "In every prompt", heading == "Other", heading))
    return Dossier(YOU, None, {heading: current[heading] for heading in ordered} | sections)


def everyone(snapshot: Snapshot, audience: Audience) -> list[tuple[Page, int]]:
    """By kind and name, each with the number of current memories that link to it."""
    listed, kinds = directory(snapshot.pages, audience.user), [*PageKind, None]
    current = (m for m in snapshot.memories.values() if m.about and m.status is not Status.SUPERSEDED)
    counts = Counter(page.id for memory in current for page in listed.linked(memory))
    pages = sorted(listed.known, key=lambda page: (kinds.index(page.kind), page.name.casefold()))
    return [(page, counts[page.id]) for page in pages]


def who_it_is(page: Page) -> str:
    """ "my son, also Leonardo"."""
    others = [alias for alias in page.aliases if not is_relation(alias)]
    return ", ".join([*filter(is_relation, page.aliases), *(f"also {alias}" for alias in others)])


def _told(memories: Iterable[Memory], audience: Audience) -> list[Memory]:
    """It is for the owner's eyes, so it has what is private and what belongs to a closed project."""
    return [m for m in memories if knows_of(audience.user, m.owner) and m.status is not Status.PROPOSED]


def _by_time(memories: Sequence[Memory], now: datetime) -> dict[str, list[Memory]]:
    sections: dict[str, list[Memory]] = {_NOW: [], _COMING: [], _PAST: []}
    for memory in sorted(memories, key=lambda memory: memory.created_at):
        if memory.status is Status.SUPERSEDED or memory.expired(now) or policy.over(memory, now):
            sections[_PAST].insert(0, memory)
        else:
            sections[_COMING if _next_day(memory, now) else _NOW].append(memory)
    sections[_COMING].sort(key=lambda memory: _next_day(memory, now) or now)
    return {heading: found for heading, found in sections.items() if found}


def _next_day(memory: Memory, now: datetime) -> datetime | None:
    """A routine is true now, and is not coming."""
    dates = (one for one in (memory.when.each() if memory.when else ()) if not one.repeat)
    ahead = (one for one in dates if (not one.ended(now) if one.bearing is Bearing.PLAN else one.begins() > now))
    return min((one.begins() for one in ahead), default=None)


def _is_of_oneself(memory: Memory) -> bool:
    """Whoever else it names."""
    return memory.pinned or in_the_profile(memory) or bool(_FIRST_PERSON.match(memory.text))


def _heading(memory: Memory) -> str:
    if memory.private:
        return "Private"
    settled = memory.status is Status.CURRENT and memory.source is Source.EXPLICIT
    if not memory.scope.name and (memory.pinned or (settled and in_the_profile(memory))):
        return "In every prompt"
    folder = memory.id.rpartition("/")[0]
    return folder.capitalize() if folder not in ("", "me") else "Other"
