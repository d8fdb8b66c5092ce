"""What an executor is given, and how it gets work and returns records."""

import os
from collections.abc import Sequence
from typing import Protocol

import psutil
from pydantic import BaseModel

from compatctl.records.plan import Plan
from compatctl.trial.materials import Materials

BYTES_PER_WORKER = 1 << 30
BYTES_PER_WORKER_WITH_MODEL = 2 << 30
BYTES_MORE_FOR_OTHER_BROWSER = 1 << 30


class CutShort(Exception):
    """The run cannot go on for now. What it has recorded is intact, and --resume continues it."""


class Job(BaseModel, frozen=True):
    plan: Plan
    materials: Materials
    lanes: int
    """The most trials that one worker runs at once."""
    reuse_tabs: bool = True


class Assignment(BaseModel, frozen=True):
    group: str
    lines: Sequence[str] = ()
    """The group's records so far."""


class Ledger(Protocol):
    """Called from one thread only."""

    @property
    def waiting(self) -> int:
        """How many groups no worker has taken."""

    def take(self) -> Assignment | None: ...
    def record(self, line: bytes) -> None: ...
    def finish(self, group: str) -> None: ...

    def give_back(self, group: str) -> None:
        """Its worker was lost."""


class Executor(Protocol):
    workers: int

    def execute(self, job: Job, ledger: Ledger) -> None:
        """Returns when the ledger has no more work. Whatever it started has ended, also after an exception."""


def default_workers(with_model: bool = False, with_other_browser: bool = False) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    needed = BYTES_PER_WORKER_WITH_MODEL if with_model else BYTES_PER_WORKER
    needed += BYTES_MORE_FOR_OTHER_BROWSER * with_other_browser
    return max(1, min(cores, int(psutil.virtual_memory().available) // needed))
