"""What `git notes` has attached to commits."""

import os
from collections.abc import Mapping

from tinytalk.vault.git.repository import Repository

PREFIX = "refs/notes/"


def read_notes(git: Repository, ref: str) -> dict[str, bytes]:
    """By the object that each is attached to."""
    rows = (row.partition("\t") for row in git.run("ls-tree", "-r", "-z", ref).split("\0") if row)
    blobs = {path.replace("/", ""): about.split()[2] for about, _, path in rows}
    contents = dict(git.in_batches(set(blobs.values())))
    return {name: contents[blob] for name, blob in blobs.items() if blob in contents}


def replace_notes(git: Repository, ref: str, notes: Mapping[str, bytes]) -> None:
    """The notes' own history is not kept."""
    blobs = zip(notes, git.store(list(notes.values())), strict=True)
    tree = git.run("mktree", "-z", stdin=os.fsencode("".join(f"100644 blob {blob}\t{name}\0" for name, blob in blobs)))
    git.run("update-ref", ref, git.commit_tree(tree, [], "Notes", {}), env=git.identity)
