"""Merging two histories file by file. It makes commits and touches no file, so no merge is ever left unfinished."""

import os
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

import tomlkit

from tinytalk import places
from tinytalk.domain.memory import EVERYONE
from tinytalk.domain.pages import Pages
from tinytalk.text import excerpt, quoted
from tinytalk.vault.files import front_matter, manifest, memory_file, page_file, transcripts
from tinytalk.vault.files.copies import as_copy, aside_from
from tinytalk.vault.files.front_matter import UnreadableError
from tinytalk.vault.files.layout import SOUL, has_an_owner
from tinytalk.vault.git.repository import BY, BlobChange, GitError
from tinytalk.vault.history.versions import is_known, is_known_file
from tinytalk.vault.sync import reconcile
from tinytalk.vault.vault import VaultFolder

_PLAIN = "100644"
_Entries = dict[str, tuple[str, str]]
"""By path, the mode and the blob."""


class Merge:
    def __init__(self, vault: VaultFolder, ours: str, theirs: str) -> None:
        self._vault, self._git, self._parents = vault, vault.repository, (ours, theirs)
        self._base = self._git.run("merge-base", ours, theirs, allow=(0, 1)) or self._git.run("mktree")
        self._written: dict[str, bytes] = {}
        self._defaults = vault.defaults
        self.notes: list[str] = []

    def commit(self) -> str:
        """A merge of what merges by itself, then a commit of the rest, where `git log -p` shows it."""
        ours, theirs = ({f.path: f for f in self._git.differences(self._base, tip)} for tip in self._parents)
        entries, incoming = map(self._entries, self._parents)
        disputed = [path for path in theirs if path in ours and ours[path].after != theirs[path].after]
        for path, file in theirs.items():
            if file.after is None:
                entries.pop(path, None)
            elif path not in ours:
                entries[path] = incoming[path]
        subject = "Merge the changes from another machine"
        merged = self._git.commit_tree(self._tree(entries), self._parents, subject, {BY: EVERYONE})

        mine, others = set(ours), set(theirs)
        for path in sorted(disputed, key=lambda path: path != manifest.FILE):
            aside = self._resolve(ours[path], theirs[path].after)
            mine |= aside
            others |= aside
        self._keep_linked_pages(entries, ours, theirs)
        if manifest.FILE in disputed:
            self._keep_owners(entries, mine - others)
        if any(map(memory_file.id_of, mine)) and any(map(memory_file.id_of, others)):
            self._question(entries, mine, others)
        blobs = self._git.store(list(self._written.values()))
        resolved = {p: (entries.get(p, (_PLAIN,))[0], blob) for p, blob in zip(self._written, blobs, strict=True)}
        if entries | resolved == entries:
            return merged
        subject = "Reconcile what was changed on two machines"
        return self._git.commit_tree(self._tree(entries | resolved), [merged], subject, {BY: EVERYONE})

    def _reconciled(self, path: str, base: bytes | None, mine: bytes, other: bytes) -> reconcile.Reconciled:
        """Each kind of file is merged in its own way."""
        if memory_file.id_of(path) is not None:
            return reconcile.reconcile(path, base, mine, other, self._defaults)
        if page_file.id_of(path):
            outcome = reconcile.one_page(path, base, mine, other, self._defaults)
            if base is None and outcome.aside is None:
                self._note(path, mine, "was made on both machines, and is now one page.")
            return outcome
        if path == manifest.FILE:
            return reconcile.Reconciled(self._manifest(base or b"", mine, other))
        together = self._by_lines(path, base, mine, other)
        return reconcile.Reconciled(mine, other) if together is None else reconcile.Reconciled(together)

    def _resolve(self, ours: BlobChange, their_blob: str | None) -> set[str]:
        """Returns the path of the file that was set aside, if one was."""
        path, blobs = ours.path, (ours.before, ours.after, their_blob)
        contents = self._git.blobs([blob for blob in blobs if blob])
        base, mine, other = (contents.get(blob or "") for blob in blobs)
        if mine is None or other is None:
            kept = mine or other or b""
            # A change of status or pin is no reason to bring back what was forgotten.
            if memory_file.id_of(path) is None or reconcile.text_of(kept) != reconcile.text_of(base or b""):
                self._written[path] = kept
                self._note(path, kept, "was deleted on one machine and edited on the other, so the edit is kept.")
            return set()
        outcome = self._reconciled(path, base, mine, other)
        self._written[path] = outcome.content
        if outcome.aside is None:
            return set()
        aside = aside_from(path, other)
        self._written[aside] = outcome.aside
        if path == SOUL:
            self.notes.append(f"Not settled: {SOUL} was edited on both machines. The other one is now {aside}.")
        elif is_known_file(self._vault, path, other):
            self._note(
                path, mine, f"was changed on both machines, so both are kept. The other is {excerpt(aside, 200)}."
            )
        return {aside}

    def _keep_linked_pages(self, entries: _Entries, *sides: Mapping[str, BlobChange]) -> None:
        """A page that went with its last memory on one machine comes back for a new memory from the other."""
        for deleting, adding in (sides, sides[::-1]):
            gone = {
                f.before: path for path, f in deleting.items() if f.before and not f.after and page_file.id_of(path)
            }
            new = [path for path, f in adding.items() if gone and not f.before and memory_file.id_of(path)]
            files = self._contents(entries, [path for path in new if path in entries])
            memories = [memory_file.read_memory(*file, self._defaults)[0] for file in files.items()]
            for blob, content in self._git.blobs(list(gone)).items() if memories else ():
                pages = Pages([page_file.read_page(gone[blob], content, self._defaults)[0]])
                if any(pages.linked(memory.about, memory.owner) for memory in memories if memory):
                    self._written.setdefault(gone[blob], content)

    def _by_lines(self, path: str, base: bytes | None, mine: bytes, other: bytes) -> bytes | None:
        if base is None and path == SOUL:
            base = places.shipped(SOUL).read_bytes()
        if transcripts.id_of(path) and (mine.startswith(other) or other.startswith(mine)):
            return max(mine, other, key=len)
        with tempfile.TemporaryDirectory(prefix="tinytalk-blobs-", dir=self._git.git_dir) as folder:
            files = [Path(folder) / name for name in ("ours", "base", "theirs")]
            for file, content in zip(files, (mine, base or b"", other), strict=True):
                file.write_bytes(content)
            options = ["--union"] if PurePosixPath(path).name == ".gitignore" else []
            try:
                together = self._git.run_bytes("merge-file", "--stdout", "--quiet", *options, *map(str, files))
                if path == SOUL:
                    memory_file.read_soul(together, self._vault.wording)
            except (GitError, UnreadableError):
                return None
        return together

    def _manifest(self, *versions: bytes) -> bytes:
        """Setting by setting. Where both changed one, the remote's holds, since other machines may share it."""
        for content in versions[1:]:
            manifest.read_manifest(content)
        try:
            base = tomlkit.parse(versions[0].decode("utf-8-sig"))
        except ValueError:
            base = tomlkit.document()
        mine, merged = (tomlkit.parse(content.decode("utf-8-sig")) for content in versions[1:])
        for name in [name for name in {*base, *mine} if mine.get(name) not in (base.get(name), merged.get(name))]:
            if merged.get(name) != base.get(name):
                self.notes.append(f"The machines differ on {name} in {manifest.FILE}: it is now {merged.get(name)}.")
            else:
                merged[name] = mine[name]
        for name in [name for name in base if name not in mine and merged.get(name) == base[name]]:
            del merged[name]
        content = tomlkit.dumps(merged).encode()
        self._defaults = replace(self._defaults, owner=manifest.read_manifest(content).owner or self._defaults.owner)
        return content

    def _keep_owners(self, entries: _Entries, mine: set[str]) -> None:
        """A file that names no owner must not pass to another person along with the default."""
        if (now := self._defaults.owner) == (was := self._vault.defaults.owner):
            return
        self.notes.append(f"Without --user {was}, or user in config.toml, this machine now opens as {now}.")
        paths = [path for path in mine if path in entries and has_an_owner(path)]
        for path, content in self._contents(entries, paths).items():
            try:
                if "owner" not in front_matter.parse(front_matter.decode(content)).fields:
                    self._written[path] = front_matter.with_fields(content, {"owner": was})
            except UnreadableError:
                continue

    def _question(self, entries: _Entries, mine: set[str], others: set[str]) -> None:
        files = self._contents(entries, [path for path in entries if memory_file.id_of(path)]) | self._written
        # A sync tool's copy is kept out of every prompt, so nothing may be retired in its favour.
        files = {
            p: c for p, c in files.items() if not ((name := as_copy(p)) and (name.certain or name.original in files))
        }
        changed, pairs, hidden = reconcile.question(files, mine, others, self._defaults)
        self._written |= changed
        self.notes += [
            f"Not settled: {quoted(one.text)} or {quoted(other.text)} (/settle chooses)."
            for one, other in pairs
            if is_known(self._vault, one.owner)
        ]
        self.notes += [
            f"Now private, as the other machine has it: {quoted(memory.text)}"
            for memory in hidden
            if is_known(self._vault, memory.owner)
        ]

    def _note(self, path: str, content: bytes, what: str) -> None:
        if not has_an_owner(path) or is_known_file(self._vault, path, content):
            self.notes.append(f"{excerpt(path, 200)} {what}")

    def _contents(self, entries: _Entries, paths: list[str]) -> dict[str, bytes]:
        plain = {path: entries[path][1] for path in paths if entries[path][0].startswith("100")}
        contents = self._git.blobs(list(set(plain.values())))
        return {path: contents[blob] for path, blob in plain.items()}

    def _entries(self, commit: str) -> _Entries:
        rows = (row.partition("\t") for row in self._git.run("ls-tree", "-r", "-z", commit).split("\0") if row)
        return {path: (about.split()[0], about.split()[2]) for about, _, path in rows}

    def _tree(self, entries: Mapping[str, tuple[str, str]]) -> str:
        folders = {str(folder) for path in entries for folder in PurePosixPath(path).parents}
        if clashes := folders.intersection(entries):
            raise GitError(f"{excerpt(min(clashes))} is a file on one machine and a folder on the other. Rename one.")
        listing = "".join(f"{mode} {blob}\t{path}\0" for path, (mode, blob) in entries.items())
        with tempfile.TemporaryDirectory() as folder:
            env = {"GIT_INDEX_FILE": str(Path(folder) / "index")}
            fill = ("-c", "core.splitIndex=false", "update-index", "-z", "--index-info")
            self._git.run(*fill, stdin=os.fsencode(listing), env=env)
            return self._git.run("write-tree", env=env)
