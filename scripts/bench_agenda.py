"""An agenda against a retrieval, and what deriving `when` adds to a first index.

usage: python scripts/bench_agenda.py [--size 10000] [--dated 0.2] [--both-steps]

The memories are generated, and were said over the last two years. The first index is timed with the first step of
retrieval alone unless --both-steps is given: that is the quicker index, and so the harder bound. Exits 1 if a target is
missed.
"""

import argparse
import random
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median

from bench_retrieval import PEOPLE, PLACES, REQUESTS, STATEMENTS, THINGS, fresh, held, sentence, timed

from tinytalk.language import dates
from tinytalk.memory.service import MemoryService
from tinytalk.settings import Settings

PLANS = [
    "{person} is bringing the {thing} tomorrow at {hour}.",
    "I collect the {thing} at {place} on {day} {month}.",
    "{person} visits next {weekday} at {hour}:30.",
    "We are in {place} from the 2nd to the {day}th.",
    "I mended the {thing} on {weekday}.",
    "Remind me to ring {person} in {hour} days.",
    "The {thing} is serviced on {month} {day}.",
    "{person} lands on {weekday} evening.",
    "{person}'s birthday is on {day} {month}.",
    "{person} has lessons every {weekday} at {hour}pm.",
]
SPANS = ["", "tomorrow", "this week", "next week", "next month", "the weekend", "friday", "3 weeks", "the 20th"]


def write_vault(vault: Path, size: int, dated: float) -> list[tuple[str, datetime]]:
    (vault / "memories").mkdir(parents=True)
    dice, now, said = random.Random(0), datetime.now().astimezone(), []
    for n in range(size):
        created, some_day = now - timedelta(dice.uniform(0, 730)), now + timedelta(dice.randrange(365))
        plan = dice.choice(PLANS).format(
            person=dice.choice(PEOPLE),
            thing=dice.choice(THINGS),
            place=dice.choice(PLACES),
            hour=dice.randint(2, 9),
            day=dice.randint(4, 20),
            month=f"{some_day:%B}",
            weekday=f"{some_day:%A}",
        )
        text = plan if dice.random() < dated else sentence(STATEMENTS, n)
        header = f"owner: sam\ncreated: {created.isoformat(timespec='seconds')}"
        (vault / "memories" / f"m{n}.md").write_text(f"---\n{header}\n---\n{text}\n", encoding="utf-8")
        said.append((text, created))
    return said


def first_index(vault: Path, both_steps: bool) -> float:
    began = time.perf_counter()
    memory = MemoryService(Settings(vault=vault, user="sam", second_step=both_steps))
    loading = timed(memory.ready_retriever)
    memory.index()
    seconds = time.perf_counter() - began - loading
    memory.close()
    return seconds


def deriving(said: list[tuple[str, datetime]]) -> float:
    """In a fresh process, so that compiling the patterns counts."""
    return timed(lambda: [dates.read_when(text, created) for text, created in said])


def asking(vault: Path, both_steps: bool) -> tuple[float, float, int]:
    """Each is timed as a turn has it: the check for edits by hand, then the answer. No span is asked for twice."""
    memory = MemoryService(Settings(vault=vault, user="sam", second_step=both_steps))
    memory.index()
    memory.recall("Hello")
    retrieval = median(
        timed(lambda n=n: (memory.catch_up(commit=False), memory.recall(sentence(REQUESTS, n))))
        for n in range(len(SPANS))
    )
    agenda = median(
        timed(lambda span=span: (memory.catch_up(commit=False), memory.agenda(span).text())) for span in SPANS
    )
    dated = len(memory.snapshot.dated)
    memory.close()
    return retrieval, agenda, dated


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=int, default=10_000)
    parser.add_argument("--dated", type=float, default=0.2, help="the share of memories that have a date")
    parser.add_argument("--both-steps", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        vault = Path(folder) / "vault"
        derive = fresh(deriving, write_vault(vault, options.size, options.dated))
        index = fresh(first_index, vault, options.both_steps)
        retrieval, agenda, dated = fresh(asking, vault, options.both_steps)
    print(
        f"{options.size:,} memories, {dated:,} dated: first index {index:.2f} s, of which dates {derive:.2f} s; "
        f"retrieval {1000 * retrieval:.1f} ms, agenda {1000 * agenda:.1f} ms"
    )
    targets = [
        held("agenda over retrieval", agenda / retrieval, 1, ".0%"),
        held("growth of the first index", derive / (index - derive), 0.2, ".1%"),
    ]
    sys.exit(not all(targets))


if __name__ == "__main__":
    main()
