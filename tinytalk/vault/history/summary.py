"""A line for each change that waits for review, under the page that it is about."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tinytalk.domain.memory import Memory, Status
from tinytalk.domain.pages import Page, name_in
from tinytalk.text import excerpt
from tinytalk.vault.history.review import FileChange, Kind

_NO_PAGE = "On no page"
_FIELDS = ("status", "scope", "owner", "pinned", "done", "expires", "when", "tags", "about")


def summary(changes: Sequence[FileChange]) -> str:
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for path, before, after in _with_moves(changes):
        file = after or before
        names = [file.name] if isinstance(file, Page) else [name_in(link) for link in file.about] if file else []
        what, words = _line(before, after) if file else ("changed", path)
        groups[names[0] if names else _NO_PAGE].append(f"  {what:<10} {words}".rstrip())
    headings = sorted(groups, key=lambda name: (name == _NO_PAGE, name.casefold()))
    return "".join("\n".join([excerpt(heading), *groups[heading], "\n"]) for heading in headings)


def _with_moves(changes: Sequence[FileChange]) -> Iterator[tuple[str, Memory | Page | None, Memory | Page | None]]:
    """Pages first, then oldest first. A memory that was removed here and added there is one change."""

    def mark(file: Memory | Page | None) -> object:
        return (file.created, file.text.rpartition(": ")[2]) if isinstance(file, Memory) else None

    def age(change: FileChange) -> float:
        file = change.sides[1] or change.sides[0]
        return file.created.timestamp() if isinstance(file, Memory) and file.created else 0

    removed = {mark(change.sides[0]): change.sides[0] for change in changes if change.kind is Kind.REMOVED}
    moved = {mark(change.sides[1]) for change in changes if change.kind is Kind.ADDED} & removed.keys() - {None}
    for change in sorted(changes, key=age):
        before, after = change.sides
        if change.kind is Kind.CHANGED and not (before and after):
            before = after = None
        elif change.kind is Kind.ADDED and mark(after) in moved:
            before = removed[mark(after)]
        elif change.kind is Kind.REMOVED and mark(before) in moved:
            continue
        yield change.path, before, after


def _line(before: Memory | Page | None, after: Memory | Page | None) -> tuple[str, str]:
    if isinstance(after, Page):
        return "page" if before else "new page", ("edited: " if before else "") + excerpt(", ".join(after.aliases))
    if not isinstance(after, Memory):
        return ("forgotten", _words(before)) if isinstance(before, Memory) else ("page", "deleted")
    if not isinstance(before, Memory):
        state = "" if after.status is Status.CURRENT else f" [{'done' if after.done else after.status}]"
        return "new", _words(after) + state
    if before.text != after.text:
        return "reworded", f"{_words(after)}  (was: {_words(before)})"
    if after.status is Status.SUPERSEDED and before.status is not Status.SUPERSEDED:
        return "done" if after.done else "replaced", _words(after)
    fields = [name for name in _FIELDS if getattr(before, name) != getattr(after, name)]
    return "changed" if before.id == after.id else "moved", _words(after) + (f" [{', '.join(fields)}]" * bool(fields))


def _words(memory: Memory) -> str:
    return excerpt(memory.text, 100) + " [private]" * memory.private
