"""How much longer things take while other processes use the machine."""

import os

MOST_STRETCH = 3


def stretched(limit: float) -> float:
    """A time limit for a page. On a machine with twice as much work as cores, the page gets half of the time."""
    work_for_each_core = os.getloadavg()[0] / (os.cpu_count() or 1)
    return limit * min(MOST_STRETCH, max(1, work_for_each_core))
