import re
from itertools import product

import pytest

from compatctl.records.trial import Activity, CheckResult, Readiness
from tests.judge.made import BOOM, changed, ended, plan_for, summary_of, with_child

RIGHT, WRONG = ended("f"), ended("f", {"counter": ["4"]})
CUT_SHORT = {
    "build-failed": "error:build",
    "boot-failed": "error:boot",
    "missed-step": "error:missed-step",
    "unsettled": "error:never-quiet",
    "hung": "error:hang",
    "crashed": "error:crash",
}
# Unsound, subject broke, inactive, the controls' server differs, promise broken. A dot stands for either.
TABLE = {
    "1....": "inconclusive",
    "01...": "fail",
    "001..": "inconclusive",
    "000.1": "fail",
    "00010": "inconclusive",
    "00000": "pass",
}


def cell(control, subject, repeat=None, plan=None):
    return summary_of(plan or plan_for("f"), control, subject, repeat).cells[0]


@pytest.mark.parametrize("bits", list(map("".join, product("01", repeat=5))))
def test_every_combination_of_facts_has_its_verdict(bits):
    is_unsound, has_broken, is_inactive, controls_differ, breaks_promise = (bit == "1" for bit in bits)

    def control(trial, attempt):
        return changed(RIGHT, server=RIGHT.server | {"id": len(trial.mode) + 20 * attempt if controls_differ else 1})

    subject = changed(
        with_child(RIGHT, "more") if breaks_promise else RIGHT,
        server=RIGHT.server | {"id": 1},
        slip_ms=90 if is_unsound else 0,
        errors=(BOOM,) if has_broken else (),
        activity=Activity(loaded=not is_inactive),
    )
    [expected] = [verdict for pattern, verdict in TABLE.items() if re.fullmatch(pattern, bits)]
    found = cell(control, subject)
    assert (found.verdict, bool(found.differences)) == (expected, expected == "fail")


@pytest.mark.parametrize(("ending", "name"), CUT_SHORT.items())
def test_a_trial_cut_short_fails_only_when_it_is_the_subjects_alone(ending, name):
    broken = changed(RIGHT, ending=ending, activity=Activity())
    assert (cell(RIGHT, broken).verdict, cell(RIGHT, broken).differences) == ("fail", (name,))
    assert cell(broken, broken).verdict == cell(RIGHT, broken, repeat=broken).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"ending": "harness-error"}, "the harness broke"),
        ({"ending": "unsupported"}, "not measured"),
        ({"slip_ms": 40}, "the harness slipped"),
        ({"conditions_unmet": ("the tab did not become hidden",)}, "not measured"),
    ],
)
def test_the_harnesss_own_trouble_neither_passes_nor_fails(fields, reason):
    troubled = changed(RIGHT, **fields)
    for found in (cell(troubled, RIGHT), cell(RIGHT, WRONG, repeat=troubled), cell(RIGHT, changed(WRONG, **fields))):
        assert found.verdict == "inconclusive"
        assert found.evidence.reason.startswith(reason)
        assert found.not_measured == (reason == "not measured")


def test_a_slip_does_not_excuse_a_hang():
    assert cell(RIGHT, changed(RIGHT, ending="hung", slip_ms=500)).verdict == "fail"


@pytest.mark.parametrize(
    "control",
    [WRONG, changed(RIGHT, dom=None), changed(RIGHT, checks=(CheckResult(name="x", status="timeout"),))],
    ids=["wrong with no latent bug", "no root", "a check ran out of time"],
)
def test_matching_an_unfit_control_is_no_pass(control):
    assert cell(control, control).verdict == "inconclusive"


@pytest.mark.parametrize("checks", [(), (CheckResult(name="x", status="unsupported"),)])
def test_checks_of_which_none_ran_are_not_measured(checks):
    trial = ended("calls", checks=checks)
    found = cell(trial, trial, plan=plan_for("calls"))
    assert (found.verdict, found.not_measured) == ("inconclusive", True)


@pytest.mark.parametrize(
    ("keys", "idle", "active"),
    [
        ({}, {"loaded": False}, {}),
        ({"active_when": {"replaces": ["fetch"]}}, {"replaced": ("setTimeout",)}, {"replaced": ("fetch",)}),
        ({"active_when": {"collector_hit": True}}, {}, {"collector_hits": 1}),
        ({"active_when": {"global_name": "Lib"}}, {}, {"has_global": True}),
    ],
)
def test_a_subject_passes_only_when_it_was_active(keys, idle, active):
    subjects = [changed(RIGHT, activity=Activity(**{"loaded": True} | seen)) for seen in (idle, active)]
    assert [cell(RIGHT, subject, plan=plan_for("f", **keys)).verdict for subject in subjects] == [
        "inconclusive",
        "pass",
    ]


def test_what_the_framework_replaces_is_not_the_subjects_activity():
    wrapped = changed(RIGHT, activity=Activity(loaded=True, replaced=("fetch",)))
    assert cell(wrapped, wrapped, plan=plan_for("f", active_when={"replaces": ["fetch"]})).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("probe", "promise", "verdict"),
    [
        (None, "transparent", "inconclusive"),
        (Readiness(state="failed"), "transparent", "inconclusive"),
        (Readiness(state="starting"), "transparent", "inconclusive"),
        (Readiness(state="ready", mode="observe"), "never-worse", "inconclusive"),
        (Readiness(state="ready", mode="guard", too_slow="late"), "never-worse", "inconclusive"),
        (Readiness(state="ready", mode="guard", too_slow="late"), "transparent", "pass"),
        (Readiness(state="ready", mode="guard"), "never-worse", "pass"),
    ],
)
def test_the_probe_says_whether_the_subject_was_at_work(probe, promise, verdict):
    plan = plan_for("f", promise, probe="probe.js", config={"mode": "guard"})
    assert cell(RIGHT, changed(RIGHT, probe=probe), plan=plan).verdict == verdict


def test_an_error_fails_even_a_subject_that_never_became_active():
    found = cell(RIGHT, changed(RIGHT, errors=(BOOM,), activity=Activity()))
    assert (found.verdict, found.differences) == ("fail", ("error:uncaught-TypeError",))
