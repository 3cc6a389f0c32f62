"""Finding a memory everywhere in a history, and working out the edits that remove it."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from tinytalk.vault.create import FOUNDING
from tinytalk.vault.files.memory_file import id_of
from tinytalk.vault.git.repository import Commit
from tinytalk.vault.git.scratch_repo import ScratchRepo
from tinytalk.vault.history.versions import extended
from tinytalk.vault.purge.redact import Copy, Scrubber
from tinytalk.vault.purge.rewrite_history import Redactions
from tinytalk.vault.purge.tombstones import Tombstone, fingerprint

_COMMIT_NAMED = re.compile(r"\b([0-9a-f]{7})[0-9a-f]{0,57}\b")

Lives = Mapping[str, Sequence[Copy]]
"""By path, every version of a memory's file, oldest first and under its former names too."""


class Survey:
    def __init__(self, scratch: ScratchRepo, tips: Mapping[str, str], default_owner: str) -> None:
        self._scratch, self._default_owner = scratch, default_owner
        self.commits = scratch.look_at(tips)

    @cached_property
    def lives(self) -> Lives:
        return self._lives(self.commits)

    def before(self, tombstone: Tombstone) -> list[Commit]:
        """The commits made without knowing of a purge. What was said after it is new, and stays."""
        knowing = self._scratch.git.blobs(list({f"{commit.sha}:{tombstone.path}" for commit in self.commits}))
        return [commit for commit in self.commits if f"{commit.sha}:{tombstone.path}" not in knowing]

    def buried(self, tombstone: Tombstone, loose: Sequence[Copy] = ()) -> list[Copy]:
        """Every version of what the tombstone stands for, in this history and among these files outside it."""
        wanted = tombstone.fingerprints
        if wanted.isdisjoint(self._fingerprints) and wanted.isdisjoint(map(fingerprint, loose)):
            return []
        found: list[Copy] = []
        for life in with_loose(self._lives(self.before(tombstone)), loose).values():
            owners = {copy.memory.owner for copy in life if fingerprint(copy) in wanted}
            found += [copy for copy in life if owners and copy.memory.owner in owners]
        return found

    def edits(self, scrubber: Scrubber, commits: Sequence[Commit]) -> Redactions:
        paths = defaultdict(set)
        for file in (file for commit in commits for file in commit.files if file.after):
            paths[file.after or ""].add(file.path)
        files = {
            (path, blob): cleaned
            for blob, content in self._scratch.git.in_batches(paths)
            for path in paths[blob]
            if (cleaned := scrubber.clean(path, content)) != content
        }
        return Redactions(files, self._telling_messages(scrubber, commits, files))

    def _telling_messages(
        self, scrubber: Scrubber, commits: Sequence[Commit], files: Collection[tuple[str, str]]
    ) -> list[str]:
        about_it, about_others = set[str](), set[str]()
        for commit in commits:
            for file in commit.files:
                if id_of(file.path) is not None and FOUNDING not in commit.trailers:
                    edited = (file.path, file.before) in files or (file.path, file.after) in files
                    (about_it if edited else about_others).add(commit.sha)
        spared = {commit.sha for commit in self.commits} - {commit.sha for commit in commits}
        telling: dict[str, str] = {}
        for sha, message in self._scratch.messages().items():
            # Another memory's subject may well share a word with this one.
            told = scrubber.names(message) or (scrubber.quotes if sha in about_others else scrubber.echoes)(message)
            # A stash and a revert repeat the subject of the commit that they name.
            repeated = any(named in telling for named in _COMMIT_NAMED.findall(message))
            if sha not in spared and (sha in about_it or told or repeated):
                telling[sha[:7]] = telling[sha] = sha
        return sorted(set(telling.values()))

    @cached_property
    def _contents(self) -> dict[str, bytes]:
        blobs = {f.after for commit in self.commits for f in commit.files if f.after and id_of(f.path) is not None}
        return dict(self._scratch.git.in_batches(blobs))

    @cached_property
    def _fingerprints(self) -> set[bytes]:
        return {fingerprint(copy) for life in self.lives.values() for copy in life}

    def _lives(self, commits: Sequence[Commit]) -> Lives:
        return {
            path: [Copy(v.path, self._contents[v.blob], self._default_owner) for v in life if v.blob in self._contents]
            for path, life in extended({}, commits).items()
        }


def with_loose(lives: Lives, loose: Sequence[Copy]) -> Lives:
    joined = dict(lives)
    for copy in loose:
        life = joined.get(copy.path, ())
        if copy not in life[-1:]:
            joined[copy.path] = [*life, copy]
    return joined
