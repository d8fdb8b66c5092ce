"""All that a summary needs of one group, small enough to keep for a whole run."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from compatctl.judge.attempts import Resolution
from compatctl.judge.differences import first_of_each
from compatctl.judge.exercising import exercised_in, footprint_in
from compatctl.judge.facets.requests import added_headers
from compatctl.judge.facets.storage import added_keys
from compatctl.judge.facts import has_slipped, is_sound, replaced_by_subject, why_not_acting
from compatctl.judge.group import GroupJudge
from compatctl.judge.known import impact_in, is_listed
from compatctl.judge.oracle import what_is_wrong
from compatctl.judge.table import Rule
from compatctl.plan.spec import Comparison
from compatctl.plan.trials import Group, Trial
from compatctl.records.calls import Footprint
from compatctl.records.summary import Difference, Evidence, RequestCounts
from compatctl.records.trial import CheckResult, Noise, Readiness, TrialRecord
from compatctl.values import Impact


@dataclass(frozen=True, slots=True)
class PairResult:
    trial: Trial
    resolution: Resolution
    evidence: Evidence | None
    control_wrong: bool | None = None
    """None unless both sides completed on time, under the cell's conditions, with the subject at work."""
    subject_wrong: bool | None = None
    probe: Readiness | None = None
    checks: tuple[str, ...] = ()
    """In the order in which they ran."""
    unmeasured_checks: tuple[str, ...] = ()
    both_completed: bool = False
    has_oracle: bool = False
    introduced_bug: bool = False
    noise: Noise = field(default_factory=Noise)
    requests: RequestCounts | None = None
    moved_to_real_clock: bool = False
    footprint: Footprint | None = None
    exercised: frozenset[str] = frozenset()
    programs: int = 0
    findings: tuple[tuple[Difference, Impact], ...] = ()
    """The differences that failed it, and those that only their impact kept from that."""
    wrong_ending: str | None = None
    """How the subject's trial ended, if it alone ended wrong."""

    @property
    def counts(self) -> bool:
        """Whether it belongs in a rate. A subject that could not act would make every rate look its best."""
        return self.control_wrong is not None


@dataclass(slots=True)
class GroupResult:
    group: Group
    pairs: list[PairResult] = field(default_factory=list)
    completed: int = 0
    reruns: int = 0
    reused: int = 0
    control_pairs: int = 0
    is_pooled: bool = False
    """It has been told what the controls of its row's other seeds showed."""
    differing_controls: list[Evidence] = field(default_factory=list)
    span: tuple[float, float] | None = None
    endings: dict[str, str] = field(default_factory=dict)
    """By trial id: right, wrong, or how it was cut short."""
    traced: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """By a difference's name: the members that make it, or none if they were looked for in vain."""
    source_lines: dict[str, str] = field(default_factory=dict)
    seen: frozenset[tuple[str, str]] = frozenset()
    """Kinds and names: browsers, replaced APIs, added headers and nodes, refused addresses, collector hits."""


def group_result(group: Group, judge: GroupJudge) -> GroupResult:
    records, result = [record for record in judge.records.values() if record.attempt > 0], GroupResult(group)
    result.traced, result.source_lines = dict(judge.traced), dict(judge.source_lines)
    result.completed = len({record.id for record in records} & {trial.id for trial in group.trials})
    result.reruns = len(records) - result.completed
    result.reused = sum(record.is_reused for record in records)
    if ran := [record for record in records if not record.is_reused]:
        result.span = min(r.started for r in ran), max(r.started + r.seconds for r in ran)
    scenario = judge.comparisons[0].scenario
    for record in sorted(records, key=lambda r: (is_sound(r), -r.attempt)):
        judged = "wrong" if what_is_wrong(scenario, record) else "right"
        ending = judged if record.ending == "completed" else record.ending
        result.endings[record.id] = "harness-error" if has_slipped(record) else ending
    seen = {("browser", record.browser) for record in records if record.browser}
    result.pairs = [_pair_result(group, each, judge, seen) for each in judge.comparisons if each.baselines]
    result.is_pooled = any(retry.noise for retry in judge.retries)
    for comparison in {each.specs[0].name: each for each in judge.comparisons}.values():
        if not scenario.generates_calls and (compared := judge.compared_controls(comparison)):
            result.control_pairs += 1
            if compared[1]:
                first, second = (spec.name for spec in judge.as_run(comparison).baselines)
                result.differing_controls.append(
                    evidence_of(group.id, first, second, Rule.CONTROLS_DIFFER.value, *compared)
                )
    result.seen = frozenset(seen)
    return result


