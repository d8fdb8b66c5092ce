"""All that a summary needs of one group, small enough to keep for a whole run."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

from compatctl.definitions.subject import CONTROL
from compatctl.judge.attempts import CONTROLS_DIFFER, Resolution
from compatctl.judge.differences import distinct, first_of_each
from compatctl.judge.facets.calls import exercised
from compatctl.judge.facets.requests import added_headers
from compatctl.judge.facets.storage import added_keys
from compatctl.judge.facts import has_slipped, is_sound, replaced_by_subject, why_not_acting
from compatctl.judge.group import GroupJudge
from compatctl.judge.known import impact_in, is_listed
from compatctl.judge.network import NetworkResult, network_result
from compatctl.judge.oracle import what_is_wrong
from compatctl.plan.spec import Comparison
from compatctl.plan.trials import Group, Trial
from compatctl.records.calls import Footprint
from compatctl.records.summary import Difference, Evidence, RequestCounts, Writes
from compatctl.records.trial import CauseRecord, CheckResult, Readiness, TrialRecord
from compatctl.values import Impact, host_of

MOST_SHOWN = 20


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
    requests: RequestCounts | None = None
    moved_to_real_clock: bool = False
    footprint: Footprint | None = None
    exercised: frozenset[str] = frozenset()
    programs: int = 0
    findings: tuple[tuple[Difference, Impact], ...] = ()
    """The differences that failed it, and those that only their impact kept from that."""
    wrong_ending: str | None = None
    """How the subject's trial ended, if it alone ended wrong."""
    network: NetworkResult | None = None
    """In a run with bad networks."""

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
    differing_controls: list[Evidence] = field(default_factory=list)
    span: tuple[float, float] | None = None
    endings: dict[str, str] = field(default_factory=dict)
    """By trial id: right, wrong, or how it was cut short."""
    traced: list[CauseRecord] = field(default_factory=list)
    writes: Writes = field(default_factory=Writes)
    refused: set[str] = field(default_factory=set)
    """The other hosts that a real app asked."""
    functions: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    """The subject's that are `known`, and those that `ran`."""
    unused_functions: dict[int, str] = field(default_factory=dict)
    """Where the largest of the rest were written."""
    seen: frozenset[tuple[str, str]] = frozenset()
    """Kinds and names: browsers, replaced APIs, added headers and nodes, refused addresses, collector hits."""


def group_result(group: Group, judge: GroupJudge) -> GroupResult:
    records, result = [record for record in judge.records.values() if record.attempt > 0], GroupResult(group)
    result.traced = list(judge.traced)
    result.completed = len({record.id for record in records} & {trial.id for trial in group.trials})
    result.reruns = len(records) - result.completed
    result.reused = sum(record.is_reused for record in records)
    if ran := [record for record in records if not record.is_reused]:
        result.span = min(r.started for r in ran), max(r.started + r.seconds for r in ran)
    scenario = judge.comparisons[0].scenario
    for record in sorted((r for r in records if not r.is_partial), key=lambda r: (is_sound(r), -r.attempt)):
        judged = "wrong" if what_is_wrong(scenario, record) else "right"
        ending = judged if record.ending == "completed" else record.ending
        result.endings[record.id] = "harness-error" if has_slipped(record) else ending
    seen = {("browser", record.browser) for record in records if record.browser}
    for record in records if judge.comparisons[0].candidate.site else ():
        result.writes |= writes_in(record)
        result.refused |= {
            host_of(address) for address in record.refused if record.id.split("/")[3].startswith(CONTROL)
        }
    for counted in (cast(dict[str, Any], r.measured["coverage"]) for r in records if "coverage" in r.measured):
        result.functions["known"] |= set(counted["known"])
        result.functions["ran"] |= set(counted["ran"])
        result.unused_functions |= dict(counted["unused"])
    result.pairs = [_pair_result(group, each, judge, seen) for each in judge.comparisons]
    for comparison in {each.specs[0].name: each for each in judge.comparisons}.values():
        if not scenario.generates_calls and (compared := judge.compared_controls(comparison)):
            result.control_pairs += 1
            if compared[1]:
                first, second = (spec.name for spec in judge.as_run(comparison).baselines)
                result.differing_controls.append(evidence_of(group.id, first, second, CONTROLS_DIFFER, *compared))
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
            "between_controls": reason == CONTROLS_DIFFER,
            "differences": _shown(distinct(differences)),
        }
    )


