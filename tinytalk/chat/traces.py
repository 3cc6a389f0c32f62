"""What was decided in each turn, kept so that a resumed conversation has its sidebars. Traces are a cache."""

import contextlib
import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from tinytalk.chat.result import AnsweredBy, Timing, Turn
from tinytalk.domain.memory import Status
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.domain.verdict import Reason, Scores, Verdict
from tinytalk.models.backend import Ending
from tinytalk.prompt.attached import Seen
from tinytalk.prompt.budget import Budget, Part
from tinytalk.prompt.holding import Action, InForce, Intervention
from tinytalk.vault.files.rows import from_row, to_row

_LONGEST_NOTE_KEPT = 4000


class Traces:
    """One file a conversation; each line is a message's id, a tab, and its turn as JSON."""

    def __init__(self, cache: Path | None) -> None:
        self._folder = cache and cache / "traces"

    def file(self, conversation_id: str) -> Path | None:
        return self._folder and self._folder / f"{conversation_id}.jsonl"

    def add(self, conversation_id: str, message_id: str, turn: Turn) -> None:
        if file := self.file(conversation_id):
            line = json.dumps(replace(turn, everything={}, error=None), default=_plain)
            with contextlib.suppress(OSError):
                file.parent.mkdir(parents=True, exist_ok=True)
                with file.open("a", encoding="ascii") as stream:
                    stream.write(f"\n{message_id}\t{line}")

    def read(self, conversation_id: str) -> dict[str, bytes]:
        """Each turn's trace, still encoded, since a long conversation is mostly never scrolled to."""
        if file := self.file(conversation_id):
            with contextlib.suppress(OSError), file.open("rb") as stream:
                return {
                    name.decode(errors="replace"): trace
                    for name, _, trace in (line.partition(b"\t") for line in stream)
                }
        return {}

    def delete(self, conversation_id: str) -> None:
        if file := self.file(conversation_id):
            with contextlib.suppress(OSError):
                file.unlink()


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    assert is_dataclass(value)
    plain = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Verdict):
        memory = value.memory
        if len(memory.text) > _LONGEST_NOTE_KEPT:
            memory = replace(memory, text=value.text if value.sent else f"{value.text[:_LONGEST_NOTE_KEPT]}…")
        plain["memory"] = [memory.status, memory.path, *to_row(memory)]
    return plain


def decode(trace: bytes) -> Turn | None:
    """None for a trace that was cut short, or written by another release."""
    try:
        plain = json.loads(trace)
        memory, budget = plain["memory"], plain["budget"]
        typed: dict[str, Any] = {
            "answered_by": AnsweredBy(plain["answered_by"]),
            "time": datetime.fromisoformat(plain["time"]),
            "ending": Ending(plain["ending"]),
            "memory": memory
            and Receipt(Outcome(memory["outcome"]), tuple(memory["ids"]), memory["line"], memory["private"]),
            "records": tuple(map(_verdict, plain["records"])),
            "attached": tuple(map(Seen.from_json, plain.get("attached", ()))),
            "rules": tuple(InForce(**rule) for rule in plain.get("rules", ())),
            "enforced": tuple(Intervention(**i | {"action": Action(i["action"])}) for i in plain.get("enforced", ())),
            "budget": budget and Budget(**budget | {"parts": {Part(p): n for p, n in budget["parts"].items()}}),
            "timing": Timing(**plain["timing"]),
        }
        return Turn(**_with_tuples(plain) | typed)
    except (ValueError, KeyError, TypeError):
        return None


def _verdict(plain: dict[str, Any]) -> Verdict:
    status, *row = plain["memory"]
    memory = from_row(*row)
    typed: dict[str, Any] = {
        "memory": replace(memory, status=Status(status)),
        "reason": Reason(plain["reason"]),
        "scores": plain["scores"] and Scores(**_with_tuples(plain["scores"])),
    }
    return Verdict(**_with_tuples(plain) | typed)


def _with_tuples(plain: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in plain.items()}
