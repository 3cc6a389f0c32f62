"""Git's newer formats, which a user may have made the default. CI runs this with a current git too."""

import re
import subprocess
import zlib

import pytest

from tests.vault.clones import git, meet, purge_now, save, talk, texts, traces_of, two_machines, write
from tinytalk.memory.opening import open_vault
from tinytalk.vault.files.disk import VaultError
from tinytalk.vault.history.undo import undo
from tinytalk.vault.sync.sync import sync

SECRET = "My safe word is Quokkaberry."
VERSION = tuple(map(int, re.findall(r"\d+", subprocess.check_output(["git", "version"], text=True))[:2]))
needs_reftable = pytest.mark.skipif(VERSION < (2, 47), reason="this git has no init.defaultRefFormat")


@pytest.fixture(params=["sha256", pytest.param("reftable", marks=needs_reftable)])
def default_format(request, tmp_path, monkeypatch):
    if request.param == "reftable":
        git(tmp_path, "config", "--global", "init.defaultRefFormat", "reftable")
    elif VERSION >= (2, 47):
        git(tmp_path, "config", "--global", "init.defaultObjectFormat", "sha256")
    else:
        monkeypatch.setenv("GIT_DEFAULT_HASH", "sha256")
    return request.param


def in_reftables(vault):
    """A table's log blocks are compressed."""
    found = b""
    for table in vault.root.glob(".git/reftable/*"):
        content = table.read_bytes()
        for start in re.finditer(b"\x78", content):
            try:
                found += zlib.decompressobj().decompress(content[start.start() :])
            except zlib.error:
                continue
    return found.lower()


def test_a_purge_leaves_nothing_and_keeps_stashes_and_undo(tmp_path, default_format):
    vault = open_vault(tmp_path / "vault", "sam")
    assert default_format in (vault.root / ".git/config").read_text()
    talk(vault, "one", SECRET, saved=(save(vault, SECRET),))
    git(vault.root, "commit", "--allow-empty", "-m", "Quokkaberry by hand")
    for number in ("first", "second"):
        write(vault, "soul.md", f"stashed {number}\n")
        git(vault.root, "stash")
    git(vault.root, "reset", "HEAD")
    save(vault, "I keep bees.")
    save(vault, "I row.")
    undo(vault)
    assert (b"quokkaberry" in in_reftables(vault)) == (default_format == "reftable")

    purge_now(vault, "quokkaberry")

    assert traces_of("quokkaberry", vault.root) == []
    assert b"quokkaberry" not in in_reftables(vault)
    git(vault.root, "fsck", "--strict")
    stashed = [
        git(vault.root, "show", f"{name}:soul.md") for name in git(vault.root, "stash", "list", "--format=%gd").split()
    ]
    assert stashed == ["stashed second\n", "stashed first\n"]
    assert [memory.text for memory in undo(vault).removed] == ["I keep bees."]


def test_a_purge_reaches_the_other_machine(tmp_path, default_format):
    one, two, _ = two_machines(tmp_path, "I keep bees.", SECRET)
    save(two, "I row.")
    purge_now(one, "quokkaberry")
    meet(one, two)
    assert texts(one) == {"I keep bees.", "I row."}
    assert traces_of("quokkaberry", one.root) == traces_of("quokkaberry", two.root) == []


def test_a_vault_made_before_the_default_changed_can_be_purged(tmp_path, default_format):
    git(tmp_path, "init", "--object-format=sha1", *(["--ref-format=files"] if VERSION >= (2, 47) else []), "vault")
    save(vault := open_vault(tmp_path / "vault", "sam"), SECRET)
    purge_now(vault, "quokkaberry")
    assert traces_of("quokkaberry", vault.root) == []


def test_no_save_is_made_on_no_branch(tmp_path, default_format):
    vault = open_vault(tmp_path / "vault", "sam")
    save(vault, "I keep bees.")
    git(vault.root, "checkout", "--detach")
    with pytest.raises(VaultError, match="on no branch"):
        save(vault, "I row.")


@pytest.mark.parametrize(("ours", "theirs"), [("sha256", "sha1"), ("sha1", "sha256")])
@pytest.mark.parametrize("empty", [True, False])
def test_a_remote_of_the_other_object_format_is_refused_for_that_reason(tmp_path, ours, theirs, empty):
    git(tmp_path, "init", "--bare", f"--object-format={theirs}", "remote.git")
    for name, object_format in (("one", ours), ("two", theirs)):
        git(tmp_path, "init", f"--object-format={object_format}", name)
    if not empty:
        sync(open_vault(tmp_path / "two", "sam"), str(tmp_path / "remote.git"))
    with pytest.raises(VaultError, match=f"The vault uses {ours}.*--object-format={ours}"):
        sync(open_vault(tmp_path / "one", "sam"), str(tmp_path / "remote.git"))
