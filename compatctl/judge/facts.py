"""Reads the facts of the verdict table off one attempt's records."""

from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from compatctl.judge.oracle import what_is_wrong
from compatctl.judge.promises import broken, new_errors
from compatctl.judge.shown import difference
from compatctl.judge.table import Facts
from compatctl.matrix.draws import LEAST_GAP_MS
from compatctl.matrix.subject import KnownDifference
from compatctl.matrix.trials import Trial, setup_of
from compatctl.records.plan import Plan
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord

SLIP_MS = LEAST_GAP_MS
"""A send this late could change the order of a race."""

_BREAKAGES = {
    "build-failed": "build",
    "boot-failed": "boot",
    "missed-step": "missed-step",
    "unsettled": "never-quiet",
    "hung": "hang",
    "crashed": "crash",
}
_WHATEVER_THE_TIMING = ("build-failed", "boot-failed", "hung", "crashed")


def has_slipped(record: TrialRecord) -> bool:
    return record.slip_ms >= SLIP_MS and record.ending not in _WHATEVER_THE_TIMING


def pair_facts(
    plan: Plan, trial: Trial, controls: Sequence[TrialRecord], subject: TrialRecord, between: tuple[Difference, ...]
) -> Facts:
    if unsound := unsound_facts(plan, trial, controls, subject):
        return unsound
    scenario, promise = plan.scenarios[trial.row.scenario].definition, plan.subject.modes[trial.mode].promise
    inactive = why_idle(plan, trial, controls[0], subject)
    unmet = subject.conditions_unmet and f"not measured: {subject.conditions_unmet[0]}"
    return Facts(
        breakage=breakage(controls, subject),
        inactive=inactive or unmet or None,
        not_measured=bool(unmet) and not inactive,
        between_controls=between,
        broken_promise=broken(promise, scenario, controls[0], subject) if subject.ending == "completed" else (),
    )


def unsound_facts(
    plan: Plan, trial: Trial, controls: Sequence[TrialRecord], subject: TrialRecord, *, timing_matters: bool = True
) -> Facts | None:
    scenario = plan.scenarios[trial.row.scenario].definition
    may_be_wrong = trial.row.scenario in plan.apps[trial.row.app].layers[trial.row.layer].latent_bugs
    for record in (*controls, subject):
        if record.ending == "unsupported":
            return Facts(unsound=f"not measured: {record.detail}", not_measured=True, is_final=True)
        if record.ending == "harness-error":
            return Facts(unsound=f"the harness broke: {record.detail}")
        if timing_matters and has_slipped(record):
            return Facts(unsound=f"the harness slipped by {SLIP_MS} ms or more; is the machine busy?")
    for control in controls:
        if control.ending != "completed":
            return Facts(unsound=f"a control did not complete: {control.detail}")
        if control.dom is None:
            return Facts(unsound="the control's page has no element that matches the app's `root`")
        if control.conditions_unmet:
            return Facts(unsound=f"not measured: {control.conditions_unmet[0]}", not_measured=True)
        if late := [check.name for check in control.checks if check.status == "timeout"]:
            return Facts(unsound=f"a control's check ran out of time: {late[0]}")
        if not control.checks and any(step.run_checks for step in scenario.steps):
            return Facts(unsound="not measured: the scenario's modules define no check", not_measured=True)
        if control.checks and all(check.status == "unsupported" for check in control.checks):
            return Facts(
                unsound="not measured: this browser can do none of the checks", not_measured=True, is_final=True
            )
        if timing_matters and not may_be_wrong and (wrong := what_is_wrong(scenario, control)):
            return Facts(unsound=f"a control ended wrong, and its layer declares no latent bug: {wrong}")
    return None


def breakage(controls: Sequence[TrialRecord], subject: TrialRecord) -> tuple[Difference, ...]:
    errors = new_errors(controls, subject)
    if subject.ending == "completed":
        return errors
    return (*errors, difference("error", _BREAKAGES[subject.ending], "completed", subject.detail))


def replaced_by_subject(control: TrialRecord, subject: TrialRecord) -> set[str]:
    return set(subject.activity.replaced) - set(control.activity.replaced) | set(subject.activity.rewrapped)


def why_inactive(plan: Plan, trial: Trial, control: TrialRecord, subject: TrialRecord) -> str | None:
    seen, probe, wanted = subject.activity, subject.probe, plan.subject.active_when
    if not seen.loaded:
        return "the subject's entry did not run in the page; is the app's `entry` the file that its page loads?"
    if plan.subject.probe and (probe is None or probe.state != "ready"):
        state = f"{probe.state}{': ' * bool(probe.reason)}{probe.reason}" if probe else "its probe is silent"
        return f"the subject was not ready ({state})"
    mode = setup_of(plan, trial).config.get("mode") if probe and probe.mode else None
    if probe and mode and probe.mode != mode:
        return f"the subject ran in the mode {probe.mode}, not {mode}"
    if wanted is None:
        return None
    if missing := set(wanted.replaces) - replaced_by_subject(control, subject):
        return f"the subject did not replace {', '.join(sorted(missing))}"
    if wanted.collector_hit and not seen.collector_hits:
        return "the collector did not hear from the subject"
    if wanted.global_name and not seen.has_global:
        return f"the subject did not define {wanted.global_name}"
    return None


def why_idle(plan: Plan, trial: Trial, control: TrialRecord, subject: TrialRecord) -> str | None:
    """Why the trial does not show what the subject does in this mode."""
    if inactive := why_inactive(plan, trial, control, subject):
        return inactive
    if plan.subject.modes[trial.mode].promise == "never-worse" and subject.probe and subject.probe.too_slow:
        return f"the subject was too slow to act: {subject.probe.too_slow}"
    return None


def covers(entry: KnownDifference, cell: str, name: str) -> bool:
    return entry.difference == name and fnmatchcase(cell, entry.cells)


def with_known_apart(facts: Facts, known: Sequence[KnownDifference], cell: str) -> Facts:
    def is_known(found: Difference) -> bool:
        return any(covers(entry, cell, found.name) for entry in known)

    declared = tuple(filter(is_known, facts.breakage + facts.broken_promise))
    if not declared:
        return facts
    # A trial that did not complete was never compared, and knowing why does not make it a pass.
    cut_short = next((d for d in declared if d.name.removeprefix("error:") in _BREAKAGES.values()), None)
    return replace(
        facts,
        breakage=tuple(found for found in facts.breakage if not is_known(found)),
        broken_promise=tuple(found for found in facts.broken_promise if not is_known(found)),
        inactive=f"the known {cut_short.name} leaves nothing to compare" if cut_short else facts.inactive,
        known=declared,
    )
