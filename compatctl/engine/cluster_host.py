"""The run's side of one Dask worker, and of the worker processes on it."""

import threading
import uuid
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from compatctl.engine.cluster_agent import LEASE_S, compatctl_call
from compatctl.engine.messages import Job
from compatctl.plan.plan import Plan
from compatctl.version import __version__

CHUNK_BYTES = 16 << 20

_numbers = count()


def in_background(work: Callable[..., object], *values: object) -> threading.Thread:
    """A daemon, since a call to a machine that has vanished may never return."""
    thread = threading.Thread(target=work, args=values, daemon=True)
    thread.start()
    return thread


class Host:
    def __init__(self, client: Any, address: str, slots: int) -> None:
        self.address, self.slots = address, slots
        self.is_ready = False
        self.workers: list[RemoteWorker] = []
        self.gone = threading.Event()
        self._client, self._run = client, uuid.uuid4().hex

    @property
    def has_room(self) -> bool:
        busy = sum(not worker.has_ended for worker in self.workers)
        return self.is_ready and not self.gone.is_set() and busy < self.slots

    def call(self, method: str, *values: object) -> Any:
        return self._client.run(compatctl_call, method, self._run, *values, workers=[self.address])[self.address]

    def why_unfit(self, plan: Plan) -> str | None:
        install = f"Install compatctl[cluster] {__version__} there."
        try:
            version = self.call("version")
        except (ImportError, AttributeError) as error:
            return f"It cannot import compatctl ({error}). {install}"
        if version != __version__:
            return f"It has compatctl {version}. {install}"
        needs_node = any(app.definition.start for app in plan.apps.values())
        lack: str | None = self.call("lack", plan.selection.browser, needs_node)
        return lack

    def ship(self, archive: Path) -> None:
        self.call("open")
        in_background(self._renew)
        with archive.open("rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                self.call("receive", chunk)
        self.call("unpack")

    def lose(self, cause: str) -> None:
        self.gone.set()
        for worker in self.workers:
            worker.end(cause)

    def close(self) -> None:
        self.gone.set()
        with suppress(Exception):  # If the call does not arrive, the lease runs out.
            self.call("close")

    def _renew(self) -> None:
        while not self.gone.wait(LEASE_S / 5):
            try:
                self.call("renew")
            except Exception as error:
                self.lose(describe(error))


class RemoteWorker:
    def __init__(self, host: Host, job: Job, on_line: Callable[[bytes], None]) -> None:
        self.has_ended = False
        self._host, self._on_line, self._number = host, on_line, next(_numbers)
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        host.workers.append(self)
        in_background(self._guarded, self._read, job)

    def send(self, line: bytes) -> None:
        self._outbox.put(line)

    def kill(self) -> None:
        if not self.has_ended:
            self.end("it fell silent")
            in_background(self._guarded, self._host.call, "kill", self._number)

    def end(self, cause: str) -> None:
        if not self.has_ended:
            self.has_ended = True
            self._outbox.put(None)
            self._on_line(f"exit {cause}\n".encode())

    def _guarded(self, work: Callable[..., object], *values: object) -> None:
        try:
            work(*values)
        except Exception as error:  # Lines may have been lost with the call, so the worker cannot go on.
            self.end(describe(error))
            self._host.lose(describe(error))

    def _read(self, job: Job) -> None:
        self._host.call("start", self._number, job.model_dump_json())
        in_background(self._guarded, self._write)
        while not self.has_ended:
            for line in self._host.call("poll", self._number):
                if line.startswith(b"exit "):
                    self.end(line[5:].decode().strip())
                else:
                    self._on_line(line)

    def _write(self) -> None:
        while (line := self._outbox.get()) is not None:
            self._host.call("send", self._number, line)


def describe(error: Exception) -> str:
    return " ".join(str(error).split())[:300] or type(error).__name__
