"""Drives the real app through Textual's pilot."""

import asyncio
import subprocess
from threading import Event

from tinytalk.models.backend import Ending, Finished, ModelError, ModelInfo, Prompt, Words


async def until(pilot, condition):
    """No time is asserted: the limit only turns a hang into a failure that shows the screen."""
    for _ in range(3000):
        if condition():
            await pilot.pause()
            return
        await asyncio.sleep(0.02)
    raise AssertionError(f"It never came about. The screen:\n{on_screen(pilot)}")


def on_screen(pilot):
    return "\n".join(strip.text for strip in pilot.app.screen._compositor.render_strips())


async def shows(pilot, text):
    await until(pilot, lambda: text in on_screen(pilot))


async def hides(pilot, text):
    await until(pilot, lambda: text not in on_screen(pilot))


async def started(pilot):
    await until(pilot, lambda: pilot.app.chat.startup.finished.is_set() and not pilot.app.link.steps)


async def answered(pilot):
    await pilot.pause()
    await until(pilot, lambda: not pilot.app.chat.outbox.busy and not pilot.app.link.steps)


async def enter(pilot, text):
    pilot.app.chat.composer.put(text)
    await pilot.pause()
    await pilot.press("enter")


async def say(pilot, text):
    await enter(pilot, text)
    await answered(pilot)
    return pilot.app.chat.transcript.turns[-1] if pilot.app.chat.transcript.turns else None


async def unfold(pilot, part):
    """Presses Enter on one of the sidebar's folded lines."""
    sources = pilot.app.chat.sidebar.sources
    sources.focus()
    await pilot.pause()
    lines = [option.prompt.plain for option in sources.options]
    sources.highlighted = next(at for at, line in enumerate(lines) if line.startswith(f"▸ {part}"))
    await pilot.press("enter")
    await pilot.pause()


def write_memory(vault, name, text, **fields):
    file = vault / "memories" / f"{name}.md"
    file.parent.mkdir(parents=True, exist_ok=True)
    front = "".join(f"{field}: {value}\n" for field, value in fields.items())
    file.write_text(f"---\n{front}---\n{text}\n" if fields else f"{text}\n", encoding="utf-8")
    return file


def git(vault, *arguments):
    return subprocess.run(["git", "-C", vault, *arguments], capture_output=True, text=True, check=True).stdout


class Scripted:
    """For replies that a real model cannot be made to give. An Event in the script holds the reply until it is set."""

    def __init__(self, *script, name="scripted", window=2048):
        self.script = script
        self.info = ModelInfo(name=name, window=window, window_source="the script", counting="by words")

    def count(self, text):
        return len(text.split())

    def render(self, messages, **_):
        text = "".join(f"<{message.role}>\n{message.text}\n" for message in messages)
        return Prompt(tuple(messages), text, self.count(text))

    def generate(self, prompt, max_tokens, *, stop=None, **_):
        for piece in self.script:
            while isinstance(piece, Event) and not piece.wait(0.01):
                if stop.is_set():
                    yield Finished(Ending.STOPPED, prompt.tokens, 0)
                    return
            if isinstance(piece, ModelError):
                raise piece
            if not isinstance(piece, Event):
                yield Words(piece) if isinstance(piece, str) else piece
        yield Finished(Ending.COMPLETE, prompt.tokens, len(self.script))

    def read_ahead(self, messages):
        pass

    def forget(self):
        pass

    def close(self):
        pass
