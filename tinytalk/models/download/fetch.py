"""From what follows `--model` to a GGUF on this disk."""

import re
import shutil
from difflib import get_close_matches
from pathlib import Path

from tinytalk.models import catalogue, stand_ins, store
from tinytalk.models.backend import ModelError
from tinytalk.models.catalogue import Entry
from tinytalk.models.child import start_child
from tinytalk.models.download import hub
from tinytalk.models.stand_ins import Job, StandIn
from tinytalk.progress import Report, Step, ignore

_HOST_AND_PORT = re.compile(r"(?:[\w.-]+|\[[\da-f:]+\]):\d{2,5}(?:[/#].*)?", re.I)
_NAME_AND_TAG = re.compile(r"[\w./-]{2,}:[\w.-]+")


def get_model(name: str, report: Report = ignore, *, ask_again: bool = False) -> Path:
    """Fetch a model unless it is here. `ask_again` asks the hub for a default that it once refused."""
    name = name.strip()
    if catalogue.is_default(name):
        return _get_default(report, ask_again)
    if entry := catalogue.ENTRIES.get(name.lower()):
        return _get_entry(entry, report)
    if name.lower().startswith("hf:"):
        parts = name[3:].split("/", 2)
        if len(parts) < 3 or not name.lower().endswith(".gguf"):
            raise ModelError(f"{name} names no GGUF on the hub. Write it as hf:OWNER/REPO/FILE.gguf.")
        return hub.download("/".join(parts[:2]), parts[2], report)
    if catalogue.is_server(name):
        raise ModelError(f"{name} is a server's model, so there is nothing to fetch. Use it with --model.")
    return _local_file(name)


def _local_file(name: str) -> Path:
    try:
        path = Path(name).expanduser().absolute()
        if path.is_file():
            return path
        if path.is_dir():
            raise ModelError(f"{path} is a folder. Give --model the .gguf file itself.")
    except (OSError, RuntimeError) as error:
        raise ModelError(f"The model file {name} cannot be reached: {error}. Check the path.") from None
    for shape, prefix in ((_HOST_AND_PORT, "http://"), (_NAME_AND_TAG, "ollama:")):
        if shape.fullmatch(name) and not name.lower().endswith(".gguf"):
            raise ModelError(f"There is no model called {name}. If it is on a server, write it as {prefix}{name}.")
    if name.lower().endswith(".gguf") or Path(name).name != name:
        raise ModelError(f"There is no model file at {path}. Check the path, or pick from `tinytalk models list`.")
    near = "".join(f" Did you mean {n}?" for n in get_close_matches(name.lower(), catalogue.ENTRIES, 1))
    raise ModelError(
        f"There is no model called {name}.{near} Give a name from `tinytalk models list`, a .gguf path, "
        "hf:OWNER/REPO/FILE.gguf, ollama:NAME or a server's URL."
    )


def _get_default(report: Report, ask_again: bool) -> Path:
    if stand_ins.recorded(Job.CHAT) and not ask_again:
        return _get_entry(catalogue.current_default(), report)
    wanted = catalogue.wanted_default()
    try:
        path = _get_entry(wanted, report)
    except hub.Refused as refusal:
        for entry in catalogue.possible_stand_ins():
            try:
                if not entry.path.is_file():
                    hub.download(entry.repo, entry.checkpoint[0], report)
            except hub.Refused:
                continue
            stand_ins.record(Job.CHAT, StandIn(wanted.name, entry.name, refusal.status), report)
            return _get_entry(entry, report)
        raise ModelError(
            f"The hub refused {wanted.name} (HTTP {refusal.status}) and every stand-in for it. "
            "Give --model a .gguf file or a server."
        ) from None
    stand_ins.clear(Job.CHAT)
    return path


def _get_entry(entry: Entry, report: Report) -> Path:
    if entry.file:
        return hub.download(entry.repo, entry.file, report)
    if not entry.path.is_file():
        with store.making(entry.path, report):
            if not entry.path.is_file():
                _build(entry, report)
    return entry.path


def _build(entry: Entry, report: Report) -> None:
    files = [hub.download(entry.repo, file, report) for file in entry.checkpoint]
    checkpoint = files[0].parent
    for left_over in entry.path.parent.glob(f"{entry.path.stem}.*part"):
        left_over.unlink()
    store.need_room(entry.path.parent, sum(file.stat().st_size for file in files) + entry.size)
    report(Step(f"Converting {entry.name} to GGUF"))
    with start_child("tinytalk.models.download.convert", str(checkpoint), str(entry.path), entry.quantisation) as child:
        assert child.stderr
        try:
            log = child.stderr.read().decode(errors="replace").strip().splitlines()
            child.wait()
        finally:
            child.kill()
    if not entry.path.is_file():
        raise ModelError(
            f"{entry.name} could not be converted: {log[-1] if log else 'the converter was killed'}. "
            f"Try again; if it fails the same way, delete {checkpoint} so that it is fetched afresh."
        )
    shutil.rmtree(checkpoint, ignore_errors=True)
