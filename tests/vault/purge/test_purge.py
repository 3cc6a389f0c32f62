import pytest

from tests.vault.clones import git, go_manual, purge_now, said, save, talk, texts, traces_of, write
from tinytalk.domain.memory import PRIVATE
from tinytalk.errors import TinyTalkError
from tinytalk.memory.opening import open_vault
from tinytalk.vault.history.review import Review
from tinytalk.vault.history.timeline import timeline
from tinytalk.vault.history.undo import undo
from tinytalk.vault.purge import apply, purge

SECRET = "My safe word is Quokkaberry."


@pytest.fixture
def vault(tmp_path):
    return open_vault(tmp_path / "vault", "sam")


def assert_gone(vault, word="quokkaberry"):
    vault.close()
    assert traces_of(word, vault.root) == []
    git(vault.root, "fsck", "--strict")


def test_nothing_is_left_in_any_object_or_file(vault):
    bees, secret = save(vault, "I keep bees."), save(vault, SECRET)
    talk(vault, "one", f"Remember this: {SECRET}", "A fine marsupial fruit.", "And tea?", "Green.", saved=(secret,))
    talk(vault, "two", "Hello", "Hi. QUOKKABERRY!", title="About quokkaberry")
    write(vault, "memories/links.md", f"See [[{secret}]] and [[{bees}]].")
    Review(vault).keep(["memories/links.md", f"memories/{secret}.md"])
    git(vault.root, "tag", "-a", "v1", "-m", f"With {SECRET}")
    git(vault.root, "branch", "side")
    git(vault.root, "commit", "--allow-empty", "-m", "Quokkaberry by hand")
    git(vault.root, "gc", "--quiet")
    git(vault.root, "commit", "--amend", "--allow-empty", "-m", "Reworded")
    for path in (".tinytalk/traces/one.jsonl", f"memories/{secret}.md~", f"memories/.{secret}.md.swp"):
        write(vault, path, SECRET)
    write(vault, ".obsidian/workspace.json", f'["memories/{secret}.md"]')
    vault.close()
    before = purge.stamp(vault)

    plan = purge_now(vault, "quokkaberry")

    assert_gone(vault)
    assert "conversations/one.md: 2 messages blanked" in plan
    assert texts(vault) == {"I keep bees.", f"See [[purged]] and [[{bees}]]."}
    assert said(vault, "one") == ["[purged]", "[purged]", "And tea?", "Green."]
    assert said(vault, "two") == ["Hello", "[purged]"]
    assert git(vault.root, "tag").split() == ["reviewed", "v1"]
    assert git(vault.root, "status", "--porcelain") == "?? .obsidian/\n"
    assert [change.id for change in Review(vault).changes()] == [bees]
    assert "Remember: I keep bees." in git(vault.root, "log", "side")
    assert purge.stamp(vault) != before


def test_planning_changes_nothing(vault):
    save(vault, SECRET)
    files = {file: file.read_bytes() for file in vault.root.rglob("*") if file.is_file() and "lock" not in file.name}
    assert SECRET in str(purge.plan(vault, ["safe", "word"]))
    assert files == {f: f.read_bytes() for f in vault.root.rglob("*") if f.is_file() and "lock" not in f.name}


def test_a_forgotten_memory_goes_with_its_former_texts_names_and_twins(vault):
    file = write(vault, "memories/wombatry/word.md", "My safe word is Dingoplum.")
    vault.commit_hand_edits()
    file.write_text(SECRET)
    vault.commit_hand_edits()
    file.rename(file.with_name("safe.md"))
    vault.commit_hand_edits()
    vault.apply("Forget", delete=["wombatry/safe"])
    save(vault, SECRET.lower(), scope=PRIVATE)
    assert "formerly “My safe word is Dingoplum.”" in purge_now(vault, "wombatry/safe")
    assert_gone(vault)
    assert_gone(vault, "dingoplum")
    assert "wombatry" not in git(vault.root, "log", "--all", "--stat")


