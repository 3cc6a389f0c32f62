"""Where a purge rewrites history: git-filter-repo, run over a scratch repository."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from tinytalk.text import excerpt
from tinytalk.vault.git.repository import GitError
from tinytalk.vault.git.scratch_repo import ScratchRepo

_POINTS_ELSEWHERE = ("GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")


@dataclass(frozen=True)
class Redactions:
    """What is to change throughout a history."""

    files: Mapping[tuple[str, str], bytes | None]
    """By path and blob: the new content, or None to remove the file."""
    messages: Collection[str]
    """The commits and annotated tags that lose their message."""
    renames: Mapping[str, str]
    """Each new path by the old."""


@dataclass(frozen=True)
class Rewritten:
    tips: Mapping[str, str]
    """By the names that the scratch repository was told to look at."""
    commits: Mapping[str, str]
    """Each commit's new id, by its old one."""


def rewrite_history(scratch: ScratchRepo, edits: Redactions) -> Rewritten:
    """Rewrite the history that is being looked at. The vault's own refs stay where they are."""
    if not scratch.tips():
        return Rewritten({}, {})
    kept = {file: content for file, content in edits.files.items() if content is not None}
    stored = dict(zip(kept, scratch.git.store(list(kept.values())), strict=True))
    files = [[*file, stored.get(file)] for file in edits.files]
    orders = {"files": files, "messages": list(edits.messages), "renames": edits.renames}
    orders["object_format"] = scratch.git.object_format
    env = {name: value for name, value in os.environ.items() if name not in _POINTS_ELSEWHERE}
    # git-filter-repo keeps state in globals, prints, and exits, so it gets a process of its own.
    child = subprocess.run(
        [sys.executable, "-P", str(Path(__file__).with_name("filter_repo_child.py"))],
        input=json.dumps(orders).encode(),
        cwd=scratch.git.git_dir,
        env=env | {"GIT_DIR": "."},
        capture_output=True,
        check=False,
    )
    if child.returncode:
        cause = excerpt(child.stderr.decode(errors="replace")[-300:], 300)
        raise GitError(f"git-filter-repo could not rewrite the history: {cause}")
    records = scratch.git.git_dir / "filter-repo"
    commits = dict(line.partition(" ")[::2] for line in (records / "commit-map").read_text().splitlines()[1:])
    shutil.rmtree(records, ignore_errors=True)
    return Rewritten(scratch.tips(), commits)
