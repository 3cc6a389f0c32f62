"""Starts the Ollama and the llama-server that are on PATH, on free loopback ports, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil

OLLAMA_MODEL = "small"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def running(command: list[str], ready: str, environment: Mapping[str, str]) -> Iterator[None]:
    server = psutil.Popen(
        command, env={**os.environ, **environment}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        for _ in range(9000):
            with suppress(httpx.TransportError):
                if not httpx.get(ready, trust_env=False, verify=False).is_server_error:
                    break
            if server.poll() is not None:
                raise RuntimeError(f"{command[0]} ended with status {server.returncode}")
            time.sleep(0.1)
        yield
    finally:
        with suppress(psutil.NoSuchProcess):
            for process in [*server.children(recursive=True), server]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        server.wait()


def plain_client(url: str) -> httpx.Client:
    """llama-server closes a connection after a stream without saying so."""
    return httpx.Client(base_url=url, timeout=None, trust_env=False, headers={"Connection": "close"})


def installed(program: str) -> bool:
    return shutil.which(program) is not None


@contextmanager
def llama_server(gguf: Path, window: int, threads: int, *more: str) -> Iterator[str]:
    port = free_port()
    options = ["-m", gguf, "--host", "127.0.0.1", "--port", port, "-c", window, "-t", threads, "--offline"]
    with running(["llama-server", *map(str, options), *more], f"http://127.0.0.1:{port}/health", {}):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def ollama(gguf: Path, folder: Path, threads: int, more: str = "") -> Iterator[str]:
    url = f"http://127.0.0.1:{free_port()}"
    environment = {"OLLAMA_HOST": url, "OLLAMA_NO_CLOUD": "1", "OLLAMA_MODELS": str(folder / "m"), "HOME": str(folder)}
    with running(["ollama", "serve"], url, environment):
        (folder / "Modelfile").write_text(f'FROM "{gguf}"\nPARAMETER num_thread {threads}\n{more}\n')
        create = ["ollama", "create", OLLAMA_MODEL, "-f", str(folder / "Modelfile")]
        subprocess.run(create, env={**os.environ, **environment}, check=True, capture_output=True)
        yield url
