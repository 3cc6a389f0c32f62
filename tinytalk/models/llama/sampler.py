"""Choosing each token of a reply."""

import ctypes
import json
import math
import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from llama_cpp.llama_grammar import json_schema_to_gbnf

from tinytalk.models.backend import USUAL_TEMPERATURE, ModelError
from tinytalk.models.llama.context import Context
from tinytalk.models.llama.native import llama
from tinytalk.models.llama.weights import Weights

_USUAL = {
    "top_k": 40,
    "top_p": 0.9,
    "min_p": 0.05,
    "temp": USUAL_TEMPERATURE,
    "penalty_last_n": 64,
    "penalty_repeat": 1.1,
}


class Sampler:
    def __init__(self, weights: Weights, temperature: float | None, schema: Mapping[str, Any] | None) -> None:
        self._grammar = self._constrained = None
        if schema is not None:
            try:
                rules = json_schema_to_gbnf(json.dumps(schema), _property_order(schema))
            except Exception as error:  # The converter asserts, and raises whatever a bad schema leads it to.
                raise ModelError(f"The JSON schema cannot be turned into a grammar: {error}") from None
            self._grammar = llama.llama_sampler_init_grammar(weights.vocabulary, rules.encode(), b"root")
            if not self._grammar:
                raise ModelError("llama.cpp rejected the grammar for this JSON schema.")
            self._constrained = _chain(self._grammar, *_steps(weights, temperature, penalise=False))
        self._free = _chain(*_steps(weights, temperature, penalise=schema is None and temperature is None))

    def follow(self, tokens: Sequence[int]) -> None:
        """Take these as the reply so far, which the penalty on repeats looks back on."""
        for token in tokens:
            llama.llama_sampler_accept(self._free, token)

    def sample(self, context: Context, row: int) -> int:
        token: int = llama.llama_sampler_sample(self._free, context.handle, row)
        if not self._grammar:
            return token
        # Holding the whole vocabulary to the grammar is slow, and the model's own choice nearly always passes.
        candidate = llama.llama_token_data(token, 1.0, 0.0)
        alone = llama.llama_token_data_array(ctypes.pointer(candidate), 1, -1, False)
        llama.llama_sampler_apply(self._grammar, ctypes.byref(alone))
        if candidate.logit == float("-inf"):
            return int(llama.llama_sampler_sample(self._constrained, context.handle, row))
        llama.llama_sampler_accept(self._grammar, token)
        return token

    def close(self) -> None:
        llama.llama_sampler_free(self._free)
        if self._constrained:
            llama.llama_sampler_free(self._constrained)


def _property_order(schema: object) -> list[str]:
    """As written, since a model answers better when an earlier field prepares a later one."""
    if isinstance(schema, Mapping):
        return list(dict.fromkeys([*schema.get("properties", ()), *_property_order(list(schema.values()))]))
    return [name for part in schema for name in _property_order(part)] if isinstance(schema, list) else []


def settings_of(weights: Weights) -> dict[str, float]:
    """The makers' settings, from the catalogue or else the GGUF, and the usual ones for the rest."""
    settings = dict(_USUAL)
    for name in settings:
        try:
            value = float(weights.setting(f"general.sampling.{name}"))
        except ValueError:
            continue
        if math.isfinite(value) and value >= 0:
            settings[name] = value
    return settings | weights.sampling


def _steps(weights: Weights, temperature: float | None, *, penalise: bool) -> list[Any]:
    settings = settings_of(weights)
    temperature = settings["temp"] if temperature is None else temperature
    if temperature == 0:
        return [llama.llama_sampler_init_greedy()]
    last, penalty = int(settings["penalty_last_n"]), settings["penalty_repeat"] or 1.0
    return [
        llama.llama_sampler_init_top_k(int(settings["top_k"])),
        *([llama.llama_sampler_init_penalties(weights.size, last, penalty, 0.0, 0.0)] if penalise else []),
        llama.llama_sampler_init_top_p(settings["top_p"], 1),
        llama.llama_sampler_init_min_p(settings["min_p"], 1),
        llama.llama_sampler_init_temp(temperature),
        llama.llama_sampler_init_dist(secrets.randbits(31)),
    ]


def _chain(*steps: object) -> Any:
    chain = llama.llama_sampler_chain_init(llama.llama_sampler_chain_default_params())
    for step in steps:
        llama.llama_sampler_chain_add(chain, step)
    return chain
