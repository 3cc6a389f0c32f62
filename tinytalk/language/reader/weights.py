"""The reader's six networks, as one file."""

from dataclasses import dataclass, fields
from pathlib import Path

from safetensors.numpy import load_file, save

from tinytalk.language.reader.network import Network

SHIPPED = Path(__file__).with_name("weights.safetensors")
"""Fitted to the second step's model by scripts/train_reader.py."""


@dataclass(frozen=True)
class ReaderWeights:
    cuts: Network
    """Whether a clause begins where nothing marks it, from words alone."""
    joints: Network
    """Whether one begins at a comma or a joining word."""
    kinds: Network
    leans: Network
    names: Network
    pairs: Network

    def to_bytes(self, text_digest: str) -> bytes:
        parts = (getattr(self, part.name).tensors(part.name) for part in fields(self))
        return save({name: tensor for part in parts for name, tensor in part.items()}, {"text": text_digest})

    @classmethod
    def read(cls, file: Path) -> "ReaderWeights":
        tensors = load_file(file)
        return cls(*(Network.from_tensors(tensors, part.name) for part in fields(cls)))
