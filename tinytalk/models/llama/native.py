"""llama.cpp's C interface, as far as TinyTalk uses it. Only the worker process imports this."""

import ctypes
import json
import os
import secrets
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import llama_cpp
import numpy as np
from llama_cpp.llama_grammar import json_schema_to_gbnf

from tinytalk.models import thinking
from tinytalk.models.backend import USUAL_TEMPERATURE, ModelError
from tinytalk.models.llama.reuse import Run

# The binding's annotations do not describe what ctypes accepts.
_c: Any = llama_cpp
LARGEST_BATCH = 512
_LIKELY_TOKENS, _UNLIKELY_GAP = 40, 12.0
_errors: list[str] = []


@_c.llama_log_callback  # type: ignore[untyped-decorator]
def _log(_level: int, text: bytes, _data: object) -> None:
    line = text.decode(errors="replace").strip()
    if "error" in line.lower() or "failed" in line.lower():
        _errors[:] = [*_errors[-4:], line]
        print(line, file=sys.stderr, flush=True)


def _cause() -> str:
    return _errors[0].rpartition("error loading model: ")[2] if _errors else "llama.cpp gave no reason"


class Weights:
    def __init__(self, path: str, *, vocabulary_only: bool) -> None:
        _c.llama_log_set(_log, None)
        _c.llama_backend_init()
        options = _c.llama_model_default_params()
        options.vocab_only = vocabulary_only
        self.on_gpu = bool(_c.llama_supports_gpu_offload()) and not vocabulary_only
        options.n_gpu_layers = -1 if self.on_gpu else 0
        self.handle = _c.llama_model_load_from_file(os.fsencode(path), options)
        self.gpu_refused = self.on_gpu and not self.handle
        if self.gpu_refused:
            self.on_gpu, options.n_gpu_layers = False, 0
            self.handle = _c.llama_model_load_from_file(os.fsencode(path), options)
        if not self.handle:
            raise ModelError(_cause())
        self.vocabulary = _c.llama_model_get_vocab(self.handle)
        self.size: int = _c.llama_vocab_n_tokens(self.vocabulary)
        self._piece = ctypes.create_string_buffer(1024)

    @property
    def trained_window(self) -> int:
        return int(_c.llama_model_n_ctx_train(self.handle))

    @property
    def cache_bytes_per_token(self) -> int:
        head = self._setting(f"{self._setting('general.architecture')}.attention.key_length")
        width = (
            int(head)
            if head.isdecimal()
            else _c.llama_model_n_embd(self.handle) // max(1, _c.llama_model_n_head(self.handle))
        )
        return int(4 * width * _c.llama_model_n_head_kv(self.handle) * _c.llama_model_n_layer(self.handle))

    def _setting(self, key: str) -> str:
        found = _c.llama_model_meta_val_str(self.handle, key.encode(), self._piece, len(self._piece))
        return self._piece.value.decode(errors="replace") if found >= 0 else ""

    def _text(self, token: int) -> str:
        return str(_c.llama_vocab_get_text(self.vocabulary, token).decode(errors="replace")) if token >= 0 else ""

    def describe(self) -> dict[str, Any]:
        markers = []
        control = _c.LLAMA_TOKEN_ATTR_CONTROL | _c.LLAMA_TOKEN_ATTR_UNKNOWN
        for token in range(self.size):
            kind = _c.llama_vocab_get_attr(self.vocabulary, token)
            # Added tokens are markers (<tool_call>) or else ordinary text (a run of spaces).
            if kind & control or (kind & _c.LLAMA_TOKEN_ATTR_USER_DEFINED and set(self._text(token)) & set("<[|")):
                markers.append(self._text(token))
        return {
            "template": (_c.llama_model_chat_template(self.handle, None) or b"").decode(errors="replace"),
            "bos": self._text(_c.llama_vocab_bos(self.vocabulary)),
            "eos": self._text(_c.llama_vocab_eos(self.vocabulary)),
            "add_bos": bool(_c.llama_vocab_get_add_bos(self.vocabulary)),
            "markers": markers,
        }

    def tokenize(self, text: str) -> list[int]:
        return self._tokenize(text.encode(), markers=True)

    def tokens_spelling(self, text: bytes) -> list[int]:
        """For the middle of a reply, where the space that some vocabularies put before a text would be wrong."""
        for lead in (b"", b"\n", b"\0"):
            tokens = self._tokenize(lead + text, markers=False)
            spelled = b"".join(map(self.piece, tokens))
            while len(spelled) > len(text):
                spelled = spelled[len(self.piece(tokens.pop(0))) :]
            if spelled == text:
                return tokens
        return self._tokenize(text, markers=False)

    def _tokenize(self, data: bytes, *, markers: bool) -> list[int]:
        tokens = (_c.llama_token * (3 * len(data) + 8))()
        return list(tokens[: _c.llama_tokenize(self.vocabulary, data, len(data), tokens, len(tokens), False, markers)])

    def piece(self, token: int) -> bytes:
        length = _c.llama_token_to_piece(self.vocabulary, token, self._piece, len(self._piece), 0, False)
        if length <= 0:
            text = self._text(token)
            return text.encode() if text in (thinking.OPEN, thinking.CLOSE) else b""
        return self._piece.raw[:length]

    def ends_reply(self, token: int) -> bool:
        return bool(_c.llama_vocab_is_eog(self.vocabulary, token))


