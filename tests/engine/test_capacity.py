import os

import pytest

from compatctl.engine.capacity import usable_bytes, usable_cores
from tests.support import write_files

FIRST_VERSION = {"cpu/cpu.cfs_period_us": "100000\n", "memory/memory.limit_in_bytes": "5000\n"}


@pytest.mark.parametrize(
    "files",
    [{"cpu.max": "50000 100000\n", "memory.max": "5000\n"}, FIRST_VERSION | {"cpu/cpu.cfs_quota_us": "100000\n"}],
)
def test_a_containers_limits_count(tmp_path, files):
    assert (usable_cores(write_files(tmp_path, files)), usable_bytes(tmp_path)) == (1, 5000)


@pytest.mark.parametrize("files", [{}, {"cpu.max": "max 100000\n"}, FIRST_VERSION | {"cpu/cpu.cfs_quota_us": "-1\n"}])
def test_without_a_quota_every_core_counts(tmp_path, files, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert usable_cores(write_files(tmp_path, files)) == 64
