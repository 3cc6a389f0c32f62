"""Dividing a memory of several facts, so that a change retires only the one that it changes."""

from dataclasses import dataclass, replace

from tinytalk.domain.memory import Draft, Memory, Status
from tinytalk.language.facts.statements import read_facts
from tinytalk.language.lists import read_listing
from tinytalk.language.people import FAMILY, mentions
from tinytalk.language.polarity import topic
from tinytalk.language.reader.kinds import Effect
from tinytalk.language.reader.reader import EAGER_CUT, ClauseReader
from tinytalk.language.splitting import split
from tinytalk.language.standalone import Statement
from tinytalk.memory.tags import tags_for
from tinytalk.prompt.rules import asked_of_replies
from tinytalk.vault.files.memory_file import NO_KEY

_LONGEST_READ = 600


@dataclass(frozen=True)
class Division:
    retired: str
    kept: tuple[Draft, ...] = ()
    """The other facts, which are still true, as memories of their own."""


def parts_of(memory: Memory, reader: ClauseReader) -> list[Statement]:
    """Cut eagerly: a needless cut leaves a scrap, and a missed one loses a fact."""
    return split(memory.text, reader, EAGER_CUT)


def divide(old: Memory, news: str, reader: ClauseReader) -> Division:
    parts = parts_of(old, reader)
    changed = _changed(parts, news, reader)
    kept = [part for part in parts if part not in changed]
    retired = " ".join(part.text for part in changed)
    if (listing := read_listing(retired)) and not _keys(retired):
        named = [item for item in listing.items if (topic(item) - topic(listing.stem)) & topic(news)]
        if others := named and [item for item in listing.items if item not in named]:
            retired = listing.of(named)
            kept.append(Statement(listing.of(others)))
    kept += _who_they_are(retired, " ".join([news, *(part.text for part in kept)]), reader)
    whole = len(parts) == 1 and retired == parts[0].text
    return Division(old.text if whole else retired, tuple(_remainder(old, part, reader) for part in kept))


def _changed(parts: list[Statement], news: str, reader: ClauseReader) -> list[Statement]:
    if on_key := [part for part in parts if len(parts) == 1 or _keys(news) & _keys(part.text)]:
        return on_key
    effects = reader.effects([part.text for part in parts], [news] * len(parts))
    shared = [len(topic(part.text) & topic(news)) for part in parts]
    scores = [words + 2 * effect[Effect.OUTDATES] for words, effect in zip(shared, effects, strict=True)]
    return [parts[scores.index(max(scores))]]


def _who_they_are(retired: str, left: str, reader: ClauseReader) -> list[Statement]:
    """That Dev is "my brother Dev" stays true when what was said of him changes."""
    people = (each for each in mentions(retired[:_LONGEST_READ], reader) if each.name and each.role in FAMILY)
    return [
        Statement(person.words)
        for person in people
        if topic(person.name or "") <= topic(left) and not topic(person.role or "") <= topic(left)
    ]


def _keys(text: str) -> set[str]:
    return {fact.key for fact in read_facts(text) if fact.key}


def _remainder(old: Memory, part: Statement, reader: ClauseReader) -> Draft:
    draft = Draft(
        text=part.text,
        owner=old.owner,
        scope=old.scope,
        status=old.status if old.status is Status.PENDING else Status.CURRENT,
        source=old.source,
        origin=old.origin,
        pinned=old.pinned or None,
        expires=None if old.gives_way_to else old.expires,
        tags=tags_for(part, reader),
        created=old.created,
        avoid=old.avoid if asked_of_replies(part.text) else None,
    )
    return replace(draft, key=NO_KEY) if _keys(old.text) and not old.values else draft
