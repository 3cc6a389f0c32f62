from tests.tui.driving import answered, git, hides, on_screen, say, shows, until, write_memory


def listed(pilot):
    return [memory.id for memory in pilot.app.screen.rows.items]


async def test_it_filters_by_words_scope_and_status(running, vault):
    write_memory(vault, "tea", "I drink green tea.")
    write_memory(vault, "pills", "The green pills are for mornings.", scope="private")
    write_memory(vault, "paint", "The shed is green.", status="proposed")
    write_memory(vault, "other", "Green is for Kim.", owner="kim")
    async with running() as pilot:
        await pilot.press("ctrl+f", *"GREEN")
        await until(pilot, lambda: listed(pilot) == ["paint", "pills", "tea"])
        await pilot.press(*" the")
        await until(pilot, lambda: listed(pilot) == ["paint", "pills"])
        await pilot.press("tab", "enter", *"pri", "enter")
        await until(pilot, lambda: listed(pilot) == ["pills"])
        await pilot.press("enter", "home", "enter", "tab", "enter", *"prop", "enter")
        await until(pilot, lambda: listed(pilot) == ["paint"])
        await pilot.press("tab", "a")
        await shows(pilot, "No memory matches.")
        assert "proposed" not in (vault / "memories/paint.md").read_text()


async def test_a_memory_shows_its_timeline_and_its_links_can_be_followed(running, vault):
    write_memory(vault, "shed", "The shed holds the [[mower]].")
    write_memory(vault, "mower", "It takes unleaded petrol.")
    async with running() as pilot:
        await say(pilot, "Remember this: I live in Lisbon")
        await say(pilot, "Remember this: I moved to Porto")
        await pilot.press("ctrl+f", *"porto")
        await shows(pilot, "○ I live in Lisbon")
        await pilot.press("ctrl+u", *"shed", "down")
        await shows(pilot, "→ It takes unleaded petrol.")
        await pilot.press("l", "enter")
        await until(pilot, lambda: pilot.app.screen.rows.current.id == "mower")


async def test_enter_opens_the_editor_and_the_change_is_taken_up(running, vault, editor):
    write_memory(vault, "tea", "I drink green tea.")
    async with running() as pilot:
        await pilot.press("ctrl+f")
        await shows(pilot, "I drink green tea.")
        editor("green", "black")
        await pilot.press("enter")
        await shows(pilot, "I drink black tea.")
        editor("TinyTalk", "Marvin")
        await pilot.press("ctrl+g", "escape")
        assert "Marvin" in (await say(pilot, "/preview hello")).prompt
        assert "black tea" in (vault / "memories/tea.md").read_text()


async def test_an_edit_from_another_program_shows_up_live_with_its_fault(running, vault):
    write_memory(vault, "tea", "I drink green tea.")
    async with running() as pilot:
        await pilot.press("ctrl+f")
        await shows(pilot, "I drink green tea.")
        write_memory(vault, "new/coffee", "I never drink coffee.")
        await shows(pilot, "I never drink coffee.")
        write_memory(vault, "tea", "I drink green tea.", scope="glbal")
        await shows(pilot, "memories/tea.md: line 2")
        await hides(pilot, "I drink green tea.")
        await pilot.press("escape")
        await shows(pilot, "memories/tea.md: line 2")


async def test_keys_change_the_scope_forget_and_undo(running, vault):
    file = write_memory(vault, "tea", "I drink green tea.")
    async with running() as pilot:
        await pilot.press("ctrl+f")
        await shows(pilot, "I drink green tea.")
        await pilot.press("down", "s", *"private", "enter")
        await answered(pilot)
        assert "scope: private" in file.read_text()
        await pilot.press("f", "y")
        await answered(pilot)
        assert not file.exists()
        await pilot.press("u", "y")
        await answered(pilot)
        assert file.exists()
        assert git(vault, "status", "--short", "memories") == ""


async def test_it_gathers_by_person_and_shows_tags(running, vault):
    write_memory(vault, "home", "My mum Carmen lives in Valencia.", tags="[mum]", created="2025-03-01")
    write_memory(vault, "age", "My mother is 74.", created="2025-02-01")
    write_memory(vault, "hobby", "Carmen plays bridge.", created="2025-01-01")
    write_memory(vault, "trip", "The flights to Mumbai are booked.", tags="[mumbai]")
    async with running() as pilot:
        await pilot.press("ctrl+f")
        await shows(pilot, "#mumbai")
        await pilot.press("down", "g", "enter")
        await until(pilot, lambda: listed(pilot) == ["home", "age", "hobby"])
        await pilot.press("slash", "end", "ctrl+u", *"mother")
        await until(pilot, lambda: listed(pilot) == ["home", "age", "hobby"])


async def test_a_memorys_page_lists_what_it_asks_of_replies(running, vault):
    write_memory(vault, "dairy", "Never suggest anything with dairy.")
    async with running() as pilot:
        await pilot.press("ctrl+f")
        await shows(pilot, "Replies leave out dairy")
        assert "butter" in on_screen(pilot)


async def test_a_long_list_is_drawn_only_where_it_is_in_view(running, vault):
    for n in range(300):
        write_memory(vault, f"{n:03}", f"Parcel {n:03} is on its way.")
    async with running(second_step=False) as pilot:
        await pilot.press("ctrl+f")
        await shows(pilot, "300 of 300 memories")
        await pilot.press("down", "end")
        await shows(pilot, "▌ Parcel 299")
        assert "Parcel 000" not in on_screen(pilot)
        assert len(pilot.app.screen.query("*")) < 60
