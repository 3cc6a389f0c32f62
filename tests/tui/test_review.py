import pytest

from tests.tui.driving import answered, git, hides, on_screen, say, shows, until, write_memory
from tinytalk.ingest.documents.origins import Origin


def statuses(pilot):
    return {memory.id: memory.status for memory in pilot.app.link.session.memory.scan()}


async def test_each_change_can_be_kept_or_reverted(running, vault):
    async with running() as pilot:
        await say(pilot, "Remember this: apples give me hiccups")
        await say(pilot, "Remember this: the zither needs tuning")
        await pilot.press("f3")
        await shows(pilot, "+apples give me hiccups")
        await pilot.press("k")
        await shows(pilot, "1 to review")
        assert "+the zither needs tuning" in on_screen(pilot)
        await pilot.press("r", "y")
        await shows(pilot, "Nothing waits for review.")
        assert [memory.text for memory in pilot.app.link.session.memory.scan()] == ["apples give me hiccups"]
        assert git(vault, "diff", "reviewed", "--", "memories") == ""


async def test_a_conflict_is_settled_side_by_side(running, vault):
    write_memory(vault, "lisbon", "I live in Lisbon.", created="2025-01-01")
    write_memory(vault, "porto", "I live in Porto.", created="2025-06-01")
    async with running() as pilot:
        await pilot.press("f3")
        await shows(pilot, "not settled")
        assert any(0 < line.find("in Lisbon") < line.rfind("in Porto") for line in on_screen(pilot).splitlines())
        await pilot.press("o")
        await answered(pilot)
        assert statuses(pilot).get("porto") != "current"
        assert statuses(pilot)["lisbon"] == "current"


async def test_proposed_memories_are_decided_one_by_one_or_all_at_once(running, vault):
    for name in "abcd":
        write_memory(vault, name, f"Gate {name} opens at noon.", status="proposed", source="imported")
    async with running() as pilot:
        await pilot.press("f3")
        await shows(pilot, "Gate d")
        await pilot.press("x", "a")
        await until(pilot, lambda: statuses(pilot) == {"b": "current", "c": "proposed", "d": "proposed"})
        await until(pilot, lambda: pilot.app.screen.rows.items[0].id == "c")
        await pilot.press("A")
        await shows(pilot, "Accept 2 proposed memories?")
        await pilot.press("y")
        await hides(pilot, "In no prompt until")
        assert statuses(pilot) == dict.fromkeys("bcd", "current")


async def test_a_change_is_listed_by_the_opening_of_its_memory_and_says_when_that_is_superseded(running, vault):
    async with running() as pilot:
        write_memory(vault, "bread", "My bread recipe\n\nBake for an hour.")
        await say(pilot, "Remember this: I live in Porto")
        await say(pilot, "Remember this: I live in Madrid")
        await say(pilot, "/review")
        await shows(pilot, "3 to review")
        rows = [line[:70] for line in on_screen(pilot).splitlines()]
        assert any("My bread recipe" in row for row in rows)
        assert ["Porto" in row for row in rows if "superseded · added" in row] == [True]


@pytest.mark.parametrize("key", ["f3", "ctrl+f"])
async def test_an_ingested_memory_names_its_file_and_place_without_the_fingerprints(running, vault, key):
    origin = Origin("~/manual.md", "Attic, line 12", 2, "9f1c03aa7e", ("5b0e77c1d2",), "0a6f5d2e88")
    write_memory(vault, "attic", "The attic is dry.", status="proposed", source="imported", origin=f'"{origin}"')
    async with running(size=(80, 24)) as pilot:
        await pilot.press(key)
        await shows(pilot, "~/manual.md, Attic, line 12")
        assert origin.edition not in on_screen(pilot)
