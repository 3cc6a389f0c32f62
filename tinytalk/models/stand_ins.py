"""The record of which defaults the hub refused, so that each is announced once and not asked for on every start."""

import json
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path

from tinytalk import places
from tinytalk.models import store
from tinytalk.progress import Notice, Report


class Job(StrEnum):
    CHAT = "chat"
    STATIC = "static"


@dataclass(frozen=True)
class StandIn:
    wanted: str
    used: str
    status: int

    def __str__(self) -> str:
        return f"{self.used} stands in for {self.wanted}, which the hub refused (HTTP {self.status})"


def _file(job: Job) -> Path:
    return places.models_folder() / f"stand-in-{job}.json"


def recorded(job: Job) -> StandIn | None:
    try:
        return StandIn(**json.loads(_file(job).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def record(job: Job, stand_in: StandIn, report: Report) -> None:
    with store.making(_file(job), report):
        if recorded(job) != stand_in:
            report(Notice(f"{stand_in}. `tinytalk models get default` asks the hub again."))
            _file(job).write_text(json.dumps(asdict(stand_in)), encoding="utf-8")


def clear(job: Job) -> None:
    if recorded(job):
        _file(job).unlink(missing_ok=True)
