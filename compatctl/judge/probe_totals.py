"""Totals of what the subject's probe reported: findings, actions, decisions and discovered stores."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

from compatctl.judge.results import PairResult
from compatctl.judge.statistics import median, quantile
from compatctl.records.plan import Plan
from compatctl.records.summary import ActionCount, DiscoveryResult, FindingCount, ModeTotals, Share
from compatctl.records.trial import Finding, ProbeReport

Probed = list[tuple[PairResult, ProbeReport]]


def bug_went(pair: PairResult) -> Literal["fixed", "shifted"] | None:
    if pair.resolution.verdict != "pass" or not pair.control_wrong or pair.subject_wrong:
        return None
    return "fixed" if pair.probe and any(action.ok for action in pair.probe.actions) else "shifted"


def total(values: Iterable[int | None]) -> int | None:
    known = [value for value in values if value is not None]
    return sum(known) if known else None


def mode_totals(plan: Plan, pairs: Sequence[PairResult]) -> tuple[ModeTotals, ...] | None:
    if plan.subject.probe is None:
        return None
    by_mode: dict[str, Probed] = defaultdict(list)
    for pair in pairs:
        if pair.probe:
            by_mode[_mode(pair)].append((pair, pair.probe))
    return tuple(_totals(plan, mode, probed) for mode, probed in by_mode.items())


def finding_counts(plan: Plan, pairs: Sequence[PairResult]) -> tuple[FindingCount, ...]:
    counts = Counter(
        (_mode(pair), pair.trial.row.scenario, found.tier, found.trigger, found.diagnosis, _nature(plan, pair, found))
        for pair, probe in _counted(pairs)
        for found in probe.findings
    )
    return tuple(
        FindingCount(
            mode=mode, scenario=scenario, tier=tier, trigger=trigger, diagnosis=diagnosis, nature=nature, count=n
        )
        for (mode, scenario, tier, trigger, diagnosis, nature), n in sorted(counts.items())
    )


def action_counts(plan: Plan, pairs: Sequence[PairResult]) -> tuple[ActionCount, ...]:
    counts = Counter(
        (_mode(pair), pair.trial.row.scenario, action.action, _is_correct_app(plan, pair))
        for pair, probe in _counted(pairs)
        for action in probe.actions
    )
    return tuple(
        ActionCount(mode=mode, scenario=scenario, action=action, on_correct_app=is_correct, count=count)
        for (mode, scenario, action, is_correct), count in sorted(counts.items())
    )


def discovery(plan: Plan, pairs: Sequence[PairResult]) -> tuple[DiscoveryResult, ...]:
    sources: dict[tuple[str, str], list[set[str | None]]] = {}
    for pair in pairs if plan.subject.probe else ():
        runs = sources.setdefault((pair.trial.row.app, pair.trial.row.layer), [])
        # Only a scenario with data puts any in the layer's store.
        has_data = plan.scenarios[pair.trial.row.scenario].definition.routes
        if pair.counts and pair.probe and pair.probe.stores is not None and has_data:
            runs.append({store.source for store in pair.probe.stores})
    results = []
    for (app, layer), runs in sources.items():
        if declared := plan.apps[app].layers[layer].discovery:
            found = Share(count=sum(declared.source in run for run in runs), of=len(runs))
            as_declared = found.count == found.of * declared.found if runs else None
            results.append(
                DiscoveryResult(
                    app=app,
                    layer=layer,
                    source=declared.source,
                    expected=declared.found,
                    found=found,
                    as_declared=as_declared,
                )
            )
    return tuple(results)


def _totals(plan: Plan, mode: str, probed: Probed) -> ModeTotals:
    """The figures of its speed take in every trial, since they explain why some do not count."""
    correct = [(pair, probe) for pair, probe in probed if pair.counts and _is_correct_app(plan, pair)]
    natures = Counter(_nature(plan, pair, finding) for pair, probe in correct for finding in probe.findings)
    went = Counter(bug_went(pair) for pair, _ in probed)
    inference_ms = [ms for _, probe in probed for ms in probe.inference_ms]
    return ModeTotals(
        mode=mode,
        promise=plan.subject.modes[probed[0][0].trial.mode].promise,
        correct_runs=len(correct),
        correct_decisions=total(probe.decisions for _, probe in correct),
        false_actions=sum(len(probe.actions) for _, probe in correct),
        runs_with_false_action=sum(bool(probe.actions) for _, probe in correct),
        injected_findings=natures["injected"],
        false_findings=natures["false"],
        buggy_runs=sum(bool(pair.control_wrong) for pair, _ in probed),
        fixed=went["fixed"],
        shifted=went["shifted"],
        decisions=total(probe.decisions for _, probe in probed),
        dropped=total(probe.dropped for _, probe in probed),
        holds=total(probe.holds for _, probe in probed),
        inference_median_ms=median(inference_ms),
        inference_p95_ms=quantile(inference_ms, 0.95),
    )


def _counted(pairs: Sequence[PairResult]) -> Probed:
    return [(pair, pair.probe) for pair in pairs if pair.probe and pair.counts]


def _mode(pair: PairResult) -> str:
    return pair.cell.rpartition("/")[2]


def _is_correct_app(plan: Plan, pair: PairResult) -> bool:
    """A scenario that lists wrong endings stages a real race, even on a layer that survives it."""
    scenario = plan.scenarios[pair.trial.row.scenario].definition
    # Checks misuse the APIs on purpose, so they are no sample of a correct app either.
    stages_trouble = bool(scenario.oracle and scenario.oracle.wrong) or any(step.run_checks for step in scenario.steps)
    return not pair.control_wrong and not stages_trouble


def _nature(plan: Plan, pair: PairResult, finding: Finding) -> Literal["latent-bug", "injected", "false"]:
    if not _is_correct_app(plan, pair):
        return "latent-bug"
    injects = plan.scenarios[pair.trial.row.scenario].definition.injects
    return (
        "injected"
        if injects and finding.trigger in injects.triggers and finding.diagnosis in injects.diagnoses
        else "false"
    )
