"""The subjects of requests and the topics of statements, each with its model-labelled examples.

In `requests.txt`, `# SUBJECT` starts a list of examples. In `statements.txt` the heading is
`# TAG / TOPIC: subjects that it bears on; subjects that it touches`.
The tag is optional, `#!` marks what is delicate, and `#-` what only sounds so.
In `circumstances.txt`, `# NAME` heads loose ways to state a circumstance of lexicon/circumstances.toml, and `#- NAME`
lookalikes that do not state it.
A line of `needs.txt` is a memory, then the requests that need it, each after ` | `.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent
IMPERSONAL = frozenset(
    {
        "general knowledge",
        "small talk",
        "sums and conversions",
        "words and language",
        "made-up writing",
        "how computers work",
    }
)
"""The subjects of requests whose answer is the same for everyone."""
MEDICAL = frozenset({"remedies", "medical matters"})
PEOPLE_TAG = "people"
FOR_SOMEONE = frozenset({"presents", "celebrations", "family and friends", "outings"})
"""The subjects of requests that are made with one person in mind."""

_TOUCHES = 0.5


@dataclass(frozen=True)
class Topic:
    name: str
    tag: str
    """A word that several topics share, for filing a memory under. It may be empty."""
    delicate: bool
    harmless: bool
    bears_on: dict[str, float]
    examples: tuple[str, ...]


@cache
def subjects() -> dict[str, tuple[str, ...]]:
    return {heading.lstrip("# "): examples for heading, examples in _lists("requests.txt")}


@cache
def topics() -> tuple[Topic, ...]:
    found = []
    for heading, examples in _lists("statements.txt"):
        name, _, listed = heading.lstrip("#!- ").partition(":")
        tag, _, name = name.rpartition(" / ")
        main, _, others = listed.partition(";")
        bears_on = dict.fromkeys(_names(others), _TOUCHES) | dict.fromkeys(_names(main), 1.0)
        found.append(Topic(name, tag, heading.startswith("#!"), heading.startswith("#-"), bears_on, examples))
    return tuple(found)


def circumstance_wordings() -> Iterator[tuple[str, str, bool]]:
    """Each statement, the circumstance that it is on, and whether it states it."""
    for heading, examples in _lists("circumstances.txt"):
        yield from ((text, heading.lstrip("#- "), not heading.startswith("#-")) for text in examples)


@cache
def subject_tags() -> frozenset[str]:
    return frozenset(topic.tag for topic in topics() if topic.tag)


def _names(listed: str) -> list[str]:
    return [name.strip() for name in listed.split(",") if name.strip()]


def _lists(file: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    for block in (FOLDER / file).read_text(encoding="utf-8").strip().split("\n\n"):
        heading, *examples = block.splitlines()
        yield heading, tuple(examples)