def evidence_of(
    group: str, control: Trial, trial: Trial, reason: str, attempt: int, differences: Iterable[Difference]
) -> Evidence:
    where = {"trial": trial.id, "control": control.id, "group": group, "attempt": attempt, "seed": trial.seed}
    return Evidence.model_validate(
        where
        | {
            "reason": reason,
            "between_controls": reason == Rule.CONTROLS_DIFFER.value,
            "differences": first_of_each(differences),
        }
    )


def _pair_result(group: Group, planned: Comparison, judge: GroupJudge, seen: set[tuple[str, str]]) -> PairResult:
    comparison, resolution = judge.as_run(planned), judge.resolution(planned)
    trial, scenario, evidence = comparison.candidate.name, comparison.scenario, None
    if resolution.verdict != "pass" or resolution.known:
        shown = resolution.differences + resolution.between_controls + resolution.known
        reason, attempt = resolution.reason or "a known difference", resolution.attempt or 1
        evidence = evidence_of(group.id, comparison.baselines[0].name, trial, reason, attempt, shown)
    control, subject = resolution.control, resolution.subject
    without_records = replace(resolution, control=None, subject=None)
    failed = resolution.differences if resolution.verdict == "fail" else ()
    slight = (found for found in resolution.known if not is_listed(comparison, found))
    result = PairResult(
        planned.name,
        without_records,
        evidence,
        has_oracle=bool(scenario.oracle),
        noise=judge.noise(planned),
        moved_to_real_clock=comparison is not planned,
        findings=tuple((found, impact_in(comparison, found)) for found in (*failed, *slight)),
    )
    if scenario.generates_calls and not comparison.candidate.neighbour:
        members, programs = exercised_in(comparison, judge.records)
        footprint = footprint_in(judge.records, comparison.candidate)
        result = replace(result, footprint=footprint, exercised=frozenset(members), programs=programs)
    if not (control and subject and control.ending == "completed"):
        return result
    has_failed = resolution.verdict == "fail"
    control_wrong, subject_wrong = (what_is_wrong(scenario, record) is not None for record in (control, subject))
    if subject.ending != "completed":
        ran = subject.ending != "build-failed"
        return replace(result, introduced_bug=has_failed and ran and result.has_oracle and not control_wrong)
    seen |= _seen(trial, control, subject)
    is_fair = not any(has_slipped(record) or record.conditions_unmet for record in (control, subject))
    counts = has_failed or (is_fair and not why_not_acting(comparison, control, subject))
    return replace(
        result,
        control_wrong=control_wrong if counts else None,
        subject_wrong=subject_wrong if counts else None,
        probe=subject.probe if subject.probe and subject.probe.state == "ready" else None,
        checks=tuple(check.name for check in subject.checks if check.status != "declined"),
        unmeasured_checks=tuple(
            check.name for check in control.checks if check.status == "unsupported" or _threw(check)
        ),
        requests=_request_counts(subject),
        both_completed=True,
        wrong_ending=None if control_wrong else what_is_wrong(scenario, subject),
        introduced_bug=has_failed and subject_wrong and not control_wrong,
    )


def _threw(check: CheckResult) -> bool:
    return isinstance(check.value, dict) and check.value.keys() == {"threw"}


def _request_counts(record: TrialRecord) -> RequestCounts | None:
    if record.other_calls is None:
        return None
    compared = len(record.requests) + len(record.other_calls)
    return RequestCounts(compared=compared, not_compared=record.uncompared_requests, refused=len(record.refused))


def _seen(trial: Trial, control: TrialRecord, subject: TrialRecord) -> set[tuple[str, str]]:
    is_overlay_wanted = trial.boot == "devtools"
    by_kind = {
        "replaced": replaced_by_subject(control, subject),
        "header": added_headers(control, subject),
        "node": set() if is_overlay_wanted else set(subject.outside_root) - set(control.outside_root),
        "storage": added_keys(control, subject),
        "refused": {address.partition("?")[0] for address in set(subject.refused) - set(control.refused)},
        "collector": {trial.row.app} if subject.activity.collector_hits else set(),
    }
    return {(kind, name) for kind, names in by_kind.items() for name in names}
