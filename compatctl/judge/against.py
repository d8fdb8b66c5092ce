"""What a run of another version showed, so that only what is new fails."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from compatctl.definitions.subject import KnownDifference
from compatctl.judge.facets.checks import is_uncaught
from compatctl.judge.known import ORACLE, wrong_ending
from compatctl.judge.packages import package_difference
from compatctl.judge.results import PairResult
from compatctl.plan.plan import OtherVersion, Plan
from compatctl.records.provenance import PackageCheck
from compatctl.records.summary import Against, Difference

_CERTAIN, _BY_CHANCE = "--against", "--against, by chance"


def other_version(
    plan: Plan, pairs: Sequence[PairResult], checks: Sequence[PackageCheck], modes: Sequence[str]
) -> OtherVersion:
    """`modes` are those of the subject under test. What a mode of another name showed holds for each of them."""
    seen: dict[tuple[str, str, str], set[str]] = defaultdict(set)

    def note(cell: str, found: Difference, reason: str = _CERTAIN) -> None:
        seen[cell, found.name, reason].add(found.fingerprint)

    for pair in pairs:
        ending = [wrong_ending(pair.wrong_ending)] if pair.wrong_ending else []
        confirmed = pair.resolution.differences if pair.resolution.verdict == "fail" else ()
        certain = {*confirmed, *pair.resolution.known, *ending}
        # What it showed even once is not new.
        shown = {*certain, *pair.resolution.differences, *pair.resolution.sighted}
        for found in shown | set(_a_check_sooner_or_later(shown, pair.checks)):
            for mode in [pair.trial.mode] if pair.trial.mode in modes else set(modes) - set(plan.selection.modes):
                cell = replace(pair.trial, mode=mode, on_real_clock=False).cell
                note(cell, found, _CERTAIN if found in certain else _BY_CHANCE)
    for check in (each for each in checks if each.is_judged and each.problems):
        note(f"{plan.package_app}/{check.name}", package_difference(check))
    entries = (
        KnownDifference(cells=cell, difference=name, reason=reason, fingerprints=tuple(sorted(fingerprints)))
        for (cell, name, reason), fingerprints in sorted(seen.items())
    )
    return OtherVersion(info=plan.subject_info, differences=tuple(entries))


def _a_check_sooner_or_later(shown: Iterable[Difference], checks: Sequence[str]) -> Iterator[Difference]:
    """An error that comes as a check ends is booked to that check or to the next, by chance."""
    for found in shown:
        if is_uncaught(found) and found.locator in checks:
            nth = checks.index(found.locator)
            yield from (found.model_copy(update={"locator": name}) for name in checks[max(nth - 1, 0) : nth + 2])


def compared_with(other: OtherVersion, pairs: Sequence[PairResult]) -> Against:
    """A difference is mended only if each of its cells was judged, and none has it."""
    left = [found for pair in pairs for found in pair.resolution.differences + pair.resolution.known]
    still = {found.name for found in left}
    judged = {pair.trial.cell for pair in pairs if pair.both_completed and pair.resolution.verdict != "inconclusive"}
    names = {entry.difference for entry in other.differences if not entry.difference.startswith(ORACLE)}
    unsure = {entry.difference for entry in other.differences if entry.cells not in judged}
    errors = {found.fingerprint for found in left if is_uncaught(found)}
    moved = {entry.difference for entry in other.differences if errors.intersection(entry.fingerprints)}
    certain = {entry.difference for entry in other.differences if entry.reason == _CERTAIN}
    mended = (names & certain) - still - unsure - moved
    return Against(subject=other.info, shared=tuple(sorted(names & still)), mended=tuple(sorted(mended)))
