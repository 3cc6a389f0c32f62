"""What has to go from a file so that nothing is left of a memory. It reads no disk and runs no git."""

import contextlib
import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import PurePosixPath

from tinytalk.domain.memory import EVERYONE, Memory, Status
from tinytalk.domain.pages import Pages
from tinytalk.domain.transcript import ASSISTANT
from tinytalk.vault.files import page_file, transcripts
from tinytalk.vault.files.defaults import Defaults
from tinytalk.vault.files.disk import TEMPORARY, LinkTo
from tinytalk.vault.files.front_matter import FieldValue, UnreadableError, compose, unix_lines, with_fields
from tinytalk.vault.files.layout import INBOX, has_an_owner
from tinytalk.vault.files.memory_file import id_of, owner_of, read_memory
from tinytalk.vault.purge.mentions import Mentions

PURGED = "[purged]"

_FRONT_MATTER = re.compile(r"\A\s*-{3,}[ \t]*\r?\n.*?^-{3,}[ \t]*\r?$", re.S | re.M)
_SECTION = re.compile(r"^(?=## )", re.M)
_TITLE = re.compile(r"^title[ \t]*:(.*(?:\n[ \t].*)*)", re.M | re.I)
_SAVED = re.compile(r', "memories": \[(?:"(?:[^"\\]|\\.)*"(?:, )?)*\]')
_SHORTEST_CUT_TITLE = 20
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\[nrt]")
_YEAR = re.compile(r"\b(?:19|20)\d\d(?:-\d\d-\d\d)?\b")
_EDGES = re.compile(r"^\W+|\W+$")
_WORDS_SOUGHT, _LONGEST_WORD_SOUGHT = 12, 60


@dataclass(frozen=True)
class Copy:
    """One version of a memory's file, which may be broken, or a message that is purged as if it were one."""

    path: str
    content: bytes
    defaults: Defaults

    @property
    def conversation(self) -> str | None:
        """The path of a message is that of its conversation, then # and its id."""
        file = self.path.partition(".md#")[0] + ".md"
        return file if ".md#" in self.path and transcripts.id_of(file) else None

    @cached_property
    def text(self) -> str:
        text = self.content.replace(b"\0", b"").decode("utf-8-sig", errors="replace").lstrip("\ufffd")
        return _FRONT_MATTER.sub("", unix_lines(text)).strip()

    @cached_property
    def memory(self) -> Memory:
        read = read_memory(self.path, self.content, self.defaults)[0]
        owner = owner_of(self.content, self.defaults.owner)
        return read or Memory(id=id_of(self.path) or self.path, path=self.path, text=self.text, owner=owner)


def messages_in(path: str, content: bytes, defaults: Defaults) -> list[Copy]:
    """What the person said, if the file is a conversation."""
    with contextlib.suppress(transcripts.TranscriptError):
        if conversation_id := transcripts.id_of(path):
            conversation = transcripts.parse(conversation_id, content, defaults)
            said = (m for m in conversation.messages if m.speaker != ASSISTANT and m.text != PURGED)
            files = ((m.id, compose({"owner": conversation.owner}, m.text)) for m in said)
            return [Copy(f"{path}#{name}", file.encode(errors="replace"), defaults) for name, file in files]
    return []


def file_owner(path: str, content: bytes, defaults: Defaults) -> str | None:
    """None for a file of a kind that has no owner."""
    if id_of(path) is not None:
        return Copy(path, content, defaults).memory.owner
    return owner_of(content, defaults.owner) if has_an_owner(path) or _is_offer(path) else None


