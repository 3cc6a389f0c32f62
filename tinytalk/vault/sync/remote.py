"""The other end of a sync."""

import contextlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tinytalk.text import excerpt, quoted
from tinytalk.vault.files.disk import VaultError
from tinytalk.vault.git.repository import GitError, Repository
from tinytalk.vault.git.scratch_repo import ScratchRepo

_CHOSEN, _AGREED = "tinytalk.remote", "tinytalk.agreed"
_HEADS = "refs/heads/"
_URL = re.compile(r"[a-z][a-z0-9+.-]*://|[^/\\:-][^/\\:]+:", re.I)
_PASSWORD = re.compile(r"(?<=://)[^/@\s]+@")
_BOILERPLATE = "Could not read from remote repository"
"""What git adds after the real cause, whatever that was."""
_LONGEST = 4000
_OBJECT_FORMATS = {40: "sha1", 64: "sha256"}
_FETCH = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules")
_PUSH = ("--quiet", "--no-follow-tags", "--no-signed", "--recurse-submodules=no")
_GIVE_UP = {"GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": "60"}
_NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS_REQUIRE": "force",
    "SSH_ASKPASS": "false",
}
_SSH_NO_PROMPTS = "-o BatchMode=yes -o ConnectTimeout=30 -o ServerAliveInterval=20"


class RemoteError(VaultError):
    """The remote could not be reached, or refused."""


@dataclass(frozen=True)
class Tip:
    branch: str
    commit: str | None
    """None while the remote has no such branch."""


