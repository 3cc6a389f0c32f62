"""What `tinytalk serve` adds to a turn, what many clients lose, and how attaching scales.

.venv/bin/python scripts/bench_serve.py [overhead] [clients] [attach] [--quick]
"""

import argparse
import contextlib
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import httpx

KEY = "benchmark"
MESSAGES = (
    "Suggest a dip to make tonight.",
    "Write two lines about a harbour in winter.",
    "How should I spend a free Saturday?",
    "Explain what a compiler does.",
    "Name three plants for a shady balcony.",
)
WORDS = "river stone market window harbour letter engine garden ladder copper winter orchard the a of and with".split()  # noqa: SIM905
ANIMALS = ("heron", "badger", "walrus", "gecko", "bison", "marmot", "puffin", "lemur")
Send = Callable[[str], dict[str, Any]]


def command(name: str, model: str, reply: int, *words: str) -> list[str]:
    return [sys.executable, "-m", "tinytalk", name, "--model", model, "--max-reply", str(reply), *words]


@contextlib.contextmanager
def chatting(model: str, reply: int, *words: str) -> Iterator[Send]:
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command("chat", model, reply, "--json", *words), text=True, **pipes) as chat:

        def send(text: str) -> dict[str, Any]:
            print(json.dumps({"text": text}), file=chat.stdin, flush=True)
            return json.loads(chat.stdout.readline())

        yield send


@contextlib.contextmanager
def serving(model: str, reply: int, *words: str) -> Iterator[httpx.Client]:
    options: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    env = os.environ | {"TINYTALK_SERVE_KEY": KEY}
    with subprocess.Popen(command("serve", model, reply, "--port", "0", *words), env=env, **options) as server:
        try:
            url = re.findall(r"http://\S+/v1", server.stdout.readline())[0]
            headers = {"Authorization": f"Bearer {KEY}"}
            with httpx.Client(base_url=url, headers=headers, timeout=600, trust_env=False) as client:
                yield client
        finally:
            server.terminate()


def converse(client: httpx.Client, messages: list[dict[str, str]], text: str, stream: bool = False) -> dict[str, Any]:
    """One more turn of a client's conversation. Returns the turn's JSON."""
    messages.append({"role": "user", "content": text})
    response = client.post("/chat/completions", json={"model": "tinytalk", "messages": messages, "stream": stream})
    response.raise_for_status()
    if stream:
        chunks = [json.loads(line[6:]) for line in response.text.splitlines() if line.startswith("data: {")]
        content, answer = "".join(chunk["choices"][0]["delta"].get("content", "") for chunk in chunks), chunks[-1]
    else:
        answer = response.json()
        content = answer["choices"][0]["message"]["content"]
    messages.append({"role": "assistant", "content": content})
    return answer["tinytalk"]


def overhead(model: str, quick: bool) -> bool:
    """The same messages to both, by turns. Replies are sampled, so only pairs of equal length are compared."""
    reply, ratios = 24, {False: list[float](), True: list[float]()}
    waits: dict[str, list[float]] = {"chat": [], "serve": []}
    with chatting(model, reply, "--demo") as chat, serving(model, reply, "--demo") as client:
        for number in range(2 if quick else 9):
            chat("/new")
            stream = bool(number % 2)
            ways = {"chat": chat, "serve": partial(converse, client, [], stream=stream)}
            for at, message in enumerate(MESSAGES[: 3 if quick else None]):
                took, written = {}, set()
                for name in sorted(ways, reverse=bool((number + at) % 2)):
                    time.sleep(0.25)  # Each reads ahead after its turn, which must not fall in the other's time.
                    started = time.perf_counter()
                    written.add(ways[name](message)["timing"]["written_tokens"])
                    took[name] = time.perf_counter() - started
                if (number or quick) and at and written == {reply}:
                    ratios[stream].append(took["serve"] / took["chat"])
                    for name, seconds in took.items():
                        waits[name].append(seconds)
    for stream, found in ratios.items():
        added = f"{statistics.median(found) - 1:+.1%}" if found else "nothing measured"
        print(f"serve over chat --json, {'streamed' if stream else 'whole'}: {added} (median of {len(found)} pairs)")
    print("  a turn takes", ", ".join(f"{statistics.median(s) * 1000:.0f} ms in {n}" for n, s in waits.items() if s))
    return all(found and statistics.median(found) < 1.05 for found in ratios.values())


