"""What a question about the past costs, and how often another request is taken for one.

usage: python scripts/bench_past.py [MESSAGES]

A question is timed from its text to its evidence, without a chat model, in seconds of CPU. Each start is a fresh
process. Exits 1 if a target is missed.
"""

import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from datetime import datetime, timedelta
from multiprocessing import get_context
from pathlib import Path

from tinytalk.chat.past import look_back
from tinytalk.domain.transcript import ASSISTANT, Transcript, Utterance
from tinytalk.language.intents.looking_back import LookingBack, read_looking_back
from tinytalk.language.lexicon import in_order
from tinytalk.language.reading import Context, load_reader
from tinytalk.memory.service import MemoryService
from tinytalk.progress import ignore
from tinytalk.settings import load_settings

MOST_AT_FIRST, MOST_GROWTH = 3, 10
MESSAGES_A_CONVERSATION = 20
REQUESTS = Path(__file__).parent / "retrieval_cases" / "not_about_the_past.txt"
WORDS = in_order("common_words/stems")[200:]


def sentence(chance: random.Random) -> str:
    verb, thing, place, other = (WORDS[int(len(WORDS) * chance.random() ** 2)] for _ in range(4))
    return f"I {verb} my {thing} at the {place}, with {chance.randrange(90)} of the {other}."


def write_archive(memory: MemoryService, messages: int) -> None:
    chance, start = random.Random(0), datetime.now().astimezone() - timedelta(1000)
    for number in range(messages // MESSAGES_A_CONVERSATION):
        said = tuple(
            Utterance(
                id=f"{number}-{at}",
                speaker=ASSISTANT if at % 2 else "sam",
                time=start + timedelta(hours=number, minutes=at),
                text=" ".join(sentence(chance) for _ in range(8 if at % 2 else 2)),
            )
            for at in range(MESSAGES_A_CONVERSATION)
        )
        memory.vault.transcripts.write(Transcript(id=f"c{number}", owner="sam", title="A chat", messages=said))


def cpu(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def one_start(folder: Path, to_write: int) -> tuple[float, float, float]:
    """The index that runs in the background, the first question, and the median of later ones."""
    with closing(MemoryService(load_settings(vault=folder, user="sam", threads=1))) as memory:
        write_archive(memory, to_write)
        memory.index()
        chance = random.Random(1)

        def ask() -> None:
            look_back(
                f"Where did {sentence(chance)[:-1]}?", LookingBack(talk=False), memory.audience, (), memory, ignore
            )

        return cpu(memory.index_conversations), cpu(ask), statistics.median(cpu(ask) for _ in range(7))


def measure(messages: int) -> tuple[float, float]:
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        first_index, _, _ = pool.submit(one_start, Path(folder), messages).result()
        index, first, later = pool.submit(one_start, Path(folder), 0).result()
    print(
        f"{messages:,} messages: first index {first_index:.2f} s; at a later start, index {index:.2f} s, "
        f"first question {first:.2f} s, later ones {later:.2f} s"
    )
    return index + first, later


def mistaken() -> None:
    """In an empty vault, where whatever is surely taken for such a question is refused."""
    reader = load_reader(ignore, 1)
    requests = [line for line in REQUESTS.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    taken = {text: asked for text in requests if (asked := read_looking_back(reader.read(text), Context()))}
    refused = [text for text, asked in taken.items() if asked.among(text, ()).only_that]
    print(
        f"of {len(requests)} requests for advice or knowledge, {len(taken)} are searched for and {len(refused)} refused"
    )
    print(*(f"  {text}\n" for text in refused), sep="", end="")


def main(messages: int = 50_000) -> None:
    mistaken()
    (small_first, small), (first, later) = measure(messages // 10), measure(messages)
    growth = max(later / small, first / small_first)
    print(f"a question asked at once after a start costs {first / later:.1f}× a later one (target ≤ {MOST_AT_FIRST})")
    print(f"ten times the messages cost at most {growth:.1f}× (target ≤ {MOST_GROWTH})")
    sys.exit(first / later > MOST_AT_FIRST or growth > MOST_GROWTH)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