class Context:
    """The model's cache: for each slot, the tokens that it holds."""

    def __init__(self, weights: Weights, *, window: int, slots: int, threads: int, flash_attention: bool) -> None:
        options = _c.llama_context_default_params()
        options.n_ctx, options.n_seq_max = -(-window // 256) * 256 * slots, slots
        options.n_batch = options.n_ubatch = LARGEST_BATCH
        options.n_outputs_max = slots
        options.n_threads = options.n_threads_batch = threads
        options.flash_attn_type = (
            _c.LLAMA_FLASH_ATTN_TYPE_AUTO if flash_attention else _c.LLAMA_FLASH_ATTN_TYPE_DISABLED
        )
        options.no_perf = True
        _errors.clear()
        self.handle = _c.llama_init_from_model(weights.handle, options)
        if not self.handle:
            raise ModelError(f"There is no room for a window of {window:,} tokens ({_cause()}). Lower --window.")
        self._memory = _c.llama_get_memory(self.handle)
        if not self._memory:
            raise ModelError("It is not a model that writes text. Pick one from `tinytalk models list`.")
        self._batch = _c.llama_batch_init(LARGEST_BATCH, 0, 1)
        keeps_state = _c.llama_model_is_recurrent(weights.handle) or _c.llama_model_is_hybrid(weights.handle)
        self.window, self._vocabulary_size = window, weights.size
        self.can_go_back = not keeps_state
        self.can_shift = bool(_c.llama_memory_can_shift(self._memory)) and not keeps_state
        self.held: list[list[int]] = [[] for _ in range(slots)]

    def keep(self, slot: int, runs: Sequence[Run]) -> None:
        """Drop all but these runs from a slot, and close the gaps."""
        held, kept = self.held[slot], list[int]()
        end = runs[-1].start + runs[-1].length
        if end < len(held) and not _c.llama_memory_seq_rm(self._memory, slot, end, -1):
            _c.llama_memory_seq_rm(self._memory, slot, -1, -1)
            runs = []
        for start, length in runs:
            if gap := start - len(kept):
                _c.llama_memory_seq_rm(self._memory, slot, len(kept), start)
                _c.llama_memory_seq_add(self._memory, slot, start, start + length, -gap)
            kept += held[start : start + length]
        self.held[slot] = kept

    def clear(self) -> None:
        if any(self.held):
            _c.llama_memory_clear(self._memory, True)
        self.held = [[] for _ in self.held]

    def read(self, work: Sequence[tuple[int, Sequence[int], bool]]) -> list[int]:
        """Append (slot, tokens, whether a prediction is wanted) in one pass. Returns the row of each prediction."""
        batch, size, rows = self._batch, 0, []
        for slot, tokens, predict in work:
            for position, token in enumerate(tokens, len(self.held[slot])):
                batch.token[size], batch.pos[size], batch.logits[size] = token, position, False
                batch.n_seq_id[size], batch.seq_id[size][0] = 1, slot
                size += 1
            batch.logits[size - 1] = predict
            rows.append(size - 1)
            self.held[slot] += tokens
        batch.n_tokens = size
        if status := _c.llama_decode(self.handle, batch):
            raise RuntimeError(f"llama.cpp could not read the prompt (status {status}): {_cause()}")
        return rows

    def restrict(self, row: int, allows: Callable[[int], bool]) -> None:
        """Leave a prediction only tokens that pass the test, which is put to the likeliest first."""
        logits = np.ctypeslib.as_array(_c.llama_get_logits_ith(self.handle, row), (self._vocabulary_size,))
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


class Sampler:
    def __init__(self, weights: Weights, temperature: float | None, schema: Mapping[str, Any] | None) -> None:
        self._grammar = self._constrained = None
        if schema is not None:
            try:
                rules = json_schema_to_gbnf(json.dumps(schema), _property_order(schema))
            except Exception as error:  # The converter asserts, and raises whatever a bad schema leads it to.
                raise ModelError(f"The JSON schema cannot be turned into a grammar: {error}") from None
            self._grammar = _c.llama_sampler_init_grammar(weights.vocabulary, rules.encode(), b"root")
            if not self._grammar:
                raise ModelError("llama.cpp rejected the grammar for this JSON schema.")
            self._constrained = _chain(self._grammar, *_steps(weights, temperature, penalise=False))
        self._free = _chain(*_steps(weights, temperature, penalise=schema is None and temperature is None))

    def follow(self, tokens: Sequence[int]) -> None:
        """Take these as the reply so far, which the penalty on repeats looks back on."""
        for token in tokens:
            _c.llama_sampler_accept(self._free, token)

    def sample(self, context: Context, row: int) -> int:
        token: int = _c.llama_sampler_sample(self._free, context.handle, row)
        if not self._grammar:
            return token
        # Holding the whole vocabulary to the grammar is slow, and the model's own choice nearly always passes.
        candidate = _c.llama_token_data(token, 1.0, 0.0)
        alone = _c.llama_token_data_array(ctypes.pointer(candidate), 1, -1, False)
        _c.llama_sampler_apply(self._grammar, ctypes.byref(alone))
        if candidate.logit == float("-inf"):
            return int(_c.llama_sampler_sample(self._constrained, context.handle, row))
        _c.llama_sampler_accept(self._grammar, token)
        return token

    def close(self) -> None:
        _c.llama_sampler_free(self._free)
        if self._constrained:
            _c.llama_sampler_free(self._constrained)


def _property_order(schema: object) -> list[str]:
    """As written, since a model answers better when an earlier field prepares a later one."""
    if isinstance(schema, Mapping):
        return list(dict.fromkeys([*schema.get("properties", ()), *_property_order(list(schema.values()))]))
    return [name for part in schema for name in _property_order(part)] if isinstance(schema, list) else []


def _steps(weights: Weights, temperature: float | None, *, penalise: bool) -> list[Any]:
    if temperature == 0:
        return [_c.llama_sampler_init_greedy()]
    return [
        _c.llama_sampler_init_top_k(40),
        *([_c.llama_sampler_init_penalties(weights.size, 64, 1.1, 0.0, 0.0)] if penalise else []),
        _c.llama_sampler_init_top_p(0.9, 1),
        _c.llama_sampler_init_min_p(0.05, 1),
        _c.llama_sampler_init_temp(temperature or USUAL_TEMPERATURE),
        _c.llama_sampler_init_dist(secrets.randbits(31)),
    ]


def _chain(*steps: object) -> Any:
    chain = _c.llama_sampler_chain_init(_c.llama_sampler_chain_default_params())
    for step in steps:
        _c.llama_sampler_chain_add(chain, step)
    return chain
