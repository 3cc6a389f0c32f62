from datetime import datetime

import pytest

from tests.tui.driving import answered, git, hides, on_screen, say, shows, until, write_memory
from tinytalk.ingest.documents.origins import Origin
from tinytalk.language.statements import Statement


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


async def test_a_dozen_offers_are_kept_edited_or_dismissed_without_waiting_between_keys(running, vault):
    things = ("kayak", "violin", "telescope", "loom", "tractor", "canoe", "piano")
    things += ("drone", "kiln", "lathe", "banjo", "tandem")
    async with running() as pilot:
        memory = pilot.app.link.session.memory
        memory.inbox.add([Statement(f"I own a {thing}", said=datetime.now().astimezone()) for thing in things])
        await shows(pilot, "12 offers waiting")
        await pilot.press("f3")
        await shows(pilot, "Offers 12")
        await pilot.press("k", "x", "k", "x", "e", *" from Leeds", "enter", "down", "k", "X", "y", "escape")
        await hides(pilot, "offers waiting")
        await shows(pilot, "Dismissed 6 offers.")
        kept = {"I own a kayak", "I own a telescope", "I own a tractor from Leeds", "I own a piano"}
        assert {each.text for each in memory.scan()} == kept
        assert memory.inbox.waiting() == []
        assert memory.inbox.is_dismissed("I own a violin")


async def test_a_conflict_says_what_each_answer_retires_and_what_stays(running, vault):
    write_memory(vault, "old", "I live in Leeds and my daughter is allergic to peanuts.", created="2025-01-01")
    write_memory(vault, "new", "I live in Otley.", created="2025-06-01", status="conflict", conflicts="[old]")
    async with running(size=(200, 40)) as pilot:
        await pilot.press("f3")
        await shows(pilot, "keep new: retires “I live in Leeds")
        [new] = (line for line in on_screen(pilot).splitlines() if "keep new:" in line)
        assert "peanuts" in new.partition("still true:")[2]
        assert "keep old: retires “I live in Otley.”" in on_screen(pilot)


async def test_likely_duplicates_are_retired_or_both_kept_for_good(running, vault):
    for name, text in (("a", "The spare key is under the blue pot."), ("b", "The boiler is serviced by Hartley.")):
        write_memory(vault, f"{name}1", text, created="2025-01-01")
        write_memory(vault, f"{name}2", text.lower().rstrip("."), created="2025-06-01")
    async with running() as pilot:
        await pilot.press("f3")
        await shows(pilot, "Likely pairs 2")
        await shows(pilot, "duplicate?")
        earlier = pilot.app.screen.rows.current.earlier
        await shows(pilot, f"retires “{earlier.text}”")
        await pilot.press("n", "b")
        await shows(pilot, "Both stay")
        assert [name for name, status in statuses(pilot).items() if status != "current"] == [earlier.id]
        assert pilot.app.link.session.memory.likely_pairs() == []


async def test_another_assistants_list_is_imported_and_accepted_as_the_welcome_says(running, tmp_path):
    (tmp_path / "memories.txt").write_text("- Is lactose intolerant\n")
    async with running(size=(300, 30)) as pilot:
        await say(pilot, f"/import {tmp_path}/memories.txt")
        await pilot.press("f3")
        await shows(pilot, "memories.txt, line 1 · ")
        await pilot.press("a")
        await until(pilot, lambda: list(statuses(pilot).values()) == ["current"])


@pytest.mark.parametrize("key", ["f3", "ctrl+f"])
async def test_an_ingested_memory_names_its_file_and_place_without_the_fingerprints(running, vault, key):
    origin = Origin("~/manual.md", "Attic, line 12", 2, "9f1c03aa7e", ("5b0e77c1d2",), "0a6f5d2e88")
    write_memory(vault, "attic", "The attic is dry.", status="proposed", source="imported", origin=f'"{origin}"')
    async with running(size=(80, 24)) as pilot:
        await pilot.press(key)
        await shows(pilot, "~/manual.md, Attic, line 12")
        assert origin.edition not in on_screen(pilot)
