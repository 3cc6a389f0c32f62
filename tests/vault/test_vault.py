import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from tinytalk.domain.memory import Draft
from tinytalk.memory.opening import open_vault
from tinytalk.vault.files import rewrite
from tinytalk.vault.files.disk import VaultError

BEES = Draft(text="I keep bees.", owner="sam")


@pytest.fixture
def vault(home):
    return open_vault(home.root, "Sam")


def texts(vault):
    return sorted(memory.text for memory in vault.scan().memories.values())


def test_a_new_vault_is_its_own_repository_readable_by_its_user_alone(home):
    subprocess.run(["git", "init", "-q", home.root.parent], check=True)
    vault = open_vault(home.root, "Sam")
    assert str(home.root) in vault.take_notices()[0]
    assert home.git("rev-parse", "--show-toplevel").strip() == str(home.root.resolve())
    assert home.git("rev-parse", "reviewed") == home.git("rev-parse", "HEAD")
    assert home.git("status", "--short") == ""
    assert stat.S_IMODE(home.root.stat().st_mode) == 0o700
    assert open_vault(home.root).user == "sam"


def test_a_save_is_one_commit_whatever_the_user_has_set_up(home, vault):
    home.git("config", "commit.gpgsign", "true")
    for hook in ("pre-commit", "reference-transaction"):
        home.write(f".git/hooks/{hook}", "#!/bin/sh\nexit 1\n").chmod(0o755)
    home.write("draft.txt", "an essay")
    home.write("memories/staged.md", "Half a thought.")
    home.git("add", "draft.txt", "memories/staged.md")
    home.git("update-index", "--index-version", "4")

    applied = vault.apply("--amend $(x)", add=[BEES])
    assert applied.uncommitted is None
    assert home.git("log", "--format=%s", "--name-only", "reviewed..").split("\n\n") == [
        "--amend $(x)",
        f"memories/{applied.ids[0]}.md\n",
    ]
    assert home.git("status", "--short") == "A  draft.txt\nA  memories/staged.md\n"


@pytest.mark.parametrize(("obstacle", "cause"), [("index.lock", "index.lock"), ("MERGE_HEAD", "merge")])
def test_a_save_stands_when_git_cannot_commit_and_is_committed_later(home, vault, obstacle, cause):
    file = home.write(f".git/{obstacle}", home.git("rev-parse", "HEAD"))
    assert cause in vault.apply("Remember bees", add=[BEES]).uncommitted
    assert texts(vault) == ["I keep bees."]
    assert cause in vault.commit_hand_edits()[0]
    file.unlink()
    assert vault.commit_hand_edits() == []
    assert home.git("log", "-1", "--format=%s") == "Remember bees\n"


def test_a_lock_left_by_a_killed_tinytalk_is_cleared(home, vault):
    home.write(".git/tinytalk-busy", "[]")
    home.write(".git/index.lock", "")
    assert vault.apply("Remember", add=[BEES]).uncommitted is None


def test_manual_commits_leave_every_change_to_plain_git_diff(home):
    home.write("vault.toml", 'format = 1\ncommit = "manual"\n')
    open_vault(home.root, "sam").apply("Remember", add=[BEES])
    assert "+I keep bees." in home.git("diff")
    assert home.git("log") == ""


def test_a_file_that_git_is_told_to_ignore_stays_out_of_it(home, vault):
    home.write(".gitignore", "memories/secret/\n")
    home.write("memories/secret/a.md", "A secret.")
    assert "ignore" in vault.apply("Pin", edit={"secret/a": {"pinned": True}}).uncommitted
    assert "A secret" not in home.git("log", "-p")


