"""Shards through the model, as many at once as it has slots, each noted in the journal as it finishes."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

from tinytalk.ingest.documents.editions import Edition
from tinytalk.ingest.documents.extraction import Harvest, extract
from tinytalk.ingest.documents.sentences import fingerprint
from tinytalk.ingest.documents.shards import split_into_shards
from tinytalk.models.backend import ChatModel, ModelError
from tinytalk.progress import Report, Step
from tinytalk.prompt.budget import reserve_for


class _Halt(Event):
    """Stops the other shards when one fails, without setting the caller's own event."""

    def __init__(self, stop: Event) -> None:
        super().__init__()
        self._stop = stop

    def is_set(self) -> bool:
        return super().is_set() or self._stop.is_set()


class _Clock:
    def __init__(self, characters: int) -> None:
        self._start, self._done, self._total = time.monotonic(), 0, characters

    def left_after(self, characters: int) -> str:
        self._done += characters
        minutes = round((time.monotonic() - self._start) * (self._total - self._done) / self._done / 60)
        if minutes >= 90:
            return f"about {minutes // 60} h {minutes % 60} min left"
        return f"about {minutes} min left" if minutes else "under a minute left"


def run_shards(
    editions: Sequence[Edition], model: ChatModel, max_reply: int | None, stop: Event, report: Report
) -> dict[str, list[Harvest]]:
    """By document, in the order of its shards."""
    reserve = reserve_for(model.info.window, max_reply)
    jobs = [
        (edition, fingerprint(model.info.name, *(sentence.mark for sentence in shard)), shard)
        for edition in editions
        if edition.for_the_model
        for shard in split_into_shards(edition.for_the_model, model, reserve)
    ]
    finished = {edition.name: edition.journal.finished() for edition in editions}
    waiting = [(edition, key, shard) for edition, key, shard in jobs if key not in finished[edition.name]]
    clock = _Clock(sum(len(sentence.text) for _, _, shard in waiting for sentence in shard))
    report(Step("Writing memories", len(jobs) - len(waiting), len(jobs), "parts"))

    pool = ThreadPoolExecutor(model.info.slots)
    halt = _Halt(stop)
    try:
        running = {pool.submit(extract, job[2], model, reserve, halt): job for job in waiting}
        for done, future in enumerate(as_completed(running), len(jobs) - len(waiting) + 1):
            edition, key, shard = running[future]
            finished[edition.name][key] = future.result()
            edition.journal.finish(key, future.result())
            left = clock.left_after(sum(len(sentence.text) for sentence in shard))
            report(Step(f"Writing memories, {left}", done, len(jobs), "parts"))
    except ModelError as error:
        raise ModelError(f"{error} Nothing was saved yet. Ingest the same path again to go on from here.") from None
    finally:
        halt.set()
        pool.shutdown(cancel_futures=True)

    harvests: dict[str, list[Harvest]] = {}
    for edition, key, _ in jobs:
        harvests.setdefault(edition.name, []).append(finished[edition.name][key])
    return harvests
