"""Renaming a page, and merging two. The links to it are mended in the same change."""

from collections.abc import Iterator
from dataclasses import replace

from tinytalk.domain.pages import Page, target_of
from tinytalk.domain.references import References
from tinytalk.errors import TinyTalkError
from tinytalk.language.names import key_of
from tinytalk.retrieve.memories.directory import directory
from tinytalk.text import counted, quoted
from tinytalk.vault.files import front_matter, page_file
from tinytalk.vault.files.front_matter import UnreadableError
from tinytalk.vault.files.reader import read_file
from tinytalk.vault.files.rewrite import Rewrite
from tinytalk.vault.git.repository import CHANGE
from tinytalk.vault.relinking import to_another_page
from tinytalk.vault.vault import VaultFolder

RENAME, MERGE = "Rename a page", "Merge two pages"


def rename(vault: VaultFolder, which: str, name: str) -> str:
    with vault.transaction():
        old = _one(vault, which)
        if page_file.safe_name(name) != name:
            raise TinyTalkError(
                f'{quoted(name)} cannot name a file or a link. Keep it short, without [ ] # ^ | / \\ : * ? " < >.'
            )
        new = replace(old, id=old.id.removesuffix(old.name) + name)
        if any(target_of(page.id) == target_of(new.id) for page in vault.snapshot.pages if page is not old):
            raise TinyTalkError(f"There is a page {name} already. /merge {old.name} into {name} makes them one.")
        if new.id == old.id:
            raise TinyTalkError(f"The page is called {name} already.")
        content = _content(vault, old)
        made = _with_names_of(old, replace(new, aliases=()), content)
        # The old file goes first, since on some systems "leo.md" and "Leo.md" are one file.
        rewrites = [Rewrite(old.path, content, None), Rewrite(new.path, None, made)]
        return _carry_out(vault, RENAME, rewrites, old, new, f"{old.name} is now {name}")


def merge(vault: VaultFolder, which: str, into: str) -> str:
    with vault.transaction():
        old, new = _one(vault, which), _one(vault, into)
        if old is new or old.owner != new.owner:
            raise TinyTalkError("Those are one page already." if old is new else "Those pages have different owners.")
        gone, kept = _content(vault, old), _content(vault, new)
        merged = page_file.with_notes(_with_names_of(old, new, kept), page_file.own_writing(gone))
        rewrites = [Rewrite(new.path, kept, merged), Rewrite(old.path, gone, None)]
        return _carry_out(vault, MERGE, rewrites, old, new, f"{old.name} is now part of {new.name}")


def _one(vault: VaultFolder, name: str) -> Page:
    listed = directory(vault.snapshot.pages, vault.user)
    found = [page for page in listed.known if target_of(name) in (target_of(page.id), target_of(page.name))]
    if len(found := found or listed.called(name)) == 1:
        return found[0]
    several = f"{quoted(name)} could be {' or '.join(page.id for page in found)}. Give one of those names."
    raise TinyTalkError(several if found else f"There is no page {quoted(name)}. /about lists them.")


def _content(vault: VaultFolder, page: Page) -> bytes:
    if fault := next((fault for fault in vault.snapshot.faults if fault.path == page.path), None):
        raise TinyTalkError(f"Nothing was changed. Mend this first: {fault}")
    return read_file(vault.root, page.path) or b""


def _with_names_of(old: Page, new: Page, content: bytes) -> bytes:
    """The old name stays as an alias, since memories say it."""
    names = [*new.aliases, *(name for name in old.names if key_of(name) != key_of(new.names[0]) or name in old.aliases)]
    aliases = {key_of(name) or name: name for name in names if name != new.name}
    try:
        return front_matter.with_fields(content, {"aliases": list(aliases.values())})
    except UnreadableError as error:
        raise TinyTalkError(f"Nothing was changed. {new.path}: line {error.line}: {error}.") from None


def _carry_out(vault: VaultFolder, subject: str, rewrites: list[Rewrite], old: Page, new: Page, told: str) -> str:
    with vault.transaction(scanned=True) as transaction:
        mended = [rewrite for rewrite in _links_mended(vault, old, new) if rewrite.after != rewrite.before]
        problem = vault.rewrite(subject, [*rewrites, *mended], {CHANGE: transaction.change})
    waiting = f" It is not yet committed: {problem}." if problem else ""
    return f"{told}, and the links in {counted(len(mended), 'file')} follow. /undo takes it back.{waiting}"


def _links_mended(vault: VaultFolder, old: Page, new: Page) -> Iterator[Rewrite]:
    snapshot = vault.snapshot
    memories = [
        m for m in snapshot.memories.values() if old in snapshot.pages.linked(m.about, m.owner) or "[[" in m.text
    ]
    pages = [page for page in snapshot.pages if "[[" in page.notes and page.id not in (old.id, new.id)]
    # In a text, [[teo]] means the memory teo.md if there is one.
    in_the_body = not References(snapshot.memories).matches(old.name)
    for path, owner in [(file.path, file.owner) for file in memories] + [(file.path, file.owner) for file in pages]:
        if owner == old.owner and (content := read_file(vault.root, path)):
            try:
                yield Rewrite(
                    path, content, to_another_page(content, old, new, snapshot.pages, in_the_body=in_the_body)
                )
            except UnreadableError as error:
                raise TinyTalkError(f"Nothing was changed. {path}: line {error.line}: {error}.") from None
