import hashlib
from dataclasses import dataclass, field

import pytest

from tests.models.parts import serving
from tinytalk.models.download import hub as hub_module
from tinytalk.models.download.fetch import get_model


@pytest.fixture(scope="session")
def gguf():
    return get_model("smollm2-135m")


@dataclass
class Hub:
    """Serves `files`, and refuses the rest. Each download first meets the next of `mishaps`, if there is one."""

    files: dict = field(default_factory=dict)
    mishaps: list = field(default_factory=list)
    downloads: list = field(default_factory=list)
    requests: int = 0
    refusal: int = 403
    ranges: bool = True

    def add(self, repo, files):
        self.files |= {f"/{repo}/resolve/main/{name}": content for name, content in files.items()}

    def __call__(self, request):
        self.requests += 1
        content = self.files.get(request.path.removeprefix("/store"))
        if content is None:
            return request.begin(self.refusal, content_length=0)
        if not request.path.startswith("/store"):
            checksum = f'"{hashlib.sha256(content).hexdigest()}"'
            return request.begin(302, location=f"/store{request.path}", x_linked_etag=checksum, content_length=0)
        if request.command == "HEAD":
            return request.begin(content_length=len(content))
        start = int(request.headers.get("Range", "bytes=0-")[6:-1]) if self.ranges else 0
        self.downloads.append(start)
        mishap = self.mishaps.pop(0) if self.mishaps else None
        if isinstance(mishap, int):
            return request.begin(mishap, content_length=0)
        request.begin(206 if start else 200, content_length=len(content) - start)
        return request.wfile.write(mishap(content[start:]) if mishap else content[start:])


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A hub on loopback, and an empty models folder."""
    hub = Hub()
    with serving(hub) as url:
        monkeypatch.setenv("HF_ENDPOINT", url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("TINYTALK_MODELS_DIR", str(tmp_path / "models"))
        monkeypatch.delenv("HF_TOKEN", raising=False)
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        monkeypatch.setattr(hub_module, "_PAUSES", (0, 0))
        yield hub
