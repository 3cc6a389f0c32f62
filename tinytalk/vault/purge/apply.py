"""Taking a memory out of this machine's vault: its files, the index, every ref, and whatever git keeps beside them.

The tombstone is written first and committed last, so a purge that was interrupted can be finished from it.
"""

import os
import secrets
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from tinytalk.domain.memory import EVERYONE
from tinytalk.vault.files.disk import VaultError, read_if_there, remove_empty_folders, remove_tree, write_atomically
from tinytalk.vault.files.layout import CACHE
from tinytalk.vault.files.memory_file import id_of
from tinytalk.vault.git.repository import BY
from tinytalk.vault.git.scratch_repo import ScratchRepo
from tinytalk.vault.purge import tombstones
from tinytalk.vault.purge.find import Survey
from tinytalk.vault.purge.redact import Copy, Scrubber
from tinytalk.vault.purge.rewrite_history import Redactions, rewrite_history
from tinytalk.vault.purge.tombstones import Tombstone
from tinytalk.vault.vault import Vault

_STAMP, _UNDER_WAY = "tinytalk-purged", "tinytalk-purging"
_STASH_LOG = "logs/refs/stash"
_LARGEST_SEARCHED = 256_000_000
_KEPT_BESIDE = (
    *("ORIG_HEAD", "FETCH_HEAD", "AUTO_MERGE", "REBASE_HEAD", "*_MSG", "*_EDITMSG", "rr-cache", "lost-found"),
    *("filter-repo", "sharedindex.*", "tinytalk-blobs-*", "objects/info/commit-graph*", "objects/pack/*.keep"),
    *("objects/pack/tmp_*", "objects/pack/.tmp-*", "objects/*/tmp_obj_*"),
)


def stamp(vault: Vault) -> bytes | None:
    """Changes at each purge. Whatever was read from the vault before then may hold purged text."""
    return read_if_there(vault.repository.git_dir / _STAMP)


def is_under_way(vault: Vault) -> bool:
    return (vault.repository.git_dir / _UNDER_WAY).exists()


