import pytest

from tests.vault.clones import save, texts, write
from tinytalk.memory.opening import open_vault

MEDS = "I take lithium every evening."


@pytest.fixture
def vault(tmp_path):
    return open_vault(tmp_path / "vault", "sam")


@pytest.mark.parametrize(
    "name",
    [
        "meds (conflicted copy 2026-12-01)",
        "meds (Sam's conflicted copy 2026-12-01 (1))",
        "meds (Copia en conflicto de Sam 2026-12-01)",
        "meds (Conflicted copy Pixel 202612011015)",
        "meds (Case Conflict)",
        "meds [conflicted]",
        "meds.sync-conflict-20261201-101500-ABCDEFG",
        "meds_conflict-20261201-101500",
        "meds 2",
        "meds (1)",
        "meds - Copy",
        "meds-DESKTOP-4F2K9QA",
        "meds-Sam’s MacBook Air",
    ],
)
def test_a_conflict_copy_is_named_and_kept_out(vault, name):
    write(vault, "memories/meds.md", MEDS)
    write(vault, f"memories/{name}.md", "I take lithium every morning.")
    assert texts(vault) == {MEDS}
    [fault] = vault.scan().faults
    assert (fault.path, fault.owner) == (f"memories/{name}.md", "sam")
    assert "conflict copy of memories/meds.md" in fault.cause


@pytest.mark.parametrize("name", ["trip 2", "trip (conflict with Bo)", "conflict-2026-12-01", "crate 7", "photo copy"])
def test_a_name_that_a_person_chose_is_a_memory(vault, name):
    write(vault, "memories/trip.md", "We sail to Skye in May.")
    write(vault, f"memories/{name}.md", "Bo wants the train to Rome.")
    assert (len(texts(vault)), vault.scan().faults) == (2, ())


@pytest.mark.parametrize("original", ["---\nscope: private\n---\nI take lithium.", "---\nscope: [\n---\nLithium."])
def test_a_doubtful_copy_of_a_private_or_broken_file_stays_out(vault, original):
    write(vault, "memories/meds.md", original)
    write(vault, "memories/meds 2.md", "The pharmacy doubled the dose.")
    assert "meds 2" not in vault.scan().memories


@pytest.mark.parametrize("ending", [" 2", " (conflicted copy 2026-12-01)"])
def test_forgetting_the_original_does_not_let_its_copy_in(vault, ending):
    meds = save(vault, MEDS)
    write(vault, f"memories/{meds}{ending}.md", (vault.root / f"memories/{meds}.md").read_bytes())
    vault.apply("Forget", delete=[meds])
    assert texts(vault) == set()
    assert "conflict copy" in vault.scan().faults[0].cause
