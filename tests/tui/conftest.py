"""The real app on the real Session and git. Replies are scripted, unless a test is `using` the small model."""

import shlex
import sys
from contextlib import asynccontextmanager

import pytest

from tests.household import Saying
from tests.tui.driving import started
from tinytalk.models.chat import open_model
from tinytalk.settings import Settings
from tinytalk.tui.app import TinyTalkApp

MODEL = "smollm2-135m"


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    for name in ("NO_COLOR", "VISUAL", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def vault(tmp_path):
    return tmp_path / "vault"


@pytest.fixture
def make_app(vault, small_model, monkeypatch):
    """`using` stands in for the shared model; any other name than its own is really opened."""
    apps = []

    def make(using=None, *, resume_last=False, **settings):
        def open_shared(spec, **options):
            if spec != MODEL:
                return open_model(spec, **options)
            return using() if callable(using) else using or Saying(small_model, "Very well.")

        monkeypatch.setattr("tinytalk.models.chat.open_model", open_shared)
        settings = {"vault": vault, "user": "sam", "model": MODEL, "max_reply": 12} | settings
        apps.append(TinyTalkApp(Settings(**settings), resume_last=resume_last))
        apps[-1].animation_level = "none"
        return apps[-1]

    yield make
    for app in apps:
        app.close()


@pytest.fixture
def running(make_app):
    @asynccontextmanager
    async def run(using=None, *, size=(150, 45), wait=True, **settings):
        app = make_app(using, **settings)
        async with app.run_test(size=size, notifications=True, tooltips=True) as pilot:
            if wait:
                await started(pilot)
            yield pilot
        app.close()

    return run


@pytest.fixture
def editor(monkeypatch):
    """Sets $EDITOR to a program that replaces one text with another in the file that it is given."""

    def replacing(old, new):
        code = "import sys, pathlib; f = pathlib.Path(sys.argv[3]); f.write_text(f.read_text().replace(*sys.argv[1:3]))"
        monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", code, old, new]))

    return replacing


@pytest.fixture
def clipboard(monkeypatch):
    """In place of the desktop's, which belongs to whoever runs the tests."""
    copies = []
    monkeypatch.setattr("pyperclip.copy", copies.append)
    monkeypatch.setattr("pyperclip.paste", lambda: copies[-1])
    return copies
