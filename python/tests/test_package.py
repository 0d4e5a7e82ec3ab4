import json
import subprocess
import sys
import sysconfig
from pathlib import Path


def run(*arguments, **settings):
    return subprocess.run(arguments, capture_output=True, text=True, check=False, **settings)


def test_the_installed_command_keeps_its_output_and_exit_status():
    command = Path(sysconfig.get_path("scripts"), "plyground")
    assert json.loads(run(command, "perft", "--game", "othello", "--depth", "5", "--json").stdout)["nodes"] == 1396
    assert run(command, "perft", "--game", "chess", "--depth", "1").returncode == 2


def test_the_stubs_agree_with_the_native_module(tmp_path):
    (tmp_path / "mypy.ini").write_text("[mypy]\nignore_errors = True\n")
    done = run(
        sys.executable, "-m", "mypy.stubtest", "--mypy-config-file", "mypy.ini", "plyground._native", cwd=tmp_path
    )
    assert done.returncode == 0, done.stdout
