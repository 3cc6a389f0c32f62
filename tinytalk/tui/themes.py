"""Themes are TOML files: the shipped ones, then the user's own, which win on a name."""

import re
import tomllib
from pathlib import Path
from typing import Any

from textual.color import Color, ColorParseError
from textual.theme import Theme

from tinytalk import places
from tinytalk.errors import TinyTalkError

DEFAULT_THEME = "dark"
_COLOURS = (
    "primary",
    "secondary",
    "accent",
    "success",
    "warning",
    "error",
    "foreground",
    "background",
    "surface",
    "panel",
)


def load_themes() -> tuple[list[Theme], list[str]]:
    """The themes that could be read, and what is wrong with each of the others."""
    themes, faults = [], []
    for folder in (places.shipped("themes"), places.config_folder() / "themes"):
        for file in sorted(folder.glob("[!.]*.[tT][oO][mM][lL]")):
            try:
                themes.append(_read_theme(file))
            except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError, TinyTalkError) as error:
                faults.append(f"{file}: {error}. This theme is left out until it is mended.")
    return themes, faults


def theme_name(written: str) -> str:
    """Textual makes a CSS class of the name, which allows few characters."""
    return re.sub(r"[^a-z0-9]+", "-", written.lower()).strip("-") or "unnamed"


def _read_theme(file: Path) -> Theme:
    source = file.read_text(encoding="utf-8-sig")
    fields: dict[str, Any] = {}
    for written, value in tomllib.loads(source).items():
        name = written.lower()
        if name in _COLOURS:
            fields[name] = _colour(written, value, source)
        elif name == "dark" and isinstance(value, bool):
            fields[name] = value
        elif name == "variables" and isinstance(value, dict):
            fields[name] = {key.lower(): _variable(key, colour, source) for key, colour in value.items()}
        else:
            raise _fault(written, source, f"a theme takes dark = true or false, [variables], and {', '.join(_COLOURS)}")
    if "primary" not in fields:
        raise TinyTalkError('line 1: a theme needs a primary colour, such as primary = "#7aa2f7"')
    return Theme(name=theme_name(file.stem), **fields)


def _variable(name: str, value: object, source: str) -> str:
    if name.lower().endswith(("style", "style-hover")):
        raise _fault(name, source, "only variables that hold a colour can be set")
    return _colour(name, value, source)


def _colour(name: str, value: object, source: str) -> str:
    try:
        return Color.parse(str(value).strip().lower()).hex
    except (ColorParseError, ValueError):
        raise _fault(name, source, f'{value!r} is not a colour such as "#7aa2f7"') from None


def _fault(name: str, source: str, cause: str) -> TinyTalkError:
    names = [line.partition("=")[0].strip(" \t[]\"'") for line in source.split("\n")]
    return TinyTalkError(f"line {names.index(name) + 1 if name in names else 1}: {name}: {cause}")
