"""A real process is killed at seeded points. scripts/kills.py does the same a thousand times."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts/kills.py"


@pytest.mark.skipif(sys.platform == "win32", reason="it forks")
@pytest.mark.parametrize(("task", "kills"), [("save", 8), ("ingest", 8), ("import", 6), ("sync", 4), ("purge", 4)])
@pytest.mark.slow
def test_a_kill_at_any_point_loses_nothing(task, kills):
    command = [sys.executable, SCRIPT, "--only", task, "--kills", str(kills), "--seed", "1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"{task}: {kills} kills among" in done.stdout
