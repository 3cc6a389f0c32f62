import os
import random
import shutil
import socket
import socketserver
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from tests.models.parts import serving
from tinytalk.models.backend import ModelError
from tinytalk.models.download import hub as hub_module
from tinytalk.models.download.hub import Refused, download
from tinytalk.models.store import place_of
from tinytalk.progress import Notice, ignore

CONTENT = random.Random(0).randbytes(300_000)


@pytest.fixture(autouse=True)
def stocked(hub, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    monkeypatch.delenv("HF_TOKEN_PATH", raising=False)
    monkeypatch.delenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", raising=False)
    monkeypatch.setattr(hub_module, "_stale_tokens", set())
    hub.add("owner/repo", {"m.gguf": CONTENT})


def get(report=ignore):
    return download("owner/repo", "m.gguf", report)


def half(content):
    return content[: len(content) // 2]


def test_a_download_reports_its_size_and_is_never_asked_for_again(hub):
    steps = []
    assert get(steps.append).read_bytes() == CONTENT
    assert (steps[-1].done, steps[-1].total, steps[-1].unit) == (len(CONTENT), len(CONTENT), "bytes")
    requests = hub.requests
    get()
    assert hub.requests == requests


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_refusal_is_not_tried_again(hub, status):
    hub.refusal = status
    with pytest.raises(Refused, match=str(status)):
        download("owner/other", "m.gguf", ignore)
    assert hub.requests == 1


def test_server_errors_are_retried(hub):
    hub.mishaps = [503, 429]
    assert get().read_bytes() == CONTENT


def test_a_lasting_server_error_is_reported_and_is_no_refusal(hub):
    hub.mishaps = [500] * 9
    with pytest.raises(ModelError, match="HTTP 500") as caught:
        get()
    assert not isinstance(caught.value, Refused)


def test_a_time_out_is_retried(hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1")
    hub.mishaps = [lambda _: time.sleep(3) or b""]
    assert get().read_bytes() == CONTENT
    assert len(hub.downloads) > 1


def test_a_connection_that_keeps_dropping_resumes_for_as_long_as_it_gains(hub):
    hub.mishaps = [half] * 4
    assert get().read_bytes() == CONTENT
    assert hub.downloads == [0, 150_000, 225_000, 262_500, 281_250]


def interrupt_a_download():
    def press_ctrl_c(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        get(press_ctrl_c)
    assert not place_of("owner/repo", "m.gguf").exists()


@pytest.mark.parametrize("ranges", [True, False])
def test_an_interrupted_download_leaves_no_half_file_and_goes_on(hub, ranges):
    hub.ranges = ranges
    interrupt_a_download()
    assert get().read_bytes() == CONTENT
    assert (hub.downloads[-1] > 0) == ranges


def test_the_start_of_an_old_version_is_not_joined_to_a_new_one(hub):
    interrupt_a_download()
    hub.add("owner/repo", {"m.gguf": CONTENT[::-1]})
    assert get().read_bytes() == CONTENT[::-1]
    assert not list(get().parent.glob("*.part"))


def test_a_damaged_download_is_thrown_away(hub):
    hub.mishaps = [lambda content: content[::-1]]
    with pytest.raises(ModelError, match="damaged"):
        get()
    assert get().read_bytes() == CONTENT


def test_two_processes_share_one_download(hub):
    hub.mishaps = [lambda content: time.sleep(1) or content]
    program = "from tinytalk.models.download.hub import download; download('owner/repo', 'm.gguf', lambda _: None)"
    children = [subprocess.Popen([sys.executable, "-c", program]) for _ in range(2)]
    assert [child.wait() for child in children] == [0, 0]
    assert hub.downloads == [0]
    assert get().read_bytes() == CONTENT


def test_no_network_gets_one_message(monkeypatch):
    with serving(ignore) as gone:
        monkeypatch.setenv("HF_ENDPOINT", gone)
    with pytest.raises(ModelError, match="Check the network"):
        get()


def test_a_full_disk_is_found_before_the_download(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(ModelError, match="Free some space"):
        get()
    assert not hub.downloads


def test_a_models_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "models").write_text("a file")
    with pytest.raises(ModelError, match="TINYTALK_MODELS_DIR"):
        get()


@pytest.mark.parametrize("file", ["../../m.gguf", "/m.gguf", "a\\..\\m.gguf", "m.gguf?x", "C:m.gguf"])
def test_a_name_cannot_lead_out_of_the_models_folder(file):
    with pytest.raises(ModelError, match="not the name of a file"):
        download("owner/repo", file, ignore)


@pytest.fixture
def front(hub, monkeypatch):
    """Puts a function before the hub. It answers a request itself by returning a status and headers."""
    rule = SimpleNamespace(answer=lambda _: None)

    def answer(request):
        found = rule.answer(request)
        return request.begin(found[0], content_length=0, **found[1]) if found else hub(request)

    with serving(answer) as url:
        monkeypatch.setenv("HF_ENDPOINT", url)
        yield rule


@pytest.mark.parametrize("token", ["hf_stale", "hf_pasted\u200b"])
def test_a_stale_token_does_not_keep_a_public_file_away(front, monkeypatch, token):
    monkeypatch.setenv("HF_TOKEN", token)
    front.answer = lambda request: (401, {}) if "Authorization" in request.headers else None
    told = []
    assert get(told.append).read_bytes() == CONTENT
    [notice] = [one.text for one in told if isinstance(one, Notice)]
    assert "HF_TOKEN" in notice and token not in notice


def test_the_token_of_a_login_opens_a_gated_file(front, tmp_path):
    front.answer = lambda request: None if request.headers["Authorization"] == "Bearer hf_good" else (401, {})
    with pytest.raises(Refused, match="hf auth login"):
        get()
    (tmp_path / "hf").mkdir()
    (tmp_path / "hf" / "token").write_text("hf_good\n")
    assert get().read_bytes() == CONTENT


def test_a_blocked_download_host_is_no_refusal_and_gets_no_token(front, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_good")
    tokens = []
    with serving(lambda r: tokens.append(r.headers["Authorization"]) or r.begin(403, content_length=0)) as blocked:
        front.answer = lambda _: (302, {"location": f"{blocked}/file"})
        with pytest.raises(ModelError, match=r"download host 127\.0\.0\.1") as caught:
            get()
    assert not isinstance(caught.value, Refused)
    assert tokens == [None]


@pytest.mark.parametrize("as_date", [False, True])
def test_the_wait_that_the_hub_asks_for_is_kept(front, monkeypatch, as_date):
    waits = []
    monkeypatch.setattr(hub_module.time, "sleep", waits.append)
    wait = formatdate(time.time() + 60, usegmt=True) if as_date else 60
    front.answer = lambda _: None if waits else (429, {"retry_after": wait})
    assert get().read_bytes() == CONTENT
    assert len(waits) == 1 and 30 < waits[0] <= 60


def test_a_very_long_wait_is_told_instead(front):
    front.answer = lambda _: (429, {"retry_after": 3600})
    with pytest.raises(ModelError, match="try again in 3,600 s"):
        get()


@pytest.fixture
def proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return monkeypatch.setenv


@contextmanager
def socks_proxy(used):
    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(16)
            self.request.sendall(b"\5\0")
            used.append(port := int.from_bytes(self.request.recv(64)[-2:]))
            self.request.sendall(b"\5\0\0\1" + bytes(6))
            with socket.create_connection(("127.0.0.1", port)) as onward:
                onward.sendall(self.request.recv(65536))
                while chunk := onward.recv(65536):
                    self.request.sendall(chunk)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server.server_address[1]
        server.shutdown()


@pytest.mark.parametrize("scheme", ["socks", "socks5", "socks5h"])
def test_a_socks_proxy_carries_the_download(proxies, scheme):
    used = []
    with socks_proxy(used) as port:
        proxies("ALL_PROXY", f"{scheme}://127.0.0.1:{port}")
        proxies("NO_PROXY", "fd00::/8,::1,10.0.0.0/8")
        assert get().read_bytes() == CONTENT
    assert used


def test_a_proxy_that_does_not_apply_does_no_harm(proxies):
    proxies("ALL_PROXY", "nonsense://[")
    proxies("NO_PROXY", "fd00::/8, 127.0.0.1")
    assert get().read_bytes() == CONTENT


@pytest.mark.parametrize("address", ["socks://sam:secret@{}", "socks4://sam:secret@{}", "{}", "http://{}:x"])
def test_a_proxy_that_fails_is_named_without_its_password(proxies, address):
    with serving(ignore) as gone:
        proxies("ALL_PROXY", address.format(gone.removeprefix("http://")))
    with pytest.raises(ModelError, match="ALL_PROXY") as caught:
        get()
    assert "secret" not in str(caught.value)
