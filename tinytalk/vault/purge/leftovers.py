"""Looking for a memory's words, to prove that a purge has left none. It trusts nothing that the purge worked out."""

import itertools
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tinytalk.vault.files.layout import CACHE
from tinytalk.vault.git.repository import BY
from tinytalk.vault.history.versions import is_known
from tinytalk.vault.purge.holdings import LARGEST_SEARCHED
from tinytalk.vault.purge.redact import Redactor, file_owner
from tinytalk.vault.vault import VaultFolder

_MOST_FILES_OUTSIDE = 20_000
_TREES_AT_ONCE = 100
_NOT_ASCII = bytes(range(128, 256))
_NOT_PEOPLES_TEXT = ("objects", "hooks", "tinytalk-workshop")


@dataclass
class Leftovers:
    """Other owners' files are passed over, since not even their names may be shown."""

    places: set[str] = field(default_factory=set)
    """A file, in the vault or in its history, by its path. Any other place, in words."""
    hints: set[str] = field(default_factory=set)
    """Likewise, the places that have only one of its rare words."""
    unsearched: set[str] = field(default_factory=set)


def search(vault: VaultFolder, redactor: Redactor, also: Iterable[Path] = ()) -> Leftovers:
    found = search_files(vault, redactor, also)
    git = vault.repository
    _search_folder(vault, redactor, git.git_dir, _NOT_PEOPLES_TEXT, found)
    found.places |= set(_in_objects(vault, redactor.holds_the_words))
    found.hints |= set(_in_objects(vault, redactor.has_a_rare_word, with_trees=False)) if redactor.rare_words else set()
    logs = git.run("log", "--walk-reflogs", "--all", "--format=%gs", allow=(0, 128))
    for place, text in (("git's reflog", logs), ("the name of a branch or tag", git.run("for-each-ref"))):
        if redactor.holds_the_words(os.fsencode(text)):
            found.places.add(place)
    return found


def search_files(vault: VaultFolder, redactor: Redactor, also: Iterable[Path] = (), *, cache: bool = True) -> Leftovers:
    """The vault's own files, with its caches and whatever its links lead to."""
    found = Leftovers()
    _search_folder(vault, redactor, vault.root, () if cache else (CACHE,), found)
    for file in also:
        found.unsearched |= _repository_around(vault, file.parent)
        _search_file(vault, redactor, file, str(file), found)
    return found


def is_anothers(vault: VaultFolder, path: str, content: bytes) -> bool:
    owner = file_owner(path, content, vault.defaults)
    return owner is not None and not is_known(vault, owner)


def _search_folder(
    vault: VaultFolder, redactor: Redactor, top: Path, passed_over: Collection[str], found: Leftovers
) -> None:
    def named(place: Path) -> str:
        return place.relative_to(vault.root).as_posix() if place.is_relative_to(vault.root) else str(place)

    seen, outside, home = set[Path](), 0, top.resolve()
    walk = os.walk(top, followlinks=True, onerror=lambda error: found.unsearched.add(named(Path(error.filename))))
    for folder, folders, names in ((Path(folder), folders, names) for folder, folders, names in walk):
        real = folder.resolve()
        outside += 0 if real.is_relative_to(home) else len(names)
        if real in seen or (outside > _MOST_FILES_OUTSIDE and not real.is_relative_to(home)):
            found.unsearched |= set() if real in seen else {named(folder)}
            folders.clear()
            continue
        seen.add(real)
        if folder != top and (folder.is_symlink() or ".git" in folders):
            found.unsearched |= _repository_around(vault, real)
        kept = (name for name in folders if name != ".git" and not (folder == top and name in passed_over))
        folders[:] = sorted(kept, key=lambda name: (not (folder / name).is_symlink(), name))
        for name in names:
            _search_file(vault, redactor, folder / name, named(folder / name), found)


def _repository_around(vault: VaultFolder, folder: Path) -> set[str]:
    """A folder that is linked in may have a history of its own."""
    nearest = next((place for place in (folder, *folder.parents) if os.path.exists(place / ".git")), None)  # noqa: PTH110
    return {f"the git repository in {nearest}"} if nearest and nearest != vault.root.resolve() else set()


def _search_file(vault: VaultFolder, redactor: Redactor, file: Path, name: str, found: Leftovers) -> None:
    try:
        if not file.is_file():
            return
        if file.stat().st_size > LARGEST_SEARCHED:
            found.unsearched.add(name)
            return
        content = file.read_bytes()
    except OSError:
        found.unsearched.add(name)
        return
    spelt = os.fsencode(f"{file.name}\n{file.name.replace('-', ' ')}\n")
    if redactor.holds_the_words(spelt + content) and not is_anothers(vault, name, content):
        found.places.add(name)
    elif (
        ".git" not in file.parts and redactor.has_a_rare_word(spelt + content) and not is_anothers(vault, name, content)
    ):
        found.hints.add(name)


def _in_objects(vault: VaultFolder, holds: Callable[[bytes], bool], *, with_trees: bool = True) -> Iterator[str]:
    """Every object that git has, whether or not anything refers to it."""
    git = vault.repository
    listing = git.run("cat-file", "--batch-all-objects", "--batch-check=%(objectname) %(objecttype)")
    kinds = dict(line.partition(" ")[::2] for line in listing.split("\n") if line)
    trees = {name for name, kind in kinds.items() if kind == "tree"}
    # Each save makes a new tree of every name in memories/, and the ids in it are slow to read as text.
    names = ((name, tree.translate(None, _NOT_ASCII)) for name, tree in git.in_batches(trees, _TREES_AT_ONCE))
    objects = itertools.chain(git.in_batches(kinds.keys() - trees), names if with_trees else ())
    holding = {name: content for name, content in objects if holds(content)}
    if holding:
        yield from _places_of(vault, holding, kinds)


def _places_of(vault: VaultFolder, holding: Mapping[str, bytes], kinds: Mapping[str, str]) -> Iterator[str]:
    """Each object by the path that it has or had, or else by its kind and name. Other owners' are passed over."""
    git, explained = vault.repository, set[str]()
    for commit in git.log("--all", "--reflog", "--diff-merges=separate"):
        if BY in commit.trailers and not is_known(vault, commit.trailers[BY]):
            explained.add(commit.sha)
        for file in commit.files:
            for blob in (blob for blob in (file.before, file.after) if blob and blob in holding):
                # A subject that repeats the file of its commit is no further place.
                explained |= {blob, commit.sha}
                if not is_anothers(vault, file.path, holding[blob]):
                    yield file.path
    for entry in git.run("ls-files", "--stage", "-z").split("\0"):
        about, _, path = entry.partition("\t")
        if entry and (staged := about.split()[1]) in holding:
            explained.add(staged)
            yield from () if is_anothers(vault, path, holding[staged]) else (path,)
    yield from (f"git's {kinds[name]} {name[:10]}" for name in holding.keys() - explained)
