"""What one version's run proves about the differences that are sought."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from compatctl.bisect.search import Mark
from compatctl.judge.attempts import Resolution
from compatctl.judge.facts import why_inactive
from compatctl.plan.plan import Plan
from compatctl.plan.spec import Comparison
from compatctl.plan.trials import Trial, all_groups
from compatctl.records.summary import Difference
from compatctl.store.journal import Journal

Sighting = tuple[Trial, str]
"""A cell, as its trial on seed 0, and the name of a difference."""


@dataclass(frozen=True)
class Observed:
    confirmed: frozenset[Sighting] = frozenset()
    doubts: dict[Trial, str] = field(default_factory=dict)
    """By cell: why a difference could have gone unseen there."""
    by_name: dict[str, Difference] = field(default_factory=dict)

    def mark(self, sought: Collection[Sighting]) -> tuple[Mark, str]:
        if found := sorted({name for _, name in self.confirmed.intersection(sought)}):
            return "bad", ", ".join(found)
        doubt = min((f"{cell.cell}: {self.doubts[cell]}" for cell, _ in sought if cell in self.doubts), default=None)
        return ("skip", doubt) if doubt else ("good", "")


def sought_between(good: Observed, bad: Observed) -> set[Sighting]:
    """What the bad end has and the good end is seen to lack."""
    return {sighting for sighting in bad.confirmed - good.confirmed if sighting[0] not in good.doubts}


def observe(plan: Plan, journal: Journal) -> Observed:
    confirmed: set[Sighting] = set()
    doubts, by_name = {}, dict[str, Difference]()
    for judge in (journal.judge(group) for group in all_groups(plan) if group.kind != "sample"):
        for comparison in judge.comparisons:
            resolution, cell = judge.resolution(comparison), replace(comparison.name, seed=0)
            if resolution.verdict == "fail":
                confirmed |= {(cell, found.name) for found in resolution.differences}
                by_name |= {found.name: found for found in resolution.differences}
            if doubt := _doubt(comparison, resolution):
                doubts[cell] = doubt
    return Observed(frozenset(confirmed), doubts, by_name)


def _doubt(comparison: Comparison, resolution: Resolution) -> str | None:
    """A version that fails before it can act lacks the difference, and is not good for that."""
    control, subject = resolution.control, resolution.subject
    if resolution.verdict != "fail" or not (control and subject):
        return resolution.reason if resolution.verdict == "inconclusive" else None
    if subject.ending != "completed":
        return f"{subject.ending}: {subject.detail}"
    return None if comparison.boot_check == "kill-switch" else why_inactive(comparison.candidate, control, subject)
