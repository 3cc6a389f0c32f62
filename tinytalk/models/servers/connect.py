"""From `ollama:NAME` or a URL to the right kind of server."""

import os
import re
from contextlib import suppress

from tinytalk.models.backend import ChatModel, ModelError, ModelInfo
from tinytalk.models.servers import estimate
from tinytalk.models.servers.endpoint import Declined, Endpoint, Json
from tinytalk.models.servers.ollama import Ollama
from tinytalk.models.servers.openai import Compatible, LlamaServer, choose_window
from tinytalk.models.servers.served import as_count
from tinytalk.progress import Report

_ROUTE = re.compile(r"(/v1(/chat/completions)?)?/*$")


def ollama_address(written: str) -> str:
    """OLLAMA_HOST, read as Ollama reads it: the scheme, the host and the port may each be missing."""
    written = written.strip().strip("\"'")
    if "://" in written:
        return written
    address, slash, path = written.partition("/")
    if address.count(":") > 1 and not address.startswith("["):
        address = f"[{address}]"
    host, port = address.rsplit(":", 1) if re.search(r":[^\]]*$", address) else (address, "")
    return f"http://{'127.0.0.1' if host in ('', '0.0.0.0') else host}:{port or 11434}{slash}{path}"


def connect(spec: str, window: int | None, slots: int, think: bool, report: Report) -> ChatModel:
    if is_ollama := spec.lower().startswith("ollama:"):
        if not (model := spec.partition(":")[2].strip()):
            raise ModelError("ollama: needs a model's name after it, such as ollama:qwen3. `ollama list` shows them.")
        endpoint = Endpoint(ollama_address(os.environ.get("OLLAMA_HOST", "")), how_to_start="Run `ollama serve`")
    else:
        url, _, model = spec.partition("#")
        endpoint = Endpoint(_ROUTE.sub("", url, count=1))
    try:
        if is_ollama:
            return Ollama(endpoint, model, window, think, report)
        return _identify(endpoint, model, window, slots, think, report)
    except BaseException as error:
        endpoint.close()
        if isinstance(error, LookupError | TypeError | AttributeError):
            raise endpoint.strange() from None
        raise


def _optional(endpoint: Endpoint, path: str, query: dict[str, str] | None = None) -> Json:
    """A route that only some servers have. Others answer it with anything, even an error under HTTP 200."""
    try:
        return endpoint.call(path, query=query)
    except Declined:
        return {}


def _identify(
    endpoint: Endpoint, wanted: str, window: int | None, slots: int, think: bool, report: Report
) -> ChatModel:
    listed = {entry["id"]: entry for entry in _optional(endpoint, "v1/models")["data"] or ()}
    model = _choose(wanted, list(listed), endpoint.name)
    properties = _optional(endpoint, "props", {"model": model})
    is_llama_server = "default_generation_settings" in properties and "total_slots" in properties
    if is_llama_server:
        theirs = as_count(properties["default_generation_settings"].get("n_ctx"))
        slots = min(slots, as_count(properties["total_slots"]) or 1)
    elif "version" in _optional(endpoint, "api/version") and "models" in _optional(endpoint, "api/tags"):
        # Its OpenAI route cuts a long prompt, and has no option against that.
        return Ollama(endpoint, model, window, think, report)
    else:
        theirs, slots = as_count(listed[model].get("max_model_len")) or _loaded_window(endpoint, model), 1
    window, source = choose_window(window, theirs, endpoint.name, report)
    info = ModelInfo(
        name=re.split(r"[\\/]", model)[-1].removesuffix(".gguf"),
        window=window,
        window_source=source,
        counting="the server's tokenizer" if is_llama_server else estimate.COUNTING,
        slots=slots,
        remote_host=endpoint.remote_host,
        continues=is_llama_server,
        calls_tools=(properties.get("chat_template_caps") or {}).get("supports_tool_calls", True),
    )
    return (LlamaServer if is_llama_server else Compatible)(endpoint, model, info, think)


def _loaded_window(endpoint: Endpoint, model: str) -> int | None:
    """LM Studio's. A model that is not loaded yet has none: it will get far less than the most that it could take."""
    with suppress(LookupError, TypeError, AttributeError):
        for entry in _optional(endpoint, "api/v1/models")["models"]:
            loaded = entry.get("loaded_instances") or ()
            named = [one for one in loaded if one.get("id") == model] or (loaded if entry.get("key") == model else ())
            if windows := [window for one in named if (window := as_count(one["config"].get("context_length")))]:
                return min(windows)
    return None


def _choose(wanted: str, listed: list[str], server: str) -> str:
    fitting = [name for name in listed if not wanted or wanted in (name, name.removesuffix(":latest"))]
    if len(fitting) == 1:
        return fitting[0]
    if not listed:
        raise ModelError(f"The server at {server} has no model. Load one in it, and try again.")
    problem = f"has no model {wanted}" if wanted else "has several models"
    raise ModelError(f"The server at {server} {problem}. End its URL with # and one of: {', '.join(listed[:20])}.")
