import subprocess
import sys
from datetime import date, datetime, timedelta

from tests.tui.driving import Scripted, answered, hides, on_screen, say, shows, until, write_memory


async def test_only_an_empty_vault_says_how_to_bring_memories(running):
    async with running(Scripted()) as pilot:
        await shows(pilot, "/import memories.txt")
        await say(pilot, "Remember this: I am vegetarian")
        await say(pilot, "/new")
        await hides(pilot, "/import memories.txt")


async def test_it_opens_with_what_is_due_for_this_user_and_says_it_again_on_a_new_day(running, vault, monkeypatch):
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    write_memory(vault, "sweep", "The [b]chimney sweep comes tomorrow.", created=now, owner="sam")
    async with running(Scripted()) as pilot:
        await shows(pilot, "The [b]chimney sweep")
        assert "Due today and tomorrow" in on_screen(pilot)
        pilot.app.chat.notice_a_new_day()
        await say(pilot, "/pin sweep")
        assert len(pilot.app.chat.query(".-due")) == 1

        class Tomorrow(date):
            @classmethod
            def today(cls):
                return date.today() + timedelta(1)

        monkeypatch.setattr("tinytalk.tui.chat.panes.date", Tomorrow)
        pilot.app.chat.notice_a_new_day()
        await until(pilot, lambda: len(pilot.app.chat.query(".-due")) == 2)
        await say(pilot, "/user kim")
        await hides(pilot, "chimney")


async def test_every_change_of_the_draft_reaches_the_session(running, monkeypatch):
    async with running(Scripted("Hello.")) as pilot:
        drafts = []
        monkeypatch.setattr(pilot.app.link.session, "draft", drafts.append)
        await pilot.press("h", "i", "enter")
        await answered(pilot)
        assert list(dict.fromkeys(drafts)) == ["h", "hi", ""]


def test_the_first_frame_needs_nothing_heavy():
    code = "import sys, tinytalk.tui.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "git", "llama_cpp", "dateutil", "tinytalk.chat.session"}.intersection(loaded)
