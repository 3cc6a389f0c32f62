import random
import shutil
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from tests.models.parts import serving
from tinytalk.models.backend import ModelError
from tinytalk.models.download.hub import Refused, download, place_of
from tinytalk.progress import ignore

CONTENT = random.Random(0).randbytes(300_000)


@pytest.fixture(autouse=True)
def stocked(hub):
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
    program = "from tinytalk.models.hub import download; download('owner/repo', 'm.gguf', lambda _: None)"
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
