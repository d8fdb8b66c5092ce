"""Each builder names the cause, leaves nothing behind, and works afterwards."""

import os
import subprocess
import sys
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.builders.support import REPOSITORY, build, make_app, wait_until

HOLD_A_WORKSPACE = """
import sys
from compatctl.builders.choose import open_builder
with open_builder(sys.argv[1], sys.argv[2] or None, print).workspace() as workspace:
    workspace.run(["sh", "-c", sys.argv[3]], on_log=lambda line: print(line, flush=True))
"""


class Sleeper:
    """A command with a child that can be told from every other process."""

    def __init__(self):
        self._seconds = str(100_000 + uuid.uuid4().int % 10**8)
        self.command = f"sleep {self._seconds} & echo started; wait"

    def is_gone(self):
        return all(process.info["cmdline"] != ["sleep", self._seconds] for process in psutil.process_iter(["cmdline"]))


@pytest.mark.parametrize(
    ("keys", "files", "failure", "causes"),
    [
        (
            {},
            {
                "package.json": {"dependencies": {"ms": "2.1.3"}},
                "package-lock.json": {"lockfileVersion": 3, "packages": {}},
            },
            "environment",
            ["`npm ci", "ms@2.1.3"],
        ),
        (
            {"build": 'echo "$PWD/src/a.js" https://registry.example/ms; exit 3'},
            {},
            "build",
            ["code 3", "./src/a.js <host>/ms"],
        ),
        ({"build": "cat name.txt >/dev/full"}, {}, "environment", ["The disk is full", "No space left"]),
        ({"build": "true", "static": "dist"}, {}, "build", ["made no dist"]),
        ({"build": "ln -s ../../outside link"}, {}, "environment", ["link is a link that leads out"]),
    ],
)
def test_a_failure_is_a_record_with_its_cause(tmp_path, builder, shared_cache, keys, files, failure, causes):
    failed = build(make_app(tmp_path / "bad", files, **keys), builder)
    assert (failed.record.failure, failed.folder) == (failure, None)
    assert [cause for cause in causes if cause not in failed.record.log] == []
    assert str(shared_cache) not in failed.record.log
    assert list((shared_cache / "scratch").iterdir()) == []


def test_a_hung_install_ends_at_its_deadline_and_the_next_build_works(tmp_path, builder):
    sleeper = Sleeper()
    record = build(make_app(tmp_path / "hung", install=sleeper.command, build_timeout_s=1), builder).record
    assert record.failure == "environment"
    assert "deadline" in record.log
    wait_until(sleeper.is_gone)
    folder = build(make_app(tmp_path / "good", build="echo made >made.txt"), builder).folder
    assert (folder / "made.txt").read_text() == "made\n"
    assert (folder / "made.txt").stat().st_uid == os.getuid()


def test_stop_ends_a_running_build_from_another_thread(tmp_path, builder):
    sleeper, started = Sleeper(), threading.Event()
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(
            build, make_app(tmp_path / "app", build=sleeper.command), builder, None, lambda _: started.set()
        )
        running.add_done_callback(lambda _: started.set())
        started.wait()
        builder.stop()
    assert running.result().record.failure == "environment"
    assert "stopped" in running.result().record.log
    wait_until(sleeper.is_gone)


@pytest.mark.parametrize("kind", ["local", "container"])
def test_nothing_outlives_a_killed_run(kind, engine):
    sleeper = Sleeper()
    image = engine.image if kind == "container" else None
    command = [sys.executable, "-c", HOLD_A_WORKSPACE, kind, image or "", sleeper.command]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        text=True,
        cwd=REPOSITORY,
        env=os.environ | {"COMPATCTL_CACHE": os.environ["COMPATCTL_CACHE"] + "-killed"},
    ) as run:
        try:
            assert "started\n" in iter(run.stdout.readline, "")
            assert len(engine.containers()) == (kind == "container")
        finally:
            run.kill()
    wait_until(lambda: sleeper.is_gone() and not engine.containers())
