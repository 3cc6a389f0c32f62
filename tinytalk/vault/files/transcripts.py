"""Conversations as readable Markdown, one file each.

Every line of a message is quoted, so nothing that was said can pass for a heading.
"""

import contextlib
import json
import os
import re
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from pathlib import Path

from tinytalk.domain.memory import plain_name
from tinytalk.domain.transcript import Transcript, Utterance
from tinytalk.domain.wording import Wording
from tinytalk.text import excerpt
from tinytalk.vault.files import front_matter
from tinytalk.vault.files.defaults import Defaults
from tinytalk.vault.files.disk import VaultError, make_private_folder, unwritable, write_atomically
from tinytalk.vault.files.front_matter import UnreadableError
from tinytalk.vault.files.memory_file import owner_of, random_ending
from tinytalk.vault.files.owners import may_be

FOLDER = "conversations"

_HEADING = re.compile(r"^## (.*)$", re.M)
_HEADER_BYTES = 24_000
_NAMED = re.compile(
    rf"^((?:{FOLDER}/)?(?:\d{{4}}-\d\d-\d\d-\d{{4}}|undated))-[^/#.]+(?=-[2-9a-hjkmnp-z]{{6,8}}(?:\.md|$))"
)
_LINK = re.compile(rf"\[\[{FOLDER}/([^\[\]|#]+?)(?:\.md)?(?:[|#].*)?\]\]")


class TranscriptError(VaultError):
    def __init__(self, message: str, owner: str | None = None) -> None:
        super().__init__(message)
        self.owner = owner


def id_of(path: str) -> str | None:
    folder, _, rest = path.partition("/")
    hidden = any(part.startswith(".") for part in rest.split("/"))
    return rest.removesuffix(".md") if folder == FOLDER and rest.endswith(".md") and not hidden else None


def with_words(wordless_id: str, words: str) -> str:
    start, _, ending = wordless_id.rpartition("-")
    return "-".join(filter(None, (start, words, ending)))


def without_words(name: str) -> str:
    """An id or a path, less the words that TinyTalk put in it. A purge renames a conversation so."""
    return _NAMED.sub(r"\1", name)


def link_to(conversation_id: str) -> str:
    return f"[[{FOLDER}/{conversation_id}]]"


def linked(origin: str | None) -> str | None:
    """The conversation that a memory's origin links to."""
    found = _LINK.fullmatch(origin or "")
    return found[1] if found else None


class Transcripts:
    def __init__(self, root: Path, defaults: Defaults, user: str | None = None) -> None:
        self._root, self._defaults, self._user = root, defaults, user or defaults.owner

    def file(self, conversation_id: str) -> Path:
        path = f"{FOLDER}/{conversation_id}.md"
        if id_of(path) != conversation_id or "\\" in path:
            raise TranscriptError(f"There is no conversation {excerpt(conversation_id)}.")
        return self._root / path

    def stamps(self) -> dict[str, tuple[int, int]]:
        found = {}
        for folder, _, names in os.walk(self._root / FOLDER):
            place = Path(folder).relative_to(self._root).as_posix()
            for name in names:
                if conversation_id := id_of(f"{place}/{name}"):
                    try:
                        stat = os.stat(os.path.join(folder, name))  # noqa: PTH116, PTH118
                    except OSError:
                        continue
                    found[conversation_id] = (stat.st_mtime_ns, stat.st_size)
        return found

    def new_id(self, started: datetime | None, opening: str = "") -> str:
        """`opening` is from its first message or its title, which are where a purge looks for the name's words."""
        wordless = f"{started:%Y-%m-%d-%H%M}-{random_ending(6)}" if started else f"undated-{random_ending(8)}"
        return with_words(wordless, self._defaults.wording.file_words(opening, ""))

    def where_said(self, text: str, moment: datetime) -> str | None:
        """The user's conversation with a message of that moment that holds the text, less any label."""
        heading, words = f"· {moment.isoformat(sep=' ', timespec='seconds')} <!--", text.rpartition(": ")[2]
        for conversation_id, (changed, _) in self.stamps().items():
            with contextlib.suppress(TranscriptError):
                if changed / 1e9 + 2 < moment.timestamp() or heading.encode() not in self._content(conversation_id, -1):
                    continue
                conversation = self.read(conversation_id)
                if conversation.owner == self._user and any(words in said.text for said in conversation.messages):
                    return conversation_id
        return None

    def read(self, conversation_id: str) -> Transcript:
        return self._parse(conversation_id, self._content(conversation_id, -1))

    def header(self, conversation_id: str) -> Transcript:
        opening = self._content(conversation_id, _HEADER_BYTES).partition(b"\n## ")[0]
        if len(opening) == _HEADER_BYTES:
            opening = opening.rpartition(b"\n")[0]
        return self._parse(conversation_id, opening)

    def continues(self, conversation_id: str, last_written: str | None) -> bool:
        """Whether the file is there and still has the message that was last put in it.

        `git stash` and `git checkout` take a file back or away. Writing to it then would block its return.
        """
        try:
            content = self._content(conversation_id, -1 if last_written else 0)
        except TranscriptError:
            return self.file(conversation_id).exists()
        return not last_written or json.dumps(last_written).encode() in content

    def write(self, conversation: Transcript) -> None:
        file = self.file(conversation.id)
        try:
            make_private_folder(self._root)
            write_atomically(file, render(conversation))
        except OSError as error:
            raise unwritable(file.parent, error) from None

    def append(self, conversation_id: str, utterances: Sequence[Utterance]) -> None:
        """The file is replaced whole, because a write to its end can be cut off in the middle of a message."""
        file = self.file(conversation_id)
        try:
            write_atomically(file, file.read_bytes() + _messages(utterances))
        except OSError as error:
            raise unwritable(file, error) from None

    def remove(self, conversation_id: str) -> None:
        try:
            self.file(conversation_id).unlink()
        except OSError as error:
            raise unwritable(self.file(conversation_id), error) from None

    def retitle(self, conversation_id: str, title: str) -> None:
        file = self.file(conversation_id)
        try:
            write_atomically(file, front_matter.with_fields(self._content(conversation_id, -1), {"title": title}))
        except UnreadableError as error:
            raise TranscriptError(f"{FOLDER}/{conversation_id}.md: line {error.line}: {error}") from None
        except OSError as error:
            raise unwritable(file, error) from None

    def mark_forgotten(self, conversation_id: str, message_ids: Collection[str]) -> None:
        """Only their headings change."""
        file, content = self.file(conversation_id), self._content(conversation_id, -1)
        for opening in (f'<!-- {{"id": {json.dumps(name)}'.encode() for name in message_ids):
            content = re.sub(rb"^## .*" + re.escape(opening), rb'\g<0>, "forgotten": true', content, flags=re.M)
        try:
            write_atomically(file, content)
        except OSError as error:
            raise unwritable(file, error) from None

    def _parse(self, conversation_id: str, content: bytes) -> Transcript:
        try:
            return parse(conversation_id, content, self._defaults)
        except TranscriptError as error:
            error.owner = self._user if may_be(self._user, error.owner) else error.owner
            raise

    def _content(self, conversation_id: str, most: int) -> bytes:
        try:
            with self.file(conversation_id).open("rb") as stream:
                return stream.read(most)
        except OSError as error:
            raise TranscriptError(f"{FOLDER}/{conversation_id}.md cannot be read: {error.strerror}.") from None


