"""The models that have a name, and what the other kinds of `--model` are called on screen."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tinytalk import places
from tinytalk.models import stand_ins, store
from tinytalk.models.llama import machine

DEFAULT = "default"
_MB = 1_000_000
_GIB = 1 << 30
_CONFIGS = ("config.json", "tokenizer.json", "tokenizer_config.json")
_SMOLLM2_SAMPLING = {"temp": 0.2, "top_p": 0.9}


@dataclass(frozen=True, kw_only=True)
class Entry:
    name: str
    summary: str
    repo: str
    file: str | None = None
    """The GGUF in `repo`. Without one, the repository's checkpoint is converted here, to `quantisation`."""
    quantisation: str = ""
    checkpoint: tuple[str, ...] = (*_CONFIGS, "model.safetensors")
    sampling: Mapping[str, float]
    """What its makers advise, under llama.cpp's names."""
    size: int
    memory: float
    """GiB that a machine should have for the model, its cache, TinyTalk and the system."""

    @property
    def path(self) -> Path:
        if self.file:
            return store.place_of(self.repo, self.file)
        return places.models_folder() / f"{self.name}-{self.quantisation.lower()}.gguf"

    @property
    def fits(self) -> bool:
        return self.memory * _GIB <= machine.memory()


_DEFAULTS = (
    Entry(
        name="qwen3-4b",
        summary="Qwen3-4B-Instruct-2507 at Q4_K_M",
        repo="bartowski/Qwen_Qwen3-4B-Instruct-2507-GGUF",
        file="Qwen_Qwen3-4B-Instruct-2507-Q4_K_M.gguf",
        sampling={"temp": 0.7, "top_p": 0.8, "top_k": 20, "min_p": 0, "penalty_repeat": 1},
        size=2500 * _MB,
        memory=7,
    ),
    Entry(
        name="qwen2.5-1.5b",
        summary="Qwen2.5-1.5B-Instruct at Q4_K_M, for a small machine",
        repo="Qwen/Qwen2.5-1.5B-Instruct-GGUF",
        file="qwen2.5-1.5b-instruct-q4_k_m.gguf",
        sampling={"temp": 0.7, "top_p": 0.8, "top_k": 20, "min_p": 0, "penalty_repeat": 1.1},
        size=1120 * _MB,
        memory=3,
    ),
)
_STAND_INS = (
    Entry(
        name="smollm3-3b",
        summary="SmolLM3-3B at Q4_0, converted here from a 6.2 GB download",
        repo="HuggingFaceTB/SmolLM3-3B",
        quantisation="Q4_0",
        checkpoint=(*_CONFIGS, "chat_template.jinja", *(f"model-0000{n}-of-00002.safetensors" for n in (1, 2))),
        sampling={"temp": 0.6, "top_p": 0.95, "top_k": 50, "min_p": 0, "penalty_repeat": 1},
        size=1810 * _MB,
        memory=6,
    ),
    Entry(
        name="smollm2-1.7b",
        summary="SmolLM2-1.7B-Instruct at Q4_0, converted here from a 3.4 GB download",
        repo="HuggingFaceTB/SmolLM2-1.7B-Instruct",
        quantisation="Q4_0",
        sampling=_SMOLLM2_SAMPLING,
        size=991 * _MB,
        memory=5,
    ),
    Entry(
        name="smollm2-360m",
        summary="SmolLM2-360M-Instruct at Q8_0, converted here from a 0.7 GB download",
        repo="HuggingFaceTB/SmolLM2-360M-Instruct",
        quantisation="Q8_0",
        sampling=_SMOLLM2_SAMPLING,
        size=386 * _MB,
        memory=1.8,
    ),
    Entry(
        name="smollm2-135m",
        summary="SmolLM2-135M-Instruct at Q8_0, for tests, converted here from a 0.3 GB download",
        repo="HuggingFaceTB/SmolLM2-135M-Instruct",
        quantisation="Q8_0",
        sampling=_SMOLLM2_SAMPLING,
        size=145 * _MB,
        memory=0,
    ),
)
ENTRIES = {entry.name: entry for entry in (*_DEFAULTS, *_STAND_INS)}


@dataclass(frozen=True)
class Listing:
    name: str
    summary: str
    size: int
    fetched: bool
    fits: bool
    default: bool


def wanted_default() -> Entry:
    return next((entry for entry in _DEFAULTS if entry.fits), _DEFAULTS[-1])


def possible_stand_ins() -> list[Entry]:
    return [entry for entry in _STAND_INS if entry.fits]


def current_default() -> Entry:
    stand_in = stand_ins.recorded(stand_ins.Job.CHAT)
    return ENTRIES[stand_in.used] if stand_in and stand_in.used in ENTRIES else wanted_default()


def sampling_of(path: Path) -> dict[str, float]:
    """By the file's name, so that a catalogued model keeps its settings when it is given as a path."""
    return next((dict(entry.sampling) for entry in ENTRIES.values() if entry.path.name == path.name), {})


def list_models() -> list[Listing]:
    """The catalogue, then whatever was fetched as `hf:REPO/FILE`. Uses no network."""
    default = current_default()
    listings = [Listing(e.name, e.summary, e.size, e.path.is_file(), e.fits, e is default) for e in ENTRIES.values()]
    fetched = places.models_folder() / "hub"
    for file in sorted(set(fetched.rglob("*.gguf")) - {entry.path for entry in ENTRIES.values()}):
        name, size = f"hf:{file.relative_to(fetched).as_posix()}", file.stat().st_size
        listings.append(Listing(name, "fetched from the hub", size, True, size + 2 * _GIB <= machine.memory(), False))
    return listings


def is_default(spec: str | None) -> bool:
    return not spec or spec.strip().lower() == DEFAULT


def is_server(spec: str) -> bool:
    return spec.lower().startswith(("ollama:", "http://", "https://"))


def display_name(spec: str | None) -> str:
    """A short name for any `--model`, without fetching or loading anything."""
    if spec is None or is_default(spec):
        return current_default().name
    spec = spec.strip()
    if spec.lower().startswith("ollama:"):
        return spec
    if is_server(spec):
        address, _, model = spec.partition("://")[2].partition("#")
        return model or address.partition("/")[0].rpartition("@")[2]
    if spec.lower() in ENTRIES:
        return spec.lower()
    return Path(spec).stem if spec.lower().endswith(".gguf") else Path(spec).name
