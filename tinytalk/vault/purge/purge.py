"""Removing a memory for good: finding it, saying what will go, and carrying out purges that were made elsewhere."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tinytalk.domain.references import References
from tinytalk.language.facts.statements import plain_statement
from tinytalk.language.words import terms
from tinytalk.text import counted, excerpt, quoted
from tinytalk.vault.files import transcripts
from tinytalk.vault.files.copies import original_of
from tinytalk.vault.files.disk import VaultError
from tinytalk.vault.files.memory_file import id_of, owner_of
from tinytalk.vault.git.scratch_repo import ScratchRepo, open_scratch
from tinytalk.vault.history.versions import is_known
from tinytalk.vault.purge import apply, tombstones
from tinytalk.vault.purge.apply import Erasure, stamp
from tinytalk.vault.purge.find import Lives, with_loose
from tinytalk.vault.purge.redact import PURGED, Copy, Scrubber
from tinytalk.vault.purge.tombstones import Tombstone
from tinytalk.vault.vault import Vault

__all__ = ["BEYOND_REACH", "PurgePlan", "finish_interrupted", "plan", "purge", "purge_buried", "stamp"]

BEYOND_REACH = (
    "Copies that were pushed, cloned, exported or backed up elsewhere are beyond its reach. "
    "A remote keeps the memory in its history; another clone purges it at its next tinytalk sync."
)
_MOST_NAMED = 20
# A link to a memory holds that memory's words.
_LINK = re.compile(r"\[\[[^\[\]]+\]\]")


@dataclass(frozen=True)
class PurgePlan:
    paths: tuple[str, ...]
    """The memories to purge, by the paths that they have or had."""
    description: str

    def __str__(self) -> str:
        return self.description


def plan(vault: Vault, asked: Sequence[str], *, every: bool = False) -> PurgePlan:
    """What a purge of these ids, or of the memory with these words, would do. Nothing is changed."""
    with open_scratch(vault.repository) as scratch, vault.locked():
        here = Erasure(vault, scratch)
        lives = _known_lives(vault, here)
        paths = _choose(lives, asked, every)
        return PurgePlan(paths, "\n".join(_describe(vault, here, lives, paths)))


def purge(vault: Vault, agreed: PurgePlan) -> None:
    with open_scratch(vault.repository) as scratch, vault.locked():
        here = Erasure(vault, scratch)
        lives = _known_lives(vault, here)
        if copies := [copy for path in agreed.paths for copy in lives.get(path, ())]:
            here.erase(Tombstone.of(copies), copies)


def purge_buried(vault: Vault, scratch: ScratchRepo, arriving: Sequence[Tombstone] = ()) -> list[Copy]:
    """Purge whatever a tombstone stands for, and return it. The caller holds the vault's lock."""
    purged, here = list[Copy](), None
    for tombstone in dict.fromkeys([*tombstones.on_disk(vault.root), *arriving]):
        here = here or Erasure(vault, scratch)
        if copies := here.survey.buried(tombstone, () if here.knows_of(tombstone) else here.loose()):
            here.erase(tombstone, copies)
            purged, here = purged + copies, None
    if apply.is_under_way(vault):
        apply.finish(vault)
    return purged


def finish_interrupted(vault: Vault) -> bool:
    """Finish a purge that was cut short; whether there was one."""
    if not apply.is_under_way(vault):
        return False
    with open_scratch(vault.repository) as scratch, vault.locked():
        purge_buried(vault, scratch)
    return True


def _known_lives(vault: Vault, here: Erasure) -> Lives:
    lives = with_loose(here.survey.lives, here.loose())
    known = {path: [copy for copy in life if is_known(vault, copy.memory.owner)] for path, life in lives.items()}
    return {path: life for path, life in known.items() if life}


