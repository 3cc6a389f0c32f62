"""A purge's plan in words: every line that it will change, and what it will leave."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tinytalk.text import counted, excerpt, printable, quoted
from tinytalk.vault.files import transcripts
from tinytalk.vault.files.layout import CACHE
from tinytalk.vault.files.memory_file import id_of
from tinytalk.vault.git.repository import BY
from tinytalk.vault.history.versions import is_known
from tinytalk.vault.purge import tombstones
from tinytalk.vault.purge.find import Lives
from tinytalk.vault.purge.holdings import Holdings, Redacted, Removal
from tinytalk.vault.purge.leftovers import is_anothers, search_files
from tinytalk.vault.purge.redact import PURGED, Copy, Redactor

_MOST_NAMED = 20
_MESSAGES = "commit messages"


@dataclass(frozen=True)
class ChangedLines:
    path: str
    where: str
    """Which version of the file, if not the one on disk."""
    summary: str
    lines: tuple[str, ...]
    """Each starts with - or +."""
    hidden: bool
    """It is another owner's. Only the purge of a memory that is everyone's changes such a file."""


def changed_lines(here: Holdings, removal: Removal, purged: Sequence[str]) -> list[ChangedLines]:
    """A line that several versions of a file have in common comes once."""
    old = dict(here.scratch.git.in_batches({blob for _, blob in removal.history.files}))
    versions = [Redacted(path, old[blob], after) for (path, blob), after in sorted(removal.history.files.items())]
    notes = [note for attached in removal.notes.values() for note in attached.values() if note.after != note.before]
    groups = (("", removal.on_disk), ("", notes), (" (staged)", removal.staged.values()), (" (earlier)", versions))
    found, shown = [], set[tuple[str, str]]()
    for where, file in ((where, file) for where, files in groups for file in files if file.path not in purged):
        lines = ["deleted"] if file.after is None else _differing(file.before, file.after)
        if fresh := tuple(line for line in lines if (file.path, line) not in shown):
            shown.update((file.path, line) for line in fresh)
            hidden = is_anothers(here.vault, file.path, file.before)
            found.append(ChangedLines(file.path, where, _summary(file), fresh if file.after else (), hidden))
    renamed = (ChangedLines(old, "", f"renamed {new}", (), False) for old, new in removal.history.renames.items())
    return [*found, *renamed, *_changed_messages(here, removal)]


def _changed_messages(here: Holdings, removal: Removal) -> Iterator[ChangedLines]:
    messages, made_for = here.scratch.messages(), {c.sha: c.trailers.get(BY) for c in here.past.commits}
    known = {sha: is_known(here.vault, made_for.get(sha) or here.vault.user) for sha in removal.history.messages}
    for hidden in (False, True):
        told = [sha for sha, own in known.items() if hidden != own]
        if lines := [f"- {line}" for sha in told for line in messages[sha].splitlines() if _is_prose(line)]:
            summary = f"{len(told):,} become “(subject purged)”"
            yield ChangedLines(_MESSAGES, "", summary, tuple(sorted(set(lines))), hidden)


def _still_saying_it(here: Holdings, redactor: Redactor, changed: Mapping[str, bytes | None]) -> Iterator[str]:
    """Among today's files, as the purge will leave them."""
    for path, content in here.files():
        left = changed.get(path, content)
        if left and not transcripts.id_of(path) and not path.startswith(tombstones.FOLDER) and b"\0" not in left:
            says_it = redactor.echoes(Copy(path, left, here.vault.defaults).text) or redactor.holds_the_words(left)
            if says_it and not is_anothers(here.vault, path, left):
                yield path


