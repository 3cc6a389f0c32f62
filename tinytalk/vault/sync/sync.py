"""Sync is git: commit, fetch, merge, push.

After a purge the remote still has the old history, and a push must descend from it. So such a push is a bridge: a
commit with the vault's own tree, whose parents are the vault's commit and the remote's. The bridge and the old history
stay in the scratch repository, and a later fetch steps over the bridge to its first parent.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tinytalk.domain.memory import EVERYONE
from tinytalk.text import counted, excerpt, quoted
from tinytalk.vault import model_cache
from tinytalk.vault.files import manifest, memory_file, transcripts
from tinytalk.vault.files.disk import VaultError
from tinytalk.vault.files.layout import has_an_owner
from tinytalk.vault.git.repository import BY, BlobChange, GitError
from tinytalk.vault.git.scratch_repo import ScratchRepo, open_scratch
from tinytalk.vault.history.versions import is_known, is_known_file
from tinytalk.vault.purge import apply, purge, tombstones
from tinytalk.vault.purge.find import PastVersions
from tinytalk.vault.purge.redact import Redactor
from tinytalk.vault.purge.rewrite_history import rewrite_history
from tinytalk.vault.sync import checkout
from tinytalk.vault.sync.consent import NeedsConsent, seek_consent
from tinytalk.vault.sync.merge import Merge
from tinytalk.vault.sync.remote import Remote, RemoteError, Tip
from tinytalk.vault.vault import VaultFolder

__all__ = ["NeedsConsent", "SyncReport", "sync"]

_BRIDGES = "Bridges"
_ATTEMPTS = 6
_STARTER_FILES = ("readme", "license", "licence", "copying", ".git")
_MOST_NOTES = 30


@dataclass(frozen=True)
class SyncReport:
    remote: str
    received: int = 0
    """Files that changed here, leaving aside other people's."""
    sent: bool = False
    purged: bool = False
    """A purge made on another machine was carried out here."""
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        received = [f"received changes to {counted(self.received, 'file')}"] if self.received else []
        done = " and ".join([*received, *(["sent this machine's changes"] if self.sent else [])])
        more = [f"And {len(self.notes) - _MOST_NOTES:,} more."] if len(self.notes) > _MOST_NOTES else []
        return "\n".join([f"Synced with {self.remote}: {done or 'up to date'}.", *self.notes[:_MOST_NOTES], *more])


def sync(vault: VaultFolder, remote: str | None, *, yes: bool = False, interactive: bool = False) -> SyncReport:
    """`remote` is a name, URL or path; None is the last one. Only when `interactive` may git ask for a password."""
    run = _Sync(vault, Remote(vault.repository, remote, interactive=interactive), yes)
    try:
        for _ in range(_ATTEMPTS):
            with open_scratch(vault.repository) as scratch:
                if run.attempt(scratch):
                    return replace(run.report, notes=(*run.report.notes, *_left_behind(vault)))
        raise RemoteError(f"{run.report.remote} kept changing during {_ATTEMPTS} attempts. Sync again in a moment.")
    except NeedsConsent as error:
        raise NeedsConsent("\n".join([*run.report.notes, error.warning])) from None
    except VaultError as error:
        cause = f"The sync stopped: {str(error).rstrip('.')}." if isinstance(error, GitError) else str(error)
        done = ["What was received is merged, and the vault works."] if run.report.received else []
        raise VaultError("\n".join([cause, *done, *run.report.notes])) from None


