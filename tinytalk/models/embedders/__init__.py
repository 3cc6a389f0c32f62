"""The two embedders, each fetched on first use and loaded once in a process."""

from pathlib import Path
from threading import Lock

from tinytalk import places
from tinytalk.models import stand_ins
from tinytalk.models.backend import Embedder
from tinytalk.progress import Report, ignore

_loading = Lock()
_statics: dict[Path, Embedder] = {}
_encoders: dict[Path, Embedder] = {}


def load_static(report: Report = ignore) -> Embedder:
    """potion-base-8M or, where the hub refuses it, vectors distilled from MiniLM."""
    from tinytalk.models.embedders.static import Static, fetch_static

    with _loading:
        folder = fetch_static(report)
        if folder not in _statics:
            _statics[folder] = Static(folder)
        return _statics[folder]


def load_encoder(report: Report = ignore, threads: int | None = None) -> Embedder:
    """MiniLM, which reads the first 256 tokens of each text."""
    from tinytalk.models.embedders.encoder import Encoder

    with _loading:
        folder = places.models_folder()
        if folder not in _encoders:
            _encoders[folder] = Encoder(report, threads)
        return _encoders[folder]


def fetch_embedders(report: Report = ignore) -> None:
    """Put both on disk, and ask the hub again for a static model that it once refused."""
    from tinytalk.models.embedders.encoder import fetch_encoder
    from tinytalk.models.embedders.static import fetch_static

    fetch_encoder(report)
    fetch_static(report, ask_again=True)


def substitution() -> str | None:
    """Which default the static model stands in for, and why."""
    stand_in = stand_ins.recorded(stand_ins.Job.STATIC)
    return str(stand_in) if stand_in else None
