"""Taking a memory out of this machine's vault: its files, the index, every ref, and whatever git keeps beside them.

The order for it is written down first and struck out last, and every step can be repeated, so the next run can finish a
purge that was interrupted.
"""

import contextlib
import json
import os
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tinytalk.domain.memory import EVERYONE
from tinytalk.vault.files.defaults import Defaults
from tinytalk.vault.files.disk import read_if_there, remove_empty_folders, remove_tree, write_atomically
from tinytalk.vault.files.layout import CACHE, PURGE_UNDER_WAY
from tinytalk.vault.git import notes, stashes
from tinytalk.vault.git.repository import BY, Repository
from tinytalk.vault.purge import tombstones
from tinytalk.vault.purge.holdings import Holdings, IndexEntry, Redacted, Removal
from tinytalk.vault.purge.redact import Copy
from tinytalk.vault.purge.rewrite_history import Rewritten, rewrite_history
from tinytalk.vault.purge.tombstones import Tombstone
from tinytalk.vault.vault import VaultFolder

_STAMP = "tinytalk-purged"
_SPARED_IN_CACHE = (".gitignore", "dismissed")
_KEPT_BESIDE = (
    *("ORIG_HEAD", "FETCH_HEAD", "AUTO_MERGE", "REBASE_HEAD", "*_MSG", "*_EDITMSG", "rr-cache", "lost-found"),
    *("filter-repo", "sharedindex.*", "tinytalk-blobs-*", "objects/info/commit-graph*", "objects/pack/*.keep"),
    *("objects/pack/tmp_*", "objects/pack/.tmp-*", "objects/*/tmp_obj_*", ".*.tinytalk-tmp", "BISECT_LOG"),
)


@dataclass(frozen=True)
class PurgeOrder:
    tombstone: Tombstone
    copies: Sequence[Copy]
    outside: Sequence[Path] = ()
    """Files beyond the vault that the memory's links lead to, which the person has agreed to delete."""


def stamp(vault: VaultFolder) -> bytes | None:
    """Changes at each purge. Whatever was read from the vault before then may hold purged text."""
    return read_if_there(vault.repository.git_dir / _STAMP)


def is_under_way(vault: VaultFolder) -> bool:
    return (vault.repository.git_dir / PURGE_UNDER_WAY).exists()


def interrupted_order(vault: VaultFolder) -> PurgeOrder | None:
    with contextlib.suppress(OSError, ValueError):
        path, content, copies, outside = json.loads((vault.repository.git_dir / PURGE_UNDER_WAY).read_bytes())
        files = [Copy(name, text.encode("latin-1"), Defaults(owner, vault.wording)) for name, text, owner in copies]
        return PurgeOrder(Tombstone(path, content.encode("latin-1")), files, list(map(Path, outside)))
    return None


def carry_out(here: Holdings, order: PurgeOrder, removal: Removal) -> None:
    vault, git = here.vault, here.vault.repository
    rewritten = rewrite_history(here.scratch, removal.history)
    here.scratch.admit(list(rewritten.tips.values()))
    with git.working():
        # If another git has the index locked, this stops the purge before anything has changed.
        git.run("update-index", "--no-split-index", "--clear-resolve-undo", "--force-write-index")
        _write_down(git, order)
        write_atomically(vault.root / order.tombstone.path, order.tombstone.content)
        _clean_files(vault.root, removal.on_disk, removal.history.renames, order)
        _clean_index(git, removal.staged, removal.history.renames)
        _move_refs(here, removal, rewritten)
    finish(vault)


def commit_tombstones(vault: VaultFolder) -> None:
    if (head := vault.repository.resolve("HEAD")) and not vault.repository.detached():
        committed = {tombstone.path for tombstone in tombstones.in_commit(vault.repository, head)}
        if paths := [tombstone.path for tombstone in tombstones.on_disk(vault.root) if tombstone.path not in committed]:
            vault.repository.commit(paths, "Record a purge", {BY: EVERYONE})


def finish(vault: VaultFolder) -> None:
    """Drop all that nothing refers to any more."""
    git = vault.repository
    commit_tombstones(vault)
    vault.uncommitted.clear()
    with git.working():
        _drop_reflogs(git)
        for place in [place for pattern in _KEPT_BESIDE for place in git.git_dir.glob(pattern)]:
            remove_tree(place)
        git.run("repack", "-a", "-d", "-q")
        git.run("prune", "--expire=now")
    for place in list((vault.root / CACHE).glob("*")):
        # What lies behind a link to a folder may be anything. The link stays, so that the search goes through it.
        if place.name not in _SPARED_IN_CACHE and not place.is_symlink():
            remove_tree(place)
    write_atomically(git.git_dir / _STAMP, secrets.token_hex(8).encode())
    (git.git_dir / PURGE_UNDER_WAY).unlink(missing_ok=True)
    vault.scan()


