"""diff, log, purge and sync, as they are typed."""

import io

import pytest
from click.testing import CliRunner

from tests.vault.clones import git, save, texts, traces_of, write
from tinytalk.cli.main import tinytalk
from tinytalk.domain.memory import PRIVATE
from tinytalk.memory.opening import open_vault
from tinytalk.vault.purge import apply


@pytest.fixture
def vault(tmp_path):
    return open_vault(tmp_path / "vault", "sam")


def run(vault, command, *arguments, typed=None):
    return CliRunner().invoke(tinytalk, [command, "--vault", str(vault.root), *arguments], input=typed)


def test_diff_shows_what_is_new_until_it_is_accepted(vault):
    save(vault, "I keep \x1b[31mbees.")
    assert "+I keep ␛[31mbees." in run(vault, "diff").stdout
    assert "Marked 1 file as reviewed." in run(vault, "diff", "--accept").stdout
    assert run(vault, "diff").stdout == git(vault.root, "diff", "reviewed", "--", "memories") == ""


def test_log_says_when_there_is_more(vault):
    save(vault, "I keep bees.")
    result = run(vault, "log", "-n", "1")
    assert result.stdout.endswith("  Remember: I keep bees.\n")
    assert "earlier changes" in result.stderr


def test_purge_shows_its_plan_and_needs_a_yes(vault):
    save(vault, "I grow quokkaberry.")
    for typed in ("", "n\n"):
        result = run(vault, "purge", "grow", "quokkaberry", typed=typed)
        assert "I grow quokkaberry." in result.stdout
        assert "beyond its reach" in result.stdout
        assert "Nothing was purged" in str(result.exception)
    assert texts(vault) == {"I grow quokkaberry."}
    assert "Purged 1 memory." in run(vault, "purge", "quokkaberry", "--yes").stdout
    assert traces_of("quokkaberry", vault.root) == []


def test_sync_without_a_terminal_asks_nothing_and_names_the_flag(vault, tmp_path):
    git(tmp_path, "init", "--bare", "remote.git")
    save(vault, "My code is 5831.", scope=PRIVATE)
    assert "--yes" in str(run(vault, "sync", str(tmp_path / "remote.git"), typed="y\n").exception)
    assert "sent this machine's changes" in run(vault, "sync", "--yes").stdout


class Terminal(io.BytesIO):
    def isatty(self):
        return True


def test_sync_in_a_terminal_warns_once_and_waits_for_a_yes(vault, tmp_path):
    git(tmp_path, "init", "--bare", "remote.git")
    save(vault, "My code is 5831.", scope=PRIVATE)
    refused = run(vault, "sync", str(tmp_path / "remote.git"), typed=Terminal(b"n\n"))
    assert str(refused.exception) == "Nothing was sent."
    assert git(tmp_path / "remote.git", "for-each-ref") == ""
    agreed = run(vault, "sync", typed=Terminal(b"y\n"))
    assert "sent this machine's changes" in agreed.stdout
    assert agreed.output.count("unencrypted") == 1


def test_a_purge_that_leaves_the_words_fails_and_says_where(vault):
    save(vault, "I grow quokkaberry.")
    git(vault.root, "config", "branch.main.description", "I grow quokkaberry.")
    result = run(vault, "purge", "quokkaberry", "--yes")
    assert "Purged" not in result.stdout
    assert str(result.exception).endswith("not complete.\nIts words are still in these places:\n  .git/config")


@pytest.mark.parametrize("asked", [(), ("quokkaberry", "--yes")])
def test_an_interrupted_purge_is_announced_and_the_next_one_finishes_it(vault, monkeypatch, asked):
    save(vault, "I grow quokkaberry.")
    with monkeypatch.context() as patch:
        patch.setattr(apply, "_move_refs", None)
        run(vault, "purge", "quokkaberry", "--yes")
    assert "A purge was interrupted" in run(vault, "log").stderr
    result = run(vault, "purge", *asked)
    assert (result.exit_code, result.stdout) == (0, "Finished a purge that had been interrupted.\n")
    assert traces_of("quokkaberry", vault.root) == []


@pytest.mark.parametrize("command", [("log",), ("diff", "--accept"), ("purge", "bees")])
def test_a_hand_edit_that_cannot_be_committed_is_told(vault, command):
    save(vault, "I keep bees.")
    write(vault, "memories/kite.md", "I fly a kite.")
    write(vault, ".git/index.lock", "")
    assert "not yet committed" in run(vault, *command).stderr
