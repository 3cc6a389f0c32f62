"""Files from the Hugging Face hub. A file is in its place only when it is whole.

This speaks plain HTTP, because huggingface_hub starts an interrupted download again from nothing.
"""

from __future__ import annotations

import hashlib
import os
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tinytalk.models.backend import ModelError
from tinytalk.models.store import making, need_room, place_of
from tinytalk.progress import Notice, Report, Step

if TYPE_CHECKING:
    import httpx

_PAUSES = (0.5, 2.0, 5.0)
_LONGEST_WAIT_S = 90
_REFUSALS = (401, 403, 404)
_stale_tokens: set[str] = set()


class Refused(ModelError):
    """The hub answered, and will not give this file. Nothing else brings in a stand-in."""

    def __init__(self, repo: str, file: str, status: int) -> None:
        super().__init__(
            f"The hub refused {repo}/{file} (HTTP {status}). Check the name; "
            "a gated model also needs a valid token, in HF_TOKEN or from `hf auth login`."
        )
        self.status = status


class _Passing(Exception):
    """A failure that another try may not meet."""

    def __init__(self, cause: str, wait: int = 0) -> None:
        super().__init__(cause)
        self.wait = wait


def download(repo: str, file: str, report: Report) -> Path:
    """The local copy of a file. One that is already here costs no request."""
    target = place_of(repo, file)
    if not target.is_file():
        with making(target, report):
            if not target.is_file():
                _download_as_anyone(repo, file, target, report)
    return target


def _download_as_anyone(repo: str, file: str, target: Path, report: Report) -> None:
    """The hub refuses a stale token even for a public file, which must not pass for a refusal of the file."""
    if _is_set("HF_HUB_OFFLINE"):
        raise ModelError(f"{repo}/{file} is not on this machine, and HF_HUB_OFFLINE is set. Unset it for one run.")
    where, token = _token()
    if token and token not in _stale_tokens and token.isascii() and token.isprintable():
        try:
            return _download_with_retries(repo, file, target, token, report)
        except Refused as refusal:
            if refusal.status == 404:
                raise
    _download_with_retries(repo, file, target, None, report)
    if token and token not in _stale_tokens:
        _stale_tokens.add(token)
        report(Notice(f"The hub does not accept the token in {where}, so public files are fetched without it."))
    return None


def _token() -> tuple[str, str]:
    """Where it is kept, and what it is: as the hub's own client finds it."""
    if token := os.environ.get("HF_TOKEN", "").strip():
        return "HF_TOKEN", token
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    try:
        file = Path(os.environ.get("HF_TOKEN_PATH") or Path(home, "token")).expanduser()
        return str(file), "" if _is_set("HF_HUB_DISABLE_IMPLICIT_TOKEN") else file.read_text("utf-8-sig").strip()
    except (OSError, ValueError, RuntimeError):
        return "", ""


def _is_set(variable: str) -> bool:
    return os.environ.get(variable, "").lower() in ("1", "true", "yes", "on")


def _download_with_retries(repo: str, file: str, target: Path, token: str | None, report: Report) -> None:
    import httpx

    from tinytalk.models.download.proxies import ProxyRouting

    hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    headers = {"Accept-Encoding": "identity", "User-Agent": "tinytalk"}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    patience = os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "")
    timeout = httpx.Timeout(int(patience) if patience.isdecimal() else 30, connect=10)
    pauses, furthest = iter(_PAUSES), 0
    with httpx.Client(headers=headers, timeout=timeout, follow_redirects=True, transport=ProxyRouting()) as client:
        while True:
            try:
                return _transfer(client, f"{hub}/{repo}/resolve/main/{file}", repo, file, target, report)
            except (httpx.HTTPError, httpx.InvalidURL, _Passing) as error:
                if (have := sum(part.stat().st_size for part in _parts(target))) > furthest:
                    pauses, furthest = iter(_PAUSES), have
                asked = error.wait if isinstance(error, _Passing) else 0
                unreachable = isinstance(error, httpx.ConnectError) and not furthest
                if unreachable or asked > _LONGEST_WAIT_S or (pause := next(pauses, None)) is None:
                    cause = "it timed out" if isinstance(error, httpx.TimeoutException) else str(error).rstrip(".")
                    remedy = f"It asks you to try again in {asked:,} s" if asked else "Check the network and try again"
                    raise ModelError(
                        f"{repo}/{file} could not be fetched from {hub}: {cause}. "
                        f"{remedy}; the download goes on from where it stopped."
                    ) from None
                report(Step(f"Waiting {asked} s, as the hub asks" if asked else f"Trying {repo} again"))
                time.sleep(max(pause, asked))


