"""How the runs on each network ended, with the subject and without it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from compatctl.judge.endings import Clean, Ending
from compatctl.plan.spec import Comparison
from compatctl.plan.trials import Trial
from compatctl.records.summary import NetworkRuns
from compatctl.records.trial import TrialRecord
from compatctl.values import NETWORKS

CLEAN = "clean"


@dataclass(frozen=True, slots=True)
class NetworkResult:
    network: str
    control: Ending
    subject: Ending
    is_changed: bool
    control_is_changed: bool
    """The second control ended otherwise than the first."""
    has_acted: bool | None
    """None for a subject that does not tell."""


def network_result(
    comparison: Comparison,
    clean: Sequence[TrialRecord],
    controls: Sequence[TrialRecord],
    subject: TrialRecord,
    *,
    has_failed: bool,
) -> NetworkResult:
    usual = Clean(comparison.scenario, clean, is_real_app=comparison.candidate.site is not None)
    actions = getattr(subject.probe, "actions", None)
    has_acted = None
    if isinstance(actions, list):
        has_acted = any(not isinstance(each, dict) or each.get("ok") is not False for each in actions)
    return NetworkResult(
        comparison.candidate.conditions.network or CLEAN,
        usual.ending_of(controls[0]),
        usual.ending_of(subject),
        is_changed=has_failed or not usual.end_alike(controls[0], subject),
        control_is_changed=not usual.end_alike(*controls[:2]),
        has_acted=has_acted,
    )


def network_runs(results: Iterable[tuple[Trial, NetworkResult]]) -> tuple[NetworkRuns, ...]:
    by_row: dict[tuple[str, str, str], list[tuple[Trial, NetworkResult]]] = defaultdict(list)
    for trial, result in sorted(results, key=lambda each: (CLEAN, *NETWORKS).index(each[1].network)):
        by_row[trial.row.app, trial.mode, result.network].append((trial, result))
    return tuple(_counted(*name, own) for name, own in by_row.items())


def _counted(app: str, mode: str, network: str, own: Sequence[tuple[Trial, NetworkResult]]) -> NetworkRuns:
    results = [result for _, result in own]
    known = [each for each in results if "unknown" not in (each.control.kind, each.subject.kind)]
    gone = [each for each in known if each.control.kind == "wrong" and each.subject.kind != "wrong"]
    right = [each for each in known if each.control.kind == "right" and each.has_acted is not None]
    examples = (
        f"{trial.row.scenario}, seed {trial.seed}: {result.control.why}"
        for trial, result in own
        if result.control.kind == "wrong"
    )
    return NetworkRuns(
        app=app,
        mode=mode,
        network=network,
        runs=len(results),
        changed=sum(each.is_changed for each in results),
        control_changed=sum(each.control_is_changed for each in results),
        endings=len(known),
        wrong=sum(each.subject.kind == "wrong" for each in known),
        control_wrong=sum(each.control.kind == "wrong" for each in known),
        control_honest=sum(each.control.kind == "honest" for each in known),
        mended=sum(bool(each.has_acted) for each in gone),
        shifted=sum(not each.has_acted for each in gone),
        needless=len(right),
        false_actions=sum(bool(each.has_acted) for each in right),
        example=next(examples, ""),
    )
