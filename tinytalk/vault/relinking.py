"""Changing the names in a file's links, and nothing else in it."""

import posixpath
import re
from collections.abc import Callable, Mapping
from urllib.parse import quote, unquote

from tinytalk.domain.pages import Page, Pages, bracketed
from tinytalk.vault.files import front_matter
from tinytalk.vault.files.memory_file import links_in

_WIKILINK = re.compile(r"(?<=\[\[)[^\[\]|#\n]+?(?=(?:(?:\\?\||#)[^\[\]\n]*)?\]\])")
_LINK_TARGET = re.compile(r"(?<=\]\(<)[^<>#\n]+(?=[>#])|(?<=\]\()[^\s()<>#]+(?=[\s)#])")
_GENERATED = re.compile(r"(?<![\w-])[a-z0-9]+(?:-[a-z0-9]+)+(?![\w-])")


def with_wikilinks(text: str, target: Callable[[str], str]) -> str:
    return _WIKILINK.sub(lambda found: target(found[0]), text)


def with_link_targets(text: str, target: Callable[[str], str]) -> str:
    """Of links in Markdown's own form."""
    return _LINK_TARGET.sub(lambda found: target(found[0]), text)


def to_another_page(content: bytes, old: Page, new: Page, pages: Pages, *, in_the_body: bool) -> bytes:
    """A memory's or a page's file, with its links to one page leading to another."""

    def leads_there(link: str) -> bool:
        return pages.linked((link,), old.owner) == (old,)

    links = links_in(front_matter.parse(front_matter.decode(content)).fields.get("about"))
    if any(map(leads_there, links)):
        moved = dict.fromkeys(new.link if leads_there(link) else link for link in links)
        content = front_matter.with_fields(content, {"about": bracketed(moved)})
    target = new.link.partition("|")[0]
    text = content.decode()
    return with_wikilinks(text, lambda link: target if in_the_body and leads_there(link) else link).encode()


def with_new_ids(content: bytes, path: str, new_path: str, ids: Mapping[str, str]) -> bytes:
    """`ids` gives each new id by the old one, which was generated and so means the same wherever it stands."""

    def from_its_new_place(link: str) -> str:
        if re.match(r"/|\w+:", link):
            return link
        was = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link)))
        goal = renamed(was, ids)
        return (
            link
            if (goal, new_path) == (was, path)
            else quote(posixpath.relpath(goal, posixpath.dirname(new_path) or "."))
        )

    pieces = re.split(f"({_LINK_TARGET.pattern})", content.decode(errors="surrogateescape"))
    mended = (from_its_new_place(piece) if at % 2 else renamed(piece, ids) for at, piece in enumerate(pieces))
    return "".join(mended).encode(errors="surrogateescape")


def renamed(text: str, ids: Mapping[str, str]) -> str:
    return _GENERATED.sub(lambda found: ids.get(found[0], found[0]), text)
