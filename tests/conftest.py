"""Every test runs away from the machine's own settings, and shares only the fetched models."""

import os

import pytest
from hypothesis import HealthCheck, settings

from tinytalk import places
from tinytalk.settings import load_settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

os.environ["TINYTALK_MODELS_DIR"] = str(places.models_folder())
KEPT = ("TINYTALK_MODELS_DIR", "TINYTALK_THREADS")


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for name in os.environ:
        if name.startswith("TINYTALK_") and name not in KEPT and not name.startswith("TINYTALK_TEST_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("TINYTALK_HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return home


@pytest.fixture(autouse=True)
def desktop(tmp_path_factory, monkeypatch):
    """The file that notifications go to, in place of the desktop of whoever runs the tests."""
    folder = tmp_path_factory.mktemp("desktop")
    for name in ("notify-send", "osascript"):
        (folder / name).write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" >> "{folder}/shown"\n')
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return folder / "shown"


@pytest.fixture(autouse=True, scope="session")
def without_chance():
    """A real model takes the likeliest token, unless a test gives a temperature."""
    from tinytalk.models.llama.embedded import Embedded

    generate = Embedded.generate

    def greedily(*arguments, temperature=None, **options):
        return generate(*arguments, temperature=temperature or 0, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Embedded, "generate", greedily)
        yield


@pytest.fixture(scope="session")
def small_model():
    from tests.household import Lent
    from tinytalk.models.chat import open_model

    model = open_model("smollm2-135m", window=2048, threads=load_settings().threads)
    yield Lent(model)
    model.close()


@pytest.fixture
def home(tmp_path, request):
    from tests.household import Home

    home = Home(tmp_path / "vault", lambda: request.getfixturevalue("small_model"))
    yield home
    home.close()
