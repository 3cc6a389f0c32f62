"""A page as a file, and what is left of it when a memory goes."""

import re
import unicodedata
from collections.abc import Collection
from itertools import count
from pathlib import PurePosixPath

from tinytalk.domain.memory import Fault, plain_name
from tinytalk.domain.pages import FOLDER, Page, PageKind, Pages, target_of
from tinytalk.vault.files import front_matter
from tinytalk.vault.files.defaults import Defaults
from tinytalk.vault.files.front_matter import UnreadableError
from tinytalk.vault.files.memory_file import owner_of

_OUR_FIELDS = {"owner", "kind", "aliases"}
_NOT_IN_A_NAME = re.compile(r'[\s\[\]#^|/\\:*?"<>]+')
"""Either a file system or a wikilink refuses each of these."""
_WINDOWS_DEVICE = re.compile(r"^(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.I)
_LONGEST_NAME_BYTES = 120


def id_of(path: str) -> str | None:
    folder, _, rest = path.partition("/")
    hidden = any(part.startswith((".", "~$")) for part in rest.split("/"))
    return rest.removesuffix(".md") if folder == FOLDER and rest.endswith(".md") and not hidden else None


def safe_name(name: str) -> str:
    """Empty if nothing of it can stand in a file's name."""
    spaced = _NOT_IN_A_NAME.sub(" ", unicodedata.normalize("NFC", name))
    plain = "".join(filter(str.isprintable, spaced)).encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore")
    return _WINDOWS_DEVICE.sub(r"\g<0>_", plain.strip(" .~$"))


def new_id(name: str, told_apart_by: str, owner: str, pages: Pages, defaults: Defaults) -> str:
    """Each further owner has a folder, so that one's pages never take a name from another."""
    folder = "" if owner == defaults.owner else f"{safe_name(owner) or 'other'}/"
    taken, plain = {target_of(page.id) for page in pages}, folder + safe_name(name)
    wanted = [plain, *([f"{plain} ({safe_name(told_apart_by)})"] if told_apart_by else [])]
    free = next((each for each in wanted if target_of(each) not in taken), None)
    return free or next(each for n in count(2) if target_of(each := f"{plain} ({n})") not in taken)


def render(page: Page) -> bytes:
    fields = {"owner": page.owner, "kind": page.kind and page.kind.value, "aliases": list(page.aliases)}
    return front_matter.compose(fields, page.notes).rstrip("\n").encode(errors="replace") + b"\n"


def read_page(path: str, content: bytes, defaults: Defaults) -> tuple[Page, Fault | None]:
    """A broken file is still a page, so that no second one is made beside it."""
    page_id = id_of(path) or PurePosixPath(path).stem
    try:
        text = front_matter.decode(content)
        front_matter.refuse_merge_markers(text)
        document = front_matter.parse(text)
        given = {name: field.texts() for name, field in document.fields.items() if name in (*_OUR_FIELDS, "alias")}
    except UnreadableError as error:
        owner = owner_of(content, defaults.owner)
        return Page(id=page_id, owner=owner), Fault(path, error.line, f"{error}. Its aliases do not count.", owner)
    listed = [*given.get("aliases", ()), *given.get("alias", ())]
    names = (name.strip() for each in listed for name in (each.split(",") if len(listed) == 1 else [each]))
    owner, kind = (plain_name("".join(given.get(name, ())[:1])) for name in ("owner", "kind"))
    return Page(
        id=page_id,
        owner=owner or defaults.owner,
        kind=PageKind(kind) if kind in list(PageKind) else None,
        aliases=tuple(dict.fromkeys(filter(None, names))),
        notes=document.body,
    ), None


def with_notes(content: bytes, notes: str) -> bytes:
    """With more notes below its own, unless it has them already."""
    end = b"\r\n" if b"\r\n" in content else b"\n"
    added = notes.encode().replace(b"\n", end)
    return content if added in content else content.rstrip(b"\r\n") + 2 * end + added + end


def own_writing(content: bytes) -> str:
    """Its notes, and above them as plain lines any fields that the person added."""
    text = front_matter.unix_lines(front_matter.decode(content))
    document, lines = front_matter.parse(text), text.split("\n")
    starts = [*(field.line for field in document.fields.values()), document.closing_line or 0]
    spans = zip(document.fields, starts, starts[1:], strict=False)
    added = [line for name, start, end in spans if name not in _OUR_FIELDS for line in lines[start - 1 : end - 1]]
    return "\n".join([*added, document.body]).strip()


def without(
    path: str, content: bytes, gone: Collection[str], staying: Collection[str], defaults: Defaults
) -> bytes | None:
    """The page less the aliases that only the `gone` texts gave. None if nothing of it is wanted any more.

    `staying` are those of the other memories that link to it. Whatever the person wrote in it keeps it.
    """
    page, fault = read_page(path, content, defaults)
    if fault:
        return content

    def said_in(texts: Collection[str], alias: str) -> bool:
        return any(defaults.wording.mentions(text, alias) for text in texts)

    kept = [alias for alias in page.aliases if not said_in(gone, alias) or said_in(staying, alias)]
    fields = front_matter.parse(front_matter.decode(content)).fields
    if not (staying or kept or page.notes) and fields.keys() == _OUR_FIELDS:
        return None
    try:
        return content if len(kept) == len(page.aliases) else front_matter.with_fields(content, {"aliases": kept})
    except UnreadableError:
        return content
