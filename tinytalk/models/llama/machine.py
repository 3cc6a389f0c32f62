"""What this computer has to run a model with."""

import math
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from tinytalk.models.backend import ModelError

USUAL_WINDOW = 8192
"""A CPU takes minutes to read more than this, whatever the model was trained for."""
_SMALLEST_WINDOW = 2048
_MOST_SLOTS = 8
_LEFT_FOR_OTHERS = 2 << 30
_SECONDS_BEFORE_GIVING_WAY, _SECONDS_BEFORE_TAKING_BACK = 0.25, 0.1
# A program that shares a core with one of the model's threads gets half of it.
_SHARE_THAT_TAKES_A_CORE = 0.45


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
    return min(allowed, max(2, _performance_cores() or psutil.cpu_count(logical=False) or allowed))


def _performance_cores() -> int | None:
    """On Apple's chips, every pass would wait for the thread that landed on an efficiency core."""
    if sys.platform != "darwin":
        return None
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        return int(subprocess.check_output(["sysctl", "-n", "hw.perflevel0.physicalcpu"], stderr=subprocess.DEVNULL))
    return None


class FreeCores:
    """How many threads other programs leave room for. Threads wait for each other hundreds of times a token, so one
    that has to share its core holds up the rest for far longer than it would take them to do its work."""

    def __init__(self, most: int) -> None:
        self.most = self._count = most
        self._since = _used()

    def count(self) -> int:
        watched = _SECONDS_BEFORE_GIVING_WAY if self._count == self.most else _SECONDS_BEFORE_TAKING_BACK
        if self.most > 1 and time.monotonic() - self._since[0] >= watched:
            before, self._since = self._since, _used()
            seconds, by_others = self._since[0] - before[0], self._since[1] - before[1]
            self._count = threads_beside(by_others / seconds, self._since[2], self.most)
        return self._count


def threads_beside(load: float, processors: int, most: int) -> int:
    """`load` is how many processors' worth of work other programs do."""
    taken = max(0, math.ceil(load - _SHARE_THAT_TAKES_A_CORE))
    return max(1, min(most, processors - taken)) if taken else most


def _used() -> tuple[float, float, int]:
    """The time, the seconds that other programs have had of the processors open to this one, and their number."""
    import psutil

    times = psutil.cpu_times(percpu=True)
    if hasattr(os, "sched_getaffinity") and max(allowed := os.sched_getaffinity(0)) < len(times):
        times = [times[number] for number in allowed]
    # Work at a lower priority than this process's own gives way by itself.
    counted = ("user", "system", "nice") if hasattr(os, "nice") and os.nice(0) > 0 else ("user", "system")
    busy = sum(getattr(one, kind) for one in times for kind in counted)
    return time.monotonic(), busy - time.process_time(), len(times)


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
