"""The list of stashes, which git keeps as a reflog: in a file, or in a reftable."""

from collections.abc import Sequence
from dataclasses import dataclass

from tinytalk.vault.git.repository import Repository

REF = "refs/stash"
_SPACER = "tinytalk: between the old stashes and the new"


@dataclass(frozen=True)
class Stash:
    commit: str
    date: str
    subject: str


def read_stashes(git: Repository) -> list[Stash]:
    """Oldest first."""
    if not git.resolve(REF):
        return []
    listing = git.run("log", "--walk-reflogs", "-z", "--date=raw", "--format=%H%n%gd%n%gs", REF, "--")
    rows = (record.split("\n", 2) for record in listing.split("\0") if record)
    stashes = [Stash(commit, when.partition("{")[2].rstrip("}"), subject) for commit, when, subject in rows]
    return stashes[::-1] or [Stash(git.run("rev-parse", REF), "now", "stash")]


def replace_stashes(git: Repository, wanted: Sequence[Stash]) -> None:
    """The new list goes on top before the old one is dropped, so that a kill loses no stash."""
    distinct = list({stash.commit: stash for stash in wanted if stash.subject != _SPACER}.values())
    if distinct == read_stashes(git):
        return
    # In a reftable an entry keeps naming the one that was before it, and would keep that commit alive.
    for stash in (Stash(f"{distinct[0].commit}^", "now", _SPACER), *distinct):
        env = git.identity | ({} if stash.date == "now" else {"GIT_COMMITTER_DATE": stash.date})
        git.run("update-ref", "--create-reflog", "-m", stash.subject or "stash", REF, stash.commit, env=env)
    for number in reversed(range(len(distinct), len(read_stashes(git)))):
        git.run("reflog", "delete", "--rewrite", f"{REF}@{{{number}}}")
