"""Every test runs away from the machine's own settings, and shares only the fetched models."""

import os

import pytest
from hypothesis import HealthCheck, settings

from tinytalk import places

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
