"""Real references to a memory. A name such as `wi-fi` or `2031-03-01` is also just a word, and a word is left alone."""

import posixpath
import re
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath
from urllib.parse import unquote

from tinytalk.domain.memory import Memory, plain_name
from tinytalk.domain.references import References
from tinytalk.domain.wording import Wording
from tinytalk.vault.files.copies import has_generated_name
from tinytalk.vault.files.memory_file import FOLDER, id_of
from tinytalk.vault.relinking import with_link_targets, with_wikilinks

_NOTHING = "(?!)"


class Mentions:
    def __init__(self, memories: Sequence[Memory], every_path: Collection[str], wording: Wording) -> None:
        """`every_path` has the vault's other files, present and past, since a link may mean one of those."""
        memories = [memory for memory in memories if id_of(memory.path) is not None]
        self._paths, self._ids = {m.path for m in memories}, {m.id for m in memories}
        self._references = References([*self._ids, *filter(None, map(id_of, every_path))])
        notes = (PurePosixPath(path) for path in every_path if path.endswith(".md") and id_of(path) is None)
        self._notes = {plain_name(note.stem) for note in notes if not note.parts[0].startswith(".")}
        self.generated = {PurePosixPath(m.path).stem for m in memories if has_generated_name(m, wording)}
        """Names with a random ending, which can mean nothing else."""
        self._bare = re.compile(rf"(?<![^\W_])(?:{_any_of(self.generated)})(?![^\W_])", re.I)
        self._whole_path = re.compile(rf"(?<![\w/.-])((?:\.\.?/)*)(?:{_any_of(self._paths)})(?![\w/-]|\.\w)")

    def means_it(self, name: str) -> bool:
        found = self._references.matches(name)
        return bool(found) and self._ids.issuperset(found)

    def removed_from(self, text: str, path: str = "") -> str:
        """`path` is the file that the text is in, which its links start from."""

        def wikilink(found: str) -> str:
            exact = id_of(path) is not None and found in self._ids
            namesake = plain_name(found).removesuffix(".md") in self._notes
            return "purged" if self.means_it(found) and (exact or not namesake) else found

        def link(found: str) -> str:
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(found))).lstrip("/")
            return "purged.md" if target in self._paths else found

        text = with_link_targets(with_wikilinks(text, wikilink), link)
        return self._bare.sub("purged", self._whole_path.sub(rf"\1{FOLDER}/purged.md", text))

    def are_in(self, text: str) -> bool:
        return self.removed_from(text) != text


def _any_of(names: Collection[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=lambda name: (-len(name), name)))) or _NOTHING
