"""Child processes that the terminal's Ctrl+C does not reach, and that end with their parent however it ends."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path

_PACKAGE_PARENT = str(Path(__file__).parents[2])


def start_child(module: str, *arguments: str) -> subprocess.Popen[bytes]:
    """The child must call `end_with_parent`. Its stdin is its lifeline, so keep that open while it works."""
    # -P keeps the user's working folder off the import path, where a stray numpy.py would be run.
    boot = f"import runpy, sys; sys.path.append({_PACKAGE_PARENT!r}); runpy.run_module({module!r}, run_name='__main__')"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", boot, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={"OPENBLAS_NUM_THREADS": "1", **os.environ},
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def end_with_parent(on_line: Callable[[bytes], None] = lambda _: None) -> None:
    """The system closes stdin when the parent dies, even by SIGKILL.

    On Windows, a library that looks at stdin as it loads, as NumPy does, hangs while a thread waits on that pipe. So
    the pipe is moved to a descriptor that no library knows, and callers import native code before they call this.
    """
    lifeline = os.fdopen(os.dup(0), "rb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)

    def watch() -> None:
        try:
            for line in lifeline:
                on_line(line)
        finally:
            os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
