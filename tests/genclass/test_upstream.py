import pytest

from compatctl.errors import UsageError
from compatctl.genclass.upstream.summary import summary_from_upstream
from compatctl.report.context import ReportContext
from compatctl.report.files import render_all
from tests.judge.made import totals_of

CHECKS = ("boot", "killswitch", "devtools", "csp", "cspAll")
STALE = {"dom": {"result": ["Paris", "Parma"]}, "bug": "stale results"}
TWICE = {"server": {"items": ["one", "one"]}, "bug": "created twice"}
OTHER = {"dom": {"result": ["Oslo"]}}


def trial(mode, scenario="h", seed=1, **fields):
    status = {"state": "ready", "effectiveMode": mode}
    running = {} if mode.startswith("off") else {"model": status, "status": status, "globalsNative": False}
    identity = {"app": "react-vite", "layer": "redux", "scenario": scenario, "mode": mode, "seed": seed}
    outcome = {"dom": {"result": ["Paris"]}, "server": {"items": ["one"], "statusTicks": 8}, "bug": None}
    rest = {"ok": True, "settle": {"settled": True, "ms": 950}, "errors": [], "events": [], "stores": []}
    return identity | outcome | rest | running | fields


def results(*trials, modes=("heal",), app=None, **meta):
    app = app or {"title": "React", "boot": {"layer": "redux"} | {check: {"pass": True} for check in CHECKS}}
    defaults = {"at": "2026-01-02T03:04:05.678Z", "runtime": "0.9.0", "commit": "1234567", "seeds": [1, 1]}
    return {"meta": defaults | {"modes": ["off", *modes]} | meta, "apps": {"react-vite": app}, "trials": list(trials)}


def group(mode="heal", scenario="h", control=None, repeat=None, subject=None, seed=1):
    control = control or {}
    repeat = control if repeat is None else repeat
    sides = (("off", control), ("offR", repeat), (mode, subject or {}))
    return [trial(name, scenario, seed, **fields) for name, fields in sides]


def judged(*trials, **options):
    return summary_from_upstream(results(*trials, **options), "old.json")


def event(kind, **fields):
    return {"k": kind, "id": "d1", "trigger": "response", "subject": "GET /api", "action": "deliver"} | fields


@pytest.mark.parametrize(
    ("case", "verdict", "differences"),
    [
        ({}, "pass", ()),
        ({"subject": {"server": {"items": ["one"], "statusTicks": 9}}}, "pass", ()),
        ({"subject": {"server": {"items": [], "statusTicks": 9}}}, "fail", ("server:items",)),
        ({"subject": OTHER}, "fail", ("dom:result",)),
        ({"subject": {"errors": ["boom"], "model": {"state": "error"}}}, "fail", ("error:page",)),
        ({"subject": {"csp": ["worker-src"]}}, "fail", ("error:page",)),
        ({"subject": {"ok": False, "error": "timeout"}}, "fail", ("trial:ending",)),
        ({"subject": {"settle": {"settled": False}}}, "fail", ("trial:ending",)),
        (
            {"control": {"errors": ["http://127.0.0.1:1/a"]}, "subject": {"errors": ["http://127.0.0.1:2/a"]}},
            "pass",
            (),
        ),
        ({"control": {"ok": False}, "subject": {"ok": False}}, "inconclusive", ()),
        ({"control": STALE, "subject": STALE}, "inconclusive", ()),
        ({"repeat": OTHER, "subject": OTHER}, "inconclusive", ()),
        ({"subject": {"model": {"state": "error"}}}, "inconclusive", ()),
        ({"subject": {"status": {"state": "ready", "effectiveMode": "observe"}}}, "inconclusive", ()),
        ({"subject": {"globalsNative": True}}, "inconclusive", ()),
        ({"scenario": "a", "control": STALE}, "pass", ()),
        ({"scenario": "a", "control": STALE, "mode": "observe"}, "fail", ("check:oracle", "dom:result")),
        ({"scenario": "a", "control": STALE, "subject": STALE | OTHER}, "pass", ()),
        ({"scenario": "a", "control": STALE, "subject": STALE | {"dom": {"result": []}}}, "fail", ("dom:result",)),
        ({"scenario": "b", "control": TWICE}, "pass", ()),
        ({"scenario": "b", "control": TWICE, "subject": TWICE | {"server": {"items": []}}}, "fail", ("server:items",)),
        (
            {"scenario": "a", "control": STALE, "subject": {"server": {"items": ["one", "two"]}}},
            "fail",
            ("check:oracle", "dom:result", "server:items"),
        ),
    ],
)
def test_the_verdict_table(case, verdict, differences):
    summary = judged(*group(**case), modes=[case.get("mode", "heal")])
    [cell] = summary.cells
    assert (summary.verdict, cell.verdict, cell.differences) == (verdict, verdict, differences)
    assert (cell.evidence is None) == (verdict == "pass")


