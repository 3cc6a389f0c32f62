"""Removing a memory for good: finding it, saying what will go, and carrying out purges that were made elsewhere."""

import contextlib
import itertools
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from tinytalk.domain.references import References
from tinytalk.domain.transcript import ACKNOWLEDGEMENT
from tinytalk.domain.wording import Wording
from tinytalk.text import counted, quoted
from tinytalk.vault.files import front_matter
from tinytalk.vault.files.copies import as_copy, is_conflict_copy, original_of
from tinytalk.vault.files.disk import TEMPORARY, VaultError
from tinytalk.vault.files.memory_file import FOLDER, id_of
from tinytalk.vault.files.transcripts import TranscriptError
from tinytalk.vault.git.scratch_repo import ScratchRepo, open_scratch
from tinytalk.vault.history.versions import is_known
from tinytalk.vault.purge import apply, leftovers, tombstones
from tinytalk.vault.purge.apply import PurgeOrder, stamp
from tinytalk.vault.purge.describe import ChangedLines, changed_lines, describe, listed, staying
from tinytalk.vault.purge.find import Lives
from tinytalk.vault.purge.holdings import Holdings, Removal
from tinytalk.vault.purge.redact import Copy
from tinytalk.vault.purge.tombstones import Tombstone
from tinytalk.vault.vault import VaultFolder

__all__ = [
    "BEYOND_REACH",
    "NoSuchMemory",
    "PurgePlan",
    "Purged",
    "finish_interrupted",
    "plan",
    "purge",
    "purge_buried",
    "stamp",
    "summary",
]

BEYOND_REACH = (
    "Copies that were pushed, cloned, exported or backed up elsewhere are beyond its reach. "
    "A remote keeps the memory in its history; another clone purges it at its next tinytalk sync."
)
# A link to a memory holds that memory's words.
_LINK = re.compile(r"\[\[[^\[\]]+\]\]")


class NoSuchMemory(VaultError):
    """Nothing matches what a purge was asked for."""


@dataclass(frozen=True)
class PurgePlan:
    paths: tuple[str, ...]
    """The memories to purge, by the paths that they have or had."""
    description: str
    changes: tuple[ChangedLines, ...]
    stay: frozenset[str]
    """The files that the description says will keep such words."""
    warnings: tuple[str, ...]

    @property
    def of_messages(self) -> bool:
        """No memory had the words, so the paths are those of messages that have."""
        return not any(map(id_of, self.paths)) and all(".md#" in path for path in self.paths)

    def __str__(self) -> str:
        return self.description


@dataclass(frozen=True)
class Purged:
    """What a search for the words found afterwards."""

    copies: Sequence[Copy] = ()
    left: Collection[str] = ()
    unsearched: Collection[str] = ()
    complete: bool = True
    """The words are nowhere but in the files that the plan said would keep them."""
    warnings: tuple[str, ...] = ()
    rare_words: Sequence[str] = ()
    """Those that were also sought one by one."""

    def findings(self) -> list[str]:
        lines = ["Its words are still in these places:", *listed(sorted(self.left))] if self.left else []
        if self.unsearched:
            lines += ["These could not be searched:", *listed(sorted(self.unsearched))]
        return lines


def plan(vault: VaultFolder, asked: Sequence[str], *, every: bool = False) -> PurgePlan:
    """What a purge of these ids, or of the memory with these words, would do. It only commits edits by hand."""
    with _holdings(vault) as (here, warnings):
        lives = _known_lives(here, asked)
        try:
            paths = _choose(lives, asked, every, vault.wording)
        except NoSuchMemory:
            lives = here.messages()
            paths = _choose(lives, asked, every, vault.wording)
        order, removal = _prepare(here, lives, paths)
        changes, stay = changed_lines(here, removal, paths), staying(here, removal)
        linked = {str(target) for target in here.outside(paths).values() if target not in order.outside}
        description = "\n".join(describe(here, lives, paths, changes, stay | linked))
        return PurgePlan(paths, description, tuple(changes), frozenset(stay), warnings)