def test_the_users_own_work_and_remotes_survive(vault):
    notes = write(vault, "notes.txt", "committed\n")
    git(vault.root, "add", "notes.txt")
    git(vault.root, "commit", "-m", "Notes")
    secret = save(vault, SECRET)
    git(vault.root, "remote", "add", "origin", "../elsewhere")
    git(vault.root, "update-ref", "refs/remotes/origin/main", "HEAD")
    git(vault.root, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
    for number in ("first", "second"):
        notes.write_text(f"stashed {number}\n")
        write(vault, f"memories/{secret}.md", f"{SECRET} Or Dingoplum.")
        git(vault.root, "stash")
    notes.write_text("staged\n")
    write(vault, f"memories/{secret}.md", f"{SECRET} Or Numbatpear.")
    git(vault.root, "add", "--all")
    notes.write_text("not staged\n")
    write(vault, "untracked.txt", "mine")
    settings = (vault.root / ".git/config").read_text()

    purge_now(vault, secret)

    for word in ("quokkaberry", "dingoplum", "numbatpear"):
        assert_gone(vault, word)
    assert git(vault.root, "status", "--porcelain") == "MM notes.txt\n?? untracked.txt\n"
    assert (git(vault.root, "show", ":notes.txt"), notes.read_text()) == ("staged\n", "not staged\n")
    assert [git(vault.root, "show", f"stash@{{{n}}}:notes.txt") for n in (0, 1)] == [
        "stashed second\n",
        "stashed first\n",
    ]
    assert (vault.root / ".git/config").read_text() == settings


def test_the_memories_around_it_keep_their_history_and_undo(vault):
    old = save(vault, "My safe word is Dingoplum.")
    secret = save(vault, SECRET, old)
    new = save(vault, "My safe word is Numbatpear.", secret)
    save(vault, "I keep bees.")
    save(vault, "I fly a kite.")
    undo(vault)
    assert len(timeline(vault, vault.scan(), new)) == 3
    assert f"stay, superseded:\n  {old}" in purge_now(vault, secret)
    assert_gone(vault)
    assert [period.id for period in timeline(vault, vault.scan(), new)] == [old, new]
    undo(vault)
    assert texts(vault) == {"My safe word is Numbatpear."}


def test_purging_one_side_of_a_conflict_settles_the_other(vault):
    write(vault, "memories/a.md", "---\nstatus: conflict\nconflicts: b\n---\nI love figs.")
    write(vault, "memories/b.md", "---\nstatus: conflict\nconflicts: '[[a]]'\n---\nI eat quokkaberry jam.")
    purge_now(vault, "b")
    assert texts(vault) == {"I love figs."}


@pytest.mark.parametrize("committed", [False, True])
def test_it_works_with_manual_commits(tmp_path, committed):
    if not committed:
        (tmp_path / "vault.toml").write_text('commit = "manual"\n')
    vault = open_vault(tmp_path, "sam")
    go_manual(vault)
    save(vault, "I keep bees.")
    save(vault, SECRET, owner="everyone")
    Review(vault).keep()
    purge_now(vault, "quokkaberry")
    assert_gone(vault)
    assert "+I keep bees." in git(vault.root, "diff")


def test_a_conversation_saved_on_windows_loses_its_cut_title_and_nothing_else(vault):
    text = "Long ago the quokkaberry bushes behind the old mill gave us fruit for a whole winter of jam."
    save(vault, text)
    talk(vault, "one", f"Note: {text}", "Noted.", "Tea?", title="Note: Long ago the quokkaberry…")
    file = vault.transcripts.file("one")
    file.write_bytes(
        b"\xef\xbb\xbf" + file.read_bytes().replace(b"---\nowner", b"---\nmood: ok\nowner").replace(b"\n", b"\r\n")
    )
    purge_now(vault, "quokkaberry")
    assert_gone(vault)
    assert said(vault, "one") == ["[purged]", "[purged]", "Tea?"]
    assert b"mood: ok" in file.read_bytes()
    assert b"\n" not in file.read_bytes().replace(b"\r\n", b"")


def test_a_broken_file_can_be_purged(vault):
    write(vault, "memories/bad.md", f"---\nscope: [\n---\n{SECRET}")
    vault.commit_hand_edits()
    purge_now(vault, "bad")
    assert_gone(vault)


def test_other_people_and_other_memories_are_left_alone(vault):
    bo = open_vault(vault.root, "bo")
    theirs = save(bo, "I live in Lisbon.")
    talk(bo, "bo", "I live in Lisbon.")
    mine, sister = save(vault, "I live in Lisbon."), save(vault, "My sister lives in Lisbon.")
    with pytest.raises(TinyTalkError, match="No memory"):
        purge.plan(vault, [theirs])
    with pytest.raises(TinyTalkError, match="Several memories") as refusal:
        purge.plan(vault, ["Lisbon"])
    plan = purge_now(vault, mine)
    assert f"stay as they are:\n  memories/{sister}.md" in plan
    assert theirs not in plan + str(refusal.value)
    assert set(vault.scan().memories) == {theirs, sister}
    assert said(bo, "bo") == ["I live in Lisbon."]


def test_several_can_be_purged_at_once(vault):
    ids = [save(vault, text) for text in (SECRET, "I grow quokkaberry.", "I keep bees.", "I fly a kite.", "I row.")]
    purge_now(vault, "quokkaberry", every=True)
    purge_now(vault, *ids[2:4])
    assert_gone(vault)
    assert texts(vault) == {"I row."}


@pytest.mark.parametrize("step", ["_clean_files", "_clean_index", "_move_refs", "finish"])
def test_an_interrupted_purge_is_finished_by_the_next(vault, monkeypatch, step):
    save(vault, "I keep bees.")
    talk(vault, "one", SECRET, saved=(save(vault, SECRET),))

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(apply, step, interrupt)
        purge_now(vault, "quokkaberry")
    vault = open_vault(vault.root, "sam")
    vault.commit_hand_edits()
    assert purge.finish_interrupted(vault)
    assert_gone(vault)
    assert texts(vault) == {"I keep bees."}


@pytest.mark.parametrize(("file", "cause"), [("index.lock", "another git"), ("MERGE_HEAD", "merge is unfinished")])
def test_a_busy_repository_is_left_as_it_was(vault, file, cause):
    save(vault, SECRET)
    head = git(vault.root, "rev-parse", "HEAD")
    write(vault, f".git/{file}", head)
    with pytest.raises(TinyTalkError, match=cause):
        purge_now(vault, "quokkaberry")
    assert (texts(vault), git(vault.root, "rev-parse", "HEAD")) == ({SECRET}, head)
    assert not purge.finish_interrupted(vault)
