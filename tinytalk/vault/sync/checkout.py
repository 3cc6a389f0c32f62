"""Moving the vault to another commit, so that a kill at any moment leaves a vault that works.

Files go first, each by a rename, and the branch last. What a kill leaves between them is taken for hand edits, which
agree with the remote and so merge with it the next time. In the other order, old files would undo the remote's changes.
"""

import os
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from tinytalk.text import excerpt
from tinytalk.vault.files.disk import VaultError, remove_empty_folders, remove_tree
from tinytalk.vault.files.layout import CACHE
from tinytalk.vault.git.repository import BlobChange
from tinytalk.vault.vault import VaultFolder


def move_to(vault: VaultFolder, head: str, target: str) -> list[BlobChange]:
    """Returns the files that changed. The caller holds the vault's lock."""
    git, files = vault.repository, vault.repository.differences(head, target)
    _refuse_to_overwrite(vault, head, files)
    paths, folder = [file.path for file in files], vault.root / CACHE / "incoming"
    remove_tree(folder)
    folder.mkdir(parents=True)
    try:
        with git.working(paths):
            # If another git has the index locked, this stops the sync before anything has changed.
            git.run("update-index", "--force-write-index")
            own_index = {"GIT_INDEX_FILE": str(folder / "index")}
            git.run("-c", "core.splitIndex=false", "read-tree", target, env=own_index)
            arriving = _listed([file.path for file in files if file.after])
            git.run("checkout-index", f"--prefix={folder}/files/", "-z", "--stdin", stdin=arriving, env=own_index)
            first = _making_room(files)
            # New values come before old ones are retired, so that a key is never left with none.
            for file in sorted(files, key=lambda f: (f.path not in first, not f.after, bool(f.before))):
                _put_in_place(vault.root, folder / "files", file)
            if paths:
                exact = ("--pathspec-from-file=-", "--pathspec-file-nul")
                git.run("reset", "--quiet", *exact, target, stdin=_listed(paths))
            git.run("update-ref", "-m", "tinytalk sync", "HEAD", target, head, env=git.identity)
    finally:
        remove_tree(folder)
    return files


def _refuse_to_overwrite(vault: VaultFolder, head: str, files: Sequence[BlobChange]) -> None:
    git, wanted = vault.repository, {file.path: file for file in files}
    for path in wanted:
        folders = [folder for folder in PurePosixPath(path).parents[:-1] if str(folder) not in wanted]
        if any((vault.root / folder).is_symlink() or (vault.root / folder).is_file() for folder in folders):
            raise VaultError(f"The remote has {excerpt(path)}, whose folder is a link or a file here. Rename that.")
    staged = [path for path, status in git.changed().items() if path in wanted and status[0] not in " ?"]
    on_disk = git.tree_with(head, [path for path in wanted if not (vault.root / path).is_dir()])
    edited = [f.path for f in git.differences(head, on_disk) if f.path in wanted and f.after != wanted[f.path].after]
    if in_the_way := sorted({*staged, *edited}):
        more = f" and {len(in_the_way) - 1:,} more" if len(in_the_way) > 1 else ""
        raise VaultError(
            f"The remote has changed {excerpt(in_the_way[0])}{more}, where there are uncommitted changes here. "
            "Commit those with git, then sync again."
        )


def _making_room(files: Sequence[BlobChange]) -> set[str]:
    """Deleted files that are in an arriving one's way: as its folder, inside it, or where letter case is ignored."""
    arriving = {PurePosixPath(file.path.casefold()) for file in files if file.after}
    needed = arriving | {folder for path in arriving for folder in path.parents}
    deleted = {file.path: PurePosixPath(file.path.casefold()) for file in files if not file.after}
    return {name for name, path in deleted.items() if path in needed or not arriving.isdisjoint(path.parents)}


def _put_in_place(root: Path, ready: Path, file: BlobChange) -> None:
    place = root / file.path
    if file.after:
        place.parent.mkdir(parents=True, exist_ok=True)
        if not (ready / file.path).is_dir() or (ready / file.path).is_symlink():
            (ready / file.path).replace(place)
    elif place.is_symlink() or place.is_file():
        place.unlink()
        remove_empty_folders(root, file.path)


def _listed(paths: Sequence[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)
