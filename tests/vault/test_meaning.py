"""An old vault keeps its meaning. tests/fixtures/meanings.yaml is what the released code derived from two vaults."""

import shutil
from datetime import date
from pathlib import Path

import pytest
import yaml

from tests.clock import clock_at
from tinytalk.domain.when import Days
from tinytalk.memory.opening import open_vault

PROJECT = Path(__file__).parents[2]
FORTNIGHT = Days(date(2027, 3, 1), date(2027, 3, 14))
RELEASED = yaml.safe_load((PROJECT / "tests/fixtures/meanings.yaml").read_text(encoding="utf-8"))


def dated(when):
    """A series is told by its occasions in one fortnight."""
    days = when.occasions(FORTNIGHT) if when.repeat else [when]
    return [when.bearing.value, *(f"{one.start()}/{one.end()}" for one in days)]


def meaning(memory):
    derived = {
        "status": memory.status.value,
        "scope": str(memory.scope),
        "values": dict(memory.values),
        "pinned": memory.pinned,
        "when": memory.when and [dated(one) for one in memory.when.each()],
        "unplaced": memory.unplaced,
        "expires": memory.expires and memory.expires.isoformat(),
        "supersedes": list(memory.supersedes),
        "conflicts": list(memory.conflicts),
    }
    return {name: value for name, value in derived.items() if value}


@pytest.mark.parametrize("folder", RELEASED)
def test_keys_pins_dates_and_statuses_are_as_released(folder, tmp_path):
    with clock_at("2027-01-04 09:00"):
        memories = open_vault(shutil.copytree(PROJECT / folder, tmp_path / "vault")).scan().memories
        assert {name: meaning(memory) for name, memory in memories.items()} == RELEASED[folder]
