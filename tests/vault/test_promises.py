"""What a save and a forget say about git is true, however the vault is set up."""

import os
import stat

import pytest

from tests.vault.clones import git, go_manual, save, talk, texts, write
from tinytalk.domain.memory import PRIVATE, Draft
from tinytalk.domain.transcript import Utterance
from tinytalk.language.english import ENGLISH
from tinytalk.memory.opening import open_vault
from tinytalk.vault.files.disk import VaultError, remove_tree
from tinytalk.vault.health import check_repository
from tinytalk.vault.history.review import Review
from tinytalk.vault.history.undo import undo
from tinytalk.vault.lint import lint


@pytest.fixture
def vault(tmp_path):
    return open_vault(tmp_path / "vault", "sam")


def mode(place):
    return stat.S_IMODE(place.stat().st_mode)


def test_nothing_is_saved_or_committed_on_no_branch(vault):
    save(vault, "I keep bees.")
    save(vault, "I row.")
    git(vault.root, "checkout", "HEAD~")
    old = git(vault.root, "rev-parse", "HEAD")
    with pytest.raises(VaultError, match="on no branch"):
        save(vault, "I am allergic to penicillin.")
    with pytest.raises(VaultError, match="on no branch"):
        check_repository(vault)
    write(vault, "memories/kite.md", "I fly a kite.")
    talk(vault, "one", "Hello")
    assert "on no branch" in vault.commit_hand_edits()[0]
    assert git(vault.root, "rev-parse", "HEAD") == old

    git(vault.root, "checkout", "main")
    assert (vault.commit_hand_edits(), vault.commit_conversations()) == ([], None)
    assert texts(vault) == {"I keep bees.", "I row.", "I fly a kite."}
    assert git(vault.root, "status", "--porcelain") == ""


def test_a_forget_knows_whether_git_has_the_text(vault):
    bees, kite, boat = (save(vault, text) for text in ("I keep bees.", "I fly a kite.", "I row."))
    applied = vault.apply("Forget", delete=[bees])
    assert (applied.in_git, applied.undo_lasts) == (True, True)
    go_manual(vault)
    write(vault, f"memories/{boat}.md", "I row on Sundays.")
    for memory_id, in_git in ((kite, True), (boat, False), (save(vault, "I knit."), False)):
        applied = vault.apply("Forget", delete=[memory_id])
        assert (applied.in_git, applied.undo_lasts) == (in_git, False)


@pytest.mark.parametrize("folder", ["memories", "memories/work"])
def test_behind_a_linked_folder_git_has_nothing_and_undo_still_works(vault, tmp_path, folder):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/a.md").write_text("I keep bees.")
    remove_tree(vault.root / folder)
    (vault.root / folder).symlink_to(tmp_path / "notes")
    applied = vault.apply("Forget", delete=list(vault.scan().memories))
    assert not applied.in_git
    assert f"{folder} is a link" in applied.uncommitted

    write(vault, "soul.md", "You are terse.")
    assert undo(vault).paths == ("soul.md",)
    undo(vault)
    assert (tmp_path / "notes/a.md").read_text() == "I keep bees."


@pytest.fixture
def linked(vault, tmp_path):
    (target := tmp_path / "elsewhere.md").write_text("I keep bees.\n")
    (link := vault.root / "memories/bees.md").symlink_to(target)
    vault.commit_hand_edits()
    return link, target


def test_undo_brings_a_forgotten_link_back_as_a_link(vault, linked):
    link, target = linked
    applied = vault.apply("Forget", delete=["bees"])
    assert not applied.in_git
    assert str(target) in applied.warnings[0]
    assert [memory.text for memory in undo(open_vault(vault.root)).restored] == ["I keep bees."]
    assert link.readlink() == target
    undo(vault)
    assert (link.is_symlink(), target.read_text()) == (False, "I keep bees.\n")


