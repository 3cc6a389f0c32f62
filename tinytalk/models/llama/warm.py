"""Moving a slot of the cache to and from its file."""

from collections.abc import Sequence
from pathlib import Path

from tinytalk.models.llama import cache_file
from tinytalk.models.llama.context import Context
from tinytalk.models.llama.reuse import Run, shared_length

_WORTH_LOADING = 32


def save(context: Context, slot: int, file: Path, stamp: str) -> None:
    """A cache above the limit loses its end, since only its start is of use without the rest."""
    while context.held[slot] and (size := context.state_size(slot)) > cache_file.MOST_BYTES:
        context.keep(slot, [Run(0, len(context.held[slot]) * cache_file.MOST_BYTES // size)])
    if context.held[slot]:
        cache_file.write(file, stamp, context.identity, context.held[slot], context.state(slot))


def restore(context: Context, slot: int, file: Path, wanted: Sequence[int]) -> None:
    """Only the start that the file shares with `wanted` is kept: nothing in it is bridged by a shift."""

    def load(tokens: list[int], state: memoryview) -> None:
        context.restore(slot, tokens, state)
        context.keep(slot, [Run(0, shared_length(context.held[slot], wanted))])

    least = len(context.held[slot]) + _WORTH_LOADING
    if len(wanted) >= least:
        cache_file.read(file, context.identity, lambda tokens: shared_length(tokens, wanted) >= least, load)