def render(conversation: Transcript) -> bytes:
    fields: dict[str, front_matter.FieldValue] = {
        "owner": conversation.owner,
        "title": excerpt(conversation.title, 200),
        "started": conversation.started,
        "origin": conversation.origin,
    }
    header = front_matter.compose(fields, "").removesuffix("\n")
    return header.encode(errors="replace") + _messages(conversation.messages)


def _messages(utterances: Iterable[Utterance]) -> bytes:
    return "".join(map(_message, utterances)).encode(errors="replace")


def _message(said: Utterance) -> str:
    marks = {"id": said.id, "private": said.private, "memories": said.memories, "project": said.project}
    comment = (
        json.dumps({name: mark for name, mark in marks.items() if mark}).replace("<", r"\u003c").replace(">", r"\u003e")
    )
    when = said.time.isoformat(sep=" ", timespec="seconds") if said.time else "undated"
    lines = front_matter.unix_lines(said.text).replace("\0", "\u2400").split("\n")
    body = "".join(f"> {line}\n" if line else ">\n" for line in lines)
    return f"\n## {excerpt(said.speaker, 200)} · {when} <!-- {comment} -->\n\n{body}"


def parse(conversation_id: str, content: bytes, defaults: Defaults) -> Transcript:
    try:
        text = front_matter.decode(content)
        front_matter.refuse_merge_markers(text)
        document = front_matter.parse(text)
        owner, title, started, origin = (
            document.fields[name].text() if name in document.fields else None
            for name in ("owner", "title", "started", "origin")
        )
    except UnreadableError as error:
        cause = f"{FOLDER}/{conversation_id}.md: line {error.line}: {error}"
        raise TranscriptError(cause, owner_of(content, defaults.owner)) from None
    # The body has been stripped, which takes the spaces off the end of the last message.
    whole = front_matter.unix_lines(text)
    _, *pieces = _HEADING.split(whole[whole.rindex(document.body) :] if document.body else "")
    sections = enumerate(zip(pieces[::2], pieces[1::2], strict=True), 1)
    return Transcript(
        id=conversation_id,
        owner=plain_name(owner or defaults.owner),
        title=title or conversation_id,
        started=_moment(started or "", defaults.wording),
        origin=origin,
        messages=tuple(_utterance(n, *section, defaults.wording) for n, section in sections),
    )


def _utterance(number: int, heading: str, body: str, wording: Wording) -> Utterance:
    visible, opened, comment = heading.rpartition("<!--")
    try:
        marks = dict(json.loads(comment.strip().removesuffix("-->")))
    except (ValueError, TypeError, RecursionError):
        # A damaged comment must not make a private turn searchable.
        visible, marks = visible or heading, {"private": bool(opened) and "private" in comment}
    speaker, dot, when = visible.rpartition(" · ")
    memories = marks.get("memories")
    return Utterance(
        id=str(marks.get("id", number)),
        speaker=(speaker if dot else when).strip(),
        time=_moment(when.strip(), wording) if dot else None,
        text=unquoted(body.strip("\n")),
        private=bool(marks.get("private") or marks.get("forgotten")),
        memories=tuple(map(str, memories)) if isinstance(memories, list) else (),
        project=str(marks.get("project") or "") or None,
    )


def unquoted(body: str) -> str:
    """A message as it was said. The file has "> " before each of its lines."""
    return re.sub(r"(?m)^> ?", "", body)


def _moment(written: str, wording: Wording) -> datetime | None:
    try:
        return wording.read_moment(written) if written not in ("", "undated") else None
    except ValueError:
        return None
