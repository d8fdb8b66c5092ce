import shutil
import tempfile
from pathlib import Path

import pytest

from tests.engine.support import FAILING, PASSING, SELECTION, make_subject
from tests.support import run
from tools import kill_and_resume


@pytest.fixture(scope="session")
def flags(tmp_path_factory):
    return ("--subject", make_subject(tmp_path_factory.mktemp("subject")), *SELECTION)


@pytest.fixture(scope="session")
def undisturbed(flags, tmp_path_factory):
    ran = run(tmp_path_factory.mktemp("undisturbed") / "run", *flags)
    assert {name: cell["verdict"] for name, cell in ran.cells.items()} == {FAILING: "fail", PASSING: "pass"}, ran.output
    assert ran.code == 1
    return ran


@pytest.fixture
def temporary():
    """A TMPDIR in which nothing may be left."""
    folder = Path(tempfile.mkdtemp(prefix="tmp-of-a-run-"))
    yield folder
    left = kill_and_resume.leftovers(folder)
    shutil.rmtree(folder)
    assert left == []


@pytest.fixture
def start(temporary):
    started = []

    def start(out, *flags):
        started.append(kill_and_resume.start(flags, out, temporary))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
