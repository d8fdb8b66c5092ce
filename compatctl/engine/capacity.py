"""The cores and the memory that this process may use. A container's limits show only in its cgroup."""

import math
import os
from contextlib import suppress
from pathlib import Path

import psutil

CGROUP = Path("/sys/fs/cgroup")


def usable_cores(cgroup: Path = CGROUP) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota = _numbers(cgroup, "cpu.max") or _numbers(cgroup, "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us")
    return min(cores, math.ceil(quota[0] / quota[1])) if quota and quota[0] > 0 else cores


def usable_bytes(cgroup: Path = CGROUP) -> int:
    limit = _numbers(cgroup, "memory.max") or _numbers(cgroup, "memory/memory.limit_in_bytes")
    return min([int(psutil.virtual_memory().available), *limit])


def _numbers(cgroup: Path, *files: str) -> list[int]:
    """None where a file is absent or says `max`."""
    with suppress(OSError, ValueError):
        return [int(word) for file in files for word in (cgroup / file).read_text().split()]
    return []
