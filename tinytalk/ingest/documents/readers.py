"""Files and folders of documents, read into text and sentences, or refused with a cause."""

import logging
import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tinytalk.errors import TinyTalkError
from tinytalk.ingest.documents.formats.blocks import DEEPEST, Contents
from tinytalk.ingest.documents.formats.delimited import read_plain, read_table
from tinytalk.ingest.documents.formats.html import read_html
from tinytalk.ingest.documents.formats.markdown import read_markdown
from tinytalk.ingest.documents.formats.pdf import read_pages
from tinytalk.ingest.documents.formats.plain import without_colours
from tinytalk.ingest.documents.sentences import Sentence, fingerprint, sentences_of
from tinytalk.ingest.kinds import what_it_is
from tinytalk.text import counted

_MB = 1_000_000
_LARGEST_TEXT = 20 * _MB
_LARGEST_PACKED = 200 * _MB
_LARGEST_UNPACKED = 500 * _MB
_MOST_PAGES = 10_000
_MOST_FILES = 20_000


@dataclass(frozen=True)
class SourceDocument:
    file: Path
    sentences: tuple[Sentence, ...]
    notes: tuple[str, ...] = ()
    """What could not be read in a file that was otherwise sound."""

    @cached_property
    def mark(self) -> str:
        return fingerprint(*(sentence.mark for sentence in self.sentences))


def _folders_passed_over(here: Path, folders: list[str]) -> list[str]:
    """A line for each. Those of templates are taken out of `folders`, so that the walk does not enter them."""
    templates = [name for name in folders if name.lower().strip("_") == "templates"]
    folders[:] = [name for name in folders if name not in templates]
    return [
        *(f"{here / name}: it holds templates. To ingest them all the same, name this folder." for name in templates),
        *(f"{here / name}: a link to a folder is not followed." for name in folders if (here / name).is_symlink()),
    ]


def find_files(path: Path, vault_root: Path) -> tuple[list[Path], list[str]]:
    """The documents at or under `path`, and a line for each thing that was passed over."""
    vault = vault_root.resolve()
    if not path.exists():
        raise TinyTalkError(f"{path}: there is no such file or folder. Check the path.")
    if path.resolve() == vault or any(
        path.resolve().is_relative_to(vault / own) for own in ("memories", "conversations")
    ):
        raise TinyTalkError(f"{path}: this is the vault itself. Name a document outside it.")
    if not path.is_dir():
        return [path], []

    files: list[Path] = []
    passed: list[str] = []
    closed: list[OSError] = []
    for name, folders, names in os.walk(path, onerror=closed.append):
        here = Path(name)
        if len(here.parts) - len(path.parts) > DEEPEST:
            raise TinyTalkError(f"{path}: its folders go more than {DEEPEST} levels deep. Name a folder further in.")
        folders[:] = sorted(f for f in folders if not f.startswith(".") and (here / f).resolve() != vault)
        passed += _folders_passed_over(here, folders)
        for file in (here / n for n in sorted(names) if not n.startswith((".", "~$"))):
            if is_document(file):
                files.append(file)
            else:
                passed.append(f"{file}: {what_it_is(file, _KNOWN_KINDS)}")
        if len(files) > _MOST_FILES:
            raise TinyTalkError(f"{path}: it holds more than {_MOST_FILES:,} documents. Ingest it folder by folder.")
    if not files:
        raise TinyTalkError(f"{path}: the folder holds no Markdown, text, CSV, PDF, DOCX or HTML file. Check the path.")
    return files, [*(f"{error.filename}: it cannot be read ({error.strerror})." for error in closed), *passed]


def is_document(file: Path) -> bool:
    return file.suffix.lower() in _READERS


def read_document(file: Path) -> SourceDocument:
    contents = read_text(file)
    if not (found := sentences_of(contents.blocks, file.stem)):
        raise TinyTalkError(f"{file}: it holds no text, or only headings.")
    rows = [sentence.mark for sentence in found if sentence.row]
    repeats = len(rows) - len(set(rows))
    notes = (
        [f"{file}: {counted(repeats, 'row repeats', 'rows repeat')} another, and gave no memory."] if repeats else []
    )
    return SourceDocument(file, found, (*contents.notes, *notes))


def read_text(file: Path) -> Contents:
    """A document's whole text, with its headings, lists and rows."""
    with _naming(file):
        if not (reader := _READERS.get(file.suffix.lower() or ".txt")):
            raise TinyTalkError(what_it_is(file, _KNOWN_KINDS))
        _check_size(file, _LARGEST_PACKED if reader in (_pdf, _docx) else _LARGEST_TEXT)
        contents = reader(file)
        if not contents.text.strip():
            raise TinyTalkError("it holds no text.")
    return replace(contents, notes=tuple(f"{file}: {note}" for note in contents.notes))


