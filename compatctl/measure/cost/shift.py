"""How far the subject moved a figure, by statistics that one slow run cannot sway."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from math import comb
from statistics import median

from compatctl.report.wording import CONFIDENCE

LEAST_RUNS = 3


@dataclass(frozen=True)
class Shift:
    control: float
    subject: float
    """The two medians."""
    added: float
    low: float
    high: float
    noise: float

    @property
    def is_measurable(self) -> bool:
        return abs(self.added) > self.noise

    @property
    def is_certain(self) -> bool:
        """One slow run of a few is enough to stretch the interval over zero, which must not hide a change."""
        return self.is_measurable and not self.low <= 0 <= self.high


def shift(controls: Sequence[float], subjects: Sequence[float], resolution: float) -> Shift | None:
    """The Hodges-Lehmann estimate with its Mann-Whitney interval. None with too few runs."""
    if min(len(controls), len(subjects)) < LEAST_RUNS:
        return None
    differences = sorted(subject - control for subject in subjects for control in controls)
    trimmed = _trimmed(len(subjects), len(controls))
    # For normal noise this is about the 95th percentile of one control's distance from the true value.
    noise = 2 * median(abs(one - other) for one, other in combinations(controls, 2))
    return Shift(
        control=median(controls),
        subject=median(subjects),
        added=median(differences),
        low=differences[trimmed],
        high=differences[-1 - trimmed],
        noise=max(noise, resolution),
    )


def _trimmed(n: int, m: int) -> int:
    """How many of the sorted differences lie outside the interval, at each end."""
    allowed, outside = comb(n + m, n) * (1 - CONFIDENCE) / 2, 0
    for inversions in range(n * m):
        outside += _orderings(n, m, inversions)
        if outside > allowed:
            return max(0, inversions - 1)
    return 0


@cache
def _orderings(n: int, m: int, inversions: int) -> int:
    """In how many orderings of n and m runs so many of the pairs are inverted."""
    if inversions < 0 or n == 0 or m == 0:
        return int(inversions == 0)
    return _orderings(n - 1, m, inversions - m) + _orderings(n, m - 1, inversions)
