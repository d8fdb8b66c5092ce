"""The executor for this machine: a worker process per core, replaced if it dies."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from queue import Empty, SimpleQueue

import psutil

from compatctl.run.job import Job, Ledger

STOP_GRACE_S = 2.0
MOST_IDLE_DEATHS = 3
SILENCE_MARGIN_S = 180


class WorkerBug(Exception):
    """A worker raised an error that no trial could take the blame for."""


class _Worker:
    def __init__(self, job: bytes, scratch: str, inbox: "SimpleQueue[tuple[_Worker, bytes]]") -> None:
        self.groups: set[str] = set()
        self.has_recorded = False
        self.last_heard = time.monotonic()
        self.process = subprocess.Popen(
            # -P keeps the user's folder off the import path.
            [sys.executable, "-P", "-m", "compatctl.run.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"TMPDIR": scratch},
            start_new_session=True,  # Ctrl-C is for the run to handle.
        )
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self.send(job)
        threading.Thread(target=self._write, daemon=True).start()
        self.reader = threading.Thread(target=self._read, args=(inbox,), daemon=True)
        self.reader.start()

    def send(self, line: bytes) -> None:
        self._outbox.put(line + b"\n")

    def ask_to_stop(self) -> None:
        self._outbox.put(None)

    def descendants(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            if self.process.poll() is None:
                return psutil.Process(self.process.pid).children(recursive=True)
        return []

    def _write(self) -> None:
        assert self.process.stdin
        with suppress(OSError), self.process.stdin as pipe:
            while (line := self._outbox.get()) is not None:
                pipe.write(line)
                pipe.flush()

    def _read(self, inbox: "SimpleQueue[tuple[_Worker, bytes]]") -> None:
        assert self.process.stdout
        with self.process.stdout as pipe:
            for line in pipe:
                if line.endswith(b"\n"):
                    inbox.put((self, line))
        inbox.put((self, b"exit \n"))


class LocalExecutor:
    def __init__(self, workers: int) -> None:
        self.workers = workers

    def execute(self, job: Job, ledger: Ledger) -> None:
        inbox: SimpleQueue[tuple[_Worker, bytes]] = SimpleQueue()
        alive: list[_Worker] = []
        with tempfile.TemporaryDirectory(prefix="compatctl-", ignore_cleanup_errors=True) as scratch:
            try:
                self._supervise(job, ledger, scratch, inbox, alive)
            finally:
                _stop(alive)
                _save_last_records(inbox, ledger)

    def _supervise(
        self, job: Job, ledger: Ledger, scratch: str, inbox: "SimpleQueue[tuple[_Worker, bytes]]", alive: list[_Worker]
    ) -> None:
        longest_silence_s = 3 * job.plan.selection.trial_timeout_s + SILENCE_MARGIN_S
        message, idle_deaths = job.model_dump_json().encode(), 0
        while alive or ledger.waiting:
            if len(alive) < min(self.workers, len(alive) + ledger.waiting):
                alive.append(_Worker(message, scratch, inbox))
                if len(alive) < min(self.workers, ledger.waiting):
                    continue
            for silent in [worker for worker in alive if time.monotonic() - worker.last_heard > longest_silence_s]:
                _kill([*silent.descendants()], [silent])
            try:
                worker, line = inbox.get(timeout=1)
            except Empty:
                continue
            worker.last_heard = time.monotonic()
            if not line.startswith(b"exit"):
                _handle(worker, line, ledger)
                continue
            alive.remove(worker)
            worker.ask_to_stop()
            code = worker.process.wait()
            for group in sorted(worker.groups):
                ledger.give_back(group)
            idle_deaths = 0 if worker.has_recorded or code == 0 else idle_deaths + 1
            if idle_deaths >= MOST_IDLE_DEATHS * self.workers:
                raise WorkerBug(f"Workers keep ending before their first trial, the last with status {code}.")


def _handle(worker: _Worker, line: bytes, ledger: Ledger) -> None:
    word, _, payload = line.partition(b" ")
    if word == b"take":
        assignment = ledger.take()
        if assignment:
            worker.groups.add(assignment.group)
        worker.send(assignment.model_dump_json().encode() if assignment else b"")
    elif word == b"record":
        worker.has_recorded = True
        ledger.record(payload)
    elif word == b"finish":
        worker.groups.discard(group := payload.decode().strip())
        ledger.finish(group)
    else:
        raise WorkerBug(json.loads(payload))


def _stop(workers: list[_Worker]) -> None:
    descendants = [process for worker in workers for process in worker.descendants()]
    for worker in workers:
        worker.ask_to_stop()
    deadline = time.monotonic() + STOP_GRACE_S
    for worker in workers:
        with suppress(subprocess.TimeoutExpired):
            worker.process.wait(max(0, deadline - time.monotonic()))
    _kill(descendants + [process for worker in workers for process in worker.descendants()], workers)
    for worker in workers:
        worker.reader.join(0.5)


def _kill(descendants: list[psutil.Process], workers: list[_Worker]) -> None:
    for worker in workers:
        worker.process.kill()
        worker.process.wait()
    for process in descendants:
        with suppress(psutil.Error):
            process.kill()


def _save_last_records(inbox: "SimpleQueue[tuple[_Worker, bytes]]", ledger: Ledger) -> None:
    with suppress(Empty):
        while True:
            word, _, payload = inbox.get_nowait()[1].partition(b" ")
            if word == b"record":
                ledger.record(payload)