def purge(vault: VaultFolder, agreed: PurgePlan) -> Purged:
    """Raises, having changed nothing, if it would now change a line that the plan did not show."""
    with _holdings(vault) as (here, warnings):
        lives = _known_lives(here, [id_of(path) or path for path in agreed.paths])
        lives = here.messages() if agreed.of_messages else lives
        if not (paths := [path for path in agreed.paths if path in lives]):
            raise NoSuchMemory("It has been purged meanwhile.")
        order, removal = _prepare(here, lives, paths)
        if not _lines(changed_lines(here, removal, paths)) <= _lines(agreed.changes):
            raise VaultError("The vault has changed since the plan was made, so nothing was purged. Run it again.")
        return replace(_carry_out(here, order, removal, agreed.stay), warnings=warnings)


def purge_buried(vault: VaultFolder, scratch: ScratchRepo, arriving: Sequence[Tombstone] = ()) -> list[Purged]:
    """Finish an interrupted purge, and purge whatever a tombstone stands for. The caller is in a transaction."""
    done, here = list[Purged](), None
    if order := apply.interrupted_order(vault):
        done.append(_without_a_plan(Holdings(vault, scratch), order))
    for tombstone in dict.fromkeys([*tombstones.on_disk(vault.root), *arriving]):
        here = here or Holdings(vault, scratch)
        if copies := here.past.buried(tombstone, () if here.knows_of(tombstone) else here.loose()):
            done.append(_without_a_plan(here, PurgeOrder(tombstone, copies)))
            here = None
    if apply.is_under_way(vault):
        apply.finish(vault)
    return done


def finish_interrupted(vault: VaultFolder) -> Purged | None:
    """Finish a purge that was cut short, if there is one."""
    if not apply.is_under_way(vault):
        return None
    with open_scratch(vault.repository) as scratch, vault.transaction() as transaction:
        done = purge_buried(vault, scratch)
    return replace(done[0] if done else Purged(), warnings=transaction.warnings)


def summary(agreed: PurgePlan, done: Purged) -> str:
    what = counted(len(agreed.paths), *(["message"] if agreed.of_messages else ["memory", "memories"]))
    if not done.complete:
        return "\n".join([f"The purge of {what} is not complete.", *done.findings()])
    alone = f", nor {' or '.join(map(quoted, done.rare_words))} alone" if done.rare_words else ""
    proof = (
        f"A search of git's objects and logs, and of every file but other owners', did not find its text{alone}. "
        "It cannot tell what says the same in other words."
    )
    return "\n".join([f"Purged {what}.", *(done.findings() or [proof])])


@contextlib.contextmanager
def _holdings(vault: VaultFolder) -> Iterator[tuple[Holdings, tuple[str, ...]]]:
    with open_scratch(vault.repository) as scratch, vault.transaction() as transaction:
        yield Holdings(vault, scratch), transaction.warnings


def _prepare(here: Holdings, lives: Lives, paths: Sequence[str]) -> tuple[PurgeOrder, Removal]:
    copies = [copy for path in paths for copy in lives[path]]
    outside = [target for path, target in here.outside(paths).items() if (here.vault.root / path).is_symlink()]
    order = PurgeOrder(Tombstone.of(copies), copies, outside)
    return order, here.removal(order.tombstone, copies)


def _without_a_plan(here: Holdings, order: PurgeOrder) -> Purged:
    removal = here.removal(order.tombstone, order.copies)
    return _carry_out(here, order, removal, staying(here, removal))


def _carry_out(here: Holdings, order: PurgeOrder, removal: Removal, stay: Collection[str]) -> Purged:
    linked = [*order.outside, *here.outside({copy.path for copy in order.copies}).values()]
    apply.carry_out(here, order, removal)
    found = leftovers.search(here.vault, removal.redactor, linked)
    left, complete = found.places | found.hints, found.places.issubset(stay)
    return Purged(order.copies, left, found.unsearched, complete, rare_words=removal.redactor.rare_words)


