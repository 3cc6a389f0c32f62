"""Finding a memory everywhere in a history, and working out the edits that remove it."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

from tinytalk.vault.create import FOUNDING
from tinytalk.vault.files import transcripts
from tinytalk.vault.files.defaults import Defaults
from tinytalk.vault.files.disk import LinkTo
from tinytalk.vault.files.memory_file import id_of
from tinytalk.vault.git.repository import BY, Commit
from tinytalk.vault.git.scratch_repo import ScratchRepo
from tinytalk.vault.history.versions import Version, extended
from tinytalk.vault.purge.redact import Copy, Redactor, messages_in
from tinytalk.vault.purge.rewrite_history import Redactions
from tinytalk.vault.purge.tombstones import Tombstone, fingerprint

_SUBJECT_COMPARED = 20
_COMMIT_NAMED = re.compile(r"\b([0-9a-f]{7})[0-9a-f]{0,57}\b")

Lives = Mapping[str, Sequence[Copy]]
"""By path, every version of a memory's file, oldest first and under its former names too."""


class PastVersions:
    def __init__(self, scratch: ScratchRepo, tips: Mapping[str, str], defaults: Defaults) -> None:
        self._scratch, self._defaults = scratch, defaults
        self.commits = scratch.look_at(tips)
        self.paths = {file.path for commit in self.commits for file in commit.files}

    @cached_property
    def lives(self) -> Lives:
        return self._lives(self.commits)

    @cached_property
    def links(self) -> dict[str, str]:
        """Where each memory that was ever a link last pointed."""
        files = (f for commit in self.commits for f in commit.files if f.is_link and f.after in self._contents)
        return {file.path: os.fsdecode(self._contents[file.after or ""]) for file in files}

    def before(self, tombstone: Tombstone) -> list[Commit]:
        """The commits made without knowing of a purge. What was said after it is new, and stays."""
        knowing = self._scratch.git.blobs(list({f"{commit.sha}:{tombstone.path}" for commit in self.commits}))
        return [commit for commit in self.commits if f"{commit.sha}:{tombstone.path}" not in knowing]

    def buried(self, tombstone: Tombstone, loose: Sequence[Copy] = ()) -> list[Copy]:
        """Every version of what the tombstone stands for, in this history and among these files outside it."""
        wanted = tombstone.fingerprints
        said = self.messages(self.before(tombstone), tombstone.conversations) if tombstone.conversations else ()
        found = [copy for copy in said if fingerprint(copy) in wanted]
        if wanted.isdisjoint(self._fingerprints) and wanted.isdisjoint(map(fingerprint, loose)):
            return found
        for life in with_loose(self._lives(self.before(tombstone)), loose).values():
            owners = {copy.memory.owner for copy in life if fingerprint(copy) in wanted}
            found += [copy for copy in life if owners and copy.memory.owner in owners]
        return found

    def messages(self, commits: Sequence[Commit], paths: Collection[str]) -> list[Copy]:
        """What was ever said in these conversations."""
        wanted = set(map(transcripts.without_words, paths))
        files = (f for commit in commits for f in commit.files if transcripts.without_words(f.path) in wanted)
        blobs = {file.after: file.path for file in files if file.after}
        versions = ((blobs[blob], content) for blob, content in self._scratch.git.in_batches(blobs))
        return list(dict.fromkeys(copy for file in versions for copy in messages_in(*file, self._defaults)))

    def versions(self, commits: Sequence[Commit] | None = None, under: str = "") -> Iterator[tuple[str, str, bytes]]:
        """The path, blob and content of every file."""
        places = defaultdict(set)
        for commit in self.commits if commits is None else commits:
            for file in (file for file in commit.files if file.after and file.path.startswith(under)):
                places[file.after or ""].add((file.path, file.is_link))
        for blob, content in self._scratch.git.in_batches(places):
            yield from ((path, blob, LinkTo(content) if link else content) for path, link in places[blob])

    def redactions(self, redactor: Redactor, commits: Sequence[Commit]) -> Redactions:
        redactor.find_renames((path, content) for path, _, content in self.versions(commits, transcripts.FOLDER))
        cleaned = ((path, blob, old, redactor.clean(path, old)) for path, blob, old in self.versions(commits))
        files = {(path, blob): new for path, blob, old, new in cleaned if new != old}
        return Redactions(files, self._telling_messages(redactor, commits, files), dict(redactor.renames))

    def _telling_messages(
        self, redactor: Redactor, commits: Sequence[Commit], files: Collection[tuple[str, str]]
    ) -> list[str]:
        about_it, about_others = _by_what_they_change(commits, redactor, files)
        by_us = {commit.sha for commit in commits if BY in commit.trailers}
        open_to_it = about_it | {commit.sha for commit in commits if redactor.concerns(commit.trailers.get(BY))}
        spared = {commit.sha for commit in (*self.commits, *commits)} - open_to_it
        telling, openings = list[str](), dict[str, str]()
        for sha, message in self._scratch.messages().items():
            # TinyTalk's subject for another memory has that memory's words, which may well overlap with this one's.
            told = (
                redactor.echoes(message) if sha not in about_others else sha not in by_us and redactor.quotes(message)
            )
            # A stash and a revert repeat the subject of the commit that they name.
            repeated = any(openings[named] in message for named in _COMMIT_NAMED.findall(message) if named in openings)
            prose = message.partition(f"\n\n{BY}: ")[0]
            hints = sha in about_it and (redactor.shares_a_word(prose) or redactor.echoes(prose))
            if sha not in spared and any((hints, told, repeated, redactor.mentions.are_in(message))):
                telling.append(sha)
                openings[sha[:7]] = message.partition("\n")[0][:_SUBJECT_COMPARED]
        return sorted(telling)

    @cached_property
    def _contents(self) -> dict[str, bytes]:
        blobs = {f.after for commit in self.commits for f in commit.files if f.after and id_of(f.path) is not None}
        return dict(self._scratch.git.in_batches(blobs))

    @cached_property
    def _fingerprints(self) -> set[bytes]:
        return {fingerprint(copy) for life in self.lives.values() for copy in life}

    def _lives(self, commits: Sequence[Commit]) -> Lives:
        return {
            path: [copy for version in life for copy in self._copies(version)] or [Copy(path, b"", self._defaults)]
            for path, life in extended({}, commits).items()
        }

    def _copies(self, version: Version) -> Iterator[Copy]:
        content = self._contents.get(version.blob or "")
        if content is not None and not version.link:
            yield Copy(version.path, content, self._defaults)
        elif content is not None:
            # The words are in the file that it leads to, which may have a history here too.
            target = posixpath.normpath(posixpath.join(posixpath.dirname(version.path), os.fsdecode(content)))
            blobs = [f.after for c in self.commits for f in c.files if f.path == target and f.after and not f.is_link]
            for behind in self._scratch.git.blobs(blobs).values():
                yield from (Copy(path, behind, self._defaults) for path in (target, version.path))


def _by_what_they_change(
    commits: Sequence[Commit], redactor: Redactor, files: Collection[tuple[str, str]]
) -> tuple[set[str], set[str]]:
    """The commits that change the purged memory, and those that change another."""
    about_it, about_others = set[str](), set[str]()
    for commit in (commit for commit in commits if FOUNDING not in commit.trailers):
        for file in (file for file in commit.files if id_of(file.path) is not None):
            edited = (file.path, file.before) in files or (file.path, file.after) in files
            # A subject that is cut short may end in half a link.
            its_own = edited and (file.path in redactor.paths or commit.subject.endswith("…"))
            (about_it if its_own else about_others).add(commit.sha)
    return about_it, about_others


def with_loose(lives: Lives, loose: Sequence[Copy]) -> Lives:
    joined = dict(lives)
    for copy in loose:
        life = joined.get(copy.path, ())
        if copy not in life[-1:]:
            joined[copy.path] = [*life, copy]
    return joined
