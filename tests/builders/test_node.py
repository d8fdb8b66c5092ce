import subprocess
import sys

import pytest

from compatctl.builders.node import bundled_node, host_environment, host_node
from compatctl.builders.registry import fetch_package
from compatctl.errors import UsageError
from tests.builders.support import REPOSITORY, write


@pytest.fixture
def old_node(tmp_path):
    folder = write(tmp_path / "bin", {"node": '#!/bin/sh\necho 20.19.0; echo "$0"'})
    (folder / "node").chmod(0o755)
    return folder


def version_of(program, env):
    return subprocess.check_output([program, "--version"], env=env, text=True).strip()


def test_an_old_node_gives_way_to_playwrights(old_node, monkeypatch):
    monkeypatch.setenv("PATH", str(old_node))
    assert host_node() == bundled_node()


def test_no_npm_at_all_gets_the_install_line(old_node, monkeypatch):
    monkeypatch.setenv("PATH", str(old_node))
    with pytest.raises(UsageError, match="Install it: "):
        host_environment()


@pytest.mark.parametrize("version", ["9.9.4", "12.2.3"])
def test_another_npm_installs_npm_11(tmp_path, local, monkeypatch, version):
    (tmp_path / "npm").symlink_to(fetch_package(f"npm@{version}", local) / "bin/npm-cli.js")
    monkeypatch.setenv("PATH", str(tmp_path))
    env = host_environment()
    assert version_of("npm", env).startswith("11.")
    assert version_of("node", env) == version_of(bundled_node(), env)
    printed = subprocess.check_output([sys.executable, "-m", "compatctl.builders.node"], text=True, cwd=REPOSITORY)
    assert env["PATH"] == f"{printed.strip()}:{tmp_path}"