def test_missing_trials_are_inconclusive():
    summary = judged(*group(), *group(seed=2)[:2], *group(seed=3)[::2], seeds=[1, 4])
    assert [result.verdict for result in summary.cells[0].seeds.values()] == ["pass", *["inconclusive"] * 3]
    assert (summary.trials.completed, summary.trials.planned) == (7, 12)


def test_without_a_second_control_a_difference_blames_nobody():
    assert judged(*group()[::2], control=False).verdict == "pass"
    summary = judged(*group(subject=OTHER)[::2], control=False)
    assert (summary.verdict, summary.determinism.pairs) == ("inconclusive", 0)


def test_totals_count_actions_from_act_events_and_only_where_the_subject_was_active():
    failure = event("detect", trigger="failure", diagnosis="failing")
    summary = judged(
        *group(scenario="a", control=STALE, subject={"events": [event("act", action="discard", ok=True)]}),
        *group(scenario="b", control=TWICE),
        *group(scenario="c", subject={"model": {"state": "error"}}),
        *group(scenario="d", subject={"events": [event("decide", executed=True), failure]}),
        *group(scenario="f", subject=STALE | {"events": [event("decide"), event("act"), event("act")]}),
        *group(scenario="g", repeat=OTHER, subject={"events": [failure], "stores": [{"source": "redux"}]}),
    )
    [heal] = totals_of(summary).modes
    assert (heal.buggy_runs, heal.fixed, heal.shifted) == (2, 1, 1)
    assert (heal.correct_runs, heal.correct_decisions, heal.false_actions, heal.runs_with_false_action) == (3, 2, 2, 1)
    assert (heal.injected_findings, heal.false_findings, heal.dropped, heal.holds) == (1, 1, None, None)
    assert [cell.scenario for cell in summary.cells if cell.introduced] == ["f"]
    assert (summary.determinism.identical, summary.determinism.pairs) == (5, 6)
    assert [(each.found.count, each.found.of, each.as_declared) for each in totals_of(summary).discovery] == [
        (1, 5, False)
    ]


def test_boot_checks_take_our_names_and_a_missing_one_does_not_pass():
    boot = {"boot": {"pass": True}, "killswitch": {"pass": False, "errors": ["patched"]}, "ssr": {"pass": True}}
    checks = {each.check: (each.verdict, each.reason) for each in judged(app={"boot": boot}).boot}
    assert checks["kill-switch"] == ("fail", "patched")
    assert (checks["ssr"][0], checks["csp-all"][0]) == ("pass", "inconclusive")
    assert judged(app={"steps": {"build": {"ok": False}}}).verdict == "inconclusive"


def test_every_report_names_that_harness_and_offers_no_command_or_method_of_ours():
    for name, text in render_all(judged(*group(subject=OTHER)), ReportContext()).items():
        assert "own harness" in text, name
        for ours in ("compatctl run ", "compatctl replay", "built twice", "up to 3 attempts"):
            assert ours not in text, name


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (group(), "not a JSON object"),
        (None, "not a JSON object"),
        ({"format": 1, "cells": []}, "meta: Field required"),
        (results() | {"apps": {}}, "no app and no trial"),
        (results(trial("fast")), "trials.0.mode"),
        (results(trial("off", app="../x")), "trials.0.app"),
        (results({key: value for key, value in trial("off").items() if key != "dom"}), "needs dom"),
        (results(trial("off"), trial("off")), "twice"),
        (results(trial("guard")), "outside"),
        (results(trial("off", seed=2)), "outside"),
        (results(trial("off"), modes=()), "only controls"),
        (results(*group(), seeds=[1, 10**30]), "meta.seeds"),
    ],
)
def test_malformed_input_names_the_file_and_the_cause(data, cause):
    with pytest.raises(UsageError, match=f"^old.json .*{cause}"):
        summary_from_upstream(data, "old.json")