def test_an_edit_through_a_link_is_not_called_committed_and_can_be_undone(vault, linked):
    link, target = linked
    assert "is a link" in vault.apply("Pin", edit={"bees": {"pinned": True}}).uncommitted
    undo(vault)
    assert (link.readlink(), target.read_text()) == (target, "I keep bees.\n")


def test_a_revert_restores_a_link_and_never_writes_through_one(vault, linked):
    link, target = linked
    Review(vault).keep()
    link.unlink()
    link.write_text("I keep wasps.")
    Review(vault).revert("memories/bees.md")
    assert link.readlink() == target
    undo(vault)
    assert (link.is_symlink(), link.read_text(), target.read_text()) == (False, "I keep wasps.", "I keep bees.\n")


@pytest.mark.parametrize(
    ("owner", "encoding"), [("José", "cp1252"), ("José", "utf-16"), ("Łukasz", "utf-16"), ("Анна", "cp1251")]
)
def test_a_file_in_another_encoding_is_named_to_its_owner_alone(vault, owner, encoding):
    for folder in ("memories", "conversations"):
        write(vault, f"{folder}/a.md", f"---\nowner: {owner}\n---\nI am allergic to nuts.\n".encode(encoding))
    assert [fault.partition(":")[0] for fault in lint(vault.root, ENGLISH, owner)[1]] == [
        "memories/a.md",
        "conversations/a.md",
    ]
    assert lint(vault.root, ENGLISH, "sam")[1] == []
    vault.scan()
    vault.user = owner.casefold()
    assert [fault.owner for fault in vault.scan().faults] == [vault.user]


@pytest.mark.parametrize("committed", [False, True])
def test_a_conversation_that_git_has_put_away_is_not_written_to(vault, committed):
    talk(vault, "one", "Hello", "Hi.")
    if not committed:
        git(vault.root, "reset", "HEAD~")
    vault.transcripts.append("one", [Utterance(id="2-ab", speaker="sam", time=None, text="Tea?")])
    assert vault.transcripts.continues("one", "2-ab")
    git(vault.root, "stash", "-u")
    assert not vault.transcripts.continues("one", "2-ab")


def test_the_cache_never_holds_a_private_memory(vault):
    save(vault, "My diagnosis is lupus.", scope=PRIVATE)
    write(vault, "memories/pills.md", "I take lithium.")
    for file in vault.root.glob("memories/*"):
        os.utime(file, (1e9, 1e9))
    vault.close()
    cache = vault.cache / "memories.json"
    assert "lithium" in cache.read_text()
    assert "lupus" not in cache.read_text()

    vault = open_vault(vault.root)
    vault.apply("Hide", edit={"pills": {"scope": "private"}})
    assert not cache.exists()
    vault.close()
    assert "lithium" not in cache.read_text()
    assert texts(open_vault(vault.root)) == {"My diagnosis is lupus.", "I take lithium."}


def test_a_clone_is_closed_to_other_accounts_once(vault, tmp_path):
    git(tmp_path, "clone", "vault", "copy")
    (copy := tmp_path / "copy").chmod(0o755)
    assert "Other accounts could read" in open_vault(copy).take_notices()[0]
    assert mode(copy) == 0o700
    copy.chmod(0o750)
    assert (open_vault(copy).take_notices(), mode(copy)) == ([], 0o750)


@pytest.mark.parametrize("first", ["a save", "a conversation"])
def test_a_vault_deleted_while_open_comes_back_closed_and_as_its_own_repository(vault, tmp_path, first):
    git(tmp_path, "init")
    remove_tree(vault.root)
    if first == "a conversation":
        talk(vault, "one", "Hello")
    applied = vault.apply("Remember", add=[Draft(text="I row.", owner="sam")])
    assert applied.uncommitted is None
    assert mode(vault.root) == mode(vault.cache) == 0o700
    assert git(vault.root, "log", "-1", "--format=%s") == "Remember\n"
    assert git(tmp_path, "for-each-ref") == ""
    assert "a new one was started" in applied.warnings[0]
