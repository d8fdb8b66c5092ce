"""Findings, actions and stores, counted from the records of GenClass's own harness."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from compatctl.judge.upstream_file import PROMISES, Event, Trial
from compatctl.judge.upstream_pairs import LATENT_BUG_SCENARIOS, Pair, inactivity
from compatctl.records.summary import ActionCount, DiscoveryResult, FindingCount, ModeTotals, Share

FAULT_SCENARIOS = ("d", "e")
FAULT_TRIGGER = "failure"
FAULT_DIAGNOSES = ("failing", "transient")
DECLARED_STORES = {
    ("react-vite", "state"): ("react", True),
    ("next-app", "state"): ("react", True),
    ("react-vite", "redux"): ("redux", True),
    ("react-vite", "zustand-on"): ("devtools", True),
    ("react-vite", "zustand"): ("devtools", False),
}

Nature = Literal["latent-bug", "injected", "false"]


def _active(pairs: Iterable[Pair]) -> list[tuple[Trial, Trial]]:
    """A subject that was not active made no mistake, and must not count towards a rate."""
    return [both for pair in pairs if (both := pair.completed) and not inactivity(both[1])]


def _is_correct(control: Trial) -> bool:
    return control.bug is None and control.scenario not in LATENT_BUG_SCENARIOS


def _nature(control: Trial, finding: Event) -> Nature:
    if not _is_correct(control):
        return "latent-bug"
    names_fault = finding.trigger == FAULT_TRIGGER and finding.diagnosis in FAULT_DIAGNOSES
    return "injected" if names_fault and control.scenario in FAULT_SCENARIOS else "false"


def cures(pairs: Iterable[Pair]) -> tuple[int, int]:
    """Bugs that went away after an action, and with none."""
    passed = _active(pair for pair in pairs if pair.judgement.verdict == "pass")
    cured = [subject for control, subject in passed if control.bug is not None and subject.bug is None]
    fixed = sum(any(action.ok for action in subject.events_of("act")) for subject in cured)
    return fixed, len(cured) - fixed


def mode_totals(mode: str, pairs: Sequence[Pair]) -> ModeTotals:
    active = _active(pairs)
    correct = [subject for control, subject in active if _is_correct(control)]
    natures = Counter(_nature(control, each) for control, subject in active for each in subject.events_of("detect"))
    fixed, shifted = cures(pairs)
    return ModeTotals(
        mode=mode,
        promise=PROMISES[mode],
        correct_runs=len(correct),
        correct_decisions=sum(len(trial.events_of("decide")) for trial in correct) if correct else None,
        false_actions=sum(len(trial.events_of("act")) for trial in correct),
        runs_with_false_action=sum(bool(trial.events_of("act")) for trial in correct),
        injected_findings=natures["injected"],
        false_findings=natures["false"],
        buggy_runs=sum(control.bug is not None for control, _ in active),
        fixed=fixed,
        shifted=shifted,
        decisions=sum(len(subject.events_of("decide")) for _, subject in active) if active else None,
        dropped=None,
        holds=None,
        inference_median_ms=None,
        inference_p95_ms=None,
    )


def finding_counts(pairs: Iterable[Pair]) -> tuple[FindingCount, ...]:
    counts = Counter(
        (subject.mode, subject.scenario, each.trigger or "", each.diagnosis or "", _nature(control, each))
        for control, subject in _active(pairs)
        for each in subject.events_of("detect")
    )
    return tuple(
        FindingCount(
            mode=mode,
            scenario=scenario,
            tier="likely",
            trigger=trigger,
            diagnosis=diagnosis,
            nature=nature,
            count=count,
        )
        for (mode, scenario, trigger, diagnosis, nature), count in sorted(counts.items())
    )


def action_counts(pairs: Iterable[Pair]) -> tuple[ActionCount, ...]:
    counts = Counter(
        (subject.mode, subject.scenario, each.action or "", _is_correct(control))
        for control, subject in _active(pairs)
        for each in subject.events_of("act")
    )
    return tuple(
        ActionCount(mode=mode, scenario=scenario, action=action, on_correct_app=correct, count=count)
        for (mode, scenario, action, correct), count in sorted(counts.items())
    )


def discovery(pairs: Iterable[Pair]) -> tuple[DiscoveryResult, ...]:
    runs: dict[tuple[str, str], list[bool]] = {}
    for _, subject in _active(pairs):
        if (layer := (subject.app, subject.layer)) in DECLARED_STORES and subject.stores is not None:
            source = DECLARED_STORES[layer][0]
            runs.setdefault(layer, []).append(any(store.source == source for store in subject.stores))
    return tuple(
        DiscoveryResult(
            app=app,
            layer=layer,
            source=source,
            expected=expected,
            found=Share(count=sum(found), of=len(found)),
            as_declared=set(found) == {expected},
        )
        for (app, layer), (source, expected) in sorted(DECLARED_STORES.items())
        if (found := runs.get((app, layer)))
    )
