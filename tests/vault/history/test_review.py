import pytest

from tests.vault.clones import git, go_manual, save, texts, write
from tinytalk.domain.memory import Status
from tinytalk.errors import TinyTalkError
from tinytalk.memory.opening import open_vault
from tinytalk.vault.history.review import Kind, Review
from tinytalk.vault.history.undo import undo


@pytest.fixture
def vault(tmp_path):
    return open_vault(tmp_path / "vault", "sam")


def shown(vault):
    return "".join(change.diff for change in Review(vault).changes())


def plain_diff(vault):
    return git(vault.root, "diff", "--no-renames", "reviewed", "--", "memories")


def test_the_changes_are_what_git_diff_shows(vault):
    gone, old = save(vault, "I keep bees."), save(vault, "I live in Lisbon.")
    Review(vault).keep()
    new = save(vault, "I live in Porto.\ndiff --git a/x b/x", old)
    vault.apply("Forget", delete=[gone])
    kinds = {change.id: change.kind for change in Review(vault).changes()}
    assert kinds == {gone: Kind.REMOVED, old: Kind.CHANGED, new: Kind.ADDED}
    assert shown(vault) == plain_diff(vault)


def test_the_users_git_settings_change_nothing(vault):
    save(vault, "I keep bees.")
    before = shown(vault), Review(vault).log()
    for setting in ("diff.external false", "color.ui always", "core.pager false", "diff.noprefix true"):
        git(vault.root, "config", *setting.split())
    for setting in ("log.decorate full", "format.pretty oneline", "log.follow true", "log.showRoot false"):
        git(vault.root, "config", *setting.split())
    assert (shown(vault), Review(vault).log()) == before


def test_keeping_one_file_leaves_the_rest_and_keeping_all_reaches_head(vault):
    bees, kite = save(vault, "I keep bees."), save(vault, "I fly a kite.")
    assert Review(vault).keep([f"memories/{kite}.md"]) == 1
    assert [change.id for change in Review(vault).changes()] == [bees]
    assert shown(vault) == plain_diff(vault)
    Review(vault).keep()
    assert git(vault.root, "rev-parse", "reviewed") == git(vault.root, "rev-parse", "HEAD")


def test_another_owners_changes_are_neither_shown_nor_accepted(vault):
    bo = open_vault(vault.root, "bo")
    save(bo, "The present is a telescope.")
    save(bo, "Dinner is at six.", owner="everyone")
    write(vault, "memories/telescope.md", "---\nOwner: Bo\nscope: [\n---\nA broken telescope.")
    write(vault, "memories/kite.md", "I fly a kite.")
    vault.commit_hand_edits()
    assert "six" in shown(vault)
    assert "telescope" not in shown(vault) + str(Review(vault).log())
    assert [entry.subject for entry in Review(vault).log(2)] == [
        "Change memories/kite.md",
        "Remember: Dinner is at six.",
    ]
    Review(vault).keep()
    assert not shown(vault)
    assert shown(bo) == plain_diff(vault) != ""


def test_a_file_that_changed_owner_shows_only_the_users_side(vault):
    write(vault, "memories/a.md", "---\nowner: bo\n---\nA telescope.\n")
    Review(open_vault(vault.root, "bo")).keep()
    write(vault, "memories/a.md", "A kite.\n")
    assert "+A kite." in shown(vault)
    assert "telescope" not in shown(vault)
    with pytest.raises(TinyTalkError, match="changed owner"):
        Review(vault).revert("memories/a.md")


def test_review_works_with_manual_commits_and_no_commit_at_all(tmp_path):
    (tmp_path / "vault.toml").write_text('commit = "manual"\n')
    vault = open_vault(tmp_path, "sam")
    bees, kite = save(vault, "I keep bees."), save(vault, "I fly a kite.")
    write(vault, "memories/.a.md.swp", "leftover")
    assert Review(vault).log() == []
    assert {change.id for change in Review(vault).changes()} == {bees, kite}
    Review(vault).keep([f"memories/{bees}.md"])
    assert shown(vault) == plain_diff(vault)
    Review(vault).revert(f"memories/{kite}.md")
    assert (texts(vault), shown(vault), git(tmp_path, "branch")) == ({"I keep bees."}, "", "")


def test_accepting_with_manual_commits_moves_no_branch(vault):
    go_manual(vault)
    head = git(vault.root, "rev-parse", "HEAD")
    save(vault, "I keep bees.")
    Review(vault).keep()
    assert (plain_diff(vault), git(vault.root, "rev-parse", "HEAD")) == ("", head)


def test_reverting_a_replacement_brings_the_old_value_back_and_can_be_undone(vault):
    old = save(vault, "I live in Lisbon.")
    Review(vault).keep()
    new = save(vault, "I live in Porto.", old)
    with pytest.raises(TinyTalkError, match=f"replaced by {new}"):
        Review(vault).revert(f"memories/{old}.md")
    assert "Lisbon.” is current again" in Review(vault).revert(f"memories/{new}.md")
    assert (texts(vault), shown(vault)) == ({"I live in Lisbon."}, "")
    undo(vault)
    assert texts(vault) == {"I live in Porto."}


def test_reverting_the_middle_of_a_chain_leaves_the_latest_value(vault):
    middle = save(vault, "I live in Porto.", save(vault, "I live in Lisbon."))
    save(vault, "I live in Faro.", middle)
    Review(vault).revert(f"memories/{middle}.md")
    assert texts(vault) == {"I live in Faro."}


def test_a_revert_says_what_it_leaves_empty_or_unsettled(vault):
    old = save(vault, "I live in Lisbon.")
    Review(vault).keep()
    vault.apply("Forget", delete=[old])
    assert "Nothing now says your home" in Review(vault).revert(f"memories/{save(vault, 'I live in Faro.')}.md")
    save(vault, "I live in Porto.")
    assert "not settled" in Review(vault).revert(f"memories/{old}.md")
    assert texts(vault, Status.CONFLICT) == {"I live in Lisbon.", "I live in Porto."}


def test_only_a_changed_memory_can_be_reverted(vault):
    with pytest.raises(TinyTalkError, match="has not changed"):
        Review(vault).revert("soul.md")