def _choose(lives: Lives, asked: Sequence[str], every: bool) -> tuple[str, ...]:
    references, words = References(id_of(path) or "" for path in lives), " ".join(asked)
    named = [references.matches(name) for name in ([words] if references.matches(words) else asked)]
    if named and all(named):
        chosen = {path for path in lives if any(id_of(path) in ids for ids in named)}
        every = every or all(len(ids) == 1 for ids in named)
    else:
        wanted = set(terms(words))
        said = ((path, _LINK.sub("", text)) for path, life in lives.items() for text in {copy.text for copy in life})
        chosen = {path for path, text in said if wanted and wanted.issubset(terms(text))}
    if not chosen:
        raise VaultError(f"No memory, present or forgotten, matches {quoted(words)}. tinytalk log lists the changes.")
    chosen = _with_aliases(lives, chosen)
    if not every and len(_with_aliases(lives, {min(chosen)})) < len(chosen):
        listing = _listed([f"{id_of(path)}: {quoted(lives[path][-1].text)}" for path in sorted(chosen)])
        raise VaultError(
            "\n".join([f"Several memories match {quoted(words)}. Give their ids, or add --all.", *listing])
        )
    return tuple(sorted(chosen))


def _with_aliases(lives: Lives, chosen: set[str]) -> set[str]:
    """Also the same file under another name or as a sync set it aside, and the same statement saved again."""

    def marks(life: Sequence[Copy]) -> set[object]:
        said = plain_statement(life[-1].text)
        return {*(original_of(copy.path) for copy in life), *([(life[-1].memory.owner, said)] if said else [])}

    marked = {path: marks(life) for path, life in lives.items()}
    while True:
        known = set().union(*(marked[path] for path in chosen))
        if (wider := {path for path, own in marked.items() if own & known}) == chosen:
            return chosen
        chosen = wider


def _describe(vault: Vault, here: Erasure, lives: Lives, paths: Sequence[str]) -> Iterator[str]:
    scrubber = Scrubber([copy for path in paths for copy in lives[path]])
    yield "To be purged:"
    for path in paths:
        latest, *former = dict.fromkeys(copy.text for copy in reversed(lives[path]))
        yield f"  {id_of(path)}{'' if (vault.root / path).exists() else ' (forgotten)'}: {quoted(latest)}"
        yield from (f"    formerly {quoted(text)}" for text in former if text)

    changes, quoting = [], []
    for path, content in here.files():
        cleaned = scrubber.clean(path, content)
        owned = id_of(path) is not None or transcripts.id_of(path)
        if path in paths or (owned and not is_known(vault, owner_of(content, vault.default_owner))):
            continue
        if cleaned != content:
            changes.append(f"{excerpt(path, 200)}: {_what_goes(path, content, cleaned)}")
        if cleaned and not transcripts.id_of(path) and scrubber.echoes(_prose(vault, path, cleaned)):
            quoting.append(excerpt(path, 200))
    if changes:
        yield from ("Also changed:", *_listed(changes))
    edits = here.survey.edits(scrubber, here.survey.commits)
    yield (
        f"Git's history is rewritten ({counted(len(edits.files), 'file version')}, "
        f"{counted(len(edits.messages), 'commit message')}), and its reflogs and unreachable objects are dropped."
    )
    yield "The indexes, traces and input history in .tinytalk are deleted. None of this can be undone."
    if quoting:
        yield from ("These say something like it, and stay as they are:", *_listed(quoting))
    family = {old for path in paths for old in lives[path][-1].memory.supersedes}
    if earlier := sorted(family.intersection(vault.scan().memories).difference(map(id_of, paths))):
        yield from ("The values that it replaced stay, superseded:", *_listed(earlier))


def _prose(vault: Vault, path: str, content: bytes) -> str:
    return "" if b"\0" in content or path.startswith(tombstones.FOLDER) else Copy(path, content, vault.user).text


def _what_goes(path: str, content: bytes, cleaned: bytes | None) -> str:
    if cleaned is None:
        return "deleted"
    mark = f"> {PURGED}".encode()
    if transcripts.id_of(path) and (messages := cleaned.count(mark) - content.count(mark)):
        return f"{counted(messages, 'message')} blanked"
    return "a mention removed"


def _listed(lines: Sequence[str]) -> list[str]:
    more = [f"and {len(lines) - _MOST_NAMED:,} more"] if len(lines) > _MOST_NAMED else []
    return [f"  {line}" for line in (*lines[:_MOST_NAMED], *more)]
