"""What tools/install-system tells a user who is not root, on machines that small scripts stand for."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import write_programs

SCRIPT = Path(__file__).parents[2] / "tools/install-system"
MACHINE = {"bin/id": "echo 501", "bin/npm": "", "bin/git": "", "bin/apt-get": "exit 1", ".venv/bin/python": "exit 1"}
NOT_DEBIAN = {"bin/grep": "exit 1"}


@pytest.mark.parametrize(
    ("part", "machine", "said"),
    [
        (
            "browser",
            NOT_DEBIAN | {".venv/bin/playwright": "echo no route >&2; exit 1"},
            "no route\nThe download of chromium-headless-shell failed",
        ),
        ("browser", NOT_DEBIAN | {".venv/bin/playwright": ""}, "lacks system libraries"),
        (
            "base",
            {"bin/python3": f'case "$2" in *ensurepip*) exit 1;; *print*) exec {sys.executable} "$@";; esac'},
            "apt-get install -y python3.",
        ),
        ("tools", {"bin/uname": "echo Darwin"}, "Set DOCKER_HOST"),
    ],
)
def test_each_failure_has_its_own_advice(tmp_path, part, machine, said):
    write_programs(tmp_path, {name: f"#!/bin/sh\n{text}" for name, text in (MACHINE | machine).items()})
    write_programs(tmp_path, {"tools/install-system": SCRIPT.read_text()})
    environment = {"PATH": f"{tmp_path}/bin:/usr/bin:/bin"}
    ran = subprocess.run([tmp_path / "tools/install-system", part], env=environment, capture_output=True, text=True)
    assert ran.returncode == 2
    assert said in ran.stderr
