"""This machine: a worker process for each core."""

from collections.abc import Callable
from pathlib import Path

from compatctl.engine.capacity import usable_bytes, usable_cores
from compatctl.engine.messages import Job
from compatctl.engine.worker_process import WorkerProcess, stop_all
from compatctl.plan.plan import Plan

BYTES_PER_WORKER = 1 << 30
BYTES_PER_WORKER_WITH_MODEL = 2 << 30
BYTES_MORE_FOR_OTHER_BROWSER = 1 << 30


def default_workers(plan: Plan | None = None) -> int:
    needed = BYTES_PER_WORKER_WITH_MODEL if plan and plan.model else BYTES_PER_WORKER
    needed += BYTES_MORE_FOR_OTHER_BROWSER * bool(plan and plan.selection.browsers != {"chromium"})
    return max(1, min(usable_cores(), usable_bytes() // needed))


class ThisMachine:
    def __init__(self, size: int, folder: Path) -> None:
        self.size, self._folder = size, folder
        self._started: list[WorkerProcess] = []

    def start_worker(self, job: Job, running: int, on_line: Callable[[bytes], None]) -> WorkerProcess | None:
        if running >= self.size:
            return None
        self._started.append(WorkerProcess(job, self._folder, on_line))
        return self._started[-1]

    def stop_workers(self) -> None:
        stop_all(self._started)
        self._started = []
