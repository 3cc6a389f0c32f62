"""What an ingest keeps in the vault's cache: finished shards, to resume from, and the sentences already read."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from tinytalk.errors import TinyTalkError
from tinytalk.ingest.documents.extraction import Extract, Harvest, Mishap
from tinytalk.ingest.documents.verify import Flaw


class Journal:
    """One for each owner and document. A missing or damaged entry only means that work is done again."""

    def __init__(self, cache: Path, name: str) -> None:
        self._folder = cache / "ingest" / name

    def finished(self) -> dict[str, Harvest]:
        found = {}
        for line in self._lines("shards.jsonl"):
            with suppress(ValueError, LookupError, TypeError):
                entry = json.loads(line)
                found[entry["shard"]] = Harvest(
                    [Extract(claim["text"], tuple(claim["marks"])) for claim in entry["claims"]],
                    [Flaw(flaw) for flaw in entry["flaws"]],
                    [Mishap(mishap) for mishap in entry["mishaps"]],
                    entry["warnings"],
                    entry["calls"],
                )
        return found

    def finish(self, shard: str, harvest: Harvest) -> None:
        # The leading newline ends any line that a kill left half written.
        self._write("shards.jsonl", "\n" + json.dumps({"shard": shard, **asdict(harvest)}), "a")

    def sentences_of(self, edition: str) -> set[str]:
        return set(self._lines(f"{edition}.txt"))

    def record(self, edition: str, marks: Iterable[str]) -> None:
        self._write(f"{edition}.txt", "\n".join(marks), "w")

    def put_off(self, marks: Iterable[str]) -> None:
        """For imported messages that have yet to be looked through."""
        self._write("waiting.txt", "".join(f"\n{mark}" for mark in marks), "a")

    def waiting(self) -> set[str]:
        return set(self._lines("waiting.txt")) - {""}

    def leave_waiting(self, marks: Iterable[str]) -> None:
        self._write("waiting.txt", "\n".join(marks), "w")

    def forget_shards(self) -> None:
        with suppress(OSError):
            (self._folder / "shards.jsonl").unlink()

    def _lines(self, name: str) -> list[str]:
        try:
            return (self._folder / name).read_text(encoding="utf-8", errors="replace").splitlines()
        except OSError:
            return []

    def _write(self, name: str, text: str, mode: str) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with (self._folder / name).open(mode, encoding="utf-8") as file:
                file.write(text)
        except OSError as error:
            raise TinyTalkError(
                f"{self._folder} cannot be written ({error.strerror}). Mend that, and run again."
            ) from None
