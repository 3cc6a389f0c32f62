"""Memories kept as JSON: in Claude's export, and in the MCP memory server's graph."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from tinytalk.errors import TinyTalkError
from tinytalk.ingest.archives import WHAT_IS_TAKEN
from tinytalk.ingest.lists.lines import EntryForm, ListEntry, read_lines
from tinytalk.language.third_person import said_of

_THE_USER = re.compile(r"(?:default |the |current )?user|me|self", re.I)
_STATED = re.compile(r"^\[(?:stated|observed|inferred)\]\s*")


def read_json(items: Iterable[Any], skipped: Counter[str], notes: list[str]) -> list[ListEntry]:
    entries: list[ListEntry] = []
    for number, item in enumerate(items, 1):
        try:
            found = list(_entries(item, f"entry {number}", notes))
        except (TypeError, AttributeError, LookupError):
            raise TinyTalkError(f"entry {number} is not laid out as a memory. {WHAT_IS_TAKEN}") from None
        entries += found
        skipped.update([] if found else ["entries that hold no memory"])
    return entries


def _entries(item: Any, place: str, notes: list[str]) -> Iterator[ListEntry]:
    if isinstance(item, str):
        yield from (replace(entry, place=place) for entry in read_lines(item, notes))
    elif not isinstance(item, dict):
        return
    elif "observations" in item or "entityType" in item:
        yield from (ListEntry(text, place, form=EntryForm.GRAPH) for text in _entity(item))
    elif "relationType" in item:
        subject, relation, target = (_spaced(item[name]) for name in ("from", "relationType", "to"))
        relation = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", relation).lower()
        text = said_of(_named(subject), f"{relation} {_named(target, 'the user')}.", relation=True)
        yield ListEntry(text, place, form=EntryForm.GRAPH)
    elif "content" in item:
        yield from _entries(item["content"], place, notes)
    else:
        for inner in (each for name in ("memories", "entities", "relations") for each in item.get(name) or ()):
            yield from _entries(inner, place, notes)
        yield from _claude(item, notes)


def _claude(item: Mapping[str, Any], notes: list[str]) -> Iterator[ListEntry]:
    for entry in read_lines(item.get("conversations_memory") or "", notes):
        yield replace(entry, place=f"{entry.place} of the summary", form=EntryForm.SUMMARY)
    for project, text in (item.get("project_memories") or {}).items():
        for entry in read_lines(text or "", notes):
            yield replace(entry, place=f"{entry.place} of a project's summary", project=project, form=EntryForm.SUMMARY)
    for file in item.get("memory_files") or ():
        # A file such as people/mia.md says whom its lines are about.
        topic = _spaced(file["path"].rpartition("/")[2].removesuffix(".md").replace("-", " ")).capitalize()
        for entry in read_lines(file["content"], notes):
            text, place = _STATED.sub("", entry.text), f"{entry.place} of {file['path'][:100]}"
            yield replace(entry, text=text, place=place, under=tuple(dict.fromkeys((topic, *entry.under))))


def _entity(item: Mapping[str, Any]) -> Iterator[str]:
    name, kind = _spaced(item["name"]), _spaced(item.get("entityType") or "").lower()
    if not name:
        raise LookupError("name")
    written = item.get("observations") or ()
    observations = [
        " ".join(text.replace("\0", "").split()) for text in ([written] if isinstance(written, str) else written)
    ]
    if _THE_USER.fullmatch(name):
        yield from filter(None, observations)
        return
    if kind == "user":
        yield f"Name: {name}"
    elif kind and (kind != "person" or not observations):
        yield said_of(name, f"is {'an' if kind[0] in 'aeiou' else 'a'} {kind}.")
    yield from (said_of(name, text) for text in observations if text)


def _named(name: str, user: str = "User") -> str:
    return user if _THE_USER.fullmatch(name) else name


def _spaced(name: str) -> str:
    return " ".join(name.replace("_", " ").replace("\0", "").split())