def read_source(file: Path) -> str:
    """Any text file, as it is."""
    with _naming(file):
        _check_size(file, _LARGEST_TEXT)
        return _source(file)


@contextmanager
def _naming(file: Path) -> Iterator[None]:
    try:
        yield
    except TinyTalkError as cause:
        raise TinyTalkError(f"{file}: {cause}") from None
    except RecursionError:
        raise TinyTalkError(f"{file}: it is nested too deeply to read. Save it as plain text.") from None
    except OSError as error:
        raise TinyTalkError(f"{file}: it cannot be read ({error.strerror or error}).") from None


def _check_size(file: Path, most: int) -> None:
    size = file.stat().st_size
    if not file.is_file():
        raise TinyTalkError("it is not an ordinary file. Save its text in one.")
    if not size:
        raise TinyTalkError("the file is empty.")
    _within(size, most, "it is")


def _within(size: int, most: int, what: str) -> None:
    if size > most:
        raise TinyTalkError(f"{what} {size / _MB:,.0f} MB, and the limit is {most // _MB} MB. Split it into parts.")


def _source(file: Path) -> str:
    try:
        text = file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise TinyTalkError("it is binary, or text that is not UTF-8. If it is text, save it as UTF-8.")
    return without_colours(text)


def _text(file: Path) -> Contents:
    return read_plain(_source(file))


def _table(file: Path) -> Contents:
    return read_table(_source(file))


def _markdown(file: Path) -> Contents:
    return read_markdown(_source(file))


def _html(file: Path) -> Contents:
    return read_html(_source(file))


def _docx(file: Path) -> Contents:
    import mammoth

    with file.open("rb") as stream:
        if stream.read(4) == b"\xd0\xcf\x11\xe0":
            raise TinyTalkError("it is encrypted, or in Word's old format. Save it as DOCX without a password.")
        try:
            parts = zipfile.ZipFile(stream).infolist()
            _within(sum(part.file_size for part in parts), _LARGEST_UNPACKED, "unpacked, it is")
            markup = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
            _within(markup, _LARGEST_UNPACKED // 5, "unpacked, its text is")
            html = mammoth.convert_to_html(stream, convert_image=lambda _: []).value
        except (TinyTalkError, RecursionError):
            raise
        except Exception as error:  # A damaged file fails anywhere in the zip, XML or Word layers.
            raise TinyTalkError(f"it is damaged, or not a DOCX file ({error}). Save it again from Word.") from None
    return read_html(f"<body>{html}</body>")


def _pdf(file: Path) -> Contents:
    import pypdf

    # Without a handler, each flaw that pypdf works around would be printed over the interface.
    logging.getLogger("pypdf").handlers = [logging.NullHandler()]
    pages: list[str] = []
    try:
        reader = pypdf.PdfReader(file)
        if reader.is_encrypted and not reader.decrypt(""):
            raise pypdf.errors.FileNotDecryptedError
        if len(reader.pages) > _MOST_PAGES:
            raise TinyTalkError(f"it has more than {_MOST_PAGES:,} pages. Split it into parts.")
        size = 0
        for page in reader.pages:
            pages.append(page.extract_text().replace("\0", "").encode(errors="replace").decode())
            size += len(pages[-1])
            _within(size, _LARGEST_TEXT, "its text is over")
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
        raise TinyTalkError("it is encrypted. Save a copy without a password.") from None
    except (TinyTalkError, OSError):
        raise
    except Exception as error:  # pypdf lets built-in errors through for a damaged file.
        raise TinyTalkError(f"it is damaged, or not a PDF file ({error}). Get a fresh copy.") from None

    if not any(text.strip() for text in pages):
        raise TinyTalkError("it holds no text, so it is probably scanned. Run it through OCR first.")
    return read_pages(pages)


_KNOWN_KINDS = "It is not a Markdown, text, CSV, PDF, DOCX or HTML file. Save it as one of those."
_READERS: dict[str, Callable[[Path], Contents]] = {
    **dict.fromkeys((".md", ".markdown"), _markdown),
    **dict.fromkeys((".txt", ".text", ".rst"), _text),
    **dict.fromkeys((".html", ".htm", ".xhtml"), _html),
    **dict.fromkeys((".csv", ".tsv"), _table),
    ".docx": _docx,
    ".pdf": _pdf,
}
