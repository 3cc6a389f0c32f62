"""scripts/setup with the real uv, on a tiny project whose packages come from indexes on loopback."""

import io
import os
import shutil
import socket
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from tests.models.parts import serving

ROOT = Path(__file__).parents[2]
UV = shutil.which("uv") or shutil.which("uv", path=ROOT / ".uv" / "bin")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not UV, reason="uv is missing; scripts/setup fetches it")]

WORKS = "import helper\ndef llama_backend_init(): pass\ndef llama_print_system_info(): pass\n"
WRONG_LIBRARY = "raise OSError('libc.musl-x86_64.so.1: cannot open shared object file')"
WRONG_PROCESSOR = "import os, signal\ndef llama_backend_init(): os.kill(os.getpid(), signal.SIGILL)\n"
BUILD_SYSTEM = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """import shutil
def build_wheel(folder, *_, **__):
    shutil.copy({0!r}, folder)
    return {0!r}
build_editable = build_wheel
"""
NEEDS = ("llama-cpp-python>=0.3", "native")


def metadata(name, version, needs):
    lines = ["Metadata-Version: 2.2", f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {n}" for n in needs)]
    return "\n".join(lines) + "\n"


def wheel(name, version, module, source="", needs=(), tag="py3-none-any"):
    content, info = io.BytesIO(), f"{name}-{version}.dist-info"
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(f"{module}.py", source)
        archive.writestr(f"{info}/METADATA", metadata(name, version, needs))
        archive.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
        archive.writestr(f"{info}/RECORD", "".join(f"{file},,\n" for file in (*archive.namelist(), f"{info}/RECORD")))
    return {f"{name}-{version}-{tag}.whl": content.getvalue()}


def source_release(name, version, module, source="", needs=()):
    built = wheel(name, version, module, source, needs)
    texts = {
        "pyproject.toml": BUILD_SYSTEM,
        "backend.py": BACKEND.format(*built),
        "PKG-INFO": metadata(name, version, needs),
    }
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for file, data in (built | {file: text.encode() for file, text in texts.items()}).items():
            entry = tarfile.TarInfo(f"{name}-{version}/{file}")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return {f"{name}-{version}.tar.gz": content.getvalue()}


def binding(source, made_by, version="0.3"):
    make = wheel if made_by == "makers" else source_release
    return make("llama_cpp_python", version, "llama_cpp", f"MADE_BY = {made_by!r}\n{source}", ["helper"])


def index_of(files):
    def answer(request):
        name = request.path.strip("/")
        links = [f'<a href="/{file}">{file}</a>' for file in files if file.startswith(f"{name.replace('-', '_')}-")]
        content = files.get(name) or "".join(links).encode()
        request.begin(200 if content else 404, content_length=len(content), content_type="text/html")
        if request.command == "GET":
            request.wfile.write(content)

    return serving(answer)


class Checkout:
    def __init__(self, folder):
        self.root, self.prebuilt = folder / "a checkout", binding(WORKS, "makers")
        self.packages = binding(WORKS, "compiler") | wheel("helper", "1", "helper") | wheel("native", "1", "native")
        (self.root / "scripts").mkdir(parents=True)
        shutil.copy(ROOT / "scripts" / "setup", self.root / "scripts")
        [(name, content)] = wheel("app", "1", "app", needs=NEEDS).items()
        (self.root / name).write_bytes(content)
        (self.root / "backend.py").write_text(BACKEND.format(name))
        needs = "".join(f'    "{need}",\n' for need in NEEDS)
        project = f'[project]\nname = "app"\nversion = "1"\ndependencies = [\n{needs}]\n'
        (self.root / "pyproject.toml").write_text(f'{BUILD_SYSTEM}{project}[dependency-groups]\ndev = ["helper"]\n')
        tools = folder / "bin"
        tools.mkdir()
        for name, target in {
            "uv": UV,
            "python3": os.path.realpath(sys.executable),
            "c++": shutil.which("true"),
        }.items():
            (tools / name).symlink_to(target)
        self.env = {"PATH": f"{tools}:{os.environ['PATH']}", "HOME": str(folder)}
        self.env |= {"UV_NO_CONFIG": "1", "UV_PYTHON_DOWNLOADS": "never"}

    def set_up(self, *words, **env):
        with index_of(self.packages) as packages, index_of(self.prebuilt) as prebuilt:
            env = self.env | {"UV_DEFAULT_INDEX": packages, "TINYTALK_WHEELS": prebuilt} | env
            return subprocess.run([self.root / "scripts" / "setup", *words], env=env, capture_output=True, text=True)

    def value(self, module, name):
        program = f"import app, {module}; print({module}.{name})"
        return subprocess.check_output([self.root / ".venv/bin/python", "-Ic", program], text=True).strip()

    def made_by(self, *words, **env):
        done = self.set_up(*words, **env)
        assert done.returncode == 0, done.stderr
        self.told = done.stderr
        return self.value("llama_cpp", "MADE_BY")


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def test_the_prebuilt_wheel_is_taken_even_when_a_newer_source_exists(checkout):
    checkout.packages |= binding(WORKS, "compiler", "0.4")
    assert checkout.made_by("dev") == "makers"
    assert "from source" not in checkout.told
    assert checkout.set_up().stderr == ""


@pytest.mark.parametrize("source", [WRONG_LIBRARY, WRONG_PROCESSOR])
def test_a_wheel_that_does_not_load_gives_way_to_the_compile(checkout, source):
    checkout.prebuilt = binding(source, "makers")
    assert checkout.made_by() == "compiler"
    assert "does not load" in checkout.told


def test_a_wheel_that_is_too_old_is_not_taken(checkout):
    checkout.prebuilt = binding(WORKS, "makers", "0.2")
    assert checkout.made_by() == "compiler"


@pytest.mark.parametrize("listening", [False, True], ids=["closed", "silent"])
def test_an_index_that_cannot_be_reached_is_given_up(checkout, listening):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listening:
            port.listen()
        assert checkout.made_by(TINYTALK_WHEELS=f"http://127.0.0.1:{port.getsockname()[1]}") == "compiler"
    assert "None could be fetched" in checkout.told


def test_linux_on_arm_compiles_without_asking_for_the_makers_wheel(checkout, tmp_path):
    (uname := tmp_path / "bin" / "uname").write_text("#!/bin/sh\necho Linux aarch64\n")
    uname.chmod(0o755)
    # Were the wheel looked for after all, the proxy would keep the request on loopback.
    with index_of({}) as nowhere:
        assert checkout.made_by(TINYTALK_WHEELS="", HTTPS_PROXY=nowhere) == "compiler"
    assert "Looking for a prebuilt" not in checkout.told


@pytest.mark.parametrize("wish", [{"TINYTALK_WHEELS": "none"}, {"CMAKE_ARGS": "-DGGML_CUDA=on"}])
def test_a_compile_can_be_asked_for_and_is_kept_through_an_update(checkout, wish):
    assert checkout.made_by(**wish) == "compiler"
    with (checkout.root / "pyproject.toml").open("a") as project:
        project.write("# Changed.\n")
    assert checkout.made_by() == "compiler"
    assert "from source" not in checkout.told


def test_an_older_release_with_a_wheel_is_taken_over_one_without(checkout):
    checkout.packages |= source_release("native", "2", "native", "VERSION = 2") | wheel(
        "native", "1", "native", "VERSION = 1"
    )
    checkout.made_by()
    assert checkout.value("native", "VERSION") == "1"


def test_what_has_no_wheel_for_any_python_is_built(checkout):
    del checkout.packages["native-1-py3-none-any.whl"]
    checkout.packages |= source_release("native", "2", "native", "VERSION = 2")
    assert checkout.made_by() == "makers"
    assert checkout.value("native", "VERSION") == "2"


def test_a_python_without_the_wheels_is_passed_over(checkout):
    other = 12 if sys.version_info.minor != 12 else 13
    del checkout.packages["native-1-py3-none-any.whl"]
    checkout.packages |= wheel("native", "1", "native", tag=f"cp3{other}-none-any")
    done = checkout.set_up()
    if done.returncode:
        assert f"No environment could be made with Python 3.{other}" in done.stderr
    else:
        assert checkout.value("sys", "version_info.minor") == str(other)
