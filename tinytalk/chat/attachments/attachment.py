"""One attached file: its text as last read, and what has been worked out from it."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tinytalk.errors import TinyTalkError
from tinytalk.models.backend import ChatModel
from tinytalk.prompt.page import HEADINGS

if TYPE_CHECKING:
    from tinytalk.chat.attachments.passages import Passages

_MOST_CHARACTERS_A_TOKEN = 12
_PROSE = (".md", ".markdown", ".html", ".htm", ".xhtml", ".docx")


class Attachment:
    def __init__(self, path: Path) -> None:
        self.path, self.stamp = path, stamp_of(path)
        text, self.remarks = _read(path)
        self.text = "".join(
            f"> {line}" if line.strip() in HEADINGS else line for line in text.splitlines(keepends=True)
        )
        """A line that could pass for one of the page's own headings is marked as quoted."""
        self.notes: list[str] = []
        """What the model has written about each part, for a summary."""
        self.parts: list[str] = []
        self.summary = ""
        """The notes of every part, short enough for a page."""
        self._tokens: dict[str, int] = {}

    def fits(self, tokens: int, model: ChatModel) -> bool:
        """A text that is far too long is never counted."""
        return len(self.text) <= tokens * _MOST_CHARACTERS_A_TOKEN and self.tokens(model) <= tokens

    def tokens(self, model: ChatModel) -> int:
        if model.info.name not in self._tokens:
            self._tokens[model.info.name] = model.count(self.text)
        return self._tokens[model.info.name]

    @cached_property
    def passages(self) -> "Passages":
        from tinytalk.chat.attachments.passages import Passages

        return Passages(self.text, headed=self.path.suffix.lower() in _PROSE)


def stamp_of(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


def _read(path: Path) -> tuple[str, tuple[str, ...]]:
    from tinytalk.ingest.documents import readers

    if not stamp_of(path):
        raise TinyTalkError(f"{path}: there is no such file. Check the path.")
    if path.is_dir():
        raise TinyTalkError(f"{path}: it is a folder. Name a file in it; /ingest and --notes take folders.")
    if readers.is_document(path):
        contents = readers.read_text(path)
        return contents.text.strip("\n"), contents.notes
    if not (source := readers.read_source(path)).strip():
        raise TinyTalkError(f"{path}: it holds no text.")
    return source.strip("\n"), ()
