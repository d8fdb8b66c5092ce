"""What runs inside a Dask worker: it keeps a run's files and worker processes while the run keeps calling."""

import asyncio
import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from typing import Any

from compatctl import __version__
from compatctl.builders.archives import unpack
from compatctl.builders.node import host_environment
from compatctl.errors import UsageError
from compatctl.matrix.base import BrowserName
from compatctl.run.job import Job
from compatctl.run.parcel import relocated
from compatctl.run.scratch import scratch_folder
from compatctl.run.worker_process import WorkerProcess, stop_all
from compatctl.trial.browsers import browser_version, find_browser

LEASE_S = 15
LONGEST_POLL_S = 2

_stays: dict[str, "_Stay"] = {}
# A poll holds its thread, and must not keep Dask's own waiting.
_threads = ThreadPoolExecutor(1024, thread_name_prefix="compatctl")
logging.getLogger("distributed.worker").addFilter(lambda record: "'compatctl_call'" not in record.getMessage())


async def compatctl_call(method: str, stay: str, *values: Any) -> Any:
    """The one entry point. Its name and `version` stay as they are, so that unequal versions can say so."""

    def call() -> Any:
        if method == "version":
            return __version__
        if method == "lack":
            return _lack(*values)
        if method == "open":
            _stays[stay] = _Stay(stay)
            return None
        if (found := _stays.get(stay)) is None:
            raise ConnectionError(f"it heard nothing from the run for {LEASE_S} s")
        found.last_call = time.monotonic()
        return getattr(found, method)(*values)

    return await asyncio.get_running_loop().run_in_executor(_threads, call)


def _lack(browser: BrowserName, needs_node: bool) -> str | None:
    try:
        browser_version(find_browser(browser))
        if needs_node:
            host_environment()
    except UsageError as error:
        return str(error)
    return None


class _Stay:
    def __init__(self, name: str) -> None:
        self.last_call = time.monotonic()
        self._name, self._resources = name, ExitStack()
        self._scratch = self._resources.enter_context(scratch_folder())
        self._archive, self._files = self._scratch / "parcel.tar.gz", self._scratch / "parcel"
        self._workers: dict[int, tuple[WorkerProcess, SimpleQueue[bytes]]] = {}
        self._closed, self._changing = threading.Event(), threading.Lock()
        threading.Thread(target=self._expire, daemon=True).start()

    def renew(self) -> None:
        """The call itself does it."""

    def receive(self, chunk: bytes) -> None:
        with self._archive.open("ab") as file:
            file.write(chunk)

    def unpack(self) -> None:
        with self._changing:
            unpack(self._archive, self._files)
            self._archive.unlink()

    def start(self, number: int, job_text: str) -> None:
        job = Job.model_validate_json(job_text)
        job = job.model_copy(update={"materials": relocated(job.materials, self._files)})
        lines: SimpleQueue[bytes] = SimpleQueue()
        with self._changing:
            if not self._closed.is_set():
                self._workers[number] = WorkerProcess(job.model_dump_json().encode(), self._scratch, lines.put), lines

    def send(self, number: int, line: bytes) -> None:
        self._workers[number][0].send(line)

    def poll(self, number: int) -> list[bytes]:
        queue, lines = self._workers[number][1], []
        with suppress(Empty):
            lines.append(queue.get(timeout=LONGEST_POLL_S))
            while True:
                lines.append(queue.get_nowait())
        return lines

    def kill(self, number: int) -> None:
        self._workers[number][0].kill()

    def close(self) -> None:
        with self._changing:
            self._closed.set()
            _stays.pop(self._name, None)
            stop_all([worker for worker, _ in self._workers.values()])
            self._resources.close()

    def _expire(self) -> None:
        while not self._closed.wait(1):
            if time.monotonic() - self.last_call > LEASE_S:
                self.close()
