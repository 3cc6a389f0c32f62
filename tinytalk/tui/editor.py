"""Hands the terminal to the user's editor, and takes it back."""

import os
import shlex
import signal
import subprocess
import tempfile
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from textual.app import App

from tinytalk.errors import TinyTalkError
from tinytalk.tui.session_bridge import FilesChanged, SessionBridge


def edit_in_vault(app: App[Any], link: SessionBridge, path: str) -> None:
    try:
        _edit_file(app, link.opened.vault.root / path)
    finally:
        app.post_message(FilesChanged())


def _edit_file(app: App[Any], file: Path) -> None:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    # `suspend` does not take the terminal back after an exception, so none may be raised inside it.
    with nullcontext() if app.is_headless else app.suspend():
        failure = _run(editor, file)
    if failure:
        raise TinyTalkError(f"The editor {editor!r} {failure}. Set $EDITOR to the one that you use.")


def edit_text(app: App[Any], text: str) -> str:
    with tempfile.TemporaryDirectory(prefix="tinytalk-") as folder:
        file = Path(folder) / "message.md"
        file.write_text(text, encoding="utf-8")
        _edit_file(app, file)
        try:
            return file.read_text(encoding="utf-8-sig").rstrip("\n")
        except (OSError, UnicodeDecodeError) as error:
            raise TinyTalkError(f"The edited message could not be read ({error}). Save it as UTF-8.") from None


def _run(editor: str, file: Path) -> str | None:
    # Ctrl+C is the editor's while it runs. An ignored signal would be inherited; a handler is not.
    handler = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        status = subprocess.call([*shlex.split(editor, posix=os.name != "nt"), str(file.absolute())])
    except (OSError, ValueError) as error:
        return f"could not be started: {error}"
    finally:
        signal.signal(signal.SIGINT, handler)
    return f"ended with status {status}" if status else None
