"""A purge finds the words wherever git or a link keeps them, and claims no more than its search has shown."""

import json

import pytest

from tests.defaults import SAM
from tests.vault.clones import git, go_manual, purge_now, said, save, talk, texts, traces_of, write
from tinytalk.domain.transcript import ACKNOWLEDGEMENT
from tinytalk.memory.opening import open_vault
from tinytalk.vault.files.disk import remove_tree
from tinytalk.vault.purge import purge
from tinytalk.vault.purge.redact import Copy, Redactor

SECRET = "My safe word is Quokkaberry."


@pytest.fixture
def vault(tmp_path):
    return open_vault(tmp_path / "vault", "sam")


def outcome(vault, *asked):
    plan = purge.plan(vault, asked)
    done = purge.purge(vault, plan)
    return done.complete, purge.summary(plan, done)


def test_git_notes_lose_the_words_and_stay_with_their_commits(vault):
    save(vault, SECRET)
    git(vault.root, "notes", "add", "-m", "Was: Quokkaberry")
    git(vault.root, "notes", "add", "-f", "-m", f"Checked in May.\n{SECRET}")
    save(vault, "I keep bees.")
    git(vault.root, "notes", "--ref=mine", "add", "-m", "Three hives.")
    assert f"refs/notes/commits: a mention removed\n    - {SECRET}" in purge_now(vault, "quokkaberry")
    assert traces_of("quokkaberry", vault.root) == []
    assert git(vault.root, "notes", "show", "HEAD~2") == "Checked in May.\n[purged]\n"
    assert git(vault.root, "notes", "--ref=mine", "show", "HEAD~") == "Three hives.\n"


@pytest.mark.parametrize("target", ["../elsewhere/word.md", "notes/word.md"])
def test_the_file_behind_a_link_goes_too(vault, target):
    file = write(vault, target, SECRET)
    (vault.root / "memories/word.md").symlink_to(f"../{target}")
    git(vault.root, "add", "--all")
    git(vault.root, "commit", "-m", "By hand")
    assert "word.md" in purge_now(vault, "quokkaberry")
    assert (file.exists(), list((vault.root / "memories").iterdir())) == (False, [])
    assert traces_of("quokkaberry", vault.root) == []


@pytest.mark.parametrize("folder", ["memories", "conversations", "conversations/old", "inbox", ".tinytalk"])
@pytest.mark.parametrize("place", ["../elsewhere", "archive"])
def test_a_linked_folder_is_purged_like_any_other(vault, tmp_path, folder, place):
    if place == "archive" and folder != "memories":
        place = "../other"
    remove_tree(link := vault.root / folder)
    (real := vault.root / place).mkdir()
    link.parent.mkdir(exist_ok=True)
    link.symlink_to(real.resolve())
    save(vault, SECRET)
    talk(vault, "old/one", SECRET)
    write(vault, "inbox/offer-1.md", f"---\nowner: sam\n---\n{SECRET}")
    write(vault, ".tinytalk/traces/one.jsonl", SECRET)
    if place == "archive":
        git(vault.root, "add", "archive")
        git(vault.root, "commit", "-m", "By hand")
    purge_now(vault, "quokkaberry")
    assert traces_of("quokkaberry", vault.root) == []
    assert not [file for file in real.rglob("*") if file.is_file() and b"uokkaberry" in file.read_bytes()]


def test_only_the_owners_offers_that_repeat_it_leave_the_inbox(vault):
    save(vault, SECRET)
    offers = {"a": ("sam", "quokkaberry is my safe word"), "b": ("sam", "I row."), "c": ("bo", SECRET)}
    for name, (owner, text) in offers.items():
        write(vault, f"inbox/offer-{name}.md", f"---\nowner: {owner}\n---\n{text}\n")
    write(vault, "inbox/mine.md", f"A note of my own. {SECRET}")
    for path in ("inbox/.gitignore", "inbox/dismissed"):
        write(vault, path, "*\n")
    assert "inbox/offer-a.md: deleted" in purge_now(vault, "quokkaberry")
    assert {file.name for file in vault.root.glob("inbox/*")} == {
        "offer-b.md",
        "offer-c.md",
        "mine.md",
        ".gitignore",
        "dismissed",
    }