def _write_down(git: Repository, order: PurgeOrder) -> None:
    copies = [[copy.path, copy.content.decode("latin-1"), copy.defaults.owner] for copy in dict.fromkeys(order.copies)]
    written = [order.tombstone.path, order.tombstone.content.decode("latin-1"), copies, list(map(str, order.outside))]
    write_atomically(git.git_dir / PURGE_UNDER_WAY, json.dumps(written).encode())


def _clean_files(root: Path, files: Sequence[Redacted], renames: Mapping[str, str], order: PurgeOrder) -> None:
    # Names go first: once a conversation is cleaned, nothing shows that its name was telling.
    for old, new in renames.items():
        with contextlib.suppress(FileNotFoundError):
            (root / old).replace(root / new)
    for file in files:
        if file.after is None:
            (root / file.path).unlink(missing_ok=True)
            remove_empty_folders(root, file.path)
        else:
            write_atomically(root / renames.get(file.path, file.path), file.after)
    for target in order.outside:
        if read_if_there(target) in {copy.content for copy in order.copies}:
            target.unlink()


def _clean_index(git: Repository, staged: Mapping[IndexEntry, Redacted], renames: Mapping[str, str]) -> None:
    kept = {entry: file.after for entry, file in staged.items() if file.after is not None}
    blobs = dict(zip(kept, git.store(list(kept.values())), strict=True))
    orders = [f"0 {e.blob} {e.stage}\t{e.path}\0" for e in staged if e not in blobs or e.path in renames]
    orders += [f"{e.mode} {blob} {e.stage}\t{renames.get(e.path, e.path)}\0" for e, blob in blobs.items()]
    git.run("update-index", "-z", "--index-info", stdin=os.fsencode("".join(orders)))


def _move_refs(here: Holdings, removal: Removal, rewritten: Rewritten) -> None:
    git, orders = here.vault.repository, []
    # Notes go first: once the branches have moved, nothing tells which new commit an old one became.
    for ref, attached in removal.notes.items():
        moved = {rewritten.commits.get(name, name): note.after or b"" for name, note in attached.items()}
        notes.replace_notes(git, ref, moved)
    wanted = []
    for stash in here.stashes:
        subject = "(subject purged)" if stash.commit in removal.history.messages else stash.subject
        wanted.append(replace(stash, commit=rewritten.tips[f"stash {stash.commit}"], subject=subject))
    stashes.replace_stashes(git, wanted)
    for name, old in here.refs.items():
        if (new := rewritten.tips[name]) != old:
            # Rewritten, a remote's branch would claim something about the remote that is not so.
            remote = name.startswith("refs/remotes/")
            orders.append(f"delete {name} {old}\n" if remote else f"update {name} {new} {old}\n")
    git.run("update-ref", "--no-deref", "--stdin", stdin=os.fsencode("".join(orders)), env=git.identity)
    git.forget_dangling_heads()


def _drop_reflogs(git: Repository) -> None:
    """All but the list of stashes."""
    for log in git.git_dir.glob("logs/**/*"):
        if log.is_file() and log != git.git_dir / "logs" / stashes.REF:
            log.unlink()
    if (tables := git.git_dir / "reftable").is_dir():
        for ref in [ref for ref in git.run("reflog", "list").split("\n") if ref and ref != stashes.REF]:
            if git.resolve(ref):
                git.run("reflog", "expire", "--expire=all", "--expire-unreachable=all", ref)
            elif ref != "HEAD":
                # The log of a ref that is gone cannot be named, but it goes when the ref is deleted again.
                git.run("update-ref", "--no-deref", ref, "HEAD", env=git.identity)
                git.run("update-ref", "--no-deref", "-d", ref, env=git.identity)
        git.run("update-ref", "--stdin", stdin=b"delete ORIG_HEAD\ndelete AUTO_MERGE\ndelete REBASE_HEAD\n")
        # A table is never edited. An entry is gone only when all are merged into one, and the others deleted.
        git.run("pack-refs", "--all")
        in_use = {"tables.list", *(tables / "tables.list").read_text().split()}
        for table in [table for table in tables.iterdir() if table.name not in in_use and table.suffix != ".lock"]:
            table.unlink()
