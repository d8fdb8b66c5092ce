"""Pools what the controls of a cell's seeds show of the app's own unsteadiness."""

from collections import defaultdict
from collections.abc import Iterable

from compatctl.judge.results import GroupResult, PairResult
from compatctl.plan.trials import Group
from compatctl.records.trial import Noise


def noise_to_tell(results: Iterable[GroupResult]) -> dict[Group, dict[str, Noise]]:
    """For each failed group, by cell: what the other seeds' controls showed, if that bears on its failure."""
    pairs = [(result, pair) for result in results if result.group.kind == "matrix" for pair in result.pairs]
    unsteady: dict[str, list[PairResult]] = {pair.trial.cell: [] for _, pair in pairs if pair.noise.strays}
    for _, pair in pairs:
        unsteady.get(pair.trial.cell, []).append(pair)
    told: dict[Group, dict[str, Noise]] = defaultdict(dict)
    for result, pair in pairs:
        if pair.resolution.verdict == "fail" and not result.is_pooled:
            noise = sum((other.noise for other in unsteady.get(pair.trial.cell, ()) if other is not pair), Noise())
            if pair.resolution.names & noise.strays.keys():
                told[result.group][pair.trial.cell] = noise
    return told
