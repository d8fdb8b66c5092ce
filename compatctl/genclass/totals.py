"""Totals of what the subject's probe reported: findings, actions, decisions and discovered stores."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from compatctl.definitions.app import Discovery
from compatctl.definitions.axes import IN_PAGE_MODEL
from compatctl.definitions.scenario import InjectedFault, Scenario
from compatctl.genclass.records import (
    ActionCount,
    DiscoveryResult,
    Finding,
    FindingCount,
    ModeTotals,
    ProbeReport,
    Share,
    Totals,
)
from compatctl.judge.network import CLEAN
from compatctl.judge.results import PairResult
from compatctl.records.base import Stored
from compatctl.records.summary import Cell, Summary
from compatctl.values import total

Counted = TypeVar("Counted", bound=Stored)
Nature = Literal["latent-bug", "injected", "false"]


@dataclass(frozen=True)
class Staging:
    """What a scenario does to the app, by which a finding is told from a false one."""

    stages_trouble: bool
    injects: InjectedFault | None
    has_data: bool = True

    @staticmethod
    def of(scenario: Scenario) -> "Staging":
        # Wrong endings mean a real race, even on a layer that survives it. Checks misuse the APIs on purpose.
        trouble = bool(scenario.oracle and scenario.oracle.wrong) or any(step.run_checks for step in scenario.steps)
        return Staging(trouble, scenario.injects, bool(scenario.routes))


@dataclass(frozen=True)
class Probed:
    pair: PairResult
    report: ProbeReport
    staging: Staging

    @property
    def is_correct_app(self) -> bool:
        is_on_a_bad_network = self.pair.network is not None and self.pair.network.network != CLEAN
        return not (self.pair.control_wrong or self.staging.stages_trouble or is_on_a_bad_network)

    @property
    def bug_went(self) -> Literal["fixed", "shifted"] | None:
        if self.pair.resolution.verdict != "pass" or not self.pair.control_wrong or self.pair.subject_wrong:
            return None
        return "fixed" if any(action.ok for action in self.report.actions) else "shifted"

    def nature(self, finding: Finding) -> Nature:
        injects = self.staging.injects
        names_fault = injects and finding.trigger in injects.triggers and finding.diagnosis in injects.diagnoses
        return "latent-bug" if not self.is_correct_app else "injected" if names_fault else "false"


def with_totals(
    summary: Summary, probed: Sequence[Probed], declared: Mapping[tuple[str, str], Discovery], *, has_probe: bool
) -> Summary:
    """`probed` has each pair in which both sides completed; one without a probe has an empty report."""
    by_cell, by_mode = defaultdict(list), defaultdict(list)
    for each in probed:
        by_cell[each.pair.trial.cell].append(each)
    unlike, probed = _compared_hosts(probed), [each for each in probed if IN_PAGE_MODEL not in each.pair.trial.axes]
    for each in probed:
        if each.pair.probe:
            by_mode[each.pair.trial.variant].append(each)
    counted = [each for each in probed if each.pair.counts]
    findings = Counter(
        (*_place(p), f.tier, f.trigger, f.diagnosis, p.nature(f)) for p in counted for f in p.report.findings
    )
    actions = Counter((*_place(p), action.action, p.is_correct_app) for p in counted for action in p.report.actions)
    totals = Totals(
        modes=tuple(_mode_totals(mode, own, summary) for mode, own in by_mode.items()) if has_probe else None,
        findings=tuple(_rows(FindingCount, findings)),
        actions=tuple(_rows(ActionCount, actions)),
        discovery=tuple(_discovery(*layer, wanted, counted) for layer, wanted in declared.items() if has_probe),
        main_thread_apps=tuple(sorted({each.pair.trial.row.app for each in probed if each.report.worker is False})),
        shared_model=Share(count=len(unlike) - sum(unlike.values()), of=len(unlike))
        if summary.coverage.model_host == "shared"
        else None,
    )
    notices = summary.notices + tuple(
        f"{trial} decided otherwise with the model in its page. Confirm the run with --model-host page."
        for trial in unlike
        if unlike[trial]
    )
    cells = tuple(_with_counts(cell, by_cell[cell.id]) for cell in summary.cells)
    return summary.model_copy(update=totals.model_dump(mode="json") | {"cells": cells, "notices": notices})


def _compared_hosts(probed: Sequence[Probed]) -> dict[str, bool]:
    """For each trial that ran both ways, whether its decisions differed."""

    def decided(report: ProbeReport) -> object:
        findings = sorted((each.trigger, each.diagnosis, each.tier) for each in report.findings)
        return report.decisions, findings, sorted((each.action, each.trigger) for each in report.actions)

    made = {each.pair.trial: decided(each.report) for each in probed if each.pair.probe}
    sampled = {replace(trial, axes=()): own for trial, own in made.items() if IN_PAGE_MODEL in trial.axes}
    return {trial.id: made[trial] != own for trial, own in sampled.items() if trial in made}


def _place(probed: Probed) -> tuple[str, str]:
    return probed.pair.trial.variant, probed.pair.trial.row.scenario


def _rows(kind: type[Counted], counts: Counter[Any]) -> list[Counted]:
    """Each key holds the kind's fields in their order, but for the count."""
    rows = [(*key, number) for key, number in sorted(counts.items())]
    return [kind.model_validate(dict(zip(kind.model_fields, row, strict=True))) for row in rows]


