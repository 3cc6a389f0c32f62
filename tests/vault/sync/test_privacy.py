from datetime import datetime, timedelta

import pytest

from tests.vault.clones import git, meet, save, talk, two_machines, write
from tinytalk.domain.memory import PRIVATE, Status
from tinytalk.vault.sync.sync import NeedsConsent, sync


def open_to_prompts(vault):
    return {memory.text for memory in vault.scan().memories.values() if not memory.private}


@pytest.mark.parametrize("hiding", [0, 1])
@pytest.mark.parametrize("wording", ["I take warfarin.", "i take warfarin", "I take warfarin every day."])
def test_private_wins_over_the_same_statement(tmp_path, hiding, wording):
    *machines, _ = two_machines(tmp_path, "I keep bees.")
    save(machines[hiding], "I take warfarin.", scope=PRIVATE)
    save(machines[1 - hiding], wording)
    save(machines[1 - hiding], "I take the bus.")
    assert "Now private" in meet(*machines)
    assert [open_to_prompts(vault) for vault in machines] == [{"I keep bees.", "I take the bus."}] * 2


def test_the_successor_of_what_was_made_private_elsewhere_is_private(tmp_path):
    one, two, [old] = two_machines(tmp_path, "My therapist is Dr. Adeyemi.")
    one.apply("Hide", edit={old: {"scope": "private"}})
    save(two, "My therapist is Dr. Brandt.", old)
    meet(one, two)
    assert open_to_prompts(one) == set()


@pytest.mark.parametrize("one_name", [False, True])
@pytest.mark.parametrize(("days_apart", "plans"), [(0, 1), (3, 2)])
def test_the_same_words_for_other_days_are_two_plans(tmp_path, one_name, days_apart, plans):
    one, two, _ = two_machines(tmp_path)
    for number, vault in enumerate((one, two)):
        said = datetime(2031, 5, 6, 12) + timedelta(number * days_apart, minutes=number)
        text = f"---\ncreated: {said.isoformat()}\n---\nhaircut in three weeks at 2pm\n"
        write(vault, f"memories/haircut{'' if one_name else number}.md", text)
    meet(one, two)
    assert sum(memory.status is not Status.SUPERSEDED for memory in one.scan().memories.values()) == plans


def test_each_loose_secret_is_asked_about_once_whatever_was_agreed_before(tmp_path):
    one, _, _ = two_machines(tmp_path)
    save(one, "I take warfarin.", scope=PRIVATE)
    sync(one, None, yes=True)
    lines = ["my password is Otter41", "OK"]
    talk(one, "old", *lines)
    with pytest.raises(NeedsConsent, match=r"passwords.*conversations/old\.md"):
        sync(one, None)
    assert "Otter41" not in git(tmp_path / "remote.git", "log", "--all", "-p")
    sync(one, None, yes=True)
    talk(one, "old", *lines, "Thanks.", "OK")
    assert sync(one, None).sent
    talk(one, "old", *lines, "my pin is 4821", "OK")
    with pytest.raises(NeedsConsent):
        sync(one, None)
