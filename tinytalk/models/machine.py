"""What this computer has to run a model with."""

import os
from contextlib import suppress
from pathlib import Path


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
