"""Whom or what a memory is about, so that its file can be found by hand."""

import re

from tinytalk.language.facts.statements import describe_key, read_facts
from tinytalk.language.facts.subjects import ME
from tinytalk.language.people import mentions
from tinytalk.language.reader.kinds import ClauseKind
from tinytalk.language.reader.reader import ClauseReader
from tinytalk.language.standalone import Statement

_MOST = 5
_LONGEST_READ = 600
_A_THING = re.compile(r"[^\W\d_]{3,20}(?: [^\W\d_]{3,20})?")


def tags_for(statement: Statement, reader: ClauseReader, subject: str | None = None) -> tuple[str, ...]:
    """`subject` is a broad one, such as health."""
    text = statement.text[:_LONGEST_READ]
    tags = [*statement.about, *(tag for mention in mentions(text, reader) for tag in mention.tags)]
    if not tags and statement.kind is ClauseKind.WISH:
        return ("replies",)
    things = (describe_key(fact.key or "") if fact.subject == ME else fact.subject for fact in read_facts(text))
    tags = tags or [thing.lower().replace(" ", "-") for thing in things if _A_THING.fullmatch(thing)]
    return tuple(dict.fromkeys(filter(None, [*tags[:_MOST], subject])))
