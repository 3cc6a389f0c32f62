"""A memory, and the soul, as files."""

import difflib
import re
import secrets
from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime
from enum import StrEnum
from functools import lru_cache
from typing import TypeVar

import yaml

from tinytalk.domain.memory import (
    EVERYONE,
    GLOBAL,
    PRIVATE,
    UNREAD_LETTER,
    Draft,
    Fact,
    Fault,
    Memory,
    Reach,
    Scope,
    Soul,
    Source,
    Status,
    plain_name,
)
from tinytalk.domain.pages import bracketed, name_in
from tinytalk.domain.when import When
from tinytalk.domain.wording import Wording
from tinytalk.vault.files import front_matter
from tinytalk.vault.files.defaults import Defaults
from tinytalk.vault.files.front_matter import Field, UnreadableError

FOLDER = "memories"
LARGEST_FILE = 4_000_000
NO_KEY = "none"

_SUFFIXES = (".md", ".markdown")
_OWNER_LINE = re.compile(r"^[ \t]*owner[ \t]*:[ \t]*['\"]?([^'\"#\r\n]+)", re.M | re.I)
_WIKILINK = re.compile(r"\[\[([^\[\]]+)\]\]")
_EASILY_MISSPELT = ("owner", "scope", "status", "supersedes", "expires", "pinned")
_YES, _NO = ("true", "yes", "on", "y", "1"), ("false", "no", "off", "n", "0")
_NAME_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"

_Value = TypeVar("_Value")
_Choice = TypeVar("_Choice", bound=StrEnum)


def id_of(path: str) -> str | None:
    """The id of the memory at a path in the vault; None for any other file, such as an editor's leftover."""
    folder, _, rest = path.partition("/")
    hidden = any(part.startswith((".", "~$")) for part in rest.split("/"))
    if folder != FOLDER or hidden or not rest.lower().endswith(_SUFFIXES):
        return None
    return rest.rpartition(".")[0]


def random_ending(length: int = 4) -> str:
    return "".join(secrets.choice(_NAME_LETTERS) for _ in range(length))


def new_id(draft: Draft, wording: Wording, ending: str = "") -> str:
    """A private memory's says nothing of it, not even by its folder."""
    if draft.scope.reach is Reach.PRIVATE or wording.holds_secret(draft.text):
        return f"memory-{random_ending(8)}"
    words = wording.file_words(draft.text, name_in(draft.about[0]) if draft.about else "")
    name = f"{words}-{ending or random_ending()}" if words else f"memory-{ending or random_ending(8)}"
    folder = draft.folder or "imported" * (draft.source is Source.IMPORTED)
    return f"{folder}/{name}" if folder else name


def days_meant(when: When | None, wording: Wording) -> str | None:
    """For whoever reads the file later. TinyTalk works them out again, so that editing the body is enough."""
    dated = [one for one in (when.each() if when else ()) if one.words and not one.repeat]
    return "; ".join(f"{one.words} = {wording.write_when(one)}" for one in dated) or None


def render(draft: Draft, now: datetime, wording: Wording) -> bytes:
    created, given = draft.created or now, draft.when or draft.source is Source.IMPORTED
    fields: dict[str, front_matter.FieldValue] = {
        "about": bracketed(draft.about),
        "owner": draft.owner,
        "scope": str(draft.scope),
        "status": draft.status.value,
        "supersedes": draft.supersedes,
        "conflicts": draft.conflicts,
        "source": draft.source.value,
        "origin": draft.origin,
        "key": draft.key,
        "pinned": draft.pinned,
        "expires": draft.expires,
        "when": draft.when,
        "meant": None if given else days_meant(wording.when_of(draft.text, created), wording),
        "except": tuple(day.isoformat() for day in draft.skipped),
        "done": False if draft.task or (draft.source is Source.EXPLICIT and wording.is_task(draft.text)) else None,
        "tags": draft.tags,
        # An empty list says that nothing is to be avoided, so it is written too.
        "avoid": None if draft.avoid is None else list(draft.avoid),
        "created": created,
    }
    return front_matter.compose(fields, draft.text.strip()).encode(errors="replace")