class Erasure:
    """The vault as it stands. The caller holds its lock, and makes a new one of these after `erase`."""

    def __init__(self, vault: Vault, scratch: ScratchRepo) -> None:
        self._vault, self._scratch, self._git = vault, scratch, vault.repository
        self._stashes = (read_if_there(self._git.git_dir / _STASH_LOG) or b"").splitlines()
        self._tips = self._all_tips()
        self.survey = Survey(scratch, self._tips, vault.default_owner)
        listing = self._git.run("ls-files", "--stage", "-z").split("\0")
        self._index = [(*entry.partition("\t")[0].split(), entry.partition("\t")[2]) for entry in listing if entry]

    def loose(self) -> list[Copy]:
        """The memories' files as they are staged, and then as they are on disk."""
        staged = [(path, blob) for _, blob, _, path in self._index if id_of(path) is not None]
        contents = dict(self._scratch.git.in_batches({blob for _, blob in staged}))
        files = [(path, contents[blob]) for path, blob in staged if contents.get(blob)]
        files += self.files(memories_only=True)
        return [Copy(path, content, self._vault.default_owner) for path, content in files]

    def files(self, *, memories_only: bool = False) -> Iterator[tuple[str, bytes]]:
        vault = self._vault
        # The vault follows links to folders where a walk does not.
        paths = {memory.path for memory in vault.scan().memories.values()}
        paths |= {vault.transcripts.file(i).relative_to(vault.root).as_posix() for i in vault.transcripts.stamps()}
        for folder, folders, names in os.walk(vault.root):
            folders[:] = [name for name in folders if name not in (".git", CACHE)]
            files = (Path(folder, name) for name in names if name != ".git")
            paths |= {file.relative_to(vault.root).as_posix() for file in files if not file.is_symlink()}
        for path in sorted(path for path in paths if not memories_only or id_of(path) is not None):
            file = vault.root / path
            try:
                if file.is_file() and file.stat().st_size <= _LARGEST_SEARCHED:
                    yield path, file.read_bytes()
            except OSError as error:
                raise VaultError(f"Cannot search {file}: {error.strerror}. Check its permissions.") from None

    def knows_of(self, tombstone: Tombstone) -> bool:
        return bool(self._git.blobs([f"HEAD:{tombstone.path}"]))

    def erase(self, tombstone: Tombstone, copies: Sequence[Copy]) -> None:
        if self._git.run("worktree", "list", "--porcelain").count("\nworktree "):
            raise VaultError("The vault has another git worktree, which would keep a copy. Remove it, then try again.")
        scrubber, known = Scrubber(copies), self.knows_of(tombstone)
        edits = self.survey.edits(scrubber, self.survey.before(tombstone))
        tips = rewrite_history(self._scratch, edits).tips
        self._scratch.admit(list(tips.values()))
        # What has been written since the purge was committed is new, even if it says the same.
        staged = [e for e in self._index if not known or (e[3], e[1]) in edits.files]
        with self._git.working():
            # If another git has the index locked, this stops the purge before anything has changed.
            self._git.run("update-index", "--no-split-index", "--clear-resolve-undo", "--force-write-index")
            (self._git.git_dir / _UNDER_WAY).touch()
            write_atomically(self._vault.root / tombstone.path, tombstone.content)
            self._clean_files(scrubber, {path for *_, path in staged} if known else None)
            self._clean_index(scrubber, staged)
            self._move_refs(tips, edits)
        finish(self._vault)

    def _all_tips(self) -> dict[str, str]:
        layout = "--format=%(refname) %(objectname) %(objecttype)%(*objecttype) %(symref)"
        rows = (line.split(" ") for line in self._git.run("for-each-ref", layout).split("\n") if line)
        tips = {ref: sha for ref, sha, kind, target in rows if kind.endswith("commit") and not target}
        if not self._git.run("symbolic-ref", "--quiet", "HEAD", allow=(0, 1)):
            tips["HEAD"] = self._git.run("rev-parse", "HEAD")
        return tips | {f"stash {n}": line.split()[1].decode() for n, line in enumerate(self._stashes)}

    def _clean_files(self, scrubber: Scrubber, only: set[str] | None) -> None:
        cleaned = ((path, content, scrubber.clean(path, content)) for path, content in self.files())
        changes = {path: new for path, old, new in cleaned if new != old and (only is None or path in only)}
        # The memory goes last: until then it is what a second attempt works from.
        for path, content in sorted(changes.items(), key=lambda change: change[1] is None):
            file = self._vault.root / path
            if content is not None:
                write_atomically(file, content)
                continue
            file.unlink()
            remove_empty_folders(self._vault.root, path)

    def _clean_index(self, scrubber: Scrubber, entries: Sequence[tuple[str, ...]]) -> None:
        by_blob: dict[str, list[tuple[str, ...]]] = {}
        for entry in entries:
            by_blob.setdefault(entry[1], []).append(entry)
        orders = []
        for blob, content in self._scratch.git.in_batches(by_blob):
            for mode, _, stage, path in by_blob[blob]:
                cleaned = scrubber.clean(path, content)
                if cleaned is None:
                    orders.append(f"0 {blob} {stage}\t{path}\0")
                elif cleaned != content:
                    orders.append(f"{mode} {self._git.store([cleaned])[0]} {stage}\t{path}\0")
        self._git.run("update-index", "-z", "--index-info", stdin=os.fsencode("".join(orders)))

    def _move_refs(self, tips: Mapping[str, str], edits: Redactions) -> None:
        orders = []
        for name, old in self._tips.items():
            if tips[name] != old and not name.startswith("stash "):
                # Rewritten, a remote's branch would claim something about the remote that is not so.
                remote = name.startswith("refs/remotes/")
                orders.append(f"delete {name} {old}\n" if remote else f"update {name} {tips[name]} {old}\n")
        self._git.run("update-ref", "--no-deref", "--stdin", stdin=os.fsencode("".join(orders)), env=self._git.identity)
        self._git.forget_dangling_heads()
        lines, previous = [], b""
        for number, line in enumerate(self._stashes):
            _, stashed, rest = line.split(b" ", 2)
            new = tips[f"stash {number}"].encode()
            rest = rest.partition(b"\t")[0] + b"\t(subject purged)" if stashed.decode() in edits.messages else rest
            lines.append(b" ".join([previous or b"0" * len(new), new, rest]) + b"\n")
            previous = new
        if lines:
            write_atomically(self._git.git_dir / _STASH_LOG, b"".join(lines))


def commit_tombstones(vault: Vault) -> None:
    if head := vault.repository.resolve("HEAD"):
        committed = {tombstone.path for tombstone in tombstones.in_commit(vault.repository, head)}
        if paths := [tombstone.path for tombstone in tombstones.on_disk(vault.root) if tombstone.path not in committed]:
            vault.repository.commit(paths, "Record a purge", {BY: EVERYONE})


def finish(vault: Vault) -> None:
    """Drop all that nothing refers to any more. It needs to know nothing of the memory, so it can be repeated."""
    git = vault.repository
    commit_tombstones(vault)
    vault.uncommitted.clear()
    for log in git.git_dir.glob("logs/**/*"):
        if log.is_file() and log != git.git_dir / _STASH_LOG:
            log.unlink()
    for place in [place for pattern in _KEPT_BESIDE for place in git.git_dir.glob(pattern)]:
        remove_tree(place)
    git.run("repack", "-a", "-d", "-q")
    git.run("prune", "--expire=now")
    for place in list((vault.root / CACHE).glob("*")):
        if place.name != ".gitignore":
            remove_tree(place)
    write_atomically(git.git_dir / _STAMP, secrets.token_hex(8).encode())
    (git.git_dir / _UNDER_WAY).unlink(missing_ok=True)
    vault.scan()
