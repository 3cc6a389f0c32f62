import os
from datetime import datetime, timedelta

import pytest

from tests.vault.clones import git, go_manual, save, write
from tinytalk.domain.memory import Status
from tinytalk.memory.opening import open_vault
from tinytalk.vault.history.timeline import Fate, as_of, forgotten, timeline


@pytest.fixture
def vault(tmp_path):
    return open_vault(tmp_path / "vault", "sam")


def story(vault, memory_id):
    return [(period.text, period.fate) for period in timeline(vault, vault.scan(), memory_id)]


def day(number):
    return datetime(2020, 1, number, 12).astimezone()


def commit_on(vault, number):
    git(vault.root, "add", "--all")
    git(vault.root, "commit", "-m", "By hand", "--date", day(number).isoformat())


def test_replacements_are_listed_in_order_from_any_of_them(vault):
    ids = [save(vault, "I live in Lisbon.")]
    for town in ("Porto", "Faro", "Braga"):
        ids.append(save(vault, f"I live in {town}.", ids[-1]))
    save(vault, "I keep bees.")
    for memory_id in ids:
        periods = timeline(vault, vault.scan(), memory_id)
        assert [period.id for period in periods] == ids
    assert [period.end for period in periods] == [*(period.start for period in periods[1:]), None]
    assert "Porto" in git(vault.root, "show", "-s", periods[1].commit)


def test_an_edit_in_place_is_a_value_and_a_change_of_status_is_not(vault):
    for number, content in enumerate(("Locker 114.", "---\npinned: true\n---\nLocker 114.\r\n", "Locker 271."), 1):
        write(vault, "memories/gym.md", content)
        commit_on(vault, number)
    old, new = timeline(vault, vault.scan(), "gym")
    assert (old.text, old.start, old.end, old.status) == ("Locker 114.", day(1), day(3), Status.SUPERSEDED)
    assert (new.text, new.start, new.end, new.status) == ("Locker 271.", day(3), None, Status.CURRENT)
    assert str(old).startswith(f"2020-01-01 to 2020-01-03 (edited; {old.commit}; gym)")


def test_an_uncommitted_edit_is_the_latest_value(vault):
    file = write(vault, "memories/gym.md", "Locker 114.")
    commit_on(vault, 1)
    assert story(vault, "gym") == [("Locker 114.", None)]
    file.write_text("Locker 271.")
    assert timeline(vault, vault.scan(), "gym")[-1].commit is None
    vault.commit_hand_edits()
    assert timeline(vault, vault.scan(), "gym")[-1].commit


def test_a_renamed_file_keeps_its_history_and_is_not_forgotten(vault):
    for number in (1, 2):
        file = write(vault, "memories/gym.md", f"Locker {number}.")
        commit_on(vault, number)
    file.rename(file.with_name("sport.md"))
    commit_on(vault, 3)
    assert story(vault, "sport") == [("Locker 1.", Fate.EDITED), ("Locker 2.", None)]
    assert forgotten(vault, "locker") == []


def test_a_forgotten_memory_is_found_only_when_asked_for(vault):
    first = save(vault, "I live in Lisbon.")
    second = save(vault, "I live in Porto.", first)
    third = save(vault, "I live in Faro.", second)
    vault.apply("Forget", delete=[second])
    assert story(vault, third) == [("I live in Lisbon.", Fate.REPLACED), ("I live in Faro.", None)]
    assert story(vault, second) == [("I live in Porto.", Fate.FORGOTTEN)]
    for asked in ("PORTO", second):
        assert [period.text for period in forgotten(vault, asked)] == ["I live in Porto."]
    assert forgotten(vault, "the") == []


def test_an_expired_value_ends_at_its_date(vault):
    write(vault, "memories/a.md", "---\ncreated: 2020-01-01\nexpires: 2020-01-05\n---\nI am away.")
    (period,) = timeline(vault, vault.scan(), "a")
    assert (period.fate, period.start.day, period.end.year) == (Fate.EXPIRED, 1, 2020)


def test_former_texts_of_a_private_memory_are_marked_private(vault):
    write(vault, "memories/a.md", "Code 1.")
    commit_on(vault, 1)
    write(vault, "memories/a.md", "---\nscope: private\n---\nCode 2.")
    assert [period.private for period in timeline(vault, vault.scan(), "a")] == [True, True]


def test_another_owner_has_no_history_here(vault):
    write(vault, "memories/a.md", "---\nowner: bo\n---\nA telescope.")
    gone = write(vault, "memories/b.md", "---\nowner: bo\n---\nAnother telescope.")
    commit_on(vault, 1)
    gone.unlink()
    assert story(vault, "a") == story(vault, "b") == forgotten(vault, "telescope") == []
    assert not as_of(vault, day(2)).memories
    write(vault, "memories/a.md", "A kite.")
    assert story(vault, "a") == [("A kite.", None)]


def believed(vault, moment):
    return {m.text for m in as_of(vault, moment).memories.values() if m.status is Status.CURRENT}


def test_as_of_shows_what_was_believed_then(vault):
    write(vault, "memories/a.md", "I live in Lisbon.")
    bees = write(vault, "memories/bees.md", "I keep bees.")
    commit_on(vault, 2)
    write(vault, "memories/b.md", "---\nsupersedes: a\n---\nI live in Porto.")
    bees.unlink()
    commit_on(vault, 4)
    assert believed(vault, day(1)) == set()
    assert believed(vault, day(3)) == {"I live in Lisbon.", "I keep bees."}
    assert believed(vault, day(5)) == {"I live in Porto."}
    assert believed(vault, datetime.now().astimezone() + timedelta(1)) == {"I live in Porto."}


@pytest.mark.parametrize("manual", [False, True])
def test_as_of_believes_dates_from_before_git_knew_the_files(vault, manual):
    if manual:
        go_manual(vault)
    write(vault, "memories/a.md", "---\ncreated: 2020-01-02\nstatus: superseded\n---\nI live in Lisbon.")
    write(vault, "memories/b.md", "---\ncreated: 2020-01-06\nsupersedes: a\n---\nI live in Porto.")
    os.utime(write(vault, "memories/c.md", "I keep bees."), (day(5).timestamp(),) * 2)
    vault.commit_hand_edits()
    assert believed(vault, day(3)) == {"I live in Lisbon."}
    assert believed(vault, day(7)) == {"I live in Porto.", "I keep bees."}
