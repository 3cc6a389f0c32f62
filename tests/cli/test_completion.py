import os
import shlex
import subprocess
import sys

import pytest
from click.testing import CliRunner

from tinytalk.cli.main import tinytalk


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_each_shell_gets_a_script_that_asks_tinytalk(shell):
    assert f"_TINYTALK_COMPLETE={shell}_complete" in CliRunner().invoke(tinytalk, ["completion", shell]).stdout


def test_an_unknown_shell_is_told_which_there_are():
    refused = CliRunner().invoke(tinytalk, ["completion", "csh"])
    assert refused.exit_code == 2 and "'bash', 'zsh', 'fish'" in refused.stderr


@pytest.mark.parametrize(("typed", "offered"), [("imp", "import"), ("ingest --verb", "--verbatim")])
def test_bash_completes_commands_and_flags_with_the_script(tmp_path, typed, offered):
    (program := tmp_path / "tinytalk").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m tinytalk "$@"\n')
    program.chmod(0o755)
    script = (
        f'eval "$(tinytalk completion bash)"; COMP_WORDS=(tinytalk {typed}); COMP_CWORD={len(typed.split())}; '
        '_tinytalk_completion tinytalk; echo "${COMPREPLY[@]}"'
    )
    path = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    assert subprocess.check_output(["bash", "-c", script], env=os.environ | path, text=True).split() == [offered]
