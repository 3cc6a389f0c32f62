"""A graph on ONNX Runtime, set up to share a small machine with the chat model."""

from pathlib import Path

import onnxruntime

from tinytalk.models.backend import ModelError
from tinytalk.models.llama import machine


def session(graph: Path, threads: int | None, remedy: str) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(machine.threads(threads), 4)
    options.inter_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = False
    # Idle threads would spin on the cores that the chat model needs next.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # Its errors have no narrower base.
        raise ModelError(f"{graph} could not be loaded ({error}). {remedy}") from None