def _lines(changes: Sequence[ChangedLines]) -> set[tuple[str, str]]:
    lasting = (change for change in changes if not change.path.endswith(TEMPORARY))
    return {(change.path, line) for change in lasting for line in change.lines or ("deleted",)}


def _known_lives(here: Holdings, asked: Sequence[str]) -> Lives:
    vault, lives = here.vault, here.lives()
    known = {path: [copy for copy in life if is_known(vault, copy.memory.owner)] for path, life in lives.items()}
    if unknown := set(asked).difference(map(id_of, lives)):
        known |= {copy.path: [copy] for copy in _only_in_conversations(vault, unknown)}
    return {path: life for path, life in known.items() if life}


def _only_in_conversations(vault: VaultFolder, ids: set[str]) -> Iterator[Copy]:
    """A memory that was forgotten before git had it is known only by the messages that saved it or read it out."""
    texts: dict[str, str] = {}
    for conversation_id in sorted(vault.transcripts.stamps()):
        with contextlib.suppress(TranscriptError):
            conversation = vault.transcripts.read(conversation_id)
            messages = conversation.messages if conversation.owner == vault.user else ()
            for said, reply in itertools.pairwise(messages):
                for memory_id in ids.intersection(said.memories):
                    texts[memory_id] = texts.get(memory_id) or (said.text if reply.text == ACKNOWLEDGEMENT else "")
    for memory_id, text in texts.items():
        content = front_matter.compose({"owner": vault.user}, text).encode(errors="replace")
        yield Copy(f"{FOLDER}/{memory_id}.md", content, vault.defaults)


def _choose(lives: Lives, asked: Sequence[str], every: bool, wording: Wording) -> tuple[str, ...]:
    references, words = References(id_of(path) or "" for path in lives), " ".join(asked)
    named = [references.matches(name) for name in ([words] if references.matches(words) else asked)]
    if named and all(named):
        chosen = {path for path in lives if any(id_of(path) in ids for ids in named)}
        every = every or all(len(ids) == 1 for ids in named)
    else:
        chosen = _with_the_words(lives, words, wording)
    if not chosen:
        raise NoSuchMemory(f"No memory, present or forgotten, matches {quoted(words)}, and no message.")
    chosen = _with_aliases(lives, chosen, wording)
    if not every and len(_with_aliases(lives, {min(chosen)}, wording)) < len(chosen):
        listing = listed([f"{id_of(path) or path}: {quoted(lives[path][-1].text)}" for path in sorted(chosen)])
        several, how = ("memories", "their ids") if id_of(min(chosen)) else ("messages", "more words")
        raise VaultError("\n".join([f"Several {several} match {quoted(words)}. Give {how}, or add --all.", *listing]))
    return tuple(sorted(chosen))


def _with_the_words(lives: Lives, words: str, wording: Wording) -> set[str]:
    wanted = set(wording.terms(words))
    said = ((path, _LINK.sub("", text)) for path, life in lives.items() for text in {copy.text for copy in life})
    return {path for path, text in said if wanted and wanted.issubset(wording.terms(text))}


def _with_aliases(lives: Lives, chosen: set[str], wording: Wording) -> set[str]:
    """Also the same file under another name or as a sync copied it, and the same statement saved again."""

    def copied_from(copy: Copy) -> str:
        if (name := as_copy(copy.path)) and (original := lives.get(name.original)):
            one, other = copy.memory, replace(original[-1].memory, scope=copy.memory.scope)
            # A doubt is enough to keep a file out of a prompt, but not to destroy it.
            if one.created and one.created == other.created and is_conflict_copy(one, other, lives, wording):
                return original_of(name.original)
        return original_of(copy.path)

    def marks(life: Sequence[Copy]) -> set[object]:
        said = wording.plain_statement(life[-1].text)
        return {*map(copied_from, life), *([(life[-1].memory.owner, said)] if said else [])}

    marked = {path: marks(life) for path, life in lives.items()}
    while True:
        known = set().union(*(marked[path] for path in chosen))
        if (wider := {path for path, own in marked.items() if own & known}) == chosen:
            return chosen
        chosen = wider
