"""A SmolLM2 or SmolLM3 checkpoint into a quantised GGUF, without PyTorch.

Run as a program, `CHECKPOINT TARGET QUANTISATION`: the quantiser is native code that writes to the terminal.
"""

import ctypes
import json
import os
import sys
from pathlib import Path
from typing import Any

import gguf
import llama_cpp
import ml_dtypes  # noqa: F401  Teaches NumPy bfloat16.
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from tinytalk.models.child import end_with_parent

# By the checkpoint's `model_type`: llama.cpp's names for the architecture and for the way that text is first split.
_FAMILIES = {"llama": ("llama", "smollm"), "smollm3": ("smollm3", "smaug-bpe")}


def _describe(writer: gguf.GGUFWriter, checkpoint: Path, config: dict[str, Any], splitter: str) -> None:
    writer.add_name(checkpoint.name)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)

    tokenizer = json.loads((checkpoint / "tokenizer.json").read_bytes())
    vocabulary = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    added = {
        token["content"]: gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        for token in tokenizer["added_tokens"]
    }
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitter)
    writer.add_token_list(tokens)
    writer.add_token_types([added.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(checkpoint, load_merges=True).add_to_gguf(writer, quiet=True)


def _interleave(weights: NDArray[np.floating], heads: int) -> NDArray[np.floating]:
    """llama.cpp rotates neighbouring rows of a head, where the checkpoint pairs its two halves."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def _write_half_precision(checkpoint: Path, target: Path) -> None:
    config = json.loads((checkpoint / "config.json").read_bytes())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    architecture, splitter = _FAMILIES[config.get("model_type", "llama")]
    writer = gguf.GGUFWriter(target, architecture)
    _describe(writer, checkpoint, config, splitter)

    shards, shapes = {}, {}
    for shard in sorted(checkpoint.glob("*.safetensors")):
        with safe_open(shard, "numpy") as tensors:
            for name in tensors.keys():  # noqa: SIM118
                shards[name], shapes[name] = shard, tensors.get_slice(name).get_shape()
    kinds = {name: np.dtype(np.float32 if len(shape) == 1 else np.float16) for name, shape in shapes.items()}
    for name, shape in shapes.items():
        size = int(np.prod(shape)) * kinds[name].itemsize
        writer.add_tensor_info(names.get_name(name, try_suffixes=(".weight",)) or name, shape, kinds[name], size)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for name in shapes:
        # Mapped afresh for each tensor, so that memory holds one of them and not the whole checkpoint.
        with safe_open(shards[name], "numpy") as tensors:
            weights = tensors.get_tensor(name).astype(kinds[name])
        if count := heads.get(name.split(".")[-2]):
            weights = _interleave(weights, count)
        writer.write_tensor_data(weights)
    writer.close()


def _quantise(source: Path, target: Path, quantisation: str) -> None:
    options = llama_cpp.llama_model_quantize_default_params()
    options.ftype = gguf.LlamaFileType[f"MOSTLY_{quantisation}"]
    if llama_cpp.llama_model_quantize(os.fsencode(source), os.fsencode(target), ctypes.byref(options)):
        sys.exit(1)


def _main(checkpoint: Path, target: Path, quantisation: str) -> None:
    end_with_parent()
    half, draft = target.with_suffix(".half.part"), target.with_suffix(".part")
    try:
        _write_half_precision(checkpoint, half)
        _quantise(half, draft, quantisation)
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    finally:
        half.unlink(missing_ok=True)
        draft.unlink(missing_ok=True)


if __name__ == "__main__":
    _main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