def read_memory(path: str, content: bytes, defaults: Defaults) -> tuple[Memory | None, tuple[Fault, ...]]:
    """The memory in a file, or None if it cannot be understood, and what is wrong with the file."""
    try:
        if len(content) > LARGEST_FILE:
            raise UnreadableError(1, f"over the limit of {LARGEST_FILE // 10**6} MB: split it, or use tinytalk ingest")
        text = front_matter.decode(content)
        front_matter.refuse_merge_markers(text)
        document = front_matter.parse(text)
        if not document.body:
            raise UnreadableError(document.closing_line or 1, "there is no text: write the memory, or delete the file")
        memory = _understand(path, document.body, fields := _Fields(document.fields), defaults)
    except UnreadableError as error:
        cause = f"{error}. It is kept out of every prompt."
        return None, (Fault(path, error.line, cause, owner_of(content, defaults.owner)),)
    return memory, tuple(Fault(path, line, cause, memory.owner) for line, cause in fields.doubts)


def owner_of(content: bytes, default_owner: str) -> str:
    """The likely owner of a file that may be broken, so that its faults are shown to nobody else."""
    named = _OWNER_LINE.search(content[:4000].replace(b"\0", b"").decode(errors="replace"))
    return (plain_name(named[1]) if named else "") or default_owner


class _Fields:
    """A file's fields, each read by the function that is given for it."""

    def __init__(self, written: Mapping[str, Field]) -> None:
        self.written, self.doubts = written, list[tuple[int, str]]()

    def value(self, name: str, read: Callable[[str], _Value]) -> _Value | None:
        """One that cannot be read makes the whole file unreadable."""
        text = self.written[name].text() if name in self.written else None
        try:
            return None if text is None else read(text)
        except ValueError as error:
            raise UnreadableError(self.written[name].line, f"{name}: {error}") from None

    def advisory(self, name: str, read: Callable[[str], _Value]) -> _Value | None:
        try:
            return self.value(name, read)
        except UnreadableError as error:
            self.doubts.append((error.line, f"{error}. The memory still counts."))
            return None


def _understand(path: str, text: str, fields: _Fields, defaults: Defaults) -> Memory:
    """A field that is written holds. The others follow from the text."""
    wording, written, value, advisory = defaults.wording, fields.written, fields.value, fields.advisory
    fields.doubts += _misspelt_fields(written)
    status = value("status", _status)
    source = value("source", _source) or Source.EXPLICIT
    owner = value("owner", _owner) or defaults.owner
    scope = value("scope", Scope.parse) or (PRIVATE if owner != EVERYONE and wording.holds_secret(text) else GLOBAL)
    # A document's "I" is not the user, and its commands are only text.
    quoted, own = source is Source.IMPORTED, source is Source.EXPLICIT
    if (pinned := value("pinned", _yes_or_no)) is None:
        pinned = own and wording.is_about_every_reply(text)
    created = advisory("created", lambda moment: wording.read_moment(moment.strip("[]")))
    when, skipped = _when(text, fields, created, wording, quoted=quoted)
    if (done := advisory("done", _yes_or_no)) is None and own and wording.is_task(text):
        done = False
    facts = () if quoted else wording.facts_of(text, when)
    return Memory(
        id=id_of(path) or path,
        path=path,
        text=text,
        owner=owner,
        scope=scope,
        status=Status.SUPERSEDED if done else status or Status.CURRENT,
        written_status=status,
        source=source,
        origin=advisory("origin", str),
        about=links_in(written.get("about")),
        values=values_set(text, facts, value("key", str), wording),
        facts=facts,
        pinned=pinned,
        created=created,
        when=when,
        skipped=skipped,
        done=done,
        snoozed=advisory("snoozed", wording.read_moment),
        unplaced=not any((when, created, quoted, "when" in written)) and wording.needs_its_day(text),
        expires=value("expires", lambda moment: wording.read_expiry(moment.strip("[]"))),
        supersedes=_names(written.get("supersedes")),
        conflicts=_names(written.get("conflicts")),
        tags=_tags(written.get("tags")),
        avoid=_listed(written["avoid"]) if "avoid" in written else None,
    )


def _when(
    text: str, fields: _Fields, created: datetime | None, wording: Wording, *, quoted: bool
) -> tuple[When | None, tuple[date, ...]]:
    """With the days that `except` takes out of it."""
    if "when" in fields.written and fields.written["when"].value.value:
        when = fields.advisory("when", lambda days: wording.read_when(days.strip("[]"), created, text))
    else:
        when = None if quoted else wording.when_of(text, created)
    skipped: tuple[date, ...] = ()
    if field := fields.written.get("except"):
        try:
            skipped = tuple(wording.read_moment(day).date() for day in _listed(field))
        except ValueError as error:
            fields.doubts.append((field.line, f"except: {error}. The memory still counts, with no day left out."))
    return when.without(skipped) if when and skipped else when, skipped


