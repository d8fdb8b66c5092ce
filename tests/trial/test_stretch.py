import os

import pytest

from compatctl.machine import stretched


@pytest.mark.parametrize(("load", "limit"), [(0, 10), (4, 10), (8, 20), (400, 30)])
def test_a_limit_grows_with_the_load_but_only_so_far(monkeypatch, load, limit):
    monkeypatch.setattr(os, "cpu_count", lambda: 4)
    monkeypatch.setattr(os, "getloadavg", lambda: (load, 0, 0))
    assert stretched(10) == limit
