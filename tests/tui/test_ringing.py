from datetime import datetime, timedelta

import time_machine

from tests.tui.driving import Scripted, on_screen, say, shows, until


async def test_a_reminder_rings_when_the_clock_reaches_it_and_can_be_put_off(running, desktop):
    async with running(Scripted("OK.")) as pilot:
        bells = []
        pilot.app.bell = lambda: bells.append(True)
        await say(pilot, "remind me in 30 minutes to stir the soup")
        assert "Reminder, " not in on_screen(pilot)
        with time_machine.travel(datetime.now().astimezone() + timedelta(minutes=30)) as clock:
            await shows(pilot, "/snooze puts it off")
            await until(pilot, lambda: desktop.exists() and "stir the soup" in desktop.read_text())
            assert bells == [True]
            assert "put off" in (await say(pilot, "/snooze")).memory.line
            clock.shift(timedelta(minutes=10))
            await until(pilot, lambda: len(bells) == 2)
