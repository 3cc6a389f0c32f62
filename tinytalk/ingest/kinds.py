"""What a file is, for telling someone why a command does not read it and what will."""

import mimetypes
from pathlib import Path

_ADVICE = {
    "pdf docx html htm xhtml rst": "a document, and not an export. Use ingest for it",
    "ics ical": "a calendar. Use import for it",
    "vcf vcard": "a contacts file. Use import for it",
    "json jsonl ndjson zip": "data or an archive. If it is an assistant's export, use import for it",
    "xlsx xlsm xls ods numbers": "a spreadsheet. Save it as CSV",
    "doc odt rtf pages epub": "a document in a format that TinyTalk does not read. Save it as DOCX, PDF or text",
    "pptx ppt odp": "a presentation. Save it as PDF",
    "mbox eml msg pst olm": "mail. Save the messages that matter as text, or the contacts as vCard",
    "tgz tar gz bz2 xz 7z rar": "an archive, and not a zip. Unpack it, and name what is inside",
    "db sqlite sqlite3": "a database. Export its chats as JSON, or a table as CSV",
    "enex": "an Evernote export. Export the notes as HTML",
}
_BY_SUFFIX = {f".{suffix}": advice for suffixes, advice in _ADVICE.items() for suffix in suffixes.split()}
_MEDIA = {"image": "a picture", "audio": "a sound recording", "video": "a video"}


def is_another_kind(file: Path) -> bool:
    """By its name, it is something other than an export."""
    return _BY_SUFFIX.get(file.suffix.lower()) not in (None, _BY_SUFFIX[".zip"])


def what_it_is(file: Path, otherwise: str) -> str:
    """`otherwise` is the advice for a kind that has none of its own."""
    suffix = file.suffix.lower()
    if suffix in _BY_SUFFIX:
        return f"it is {_BY_SUFFIX[suffix]}."
    medium = (mimetypes.guess_type(f"file{suffix}")[0] or "").partition("/")[0]
    return f"it is {_MEDIA.get(medium, f'a {suffix} file')}. {otherwise}"
