"""A question under the reply that one key answers: a conflict to settle, or a statement to save."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.content import Content

from tinytalk.domain.receipt import Outcome
from tinytalk.tui.display import MUTED, WARNING, Hints, key_hint, one_line, stacked
from tinytalk.tui.session_bridge import CommandAsked

if TYPE_CHECKING:
    from tinytalk.chat.result import Turn


@dataclass(frozen=True)
class _Question:
    text: Content
    answers: dict[str, tuple[str, str]]
    """By the letter that goes with Ctrl: what it does, and the command that does it."""


class Offer(Hints):
    def __init__(self) -> None:
        super().__init__()
        self.display = False
        self._questions: list[_Question] = []

    def ask_about(self, turn: Turn, *, still_open: Mapping[int, str]) -> None:
        """`still_open` holds the suggestions that have been neither saved nor dismissed, by number."""
        self._questions = _questions(turn, still_open)
        self._draw()

    def withdraw(self) -> None:
        self._questions = []
        self._draw()

    def accepts(self, letter: object) -> bool:
        return bool(self._questions) and letter in self._questions[0].answers

    def answer(self, letter: str) -> None:
        if self.accepts(letter):
            self.post_message(CommandAsked(self._questions[0].answers[letter][1]))
            self.withdraw()

    def _draw(self) -> None:
        self.display = bool(self._questions)
        if self._questions:
            first, *others = self._questions
            keys = [key_hint(f"^{key}", does, f"screen.answer('{key}')") for key, (does, _) in first.answers.items()]
            if others:
                keys.append(Content.styled(f"{len(others)} more", MUTED))
            self.update(stacked(first.text, Content("   ").join(keys)))


def _questions(turn: Turn, suggestions: Mapping[int, str]) -> list[_Question]:
    questions = []
    if turn.memory and turn.memory.outcome is Outcome.CONFLICT:
        answers = {"s": ("keep the new", "/settle new"), "x": ("keep the old", "/settle old")}
        text = Content.styled("Not settled. Which is true now?", f"bold {WARNING}")
        questions.append(_Question(text, answers | {"k": ("keep both", "/settle both")}))
    elif turn.memory and turn.memory.outcome is Outcome.PENDING:
        answers = {"s": ("finish it", "/settle new"), "x": ("discard it", "/settle old")}
        questions.append(_Question(Content.styled("This update is unfinished.", f"bold {WARNING}"), answers))
    for number, statement in suggestions.items():
        text = Content.assemble(("Remember this?  ", "bold"), one_line(statement))
        questions.append(_Question(text, {"s": ("save", f"/keep {number}"), "x": ("dismiss", f"/dismiss {number}")}))
    return questions