def staying(here: Holdings, removal: Removal) -> set[str]:
    """The files, present or past, that say it or something like it and are not the purge's to change."""
    vault, redactor = here.vault, removal.redactor
    changed = {file.path: file.after for file in removal.on_disk}
    searched = search_files(vault, redactor, cache=False)
    found = (searched.places | searched.hints).difference(changed)
    found.update(_still_saying_it(here, redactor, changed))
    for path, blob, content in here.past.versions():
        left = removal.history.files.get((path, blob), content)
        if path not in found and left and _has_words(redactor, left) and not is_anothers(vault, path, left):
            found.add(path)
    kept = {path: left for path, left in changed.items() if left and not is_anothers(vault, path, left)}
    found |= {path for path, left in kept.items() if redactor.has_a_rare_word(left)}
    return {removal.history.renames.get(path, path) for path in found}


def _has_words(redactor: Redactor, content: bytes) -> bool:
    return redactor.holds_the_words(content) or redactor.has_a_rare_word(content)


def describe(
    here: Holdings, lives: Lives, paths: Sequence[str], changes: Sequence[ChangedLines], stay: set[str]
) -> Iterator[str]:
    yield from _to_be_purged(here, lives, paths)
    if changes:
        yield "Also changed:"
    for change in (change for change in changes if not change.hidden):
        yield f"  {excerpt(change.path, 300)}{change.where}: {change.summary}"
        yield from (f"    {' '.join(printable(line).splitlines())}" for line in change.lines)
    if hidden := sum(len(change.lines) or 1 for change in changes if change.hidden):
        yield f"  {counted(hidden, 'line')} of other owners, which you may not be shown"
    yield "Git's history is rewritten. Its reflogs, its unreachable objects and the history of its notes are dropped."
    yield f"The indexes, traces and the model's cache in {CACHE} are deleted. None of this can be undone."
    if stay:
        yield "These say something like it, or have one of its words, and stay as they are:"
        yield from listed(sorted(stay))
    family = {old for path in paths for old in lives[path][-1].memory.supersedes}
    if earlier := sorted(family.intersection(here.vault.scan().memories).difference(map(id_of, paths))):
        yield from ("The values that it replaced stay, superseded:", *listed(earlier))


def _to_be_purged(here: Holdings, lives: Lives, paths: Sequence[str]) -> Iterator[str]:
    root, outside = here.vault.root, here.outside(paths)
    yield "To be purged:"
    for path in paths:
        latest, *former = dict.fromkeys(copy.text for copy in reversed(lives[path]))
        forgotten = "" if (root / path).exists() or lives[path][-1].conversation else " (forgotten)"
        yield f"  {excerpt(id_of(path) or path, 200)}{forgotten}: {quoted(latest)}"
        yield from (f"    formerly {quoted(text)}" for text in former if text)
        if path in outside and (root / path).is_symlink():
            yield f"    with the file that it links to, {excerpt(str(outside[path]), 300)}"
        if (root / path).exists() and (root / path).stat().st_nlink > 1:
            yield "    It has a hard link, under another name, which keeps the text."


def listed(lines: Sequence[str]) -> list[str]:
    more = [f"and {len(lines) - _MOST_NAMED:,} more"] if len(lines) > _MOST_NAMED else []
    return [f"  {excerpt(line, 400)}" for line in (*lines[:_MOST_NAMED], *more)]


def _differing(before: bytes, after: bytes) -> list[str]:
    old, new = (Counter(filter(bytes.strip, content.splitlines())) for content in (before, after))
    sides = (("-", old - new), ("+", new - old))
    return [f"{sign} {line.decode(errors='replace')}" for sign, lines in sides for line in lines]


def _is_prose(line: str) -> bool:
    return bool(line.strip()) and not line.startswith(("By: ", "Change: ", "Undoes: ", "Founds: ", "Renames: "))


def _summary(file: Redacted) -> str:
    if file.after is None:
        return "deleted"
    mark = f"> {PURGED}".encode()
    if transcripts.id_of(file.path) and (messages := file.after.count(mark) - file.before.count(mark)):
        return f"{counted(messages, 'message')} blanked"
    return "a mention removed"
