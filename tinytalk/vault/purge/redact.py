"""What has to go from a file so that nothing is left of a memory. It reads no disk and runs no git."""

import contextlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import PurePosixPath

from tinytalk.domain.memory import EVERYONE, Memory, Status
from tinytalk.domain.references import References
from tinytalk.domain.transcript import ASSISTANT
from tinytalk.language.echo import echo_of
from tinytalk.language.facts.statements import plain_statement
from tinytalk.vault.files import transcripts
from tinytalk.vault.files.disk import TEMPORARY
from tinytalk.vault.files.front_matter import FieldValue, UnreadableError, unix_lines, with_fields
from tinytalk.vault.files.memory_file import id_of, owner_of, read_memory

PURGED = "[purged]"

_FRONT_MATTER = re.compile(r"\A\s*-{3,}[ \t]*\r?\n.*?^-{3,}[ \t]*\r?$", re.S | re.M)
_SECTION = re.compile(r"^(?=## )", re.M)
_QUOTE = re.compile(r"^> ?", re.M)
_TITLE = re.compile(r"^title[ \t]*:(.*(?:\n[ \t].*)*)", re.M | re.I)
_SAVED = re.compile(r', "memories": \[(?:"(?:[^"\\]|\\.)*"(?:, )?)*\]')
_SHORTEST_CUT_TITLE = 20


@dataclass(frozen=True)
class Copy:
    """One version of a memory's file, which may be broken."""

    path: str
    content: bytes
    default_owner: str

    @cached_property
    def text(self) -> str:
        return _FRONT_MATTER.sub("", unix_lines(self.content.decode("utf-8-sig", errors="replace"))).strip()

    @cached_property
    def memory(self) -> Memory:
        read = read_memory(self.path, self.content, self.default_owner)[0]
        owner = owner_of(self.content, self.default_owner)
        return read or Memory(id=id_of(self.path) or self.path, path=self.path, text=self.text, owner=owner)


class Scrubber:
    def __init__(self, copies: Sequence[Copy]) -> None:
        memories = [copy.memory for copy in copies]
        self._default_owner = copies[0].default_owner
        self._paths = {memory.path for memory in memories}
        self._owners = {memory.owner for memory in memories}
        self._references = References(memory.id for memory in memories)
        self._names = _names_pattern(memories)
        self._listed = {json.dumps(memory.id) for memory in memories}
        self._echoes = [echo_of(memory) for memory in {m.text: m for m in memories if m.text}.values()]
        self._statements = {plain_statement(memory.text) for memory in memories} - {""}
        # Each version of a conversation repeats all of the messages of the one before.
        self.echoes = cache(self._echoed)

    def clean(self, path: str, content: bytes) -> bytes | None:
        """The file without the memory, or None if all of it has to go."""
        if self._is_leftover(path) or (path in self._paths and self._is_owners(path, content)):
            return None
        if b"\0" in content:
            return content
        if id_of(path) is not None:
            content = self._unlinked(path, content)
        text = content.decode(errors="surrogateescape")
        spoken_to = EVERYONE in self._owners or owner_of(content, self._default_owner) in self._owners
        if transcripts.id_of(path) and spoken_to:
            text = self._conversation(text)
        return self._names.sub("purged", text).encode(errors="surrogateescape")

    def names(self, text: str) -> bool:
        return bool(self._names.search(text))

    def quotes(self, text: str) -> bool:
        plain = plain_statement(text)
        return any(statement in plain for statement in self._statements)

    def _echoed(self, text: str) -> bool:
        return self.names(text) or any(repeats(text) for repeats in self._echoes)

    def _is_owners(self, path: str, content: bytes) -> bool:
        # A new file that is only shown to `git diff` is staged as empty, whoever owns it.
        return not content or Copy(path, content, self._default_owner).memory.owner in self._owners

    def _is_leftover(self, path: str) -> bool:
        """An editor's backup or swap file, a copy in Obsidian's bin, or half of an interrupted write."""
        file = PurePosixPath(path)
        return file.suffix == TEMPORARY or any(
            file.name.lstrip(".#").startswith(own.name) and (file.parent == own.parent or file.parts[0] == ".trash")
            for own in (map(PurePosixPath, self._paths) if id_of(path) is None else ())
        )

    def _unlinked(self, path: str, content: bytes) -> bytes:
        linked = re.search(rb"supersedes|conflicts", content, re.I)
        memory = read_memory(path, content, self._default_owner)[0] if linked else None
        if memory is None or memory.owner not in self._owners:
            return content
        changes: dict[str, FieldValue] = {}
        for field, names in (("supersedes", memory.supersedes), ("conflicts", memory.conflicts)):
            if (others := tuple(name for name in names if not self._references.matches(name))) != names:
                changes[field] = others
        if changes.get("conflicts") == () and memory.status is Status.CONFLICT:
            changes["status"] = Status.CURRENT.value
        with contextlib.suppress(UnreadableError):
            return with_fields(content, changes)
        return content

    def _conversation(self, text: str) -> str:
        header, *sections = _SECTION.split(text)
        end = "\r\n" if header.endswith("\r\n") else "\n"
        cleaned, removed, answers_one = [], [], False
        for section in sections:
            heading, _, body = section.partition("\n")
            said = _QUOTE.sub("", body).strip()
            reply = heading.startswith(f"## {ASSISTANT} ")
            saved = any(name in heading for name in self._listed)
            # A reply may put it in other words.
            if goes := saved or self.echoes(said) or (reply and answers_one):
                gap = end if body.endswith(end * 2) else ""
                section = f"{_SAVED.sub('', heading)}\n{end}> {PURGED}{end}{gap}"
                removed.append(said)
            cleaned.append(section)
            answers_one = goes and not reply
        return self._header(header, removed) + "".join(cleaned)

    def _header(self, header: str, removed: Sequence[str]) -> str:
        def retitled(found: re.Match[str]) -> str:
            # A title is often the first message cut short, with too little left to be told by its words alone.
            title = plain_statement(found[1].strip().strip("'\"").replace("''", "'").removesuffix("…"))
            opens_one = title and any(plain_statement(said).startswith(title) for said in removed)
            cut_from_it = len(title) >= _SHORTEST_CUT_TITLE and any(title in text for text in self._statements)
            if opens_one or cut_from_it or self.echoes(found[1]):
                return f"title: '{PURGED}'" + "\r" * found[1].endswith("\r")
            return found[0]

        at = fields.end() if (fields := _FRONT_MATTER.match(header.replace("\ufeff", " ", 1))) else 0
        prose = header[at:]
        return _TITLE.sub(retitled, header[:at]) + (f"\n{PURGED}\n\n" if self.echoes(prose) else prose)


def _names_pattern(memories: Sequence[Memory]) -> re.Pattern[str]:
    """An id such as `gym` is also a word, so it counts only where it is written as a link or a path."""
    forms = set()
    for memory in memories:
        for name in (memory.id, memory.id.rpartition("/")[2]):
            spelt = re.escape(name)
            forms.add(rf"(?<=\[\[){spelt}(?=[\]|#])|(?<![\w-]){spelt}(?=\.(?:md|markdown)\b)")
            if "-" in name:
                forms.add(rf"(?<![\w-]){spelt}(?![\w-])")
    return re.compile("|".join(sorted(forms, key=lambda form: (-len(form), form))), re.I)
