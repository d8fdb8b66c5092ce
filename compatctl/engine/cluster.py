"""The machines of a Dask cluster.

Dask finds the machines and carries the messages. The trials are not Dask tasks: our own scheduler hands them out, so
that each record reaches the journal as it is made and a lost machine costs only the trials that were under way.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from compatctl.engine.cluster_archive import pack
from compatctl.engine.cluster_host import Host, RemoteWorker, describe, in_background
from compatctl.engine.messages import Job
from compatctl.errors import CutShort, UsageError
from compatctl.plan.plan import Plan

CONNECT_TIMEOUT_S = 5
FIRST_WORKER_TIMEOUT_S = 5
NEXT_WORKER_TIMEOUT_S = 60
WATCH_EVERY_S = 0.5
CLOSE_TIMEOUT_S = 3
MOST_ADMISSIONS = 3


@contextmanager
def open_cluster(address: str, say: Callable[[str], None], plan: Plan, folder: Path) -> Iterator["Cluster"]:
    """Checks that each worker can run the plan, before anything is built."""
    client = _connect(address)
    try:
        yield Cluster(client, _checked_workers(client, address, plan), plan, folder, say)
    finally:
        with suppress(Exception):
            client.close(timeout=1)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UsageError("--cluster needs Dask. Install compatctl with its extra: compatctl[cluster].") from None
    # It logs a traceback for each lost connection; we say what that means for the run.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    advice = "Start one with `dask scheduler`, and give the address that it prints, such as tcp://HOST:8786."
    if not address.strip():
        raise UsageError(f"--cluster needs a Dask scheduler's address. {advice}")
    connect: Any = Client
    try:
        return connect(address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise UsageError(f"--cluster {address}: no Dask scheduler answers ({describe(error)}). {advice}") from None


def _checked_workers(client: Any, address: str, plan: Plan) -> int:
    try:
        client.wait_for_workers(1, timeout=FIRST_WORKER_TIMEOUT_S)
    except TimeoutError:
        raise UsageError(f"--cluster {address}: it has no workers. Start some: dask worker {address}") from None
    threads: dict[str, int] = client.nthreads()
    for worker, slots in threads.items():
        with suppress(OSError):  # One that has just left is no reason to stop.
            if reason := Host(client, worker, slots).why_unfit(plan):
                raise UsageError(f"The Dask worker {worker} cannot run the trials. {reason}")
    return max(1, sum(threads.values()))


class Cluster:
    def __init__(self, client: Any, size: int, plan: Plan, scratch: Path, say: Callable[[str], None]) -> None:
        self.size, self._plan = size, plan
        self._client, self._archive, self._say = client, scratch / "files.tar.gz", say
        self._hosts: dict[str, Host] = {}
        self._admissions: Counter[str] = Counter()
        self._closed = threading.Event()
        self._last_usable = 0.0

    def start_worker(self, job: Job, running: int, on_line: Callable[[bytes], None]) -> RemoteWorker | None:
        if not self._archive.exists():  # A run has one job, so its materials are packed and shipped once.
            pack(job.materials, self._archive)
            self._last_usable = time.monotonic()
            in_background(self._watch_workers, self._plan)
        present = [host for host in self._hosts.copy().values() if not host.gone.is_set()]
        if present:
            self._last_usable = time.monotonic()
        elif time.monotonic() - self._last_usable > NEXT_WORKER_TIMEOUT_S:
            raise CutShort(f"the cluster has had no usable worker for {NEXT_WORKER_TIMEOUT_S} s")
        return next((RemoteWorker(host, job, on_line) for host in present if host.has_room), None)

    def stop_workers(self) -> None:
        if not self._closed.is_set():
            self._closed.set()
            deadline = time.monotonic() + CLOSE_TIMEOUT_S
            for thread in [in_background(host.close) for host in self._hosts.copy().values()]:
                thread.join(max(0, deadline - time.monotonic()))

    def _watch_workers(self, plan: Plan) -> None:
        while not self._closed.is_set():
            try:
                threads: dict[str, int] = self._client.nthreads()
            except Exception:  # Without its scheduler no worker can be reached.
                threads = {}
            if self._closed.is_set():
                return
            for address, host in self._hosts.copy().items():
                if address not in threads or host.gone.is_set():
                    del self._hosts[address]
                    host.lose("its Dask worker left")
                    in_background(host.close)
                    if host.is_ready:
                        self._say(f"Lost the Dask worker {address}. Its unfinished trials will run again.")
            for address in threads.keys() - self._hosts.keys():
                if self._admissions[address] < MOST_ADMISSIONS:
                    self._admissions[address] += 1
                    self._hosts[address] = Host(self._client, address, threads[address])
                    in_background(self._admit, self._hosts[address], plan)
            self._closed.wait(WATCH_EVERY_S)

    def _admit(self, host: Host, plan: Plan) -> None:
        try:
            if reason := host.why_unfit(plan):
                self._admissions[host.address] = MOST_ADMISSIONS
            else:
                host.ship(self._archive)
                self._say(f"Sent the builds to {host.address} ({self._archive.stat().st_size / 1e6:.1f} MB).")
                host.is_ready = True
        except Exception as error:
            reason = f"The builds could not be sent: {describe(error)}"
        if reason and not self._closed.is_set():
            self._say(f"Not using the Dask worker {host.address}. {reason}")
            host.lose(reason)
