"""A memory and its fields."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum
from functools import cached_property

from tinytalk.domain.pages import Pages
from tinytalk.domain.when import When

EVERYONE = "everyone"
REPLIES = "replies"
"""The tag of a wish that is put to the assistant."""
HOUSEHOLD = "household"
"""The tag of a memory that says who lives with the person. It is part of the profile."""
UNREAD_LETTER = "\ufffd"
"""Stands in the owner's name, on the fault of a file that is not UTF-8, for what could not be decoded."""


class Status(StrEnum):
    CURRENT = "current"
    PENDING = "pending"
    SUPERSEDED = "superseded"
    CONFLICT = "conflict"
    PROPOSED = "proposed"


IN_FORCE = (Status.CURRENT, Status.CONFLICT)
WAITING = (Status.PENDING, Status.PROPOSED)
"""These replace nothing yet."""


class Side(StrEnum):
    EARLIER = "earlier"
    LATER = "later"


class Source(StrEnum):
    EXPLICIT = "explicit"
    INFERRED = "inferred"
    IMPORTED = "imported"
    # The last two mark records from outside memories/, and are never written to a file.
    NOTES = "notes"
    CONVERSATION = "conversation"


class Reach(StrEnum):
    GLOBAL = "global"
    PRIVATE = "private"
    PROJECT = "project"
    TASK = "task"


def plain_name(name: str) -> str:
    """Names of owners, projects and tasks ignore letter case and stray spaces."""
    return " ".join(name.split()).casefold()


def knows_of(user: str, owner: str | None) -> bool:
    """Another owner's things appear nowhere, not even as something left out."""
    if owner is None or owner in (user, EVERYONE):
        return True
    return UNREAD_LETTER in owner and _plain_letters(owner) == _plain_letters(user)


def _plain_letters(name: str) -> list[str]:
    return re.split(r"[^ -~]+", name)


@dataclass(frozen=True, slots=True)
class Scope:
    reach: Reach = Reach.GLOBAL
    name: str = ""

    @classmethod
    def parse(cls, written: str) -> "Scope":
        reach, _, name = (plain_name(part) for part in written.partition(":"))
        if reach not in ((Reach.PROJECT, Reach.TASK) if name else (Reach.GLOBAL, Reach.PRIVATE)):
            raise ValueError(f"unknown scope {written!r}: use global, private, project:NAME or task:KIND")
        return cls(Reach(reach), name)

    def __str__(self) -> str:
        return f"{self.reach}:{self.name}" if self.name else str(self.reach)


GLOBAL = Scope()
PRIVATE = Scope(Reach.PRIVATE)


