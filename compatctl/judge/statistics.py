"""The few statistics that reports quote."""

import math
from collections.abc import Iterable

CONFIDENCE = 0.95


def upper_bound(trials: int) -> float | None:
    """The highest rate that fits no event in so many independent trials: exact, one-sided, at 95%."""
    if trials <= 0:
        return None
    return -math.expm1(math.log(1 - CONFIDENCE) / trials)


def quantile(values: Iterable[float], share: float) -> float | None:
    """Interpolates between the two nearest values. None when there are none."""
    if not 0 <= share <= 1:
        raise ValueError(f"a quantile is between 0 and 1, not {share}")
    ordered = sorted(values)
    if not ordered:
        return None
    position = share * (len(ordered) - 1)
    below, above = ordered[math.floor(position)], ordered[math.ceil(position)]
    return min(above, below + (above - below) * (position % 1))


def median(values: Iterable[float]) -> float | None:
    return quantile(values, 0.5)