class Redactor:
    def __init__(
        self,
        copies: Sequence[Copy],
        every_path: Collection[str] = (),
        lives: Mapping[str, Sequence[Copy]] | None = None,
    ) -> None:
        """`lives` has all memories, since a page is shared with others."""
        memories = [copy.memory for copy in copies]
        self._defaults = copies[0].defaults
        self._wording = wording = self._defaults.wording
        self.paths = {memory.path for memory in memories}
        self._memories, self._lives = memories, lives or {}
        self.renames: dict[str, str] = {}
        """The conversations whose names have its words, each with its new path."""
        self._owners = {memory.owner for memory in memories}
        self.mentions = Mentions(memories, every_path, wording)
        self._listed = {json.dumps(memory.id, ensure_ascii=escaped) for memory in memories for escaped in (True, False)}
        versions = {memory.text: memory for memory in memories if memory.text}.values()
        self._echoes, self._telling = list(map(wording.echo_of, versions)), list(map(wording.telling_words, versions))
        self.rare_words = sorted({word for telling in self._telling for word in telling.rare.values()})
        self._statements = {wording.plain_statement(memory.text) for memory in memories} - {""}
        self._terms = {term for memory in memories for term in wording.terms(memory.text)}
        self._secret = any(memory.private or wording.holds_secret(memory.text) for memory in memories)
        sought = {
            *(_pattern_for(wording.fold(memory.text[:2000])) for memory in memories),
            *(re.escape(wording.fold(name)) for name in self.mentions.generated),
        }
        self._words = [re.compile(pattern) for pattern in sorted(sought - {""})]
        # Each version of a conversation repeats all of the messages of the one before.
        self.echoes = cache(self._echoed)

    def find_renames(self, files: Iterable[tuple[str, bytes]]) -> None:
        """A conversation is named from its title or its first message. Call this before anything is cleaned."""
        for path, content in files:
            if (wordless := transcripts.without_words(path)) != path and transcripts.id_of(path):
                opening = "".join(_SECTION.split(content.decode(errors="replace"), maxsplit=2)[:2])
                if self.concerns(owner_of(content, self._defaults.owner)) and self._conversation(opening) != opening:
                    self.renames[path] = wordless

    def clean(self, path: str, content: bytes) -> bytes | None:
        """The file without the memory, or None if all of it has to go."""
        if path in self.paths and self._is_owners(path, content):
            return None
        if isinstance(content, LinkTo):
            return content
        if self._is_leftover(path, content):
            return None
        if b"\0" in content:
            return content
        if _is_offer(path) and self._says_it(path, content):
            return None if self.concerns(owner_of(content, self._defaults.owner)) else content
        left = self._page(path, content) if page_file.id_of(path) else content
        if left is None:
            return None
        text = (left if id_of(path) is None else self._unlinked(path, left)).decode(errors="surrogateescape")
        for old, new in self.renames.items():
            text = text.replace(PurePosixPath(old).stem, PurePosixPath(new).stem)
        if transcripts.id_of(path):
            text = self._conversation(text) if self.concerns(owner_of(content, self._defaults.owner)) else text
        cleaned = self.mentions.removed_from(text, path).encode(errors="surrogateescape")
        unchanged = cleaned == content or not self.concerns(file_owner(path, content, self._defaults))
        return content if unchanged else cleaned

    def clean_note(self, note: bytes) -> bytes:
        """A git note, line by line. If what is left still says it, all of it goes."""
        lines = self.mentions.removed_from(note.decode(errors="surrogateescape")).split("\n")
        left = "\n".join(PURGED if self.echoes(line) else line for line in lines)
        return (f"{PURGED}\n" if self.quotes(left) else left).encode(errors="surrogateescape")

    def concerns(self, owner: str | None) -> bool:
        """One person's purge changes nothing of another's, unless the memory is everyone's."""
        return owner in (None, EVERYONE) or owner in self._owners or EVERYONE in self._owners

    def shares_a_word(self, text: str) -> bool:
        return not self._terms.isdisjoint(self._wording.terms(text))

    def quotes(self, text: str) -> bool:
        return self.holds_the_words(text.encode(errors="replace"))

    def holds_the_words(self, content: bytes) -> bool:
        """Whether any kind of file has the opening words of a version, or a generated name, however it is spelt."""
        text = content.replace(b"\0", b"").decode(errors="replace")
        text = self._wording.fold(_ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"'), text))
        return any(pattern.search(text) for pattern in self._words)

    def has_a_rare_word(self, content: bytes) -> bool:
        """No proof of the memory, but while one is left, nothing proves that the memory is gone."""
        text = content.decode(errors="replace")
        return b"\0" not in content and any(telling.has_a_rare_word(text) for telling in self._telling)

    def _tells(self, text: str, *, reply: bool = False, brought_up: Set[str] = frozenset()) -> bool:
        return any(telling.repeated_in(text, reply=reply, brought_up=brought_up) for telling in self._telling)

    def _echoed(self, text: str) -> bool:
        return self.mentions.are_in(text) or self.quotes(text) or self._repeated(text)

    def _repeated(self, text: str) -> bool:
        if not any(repeats(text) for repeats in self._echoes):
            return False
        # A year alone is no sign of the memory, unless it may be a code.
        rest = _YEAR.sub("", text)
        return rest == text or self._secret or self.shares_a_word(rest) or not self._wording.terms(rest)

    def _says_it(self, path: str, content: bytes) -> bool:
        text = Copy(path, content, self._defaults).text
        return self.holds_the_words(content) or self.echoes(text) or (_is_offer(path) and self._tells(text))

    def _is_owners(self, path: str, content: bytes) -> bool:
        # A new file that is only shown to `git diff` is staged as empty, whoever owns it.
        if not content or isinstance(content, LinkTo):
            return True
        return Copy(path, content, self._defaults).memory.owner in self._owners

    def _is_leftover(self, path: str, content: bytes) -> bool:
        """An editor's backup or swap file, a copy in Obsidian's bin, or half of an interrupted write."""
        file = PurePosixPath(path)
        if file.suffix == TEMPORARY:
            return self._says_it(path, content)
        name = file.name.lstrip(".#")
        for own in map(PurePosixPath, self.paths) if id_of(path) is None else ():
            if name.startswith(own.name) and not name[len(own.name) :][:1].isalnum():
                in_the_bin = file.parts[0] == ".trash" and self._says_it(path, content)
                if in_the_bin or file.parent == own.parent:
                    return True
        return False

    def _unlinked(self, path: str, content: bytes) -> bytes:
        linked = re.search(rb"supersedes|conflicts", content, re.I)
        memory = read_memory(path, content, self._defaults)[0] if linked else None
        if memory is None or memory.owner not in self._owners:
            return content
        changes: dict[str, FieldValue] = {}
        for field, names in (("supersedes", memory.supersedes), ("conflicts", memory.conflicts)):
            if (others := tuple(name for name in names if not self.mentions.means_it(name))) != names:
                changes[field] = others
        if changes.get("conflicts") == () and memory.status is Status.CONFLICT:
            changes["status"] = Status.CURRENT.value
        with contextlib.suppress(UnreadableError):
            return with_fields(content, changes)
        return content

    def _page(self, path: str, content: bytes) -> bytes | None:
        pages = Pages([page_file.read_page(path, content, self._defaults)[0]])
        if not (gone := [m.text for m in self._memories if pages.linked(m.about, m.owner)]):
            return content
        staying = [m.text for m in self._linking_others if pages.linked(m.about, m.owner)]
        return page_file.without(path, content, gone, staying, self._defaults)

    @cached_property
    def _linking_others(self) -> list[Memory]:
        others = (life for path, life in self._lives.items() if path not in self.paths)
        return [copy.memory for life in others for copy in life if b"[[" in copy.content]

    def _conversation(self, text: str) -> str:
        header, *sections = _SECTION.split(text)
        end = "\r\n" if header.endswith("\r\n") else "\n"
        cleaned, removed, answers_one, brought_up = [], [], False, set[str]()
        may_tell = any(telling.is_in(text) for telling in self._telling)
        for section in sections:
            heading, _, body = section.partition("\n")
            said = transcripts.unquoted(body).strip()
            reply = heading.startswith(f"## {ASSISTANT} ")
            saved = any(name in marks for marks in _SAVED.findall(heading) for name in self._listed)
            # A reply may put it in other words.
            goes = saved or self.echoes(said) or (reply and answers_one)
            if goes := goes or (may_tell and self._tells(said, reply=reply, brought_up=brought_up)):
                gap = end if body.endswith(end * 2) else ""
                section = f"{_SAVED.sub('', heading)}\n{end}> {PURGED}{end}{gap}"
                removed.append(said)
            elif may_tell and not reply:
                brought_up.update(self._wording.terms(said))
            cleaned.append(section)
            answers_one = goes and not reply
        return self._header(header, removed) + "".join(cleaned)

    def _header(self, header: str, removed: Sequence[str]) -> str:
        def retitled(found: re.Match[str]) -> str:
            # A title is often the first message cut short, with too little left to be told by its words alone.
            title = self._wording.plain_statement(found[1].strip().strip("'\"").replace("''", "'").removesuffix("…"))
            opens_one = title and any(self._wording.plain_statement(said).startswith(title) for said in removed)
            cut_from_it = len(title) >= _SHORTEST_CUT_TITLE and any(title in text for text in self._statements)
            if opens_one or cut_from_it or self.echoes(found[1]) or self._tells(found[1]):
                return f"title: '{PURGED}'" + "\r" * found[1].endswith("\r")
            return found[0]

        at = fields.end() if (fields := _FRONT_MATTER.match(header.replace("\ufeff", " ", 1))) else 0
        prose = header[at:]
        return _TITLE.sub(retitled, header[:at]) + (f"\n{PURGED}\n\n" if self.echoes(prose) else prose)


def _is_offer(path: str) -> bool:
    """The folder may hold the person's own notes too."""
    return path.startswith(f"{INBOX}/offer-") and path.endswith(".md")


def _pattern_for(folded: str) -> str:
    """The words may be wrapped, quoted or punctuated otherwise. Joined by hyphens they are some file's name."""
    pieces = [bare for word in folded.split() if (bare := _EDGES.sub("", word))][:_WORDS_SOUGHT]
    cut = next((n for n, piece in enumerate(pieces, 1) if len(piece) > _LONGEST_WORD_SOUGHT), None)
    if not (pieces := [piece[:_LONGEST_WORD_SOUGHT] for piece in pieces[:cut]]):
        return ""
    spelt = [r"\W+".join(map(re.escape, re.split(r"\W+", piece))) for piece in pieces]
    # Looking behind only after the first word has been found lets the search skip ahead to it.
    first = re.split(r"\W+", pieces[0])[0]
    start = rf"(?<![a-z0-9-]{re.escape(first)})" if first[0].isascii() else ""
    spelt[0] = re.escape(first) + start + spelt[0].removeprefix(re.escape(first))
    return r"[^\w\s]*\s\W*".join(spelt) + (r"(?![a-z0-9]|-\w)" if pieces[-1][-1].isascii() and not cut else "")
