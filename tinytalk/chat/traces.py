"""What was decided in each turn, kept so that a resumed conversation has its sidebars. Traces are a cache."""

import contextlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from datetime import datetime
from itertools import filterfalse
from pathlib import Path
from typing import Any

from tinytalk.chat.result import AnsweredBy, Timing, Turn
from tinytalk.domain.memory import Memory, Source, Status
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.domain.transcript import Utterance
from tinytalk.domain.verdict import Reason, Scores, Verdict
from tinytalk.language.echo import TellingWords, hint_of
from tinytalk.language.secrets import blanked, secrets_in
from tinytalk.models.backend import Ending
from tinytalk.prompt.attached import Seen
from tinytalk.prompt.budget import Budget, Part
from tinytalk.prompt.holding import Action, InForce, Intervention
from tinytalk.vault.files.rows import from_row, to_row
from tinytalk.vault.relinking import renamed

_LONGEST_NOTE_KEPT = 4000
_PROMPT_ERASED = "This prompt is no longer kept, because it held something that was forgotten."


class Traces:
    """One file a conversation; each line is a message's id, a tab, and its turn as JSON."""

    def __init__(self, cache: Path | None) -> None:
        self._folder = cache and cache / "traces"

    def file(self, conversation_id: str) -> Path | None:
        return self._folder and self._folder / f"{conversation_id}.jsonl"

    def add(self, conversation_id: str, message_id: str, turn: Turn) -> None:
        if file := self.file(conversation_id):
            line = json.dumps(replace(turn, everything={}, error=None, secrets=()), default=_plain)
            carried = (verdict.memory.text[:_LONGEST_NOTE_KEPT] for verdict in turn.records)
            if secrets := (*turn.secrets, *secrets_in(turn.prompt or "", *carried)):
                line = json.dumps(_blanked(json.loads(line), secrets))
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

    def stamps(self) -> dict[str, int]:
        """When each conversation's trace was last written."""
        found = {}
        with contextlib.suppress(OSError):
            for file in self._folder.rglob("*.jsonl") if self._folder else ():
                found[file.relative_to(self._folder or "").as_posix().removesuffix(".jsonl")] = file.stat().st_mtime_ns
        return found

    def keep_if_true_to(self, conversation_id: str, messages: Sequence[Utterance]) -> bool:
        """Later prompts repeat a message, so all of the trace goes if one was removed or changed."""
        said = {message.id: message.text.split() for message in messages}
        traced = {name: decode(trace) for name, trace in self.read(conversation_id).items() if trace}
        if not said or any(turn and not _says(turn, name, said) for name, turn in traced.items()):
            self.delete(conversation_id)
            return False
        if file := self.file(conversation_id):
            with contextlib.suppress(OSError):
                file.touch()
        return True

    def remove(self, conversation_id: str, message_id: str) -> None:
        if (traces := self.read(conversation_id)).pop(message_id, None):
            self._rewrite(conversation_id, traces)

    def rename(self, ids: Mapping[str, str]) -> None:
        """`ids` gives the new id of each renamed memory and conversation."""
        escaped = {old: json.dumps(new)[1:-1] for old, new in ids.items()}
        for old in self.stamps():
            traces = {
                name: renamed(t.decode("latin-1"), escaped).encode("latin-1") for name, t in self.read(old).items()
            }
            self.delete(old)
            self._rewrite(ids.get(old, old), traces)

    def erase(self, conversation_id: str, forgotten: Sequence[Memory]) -> None:
        """Take these memories out of each turn's records and prompt. A turn that told one in other ways goes whole."""
        left = traces = self.read(conversation_id)
        for memory in forgotten:
            telling = TellingWords(memory)
            marks = [json.dumps(text)[1:-1].encode() for text in (memory.id, memory.text[:_LONGEST_NOTE_KEPT]) if text]
            suspects = [n for n, t in left.items() if any(m in t for m in marks) or telling.is_in(t.decode("latin-1"))]
            left = left | {name: _without(memory, left[name]) for name in suspects}
        if left != traces:
            self._rewrite(conversation_id, left)

    @property
    def checked(self) -> str | None:
        """The commit up to which forgotten memories have been erased."""
        if self._folder:
            with contextlib.suppress(OSError):
                return (self._folder / "checked").read_text(encoding="ascii", errors="ignore")
        return None

    def mark_checked(self, commit: str) -> None:
        if self._folder:
            with contextlib.suppress(OSError):
                (self._folder / "checked").write_text(commit, encoding="ascii")

    def _rewrite(self, conversation_id: str, traces: Mapping[str, bytes]) -> None:
        if file := self.file(conversation_id):
            with contextlib.suppress(OSError):
                file.write_bytes(b"".join(f"\n{name}\t".encode() + t.rstrip() for name, t in traces.items() if t))

    def delete(self, conversation_id: str) -> None:
        if file := self.file(conversation_id):
            with contextlib.suppress(OSError):
                file.unlink()


def _without(memory: Memory, trace: bytes) -> bytes:
    hints = hint_of(memory)

    def tells(text: str) -> bool:
        return memory.text in text or bool(memory.id and memory.id in text) or hints(text)

    def stays(verdict: Verdict) -> bool:
        if verdict.memory.source is Source.CONVERSATION:
            return not tells(f"{verdict.memory.text}\n{verdict.text}\n{verdict.detail}")
        return verdict.memory.id != memory.id

    if (turn := decode(trace)) is None:
        return b""
    if any(map(tells, (turn.message, turn.reply, turn.thinking, turn.memory.line if turn.memory else ""))):
        return b""
    if turn.prompt and tells(turn.prompt):
        turn = replace(turn, prompt=_PROMPT_ERASED, live_turns=())
    turn = replace(
        turn,
        warnings=tuple(filterfalse(tells, turn.warnings)),
        notices=tuple(filterfalse(tells, turn.notices)),
        records=tuple(filter(stays, turn.records)),
        rules=tuple(rule for rule in turn.rules if rule.id != memory.id),
        enforced=tuple(done for done in turn.enforced if done.id != memory.id),
    )
    line = json.dumps(turn, default=_plain)
    # Another record may still name it, as what it links to or is later news of.
    return (line.replace(json.dumps(memory.id), '"(forgotten)"') if memory.id else line).encode()


def _says(turn: Turn, message_id: str, said: Mapping[str, list[str]]) -> bool:
    replied = turn.answered_by is AnsweredBy.COMMAND or said.get(f"{message_id}r") == turn.reply.split()
    return replied and said.get(message_id) == turn.message.split()


def _blanked(plain: Any, secrets: Sequence[str]) -> Any:
    if isinstance(plain, dict):
        return {name: _blanked(value, secrets) for name, value in plain.items()}
    if isinstance(plain, list):
        return [_blanked(value, secrets) for value in plain]
    return blanked(plain, secrets) if isinstance(plain, str) else plain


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