def _parts(target: Path) -> list[Path]:
    return [p for p in target.parent.iterdir() if p.suffix == ".part" and p.name.startswith(f"{target.name}.")]


def _transfer(client: httpx.Client, url: str, repo: str, file: str, target: Path, report: Report) -> None:
    head = client.head(url)
    _check_status(head, repo, file)
    size = int(head.headers["content-length"]) if "content-length" in head.headers else None
    checksum = next((r.headers["x-linked-etag"] for r in (*head.history, head) if "x-linked-etag" in r.headers), "")
    checksum = checksum.strip('"')

    # Named after the version, so that the start of one version is never joined to the end of another.
    version = hashlib.sha256(f"{checksum or head.headers.get('etag')} {size}".encode()).hexdigest()[:12]
    part = target.with_name(f"{target.name}.{version}.part")
    for stale in set(_parts(target)) - {part}:
        stale.unlink()
    done = part.stat().st_size if part.exists() and size else 0
    need_room(target.parent, (size or 0) - done)

    if size is None or done < size:
        with client.stream("GET", url, headers={"Range": f"bytes={done}-"} if done else {}) as response:
            _check_status(response, repo, file)
            step = Step(f"Fetching {repo.partition('/')[2]}/{target.name}", done, size, "bytes")
            done = _write(response, part, step, report)
    if size is not None and done < size:
        raise _Passing("the download stopped short")
    if (size is not None and done > size) or (len(checksum) == 64 and _sha256(part) != checksum):
        part.unlink()
        raise ModelError(f"{repo}/{file} arrived damaged, and was thrown away. Try again.")
    part.replace(target)


def _write(response: httpx.Response, part: Path, step: Step, report: Report) -> int:
    """Returns the size of the part, which starts anew if the server has sent the file from its start."""
    shown = 0.0
    with part.open("ab" if response.status_code == 206 and step.done else "wb") as out:
        for chunk in response.iter_bytes():
            out.write(chunk)
            if time.monotonic() - shown > 0.1 or out.tell() == step.total:
                report(replace(step, done=out.tell()))
                shown = time.monotonic()
        out.flush()
        os.fsync(out.fileno())
        return out.tell()


def _sha256(file: Path) -> str:
    with file.open("rb") as source:
        return hashlib.file_digest(source, "sha256").hexdigest()


def _check_status(response: httpx.Response, repo: str, file: str) -> None:
    status, asked = response.status_code, (*response.history, response)[0].url
    if status in _REFUSALS:
        passed_on = response.url.netloc != asked.netloc or any("x-linked-etag" in r.headers for r in response.history)
        if passed_on:
            raise ModelError(
                f"The hub has {repo}/{file}, but its download host {response.url.host} answered HTTP {status}. "
                "A firewall or a proxy may be blocking that host: allow it, then try again."
            )
        raise Refused(repo, file, status)
    if not response.is_success:
        raise _Passing(f"the hub answered HTTP {status}", _seconds(response.headers.get("retry-after", "")))


def _seconds(retry_after: str) -> int:
    from email.utils import parsedate_to_datetime

    try:
        return int(
            retry_after
            if retry_after.isdecimal()
            else max(parsedate_to_datetime(retry_after).timestamp() - time.time(), 0)
        )
    except (ValueError, OverflowError):
        return 0
