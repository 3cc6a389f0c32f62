"""Makes the pictures in docs/images/ from the running app, with a real model and a scratch vault.

python scripts/screenshots.py [--model NAME] [--threads N] [--out FOLDER] [--size COLUMNS ROWS] [--pages-only]

The reply is the model's own and is printed, to be read. One that breaks the saved ban makes no picture.
"""

import argparse
import asyncio
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from textual.pilot import Pilot

from tinytalk import places
from tinytalk.chat.result import Turn
from tinytalk.models.backend import Ending
from tinytalk.settings import Settings
from tinytalk.tui.app import TinyTalkApp

SAVES = (
    "Remember this: I live in Lisbon",
    "Remember this: I moved to Porto",
    "Remember this: my bicycle is a green Brompton",
    "Remember this: my mum lives in Valencia",
    "Remember this: my mum is 74",
    "Remember this privately: my locker code is 4417",
    "Remember this: never suggest recipes with cilantro",
)
REQUEST = "Give me a quick salsa recipe."
BANNED = re.compile("(?<!without )(?<!no )(cilantro|coriander)(?!-free)", re.IGNORECASE)
"""A reply may name the thing to leave it out."""


async def until(pilot: Pilot[None], condition: Callable[[], bool]) -> None:
    await pilot.pause(0.3)
    while not condition():
        await asyncio.sleep(0.2)
    await pilot.pause(0.3)


async def picture(pilot: Pilot[None], file: Path, *keys: str) -> None:
    await pilot.press(*keys)
    await pilot.pause(2)
    # Rich links its font to a web host, which GitHub blocks and a reader need not call.
    svg = re.sub(r",\s*url\([^)]*\) format\([^)]*\)", "", pilot.app.export_screenshot(title="tinytalk"))
    file.write_text(svg, encoding="utf-8")


async def show_pages(app: TinyTalkApp, out: Path, size: tuple[int, int]) -> None:
    async with app.run_test(size=size) as pilot:
        await until(pilot, app.chat.startup.finished.is_set)
        await picture(pilot, out / "about-you.svg", "f5")
        await picture(pilot, out / "about.svg", "down", "down", "right")


async def play(app: TinyTalkApp, out: Path, size: tuple[int, int]) -> None:
    async with app.run_test(size=size) as pilot:

        async def say(text: str) -> None:
            app.chat.composer.put(text)
            await pilot.pause()
            await pilot.press("enter")
            await until(pilot, lambda: not app.chat.outbox.busy)

        await until(pilot, app.chat.startup.finished.is_set)
        for text in (*SAVES, "/new", REQUEST):
            await say(text)
        check(app.chat.transcript.turns[-1])
        await picture(pilot, out / "chat.svg")
        await picture(pilot, out / "why.svg", "tab", "enter")
        await picture(pilot, out / "memories.svg", "escape", "escape", "ctrl+f", "down")


def check(turn: Turn) -> None:
    print(turn.reply, *turn.enforced, *turn.warnings, sep="\n")
    if turn.answered_by != "model" or turn.ending is not Ending.COMPLETE:
        raise SystemExit("The model did not finish a reply.")
    if not turn.rules or any(done.failed for done in turn.enforced) or BANNED.search(turn.reply):
        raise SystemExit("The ban was not in force, or the reply breaks it.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm3-3b")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent.parent / "docs" / "images")
    parser.add_argument("--size", type=int, nargs=2, default=(130, 38))
    parser.add_argument("--pages-only", action="store_true", help="only the screen of people and projects")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        # With the scratch folder as the home, the welcome shows "~/vault" and no path of this machine.
        os.environ.update(TINYTALK_MODELS_DIR=str(places.models_folder()), TINYTALK_HOME=home, HOME=home)
        os.environ.pop("NO_COLOR", None)
        settings = Settings(user="sam", model=options.model, window=2048, threads=options.threads)
        sample = replace(settings, vault=shutil.copytree(places.shipped("vault"), Path(home) / "sample"))
        for scene, given in [(show_pages, sample), *([] if options.pages_only else [(play, settings)])]:
            app = TinyTalkApp(given)
            try:
                asyncio.run(scene(app, options.out, tuple(options.size)))
            finally:
                app.close()


if __name__ == "__main__":
    main()
