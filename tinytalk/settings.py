"""Options, from flags, then `TINYTALK_*` variables, then `config.toml`."""

import os
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tinytalk import places
from tinytalk.errors import TinyTalkError


@dataclass(frozen=True, kw_only=True)
class Settings:
    vault: Path = field(default_factory=places.default_vault)
    user: str | None = None
    project: str | None = None
    project_dir: Path | None = None
    notes: Path | None = None
    model: str | None = None
    window: int | None = None
    max_reply: int | None = None
    threads: int | None = None
    second_step: bool = True
    auto_save: bool = False
    think: bool = False
    enforce: bool = True
    read_drafts: bool = True
    trust_clients: bool = False
    theme: str | None = None
    model_windows: Mapping[str, int] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()

    def window_for(self, model: str | None) -> int | None:
        return self.model_windows.get(model or "default", self.window)


def _text(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError("some text")
    return value.strip()


def _folder(value: object) -> Path:
    return Path(value if isinstance(value, Path) else _text(value)).expanduser().absolute()


def _count(value: object) -> int:
    digits = str(value).strip()
    if not digits.isdecimal() or int(digits) < 1:
        raise ValueError("a whole number above 0")
    return int(digits)


def _switch(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError("true or false")
    return word in ("true", "yes", "on", "1")


_READERS: dict[str, Callable[[object], Any]] = {
    "vault": _folder,
    "user": _text,
    "project": _text,
    "project_dir": _folder,
    "notes": _folder,
    "model": _text,
    "window": _count,
    "max_reply": _count,
    "threads": _count,
    "second_step": _switch,
    "auto_save": _switch,
    "think": _switch,
    "enforce": _switch,
    "read_drafts": _switch,
    "trust_clients": _switch,
    "theme": _text,
}


def config_file() -> Path:
    return places.config_folder() / "config.toml"


def load_settings(**flags: object) -> Settings:
    """A bad flag or variable is an error. A fault in `config.toml` is a warning, so that the app still starts."""
    values, warnings = _read_config(config_file())
    for name, read in _READERS.items():
        variable = f"TINYTALK_{name.upper()}"
        given, where = flags.get(name), f"--{name.replace('_', '-')}"
        if given is None:
            given, where = os.environ.get(variable) or None, variable
        if given is None:
            continue
        try:
            values[name] = read(given)
        except ValueError as wanted:
            raise TinyTalkError(f"{where} is {given!r}, but it takes {wanted}.") from None
        if name == "window":
            values.pop("model_windows", None)
    return Settings(**values, warnings=tuple(warnings))


def _read_config(file: Path) -> tuple[dict[str, Any], list[str]]:
    try:
        source = file.read_text(encoding="utf-8-sig")
        table = tomllib.loads(source)
    except FileNotFoundError:
        return {}, []
    except RecursionError:
        return {}, [f"{file}: its brackets are nested too deeply. None of its settings apply until it is mended."]
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        return {}, [f"{file}: {error}. None of its settings apply until it is mended."]

    values: dict[str, Any] = {}
    warnings = []
    for written, value in table.items():
        name = written.lower().replace("-", "_")
        try:
            if name == "models":
                values["model_windows"] = _model_windows(value)
            elif name in _READERS:
                values[name] = _READERS[name](value)
            else:
                warnings.append(f"{file}: line {_line_of(written, source)}: there is no setting {written!r}.")
        except ValueError as wanted:
            warnings.append(f"{file}: line {_line_of(written, source)}: {written} takes {wanted}, so it is ignored.")
    return values, warnings


def _model_windows(models: object) -> dict[str, int]:
    if not isinstance(models, dict) or not all(isinstance(t, dict) and set(t) == {"window"} for t in models.values()):
        raise ValueError('tables such as [models."smollm2-1.7b"], each with a window')
    return {name: _count(table["window"]) for name, table in models.items()}


def _line_of(name: str, source: str) -> int:
    return next((n for n, line in enumerate(source.splitlines(), 1) if line.lstrip(" \t[\"'").startswith(name)), 1)


def store_setting(name: str, value: str | int | bool) -> None:
    """Set one line of `config.toml`, and keep the rest as the user wrote it."""
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    file = config_file()
    try:
        document = tomlkit.parse(file.read_text(encoding="utf-8-sig") if file.exists() else "")
        document[name] = value
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_suffix(".toml.tmp")
        draft.write_text(tomlkit.dumps(document), encoding="utf-8")
        draft.replace(file.resolve())
    except (OSError, UnicodeDecodeError, TOMLKitError) as error:
        raise TinyTalkError(f"The choice of {name} was not kept, because of {file}: {error}") from None
