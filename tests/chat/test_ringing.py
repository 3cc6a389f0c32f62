import sys
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from tests.clock import clock_at
from tinytalk.chat.ringing import ring
from tinytalk.memory.service import MemoryService
from tinytalk.settings import Settings


def rung(memory, at):
    shown = []
    with clock_at(at):
        ring(memory, shown.append, private=True)
    return "\n".join(shown)


def test_a_reminder_rings_once_at_its_time_with_two_windows_open(home):
    with clock_at("2026-12-26T11:00:40"):
        home.say("remind me in 1 minute to stir the soup")
    with closing(MemoryService(Settings(vault=home.root, user="sam"))) as other:
        windows = (home.session.memory, other)
        assert [rung(window, "2026-12-26T11:01:30") for window in windows] == ["", ""]
        assert [rung(window, "2026-12-26T11:01:59") for window in windows] == [
            "Reminder, 11:01: remind me in 1 minute to stir the soup",
            "",
        ]
        with clock_at("2026-12-26T11:05"):
            assert "until Sat 26 Dec 2026 11:25" in home.say("remind me again in 20 minutes").memory.line
        assert rung(other, "2026-12-26T11:24") == ""
        assert "soup" in rung(other, "2026-12-26T11:26")
        assert rung(home.session.memory, "2026-12-27T11:26") == ""


def test_what_was_missed_is_shown_once_and_a_series_rings_each_time(home):
    with clock_at("2026-12-20T11:00"):
        home.say("remind me every day at 8am and 8pm to take the drops")
        home.say("remind me tomorrow to oil the gate")
        home.say("remind me tomorrow to post the card")
        home.say("done, posted the card")
        home.remember("dentist tomorrow at 10am")
    memory = home.session.memory
    assert rung(memory, "2026-12-20T11:01") == ""
    assert [line.partition(": ")[0] for line in rung(memory, "2026-12-26T11:00").splitlines()] == [
        "Missed reminder, Mon 21 Dec 2026 09:00",
        "Missed reminder, Sat 26 Dec 2026 08:00",
    ]
    assert rung(memory, "2026-12-26T19:59") == ""
    assert rung(memory, "2026-12-26T20:00").startswith("Reminder, 20:00")


def test_a_damaged_record_of_what_rang_loses_no_reminder(home):
    home.write("memories/a.md", "Remind me to oil the gate", when="2026-12-26 10:00")
    memory = home.session.memory
    (home.root / ".tinytalk" / "rung.json").write_text("[1,")
    assert "gate" in rung(memory, "2026-12-26T11:00")
    assert rung(memory, "2026-12-26T11:01") == ""


@pytest.mark.skipif(sys.platform != "linux", reason="only notify-send reads markup")
def test_a_timer_rings_while_tinytalk_is_closed_and_gives_no_private_words(home, desktop):
    due = f"{datetime.now() - timedelta(minutes=5):%Y-%m-%d %H:%M}"
    assert "no vault" in home.run("ring").stderr
    home.write("memories/a.md", "Remind me to buy <b>salt</b>", when=due)
    home.write("memories/b.md", "Remind me to ring the clinic", when=due, scope="private")
    home.write("memories/c.md", "Remind me to hide the cake", when=due, owner="ana")
    first = home.run("ring")
    assert first.stderr == ""
    for shown in (first.stdout, desktop.read_text()):
        assert [word in shown for word in ("salt", "a private reminder", "clinic", "cake")] == [
            True,
            True,
            False,
            False,
        ]
    assert "<b>" not in desktop.read_text()
    assert home.run("ring").stdout == ""


def test_the_plain_chat_starts_with_what_was_missed(home):
    home.write("memories/a.md", "Remind me to oil the gate", when="2020-03-02 10:00")
    assert "Missed reminder, Mon 2 Mar 2020 10:00: Remind me to oil the gate" in home.run("chat", "--json").stderr


def test_a_closed_projects_reminder_rings_and_only_what_rang_last_is_put_off(home):
    home.write("memories/a.md", "Remind me to oil the gate", when="2026-12-26 09:00", scope="project:farm")
    home.write("memories/b.md", "Remind me to post the card", when="2026-12-26 10:00")
    assert "gate" in rung(home.session.memory, "2026-12-26T09:00")
    assert "card" in rung(home.session.memory, "2026-12-26T10:00")
    with clock_at("2026-12-26T10:01"):
        home.say("done, posted the card")
        assert "none to put off" in home.say("snooze").reply
