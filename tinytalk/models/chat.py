"""From what follows `--model` to a model that is ready to chat."""

from tinytalk.models import catalogue, stand_ins
from tinytalk.models.backend import ChatModel
from tinytalk.models.llama import machine
from tinytalk.progress import Report, Step, ignore


def open_model(
    spec: str | None,
    *,
    window: int | None = None,
    threads: int | None = None,
    slots: int = 1,
    think: bool = False,
    report: Report = ignore,
) -> ChatModel:
    """Fetches the model if need be, and blocks until it is loaded. `slots` is a wish: `info.slots` is what was had."""
    spec = (spec or "").strip() or catalogue.DEFAULT
    if catalogue.is_server(spec):
        from tinytalk.models.servers.connect import connect

        report(Step(f"Connecting to {catalogue.display_name(spec)}"))
        return connect(spec, window, slots, think, report)

    from tinytalk.models.download.fetch import get_model
    from tinytalk.models.llama.embedded import Embedded
    from tinytalk.models.llama.worker_client import Load

    path = get_model(spec, report)
    name = catalogue.display_name(spec)
    stand_in = stand_ins.recorded(stand_ins.Job.CHAT) if catalogue.is_default(spec) else None
    report(Step(f"Loading {name}"))
    load = Load(
        path=str(path),
        window=window,
        slots=slots,
        threads=machine.threads(threads),
        sampling=catalogue.sampling_of(path),
    )
    return Embedded(name, load, think=think, substitution=str(stand_in) if stand_in else None, report=report)
