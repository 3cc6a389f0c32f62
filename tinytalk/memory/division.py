"""Dividing a memory of several facts, so that a change retires only the one that it changes."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from tinytalk.domain.memory import Draft, Memory, Status
from tinytalk.domain.pages import name_in
from tinytalk.language.clauses import VERB
from tinytalk.language.facts.statements import job_and_employer, read_facts
from tinytalk.language.lists import read_listing
from tinytalk.language.names import mentions
from tinytalk.language.particulars import figures, pieces, things
from tinytalk.language.reading import LIKELY, Effect, Kind, Reader, Reading
from tinytalk.language.statements import split
from tinytalk.language.vocabulary import KIN
from tinytalk.language.words import terms, words
from tinytalk.memory.change import Words
from tinytalk.memory.tags import tags_for
from tinytalk.prompt.asked import asked_of_replies
from tinytalk.vault.files.memory_file import NO_KEY

_SPEAKS = re.compile(r"(?:i|im|we|my|our)\b", re.I)
_SPEAKS_AGAIN = re.compile(
    r"(?:[,.;]|,? and|,? but) (?=(?:i|im|we|my|our)\b\S* \S+(?<!,)(?: |$))| (?=with (?:my|our) )", re.I
)


@dataclass(frozen=True)
class Division:
    retired: str
    kept: tuple[Draft, ...] = ()
    """The other facts, which are still true, as memories of their own."""

    def of(self, old: Memory) -> Words:
        """The part that is retired, with those of the memory's values that it gives."""
        kept = {key for draft in self.kept for key in _keys(draft.text)}
        return Words(self.retired, {key: value for key, value in old.values.items() if key not in kept})


def parts_of(memory: Memory, reader: Reader) -> list[str]:
    """Cut eagerly: here a needless cut leaves a scrap, and a missed one loses a fact."""
    facts = [part.text for part in split(memory.text, reader)]
    return [half for fact in facts for part in _cut(reader.read(fact)) for half in job_and_employer(part)]


def _cut(reading: Reading) -> list[str]:
    """Wherever a new subject begins, however doubtful the reader is of a cut there."""
    if not _is_plain_facts(reading):
        return [reading.text]
    named = [(a.end, b.start) for a, b in pairwise(reading.told) if b.subjects and b.leans < LIKELY]
    edges = [0, *(at for gap in named if len(reading.text[slice(*gap)].split()) < 2 for at in gap), len(reading.text)]
    cut = (reading.text[start:end].rstrip(",; ") for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [part for piece in cut for part in _SPEAKS_AGAIN.split(piece)]


def _is_plain_facts(reading: Reading) -> bool:
    """With no condition, heading or talk that a cut would leave behind."""
    plain = all(stretch.now and stretch.kind is not Kind.CHANGE for stretch in reading.told)
    opens_with_a_subject = bool(_SPEAKS.match(reading.text)) or reading.text.startswith(tuple(reading.subjects))
    return plain and opens_with_a_subject and not reading.headed and "\n" not in reading.text


def divide(old: Memory, news: str, reader: Reader) -> Division:
    parts = parts_of(old, reader)
    retired = _changed(parts, news, reader)
    kept = [part for part in parts if part != retired]
    if (listing := read_listing(retired)) and not _keys(retired):
        named = [item for item in listing.items if (_terms(item) - _terms(listing.stem)) & _terms(news)]
        if others := named and [item for item in listing.items if item not in named]:
            retired = listing.of(named)
            kept.append(listing.of(others))
    if (changed := _changed_figure(retired, news)) and not _keys(retired):
        kept += [piece for piece in pieces(retired) if piece != changed and figures(piece)]
        retired = changed
    kept += _who_they_are(retired, " ".join([news, *kept]), reader)
    whole = len(parts) == 1 and retired == parts[0]
    return Division(old.text if whole else retired, tuple(_remainder(old, part, reader) for part in kept))


def _changed(parts: list[str], news: str, reader: Reader) -> str:
    def evidence(part: str) -> tuple[bool, float]:
        shared = len(_terms(part) & _terms(news)) + bool(_terms(" ".join(_keys(part))) & _terms(news))
        return bool(_keys(news) & _keys(part)), shared + 2 * reader.effect(part, news)[Effect.OUTDATES]

    return max(parts, key=evidence) if parts[1:] else parts[0]


def _changed_figure(text: str, news: str) -> str | None:
    """Of clauses that each have a figure and stand alone, the only one whose own words the news says again."""
    clauses = pieces(text)
    alone = all(figures(each) and things(each) and re.search(rf"\b(?:{VERB}|got|was)\b", each) for each in clauses)
    if len(clauses) < 2 or not alone or len(figures(news)) != 1:
        return None
    common = set.intersection(*map(things, clauses))
    named = [each for each in clauses if things(each) & things(news) - common]
    return named[0] if len(named) == 1 else None


def _who_they_are(retired: str, left: str, reader: Reader) -> list[str]:
    """That Dev is "my brother Dev" stays true when what was said of him changes."""
    relatives = (subject for subject in reader.read(retired).subjects if KIN & set(words(subject)))
    return [
        each for each in relatives if set() < _terms(each) & _terms(left) < _terms(each) and not KIN & set(words(left))
    ]


def _terms(text: str) -> set[str]:
    return set(terms(text))


def _keys(text: str) -> set[str]:
    return {fact.key for fact in read_facts(text) if fact.key}


def _remainder(old: Memory, part: str, reader: Reader) -> Draft:
    draft = Draft(
        text=part,
        owner=old.owner,
        scope=old.scope,
        status=old.status if old.status is Status.PENDING else Status.CURRENT,
        source=old.source,
        origin=old.origin,
        about=tuple(link for link in old.about if mentions(part, name_in(link))),
        folder=old.id.rpartition("/")[0],
        pinned=old.pinned or None,
        expires=None if old.gives_way_to else old.expires,
        tags=tags_for(reader.read(part)),
        created=old.created,
        avoid=old.avoid if asked_of_replies(part) else None,
    )
    return replace(draft, key=NO_KEY) if _keys(old.text) and not old.values else draft