def test_an_edit_of_the_same_size_and_time_is_seen(home, vault):
    file = home.write("memories/a.md", "700x32")
    was = file.stat()
    assert texts(vault) == ["700x32"]
    file.write_text("700x38")
    os.utime(file, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert texts(vault) == ["700x38"]


@pytest.mark.parametrize("damage", [None, b"", b'{"made_by": 1', b"[]"])
def test_the_cache_of_files_changes_nothing(home, vault, damage):
    file = home.write("memories/a.md", "I live in Oslo.", scope="task:cooking", expires="2031-01-01", tags="[a]")
    os.utime(file, (1e9, 1e9))
    fresh = vault.scan().memories
    vault.close()
    if damage is not None:
        (vault.cache / "memories.json").write_bytes(damage)
    assert open_vault(home.root).scan().memories == fresh


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
@pytest.mark.parametrize("writes_that_succeed", [0, 1, 2])
def test_a_disk_that_fails_at_any_write_leaves_the_vault_as_it_was(home, vault, monkeypatch, code, writes_that_succeed):
    [old] = vault.apply("Remember", add=[BEES]).ids
    before, left = home.files(), iter(range(writes_that_succeed))

    def fsync(_):
        if next(left, None) is None:
            raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(VaultError, match=os.strerror(code)):
        vault.apply(
            "Replace",
            add=[Draft(text="No bees.", owner="sam", supersedes=(old,))],
            edit={old: {"status": "superseded"}},
        )
    assert home.files() == before


def test_a_file_edited_during_a_save_keeps_the_edit(home, vault, monkeypatch):
    file, stage = home.write("memories/a.md", "I live in Oslo."), rewrite.stage

    def stage_while_edited(*arguments):
        file.write_text("I live in Bergen.")
        return stage(*arguments)

    monkeypatch.setattr(rewrite, "stage", stage_while_edited)
    with pytest.raises(VaultError, match="edited just now"):
        vault.apply(
            "Replace",
            add=[Draft(text="I live in Rome.", owner="sam", supersedes=("a",))],
            edit={"a": {"status": "superseded"}},
        )
    assert texts(vault) == ["I live in Bergen."]


def test_recovery_marks_the_old_file_but_never_overrules_a_later_hand_edit(home, vault):
    old = home.write("memories/old.md", "Bins on Monday.", status="current")
    os.utime(old, (1e9, 1e9))
    new = home.write("memories/new.md", "Bins on Thursday.", supersedes="old")
    assert "now marked superseded" in vault.commit_hand_edits()[0]
    assert "status: superseded" in old.read_text()

    os.utime(new, (1e9, 1e9))
    home.write("memories/old.md", "Bins on Monday.", status="current")
    vault.commit_hand_edits()
    assert "status: current" in old.read_text()
    assert "says current, but new supersedes it" in str(vault.scan().faults[0])


def test_two_processes_can_found_and_fill_one_vault(home):
    script = (
        "import sys, pathlib; from tinytalk.memory.opening import open_vault\n"
        "from tinytalk.domain.memory import Draft\n"
        "vault = open_vault(pathlib.Path(sys.argv[1]), 'sam')\n"
        "for n in range(5):\n"
        "    assert not vault.apply('x', add=[Draft(text=sys.argv[2] * (n + 1), owner='sam')]).uncommitted"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, home.root, name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert len(home.git("ls-tree", "-r", "HEAD", "memories").splitlines()) == 10
    assert home.git("status", "--short") == ""


def test_an_edit_to_a_comment_alone_is_committed_too(home, vault):
    home.write("memories/a.md", "I keep bees.", owner="sam")
    vault.commit_hand_edits()
    home.write("memories/a.md", "I keep bees.", owner="sam # since May")
    vault.commit_hand_edits()
    assert home.git("status", "--short") == ""


def test_a_large_commit_leaves_no_heap_of_loose_objects(home):
    for n in range(500):
        home.write(f"memories/{n}.md", f"Note {n}")
    open_vault(home.root, "sam")
    assert home.git("count-objects").startswith("0 objects")


def test_hundreds_of_memories_are_written_whole_in_one_commit(home, vault):
    wanted = sorted(f"Crate {n} needs a lid." for n in range(200))
    vault.apply("Ingest", add=[Draft(text=text, owner="sam") for text in wanted])
    assert texts(open_vault(home.root)) == wanted
    assert (home.git("rev-list", "--count", "reviewed.."), home.git("status", "--short")) == ("1\n", "")


def cut_short(vault, monkeypatch, renames, **change):
    replace, left = Path.replace, iter(range(renames))

    def dying(self, target):
        if "memories" in Path(target).parts and next(left, None) is None:
            raise KeyboardInterrupt
        return replace(self, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", dying)
        vault.apply("Ingest crates", **change)


@pytest.mark.parametrize("renames", [0, 1, 29, 30])
def test_an_interrupted_change_of_many_files_is_all_or_nothing(home, vault, monkeypatch, renames):
    home.write("memories/edited.md", "Edited.")
    home.write("memories/gone.md", "Gone.")
    crates = [Draft(text=f"Crate {n}.", owner="sam") for n in range(30)]
    cut_short(vault, monkeypatch, renames, add=crates, edit={"edited": {"pinned": True}}, delete=["gone"])
    vault = open_vault(home.root)
    assert texts(vault) == (sorted([*(d.text for d in crates), "Edited."]) if renames else ["Edited.", "Gone."])
    assert vault.snapshot.memories["edited"].pinned == bool(renames)
    assert ("Finished a change" in str(vault.commit_hand_edits())) == bool(renames)
    assert (home.git("log", "-1", "--format=%s") == "Ingest crates\n") == bool(renames)
    assert home.git("status", "--short", "--ignored") == "!! .tinytalk/\n"


def test_finishing_a_change_spares_a_file_that_was_edited_since(home, vault, monkeypatch):
    file = home.write("memories/a.md", "Old.")
    cut_short(vault, monkeypatch, 1, add=[BEES, Draft(text="I row.", owner="sam")], delete=["a"])
    file.write_text("Mine now.")
    assert "memories/a.md has been edited since" in open_vault(home.root).commit_hand_edits()[1]
    assert texts(vault) == ["I keep bees.", "I row.", "Mine now."]


def test_a_large_change_flushes_its_own_files_and_not_the_machine(vault, monkeypatch):
    flushed = []
    monkeypatch.setattr(os, "sync", None)
    monkeypatch.setattr(os, "fsync", lambda file: flushed.append(os.fstat(file).st_ino))
    vault.apply("Ingest", add=[Draft(text=f"Crate {n}.", owner="sam") for n in range(250)])
    assert {file.stat().st_ino for file in vault.root.glob("memories/*")} <= set(flushed)


def test_a_save_that_follows_another_runs_four_gits(vault, monkeypatch):
    vault.apply("Remember", add=[BEES])
    ran, run = [], vault.repository.run_bytes
    monkeypatch.setattr(vault.repository, "run_bytes", lambda *words, **how: ran.append(words[0]) or run(*words, **how))
    vault.apply("Remember", add=[Draft(text="I row.", owner="sam")])
    assert ran == ["add", "write-tree", "commit-tree", "update-ref"]


@pytest.mark.parametrize("meanwhile", [["add", "draft.txt"], ["reset", "--soft", "HEAD~"], ["switch", "-c", "side"]])
def test_what_plain_git_does_between_two_saves_is_respected(home, vault, meanwhile):
    vault.apply("First", add=[BEES])
    home.write("draft.txt", "an essay")
    home.git(*meanwhile)
    head, status = home.git("rev-parse", "HEAD"), home.git("status", "--short")
    [new] = vault.apply("Second", add=[Draft(text="I row.", owner="sam")]).ids
    assert (home.git("rev-parse", "HEAD~"), home.git("status", "--short")) == (head, status)
    assert home.git("diff", "--name-only", "HEAD~", "HEAD") == f"memories/{new}.md\n"
