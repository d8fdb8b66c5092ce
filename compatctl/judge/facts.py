"""Reads the facts of the verdict table off one attempt's records."""

from collections.abc import Sequence

from compatctl.definitions.step import INPUTS
from compatctl.judge.differences import difference
from compatctl.judge.facets.errors import new_errors
from compatctl.judge.facets.glances import has_had_effect
from compatctl.judge.facets.requests import outside_calls
from compatctl.judge.oracle import what_is_wrong
from compatctl.judge.promises import Terms, before_a_missed_step, broken
from compatctl.judge.table import Facts
from compatctl.plan.latencies import LEAST_GAP_MS
from compatctl.plan.plan import FIRST_RULES
from compatctl.plan.spec import Comparison, TrialSpec
from compatctl.records.summary import Difference
from compatctl.records.trial import CONSOLE_FLOOD, TrialRecord

SLIP_MS = LEAST_GAP_MS
"""A send this late could change the order of a race."""

BREAKAGES = {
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


def is_sound(record: TrialRecord) -> bool:
    return record.ending == "completed" and not has_slipped(record)


def pair_facts(
    comparison: Comparison, controls: Sequence[TrialRecord], subject: TrialRecord, between: tuple[Difference, ...]
) -> Facts:
    if unsound := unsound_facts(comparison, controls, subject):
        return unsound
    is_old, slow = comparison.rules == FIRST_RULES, _why_too_slow(comparison, subject)
    # Slowness can hide what a subject would have done, not what it did.
    inactive = why_inactive(comparison.candidate, controls[0], subject) or (slow if is_old else None)
    unmet = subject.conditions_unmet and f"not measured: {subject.conditions_unmet[0]}"
    terms = Terms(
        comparison.promise, comparison.scenario, comparison.rules, comparison.delay_ms, comparison.check == "devtools"
    )
    found = broken(terms, controls, subject) if subject.ending == "completed" else ()
    found = (
        before_a_missed_step(controls, subject)
        if comparison.candidate.site and subject.ending == "missed-step"
        else found
    )
    is_whole = not is_old and not comparison.scenario.generates_calls
    is_replayed = controls[0].clock == "virtual" and controls[0].is_of_checked_app
    return Facts(
        breakage=breakage(comparison, controls, subject) + (outside_calls(controls, subject) if is_whole else ()),
        inactive=inactive or unmet or None,
        not_measured=bool(unmet) and not inactive,
        between_controls=between,
        broken_promise=found,
        incomplete=None if is_old else slow or _why_incomplete(comparison, controls, subject),
        is_told_from_noise=not is_old,
        # The recording would give the same again.
        is_final=is_replayed and bool(_why_idle(comparison, controls[0])),
    )


def _why_unanswered(comparison: Comparison, control: TrialRecord) -> str | None:
    # Checks call addresses that fail on purpose.
    if (refused := control.refused_calls) and not comparison.scenario.runs_code:
        advice = "; name its origin with --origin" * bool(comparison.candidate.site)
        return f"the app's own call to {refused[0]} was refused, so what depends on it was not compared{advice}"
    return next(iter(control.unanswered), None)


def _why_idle(comparison: Comparison, control: TrialRecord) -> str | None:
    """Why the app itself could not do its work."""
    if unanswered := _why_unanswered(comparison, control):
        return unanswered
    is_a_flow = (site := comparison.candidate.site) and not (site.test or comparison.check)
    if is_a_flow and not (any(s.action in INPUTS for s in comparison.scenario.steps) and has_had_effect(control)):
        outside = control.refused and f" (it was refused {control.refused[0]}; name that with --origin)"
        raised = control.errors and f" (without the subject it raises: {control.errors[0].message[:100]})"
        return f"the page only loaded: no input had an effect{outside or raised or ''}. Give a --flow that uses the app"
    return None


def _why_incomplete(comparison: Comparison, controls: Sequence[TrialRecord], subject: TrialRecord) -> str | None:
    if idle := _why_idle(comparison, controls[0]):
        return idle
    if limit := next((limit for record in (subject, *controls) for limit in record.limits), None):
        return f"the page went past compatctl's limit of {limit}, so not all of it was compared"
    is_cut_short = any(check.status == "cut-short" for check in subject.checks)
    return "so many checks ran out of time that the rest were cut short" if is_cut_short else None


def unsound_facts(
    comparison: Comparison, controls: Sequence[TrialRecord], subject: TrialRecord, *, timing_matters: bool = True
) -> Facts | None:
    scenario = comparison.scenario
    for record in (*controls, subject):
        if record.ending == "unsupported":
            return Facts(unsound=f"not measured: {record.detail}", not_measured=True, is_final=True)
        if record.ending == "hung" and CONSOLE_FLOOD in record.limits:
            return Facts(unsound=f"the page ran out of time after {CONSOLE_FLOOD}; raise --trial-timeout")
        if record.ending in ("harness-error", "needs-real-clock"):
            return Facts(unsound=f"the harness broke: {record.detail}")
        if timing_matters and has_slipped(record):
            return Facts(unsound=f"the harness slipped by {SLIP_MS} ms or more; is the machine busy?")
    for control in controls:
        if control.ending != "completed":
            why = _why_unanswered(comparison, control)
            return Facts(unsound=f"a control did not complete: {control.detail}" + f". Before that, {why}" * bool(why))
        if control.dom is None:
            return Facts(unsound="the control's page has no element that matches the app's `root`")
        if control.conditions_unmet:
            return Facts(unsound=f"not measured: {control.conditions_unmet[0]}", not_measured=True)
        if late := [check.name for check in control.checks if check.status in ("timeout", "cut-short")]:
            return Facts(unsound=f"a control's check ran out of time: {late[0]}")
        if not control.checks and any(step.run_checks for step in scenario.steps):
            return Facts(unsound="not measured: the scenario's modules define no check", not_measured=True)
        if control.checks and all(check.status == "unsupported" for check in control.checks):
            return Facts(
                unsound="not measured: this browser can do none of the checks", not_measured=True, is_final=True
            )
        is_asked = timing_matters and not comparison.may_be_wrong and comparison.check != "second-visit"
        if is_asked and (wrong := what_is_wrong(scenario, control)):
            return Facts(unsound=f"a control ended wrong, and its layer declares no latent bug: {wrong}")
    return None


def breakage(comparison: Comparison, controls: Sequence[TrialRecord], subject: TrialRecord) -> tuple[Difference, ...]:
    errors = new_errors(controls, subject)
    if subject.ending == "completed":
        return errors
    # One bundler's refusal must not pass for another's.
    is_the_routes = subject.ending == "build-failed" and comparison.candidate.app.install_route
    route = comparison.name.row.app if is_the_routes else ""
    # A server's output follows the first line, with ports and times that are never the same twice.
    change = ["completed", subject.detail.partition("\n")[0]]
    return (*errors, difference("error", BREAKAGES[subject.ending], "completed", subject.detail, route, change))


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
    if comparison.rules > FIRST_RULES and comparison.scenario.runs_code:
        return None
    too_slow = comparison.promise == "never-worse" and subject.probe and subject.probe.too_slow
    return f"the subject was too slow to act: {too_slow}" if too_slow else None
