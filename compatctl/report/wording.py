"""How figures are put into words. A figure that was not measured never reads as a zero."""

import math
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_HALF_UP, Context
from statistics import NormalDist

from compatctl.records.provenance import SubjectInfo
from compatctl.values import clip

NOT_MEASURED = "not measured"
CONFIDENCE = 0.95


def upper_bound(trials: int) -> float | None:
    """The highest rate that fits no event in so many independent trials: exact, one-sided, at 95%."""
    if trials <= 0:
        return None
    return -math.expm1(math.log(1 - CONFIDENCE) / trials)


def subject_name(subject: SubjectInfo) -> str:
    return clip(f"{subject.name} {subject.version or ''}".strip(), 120)


def with_caveat(subject: SubjectInfo) -> str:
    return subject_name(subject) + f" ({subject.caveat})" * bool(subject.caveat)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number(count: int | None) -> str:
    return NOT_MEASURED if count is None else f"{count:,}"


def percent(share: float, rounding: str = ROUND_HALF_UP) -> str:
    """Three digits, so that neither a rare event nor a near miss rounds to 0% or 100%."""
    digits = Context(prec=3, rounding=rounding).create_decimal(f"{share * 100:.10g}").normalize()
    return "over 99.9%" if digits == 100 and share < 1 else f"{digits:f}%"


def whole_percent(share: float | None) -> str:
    """For a share of code. It is 0% or 100% only if it is exactly that."""
    if share is None:
        return NOT_MEASURED
    rounded = round(share * 100)
    if rounded == 0 and share > 0:
        return "under 1%"
    return "over 99%" if rounded == 100 and share < 1 else f"{rounded}%"


def sentence(text: str) -> str:
    """With a full stop, unless it already has an end."""
    return text if text.endswith((".", "?", "!")) else f"{text}."


def share(count: int, of: int, noun: str) -> str:
    return f"{count:,} of {counted(of, noun)}" if of else NOT_MEASURED


def rate(count: int, of: int | None, noun: str) -> str:
    """How often something happened, with the upper bound where it never did."""
    bound = upper_bound(of or 0)
    if not of or bound is None:
        return f"{count:,}, {noun}s not counted" if count else NOT_MEASURED
    if count:
        return f"{share(count, of, noun)} ({percent(count / of)})"
    return f"{share(0, of, noun)} (95% upper bound {percent(bound, ROUND_CEILING)})"


def interval(count: int, of: int) -> str:
    """A share with its Wilson interval, rounded outwards."""
    if not of:
        return "-"
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    middle, spread = count + z * z / 2, z * math.sqrt(count * (of - count) / of + z * z / 4)
    low, high = (round(100 * each / (of + z * z), 6) for each in (middle - spread, middle + spread))
    return f"{count:,}/{of:,} ({math.floor(low)}-{math.ceil(high)}%)"


def events(count: int, runs: int) -> str:
    """For events of which one run can have many."""
    return f"{count:,} in {counted(runs, 'run')}" if count and runs else rate(count, runs, "run")


def milliseconds(value: float | None) -> str:
    if value is None:
        return NOT_MEASURED
    return f"{value:,.0f} ms" if value >= 100 else f"{value:.3g} ms"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{round(seconds / 60)} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def seed_list(seeds: Sequence[int]) -> str:
    """Sorted seeds, with runs of them as ranges."""
    ranges: list[list[int]] = []
    for seed in seeds:
        if ranges and ranges[-1][1] == seed - 1:
            ranges[-1][1] = seed
        else:
            ranges.append([seed, seed])
    return clip(", ".join(str(first) if first == last else f"{first} to {last}" for first, last in ranges), 120)