def _with_counts(cell: Cell, probed: Sequence[Probed]) -> Cell:
    """Only likely findings compare between modes, between versions and with GenClass's own results."""
    seeds, went = dict(cell.seeds), Counter(each.bug_went for each in probed)
    for seed, report in ((each.pair.trial.seed, each.report) for each in probed if each.pair.probe):
        findings = sum(finding.tier == "likely" for finding in report.findings)
        seeds[seed] = seeds[seed].model_copy(update={"actions": len(report.actions), "findings": findings})
    sums = {name: total(getattr(seed, name) for seed in seeds.values()) for name in ("actions", "findings")}
    return cell.model_copy(update=sums | {"seeds": seeds, "fixed": went["fixed"], "shifted": went["shifted"]})


def _discovery(app: str, layer: str, declared: Discovery, counted: Sequence[Probed]) -> DiscoveryResult:
    runs = [
        any(store.source == declared.source for store in each.report.stores)
        for each in counted
        # Only a scenario with data puts any in the layer's store.
        if each.report.stores is not None and each.staging.has_data
        if (each.pair.trial.row.app, each.pair.trial.row.layer) == (app, layer)
    ]
    found, as_declared = Share(count=sum(runs), of=len(runs)), set(runs) == {declared.found} if runs else None
    return DiscoveryResult(
        app=app, layer=layer, source=declared.source, expected=declared.found, found=found, as_declared=as_declared
    )


def _mode_totals(mode: str, probed: Sequence[Probed], summary: Summary) -> ModeTotals:
    """The figures of its speed take in every trial, since they explain why some do not count."""
    correct = [each for each in probed if each.pair.counts and each.is_correct_app]
    natures = Counter(each.nature(finding) for each in correct for finding in each.report.findings)
    went = Counter(each.bug_went for each in probed)
    times = [ms for each in probed for ms in each.report.inference_ms]
    return ModeTotals(
        mode=mode,
        promise=summary.promises[probed[0].pair.trial.mode],
        correct_runs=len(correct),
        correct_decisions=total(each.report.decisions for each in correct),
        false_actions=sum(len(each.report.actions) for each in correct),
        runs_with_false_action=sum(bool(each.report.actions) for each in correct),
        injected_findings=natures["injected"],
        false_findings=natures["false"],
        buggy_runs=sum(bool(each.pair.control_wrong) for each in probed),
        fixed=went["fixed"],
        shifted=went["shifted"],
        decisions=total(each.report.decisions for each in probed),
        dropped=total(each.report.dropped for each in probed),
        holds=total(each.report.holds for each in probed),
        inference_median_ms=statistics.median(times) if times else None,
        inference_p95_ms=statistics.quantiles(times, n=20, method="inclusive")[-1]
        if times[1:]
        else next(iter(times), None),
    )
