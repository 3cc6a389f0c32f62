"""Copying from a turn, and reading it or its prompt in full."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from textual.app import App

if TYPE_CHECKING:
    from tinytalk.chat.result import Turn


def copy_reply(app: App[Any], turn: Turn | None) -> None:
    if turn and turn.reply:
        app.copy_to_clipboard(turn.reply)
    else:
        app.notify("There is no reply to copy.")


def copy_code(app: App[Any], turn: Turn | None) -> None:
    from tinytalk.tui.chat.markdown import code_blocks
    from tinytalk.tui.screens.dialogs import Choose

    blocks = code_blocks(turn.reply) if turn else []
    if len(blocks) > 1:
        app.push_screen(Choose("Copy which code block?", blocks, app.copy_to_clipboard))
    elif blocks:
        app.copy_to_clipboard(blocks[0])
    else:
        app.notify("This reply has no code block.")


def view_whole(app: App[Any], turn: Turn | None) -> None:
    from tinytalk.tui.screens.text import TextScreen

    if turn:
        app.push_screen(TextScreen("The whole turn", _whole_text(turn)))


def view_prompt(app: App[Any], turn: Turn | None) -> None:
    from tinytalk.tui.screens.text import TextScreen

    if turn is None or turn.prompt is None:
        app.notify("Nothing went to the model in this turn." if turn else "Nothing has gone to the model yet.")
    else:
        size = f", {turn.budget.prompt:,} tokens" if turn.budget else ""
        app.push_screen(TextScreen(f"The exact prompt{size}", turn.prompt))


def _whole_text(turn: Turn) -> str:
    """Everything in a turn, however long."""
    line = turn.memory.line if turn.memory and turn.memory.line not in turn.reply else ""
    parts = {
        "Message": turn.message,
        "Thinking": turn.thinking,
        "Reply": turn.reply,
        "Notes": "\n".join(filter(None, (line, *turn.warnings, *turn.notices))),
    }
    return "\n\n".join(f"── {heading} ──\n{text}" for heading, text in parts.items() if text)
