import pytest

from tests.vault.clones import clone, git, meet, purge_now, said, save, talk, texts, traces_of, two_machines, write
from tinytalk.vault.sync.sync import sync

SECRET = "My safe word is Quokkaberry."


@pytest.fixture
def purged(tmp_path):
    """The first of two machines has purged a memory that both had, and has not synced since."""
    one, two, (_, secret) = two_machines(tmp_path, "I keep bees.", SECRET)
    git(tmp_path / "remote.git", "config", "receive.denyNonFastForwards", "true")
    talk(one, "one", SECRET, "Noted.", "Tea?", saved=(secret,))
    meet(one, two)
    purge_now(one, secret)
    return one, two, secret


def assert_gone(*vaults):
    for vault in vaults:
        assert traces_of("quokkaberry", vault.root) == []
        git(vault.root, "fsck", "--strict")


@pytest.mark.parametrize("other_goes_first", [False, True])
def test_a_purge_reaches_the_other_machine_and_nothing_comes_back(purged, other_goes_first):
    one, two, secret = purged
    write(two, f"memories/{secret}.md", "My safe word is Quokkaberry pie.")
    talk(two, "two", "Is it Quokkaberry?", "Yes.", "Coffee?")
    save(two, "I fly a kite.")
    if other_goes_first:
        sync(two, None)
    assert "kept from coming back" in str(sync(one, None))
    assert_gone(one)
    assert "Purged here too" in meet(one, two)
    assert_gone(one, two)
    assert texts(one) == {"I keep bees.", "I fly a kite."}
    assert (said(one, "one")[-1], said(one, "two")[-1]) == ("Tea?", "Coffee?")
    assert git(one.root, "log", "--format=%s").count("I keep bees") == 1
    assert str(sync(one, None)).endswith("up to date.")


def test_a_fresh_clone_lacks_it_and_drops_the_old_history_at_its_first_sync(purged, tmp_path):
    one, _, _ = purged
    sync(one, None)
    three = clone(tmp_path, "three")
    assert texts(three) == {"I keep bees."}
    talk(three, "later", "What is a Numbatpear?")
    assert sync(three, None).purged
    meet(one, three)
    assert_gone(one, three)


def test_plain_git_on_the_other_machine_still_works_and_brings_nothing_back(purged):
    one, two, _ = purged
    sync(one, None)
    save(two, "I fly a kite.")
    git(two.root, "pull", "--no-rebase", "--no-edit")
    git(two.root, "push")
    sync(one, None)
    assert texts(one) == {"I keep bees.", "I fly a kite."}
    assert_gone(one)


def test_what_is_said_again_after_a_purge_is_new_and_stays(purged):
    one, two, secret = purged
    write(one, f"memories/{secret}.md", SECRET)
    talk(one, "again", SECRET)
    meet(one, two)
    assert SECRET in texts(two)
    assert (said(two, "again"), said(two, "one")[0]) == ([SECRET], "[purged]")


def test_two_machines_can_each_purge_something(purged):
    one, two, _ = purged
    purge_now(two, "bees")
    meet(one, two)
    assert_gone(one, two)
    assert traces_of("keep bees", one.root) == traces_of("keep bees", two.root) == []


def test_a_new_remote_never_gets_it_even_after_a_plain_pull(purged, tmp_path):
    one, _, _ = purged
    sync(one, None)
    git(one.root, "pull", "--ff-only")
    git(tmp_path, "init", "--bare", "new.git")
    sync(one, str(tmp_path / "new.git"))
    assert_gone(one)
    assert traces_of("quokkaberry", tmp_path / "new.git") == []


def test_a_statement_that_a_sync_set_aside_goes_with_its_original(tmp_path):
    one, two, (secret,) = two_machines(tmp_path, SECRET)
    write(one, f"memories/{secret}.md", "My safe word is Dingoplum.")
    write(two, f"memories/{secret}.md", "My safe word is Numbatpear.")
    meet(one, two)
    purge_now(one, secret)
    assert_gone(one)
    assert texts(one, None) == set()
