import http.server
import threading

import pytest

from tests.vault.clones import clone, git, go_manual, meet, said, save, talk, texts, two_machines, write
from tinytalk.domain.memory import PRIVATE, Status
from tinytalk.domain.transcript import Utterance
from tinytalk.errors import TinyTalkError
from tinytalk.memory.opening import open_vault
from tinytalk.vault.history.undo import undo
from tinytalk.vault.sync import checkout
from tinytalk.vault.sync.remote import Remote
from tinytalk.vault.sync.sync import NeedsConsent, sync


@pytest.mark.parametrize("branch", ["main", "master"])
def test_a_plain_clone_of_the_remote_is_a_working_vault(tmp_path, monkeypatch, branch):
    git(tmp_path, "init", "--bare", f"--initial-branch={branch}", "./-remote.git")
    vault = open_vault(tmp_path / "one", "sam")
    write(vault, "memories/bees.md", "I keep bees.")
    monkeypatch.chdir(tmp_path)
    assert sync(vault, "-remote.git").sent
    monkeypatch.chdir(vault.root)
    assert str(sync(vault, None)) == str(sync(vault, "origin")) == f"Synced with {tmp_path}/-remote.git: up to date."
    git(tmp_path, "clone", "./-remote.git", "two")
    assert texts(open_vault(tmp_path / "two", None)) == {"I keep bees."}


def test_rival_replacements_are_both_kept_and_not_settled(tmp_path):
    one, two, (home, olives) = two_machines(tmp_path, "I live in Lisbon.", "I love olives.")
    save(one, "I live in Porto.", home)
    save(two, "I live in Faro.", home)
    save(one, "I hate olives.", save(one, "Olives are fine.", olives))
    save(two, "Only green olives please me.", olives)
    save(one, "I keep bees.")
    save(two, "I keep bees.")
    assert meet(one, two).count("Not settled") == 2
    rivals = {"I live in Porto.", "I live in Faro.", "I hate olives.", "Only green olives please me."}
    assert texts(one, Status.CONFLICT) == rivals
    assert [m.text for m in one.scan().memories.values() if m.status is Status.CURRENT] == ["I keep bees."]


def test_undo_passes_over_what_a_sync_reconciled(tmp_path):
    one, two, (home,) = two_machines(tmp_path, "I live in Lisbon.")
    save(one, "I live in Porto.", home)
    save(two, "I live in Faro.", home)
    meet(one, two)
    with pytest.raises(TinyTalkError, match="changed again since"):
        undo(two)
    assert texts(two, Status.CONFLICT) == {"I live in Porto.", "I live in Faro."}


PLAIN, PINNED = "---\nscope: global\n---\n", "---\nscope: global\npinned: true\n---\n"
SECRET, RETIRED = "---\nscope: private\n---\n", "---\nscope: global\nstatus: superseded\n---\n"
EDITS = {
    "both": (PLAIN + "Figs.", PLAIN + "Plums.", {"Figs. global conflict", "Plums. global conflict"}),
    "both, and private": (SECRET + "Figs.", PLAIN + "Plums.", {"Figs. private conflict", "Plums. private conflict"}),
    "text and scope": (SECRET + "Olives.", PLAIN + "Plums.", {"Plums. private current"}),
    "two fields": (PINNED + "Olives.", SECRET + "Olives.", {"Olives. private current pinned"}),
    "one field": (
        "---\nscope: project:a\n---\nOlives.",
        "---\nscope: project:b\n---\nOlives.",
        {"Olives. project:a conflict", "Olives. project:b conflict"},
    ),
    "line ends": (PLAIN + "Figs.", "\ufeff" + PLAIN.replace("\n", "\r\n") + "Figs.\r\n", {"Figs. global current"}),
    "retired": (RETIRED + "Olives.", PLAIN + "Plums.", {"Olives. global superseded", "Plums. global current"}),
    "deleted and edited": (None, PLAIN + "Plums.", {"Plums. global current"}),
    "deleted and pinned": (None, PINNED + "Olives.", set()),
}


@pytest.mark.parametrize("order", [1, -1])
def test_two_edits_of_one_file_lose_nothing(tmp_path, order):
    one, two, _ = two_machines(tmp_path)
    for name in EDITS:
        write(one, f"memories/{name}.md", PLAIN + f"Olives of {name}.")
    meet(one, two)
    for name, (*edits, _) in EDITS.items():
        for vault, edit in zip((one, two), edits[::order], strict=True):
            file = write(vault, f"memories/{name}.md", (edit or "").replace(".", f" of {name}."))
            if edit is None:
                file.unlink()
    assert "deleted and edited.md was deleted on one machine" in meet(one, two)
    for name, (*_, expected) in EDITS.items():
        found = [m for m in one.scan().memories.values() if m.id.partition("-")[0] == name]
        told = {f"{m.text} {m.scope} {m.status}" + " pinned" * m.pinned for m in found}
        assert {line.replace(f" of {name}", "") for line in told} == expected, name


