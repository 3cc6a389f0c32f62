"""Putting changes on disk and into git, and clearing up after a kill. The caller holds the vault's lock."""

import contextlib
import time
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from tinytalk.domain.memory import knows_of
from tinytalk.text import counted, excerpt
from tinytalk.vault import create, model_cache
from tinytalk.vault.files import manifest, transcripts
from tinytalk.vault.files.change_in_flight import ChangeInFlight
from tinytalk.vault.files.disk import TEMPORARY, VaultError, linked_folder
from tinytalk.vault.files.edits import Edits
from tinytalk.vault.files.layout import CACHE, REMEMBERED, SOUL, is_kept
from tinytalk.vault.files.reader import Reader
from tinytalk.vault.files.rewrite import Rewrite, carry_out
from tinytalk.vault.git.repository import BY, CHANGE, ON_NO_BRANCH, GitError, Repository

_LONGEST_WRITE_S = 60


@dataclass(frozen=True)
class Uncommitted:
    subject: str
    user: str
    rewrites: tuple[Rewrite, ...]
    head: str | None
    """The last commit before it."""
    change: str | None


class Writer:
    def __init__(self, repository: Repository, reader: Reader) -> None:
        self._root, self._git, self._reader = repository.root, repository, reader
        self._in_flight = repository.git_dir / "tinytalk-change"
        self._swept = False
        self.uncommitted: list[Uncommitted] = []

    def write(
        self, subject: str, rewrites: Sequence[Rewrite], trailers: Mapping[str, str], fresh: Set[str]
    ) -> str | None:
        """Returns why the commit has to wait, if it has."""
        if not self._reader.manual and self._git.obstacle() == ON_NO_BRANCH:
            raise VaultError(f"Nothing was changed: {ON_NO_BRANCH}, then try again.")
        change = ChangeInFlight(subject, {BY: self._reader.user, **trailers}, rewrites)
        model_cache.drop(self._root / CACHE)
        try:
            carry_out(self._root, rewrites, lambda: change.write(self._in_flight) if len(rewrites) > 1 else None)
        except VaultError:
            self._strike_record()
            raise
        problem = self._commit_change(change)
        paths = [rewrite.path for rewrite in rewrites]
        self._reader.scan(paths, fresh)
        if not problem:
            self._reader.touched.difference_update(paths)
        return problem

    def finish_interrupted(self) -> list[str]:
        """Finish a change of several files that a kill cut short. Returns what its owner must be told."""
        if not self._in_flight.exists():
            return []
        change = ChangeInFlight.read(self._in_flight)
        self._swept = False
        self._sweep()
        if (edited := change.finish(self._root)) is None:
            self._strike_record()
            return []
        problem = self._commit_change(change)
        self._reader.scan()
        told = [f"Finished a change that had been interrupted ({excerpt(change.subject)})."]
        told += [f"{excerpt(path, 200)} has been edited since, so it was left out of that." for path in edited]
        told += [f"It is not yet committed: {problem}."] if problem else []
        return told if change.trailers[BY] == self._reader.user else []

    def take_up_hand_edits(self) -> list[str]:
        """Commit what was changed outside TinyTalk or could not be committed before. Returns warnings."""
        if not self._reader.touched:
            return []
        try:
            if (why := self._git.obstacle()) and not (self._reader.manual and why == ON_NO_BRANCH):
                raise GitError(f"{why}.")
            self._sweep()
            warnings = self._finish_replacements()
            create.start_history(self._git, manual=self._reader.manual)
            # What the user has staged is theirs to commit.
            changed = self._git.changed(*REMEMBERED, SOUL, manifest.FILE)
            paths = self._within_reach(
                [path for path, status in changed.items() if status[0] in " ?" and is_kept(path)]
            )
            if paths:
                model_cache.drop(self._root / CACHE)
            if self._reader.manual:
                self._show_in_diff([path for path in paths if changed[path] == "??"])
            elif paths:
                self._git.commit(paths, self._subject_for(paths), {})
                taken = set(paths)
                self.uncommitted[:] = [u for u in self.uncommitted if taken.isdisjoint(r.path for r in u.rewrites)]
            self._reader.touched.clear()
            return warnings
        except VaultError as error:
            return [f"Changes are not yet committed: {error}"]

    def commit_conversations(self, subject: str) -> str | None:
        changed = self._git.changed(transcripts.FOLDER)
        return self._commit([p for p, status in changed.items() if status[0] in " ?" and transcripts.id_of(p)], subject)

    def _commit_change(self, change: ChangeInFlight) -> str | None:
        paths = [rewrite.path for rewrite in change.rewrites]
        problem = self._commit(paths, change.subject, change.trailers)
        self._strike_record()
        if behind := [r.path for r in change.rewrites if not r.of_a_link and (self._root / r.path).is_symlink()]:
            problem = problem or f"{behind[0]} is a link, and git keeps only where it points"
        if problem or self._reader.manual:
            head = None
            with contextlib.suppress(GitError):
                head = self._git.resolve("HEAD")
            user, name = change.trailers[BY], change.trailers.get(CHANGE)
            self.uncommitted.append(Uncommitted(change.subject, user, tuple(change.rewrites), head, name))
        return problem

    def _commit(self, paths: Sequence[str], subject: str, trailers: Mapping[str, str] | None = None) -> str | None:
        reached, ignored = self._within_reach(paths), set[str]()
        try:
            if reached and self._reader.manual:
                ignored = self._git.ignored(reached)
                self._show_in_diff([p for p in reached if p not in ignored and (self._root / p).exists()])
            elif reached:
                ignored = self._git.commit(reached, subject, trailers or {}, unless_ignored=True)
        except GitError as error:
            return str(error)
        if beyond := set(paths).difference(reached):
            return f"{linked_folder(self._root, min(beyond))} is a link to another folder, which git does not follow"
        return f"git is set to ignore {min(ignored)}" if ignored else None

    def _within_reach(self, paths: Sequence[str]) -> list[str]:
        one_of_each_folder = {path.rpartition("/")[0]: path for path in paths}
        linked = {folder for folder, path in one_of_each_folder.items() if linked_folder(self._root, path)}
        return [path for path in paths if path.rpartition("/")[0] not in linked]

    def _strike_record(self) -> None:
        with contextlib.suppress(OSError):
            self._in_flight.unlink()

    def _show_in_diff(self, paths: Sequence[str]) -> None:
        if paths:
            self._git.show_in_diff(paths)

    def _subject_for(self, paths: Sequence[str]) -> str:
        if len(self.uncommitted) == 1 and {r.path for r in self.uncommitted[0].rewrites} == set(paths):
            return self.uncommitted[0].subject
        what = paths[0] if len(paths) == 1 else counted(len(paths), "file")
        return f"Save waiting changes to {what}" if self.uncommitted else f"Take up edits to {what}"

    def _sweep(self) -> None:
        """Remove what killed writes have left. A conversation is written without the lock, so it is given time."""
        if self._swept:
            return
        self._swept, pattern = True, f".*{TEMPORARY}"
        staged = (file for folder in REMEMBERED for file in self._root.glob(f"{folder}/**/{pattern}"))
        for leftover in (*staged, *self._git.git_dir.glob(pattern)):
            with contextlib.suppress(OSError):
                leftover.unlink()
        for leftover in self._root.glob(f"{transcripts.FOLDER}/**/{pattern}"):
            with contextlib.suppress(OSError):
                if time.time() - leftover.stat().st_mtime > _LONGEST_WRITE_S:
                    leftover.unlink()

    def _finish_replacements(self) -> list[str]:
        """Do step 3 of each replacement that lacks it."""
        unfinished = list(Edits(self._root, self._reader.defaults, self._reader.scan()).unfinished_replacements())
        if unfinished:
            carry_out(self._root, [mark for _, _, mark in unfinished])
            self._reader.scan()
        return [
            f"{old.path}: now marked superseded, since {new.id} supersedes it."
            for old, new, _ in unfinished
            if knows_of(self._reader.user, old.owner)
        ]