def test_a_conflict_copy_goes_with_its_original(vault):
    secret = save(vault, SECRET)
    content = (vault.root / f"memories/{secret}.md").read_text()
    write(vault, f"memories/{secret} (conflicted copy 2026-12-01).md", "The word is now Dingoplum.")
    write(vault, f"memories/{secret} 2.md", content.replace("Quokkaberry", "Numbatpear"))
    purge_now(vault, secret)
    assert traces_of("dingoplum", vault.root) == traces_of("numbatpear", vault.root) == []


def test_a_memory_that_git_never_had_can_be_purged_from_conversations(vault):
    go_manual(vault)
    secret = save(vault, SECRET)
    talk(vault, "one", f"Remember this: {SECRET}", ACKNOWLEDGEMENT, "Tea?", saved=(secret,))
    vault.apply("Forget", delete=[secret])
    purge_now(vault, secret)
    assert said(vault, "one") == ["[purged]", "[purged]", "Tea?"]
    assert traces_of("quokkaberry", vault.root) == []


def hide_in_a_tagged_blob(vault, outside):
    git(vault.root, "tag", "kept", git(vault.root, "hash-object", "-w", str(outside)).strip())
    return "git's blob"


def hide_in_gits_settings(vault, _):
    git(vault.root, "config", "branch.main.description", SECRET)
    return ".git/config"


def hide_behind_a_link_in_the_cache(vault, outside):
    (vault.cache / "traces").symlink_to(outside.parent)
    return ".tinytalk/traces/word.md"


def hide_behind_a_forgotten_link(vault, outside):
    (vault.root / "memories/word.md").symlink_to(outside)
    vault.commit_hand_edits()
    vault.apply("Forget", delete=["word"])
    return str(outside.resolve())


@pytest.mark.parametrize(
    "hide",
    [hide_in_a_tagged_blob, hide_in_gits_settings, hide_behind_a_link_in_the_cache, hide_behind_a_forgotten_link],
)
def test_words_that_a_purge_cannot_remove_make_it_incomplete(vault, hide):
    save(vault, SECRET)
    place = hide(vault, write(vault, "../elsewhere/word.md", SECRET))
    complete, told = outcome(vault, "quokkaberry")
    assert (complete, texts(vault)) == (False, set())
    assert "is not complete" in told
    assert place in told


def test_a_file_that_the_plan_spared_is_named_again_and_no_proof_is_claimed(vault):
    secret = save(vault, SECRET)
    write(vault, "diary.txt", f"Dear diary. {SECRET}")
    complete, told = outcome(vault, secret)
    assert complete
    assert told == "Purged 1 memory.\nIts words are still in these places:\n  diary.txt"
    assert "did not find its text" in outcome(vault, save(vault, "I keep bees."))[1]


def test_another_repository_behind_a_link_is_named_as_not_searched(vault, tmp_path):
    git(tmp_path, "init", "notes")
    (vault.root / "memories/notes").symlink_to(tmp_path / "notes")
    write(vault, "memories/notes/word.md", SECRET)
    assert f"could not be searched:\n  the git repository in {tmp_path / 'notes'}" in outcome(vault, "notes/word")[1]


@pytest.mark.parametrize(
    ("content", "holds"),
    [
        (b"> my PIN at the\r\n> cafe is 12-34!", True),
        (json.dumps("x\nMy PIN at the\ncafé is 12-34.").encode(), True),
        (b"memories/my-pin-at-the-cafe-is-12-34.md", False),
        (b"My PIN at the cafe is 12-345.", False),
        (b"Amy PIN at the cafe is 12-34.", False),
    ],
)
def test_the_search_sees_through_quoting_and_escapes(content, holds):
    redactor = Redactor([Copy("memories/a.md", "My PIN at the café is 12-34.".encode(), SAM)])
    assert redactor.holds_the_words(content) == holds


def test_a_file_in_utf_16_is_purged_from_conversations_too(vault):
    write(vault, "memories/word.md", f"---\nowner: sam\n---\n{SECRET}".encode("utf-16"))
    talk(vault, "one", "Tea?", SECRET)
    purge_now(vault, "word")
    assert said(vault, "one") == ["Tea?", "[purged]"]