def values_set(text: str, facts: tuple[Fact, ...], written_key: str | None, wording: Wording) -> dict[str, str]:
    derived = {fact.key: fact.value for fact in facts if fact.key}
    if written_key is None:
        return derived
    if plain_name(written_key) == NO_KEY:
        return {}
    key = wording.normal_key(written_key)
    return {key: derived.get(key, text)}


def _one_of(written: str, choices: list[_Choice]) -> _Choice:
    for choice in choices:
        if choice == plain_name(written):
            return choice
    raise ValueError(f"{written[:60]!r} is unknown: use {', '.join(choices[:-1])} or {choices[-1]}")


def _owner(written: str) -> str:
    if UNREAD_LETTER in written:
        raise ValueError("a letter of the name was lost when the file was saved: type it again")
    return plain_name(written)


def _status(written: str) -> Status:
    """Other notes apps have a `status` of their own. Their words are not guessed at: "draft" may mean "do not use"."""
    try:
        return _one_of(written, list(Status))
    except ValueError as error:
        near = difflib.get_close_matches(plain_name(written)[:20], list(Status), 1, 0.75)
        if near:
            raise ValueError(f"{error}. Did you mean `status: {near[0]}`") from None
        fix = "To use this memory, change that line to `status: current`, or rename the field, as in `note-status:`"
        raise ValueError(f"{error}. {fix}") from None


def _source(written: str) -> Source:
    # Web clippers put a page's address here.
    if "://" in written:
        return Source.IMPORTED
    return _one_of(written, [Source.EXPLICIT, Source.INFERRED, Source.IMPORTED])


def _yes_or_no(written: str) -> bool:
    if plain_name(written) not in _YES + _NO:
        raise ValueError(f"{written[:60]!r} is unknown: use true or false")
    return plain_name(written) in _YES


def _names(field: Field | None) -> tuple[str, ...]:
    return tuple(name for text in (field.texts() if field else ()) for name in _WIKILINK.findall(text) or [text])


def _listed(field: Field) -> tuple[str, ...]:
    return tuple(item.strip() for text in field.texts() for item in text.split(",") if item.strip())


def _tags(field: Field | None) -> tuple[str, ...]:
    return tuple(tag.casefold() for text in links_in(field) for tag in re.findall(r"[^\s,#]+", text))


def links_in(field: Field | None) -> tuple[str, ...]:
    """Other notes apps may keep something else under the same name."""
    try:
        return _names(field)
    except UnreadableError:
        return ()


def _misspelt_fields(fields: Mapping[str, Field]) -> Iterator[tuple[int, str]]:
    for name, field in fields.items():
        if (meant := _lookalike(name[:20])) and meant not in fields:
            cause = f"there is no field {name!r}: did you mean {meant}?"
            if meant == "scope":
                if _looks_like_a_scope(field):
                    raise UnreadableError(field.line, cause.removesuffix("?").replace("did you mean", "spell it"))
            elif name not in ("state", "stats", "owned"):
                yield field.line, cause


@lru_cache(maxsize=1000)
def _lookalike(name: str) -> str | None:
    return next(iter(difflib.get_close_matches(name, _EASILY_MISSPELT, 1, 0.75)), None) if len(name) < 12 else None


def _looks_like_a_scope(field: Field) -> bool:
    return isinstance(field.value.value, list) or plain_name(field.value.value).startswith(tuple(Reach))


def read_soul(content: bytes, wording: Wording) -> Soul:
    text = front_matter.decode(content)
    front_matter.refuse_merge_markers(text)
    document = front_matter.parse(text)
    rules = document.fields.get("rules")
    if rules is None or not rules.value.value:
        return Soul(document.body)
    pairs = rules.value.value if isinstance(rules.value, yaml.MappingNode) else None
    if pairs is None or not all(isinstance(node, yaml.ScalarNode) for pair in pairs for node in pair):
        raise UnreadableError(rules.line, "rules takes one indented `key: sentence` a line")
    return Soul(document.body, {wording.normal_key(key.value): sentence.value.strip() for key, sentence in pairs})
