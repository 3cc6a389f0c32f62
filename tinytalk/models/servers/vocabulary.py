"""Ollama cannot count tokens, but llama.cpp can, from a GGUF that holds only the vocabulary that Ollama shows."""

import hashlib
import json
from pathlib import Path

from tinytalk import places
from tinytalk.models import store
from tinytalk.models.servers.endpoint import Json
from tinytalk.progress import Report


def as_gguf(metadata: Json, report: Report) -> Path:
    tokenizer = {key: value for key, value in metadata.items() if key.startswith("tokenizer.ggml.")}
    if tokenizer.get("tokenizer.ggml.pre") == "gemma4":
        # Ollama labels it "llama", which llama.cpp would split by SentencePiece's rules, into more tokens.
        tokenizer["tokenizer.ggml.model"] = "gemma4"
    name = hashlib.sha256(json.dumps(tokenizer, sort_keys=True).encode()).hexdigest()[:16]
    target = places.models_folder() / "vocabularies" / f"{name}.gguf"
    if not target.is_file():
        with store.making(target, report):
            _write_vocabulary(tokenizer, target.with_suffix(".part"))
            target.with_suffix(".part").replace(target)
    return target


def _write_vocabulary(tokenizer: Json, file: Path) -> None:
    import gguf

    writer = gguf.GGUFWriter(file, "llama")
    for key, value in tokenizer.items():
        if isinstance(value, list):
            writer.add_array(key, [float(score) for score in value] if key.endswith("scores") else value)
        elif isinstance(value, bool):
            writer.add_bool(key, value)
        elif isinstance(value, str):
            writer.add_string(key, value)
        elif isinstance(value, int) and 0 <= value < 1 << 32:
            writer.add_uint32(key, value)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()
