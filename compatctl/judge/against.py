"""What a run of another version showed, so that only what is new fails."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from compatctl.definitions.subject import KnownDifference
from compatctl.judge.known import ORACLE, wrong_ending
from compatctl.judge.packages import package_difference
from compatctl.judge.results import PairResult
from compatctl.plan.plan import OtherVersion, Plan
from compatctl.records.provenance import PackageCheck
from compatctl.records.summary import Against, Difference


def other_version(
    plan: Plan, pairs: Sequence[PairResult], checks: Sequence[PackageCheck], modes: Sequence[str]
) -> OtherVersion:
    """`modes` are those of the subject under test. What a mode of another name showed holds for each of them."""
    seen: dict[tuple[str, str], set[str]] = defaultdict(set)

    def note(cell: str, found: Difference) -> None:
        seen[cell, found.name].add(found.fingerprint)

    for pair in pairs:
        ending = [wrong_ending(pair.wrong_ending)] if pair.wrong_ending else []
        # What it showed even once is not new.
        for found in (*pair.resolution.differences, *pair.resolution.known, *ending):
            for mode in [pair.trial.mode] if pair.trial.mode in modes else set(modes) - set(plan.selection.modes):
                note(replace(pair.trial, mode=mode, on_real_clock=False).cell, found)
    for check in (each for each in checks if each.is_judged and each.problems):
        note(f"{plan.package_app}/{check.name}", package_difference(check))
    entries = (
        KnownDifference(cells=cell, difference=name, reason="--against", fingerprints=tuple(sorted(fingerprints)))
        for (cell, name), fingerprints in sorted(seen.items())
    )
    return OtherVersion(info=plan.subject_info, differences=tuple(entries))


def compared_with(other: OtherVersion, pairs: Sequence[PairResult]) -> Against:
    """A difference is mended only if each of its cells was judged, and none has it."""
    still = {found.name for pair in pairs for found in pair.resolution.differences + pair.resolution.known}
    judged = {pair.trial.cell for pair in pairs if pair.both_completed and pair.resolution.verdict != "inconclusive"}
    names = {entry.difference for entry in other.differences if not entry.difference.startswith(ORACLE)}
    unsure = {entry.difference for entry in other.differences if entry.cells not in judged}
    return Against(
        subject=other.info, shared=tuple(sorted(names & still)), mended=tuple(sorted(names - still - unsure))
    )
