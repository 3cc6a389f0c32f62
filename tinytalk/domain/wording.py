"""Everything that takes knowing a language, for the layers that know none. `language/english.py` supplies it."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from tinytalk.domain.memory import Fact, Memory
from tinytalk.domain.when import When


class Telling(Protocol):
    """The words that can give one memory away with the rest left out."""

    rare: dict[str, str]

    def is_in(self, text: str) -> bool: ...
    def has_a_rare_word(self, text: str) -> bool: ...
    def repeated_in(self, text: str, *, reply: bool, brought_up: Set[str]) -> bool: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Wording:
    version: Callable[[], str]
    """Changes whenever any of the rest may answer otherwise, so that caches are dropped."""

    # What a memory's text says, where its file does not.
    facts_of: Callable[[str, When | None], tuple[Fact, ...]]
    when_of: Callable[[str, datetime | None], When | None]
    needs_its_day: Callable[[str], bool]
    is_about_every_reply: Callable[[str], bool]
    is_task: Callable[[str], bool]

    # Fields as people type them. A date that cannot be read raises ValueError.
    normal_key: Callable[[str], str]
    describe_key: Callable[[str], str]
    read_moment: Callable[[str], datetime]
    read_expiry: Callable[[str], datetime]
    read_when: Callable[[str, datetime | None, str], When | None]

    # Writing a file.
    file_words: Callable[[str, str], str]
    write_when: Callable[[When], str]

    # Comparing.
    mentions: Callable[[str, str], bool]
    same_value: Callable[[str, str], bool]
    plain_statement: Callable[[str], str]
    fold: Callable[[str], str]
    terms: Callable[[str], list[str]]

    # What gives a secret or a memory away.
    holds_secret: Callable[[str], bool]
    secrets_in: Callable[[str], tuple[str, ...]]
    echo_of: Callable[[Memory], Callable[[str], bool]]
    telling_words: Callable[[Memory], Telling]
