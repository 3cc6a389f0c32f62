"""What this computer has to run a model with."""

import os
from contextlib import suppress
from pathlib import Path

from tinytalk.models.backend import ModelError

USUAL_WINDOW = 8192
"""A CPU takes minutes to read more than this, whatever the model was trained for."""
_SMALLEST_WINDOW = 2048
_MOST_SLOTS = 8
_LEFT_FOR_OTHERS = 2 << 30


def _container_limit(name: str) -> list[int]:
    """psutil reports the host, and threads or memory beyond a container's share are punished."""
    with suppress(OSError, ValueError):
        return [int(word) for word in Path("/sys/fs/cgroup", name).read_text().split()]
    return []


def memory() -> int:
    import psutil

    return min([psutil.virtual_memory().total, *_container_limit("memory.max")])


def cores() -> int:
    """Threads that can run at once. A hyperthread counts only on a machine with very few cores."""
    import psutil

    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if quota := _container_limit("cpu.max"):
        allowed = min(allowed, max(1, quota[0] // quota[1]))
    return min(allowed, max(2, psutil.cpu_count(logical=False) or allowed))


def threads(chosen: int | None) -> int:
    variable = os.environ.get("TINYTALK_THREADS", "").strip()
    return chosen or (int(variable) if variable.isdecimal() else 0) or cores()


def fit_cache(window: int | None, slots: int, trained: int, bytes_per_token: int, model_bytes: int) -> tuple[int, int]:
    """The window and the number of slots whose cache this machine can hold. A window that was asked for stands."""
    total = memory()
    spare = (total - model_bytes - _LEFT_FOR_OTHERS) // 2
    if window is None:
        window = min(trained or _SMALLEST_WINDOW, USUAL_WINDOW)
        while window > _SMALLEST_WINDOW and window * bytes_per_token > spare:
            window = max(_SMALLEST_WINDOW, window // 2)
    elif window * max(1, bytes_per_token) > total:
        raise ModelError(
            f"A window of {window:,} tokens needs {window * bytes_per_token / 1e9:,.1f} GB, "
            f"and this machine has {total / 1e9:,.1f} GB. Lower --window."
        )
    return window, max(1, min(slots, _MOST_SLOTS, spare // max(1, window * bytes_per_token)))
