"""An Obsidian or Foam folder, read where it lies and never changed."""

import os
import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path

import yaml
from frontmatter.default_handlers import YAMLHandler

from tinytalk.domain.memory import EVERYONE, Memory, Source
from tinytalk.language.secrets import blanked, secrets_in
from tinytalk.retrieve.markdown import visible

PREFIX = "notes://"
"""No memory's id can start like this, since a path has no empty part."""

_LARGEST = 2_000_000
_SUFFIXES = (".md", ".markdown")
_SKIPPED_FOLDERS = ("node_modules", "templates")


class Notes:
    def __init__(self, folder: Path, vault: Path | None) -> None:
        self._folder = folder
        self._vault = os.path.realpath(vault) if vault else None
        self._read: dict[str, tuple[tuple[int, int], Memory | str]] = {}
        self.memories: Mapping[str, Memory] = {}
        """The same object for as long as no note changes."""
        self.warnings: tuple[str, ...] = ()

    def scan(self) -> None:
        faults: list[str] = []
        read = {}
        for path, stamp in self._files(os.path.realpath(self._folder), faults):
            known = self._read.get(path)
            read[path] = known if known and known[0] == stamp else (stamp, self._note(Path(path), stamp))
        if read.keys() != self._read.keys() or any(entry is not self._read[path] for path, entry in read.items()):
            self.memories = {note.id: note for _, note in read.values() if isinstance(note, Memory)}
        self._read = read
        self.warnings = (*faults, *(fault for _, fault in read.values() if isinstance(fault, str)))

    def _files(self, folder: str, faults: list[str]) -> Iterator[tuple[str, tuple[int, int]]]:
        # Read as notes, a vault's files would get past their owners and scopes.
        if folder == self._vault or (self._vault and folder.startswith(self._vault + os.sep)) or _is_vault(folder):
            if folder == os.path.realpath(self._folder):
                faults.append(
                    f"{folder} is in a TinyTalk vault, so it is not read as notes. Give --notes another folder."
                )
            return
        try:
            with os.scandir(folder) as listing:
                entries = sorted((entry for entry in listing if not entry.name.startswith(".")), key=lambda e: e.name)
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    if entry.name.lower() not in _SKIPPED_FOLDERS:
                        yield from self._files(entry.path, faults)
                elif entry.name.lower().endswith(_SUFFIXES) and entry.is_file(follow_symlinks=False):
                    status = entry.stat()
                    yield entry.path, (status.st_mtime_ns, status.st_size)
        except OSError as error:
            faults.append(
                f"The notes in {folder} are not searched: {error.strerror}. Check the folder given to --notes."
            )

    def _note(self, file: Path, stamp: tuple[int, int]) -> Memory | str:
        if stamp[1] > _LARGEST:
            return f"{file} is not searched: it is over {_LARGEST // 1_000_000} MB. Split it into smaller notes."
        try:
            source = file.read_text(encoding="utf-8-sig")
        except OSError as error:
            return f"{file} is not searched: {error.strerror}."
        except UnicodeDecodeError:
            source = "\0"
        if "\0" in source:
            return f"{file} is not searched: it is not UTF-8 text. Save it as UTF-8."
        properties, body = _split(visible(source))
        tags = properties.pop("tags", [])
        title = [] if body.startswith("# ") else [f"# {file.stem.removesuffix('.excalidraw')}"]
        listed = "\n".join(f"{name}: {', '.join(values)}" for name, values in properties.items() if values)
        name = file.relative_to(os.path.realpath(self._folder)).as_posix()
        first, _, rest = body.partition("\n") if not title else (title[0], "", body)
        text = "\n\n".join(part.strip() for part in (first, listed, rest) if part.strip())
        return Memory(
            id=PREFIX + (name[:-3] if name.endswith(".md") else name),
            path=str(file),
            text=blanked(text, secrets_in(text)),
            owner=EVERYONE,
            source=Source.NOTES,
            origin=name,
            created=datetime.fromtimestamp(stamp[0] / 1e9).astimezone(),
            tags=tuple(tag for value in tags for tag in re.findall(r"[^\s,#]+", value)),
        )


def _is_vault(folder: str) -> bool:
    return Path(folder, "vault.toml").is_file() and Path(folder, "memories").is_dir()


def _split(source: str) -> tuple[dict[str, list[str]], str]:
    """A note's properties are only more of its words: `status: draft` means nothing to TinyTalk."""
    source = source.strip()
    handler = YAMLHandler()
    try:
        header, body = handler.split(source) if handler.detect(source) else ("", source)
        loaded = yaml.load(header, Loader=yaml.BaseLoader) or {}
    except (ValueError, RecursionError, yaml.YAMLError):
        return {}, source
    if not isinstance(loaded, dict):
        return {}, source
    return {str(name).lower(): _values(value) for name, value in loaded.items()}, body.strip()


def _values(value: object, depth: int = 0) -> list[str]:
    if isinstance(value, str):
        return [" ".join(value.split())] if value.strip() else []
    items = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    found = [text for item in items[:100] for text in _values(item, depth + 1)] if depth < 3 else []
    # YAML reads an unquoted [[link]] as a list in a list.
    return [f"[[{found[0]}]]"] if len(found) == 1 and len(items) == 1 and items[0] == found else found
