"""Where TinyTalk keeps things. `TINYTALK_HOME` moves all of a user's data into one folder."""

import os
from pathlib import Path

import platformdirs

_APP = "tinytalk"


def _under_home(name: str, usual: Path) -> Path:
    home = os.environ.get("TINYTALK_HOME")
    return Path(home).expanduser() / name if home else usual


def config_folder() -> Path:
    return _under_home("config", platformdirs.user_config_path(_APP, appauthor=False))


def default_vault() -> Path:
    return _under_home("vault", platformdirs.user_data_path(_APP, appauthor=False) / "vault")


def models_folder() -> Path:
    if chosen := os.environ.get("TINYTALK_MODELS_DIR"):
        return Path(chosen).expanduser()
    return _under_home("models", platformdirs.user_cache_path(_APP, appauthor=False) / "models")


def shipped(name: str) -> Path:
    """`soul.md`, `vault` or `themes`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    in_wheel = package / "_shipped"
    return (in_wheel if in_wheel.is_dir() else package.parent) / name
