import pytest

from tests.tui.driving import enter, hides, on_screen, shows, write_memory


@pytest.fixture
def family(vault):
    write_memory(vault, "nuts", "Leo is allergic to [/peanuts].", about="['[[Leo]]']")
    write_memory(vault, "home", "I live in Ghent.")
    (vault / "pages").mkdir()
    (vault / "pages/Leo.md").write_text("---\naliases: [my son]\n---\nAsk about school.\n")
    return vault


async def test_it_opens_on_the_person_and_each_line_is_a_key_from_its_file(running, family, monkeypatch):
    monkeypatch.setenv("VISUAL", "sed -i.bak s/peanuts/sesame/")
    async with running() as pilot:
        await enter(pilot, "/about")
        await shows(pilot, "I live in Ghent.")
        await pilot.press(*"son")
        await shows(pilot, "Leo is allergic to [/peanuts].")
        assert "Ask about school." in on_screen(pilot)
        await pilot.press("down", "right", "end", "enter")
        await shows(pilot, "[/sesame]")


async def test_a_page_is_renamed_from_the_list(running, family):
    async with running() as pilot:
        await pilot.press("f5")
        await shows(pilot, "my son")
        await pilot.press("down", "down", "r", "end", *"nardo", "enter")
        await shows(pilot, "pages/Leonardo.md")
        await hides(pilot, "pages/Leo.md")
        assert "[[Leonardo]]" in (family / "memories/nuts.md").read_text()
