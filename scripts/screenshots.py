"""Makes the pictures in docs/images/ from the running app, with a real model and a scratch vault.

python scripts/screenshots.py [--model NAME] [--out FOLDER]
"""

import argparse
import asyncio
import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from textual.pilot import Pilot

from tinytalk import places
from tinytalk.settings import Settings
from tinytalk.tui.app import TinyTalkApp

SAVES = (
    "Remember this: I live in Lisbon",
    "Remember this: I moved to Porto",
    "Remember this: my bicycle is a green Brompton",
    "Remember this privately: my locker code is 4417",
    "Remember this: never suggest recipes with cilantro",
)
REQUEST = "Give me a quick salsa recipe."
SIZE = (140, 38)


async def until(pilot: Pilot[None], condition: Callable[[], bool]) -> None:
    await pilot.pause(0.3)
    while not condition():
        await asyncio.sleep(0.2)
    await pilot.pause(0.3)


async def play(app: TinyTalkApp, out: Path) -> None:
    async with app.run_test(size=SIZE) as pilot:

        async def say(text: str) -> None:
            app.chat.composer.put(text)
            await pilot.pause()
            await pilot.press("enter")
            await until(pilot, lambda: not app.chat.dialogue.busy)

        async def picture(name: str, *keys: str) -> None:
            await pilot.press(*keys)
            await pilot.pause(2)
            # Rich links its font to a web host, which GitHub blocks and a reader need not call.
            svg = re.sub(r",\s*url\([^)]*\) format\([^)]*\)", "", app.export_screenshot(title="tinytalk"))
            (out / f"{name}.svg").write_text(svg, encoding="utf-8")

        await until(pilot, app.chat.startup.finished.is_set)
        for text in (*SAVES, "/new", REQUEST):
            await say(text)
        if app.chat.transcript.turns[-1].answered_by != "model":
            raise SystemExit(f"The model did not answer: {app.chat.transcript.turns[-1].reply}")
        await picture("chat")
        await picture("why", "tab", "down", "enter")
        await picture("memories", "escape", "escape", "ctrl+f", "down", "down", "down", "down")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent.parent / "docs" / "images")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        # With the scratch folder as the home, the welcome shows "~/vault" and no path of this machine.
        os.environ.update(TINYTALK_MODELS_DIR=str(places.models_folder()), TINYTALK_HOME=home, HOME=home)
        os.environ.pop("NO_COLOR", None)
        app = TinyTalkApp(Settings(user="sam", model=options.model, window=2048))
        try:
            asyncio.run(play(app, options.out))
        finally:
            app.close()


if __name__ == "__main__":
    main()