class Remote:
    def __init__(self, repository: Repository, given: str | None, *, interactive: bool) -> None:
        self._git, self._interactive = repository, interactive
        self._local = repository.run("symbolic-ref", "--quiet", "HEAD", allow=(0, 1)).removeprefix(_HEADS)
        if not self._local:
            raise VaultError(f"The vault {repository.root} is on no branch. Run git switch there, then sync again.")
        self._names = repository.run("remote").split()
        given = given.strip() if given and given.strip() else self._usual()
        self._name = given if given in self._names else None
        self._url = self._push_url = _address(given) if self._name is None else self._url_of(given)
        self._name = self._name or next((name for name in self._names if self._url_of(name) == self._url), None)
        if self._name:
            self._push_url = self._url_of(self._name, "--push")

    def __str__(self) -> str:
        return excerpt(_PASSWORD.sub("", self._url), 200)

    def fetch(self, scratch: ScratchRepo) -> Tip:
        """Bring the remote's branch into the scratch repository. The vault's own repository takes in nothing."""
        tip = self.look(scratch)
        if tip.commit and not scratch.git.resolve(tip.commit):
            self._ask("fetch", *_FETCH, "--", self._url, _HEADS + tip.branch, scratch=scratch)
        return tip

    def look(self, scratch: ScratchRepo) -> Tip:
        listing = self._ask("ls-remote", "--symref", "--", self._url, "HEAD", f"{_HEADS}*")
        rows = [line.partition("\t")[::2] for line in listing.split("\n")]
        heads = {ref.removeprefix(_HEADS): sha for sha, ref in rows if ref.startswith(_HEADS) and " " not in sha}
        default = [target.removeprefix(f"ref: {_HEADS}") for target, ref in rows if ref == "HEAD"]
        tracked = self._setting(f"branch.{self._local}.remote") == self._name
        upstream = [self._setting(f"branch.{self._local}.merge").removeprefix(_HEADS)] if tracked else []
        choices = [*upstream, *default, self._local, *(heads if len(heads) == 1 else ())]
        branch = next((name for name in choices if name in heads), None) or self._awaited_branch(scratch)
        if heads and (theirs := _OBJECT_FORMATS.get(len(next(iter(heads.values()))))) != self._git.object_format:
            raise RemoteError(f"Cannot sync with {self}: it names its objects by {theirs}. {self._other_format()}")
        return Tip(branch, heads.get(branch))

    def push(self, scratch: ScratchRepo, commit: str, branch: str) -> None:
        self._ask("push", *_PUSH, "--", self._push_url, f"{commit}:{_HEADS}{branch}", scratch=scratch)

    def remember(self) -> None:
        if self._name is None:
            choices = ("origin", *(f"sync{number}" for number in range(1, len(self._names) + 2)))
            self._name = next(name for name in choices if name not in self._names)
            self._git.run("remote", "add", "--", self._name, self._url)
        if self._setting(_CHOSEN) != self._name:
            self._git.run("config", "--", _CHOSEN, self._name)

    def track(self, tip: Tip) -> None:
        """Tell plain git where the remote stands, unless that is a history which this vault must not hold."""
        ref = f"refs/remotes/{self._name}/{tip.branch}"
        if not (tip.commit and self._git.resolve(tip.commit)):
            self._git.run("update-ref", "-d", ref)
            self._git.forget_dangling_heads()
            return
        self._git.run("update-ref", ref, tip.commit, env=self._git.identity)
        if not self._setting(f"branch.{self._local}.remote"):
            self._git.run("config", "--", f"branch.{self._local}.merge", _HEADS + tip.branch)
            self._git.run("config", "--", f"branch.{self._local}.remote", self._name or "")

    def agreed(self) -> set[str]:
        """The kinds of file that the user has agreed to send to this address."""
        lines = self._git.run("config", "--get-all", _AGREED, allow=(0, 1)).split("\n")
        return {kind for kind, _, url in (line.partition(" ") for line in lines) if url == self._push_url}

    def agree(self, kinds: Iterable[str]) -> None:
        for kind in kinds:
            self._git.run("config", "--add", _AGREED, f"{kind} {self._push_url}")

    def _usual(self) -> str:
        settings = (self._setting(_CHOSEN), self._setting(f"branch.{self._local}.remote"), "origin")
        for name in (*settings, *(self._names if len(self._names) == 1 else ())):
            if name in self._names:
                return name
        raise VaultError("There is no remote to sync with yet. Give its name, URL or path once: tinytalk sync REMOTE.")

    def _awaited_branch(self, scratch: ScratchRepo) -> str:
        """The branch that an empty remote's HEAD names, which is the one that a clone will check out.

        Only a clone is told of it.
        """
        probe = scratch.folder / "probe"
        with contextlib.suppress(VaultError):
            options = ("--quiet", "--bare", "--template=", "--no-local", "--single-branch")
            clone = ("-c", f"init.defaultBranch={self._local}", "clone", *options, "--", self._url, str(probe))
            self._git.run(*clone, env=self._environment())
            return self._git.run(f"--git-dir={probe}", "symbolic-ref", "HEAD").removeprefix(_HEADS)
        return self._local

    def _url_of(self, name: str, *options: str) -> str:
        return self._git.run("remote", "get-url", *options, "--", name)

    def _setting(self, name: str) -> str:
        return self._git.run("config", "--get", name, allow=(0, 1))

    def _environment(self) -> dict[str, str]:
        env = {name: value for name, value in _GIVE_UP.items() if name not in os.environ}
        if self._interactive:
            return env
        ssh = os.environ.get("GIT_SSH_COMMAND") or self._setting("core.sshCommand")
        ssh = ssh or ("" if os.environ.get("GIT_SSH") else "ssh")
        # Other programs in ssh's place do not know its options.
        if re.match(r"(?:\S*[/\\])?ssh(?:\.exe)?(?:\s|$)", ssh):
            env["GIT_SSH_COMMAND"] = f"{ssh} {_SSH_NO_PROMPTS}"
        return env | _NO_PROMPTS

    def _ask(self, action: str, *arguments: str, scratch: ScratchRepo | None = None) -> str:
        env = self._environment() | ({"GIT_OBJECT_DIRECTORY": str(scratch.objects)} if scratch else {})
        try:
            return self._git.run("-c", "fetch.writeCommitGraph=false", action, *arguments, env=env)
        except GitError as error:
            cause = _PASSWORD.sub("", str(error)).partition(_BOILERPLATE)[0].rstrip(". ") or "it gave no answer"
            failure = "push to" if action == "push" else "read"
            raise RemoteError(f"Cannot {failure} {self}: {cause}. {self._next_step(cause)}") from None

    def _other_format(self) -> str:
        ours = self._git.object_format
        return f"The vault uses {ours}, and git cannot mix the two. Use a remote made with --object-format={ours}."

    def _next_step(self, cause: str) -> str:
        # Older gits stumble over the length of the id that an empty remote announces itself with.
        if "hash algorithm" in cause or ("capabilities^{}" in cause and self._git.object_format != "sha1"):
            return self._other_format()
        if "checked out branch" in cause:
            return "Sync both vaults with a bare repository instead (git init --bare)."
        if "not appear to be a git repository" in cause:
            return "Check the path, or make a repository there with git init --bare."
        if not self._interactive and re.search("prompts disabled|Permission denied|Authentication|Host key", cause):
            return "If it needs a password, run tinytalk sync in a terminal, or set up a key or a credential helper."
        return "Check the address and the connection, then sync again."


def _address(given: str) -> str:
    """A URL as it is. A path is made absolute, since git runs in the vault and would take "-x" for an option."""
    if len(given) > _LONGEST or not given.isprintable():
        raise VaultError(f"{quoted(given)} cannot be a remote: give a name, URL or path on one line.")
    with contextlib.suppress(OSError, RuntimeError):
        if (path := Path(given).expanduser()).exists():
            return str(path.resolve())
    if _URL.match(given):
        return given
    raise VaultError(
        f"{quoted(given)} is not a remote of this vault, a URL or a folder. To make one, run git init --bare FOLDER."
    )
