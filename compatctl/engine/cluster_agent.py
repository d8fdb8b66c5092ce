"""What runs inside a Dask worker: it keeps a run's files and worker processes while the run keeps calling."""

import asyncio
import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from typing import Any

from compatctl.browser.installed import browser_version, find_browser
from compatctl.builders.archives import unpack
from compatctl.builders.node import host_environment
from compatctl.engine.cluster_archive import relocated
from compatctl.engine.messages import Job
from compatctl.engine.session_folder import session_folder
from compatctl.engine.worker_process import WorkerProcess, stop_all
from compatctl.errors import UsageError
from compatctl.values import BrowserName
from compatctl.version import __version__

LEASE_S = 15
LONGEST_POLL_S = 2

_runs: dict[str, "_RemoteRun"] = {}
# A poll holds its thread, and must not keep Dask's own waiting.
_threads = ThreadPoolExecutor(1024, thread_name_prefix="compatctl")
logging.getLogger("distributed.worker").addFilter(lambda record: "'compatctl_call'" not in record.getMessage())


async def compatctl_call(method: str, run: str, *values: Any) -> Any:
    """The one entry point. Its name and `version` run as they are, so that unequal versions can say so."""

    def call() -> Any:
        if method == "version":
            return __version__
        if method == "lack":
            return _lack(*values)
        if method == "open":
            _runs[run] = _RemoteRun(run)
            return None
        if (found := _runs.get(run)) is None:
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


class _RemoteRun:
    def __init__(self, name: str) -> None:
        self.last_call = time.monotonic()
        self._name, self._resources = name, ExitStack()
        self._scratch = self._resources.enter_context(session_folder())
        self._archive, self._files = self._scratch / "files.tar.gz", self._scratch / "files"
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
                self._workers[number] = WorkerProcess(job, self._scratch, lines.put), lines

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
            _runs.pop(self._name, None)
            stop_all([worker for worker, _ in self._workers.values()])
            self._resources.close()

    def _expire(self) -> None:
        while not self._closed.wait(1):
            if time.monotonic() - self.last_call > LEASE_S:
                self.close()
