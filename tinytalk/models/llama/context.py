"""The model's cache, and the passes that add to it."""

import ctypes
from collections.abc import Callable, Sequence
from threading import Event
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tinytalk.models.backend import ModelError
from tinytalk.models.llama.native import cause, clear_errors, llama
from tinytalk.models.llama.reuse import Run
from tinytalk.models.llama.weights import Weights

LARGEST_BATCH = 512
MOST_PREDICTIONS = 16
"""For one slot in one pass."""
_LIKELY_TOKENS, _UNLIKELY_GAP = 40, 12.0
_ABANDONED = 2


class Portion(NamedTuple):
    """Tokens to add to a slot, and after how many of the last ones a prediction is wanted."""

    slot: int
    tokens: Sequence[int]
    predictions: int


class Context:
    """The model's cache: for each slot, the tokens that it holds."""

    def __init__(self, weights: Weights, *, window: int, slots: int, threads: int, flash_attention: bool) -> None:
        options = llama.llama_context_default_params()
        options.n_ctx, options.n_seq_max = -(-window // 256) * 256 * slots, slots
        options.n_batch = options.n_ubatch = LARGEST_BATCH
        options.n_outputs_max = max(slots, MOST_PREDICTIONS)
        options.n_threads = options.n_threads_batch = threads
        options.flash_attn_type = (
            llama.LLAMA_FLASH_ATTN_TYPE_AUTO if flash_attention else llama.LLAMA_FLASH_ATTN_TYPE_DISABLED
        )
        options.no_perf = True
        clear_errors()
        self.handle = llama.llama_init_from_model(weights.handle, options)
        if not self.handle:
            raise ModelError(f"There is no room for a window of {window:,} tokens ({cause()}). Lower --window.")
        self._memory = llama.llama_get_memory(self.handle)
        if not self._memory:
            raise ModelError("It is not a model that writes text. Pick one from `tinytalk models list`.")
        self._batch = llama.llama_batch_init(LARGEST_BATCH, 0, 1)
        keeps_state = llama.llama_model_is_recurrent(weights.handle) or llama.llama_model_is_hybrid(weights.handle)
        self.window, self._vocabulary_size = window, weights.size
        self.can_go_back = not keeps_state
        self.can_shift = bool(llama.llama_memory_can_shift(self._memory)) and not keeps_state
        self.identity = f"{weights.identity} {slots} {flash_attention}"
        """A saved slot is of use only to a context with the same."""
        self._sliding_window = 0 if keeps_state else max(0, llama.llama_model_n_swa(weights.handle))
        self._can_abandon, self._shift_pending = not keeps_state and not weights.on_gpu, False
        self.held: list[list[int]] = [[] for _ in range(slots)]

    def keep(self, slot: int, runs: Sequence[Run]) -> None:
        """Drop all but these runs from a slot, and close the gaps."""
        held, kept = self.held[slot], list[int]()
        end = runs[-1].start + runs[-1].length
        if end < len(held) and not llama.llama_memory_seq_rm(self._memory, slot, end, -1):
            llama.llama_memory_seq_rm(self._memory, slot, -1, -1)
            runs = []
        for start, length in runs:
            if gap := start - len(kept):
                llama.llama_memory_seq_rm(self._memory, slot, len(kept), start)
                llama.llama_memory_seq_add(self._memory, slot, start, start + length, -gap)
                self._shift_pending = True
            kept += held[start : start + length]
        self.held[slot] = kept
        if kept and self._sliding_window:
            # Layers with a sliding window drop their early cells, which a prompt that is now shorter can need again.
            earliest = llama.llama_memory_seq_pos_min(self._memory, slot)
            if not 0 <= earliest <= max(0, len(kept) - self._sliding_window):
                self.keep(slot, [Run(0, 0)])

    def clear(self) -> None:
        if any(self.held):
            llama.llama_memory_clear(self._memory, True)
        self.held = [[] for _ in self.held]

    def use_threads(self, count: int) -> None:
        llama.llama_set_n_threads(self.handle, count, count)

    def read(self, work: Sequence[Portion], abandon: Event | None = None) -> list[range] | None:
        """One pass. Returns the rows of each portion's predictions, or None if `abandon` cut it short."""
        batch, size, rows = self._batch, 0, []
        for slot, tokens, predictions in work:
            rows.append(range(size + len(tokens) - predictions, size + len(tokens)))
            for position, token in enumerate(tokens, len(self.held[slot])):
                batch.token[size], batch.pos[size], batch.logits[size] = token, position, size in rows[-1]
                batch.n_seq_id[size], batch.seq_id[size][0] = 1, slot
                size += 1
        batch.n_tokens = size
        # A shift is carried out by the next pass, and half of one cannot be undone.
        status = self._decode(abandon if self._can_abandon and not self._shift_pending else None)
        self._shift_pending = False
        if status == _ABANDONED:
            for slot, _, _ in work:
                llama.llama_memory_seq_rm(self._memory, slot, len(self.held[slot]), -1)
            clear_errors()
            return None
        if status:
            raise RuntimeError(f"llama.cpp could not read the prompt (status {status}): {cause()}")
        for slot, tokens, _ in work:
            self.held[slot] += tokens
        return rows

    def _decode(self, abandon: Event | None) -> int:
        if abandon is None:
            return int(llama.llama_decode(self.handle, self._batch))
        asked = llama.ggml_abort_callback(lambda _: abandon.is_set())
        llama.llama_set_abort_callback(self.handle, asked, None)
        try:
            return int(llama.llama_decode(self.handle, self._batch))
        finally:
            llama.llama_set_abort_callback(self.handle, llama.ggml_abort_callback(), None)

    def state_size(self, slot: int) -> int:
        return int(llama.llama_state_seq_get_size(self.handle, slot))

    def state(self, slot: int) -> memoryview:
        data = (ctypes.c_uint8 * self.state_size(slot))()
        return memoryview(data)[: llama.llama_state_seq_get_data(self.handle, data, len(data), slot)]

    def restore(self, slot: int, tokens: list[int], state: memoryview) -> None:
        self.keep(slot, [Run(0, 0)])
        data = (ctypes.c_uint8 * len(state)).from_buffer(state)
        if llama.llama_state_seq_set_data(self.handle, data, len(data), slot):
            self.held[slot] = tokens
        else:
            llama.llama_memory_seq_rm(self._memory, slot, -1, -1)

    def shares(self, row: int, tokens: Sequence[int]) -> list[float]:
        """The chance of each token in a prediction, given that it is one of them."""
        logits = self._logits(row)[list(tokens)]
        raised = np.exp(logits - logits.max())
        return list((raised / raised.sum()).tolist())

    def _logits(self, row: int) -> NDArray[np.float32]:
        return np.ctypeslib.as_array(llama.llama_get_logits_ith(self.handle, row), (self._vocabulary_size,))

    def restrict(self, row: int, allows: Callable[[int], bool]) -> None:
        """Leave a prediction only tokens that pass the test, which is put to the likeliest first."""
        logits = self._logits(row)
        kept: list[int] = []
        for token in map(int, np.argsort(-logits)):
            if kept and (len(kept) == _LIKELY_TOKENS or logits[token] < logits[kept[0]] - _UNLIKELY_GAP):
                break
            if allows(token):
                kept.append(token)
        if kept:
            odds = logits[kept]
            logits[:] = -np.inf
            logits[kept] = odds
