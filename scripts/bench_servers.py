"""What TinyTalk adds to a whole turn through a server, against a plain HTTP client that sends the same request.

The server's cache makes the second of two equal requests cheap, so each is preceded by its own opening alone.
Both are greedy, so that both write the same reply.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any, cast

import httpx
import real_servers

from tinytalk.chat.session import Session
from tinytalk.chat.turn import take_turn
from tinytalk.models.backend import ChatModel, Message, Prompt
from tinytalk.models.chat import open_model
from tinytalk.models.download.fetch import get_model
from tinytalk.models.llama import machine
from tinytalk.settings import Settings

WINDOW = 4096
PLACES = ("harbour", "orchard", "observatory", "railway", "glacier", "market", "library", "canal", "windmill")


class Greedy:
    """Keeps the last prompt, and leaves the warming of the server's cache to the benchmark."""

    def __init__(self, model: ChatModel) -> None:
        self._model = model
        self.last: Prompt

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def generate(self, prompt: Prompt, max_tokens: int, **options: Any) -> Iterator[Any]:
        self.last = prompt
        return self._model.generate(prompt, max_tokens, **options | {"temperature": 0})

    def read_ahead(self, messages: Sequence[Message]) -> None:
        self.opening = [*messages]


def plain(
    client: httpx.Client, program: str, messages: Sequence[Message], reply: int, last: str | None = None
) -> float:
    turns = [{"role": message.role.value, "content": message.text} for message in messages]
    turns += [{"role": "user", "content": last}] if last else []
    body: dict[str, Any] = {"model": real_servers.OLLAMA_MODEL, "messages": turns, "stream": True}
    if program == "ollama":
        path, body["options"] = "/api/chat", {"num_ctx": WINDOW, "num_predict": reply, "temperature": 0}
        body |= {"truncate": False, "shift": False}
    else:
        path, body = "/v1/chat/completions", body | {"max_tokens": reply, "temperature": 0}
    start = time.perf_counter()
    with client.stream("POST", path, json=body) as response:
        list(response.raise_for_status().iter_lines())
    return time.perf_counter() - start


def measure(program: str, url: str, vault: Path, options: argparse.Namespace) -> None:
    (vault / "memories").mkdir(parents=True)
    for n in range(options.memories):
        note = f"On visit {n} to the {PLACES[n % len(PLACES)]} I met guide number {n * 7}."
        (vault / "memories" / f"{n}.md").write_text(note, encoding="utf-8")
    settings = Settings(vault=vault, user="sam", max_reply=options.reply, enforce=False)
    with (
        Session(settings) as session,
        closing(open_model(url, window=WINDOW)) as served,
        real_servers.plain_client(url) as client,
    ):
        model = Greedy(served)
        session.memory.index()
        session.switch_model(cast(ChatModel, model))
        times = []
        for n in range(options.turns):
            opening = model.opening
            plain(client, program, opening, 1, last=".")
            start = time.perf_counter()
            turn = take_turn(session, f"Write a long story about the {PLACES[n % len(PLACES)]}.")
            ours = time.perf_counter() - start
            assert turn.timing.written_tokens, turn.reply
            plain(client, program, opening, 1, last=".")
            times.append((ours, plain(client, program, model.last.messages, options.reply)))
    added = median(ours / theirs for ours, theirs in times) - 1
    ours, theirs = map(median, zip(*times, strict=True))
    print(f"{program}: TinyTalk {ours:.2f} s, plain client {theirs:.2f} s, added {added:+.1%} (target 10% or less)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm2-135m")
    parser.add_argument("--turns", type=int, default=9)
    parser.add_argument("--reply", type=int, default=64)
    parser.add_argument("--memories", type=int, default=100)
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    gguf, threads = get_model(options.model), machine.threads(options.threads)
    with tempfile.TemporaryDirectory() as scratch:
        servers = {
            "llama-server": real_servers.llama_server(gguf, WINDOW, threads),
            "ollama": real_servers.ollama(gguf, Path(scratch), threads),
        }
        for program, server in servers.items():
            if real_servers.installed(program):
                with server as url:
                    measure(program, url, Path(scratch, f"vault-{program}"), options)
            else:
                print(f"{program}: skipped, not on PATH")


if __name__ == "__main__":
    main()
