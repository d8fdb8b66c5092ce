from contextlib import ExitStack
from functools import partial

import pytest

from tests.check.notes_app import Notes
from tests.check.servers import Server, serving
from tests.check.without_browser import CheckedApp
from tests.support import Ran, compatctl, write_subject

PASSES_CALLS_ON = "const native = fetch; globalThis.fetch = function fetch(...all) { return native.apply(this, all); };"
SWALLOWS_ENTER = """for (const type of ["keydown", "keypress", "keyup"])
  addEventListener(type, (e) => e.key === "Enter" && (e.preventDefault(), e.stopImmediatePropagation()), true);"""


@pytest.fixture(scope="session")
def harmless(tmp_path_factory):
    return write_subject(tmp_path_factory.mktemp("subjects") / "harmless", PASSES_CALLS_ON)


@pytest.fixture(scope="session")
def swallows_enter(tmp_path_factory):
    return write_subject(tmp_path_factory.mktemp("subjects") / "swallows-enter", SWALLOWS_ENTER)


@pytest.fixture
def notes():
    app = Notes()
    with serving(app.application()) as app.address:
        yield app


@pytest.fixture
def serve():
    with ExitStack() as running:

        def start(routes):
            server = Server(routes)
            server.address = running.enter_context(serving(server.application))
            return server

        yield start


@pytest.fixture
def checked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return partial(CheckedApp, tmp_path)


@pytest.fixture
def check(tmp_path):
    def call(target, *words, env=None):
        out = tmp_path / f"run-{len(list(tmp_path.glob('run-*')))}"
        finished = compatctl("check", target, "--out", out, "--workers", 1, *words, cwd=tmp_path, env=env)
        return Ran(out, finished.returncode, finished.stdout + finished.stderr)

    return call