def clients(model: str, quick: bool) -> bool:
    """Each client saves facts, and sends messages with a mark that nobody else may be shown."""
    animals, requests = (ANIMALS[:3], 4) if quick else (ANIMALS, 25)
    with tempfile.TemporaryDirectory() as folder:
        with serving(model, 2, "--vault", f"{folder}/vault", "--window", "512") as client:

            def talk(animal: str) -> tuple[list[str], int]:
                messages: list[dict[str, str]] = []
                saved, strays = [], 0
                for number in range(requests):
                    if number % 2:
                        saved.append(f"Crate {animal}-{number} was packed by volunteer {animal.title()}{number}.")
                        turn = converse(client, messages, f"Remember this: {saved[-1]}")
                    else:
                        turn = converse(client, messages, f"Say zq{animal}{number}.", stream=number % 4 == 0)
                    strays += len(set(re.findall(r"zq([a-z]+)", json.dumps(turn))) & set(animals) - {animal})
                    strays += not number % 2 and f"zq{animal}{number}" not in turn["prompt"]
                    del messages[:-4]
                return saved, strays

            started = time.perf_counter()
            with ThreadPoolExecutor(len(animals)) as pool:
                results = list(pool.map(talk, animals))
            seconds = time.perf_counter() - started
        files = [file.read_text() for file in Path(folder, "vault", "memories").rglob("*.md")]
    wanted = [fact for saved, _ in results for fact in saved]
    lost = sum(sum(fact in text and "superseded" not in text for text in files) != 1 for fact in wanted)
    strays = sum(count for _, count in results)
    print(
        f"{len(animals)} clients, {requests} requests each, in {seconds:.0f} s: {lost} of {len(wanted)} saves lost "
        f"or doubled, {strays} answers with another's text"
    )
    return not lost and not strays


def attach(model: str, quick: bool) -> bool:
    """From /attach to the first page that quotes the file, since the index is built for that page."""
    sizes, best = (20_000, 200_000) if quick else (300_000, 3_000_000), []
    with tempfile.TemporaryDirectory() as folder, chatting(model, 2, "--demo") as chat:
        chat("/preview Hello")
        for size in sizes:
            choose = random.Random(size).choices
            paragraphs = [f"## Part {n}\n\n{' '.join(choose(WORDS, k=80))}." for n in range(size // 480)]
            paragraphs.insert(len(paragraphs) // 2, "The boiler is serviced by Halvorsen.")
            (file := Path(folder, f"{size}.md")).write_text("\n\n".join(paragraphs))
            times = []
            for _ in range(3):
                chat("/new")
                started = time.perf_counter()
                chat(f"/attach {file}")
                assert "Halvorsen" in chat("/preview Who services the boiler?")["prompt"]
                times.append(time.perf_counter() - started)
            best.append(min(times))
    told = " and ".join(f"{seconds:.2f} s for {size / 1e6:g} MB" for size, seconds in zip(sizes, best, strict=True))
    print(f"attaching takes {told}: {best[1] / best[0]:.1f} times as long")
    return best[1] / best[0] <= 12


def main() -> None:
    parts = {part.__name__: part for part in (overhead, clients, attach)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--model", default="smollm2-135m")
    parser.add_argument("--quick", action="store_true", help="a tiny size, to see that it runs")
    given = parser.parse_args()
    if unknown := set(given.parts) - parts.keys():
        parser.error(f"there is no part {', '.join(unknown)}")
    missed = [name for name in given.parts or parts if not parts[name](given.model, given.quick)]
    sys.exit(f"Missed the target: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