class _Sync:
    def __init__(self, vault: VaultFolder, remote: Remote, yes: bool) -> None:
        self._vault, self._git, self._remote, self._yes = vault, vault.repository, remote, yes
        self.report = SyncReport(str(remote))

    def attempt(self, scratch: ScratchRepo) -> bool:
        """Whether it came to the end. The vault is not locked while the network is waited for."""
        vault, remote = self._vault, self._remote
        tip = remote.fetch(scratch)
        if tip.commit and not scratch.git.resolve(tip.commit):
            return False
        theirs = tip.commit and self._past_the_bridge(scratch, tip.commit)
        with vault.transaction() as transaction:
            self._note(*transaction.warnings)
            with self._git.working():
                remote.remember()
            # A purge takes away objects that the scratch repository has borrowed, so the fetch is made again.
            if self._purge_here(scratch, theirs):
                return False
            head = self._commit()
            theirs = theirs and self._without_the_purged(scratch, theirs)
            if theirs:
                scratch.admit([theirs])
            if agreed_to := seek_consent(vault, remote, head, theirs, yes=self._yes):
                self._note(agreed_to)
            if theirs:
                head = self._take_in(head, theirs)
        if head not in (theirs, tip.commit):
            pushed = head
            if tip.commit and not scratch.git.is_ancestor(tip.commit, head):
                subject, trailers = "Carry on from a purged history", {BY: EVERYONE, _BRIDGES: "purge"}
                pushed = scratch.git.commit_tree(f"{head}^{{tree}}", [head, tip.commit], subject, trailers)
            try:
                remote.push(scratch, pushed, tip.branch)
            except RemoteError:
                if remote.look(scratch) != tip:
                    return False
                raise
            tip, self.report = Tip(tip.branch, pushed), replace(self.report, sent=True)
        with vault.locked(), self._git.working():
            remote.track(tip)
        return True

    def _commit(self) -> str:
        vault = self._vault
        if not vault.manual:
            self._note(*filter(None, [vault.commit_conversations()]))
        apply.commit_tombstones(vault)
        if head := self._git.resolve("HEAD"):
            return head
        raise VaultError("The vault has no commit yet. Commit its files with git, then sync again.")

    def _past_the_bridge(self, scratch: ScratchRepo, commit: str) -> str:
        names = scratch.git.run("ls-tree", "-z", "--name-only", commit).split("\0")
        if manifest.FILE in names:
            try:
                manifest.read_manifest(scratch.git.run_bytes("cat-file", "blob", f"{commit}:{manifest.FILE}"))
            except VaultError as error:
                raise VaultError(f"On {self._remote}, {error}") from None
        elif memory_file.FOLDER not in names and not all(n.lower().startswith(_STARTER_FILES) for n in names if n):
            raise VaultError(f"{self._remote} holds something other than a vault. Give the vault a remote of its own.")
        if scratch.git.run("ls-tree", "--name-only", commit, ".tinytalk"):
            raise VaultError(f"{self._remote} holds a .tinytalk folder. Remove it there with git rm -r --cached.")
        bridges = scratch.git.run("show", "--no-patch", f"--format=%(trailers:key={_BRIDGES})", commit).strip()
        trees = scratch.git.run("rev-parse", "--revs-only", f"{commit}^{{tree}}", f"{commit}^1^{{tree}}").split()
        return scratch.git.run("rev-parse", f"{commit}^1") if bridges and trees[:1] == trees[1:] else commit

    def _purge_here(self, scratch: ScratchRepo, theirs: str | None) -> bool:
        vault, stamp = self._vault, purge.stamp(self._vault)
        present = {memory.path for memory in vault.scan().memories.values()}
        own = apply.interrupted_order(vault)
        done = purge.purge_buried(vault, scratch, tombstones.in_commit(scratch.git, theirs) if theirs else ())
        if own:
            self._note("Finished a purge that had been interrupted.")
        copies = [copy for purged in done[bool(own) :] for copy in purged.copies]
        latest = {copy.path: copy for copy in copies if is_known(vault, copy.memory.owner)}
        for path, copy in latest.items():
            if path in present:
                self._note(f"Purged here too, as it was on another machine: {quoted(copy.text)}")
        if copies and present.isdisjoint(latest):
            self._note("What was purged on another machine is now gone from this one's history too.")
        for purged in done:
            self._note(*purged.findings())
        self.report = replace(self.report, purged=self.report.purged or purge.stamp(vault) != stamp)
        return purge.stamp(vault) != stamp

    def _without_the_purged(self, scratch: ScratchRepo, theirs: str) -> str:
        past, held_back = None, False
        for tombstone in dict.fromkeys(
            [*tombstones.on_disk(self._vault.root), *tombstones.in_commit(scratch.git, theirs)]
        ):
            past = past or PastVersions(scratch, {"theirs": theirs}, self._vault.defaults)
            if copies := past.buried(tombstone):
                edits = past.redactions(Redactor(copies, past.paths, past.lives), past.before(tombstone))
                theirs, past, held_back = rewrite_history(scratch, edits).tips["theirs"], None, True
        if held_back:
            self._note(f"A purged memory was kept from coming back. It stays in the history on {self._remote}.")
        return theirs

    def _take_in(self, head: str, theirs: str) -> str:
        if self._git.is_ancestor(theirs, head):
            return head
        target, notes = theirs, list[str]()
        if not self._git.is_ancestor(head, theirs):
            merge = Merge(self._vault, head, theirs)
            target, notes = merge.commit(), merge.notes
        files = checkout.move_to(self._vault, head, target)
        model_cache.drop(self._vault.cache)
        self._vault.scan()
        self._note(*notes)
        self.report = replace(self.report, received=self.report.received + self._count_known(files))
        return target

    def _count_known(self, files: Sequence[BlobChange]) -> int:
        blobs = {f.path: f.after or f.before or "" for f in files if not f.path.startswith(tombstones.FOLDER)}
        owned = {path for path in blobs if has_an_owner(path)}
        contents = self._git.blobs([blobs[path] for path in owned])
        return sum(p not in owned or is_known_file(self._vault, p, contents.get(blobs[p], b"")) for p in blobs)

    def _note(self, *notes: str) -> None:
        self.report = replace(self.report, notes=tuple(dict.fromkeys((*self.report.notes, *notes))))


def _left_behind(vault: VaultFolder) -> Iterator[str]:
    waiting = [path for path in vault.repository.changed() if not transcripts.id_of(path) or vault.manual]
    if waiting:
        plain = [path for path in waiting if not has_an_owner(path)]
        such = f", such as {excerpt(plain[0])}" if plain else ""
        yield f"Not committed, and so not sent: {counted(len(waiting), 'file')}{such}. git status lists them."
