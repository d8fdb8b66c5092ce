"""A real Dask scheduler and its workers, on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import compatctl
from tests.engine.support import PATIENCE_S, await_trials, descendants, log_of
from tests.support import run, write_files
from tools.kill_and_resume import attempts, disagreements, leftovers, until

DASK = [sys.executable, "-P", "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder, temporary):
        self.folder, self.temporary, self.processes = folder, temporary, []
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        assert until(lambda: file.exists() and file.read_text().strip().endswith("}"), PATIENCE_S)
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, **variables):
        """With a cache of its own, which holds no build."""
        name = f"worker-{len(self.processes)}"
        words = (self.address, "--no-nanny", "--nthreads", "1", "--local-directory", self.folder / name)
        own = {"COMPATCTL_CACHE": str(self.folder / name / "cache"), "TMPDIR": str(self.temporary)}
        worker = self._start("worker", *words, **own | variables)
        assert until(lambda: "Registered to" in worker.log.read_text(), PATIENCE_S)
        return worker

    def _start(self, *words, **variables):
        log = self.folder / f"dask-{len(self.processes)}.log"
        with log.open("w") as file:
            process = subprocess.Popen([*DASK, *words, *LOOPBACK], env=os.environ | variables, stderr=file)
        process.log = log
        self.processes.append(process)
        return process

    def stop(self):
        for process in reversed(self.processes):
            process.kill()
            process.wait()


@pytest.fixture
def cluster(tmp_path, tmp_path_factory):
    cluster = Cluster(tmp_path, tmp_path_factory.mktemp("w"))
    yield cluster
    cluster.stop()
    shutil.rmtree(cluster.temporary / "dask-scratch-space", ignore_errors=True)
    assert leftovers(cluster.temporary) == []


def has_guests(cluster, worker):
    return descendants(worker, "compatctl.engine") or list(cluster.temporary.glob("compatctl-*"))


def test_two_workers_give_the_same_cells_when_one_is_killed_and_one_joins(cluster, flags, undisturbed, start, tmp_path):
    doomed = cluster.add_worker()
    await_trials(process := start(out := tmp_path / "run", *flags, "--cluster", cluster.address), out, 1)
    # Held still, so that the run cannot end before the second worker is there.
    [held] = descendants(doomed, "compatctl.engine.worker")
    held.suspend()
    late = cluster.add_worker()
    before = attempts(out).total()
    await_trials(process, out, before + 2)
    held.resume()
    doomed.kill()
    assert process.wait(PATIENCE_S) == 1, log_of(out)
    assert disagreements(undisturbed.folder, out) == []
    assert (log_of(out).count("Sent the builds to"), log_of(out).count("Lost the Dask worker")) == (2, 1), log_of(out)
    assert "Traceback" not in log_of(out)
    assert until(lambda: not has_guests(cluster, late), PATIENCE_S)


@pytest.mark.slow
def test_nothing_is_left_on_a_worker_when_the_run_is_stopped_or_dies(cluster, flags, start, tmp_path):
    worker, out = cluster.add_worker(), tmp_path / "run"
    for end, code in (("terminate", 143), ("kill", -9)):
        before = attempts(out).total()
        await_trials(process := start(out, *flags, "--resume", "--cluster", cluster.address), out, before + 1)
        assert has_guests(cluster, worker)
        getattr(process, end)()
        assert process.wait(PATIENCE_S) == code
        assert until(lambda: not has_guests(cluster, worker), PATIENCE_S)


@pytest.mark.slow
def test_a_cluster_that_cannot_run_the_plan_is_a_clear_error(cluster, flags, tmp_path):
    def refused(cause, address=cluster.address, *words, **options):
        ran = run(tmp_path / "run", *flags, "--cluster", address, *words, **options)
        assert (ran.code, cause in " ".join(ran.output.split())) == (2, True), ran.output
        assert not (tmp_path / "run").exists()

    refused("it has no workers")
    refused("--workers is for this machine", cluster.address, "--workers", 2)
    without_dask = write_files(tmp_path / "bare", {"distributed.py": "raise ImportError"})
    refused("compatctl[cluster]", env={"PYTHONPATH": str(without_dask)})
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        refused("no Dask scheduler answers", f"tcp://127.0.0.1:{closed.getsockname()[1]}")

    older = shutil.copytree(Path(compatctl.__file__).parent, tmp_path / "older/compatctl")
    (older / "version.py").write_text('__version__ = "0.0.0"\n')
    for cause, variables in {
        "It has compatctl 0.0.0": {"PYTHONPATH": str(older.parent)},
        "COMPATCTL_CHROMIUM names": {"COMPATCTL_CHROMIUM": str(tmp_path / "none")},
    }.items():
        worker = cluster.add_worker(**variables)
        refused(cause)
        worker.kill()
        worker.wait()
