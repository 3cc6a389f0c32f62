"""llama.cpp's C interface, and the errors that it logs. Only the worker process imports this."""

import sys
from typing import Any

import llama_cpp

# The binding's annotations do not describe what ctypes accepts.
llama: Any = llama_cpp
_errors: list[str] = []


@llama.llama_log_callback  # type: ignore[untyped-decorator]
def _log(_level: int, text: bytes, _data: object) -> None:
    line = text.decode(errors="replace").strip()
    if "error" in line.lower() or "failed" in line.lower():
        _errors[:] = [*_errors[-4:], line]
        print(line, file=sys.stderr, flush=True)


def start() -> None:
    llama.llama_log_set(_log, None)
    llama.llama_backend_init()


def clear_errors() -> None:
    _errors.clear()


def cause() -> str:
    return _errors[0].rpartition("error loading model: ")[2] if _errors else "llama.cpp gave no reason"
