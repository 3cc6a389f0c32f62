"""The vault's git repository.

Commits are built with git's plumbing, so they hold the named paths and nothing that the user has staged, and
neither hooks nor a signing rule come into it.
"""

import contextlib
import json
import os
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tinytalk.text import excerpt
from tinytalk.vault.files.disk import LinkTo, VaultError

REVIEWED = "refs/tags/reviewed"
BY = "By"
"""The trailer that says for whom TinyTalk made a commit."""
CHANGE = "Change"
"""The trailer that is the same on all the commits of one change."""
RENAMES = "Renames"
"""The trailer of a commit in which each deleted file goes on as the added one whose name has the same ending."""

_SETTINGS = (f"core.hooksPath={os.devnull}", "core.safecrlf=false", "core.quotePath=false", "log.showSignature=false")
_UNFINISHED = {
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
}
_ORPHAN_PATIENCE_S = 5
_WORTH_PACKING = 500
_FEW_PATHS = 20
LINK_MODE = "120000"
_LOCKS = ("*.lock", "packed-refs.new", "refs/**/*.lock", "logs/**/*.lock", "reftable/*.lock", "objects/*.lock")
_FROM_STDIN = ("--pathspec-from-file=-", "--pathspec-file-nul")
ON_NO_BRANCH = "the vault is on no branch, because an old commit is checked out; go back with git switch"


class GitError(VaultError):
    """Git could not do it. The message is the cause."""


@dataclass(frozen=True)
class BlobChange:
    """One file in one commit. A blob is None on the side where the file does not exist."""

    path: str
    before: str | None
    after: str | None
    was_link: bool = False
    is_link: bool = False

    def sides(self, contents: Mapping[str, bytes]) -> tuple[bytes | None, bytes | None]:
        """What it held before and after, out of `contents` by blob."""
        before, after = contents.get(self.before or ""), contents.get(self.after or "")
        return LinkTo(before) if before and self.was_link else before, LinkTo(
            after
        ) if after and self.is_link else after


@dataclass(frozen=True)
class Commit:
    sha: str
    time: int
    subject: str
    trailers: Mapping[str, str]
    files: tuple[BlobChange, ...]


@dataclass(frozen=True)
class _Level:
    """How a commit left things: on a branch, with nothing staged. It holds while git's files keep this stamp."""

    commit: str
    tree: str
    stamp: object


