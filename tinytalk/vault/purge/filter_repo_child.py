"""The child process that runs git-filter-repo in a scratch repository. Its orders come as JSON on standard input.

No commit is pruned, so every clone that makes the same edits arrives at the same commits, and they can still be merged.
"""

import json
import os
import re
import sys
from typing import Any

_SUBJECT = b"(subject purged)\n"
_TRAILERS_KEPT = (b"By: ", b"Change: ", b"Undoes: ", b"Founds: ", b"Renames: ")
_OPTIONS = ("--force", "--quiet", "--partial", "--prune-empty=never", "--prune-degenerate=never")


def _main() -> None:
    import git_filter_repo as filtering  # type: ignore[import-untyped]

    orders = json.load(sys.stdin)
    files = {(os.fsencode(path), blob.encode()): new for path, blob, new in orders["files"]}
    messages = {sha.encode() for sha in orders["messages"]}

    renames = {os.fsencode(old): os.fsencode(new) for old, new in orders["renames"].items()}
    blobs: dict[int, bytes] = {}

    def note(blob: Any, _: object) -> None:
        blobs[blob.id] = blob.original_id

    def reword(made: Any, _: object) -> None:
        if made.original_id in messages:
            trailers = b"".join(
                line + b"\n" for line in made.message.splitlines()[1:] if line.startswith(_TRAILERS_KEPT)
            )
            made.message = _SUBJECT + (b"\n" + trailers if trailers else b"")

    def edited(change: Any) -> Any:
        file = (change.filename, blobs.get(change.blob_id, change.blob_id))
        if file not in files:
            return change
        if files[file] is None:
            return filtering.FileChange(b"D", change.filename)
        return filtering.FileChange(b"M", change.filename, files[file].encode(), change.mode)

    def edit(commit: Any, _: object) -> None:
        reword(commit, _)
        changes = {}
        # Where a commit gave the file the name that it now loses, the file that it added is the one to keep.
        for change in sorted(map(edited, commit.file_changes), key=lambda change: change.type != b"D"):
            change.filename = renames.get(change.filename, change.filename)
            changes[change.filename] = change
        commit.file_changes = list(changes.values())

    options = filtering.FilteringOptions.parse_args(list(_OPTIONS))
    # git-filter-repo 2.47 takes only 40 digits for an id. Given a blob callback it numbers the blobs instead.
    long_ids = orders["object_format"] != "sha1"
    run = filtering.RepoFilter(
        options, commit_callback=edit, tag_callback=reword, blob_callback=note if long_ids else None
    )
    if long_ids:
        run._hash_re = re.compile(rb"(\b[0-9a-f]{7,64}\b)")
    run.run()


if __name__ == "__main__":
    _main()
