import pytest

from tests.vault.clones import git, meet, purge_now, said, save, talk, traces_of, two_machines
from tinytalk.memory.opening import open_vault
from tinytalk.vault.files.disk import VaultError
from tinytalk.vault.purge import purge

PURGED = "[purged]"


@pytest.fixture
def vault(tmp_path):
    return open_vault(tmp_path / "vault", "sam")


def test_repeats_are_found_by_a_telling_word_and_shown_in_the_plan(vault):
    save(vault, "I take warfarin for atrial fibrillation.")
    talk(vault, "a", "Suggest a salad.", "Go easy on kale with Warfarin.", "Take a guess.", "You can take the bus.")
    talk(vault, "b", "I left my warfarin at the hotel", "Ring a pharmacy.", "Can I ski?", "Mind the fibrillation.")
    plan = purge.plan(vault, ["warfarin"])
    assert "- > Go easy on kale with Warfarin." in str(plan)
    assert "“warfarin”" in purge.summary(plan, purge.purge(vault, plan))
    assert said(vault, "a") == ["Suggest a salad.", PURGED, "Take a guess.", "You can take the bus."]
    assert said(vault, "b") == [PURGED, PURGED, "Can I ski?", PURGED]
    assert traces_of("warfarin", vault.root) == traces_of("fibrillation", vault.root) == []


def test_the_word_in_another_use_stays_and_is_not_said_to_be_gone(vault):
    save(vault, "I take magnesium for cramps.")
    lines = ["How do I weld magnesium?", "Magnesium burns, so shield your torch."]
    talk(vault, "a", *lines)
    plan = purge.plan(vault, ["cramps"])
    assert "conversations/a.md" in plan.stay
    summary = purge.summary(plan, done := purge.purge(vault, plan))
    assert done.complete
    assert "conversations/a.md" in summary
    assert "did not find" not in summary
    assert said(vault, "a") == lines


def test_the_small_words_of_another_language_tell_nothing(vault):
    save(vault, "Ich nehme jeden Abend ein Mirtazapin.")
    talk(vault, "a", "Bus oder Bahn?", "Nimm jeden Tag die Bahn.", "Wein?", "Nicht mit Mirtazapin.")
    purge_now(vault, "Mirtazapin")
    assert said(vault, "a") == ["Bus oder Bahn?", "Nimm jeden Tag die Bahn.", "Wein?", PURGED]


@pytest.mark.parametrize(
    ("told", "word", "reply", "other"),
    [
        ("Mi psiquiatra se llama Quiroga.", "Quiroga", "Pregunta a Quiroga.", "Mi gato se llama Sol."),
        ("我的心理医生叫王建国", "王建国", "可以问王建国。", "我的心情很好。"),
    ],
)
def test_a_name_in_another_language_is_purged_from_replies(vault, told, word, reply, other):
    save(vault, told)
    talk(vault, "a", "Hm?", other, "And?", reply)
    purge_now(vault, word)
    assert said(vault, "a") == ["Hm?", other, "And?", PURGED]


def test_a_message_that_saved_no_memory_is_purged_on_every_machine(tmp_path):
    one, two, _ = two_machines(tmp_path, "I keep bees.")
    talk(one, "a", "Hello.", "Hi.", "I have narcolepsy.", "That is hard.")
    talk(one, "theirs", "What is sleep?", "Rest.", owner="bo")
    meet(one, two)
    with pytest.raises(VaultError, match="No memory"):
        purge.plan(one, ["sleep"])
    assert "I have narcolepsy." in purge_now(one, "narcolepsy")
    meet(one, two)
    for vault in (one, two):
        assert said(vault, "a") == ["Hello.", "Hi.", PURGED, PURGED]
        assert traces_of("narcolepsy", vault.root) == []
        assert "bees" in git(vault.root, "log", "-p")
