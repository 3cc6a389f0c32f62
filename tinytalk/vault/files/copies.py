"""Second files that a sync made of one memory: a sync tool's conflict copies, and what `tinytalk sync` sets aside."""

import hashlib
import re
from collections.abc import Container
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath

from tinytalk.domain.memory import Memory
from tinytalk.domain.wording import Wording

_ASIDE = re.compile(r"-other-[0-9a-f]{6}")
_CONFLICT = r"[ck]onfli[ckt]"
# Syncthing and ownCloud; then Dropbox, Nextcloud, Obsidian and the like, which date the word or use a set phrase.
_ONLY_A_TOOLS = re.compile(
    r"(?:\.sync-|_)conflict-\d{8}-\d{6}(?:-\w{7})?"
    rf"| ?[(\[](?=[^()\[\]]*{_CONFLICT})"
    r"(?:[^()\[\]]*(?:\d{4}-?\d\d-?\d\d|conflicted|(?:case|sync|encoding|whitespace) conflict).*)[)\]]",
    re.I,
)
# iCloud, Google Drive and OneDrive add only a number or the machine's name, as a person might.
_ANYONES = re.compile(
    rf"(?: \d{{1,2}}| ?\(\d{{1,2}}\)|(?: -)? [Cc]opy(?: \(?\d+\)?)?| ?\([^()]*(?i:{_CONFLICT})[^()]*\)"
    r"|-(?:DESKTOP|LAPTOP)-\w+(?:-\d+)?|-[^-]*(?:MacBook|iMac|Mac mini)[^.]*)$"
)
GENERATED_NAME = re.compile(r"(?:[a-z0-9-]|[^\x00-\x7f])+-(?:[2-9a-hjkmnp-z]{4}){1,2}")
_SHARE_OF_TERMS = 0.5


@dataclass(frozen=True)
class CopyName:
    original: str
    certain: bool
    """Nothing but a sync tool would name a file so."""


@cache
def as_copy(path: str) -> CopyName | None:
    """The file that this one is named as a copy of."""
    if " " not in path and "(" not in path and "onflict" not in path and "TOP-" not in path and "Mac" not in path:
        return None
    folder, _, name = path.rpartition("/")
    stem, _, suffix = name.rpartition(".")
    for pattern in (_ONLY_A_TOOLS, _ANYONES):
        if (bare := pattern.sub("", stem)) and bare != stem:
            return CopyName(f"{folder}/{bare}.{suffix}", pattern is _ONLY_A_TOOLS)
    return None


def is_conflict_copy(copy: Memory, original: Memory | None, present: Container[str], wording: Wording) -> bool:
    """A "Chapter 2" beside a "Chapter" is a memory of its own, unless they are alike or the first must not get out."""
    if (name := as_copy(copy.path)) is None:
        return False
    if name.certain:
        return True
    if original is None:
        written_by_us = copy.created and GENERATED_NAME.fullmatch(PurePosixPath(name.original).stem)
        return name.original in present or bool(written_by_us)
    if original.owner != copy.owner and wording.fold(original.text) != wording.fold(copy.text):
        return False
    one, other = set(wording.terms(copy.text)), set(wording.terms(original.text))
    alike = len(one & other) >= _SHARE_OF_TERMS * len(one | other)
    same_moment = copy.created is not None and copy.created == original.created
    generated = same_moment and GENERATED_NAME.fullmatch(PurePosixPath(original.path).stem)
    return alike or bool(generated) or (original.private and not copy.private)


def has_generated_name(memory: Memory, wording: Wording) -> bool:
    """ "dog-name" only looks like one: its ending is a word of its text."""
    name = PurePosixPath(memory.path).stem
    words, _, ending = name.rpartition("-")
    if not GENERATED_NAME.fullmatch(name) or memory.created is None:
        return False
    said = wording.fold(" ".join([memory.text, *memory.about])).replace("'", "")
    from_its_text = "-" in words and all(word in said for word in wording.fold(words).split("-")) and ending not in said
    return words == "memory" or from_its_text or not (ending.isalpha() or ending.isdigit())


def aside_from(path: str, content: bytes) -> str:
    """The name follows from the content, so a sync that is run again after a kill makes no second copy."""
    file = PurePosixPath(path)
    return str(file.with_stem(f"{file.stem}-other-{hashlib.sha256(content).hexdigest()[:6]}"))


def original_of(path: str) -> str:
    """Without the marks that are sure to be a sync's."""
    name = as_copy(path)
    return _ASIDE.sub("", name.original if name and name.certain else path)
