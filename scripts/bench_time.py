"""Importing a calendar at two sizes, and an idle interface with many reminders. Both are in CPU time.

usage: python scripts/bench_time.py [--events 300] [--reminders 1000] [--idle 30]

The import counts git's processes too. The idle interface is the real one, drawn to no terminal, with its model loaded
and its reminders spread over the coming year. Exits 1 if a target is missed.
"""

import argparse
import asyncio
import os
import sys
import tempfile
import time
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from bench_retrieval import PLACES, THINGS, fresh, held

from tinytalk.ingest.importing import import_file
from tinytalk.memory.opening import open_vault
from tinytalk.settings import Settings
from tinytalk.tui.app import TinyTalkApp


def calendar(events: int) -> str:
    """Every fifth event is a series with an exception."""
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//bench//EN"]
    for n in range(events):
        start = datetime(2026, 1, 5, 9) + timedelta(days=n % 700, hours=n % 9)
        at, skipped = (f";TZID=Europe/Lisbon:{moment:%Y%m%dT%H%M%S}" for moment in (start, start + timedelta(7)))
        lines += ["BEGIN:VEVENT", f"UID:{n}@example.org", f"DTSTART{at}", "DURATION:PT1H"]
        lines += [f"SUMMARY:Collect the {THINGS[n % len(THINGS)]}", f"LOCATION:{PLACES[n % len(PLACES)]}"]
        lines += ["RRULE:FREQ=WEEKLY;COUNT=20", f"EXDATE{skipped}"] * (n % 5 == 0)
        lines.append("END:VEVENT")
    return "\r\n".join([*lines, "END:VCALENDAR", ""])


def importing(folder: Path, events: int) -> float:
    """After a small import, so that loading modules does not flatter the ratio."""
    spent = 0.0
    for name, size in (("warm", 5), ("timed", events)):
        file = folder / f"{name}-{events}.ics"
        file.write_bytes(calendar(size).encode())
        with closing(open_vault(file.with_suffix(""), "sam")) as vault:
            before = sum(os.times()[:4])
            import_file(file, vault)
            spent = sum(os.times()[:4]) - before
            assert len(vault.scan().memories) == size
    return spent


def idling(vault: Path, reminders: int, seconds: float) -> float:
    """The share of a core that the interface's own process takes."""
    (vault / "memories").mkdir(parents=True)
    now = datetime.now().astimezone()
    for n in range(reminders):
        day = now + timedelta(2 + n % 365)
        when = f"every {day:%A} at 3am from {day:%d %B %Y}" if n % 10 == 0 else f"on {day:%d %B %Y} at 9am"
        text = f"---\ncreated: {now.isoformat()}\n---\nRemind me {when} to check the {THINGS[n % len(THINGS)]}\n"
        (vault / "memories" / f"m{n}.md").write_text(text, encoding="utf-8")

    async def watch(app: TinyTalkApp) -> float:
        async with app.run_test(size=(150, 45)):
            await app.chat.startup.finished.wait()
            assert len(app.link.opened.memory.snapshot.reminders) == reminders
            await asyncio.sleep(10)
            before = time.process_time()
            await asyncio.sleep(seconds)
            return (time.process_time() - before) / seconds

    with closing(TinyTalkApp(Settings(vault=vault, user="sam", model="smollm2-135m", threads=1))) as app:
        return asyncio.run(watch(app))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--events", type=int, default=300, help="in the smaller calendar")
    parser.add_argument("--reminders", type=int, default=1000)
    parser.add_argument("--idle", type=float, default=30, help="seconds to watch the idle interface")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        small, large = (fresh(importing, Path(folder), options.events * times) for times in (1, 10))
        idle = fresh(idling, Path(folder) / "idle", options.reminders, options.idle)
    targets = [
        held(f"importing {10 * options.events:,} events over {options.events:,}", large / small, 12, ".1f"),
        held(f"share of a core, idle with {options.reminders:,} reminders", idle, 0.01, ".2%"),
    ]
    sys.exit(not all(targets))


if __name__ == "__main__":
    main()
