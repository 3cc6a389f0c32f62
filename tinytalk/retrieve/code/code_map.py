"""From a name in a project's code to the files, symbols and owners around it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tinytalk.retrieve.code.codeowners import Owners
from tinytalk.retrieve.code.outline import Outline

_COMMON = 4
"""A name that more files define, or more functions call, does not lead anywhere in particular."""
_STANDS_FOR_FOLDER = ("__init__", "index", "mod", "lib")
_SEPARATOR = re.compile(r"::|[./]")


@dataclass(frozen=True)
class Place:
    names: tuple[str, ...]
    """The ways in which a memory might write it."""
    via: tuple[str, ...]
    strength: float


class CodeMap:
    def __init__(self, outlines: Mapping[str, Outline], owners: Owners) -> None:
        self.owners = owners
        self._outlines = outlines
        self._files: defaultdict[str, list[str]] = defaultdict(list)
        self._folders: defaultdict[str, list[str]] = defaultdict(list)
        self._defined: defaultdict[str, list[str]] = defaultdict(list)
        self._users: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for path, outline in outlines.items():
            for name in _spellings(path, is_code=bool(outline.uses)):
                self._files[name].append(path)
            self._folders[posixpath.dirname(path)].append(path)
            for symbol, used in outline.uses.items():
                self._defined[symbol].append(path)
                for name in used:
                    self._users[name].append((path, symbol))

    def around(self, mentions: Sequence[str]) -> list[Place]:
        places: list[Place] = []
        for mention in mentions:
            if 0 < len(files := self._files.get(mention.removeprefix("./"), [])) <= _COMMON:
                places += (place for path in files for place in self._around_file(path))
            *holders, symbol = _SEPARATOR.split(mention)
            files = self._defined.get(symbol, []) if symbol else []
            if holders:
                files = [f for f in files if holders[-1] in (_module(f)[-1], *self._outlines[f].uses)] or files
            if len(files) <= _COMMON:
                places += (place for path in files for place in self._around_symbol(symbol, path))
        return places

    def _around_symbol(self, symbol: str, path: str) -> Iterator[Place]:
        outline = self._outlines[path]
        yield Place(self._symbol_names(symbol, path), (symbol,), 1.1)
        if holder := outline.inside.get(symbol):
            yield Place(self._symbol_names(holder, path), (symbol, "is part of", holder), 0.9)
        yield from self._at_file(path, (symbol, "defined in", path), 1)
        members = [name for name, its_holder in outline.inside.items() if its_holder == symbol]
        within_reach = self._within_reach(path)
        for used in dict.fromkeys(name for user in (symbol, *members) for name in outline.uses[user]):
            homes = [home for home in self._defined.get(used, ()) if home in within_reach]
            for home in [path] if path in homes else homes if len(homes) == 1 else []:
                yield Place(self._symbol_names(used, home), (symbol, "calls", used), 0.8)
                yield Place(self._file_names(home), (symbol, "calls", used, "defined in", home), 0.75)
        users = self._users.get(symbol, [])
        for home, user in users if len(users) <= _COMMON else ():
            if user and user != symbol and path in self._within_reach(home):
                yield Place(self._symbol_names(user, home), (symbol, "called by", user), 0.55)
                yield Place(self._file_names(home), (symbol, "called by", user, "defined in", home), 0.5)

    def _around_file(self, path: str) -> Iterator[Place]:
        yield from self._at_file(path, (path,), 1.1)
        for symbol in filter(None, self._outlines[path].uses):
            yield Place(self._symbol_names(symbol, path), (path, "defines", symbol), 0.75)
        for imported in self._imported(path):
            yield Place(self._file_names(imported), (path, "imports", imported), 0.55)

    def _at_file(self, path: str, via: tuple[str, ...], strength: float) -> Iterator[Place]:
        yield Place(self._file_names(path), via, strength)
        for owner in self.owners.of(path):
            yield Place((owner, owner.lstrip("@"), owner.rpartition("/")[2]), (*via, "owned by", owner), 0.7 * strength)
        folder = path
        while folder := posixpath.dirname(folder):
            strength *= 0.7
            yield Place((*_spellings(folder, is_code=True), f"{folder}/"), (*via, "in", f"{folder}/"), strength)

    def _file_names(self, path: str) -> tuple[str, ...]:
        """Those that no other file answers to."""
        spellings = _spellings(path, is_code=bool(self._outlines[path].uses))
        return (path, *(name for name in spellings if self._files.get(name) == [path]))

    def _symbol_names(self, symbol: str, path: str) -> tuple[str, ...]:
        holders = filter(None, (self._outlines[path].inside.get(symbol), _module(path)[-1]))
        qualified = tuple(f"{holder}{joint}{symbol}" for holder in holders for joint in (".", "::"))
        return (symbol, *qualified) if len(self._defined[symbol]) <= _COMMON else qualified

    def _within_reach(self, path: str) -> set[str]:
        """The files whose definitions this one can name: a Go package is a folder; an index passes imports on."""
        imported = self._imported(path)
        passed_on = [far for near in imported if _stem(near) in _STANDS_FOR_FOLDER for far in self._imported(near)]
        return {path, *imported, *passed_on, *(self._folders[posixpath.dirname(path)] if path.endswith(".go") else ())}

    def _imported(self, path: str) -> list[str]:
        found = (file for written in self._outlines[path].imports for file in self._resolve(written, path))
        return [file for file in dict.fromkeys(found) if file != path]

    def _resolve(self, written: str, origin: str) -> list[str]:
        folder = posixpath.dirname(origin)
        if origin.endswith(".go"):
            parts = written.split("/")
            tails = ("/".join(parts[at:]) for at in range(len(parts)))
            return next((self._folders[tail] for tail in tails if tail in self._folders), [])
        if written.startswith(("./", "../")):
            parts = _module(posixpath.normpath(posixpath.join(folder, written)))
        elif dots := len(written) - len(written.lstrip(".")):
            parts = posixpath.normpath(posixpath.join(folder, "../" * (dots - 1), *written[dots:].split("."))).split(
                "/"
            )
        else:
            parts = [
                part for part in _SEPARATOR.split(written) if part not in ("crate", "self", "super", "@", "~", "*")
            ]
        # The end may name something inside the module, and the start the package that the folder itself is.
        for start, end in ((0, None), (0, -1), (1, None), (1, -1)):
            files = [f for f in self._files.get("/".join(parts[start:end]), ()) if self._outlines[f].uses]
            if files:
                return [max(files, key=lambda file: len(posixpath.commonprefix([file, origin])))]
        return []


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _module(path: str) -> list[str]:
    *folders, _ = path.split("/")
    return folders if folders and _stem(path) in _STANDS_FOR_FOLDER else [*folders, _stem(path)]


def _spellings(path: str, *, is_code: bool) -> list[str]:
    """billing/ledger.py is also ledger.py, billing/ledger, billing.ledger, billing::ledger and ledger."""
    parts, module = path.split("/"), _module(path) if is_code else []
    files = ("/".join(parts[at:]) for at in range(len(parts)))
    modules = (joint.join(module[at:]) for at in range(len(module)) for joint in ("/", ".", "::"))
    return list(dict.fromkeys((*files, *modules)))
