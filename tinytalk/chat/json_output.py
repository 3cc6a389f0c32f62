"""A turn as the JSON of `tinytalk chat --json`."""

from dataclasses import asdict
from typing import Any

from tinytalk.chat.result import Turn
from tinytalk.domain.verdict import Verdict


def as_json(turn: Turn) -> dict[str, Any]:
    memory, budget = turn.memory, turn.budget
    return {
        "reply": turn.reply or (memory.line if memory else ""),
        "answered_by": turn.answered_by,
        "memory": memory and {"outcome": memory.outcome, "ids": memory.ids, "line": memory.line},
        "records": [_record(verdict) for verdict in turn.records],
        "attached": [asdict(seen) for seen in turn.attached],
        "rules": [asdict(rule) for rule in turn.rules],
        "enforced": [asdict(done) | {"said": str(done)} for done in turn.enforced],
        "suggestions": turn.suggestions,
        "warnings": turn.warnings,
        "notices": turn.notices,
        "prompt": turn.prompt,
        "budget": budget and asdict(budget),
        "timing": asdict(turn.timing),
        "ending": turn.ending,
        "thinking": turn.thinking,
        "model": turn.model,
        "rankers": turn.rankers,
    }


def _record(verdict: Verdict) -> dict[str, Any]:
    memory, scores = verdict.memory, verdict.scores
    return {
        "id": memory.id,
        "path": memory.path,
        "text": memory.text,
        "owner": memory.owner,
        "scope": str(memory.scope),
        "status": memory.status,
        "source": memory.source,
        "sent": verdict.sent,
        "reason": verdict.reason,
        "detail": verdict.detail,
        "origin": memory.origin,
        "created": memory.created and memory.created.isoformat(),
        "passage": verdict.passage,
        "via": verdict.via,
        "later_than": verdict.later_than,
        "scores": scores
        and {"total": scores.total, "floor": scores.floor, "parts": dict(scores.parts), "words": scores.words},
    }
