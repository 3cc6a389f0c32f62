"""How ingest, import and conversation search grow with their input.

usage: python scripts/bench_ingest.py [--quick] [document] [formats] [export] [memory] [search]

Each figure comes from a fresh process, so that its peak memory is its own. Exits 1 if a target is missed.
"""

import argparse
import json
import random
import resource
import statistics
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from itertools import accumulate
from multiprocessing import get_context
from pathlib import Path

from tinytalk.domain.policy import Audience
from tinytalk.ingest.chats.chats import import_chats
from tinytalk.ingest.documents.documents import ingest
from tinytalk.ingest.documents.readers import read_document
from tinytalk.ingest.importing import import_file
from tinytalk.memory.opening import open_vault
from tinytalk.models.chat import open_model
from tinytalk.vault.vault import VaultFolder

Figures = dict[str, float]

MOST_GROWTH = 12
MOST_MEGABYTES = 600


class Prose:
    """Made-up words, as unevenly frequent as real ones."""

    def __init__(self) -> None:
        self._random = random.Random(0)
        syllables = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
        self._words = ["".join(self._random.choices(syllables, k=3)) for _ in range(40_000)]
        self._weights = list(accumulate(1 / rank for rank in range(1, len(self._words) + 1)))

    def words(self, count: int) -> str:
        return " ".join(self._random.choices(self._words, cum_weights=self._weights, k=count))


@contextmanager
def scratch() -> Iterator[tuple[Path, VaultFolder]]:
    with tempfile.TemporaryDirectory() as folder, closing(open_vault(Path(folder) / "vault", "sam")) as vault:
        yield Path(folder), vault


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def write_document(file: Path, facts: int) -> Path:
    things = ["belt", "pump", "valve", "filter", "gauge", "hose", "clamp", "fuse", "relay", "switch"]
    sections = (
        f"## Bay {bay}\n\n" + " ".join(f"The {thing} has code C{bay}{n}." for n, thing in enumerate(things))
        for bay in range(facts // len(things))
    )
    file.write_text("\n\n".join(sections), encoding="utf-8")
    return file


def write_export(file: Path, megabytes: float, messages: int, words: int) -> Path:
    """In ChatGPT's shape: conversations of 20 messages, until either the size or the count is reached."""
    prose, number = Prose(), 0
    with file.open("w", encoding="utf-8") as stream:
        while stream.tell() < megabytes * 1e6 and number * 20 < messages:
            started = 1_700_000_000 + number * 3600
            mapping = {
                str(n): {
                    "parent": str(n - 1),
                    "children": [str(n + 1)],
                    "message": {
                        "id": f"{number}-{n}",
                        "author": {"role": "assistant" if n % 2 else "user", "name": None, "metadata": {}},
                        "create_time": started + n + 0.5,
                        "content": {"content_type": "text", "parts": [prose.words(words)]},
                        "metadata": {"model_slug": "any", "citations": []},
                        "recipient": "all",
                    },
                }
                for n in range(20)
            }
            chat = {"id": number + 1, "title": prose.words(3), "create_time": started, "current_node": "19"}
            stream.write(("," if number else "[") + json.dumps(chat | {"mapping": mapping}))
            number += 1
        stream.write("]")
    return file


def document_verbatim(facts: float) -> Figures:
    with scratch() as (folder, vault):
        file = write_document(folder / "manual.md", int(facts))
        return {"seconds": timed(lambda: ingest(file, vault, None))}


def document_with_model(facts: float) -> Figures:
    with scratch() as (folder, vault), closing(open_model("smollm2-135m", window=1024)) as model:
        file = write_document(folder / "manual.md", int(facts))
        return {"seconds": timed(lambda: ingest(file, vault, model, max_reply=384))}


def html_list(items: float) -> Figures:
    return _reading("list.html", "<ol>" + "".join(f"<li>Crate {n} is full." for n in range(int(items))))


def table(rows: float) -> Figures:
    return _reading("pay.csv", "name;paid\n" + "".join(f"Payee {n};{n},50\n" for n in range(int(rows))))


def _reading(name: str, text: str) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder) / name).write_text(text, encoding="utf-8")
        return {"CPU seconds": min(timeit.repeat(lambda: read_document(file), timer=time.process_time, number=1))}


def memory_list(lines: float) -> Figures:
    with scratch() as (folder, vault):
        (file := folder / "list.txt").write_text("".join(f"- Keeps rope in locker {n}.\n" for n in range(int(lines))))
        return {"seconds": timed(lambda: import_file(file, vault))}


def export(megabytes: float) -> Figures:
    with scratch() as (folder, vault):
        file = write_export(folder / "conversations.json", megabytes, sys.maxsize, 200)
        return {"seconds": timed(lambda: import_chats(file, vault)), "peak MB": peak_megabytes()}


def search(messages: float) -> Figures:
    from tinytalk.models.embedders import load_encoder, load_static
    from tinytalk.retrieve.conversations.search import ConversationSearch

    with scratch() as (folder, vault):
        import_chats(write_export(folder / "conversations.json", float("inf"), int(messages), 25), vault)
        static, encoder, prose = load_static(), load_encoder(), Prose()

        def ask(archive: ConversationSearch) -> float:
            request = vault.transcripts, vault.scan(), Audience("sam"), prose.words(4)
            return timed(lambda: archive.search(*request, static, encoder=encoder))

        first = ask(ConversationSearch(vault.cache))
        restart = ask(archive := ConversationSearch(vault.cache))
        later = statistics.median(ask(archive) for _ in range(9))
        return {"first search s": first, "after a restart s": restart, "later s": later, "peak MB": peak_megabytes()}


def measure(job: Callable[[float], Figures], size: float) -> Figures:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        figures = pool.submit(job, size).result()
    print(
        f"{job.__name__} {size:,g}: " + ", ".join(f"{name} {value:,.2f}" for name, value in figures.items()), flush=True
    )
    return figures


def grows_linearly(job: Callable[[float], Figures], size: float) -> bool:
    small, large = measure(job, size), measure(job, 10 * size)
    growth = max(large[name] / small[name] for name in small)
    print(f"  ten times the input costs at most {growth:.1f}× (target ≤ {MOST_GROWTH})")
    return growth <= MOST_GROWTH


def fits_in_memory(megabytes: float) -> bool:
    peak = measure(export, megabytes)["peak MB"]
    print(f"  peak memory {peak:.0f} MB (target ≤ {MOST_MEGABYTES})")
    return peak <= MOST_MEGABYTES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help="all of them by default")
    parser.add_argument("--quick", action="store_true", help="a tenth of the sizes, to see that it runs")
    options = parser.parse_args()
    scale = 0.1 if options.quick else 1
    parts: dict[str, Callable[[], bool]] = {
        "document": lambda: (
            grows_linearly(document_verbatim, 500 * scale) & grows_linearly(document_with_model, max(10, 30 * scale))
        ),
        "formats": lambda: (
            grows_linearly(html_list, 1200 * scale)
            & grows_linearly(table, 1200 * scale)
            & grows_linearly(memory_list, 200 * scale)
        ),
        "export": lambda: grows_linearly(export, 5 * scale),
        "memory": lambda: fits_in_memory(500 * scale),
        "search": lambda: grows_linearly(search, 10_000 * scale),
    }
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)!r}: choose from {', '.join(parts)}")
    met = [parts[name]() for name in options.parts or parts]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
