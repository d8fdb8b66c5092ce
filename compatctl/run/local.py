"""The executor for this machine: a worker process per core."""

from collections.abc import Callable
from pathlib import Path

from compatctl.run.job import Job, Ledger
from compatctl.run.scratch import scratch_folder
from compatctl.run.supervisor import Supervisor
from compatctl.run.worker_process import WorkerProcess, stop_all


class LocalExecutor:
    def __init__(self, workers: int) -> None:
        self.workers = workers

    def execute(self, job: Job, ledger: Ledger) -> None:
        with scratch_folder() as scratch:
            Supervisor(job, ledger, _LocalCrew(self.workers, scratch)).run()


class _LocalCrew:
    def __init__(self, size: int, scratch: Path) -> None:
        self._size, self._scratch = size, scratch
        self._hired: list[WorkerProcess] = []

    def hire(self, job: Job, busy: int, on_line: Callable[[bytes], None]) -> WorkerProcess | None:
        if busy >= self._size:
            return None
        self._hired.append(WorkerProcess(job.model_dump_json().encode(), self._scratch, on_line))
        return self._hired[-1]

    def dismiss(self) -> None:
        stop_all(self._hired)