def test_an_edit_is_not_settled_with_a_replacement_made_elsewhere(tmp_path):
    one, two, (olives,) = two_machines(tmp_path, "I love olives.")
    save(one, "I hate olives.", olives)
    file = two.root / f"memories/{olives}.md"
    file.write_text(file.read_text().replace("love olives", "love black olives"))
    meet(one, two)
    assert texts(one, Status.CONFLICT) == {"I hate olives.", "I love black olives."}


def test_opposite_answers_to_one_conflict_leave_it_not_settled(tmp_path):
    one, two, _ = two_machines(tmp_path)
    write(one, "memories/a.md", "---\nstatus: conflict\nconflicts: b\n---\nI love olives.")
    write(one, "memories/b.md", "---\nstatus: conflict\nconflicts: a\n---\nI hate olives.")
    meet(one, two)
    for vault, won, lost in ((one, "a", "b"), (two, "b", "a")):
        winner = {"status": "current", "conflicts": None, "supersedes": [lost]}
        vault.apply("Settle", edit={won: winner, lost: {"status": "superseded", "conflicts": None}})
    assert "Not settled" in meet(one, two)
    assert texts(one, Status.CONFLICT) == {"I love olives.", "I hate olives."}


def test_conversations_the_soul_and_the_settings_merge_without_markers(tmp_path):
    one, two, _ = two_machines(tmp_path)
    talk(one, "forked", "Hello", "Hi")
    talk(one, "renamed", "Hello", "Hi")
    meet(one, two)
    for vault, word in ((one, "tea"), (two, "coffee")):
        vault.transcripts.append("forked", [Utterance(id="3", speaker="sam", time=None, text=word)])
        write(vault, "soul.md", f"You like {word}.\n")
        write(vault, "vault.toml", f'format = 1\nowner = "sam"\n{word} = true\n')
    one.transcripts.retitle("renamed", "Greetings")
    two.transcripts.append("renamed", [Utterance(id="3", speaker="sam", time=None, text="Bye")])
    assert "Not settled: soul.md" in meet(one, two)
    assert sorted(said(one, name)[-1] for name in one.transcripts.stamps()) == ["Bye", "coffee", "tea"]
    assert one.transcripts.header("renamed").title == "Greetings"
    assert {file.read_text() for file in one.root.glob("soul*.md")} == {"You like tea.\n", "You like coffee.\n"}
    assert {"tea = true", "coffee = true"} < set((one.root / "vault.toml").read_text().splitlines())


@pytest.mark.parametrize("user", ["sam", "bo"])
def test_vaults_that_were_started_apart_join_and_keep_their_owners(tmp_path, user):
    one, _, _ = two_machines(tmp_path, "I keep bees.")
    apart = open_vault(tmp_path / "apart", user)
    write(apart, "memories/kite.md", "I fly a kite.")
    write(apart, "soul.md", "You are brief.\n")
    assert ("--user bo" in str(sync(apart, str(tmp_path / "remote.git")))) == (user == "bo")
    meet(one, apart)
    assert {m.text: m.owner for m in one.scan().memories.values()} == {"I keep bees.": "sam", "I fly a kite.": user}
    assert one.scan().soul.text == "You are brief."


def test_a_rejected_push_is_merged_and_tried_again(tmp_path, monkeypatch):
    one, two, _ = two_machines(tmp_path)
    save(one, "I keep bees.")
    save(two, "I fly a kite.")
    push = Remote.push

    def overtaken(*arguments):
        monkeypatch.setattr(Remote, "push", push)
        sync(two, None)
        push(*arguments)

    monkeypatch.setattr(Remote, "push", overtaken)
    sync(one, None)
    assert texts(clone(tmp_path, "three")) == {"I keep bees.", "I fly a kite."}


@pytest.mark.parametrize("files_moved", [1, 3, 5])
def test_a_sync_that_is_cut_short_leaves_a_working_vault(tmp_path, monkeypatch, files_moved):
    one, two, (home, bees, jam) = two_machines(tmp_path, "I live in Lisbon.", "I keep bees.", "I make jam.")
    save(one, "I live in Porto.", home)
    one.apply("Forget", delete=[bees])
    write(one, f"memories/{jam}.md", "I make fig jam.")
    write(two, f"memories/{jam}.md", "I make plum jam.")
    sync(one, None)
    put, moved = checkout._put_in_place, []

    def cut_short(*arguments):
        if len(moved) < files_moved:
            moved.append(put(*arguments))
        if len(moved) == files_moved:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkout, "_put_in_place", cut_short)
        sync(two, None)
    two = open_vault(two.root, None)
    assert len(texts(two) & {"I live in Lisbon.", "I live in Porto."}) == 1
    save(two, "I fly a kite.")
    meet(one, two)
    standing = sorted(m.text for m in two.scan().memories.values() if m.status is not Status.SUPERSEDED)
    assert standing == ["I fly a kite.", "I live in Porto.", "I make fig jam.", "I make plum jam."]