def _shown(differences: Sequence[Difference]) -> tuple[Difference, ...]:
    """One of each name, and as many more as there is room for."""
    return distinct((*first_of_each(differences), *differences[:MOST_SHOWN]))


def _pair_result(group: Group, planned: Comparison, judge: GroupJudge, seen: set[tuple[str, str]]) -> PairResult:
    comparison, resolution = judge.as_run(planned), judge.resolution(planned)
    trial, scenario, evidence = comparison.candidate.name, comparison.scenario, None
    if resolution.verdict != "pass" or resolution.known:
        between = resolution.between_controls if resolution.reason == CONTROLS_DIFFER else ()
        shown = resolution.differences + between + resolution.known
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
        moved_to_real_clock=comparison is not planned,
        findings=tuple((found, impact_in(comparison, found)) for found in (*failed, *slight)),
    )
    if scenario.generates_calls and not comparison.candidate.neighbour:
        every = [r for r in judge.records_of(comparison.specs) if r.ending == "completed" and not r.is_partial]
        if first := next((each for each in every if each.programs), None):
            members = exercised([each for each in every if each.id != first.id][:2], first)
            result = replace(result, exercised=frozenset(members), programs=len(first.calls))
        result = replace(result, footprint=judge.footprint(comparison.candidate))
    if subject and subject.is_partial:  # Its ending and its counts are those of a whole trial.
        control, subject = (
            next((r for r in judge.records_of([s]) if is_sound(r) and not r.is_partial), None)
            for s in (comparison.baselines[0], comparison.candidate)
        )
    if not (control and subject and control.ending == "completed"):
        return result
    has_failed = resolution.verdict == "fail"
    control_wrong, subject_wrong = (what_is_wrong(scenario, record) is not None for record in (control, subject))
    is_fair = not any(has_slipped(record) or record.conditions_unmet for record in (control, subject))
    counts = has_failed or (is_fair and not why_not_acting(comparison, control, subject))
    wrong_ending = what_is_wrong(scenario, subject)
    if has_failed or (counts and resolution.verdict == "pass"):
        result = replace(result, network=_on_its_network(comparison, judge, subject, has_failed=has_failed))
    if comparison.clean:
        ended = result.network
        counts = ended is not None and "unknown" not in (ended.control.kind, ended.subject.kind)
        control_wrong, subject_wrong = (ended.control.is_wrong, ended.subject.is_wrong) if ended else (False, False)
        result, wrong_ending = replace(result, has_oracle=True), ended.subject.why if ended and subject_wrong else None
    if subject.ending != "completed":
        ran = subject.ending != "build-failed"
        return replace(result, introduced_bug=has_failed and ran and result.has_oracle and not control_wrong)
    seen |= _seen(trial, control, subject)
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
        wrong_ending=None if control_wrong else wrong_ending,
        introduced_bug=has_failed and subject_wrong and not control_wrong,
    )


def _on_its_network(
    comparison: Comparison, judge: GroupJudge, subject: TrialRecord, *, has_failed: bool
) -> NetworkResult | None:
    if not comparison.candidate.backend.schedule or comparison.scenario.runs_code:
        return None
    controls = judge.whole_records_of(comparison.baselines)
    clean = judge.whole_records_of(comparison.clean) if comparison.clean else controls
    if len(controls) < 2 or len(clean) < 2:
        return None
    return network_result(comparison, clean, controls, subject, has_failed=has_failed)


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


def writes_in(record: TrialRecord) -> Writes:
    def having(fate: str) -> tuple[str, ...]:
        calls = (each for each in record.other_calls or () if each.fate == fate and (each.writes or fate != "sent"))
        return tuple(sorted({f"{each.method} {each.path}" for each in calls}))

    return Writes(sent=having("sent"), held_back=having("held-back"))
