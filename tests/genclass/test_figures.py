"""How the probe's reports are judged, counted and shown."""

import pytest

from compatctl.definitions.catalog import load_catalog
from compatctl.genclass.extension import GenClass
from compatctl.genclass.records import Finding
from compatctl.measure.cost.judge import figures
from compatctl.records.trial import CheckResult, Readiness
from tests.judge.made import changed, ended, plan_for, summary_of

GENCLASS = load_catalog().subject("genclass").definition
RIGHT, WRONG = ended("f"), ended("f", {"counter": ["4"]})


def guarded(scenario, control, subject, **report):
    plan = plan_for(scenario, "never-worse", probe="probe.js")
    probe = Readiness(state="ready", decisions=5, **report)
    return summary_of(plan, control, changed(subject, probe=probe))


def facts(summary):
    return dict(GenClass().facts(summary))


@pytest.mark.parametrize(
    ("subject", "verdict"), [(WRONG, "fail"), (RIGHT, "inconclusive")], ids=["a difference", "none"]
)
def test_a_difference_counts_even_when_it_was_too_slow(subject, verdict):
    assert guarded("f", RIGHT, subject, too_slow="late").cells[0].verdict == verdict


def test_slowness_is_not_held_against_checks():
    trial = ended("calls", checks=(CheckResult(name="x"),))
    assert guarded("calls", trial, trial, too_slow="late").cells[0].verdict == "pass"


def test_a_time_that_includes_queueing_is_not_called_inference():
    shown = facts(guarded("f", RIGHT, RIGHT, inference_ms=(200,)))
    assert shown["Time to decide with queueing, median (95th percentile)"] == "on 200 ms (200 ms)"


def test_only_likely_findings_are_compared():
    summary = guarded("f", RIGHT, RIGHT, findings=(Finding(), *[Finding(tier="possible")] * 2))
    table = dict(GenClass().chapters(summary, {})[0].blocks[0].rows)
    assert summary.cells[0].findings == 1
    assert facts(summary)["False findings on correct apps"] == table["False findings on correct apps"] == "1 in 1 run"
    assert table["False hints on correct apps (the possible tier)"] == "2 in 1 run"


def test_each_target_is_shown_with_its_profile():
    summary = guarded("f", RIGHT, RIGHT)
    named = changed(summary, subject=changed(summary.subject, name="genclass"))
    advice = str(GenClass().chapters(named, {})[0].blocks[1])
    assert "balanced, is fitted to at most 0.3% in guard and 1% in heal; cautious meets 0.1% and 0.5%" in advice


@pytest.mark.parametrize(("worker", "apps"), [(False, "plain-html"), (True, None), (None, None)])
def test_a_model_on_the_main_thread_is_shown(worker, apps):
    assert facts(guarded("f", RIGHT, RIGHT, worker=worker)).get("Model without a worker, blocking the page") == apps


def budgets_on(app):
    plan = changed(plan_for("f", app=app), subject=GENCLASS)
    return [figure.budget for figure in figures(plan, {})[0] if figure.budget]


def test_the_size_budget_is_the_pinned_versions_own_in_our_kilobytes():
    """The limit is in each version's test/bundle.test.ts. With the consent mode it rises to 109.3."""
    limit_kib = {"0.3.0-beta.6": 109.0}[GENCLASS.packages["@genclass/runtime"]]
    assert budgets_on("react-vite") == [pytest.approx(limit_kib * 1.024, abs=0.1)]


def test_the_script_tag_has_no_size_budget():
    assert budgets_on("plain-html") == []
