"""Starts and stops worker processes, and carries their lines."""

import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

import psutil

from compatctl.engine.messages import Job
from compatctl.engine.session_folder import environment_in

STOP_GRACE_S = 1.5


class WorkerProcess:
    def __init__(self, job: Job, scratch: Path, on_line: Callable[[bytes], None]) -> None:
        """The last line that `on_line` gets is `exit` with the status."""
        self._process = subprocess.Popen(
            # -P keeps the user's folder off the import path.
            [sys.executable, "-P", "-m", "compatctl.engine.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment_in(scratch),
            start_new_session=True,  # Ctrl-C is for the run to handle.
        )
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self.send(job.model_dump_json().encode())
        threading.Thread(target=self._write, daemon=True).start()
        self._reader = threading.Thread(target=self._read, args=(on_line,), daemon=True)
        self._reader.start()

    def send(self, line: bytes) -> None:
        self._outbox.put(line + b"\n")

    def ask_to_stop(self) -> None:
        self._outbox.put(None)

    def wait(self, timeout_s: float) -> None:
        self._reader.join(max(0, timeout_s))

    def kill(self) -> None:
        descendants = []
        with suppress(psutil.Error):
            if self._process.poll() is None:
                descendants = psutil.Process(self._process.pid).children(recursive=True)
        self._process.kill()
        for process in descendants:
            with suppress(psutil.Error):
                process.kill()

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            while (line := self._outbox.get()) is not None:
                pipe.write(line)
                pipe.flush()

    def _read(self, on_line: Callable[[bytes], None]) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            for line in pipe:
                if line.endswith(b"\n"):
                    on_line(line)
        self.ask_to_stop()
        on_line(f"exit status {self._process.wait()}\n".encode())


def stop_all(workers: Sequence[WorkerProcess]) -> None:
    for worker in workers:
        worker.ask_to_stop()
    deadline = time.monotonic() + STOP_GRACE_S
    for worker in workers:
        worker.wait(deadline - time.monotonic())
    for worker in workers:
        worker.kill()
    for worker in workers:
        worker.wait(0.5)
