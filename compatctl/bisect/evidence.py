"""What one version's run proves about the differences that are sought."""

from collections import defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass, field, replace

from compatctl.bisect.search import Mark
from compatctl.judge.attempts import Resolution
from compatctl.judge.facts import why_inactive
from compatctl.plan.plan import Plan
from compatctl.plan.spec import Comparison
from compatctl.plan.trials import Trial, all_groups
from compatctl.records.summary import Difference
from compatctl.store.journal import Journal
from compatctl.values import clip

Sighting = tuple[Trial, str]
"""A cell, as its trial on seed 0, and the name of a difference."""
Values = Mapping[Sighting, Set[str]]
"""The fingerprints that each has. In what is sought, none stands for any."""


@dataclass(frozen=True)
class Observed:
    confirmed: Values = field(default_factory=dict)
    doubts: dict[Trial, str] = field(default_factory=dict)
    """By cell: why a difference could have gone unseen there."""
    by_name: dict[str, Difference] = field(default_factory=dict)

    def names_among(self, sought: Values) -> set[str]:
        shown = (each for each in sought if each in self.confirmed)
        return {each[1] for each in shown if not sought[each] or sought[each] & self.confirmed[each]}

    def mark(self, sought: Values, good: "Observed") -> tuple[Mark, str]:
        """Values that neither end has are another fault's, which may hide the one that is sought."""
        if found := self.names_among(sought):
            return "bad", ", ".join(sorted(found))
        doubts = [f"{cell.cell}: {self.doubts[cell]}" for cell, _ in sought if cell in self.doubts]
        for each in sought:
            if self.confirmed.get(each, set()) - good.confirmed.get(each, set()):
                doubts.append(f"{each[1]} differs in another way: {clip(self.by_name[each[1]].subject)}")
        return ("skip", min(doubts)) if doubts else ("good", "")


def sought_between(good: Observed, bad: Observed) -> Values:
    """What the bad end has and the good end is seen to lack."""
    new = {each: values - good.confirmed.get(each, set()) for each, values in bad.confirmed.items()}
    return {each: values for each, values in new.items() if values and each[0] not in good.doubts}


def observe(plan: Plan, journal: Journal) -> Observed:
    confirmed: dict[Sighting, set[str]] = defaultdict(set)
    doubts, by_name = {}, dict[str, Difference]()
    for judge in (journal.judge(group) for group in all_groups(plan) if group.kind != "sample"):
        for comparison in judge.comparisons:
            resolution, cell = judge.resolution(comparison), replace(comparison.name, seed=0)
            if resolution.verdict == "fail":
                for found in resolution.differences:
                    confirmed[cell, found.name].add(found.fingerprint)
                by_name |= {found.name: found for found in resolution.differences}
            if doubt := _doubt(comparison, resolution):
                doubts[cell] = doubt
    return Observed(dict(confirmed), doubts, by_name)


def _doubt(comparison: Comparison, resolution: Resolution) -> str | None:
    """A version that fails before it can act lacks the difference, and is not good for that."""
    control, subject = resolution.control, resolution.subject
    if resolution.verdict != "fail" or not (control and subject):
        return resolution.reason if resolution.verdict == "inconclusive" else None
    if subject.ending != "completed":
        return f"{subject.ending}: {subject.detail}"
    return None if comparison.boot_check == "kill-switch" else why_inactive(comparison.candidate, control, subject)