class Repository:
    def __init__(self, root: Path, author: str) -> None:
        try:
            import git
        except ImportError:
            raise GitError(
                "git is not installed, and TinyTalk keeps memories in it. Install it (apt install git, "
                "brew install git, or from git-scm.com), then start again."
            ) from None
        self.root, self.author, self._git = root, author, git.Git(root)
        self.git_dir = root / ".git"
        # Started from another repository's hook or alias, these would point git away from the vault.
        ours = {"GIT_DIR": self.git_dir, "GIT_WORK_TREE": root, "GIT_INDEX_FILE": self.git_dir / "index"}
        self._env = {name: str(value) for name, value in ours.items() if name in os.environ}
        self._env |= {"GIT_LITERAL_PATHSPECS": "1", "GIT_OPTIONAL_LOCKS": "0"}
        if self.git_dir.is_file():
            self.git_dir = Path(self.run("rev-parse", "--absolute-git-dir"))
        self._busy_file = self.git_dir / "tinytalk-busy"
        self._level: _Level | None = None

    def run_bytes(
        self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None, allow: Sequence[int] = (0,)
    ) -> bytes:
        import git

        command = [git.Git.GIT_PYTHON_GIT_EXECUTABLE or "git", *(w for s in _SETTINGS for w in ("-c", s)), *arguments]
        try:
            with tempfile.TemporaryFile() as feed:
                feed.write(stdin)
                feed.seek(0)
                status, output, errors = self._git.execute(
                    command,
                    istream=feed,
                    env=self._env | dict(env or {}),
                    with_exceptions=False,
                    with_extended_output=True,
                    stdout_as_string=False,
                    strip_newline_in_stdout=False,
                )
        except (OSError, git.GitCommandNotFound) as error:
            raise GitError(f"git could not be run: {error}") from None
        if status not in allow:
            raise GitError(_cause(errors) or f"git {arguments[0]} ended with status {status}")
        return bytes(output)

    def run(
        self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None, allow: Sequence[int] = (0,)
    ) -> str:
        output = self.run_bytes(*arguments, stdin=stdin, env=env, allow=allow)
        return output.decode(errors="surrogateescape").removesuffix("\n")

    def resolve(self, name: str) -> str | None:
        return self.run("rev-parse", "--quiet", "--verify", f"{name}^{{commit}}", allow=(0, 1)) or None

    def unfinished(self) -> str | None:
        """The merge or the like that the user is in the middle of."""
        return next((what for name, what in _UNFINISHED.items() if (self.git_dir / name).exists()), None)

    def detached(self) -> bool:
        """Whether a commit made now would be on no branch."""
        with contextlib.suppress(OSError):
            # With reftable this file is only a placeholder.
            if b".invalid" not in (head := (self.git_dir / "HEAD").read_bytes()):
                return not head.startswith(b"ref:")
        return not self._still_level() and not self.run("symbolic-ref", "--quiet", "HEAD", allow=(0, 1))

    def obstacle(self) -> str | None:
        """Why nothing can be committed for now."""
        if what := self.unfinished():
            return f"a git {what} is unfinished in the vault"
        return ON_NO_BRANCH if self.detached() else None

    def is_ancestor(self, older: str, newer: str) -> bool:
        # A purge takes the older commit away altogether.
        with contextlib.suppress(GitError):
            self.run("merge-base", "--is-ancestor", older, newer)
            return True
        return False

    def differences(self, old: str, new: str, *places: str) -> list[BlobChange]:
        """The files that differ between two trees or commits."""
        return _changes(self.run("diff-tree", "-r", "-z", "--no-renames", old, new, "--", *places).split("\0"))

    def changed(self, *places: str) -> dict[str, str]:
        """Paths that differ from the last commit, with git's two status letters: staged, then not staged."""
        listing = self.run("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--", *places)
        return {entry[3:]: entry[:2] for entry in listing.split("\0") if entry}

    def ignored(self, paths: Sequence[str]) -> set[str]:
        env = {"GIT_LITERAL_PATHSPECS": "0"}
        listing = self.run("check-ignore", "--no-index", "-z", "--stdin", stdin=_listed(paths), env=env, allow=(0, 1))
        return set(listing.split("\0")) - {""}

    def show_in_diff(self, paths: Sequence[str]) -> None:
        """Make plain `git diff` show new files, without staging them."""
        with self.working(paths):
            self.run("add", "--intent-to-add", *_FROM_STDIN, stdin=_listed(paths))

    def tree_with(self, base: str | None, paths: Sequence[str]) -> str:
        """The tree of a commit, with these paths as they now are on disk."""
        with tempfile.TemporaryDirectory() as folder:
            env = {"GIT_INDEX_FILE": str(Path(folder) / "index")}
            self.run("-c", "core.splitIndex=false", "read-tree", base or "--empty", env=env)
            self._take(paths, env)
            return self.run("write-tree", "--missing-ok", env=env)

    def commit_tree(self, tree: str, parents: Sequence[str], subject: str, trailers: Mapping[str, str]) -> str:
        message = "\n".join([excerpt(subject, 100), "", *(f"{k}: {excerpt(v, 200)}" for k, v in trailers.items())])
        lineage = [word for parent in parents for word in ("-p", parent)]
        stdin = (message.strip() + "\n").encode()
        return self.run("commit-tree", "--no-gpg-sign", *lineage, tree, stdin=stdin, env=self.identity)

    def commit(
        self, paths: Sequence[str], subject: str, trailers: Mapping[str, str], *, unless_ignored: bool = False
    ) -> set[str]:
        """Commit these paths as they are on disk. Returns those left out as ignored. The caller holds the lock."""
        if why := self.obstacle():
            raise GitError(why)
        with self.working(paths):
            if self._commit_on_the_last(paths, subject, trailers):
                return set()
            ignored = self.ignored(paths) if unless_ignored else set()
            if wanted := [path for path in paths if path not in ignored]:
                self._commit_with_care(wanted, subject, trailers)
            return ignored

    @contextlib.contextmanager
    def working(self, paths: Sequence[str] = ()) -> Iterator[None]:
        """Leave word that git is at work for TinyTalk, so that its locks can be told from the user's after a kill."""
        try:
            self._busy_file.write_text(json.dumps(list(paths)))
        except OSError as error:
            raise GitError(f"cannot write in {self.git_dir}: {error.strerror}") from None
        try:
            yield
        except Exception:
            self._busy_file.unlink(missing_ok=True)
            raise
        self._busy_file.unlink(missing_ok=True)

    def recover(self) -> None:
        """Clear up after a TinyTalk that was killed while git was at work. The caller holds the vault's lock."""
        if not self._busy_file.exists() or not self._git_has_left():
            return
        with contextlib.suppress(OSError, GitError, ValueError):
            since = self._busy_file.stat().st_mtime_ns
            for lock in [lock for pattern in _LOCKS for lock in self.git_dir.glob(pattern)]:
                if lock.stat().st_mtime_ns >= since:
                    lock.unlink()
            self._unstage(json.loads(self._busy_file.read_text()))
        with contextlib.suppress(OSError):
            self._busy_file.unlink()

    def forget_dangling_heads(self) -> None:
        """A clone's `origin/HEAD` names a branch of the remote, and git complains of it once that is gone."""
        for remote in self.run("remote").split():
            name = f"refs/remotes/{remote}/HEAD"
            if self.run("symbolic-ref", "--quiet", name, allow=(0, 1)) and not self.resolve(name):
                self.run("symbolic-ref", "--delete", name)

    def log(self, *arguments: str) -> list[Commit]:
        """`git log`, newest first, with the blobs that each commit changed."""
        if not self.resolve("HEAD"):
            return []
        layout = "--format=%x00%x00%H%x00%at%x00 %s%x00 %(trailers:only,unfold)"
        listing = self.run(
            "log", layout, "--raw", "--root", "--no-abbrev", "--no-renames", "--no-color", "-z", *arguments
        )
        return [_commit(record.strip("\0")) for record in listing.split("\0\0") if record.strip("\0")]

    def blobs(self, names: Sequence[str]) -> dict[str, bytes]:
        """The contents of objects, by the names given. One that is missing is left out."""
        output = self.run_bytes("cat-file", "--batch", stdin="".join(f"{name}\n" for name in names).encode())
        found, at = {}, 0
        for name in names:
            end = output.index(b"\n", at)
            size, at = output[at:end].rpartition(b" ")[2], end + 1
            if size.isdigit():
                found[name], at = output[at : at + int(size)], at + int(size) + 1
        return found

    def in_batches(self, blobs: Iterable[str], at_once: int = 500) -> Iterator[tuple[str, bytes]]:
        """Contents by name, without holding all of them at once."""
        names = sorted(blobs)
        for at in range(0, len(names), at_once):
            yield from self.blobs(names[at : at + at_once]).items()

    def store(self, contents: Sequence[bytes]) -> list[str]:
        """Write blobs, byte for byte."""
        with tempfile.TemporaryDirectory(prefix="tinytalk-blobs-", dir=self.git_dir) as folder:
            files = [Path(folder) / str(number) for number in range(len(contents))]
            for file, content in zip(files, contents, strict=True):
                file.write_bytes(content)
            listing = b"".join(os.fsencode(file) + b"\n" for file in files)
            return self.run("hash-object", "-w", "--no-filters", "--stdin-paths", stdin=listing).split()

    @cached_property
    def object_format(self) -> str:
        return self.run("rev-parse", "--show-object-format")

    @cached_property
    def identity(self) -> dict[str, str]:
        """What git needs to be told about the author, on a machine where it has been told nothing."""
        known = self.run("config", "--get-regexp", r"^user\.(name|email)$", ".", allow=(0, 1))
        name = "".join(c for c in self.author if c.isalnum() or c == " ").strip() or "TinyTalk"
        return {
            f"GIT_{role}_{part.upper()}": value
            for part, value in (("name", name), ("email", "tinytalk@localhost"))
            for role in ("AUTHOR", "COMMITTER")
            if f"user.{part} " not in known and not os.environ.get(f"GIT_{role}_{part.upper()}")
        }

    def _commit_with_care(self, paths: Sequence[str], subject: str, trailers: Mapping[str, str]) -> None:
        # The real index goes first: if another git has it locked, nothing has happened yet.
        self._take(paths, {})
        try:
            lineage = self.run("rev-parse", "--revs-only", "HEAD", "HEAD^{tree}").split()
            head = lineage[0] if lineage else None
            staged = head and self._staged_tree(head, paths)
            tree = staged or self.tree_with(head, paths)
            if [tree] != lineage[1:]:
                head = self._advance(tree, lineage[:1], subject, trailers)
        except GitError:
            with contextlib.suppress(GitError):
                self._unstage(paths)
            raise
        self._level = _Level(head, tree, self._stamp()) if head and staged else None
        # Left loose, so many objects would set off a slow clean-up at the user's own next git command.
        if len(paths) >= _WORTH_PACKING:
            with contextlib.suppress(GitError):
                self.run("repack", "-d", "--quiet", "--window=0")

    def _commit_on_the_last(self, paths: Sequence[str], subject: str, trailers: Mapping[str, str]) -> bool:
        """While no other git has been here, there is nothing to ask. At any surprise this gives up, and says so."""
        level, self._level = self._still_level(), None
        if level is None or len(paths) > _FEW_PATHS:
            return False
        with contextlib.suppress(GitError):
            # Unlike the plumbing, `add` refuses a path that is ignored.
            self.run("add", *_FROM_STDIN, stdin=_listed(paths))
            if (tree := self.run("write-tree", "--missing-ok")) != level.tree:
                self._level = _Level(self._advance(tree, [level.commit], subject, trailers), tree, self._stamp())
        return self._level is not None

    def _advance(self, tree: str, parents: Sequence[str], subject: str, trailers: Mapping[str, str]) -> str:
        """Git refuses if the branch is no longer at the parent."""
        made = self.commit_tree(tree, parents, subject, trailers)
        self.run("update-ref", "-m", "tinytalk", "HEAD", made, *parents, env=self.identity)
        return made

    def _still_level(self) -> _Level | None:
        return self._level if self._level and self._level.stamp == self._stamp() else None

    def _stamp(self) -> object:
        stamps = []
        for name in ("index", "HEAD", "reftable/tables.list"):
            with contextlib.suppress(OSError):
                found = (self.git_dir / name).stat()
                stamps.append((name, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns))
        return stamps

    def _staged_tree(self, head: str, paths: Sequence[str]) -> str | None:
        """The real index as a tree, unless the user has staged something too. It saves building a second index."""
        with contextlib.suppress(GitError):
            tree = self.run("write-tree", "--missing-ok")
            if set(self.run("diff-tree", "-r", "-z", "--name-only", head, tree).split("\0")) <= {*paths, ""}:
                return tree
        return None

    def _take(self, paths: Sequence[str], env: Mapping[str, str]) -> None:
        self.run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=_listed(paths), env=env)

    def _unstage(self, paths: Sequence[str]) -> None:
        if paths:
            self.run("reset", "--quiet", *_FROM_STDIN, stdin=_listed(paths))

    def _git_has_left(self) -> bool:
        import psutil

        here, give_up = str(self.root.resolve()), time.monotonic() + _ORPHAN_PATIENCE_S
        while time.monotonic() < give_up:
            gits = (p for p in psutil.process_iter(["name"]) if p.info["name"] in ("git", "git.exe"))
            with contextlib.suppress(psutil.NoSuchProcess):
                if not any(p.as_dict(["cwd"])["cwd"] == here for p in gits):
                    return True
            time.sleep(0.05)
        return False


def _listed(paths: Sequence[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def _cause(errors: str) -> str:
    lines = [line.removeprefix("fatal: ").removeprefix("error: ") for line in errors.splitlines() if line.strip()]
    if lines and ".lock': File exists" in errors:
        lock = errors.partition(".lock': File exists")[0].rpartition("'")[2] + ".lock"
        return f"another git is at work, or a stopped one left {lock}; if none is running, delete that file"
    return excerpt(" ".join(line for line in lines if not line.startswith(("hint:", "warning:"))), 400)


def _changes(raw: Sequence[str]) -> list[BlobChange]:
    files = []
    for entry, path in zip(raw[::2], raw[1::2], strict=False):
        old_mode, new_mode, *blobs, _ = entry.split()
        before, after = (blob if blob.strip("0") else None for blob in blobs)
        files.append(BlobChange(path, before, after, old_mode.endswith(LINK_MODE), new_mode == LINK_MODE))
    return files


def _commit(record: str) -> Commit:
    sha, when, subject, trailers, *raw = record.split("\0")
    named = dict(line.partition(": ")[::2] for line in trailers.strip().splitlines())
    return Commit(sha, int(when), subject[1:], named, tuple(_changes(raw)))
