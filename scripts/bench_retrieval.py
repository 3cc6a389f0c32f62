"""Retrieval against the time that a small model takes to read, and how it grows with the vault.

usage: python scripts/bench_retrieval.py [--sizes 1000 10000 100000]

The memories are generated, and each figure comes from a fresh process. Exits 1 if a target is missed. A first index
embeds every memory, so 100,000 take about a quarter of an hour on two cores.
"""

import argparse
import multiprocessing
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from typing import ParamSpec, TypeVar

import psutil

from tinytalk.chat.result import AnsweredBy
from tinytalk.chat.session import Session
from tinytalk.chat.turn import take_turn
from tinytalk.models.backend import ChatModel, Finished, Message, Role
from tinytalk.settings import Settings

P = ParamSpec("P")
T = TypeVar("T")

BEGAN = datetime(2024, 1, 1, tzinfo=UTC)
MODEL, NEW_TOKENS, TARGET_SIZE = "smollm2-135m", 256, 1000
PEOPLE = ["Noor", "Teo", "Ingrid", "Kwame", "Lucia", "Haruto", "Maeve", "Ravi", "Sunniva", "Omar"]
THINGS = ["bicycle", "telescope", "sourdough", "tent", "cello", "greenhouse", "camera", "kayak", "quilt", "printer"]
PLACES = ["Ghent", "the library", "Porto", "the market", "Tromsø", "the workshop", "Kyoto", "the harbour"]
STATEMENTS = [
    "{person} lent me a {thing} at {place}, and wants it back by week {n}.",
    "I never take the {thing} to {place} since incident {n}.",
    "Receipt {n} for the {thing} came from {place}.",
    "{person} prefers option {n} when we meet at {place}.",
    "Repair {n} of the **{thing}** is described in [[m{earlier}]].",
]
REQUESTS = [
    "What should I take when I visit {person} at {place}?",
    "Can you suggest a way to store my {thing} over the winter, as {person} does?",
    "Who lent me the {thing} at {place}?",
    "Explain how a {thing} is made, in {n} words.",
]


@dataclass(frozen=True)
class Figures:
    """Times are in seconds."""

    start: float
    retrieval: float
    lookup: float
    save: float
    stat: float
    reading: float
    megabytes: float


def sentence(patterns: list[str], n: int) -> str:
    dice = random.Random(n)
    person, thing, place = dice.choice(PEOPLE), dice.choice(THINGS), dice.choice(PLACES)
    return dice.choice(patterns).format(person=person, thing=thing, place=place, n=n, earlier=n // 2)


def timed(action: Callable[P, object], *arguments: P.args, **named: P.kwargs) -> float:
    start = time.perf_counter()
    action(*arguments, **named)
    return time.perf_counter() - start


def fresh(job: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(job, *arguments, **named).result()


def first_index(vault: Path) -> float:
    with Session(Settings(vault=vault, user="sam", model=MODEL)) as session:
        session.memory.ready_retriever()
        seconds = timed(session.memory.index)
        take_turn(session, "/memory")
    return seconds


def reading_time(model: ChatModel, seed: int) -> float:
    text = " ".join(sentence(STATEMENTS, 100 * seed + n) for n in range(14))
    prompt = model.render([Message(Role.USER, text)])
    model.forget()
    start = time.perf_counter()
    *_, finished = model.generate(prompt, 1)
    assert isinstance(finished, Finished)
    return (time.perf_counter() - start) * NEW_TOKENS / finished.evaluated_tokens


def measure(vault: Path, second_step: bool) -> Figures:
    def retrieval(text: str, by: AnsweredBy) -> float:
        turn = take_turn(session, text)
        assert turn.answered_by is by and turn.timing.retrieval_ms and not turn.warnings, turn
        return turn.timing.retrieval_ms / 1000

    def save(n: int) -> None:
        assert take_turn(session, f"Remember this: crate {second_step:d}{n} holds part Z{n}.").memory
        session.memory.index()

    began = time.perf_counter()
    with Session(Settings(vault=vault, user="sam", model=MODEL, window=4096, second_step=second_step)) as session:
        session.memory.ready_retriever()
        session.load_model()
        session.memory.index()
        take_turn(session, "/preview Hello")
        start = time.perf_counter() - began
        model = session.models.model()
        return Figures(
            start=start,
            # This waits for the model to finish reading ahead, so that the rest is timed on idle cores.
            reading=median(reading_time(model, seed) for seed in range(5)),
            retrieval=median(retrieval(f"/preview {sentence(REQUESTS, n)}", AnsweredBy.COMMAND) for n in range(40)),
            stat=median(timed(lambda: [file.stat() for file in os.scandir(vault / "memories")]) for _ in range(9)),
            lookup=median(retrieval("Who is my dentist?", AnsweredBy.LOOKUP) for _ in range(9)),
            save=median(timed(save, n) for n in range(9)),
            megabytes=psutil.Process().memory_info().rss / 1e6,
        )


def held(name: str, value: float, most: float, form: str) -> bool:
    print(f"  {name}: {value:{form}} (target: under {most:{form}}){'' if value < most else '  MISSED'}")
    return value < most


def run(size: int, vault: Path) -> bool:
    (vault / "memories").mkdir(parents=True)
    for n in range(size):
        text = sentence(STATEMENTS, n) if n else "My dentist is Dr. Maes."
        said = (BEGAN + timedelta(minutes=n)).isoformat()
        (vault / "memories" / f"m{n}.md").write_text(
            f"---\nowner: sam\ncreated: {said}\n---\n{text}\n", encoding="utf-8"
        )
    index = fresh(first_index, vault)
    both = fresh(measure, vault, True)
    print(
        f"{size:,} memories: first index {index:.1f} s, restart {both.start:.2f} s, "
        f"retrieval {1000 * both.retrieval:.1f} ms (one stat pass {1000 * both.stat:.1f} ms), "
        f"lookup {1000 * both.lookup:.1f} ms, save and index {1000 * both.save:.0f} ms, {both.megabytes:.0f} MB"
    )
    if size != TARGET_SIZE:
        return size != 10 * TARGET_SIZE or all(
            [
                held("retrieval over one stat pass", both.retrieval / both.stat, 1, ".2f"),
                held("MB beside the model", both.megabytes, 700, ".0f"),
            ]
        )
    first = fresh(measure, vault, False)
    print(f"  without the second step: retrieval {1000 * first.retrieval:.1f} ms, {first.megabytes:.0f} MB")
    print(f"  {MODEL} reads {NEW_TOKENS} tokens in {both.reading:.2f} s")
    targets = [
        held("retrieval over reading, first step", first.retrieval / first.reading, 0.03, ".1%"),
        held("retrieval over reading, both steps", both.retrieval / both.reading, 0.05, ".1%"),
        held("lookup over reading", both.lookup / both.reading, 0.02, ".1%"),
        held("MB beside the model, first step", first.megabytes, 400, ".0f"),
        held("MB beside the model, both steps", both.megabytes, 600, ".0f"),
    ]
    return all(targets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[TARGET_SIZE, 10 * TARGET_SIZE])
    results = []
    for size in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as folder:
            results.append(run(size, Path(folder) / "vault"))
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