@dataclass(frozen=True, slots=True)
class Fact:
    """One edge of the fact graph. "My sister's dog is called Pepper" is ("sister's dog", "name", "Pepper")."""

    subject: str
    """"me" for the speaker."""
    relation: str
    value: str
    """As it was written."""
    key: str | None = None
    """Set only when the relation holds one value at a time, so that a new value replaces this one."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Memory:
    id: str
    path: str
    """Relative to the vault, with forward slashes."""
    text: str
    owner: str
    scope: Scope = GLOBAL
    status: Status = Status.CURRENT
    """Derived from the whole vault, so it can differ from `written_status`."""
    written_status: Status | None = None
    source: Source = Source.EXPLICIT
    origin: str | None = None
    about: tuple[str, ...] = ()
    """Its links to pages, without their brackets."""
    values: Mapping[str, str] = field(default_factory=dict)
    """The single-valued things that it sets, by key. Nearly always one or none."""
    facts: tuple[Fact, ...] = ()
    pinned: bool = False
    created: datetime | None = None
    expires: datetime | None = None
    when: When | None = None
    unplaced: bool = False
    """It names a day such as "Friday", and has no `created` to count from."""
    skipped: tuple[date, ...] = ()
    """The days that its `except` field takes out of its series."""
    done: bool | None = None
    """None unless it is a reminder or a task. One that is done has the status of an old value."""
    snoozed: datetime | None = None
    gives_way_to: str | None = None
    """The memory that takes its place on a later day. `expires` is then that day, and is not in the file."""
    supersedes: tuple[str, ...] = ()
    conflicts: tuple[str, ...] = ()
    """In a snapshot, the ids of every memory that this one is not settled with."""
    tags: tuple[str, ...] = ()
    avoid: tuple[str, ...] | None = None
    """What replies must leave out, as the file lists it. None leaves that to be derived from the text."""

    @property
    def private(self) -> bool:
        return self.scope.reach is Reach.PRIVATE

    @property
    def created_at(self) -> float:
        """To sort by. One with no date counts as the oldest."""
        return self.created.timestamp() if self.created else 0

    @property
    def is_task(self) -> bool:
        """A reminder that repeats is never done, and is none."""
        return self.done is not None and not (self.when and any(one.repeat for one in self.when.each()))

    def calendar_id(self, place: int) -> str:
        """For one of its dates. The same on every export, so that a calendar does not double the event."""
        return hashlib.sha256(f"{self.owner}\n{self.id}\n{place}".encode()).hexdigest()[:32] + "@tinytalk"

    def expired(self, now: datetime) -> bool:
        return self.expires is not None and self.expires <= now

    def side_among(self, others: Iterable["Memory"]) -> Side | None:
        """In its dispute with any of them. None if there is none, or their times do not tell."""
        rivals = [other.created_at for other in others if other.id in self.conflicts]
        if not rivals or self.created_at in rivals:
            return None
        return Side.EARLIER if max(rivals) > self.created_at else Side.LATER


@dataclass(frozen=True, kw_only=True)
class Draft:
    """A memory that is about to be written. A field left as None is derived from the text when the file is read."""

    text: str
    owner: str
    scope: Scope = GLOBAL
    status: Status = Status.CURRENT
    source: Source = Source.EXPLICIT
    origin: str | None = None
    about: tuple[str, ...] = ()
    folder: str = ""
    """Under memories/."""
    key: str | None = None
    pinned: bool | None = None
    expires: datetime | None = None
    supersedes: tuple[str, ...] = ()
    conflicts: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    created: datetime | None = None
    """When it was said, if that was not just now."""
    when: str | None = None
    """As the field is written."""
    skipped: tuple[date, ...] = ()
    task: bool = False
    """It is one, though its words do not ask for a reminder."""
    avoid: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Soul:
    text: str = ""
    rules: Mapping[str, str] = field(default_factory=dict)
    """Key to sentence. A rule outranks every memory that sets its key."""


@dataclass(frozen=True)
class Fault:
    """Something wrong with a file. `owner` is None when it is anyone's business, or cannot be told."""

    path: str
    line: int
    cause: str
    owner: str | None = None

    def __str__(self) -> str:
        return f"{self.path}: line {self.line}: {self.cause}"


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The vault at one moment, for all owners.

    A scan that finds no change returns the same snapshot, and an unchanged memory stays the same object in the next
    one, so caches can compare by identity.
    """

    memories: Mapping[str, Memory] = field(default_factory=dict)
    soul: Soul = Soul()
    faults: tuple[Fault, ...] = ()
    pages: Pages = field(default_factory=Pages)

    def owned_by(self, user: str) -> list[Memory]:
        return [memory for memory in self.memories.values() if memory.owner == user]

    @cached_property
    def expiring(self) -> tuple[Memory, ...]:
        return tuple(memory for memory in self.memories.values() if memory.expires)

    @cached_property
    def dated(self) -> tuple[Memory, ...]:
        return tuple(memory for memory in self.memories.values() if memory.when)

    @cached_property
    def reminders(self) -> tuple[Memory, ...]:
        return tuple(memory for memory in self.memories.values() if memory.done is False)

    @cached_property
    def unplaced(self) -> tuple[Memory, ...]:
        return tuple(memory for memory in self.memories.values() if memory.unplaced)