def test_private_memories_and_other_owners_each_need_one_yes(tmp_path):
    one, two, _ = two_machines(tmp_path)
    pushed = git(tmp_path / "remote.git", "for-each-ref")
    one.apply("Forget", delete=[save(one, "My code is 5831.", scope=PRIVATE)])
    with pytest.raises(NeedsConsent, match=r"private memories.*unencrypted.*--yes"):
        sync(one, None)
    assert git(tmp_path / "remote.git", "for-each-ref") == pushed
    assert "unencrypted" in str(sync(one, None, yes=True))
    save(one, "My other code is 1234.", scope=PRIVATE)
    assert sync(one, None).sent
    talk(one, "theirs", "A telescope?", owner="bo")
    with pytest.raises(NeedsConsent, match="holds other owners' files"):
        sync(one, None)
    sync(one, None, yes=True)
    save(two, "I keep bees.")
    assert sync(two, None).received == 1
    git(tmp_path, "init", "--bare", "second.git")
    with pytest.raises(NeedsConsent, match="private memories and other"):
        sync(one, str(tmp_path / "second.git"))


def test_uncommitted_work_is_neither_sent_nor_overwritten(tmp_path):
    one, two, (bees,) = two_machines(tmp_path, "I keep bees.")
    write(two, "notes.txt", "staged")
    git(two.root, "add", "notes.txt")
    save(one, "I fly a kite.")
    sync(one, None)
    assert "not sent: 1 file, such as notes.txt" in str(sync(two, None))
    assert git(two.root, "status", "--porcelain") == "A  notes.txt\n"
    go_manual(two)
    write(one, f"memories/{bees}.md", "I keep wasps.")
    write(two, f"memories/{bees}.md", "I keep ants.")
    sync(one, None)
    with pytest.raises(TinyTalkError, match="uncommitted changes"):
        sync(two, None)
    assert texts(two) == {"I keep ants.", "I fly a kite."}


def test_a_bad_remote_is_named_and_not_remembered(tmp_path):
    vault = open_vault(tmp_path / "vault", "sam")
    git(tmp_path, "init", "code")
    (tmp_path / "code/main.c").write_text("int main;")
    git(tmp_path / "code", "add", "main.c")
    git(tmp_path / "code", "commit", "-m", "Code")
    (tmp_path / "empty").mkdir()
    for remote, cause in (
        (None, "no remote to sync with"),
        ("--all", "not a remote of this vault"),
        (str(tmp_path / "missing"), "git init --bare"),
        (str(tmp_path / "empty"), r"Cannot read .* a git repository\. Check the path, .* --bare\.$"),
        (str(tmp_path / "code"), "other than a vault"),
        ("a\nb", "on one line"),
    ):
        with pytest.raises(TinyTalkError, match=cause):
            sync(vault, remote)
    assert git(vault.root, "remote") == ""


def test_a_remote_that_refuses_the_push_is_reported(tmp_path):
    one, two, _ = two_machines(tmp_path)
    save(one, "I keep bees.")
    with pytest.raises(TinyTalkError, match="bare repository instead"):
        sync(one, str(two.root))


def test_no_password_is_asked_for_or_shown(tmp_path, monkeypatch):
    class Locked(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(401)
            self.send_header("WWW-Authenticate", "Basic")
            self.end_headers()

    asker = tmp_path / "ask"
    asker.write_text(f"#!/bin/sh\ntouch '{tmp_path}/asked'\n")
    asker.chmod(0o700)
    monkeypatch.setenv("GIT_ASKPASS", str(asker))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    vault = open_vault(tmp_path / "vault", "sam")
    with http.server.HTTPServer(("127.0.0.1", 0), Locked) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            for login in ("", "sam:hunter2@"):
                with pytest.raises(TinyTalkError, match="in a terminal") as failure:
                    sync(vault, f"http://{login}127.0.0.1:{server.server_port}/vault.git")
                assert "hunter2" not in str(failure.value)
        finally:
            server.shutdown()
    assert not (tmp_path / "asked").exists()


def test_a_memory_is_never_retired_in_favour_of_a_conflict_copy(tmp_path):
    one, two, _ = two_machines(tmp_path)
    for machine, plain, copied in ((one, "a", "b"), (two, "b", "a")):
        write(machine, f"memories/{plain}.md", f"Crate {plain} needs a lid.")
        write(machine, f"memories/{copied} (conflicted copy 2026-12-01).md", f"Crate {copied} needs a lid.")
    sync(one, None)
    sync(two, None)
    assert texts(two) == {"Crate a needs a lid.", "Crate b needs a lid."}
