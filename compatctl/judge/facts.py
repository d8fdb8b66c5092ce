"""What keeps a trial from counting: a fault of the harness or a control, or a subject that was not at work."""

from dataclasses import dataclass

from compatctl.judge.hollow import why_unanswered
from compatctl.judge.oracle import what_is_wrong
from compatctl.plan.latencies import LEAST_GAP_MS
from compatctl.plan.spec import Comparison, TrialSpec
from compatctl.records.trial import CONSOLE_FLOOD, TrialRecord

SLIP_MS = LEAST_GAP_MS
"""A send this late could change the order of a race."""
_WHATEVER_THE_TIMING = ("build-failed", "boot-failed", "hung", "crashed")


@dataclass(frozen=True)
class Gap:
    reason: str
    not_measured: bool = False
    """A condition did not hold, or the browser cannot do it."""
    is_final: bool = False
    """Another attempt could not show anything else."""


def has_slipped(record: TrialRecord) -> bool:
    return record.slip_ms >= SLIP_MS and record.ending not in _WHATEVER_THE_TIMING


def is_sound(record: TrialRecord) -> bool:
    return record.ending == "completed" and not has_slipped(record)


def harness_fault(record: TrialRecord, *, timing_matters: bool) -> Gap | None:
    if record.ending == "unsupported":
        return Gap(f"not measured: {record.detail}", not_measured=True, is_final=True)
    if record.ending == "hung" and CONSOLE_FLOOD in record.limits:
        return Gap(f"the page ran out of time after {CONSOLE_FLOOD}; raise --trial-timeout")
    if record.ending in ("harness-error", "needs-real-clock"):
        return Gap(f"the harness broke: {record.detail}")
    if timing_matters and has_slipped(record):
        return Gap(f"the harness slipped by {SLIP_MS} ms or more; is the machine busy?")
    return None


def control_fault(comparison: Comparison, control: TrialRecord) -> Gap | None:
    scenario = comparison.scenario
    if control.ending != "completed":
        why = why_unanswered(comparison, [control])
        return Gap(f"a control did not complete: {control.detail}" + (f". Before that, {why}" if why else ""))
    if not (control.has_root or comparison.candidate.site):
        return Gap("the control's page has no element that matches the app's `root`")
    if control.conditions_unmet:
        return Gap(f"not measured: {control.conditions_unmet[0]}", not_measured=True)
    if late := [check.name for check in control.checks if check.status in ("timeout", "cut-short")]:
        return Gap(f"a control's check ran out of time: {late[0]}")
    if not control.checks and any(step.run_checks for step in scenario.steps):
        return Gap("not measured: the scenario's modules define no check", not_measured=True)
    if control.checks and all(check.status == "unsupported" for check in control.checks):
        return Gap("not measured: this browser can do none of the checks", not_measured=True, is_final=True)
    is_asked = not (comparison.may_be_wrong or control.is_partial or comparison.boot_check in ("second-visit", "ssr"))
    if is_asked and (wrong := what_is_wrong(scenario, control)):
        return Gap(f"a control ended wrong, and its layer declares no latent bug: {wrong}")
    if comparison.boot_check == "ssr" and not control.server_rendered:
        return Gap("the control's page is not rendered on the server")
    return None


def why_incomplete(comparison: Comparison, control: TrialRecord, subject: TrialRecord) -> str | None:
    if limit := next((limit for record in (subject, control) for limit in record.limits), None):
        return f"the page went past compatctl's limit of {limit}, so not all of it was compared"
    if any(check.status == "cut-short" for check in subject.checks):
        return "so many checks ran out of time that the rest were cut short"
    # Slowness can hide what a subject would have done, not what it did.
    return _why_too_slow(comparison, subject) or next(iter(subject.assumptions), None)


def replaced_by_subject(control: TrialRecord, subject: TrialRecord) -> set[str]:
    return set(subject.activity.replaced) - set(control.activity.replaced) | set(subject.activity.rewrapped)


def why_inactive(spec: TrialSpec, control: TrialRecord, subject: TrialRecord) -> str | None:
    if spec.subject is None:
        return None
    definition, seen, probe = spec.subject.definition, subject.activity, subject.probe
    if not seen.loaded:
        if spec.site:
            return "the subject did not run in the last page; does a service worker or another origin serve it?"
        return "the subject's entry did not run in the page; is the app's `entry` the file that its page loads?"
    if definition.probe and (probe is None or probe.state != "ready"):
        state = f"{probe.state}{': ' * bool(probe.reason)}{probe.reason}" if probe else "its probe is silent"
        return f"the subject was not ready ({state})"
    if probe and probe.mode and (mode := spec.subject.config.get(definition.mode_key)) and probe.mode != mode:
        return f"the subject ran in the mode {probe.mode}, not {mode}"
    if (wanted := definition.active_when) is None:
        return None
    if missing := set(wanted.replaces) - replaced_by_subject(control, subject):
        return f"the subject did not replace {', '.join(sorted(missing))}"
    if wanted.collector_hit and not seen.collector_hits and spec.expects_upload:
        return "the collector did not hear from the subject"
    if wanted.global_name and not seen.has_global:
        return f"the subject did not define {wanted.global_name}"
    return None


def why_not_acting(comparison: Comparison, control: TrialRecord, subject: TrialRecord) -> str | None:
    """Why the trial does not show what the subject does in this mode."""
    return why_inactive(comparison.candidate, control, subject) or _why_too_slow(comparison, subject)


def _why_too_slow(comparison: Comparison, subject: TrialRecord) -> str | None:
    # Checks stage no bug to act on, and ask for decisions faster than any app does.
    if comparison.scenario.runs_code:
        return None
    too_slow = comparison.promise == "never-worse" and subject.probe and subject.probe.too_slow
    return f"the subject was too slow to act: {too_slow}" if too_slow else None
