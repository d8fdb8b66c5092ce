import pytest

from compatctl.genclass.records import Action, Finding
from compatctl.judge.group import GroupJudge
from compatctl.judge.results import group_result
from compatctl.judge.summary import summarise
from compatctl.plan.specs import comparisons_of
from compatctl.plan.trials import all_groups
from compatctl.records.trial import Activity, CheckResult, Readiness
from tests.judge.made import changed, ended, ended_wrong, plan_for, summary_of, totals_of

RIGHT, WRONG = ended("f"), ended("f", {"counter": ["4"]})
BLOCK = Action(action="block")


def probed(trial, **fields):
    return changed(trial, probe=Readiness(**{"state": "ready", "mode": "guard", "decisions": 5} | fields))


def guarding(name, **keys):
    return plan_for(name, "never-worse", probe="probe.js", config={"mode": "guard"}, **keys)


def by_seed(*records):
    return lambda trial, _: records[trial.seed - 1]


def test_a_run_without_records_is_inconclusive_and_has_no_figures():
    plan = guarding("f")
    summary = summarise(
        plan, [group_result(group, GroupJudge(comparisons_of(plan, group))) for group in all_groups(plan)], []
    )
    [cell] = summary.cells
    assert (summary.verdict, summary.trials.planned, summary.trials.completed) == ("inconclusive", 3, 0)
    assert {summary.trial_seconds, cell.control_buggy, cell.subject_buggy, cell.actions, cell.findings} == {None}
    assert not summary.activity.none_seen


def test_without_a_probe_actions_and_findings_are_null():
    summary = summary_of(plan_for("f"), RIGHT, RIGHT)
    [cell] = summary.cells
    assert (summary.modes, cell.actions, cell.findings, cell.subject_buggy) == (None, None, None, 0)


def test_without_an_oracle_bugs_are_null():
    trial = ended("calls", checks=(CheckResult(name="x"), CheckResult(name="y", status="unsupported")))
    [cell] = summary_of(plan_for("calls"), trial, trial).cells
    assert (cell.verdict, cell.control_buggy, cell.subject_buggy, cell.unmeasured_checks) == (
        "pass",
        None,
        None,
        ("y",),
    )


def test_what_the_probe_does_not_report_is_null():
    [totals] = totals_of(summary_of(guarding("f"), RIGHT, probed(RIGHT, decisions=None))).modes
    assert {totals.decisions, totals.correct_decisions, totals.dropped, totals.inference_median_ms} == {None}


def test_a_cell_takes_the_worst_of_its_pairs():
    late = changed(RIGHT, slip_ms=90)
    [cell] = summary_of(plan_for("f", seeds=3), RIGHT, by_seed(RIGHT, late, WRONG)).cells
    assert (cell.verdict, cell.evidence.seed, cell.judged, cell.introduced) == ("fail", 3, 2, 1)
    assert cell.pairs.model_dump() == {"pass": 1, "fail": 1, "inconclusive": 1}
    assert summary_of(plan_for("f", seeds=2), RIGHT, by_seed(RIGHT, late)).verdict == "inconclusive"


@pytest.mark.parametrize(("ending", "introduced"), [("hung", 1), ("missed-step", 1), ("build-failed", 0)])
def test_an_app_that_the_subject_stops_counts_as_a_bug_introduced(ending, introduced):
    assert summary_of(plan_for("f"), RIGHT, changed(RIGHT, ending=ending)).cells[0].introduced == introduced


@pytest.mark.parametrize(
    "idle",
    [
        lambda trial: probed(trial, too_slow="late"),
        lambda trial: probed(trial, mode="observe"),
        lambda trial: probed(trial, state="failed"),
        lambda trial: changed(probed(trial), activity=Activity()),
        lambda trial: changed(probed(trial), conditions_unmet=("hidden",)),
        lambda trial: changed(probed(trial), slip_ms=90),
    ],
    ids=["too slow", "wrong mode", "not ready", "not loaded", "condition unmet", "slipped"],
)
def test_a_trial_that_shows_nothing_stays_out_of_every_denominator(idle):
    correct = summary_of(guarding("f", seeds=2), RIGHT, by_seed(probed(RIGHT), idle(RIGHT)))
    [totals] = totals_of(correct).modes
    assert (totals.correct_runs, totals.correct_decisions, correct.cells[0].judged) == (1, 5, 1)
    stale = ended_wrong("a")
    assert summary_of(guarding("a", seeds=2), stale, by_seed(probed(stale), idle(stale))).modes[0]["buggy_runs"] == 1
    assert summary_of(guarding("f"), RIGHT, idle(RIGHT)).cells[0].subject_buggy is None


def test_the_speed_of_a_subject_that_was_too_slow_is_still_shown():
    [totals] = totals_of(
        summary_of(guarding("f"), RIGHT, probed(RIGHT, too_slow="late", dropped=2, inference_ms=(900,)))
    ).modes
    assert (totals.correct_runs, totals.correct_decisions) == (0, None)
    assert (totals.decisions, totals.dropped, totals.inference_median_ms) == (5, 2, 900)


def test_a_bug_is_fixed_only_after_an_action_that_worked():
    right, stale = ended("a"), ended_wrong("a")
    subjects = by_seed(
        probed(right, actions=(BLOCK,)),
        probed(right),
        probed(right, actions=(Action(ok=False),)),
        probed(stale, actions=(BLOCK,)),
    )
    summary = summary_of(guarding("a", seeds=4), stale, subjects)
    [cell], [totals] = summary.cells, totals_of(summary).modes
    assert (cell.verdict, cell.control_buggy, cell.subject_buggy, cell.fixed, cell.shifted) == ("pass", 4, 1, 1, 2)
    assert (totals.buggy_runs, totals.fixed, totals.shifted, totals.false_actions) == (4, 1, 2, 0)


def test_on_a_correct_app_a_finding_is_false_unless_it_names_the_injected_fault():
    findings = Finding(trigger="failure", diagnosis="failing"), Finding(trigger="request", diagnosis="failing")
    [totals] = totals_of(
        summary_of(guarding("d"), ended("d"), probed(ended("d"), findings=findings, actions=(BLOCK,) * 2))
    ).modes
    assert (totals.injected_findings, totals.false_findings) == (1, 1)
    assert (totals.false_actions, totals.runs_with_false_action) == (2, 1)


@pytest.mark.parametrize(
    ("keys", "seen", "none_seen"),
    [({}, {}, True), ({"active_when": {}}, {}, True), ({}, {"replaced": ("fetch",)}, False)],
)
def test_no_activity_seen(keys, seen, none_seen):
    summary = summary_of(plan_for("f", **keys), RIGHT, changed(RIGHT, activity=Activity(loaded=True, **seen)))
    assert (summary.verdict, summary.activity.none_seen) == ("pass", none_seen)


@pytest.mark.parametrize(
    ("on_real", "compared", "agreed"), [(RIGHT, 1, 1), (WRONG, 1, 0), (changed(WRONG, slip_ms=90), 0, 0)]
)
def test_the_clock_sample_compares_only_trials_that_ran_on_time(on_real, compared, agreed):
    def side(trial, _):
        return on_real if trial.on_real_clock else RIGHT

    sample = summary_of(plan_for("f", clock="virtual"), side, side).clock_sample
    assert (sample.planned, sample.compared, sample.agreed) == (1, compared, agreed)
