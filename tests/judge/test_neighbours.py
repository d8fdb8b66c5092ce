"""What a known file, --against or diff lets through hides nothing beside it, and no other value in its place."""

import json

import pytest

from compatctl.judge.against import other_version
from compatctl.judge.diff import diff_runs
from compatctl.judge.known_entries import new_entries
from compatctl.records.calls import CallResult, Footprint, Program
from compatctl.records.trial import CheckResult, PageError
from tests.judge.made import called, changed, ended, node, plan_for, real_plan, results_of, summary_of, visit

NOTE, PAY = called("POST /notes", body="milk"), called("POST /pay", 2, body="9.50")
PROGRAM = Program(member="atob", lines=("const result = atob('YQ==')", "atob('')"), call=0)


def shop(
    *, hint="", tags=None, width=600, total="9.50", last=True, color="black", calls=(NOTE, PAY), logs=(), **stored
):
    def screen(title, *more):
        heading = node("h1", title, attributes=tags or {}, box=(0, 0, width, 40), style={"color": color})
        return node("main", heading, *more)

    return visit(
        screen("Home", *([node("p", hint)] if hint else [])),
        screen("Cart", node("p", f"Total {total}")),
        screen("Paid") if last else node("main"),
        calls=calls,
        stored=[{"state": json.dumps({"theme": "dark", "cart": 1, "unread": 1} | stored)}] * 3,
        errors=tuple(PageError(kind="console", message=each) for each in logs),
    )


def saving(order="abcd"):
    return shop(calls=[called("PUT /notes/1", body=text) for text in order])


def checking(**value):
    return ended("calls", checks=(CheckResult(name="get", value={"status": 200, "body": "a"} | value),))


def calling(first="a", second=""):
    calls = {PROGRAM.key: CallResult(threw=False, seen={"0 result": first, "1 result": second})}
    measured = {"footprint": Footprint().model_dump(mode="json")}
    return ended("generated", programs=(PROGRAM,), calls=calls, measured=measured)


SHOP, TAGGED = (real_plan(2), shop), {"tags": {"data-seen": "1"}}
ORDER = real_plan(2), saving
CHECKS, CALLS = (plan_for("calls"), checking), (plan_for("generated"), calling)
# The app, what the old version does to it, and what the new one does besides or instead.
CASES = {
    "an attribute, then no width": (*SHOP, TAGGED, {"width": 0}),
    "an attribute, then another colour": (*SHOP, TAGGED, {"color": "white"}),
    "an attribute, then a second": (*SHOP, TAGGED, {"tags": {"data-seen": "1", "inert": ""}}),
    "an attribute, then another value": (*SHOP, TAGGED, {"tags": {"data-seen": "2"}}),
    "a hint, then a blank page": (*SHOP, {"hint": "New"}, {"last": False}),
    "a hint, then a total of 0.00": (*SHOP, {"hint": "New"}, {"total": "0.00"}),
    "a hint, then another": (*SHOP, {"hint": "New"}, {"hint": "undefined"}),
    "a pixel, then no width": (*SHOP, {"width": 599}, {"width": 0}),
    "a doubled write, then a lost one": (*SHOP, {"calls": (NOTE, NOTE, PAY)}, {"calls": (NOTE, NOTE)}),
    "a doubled write, then a tripled one": (*SHOP, {"calls": (NOTE, NOTE, PAY)}, {"calls": (NOTE, NOTE, NOTE, PAY)}),
    "a doubled write, then another": (*SHOP, {"calls": (NOTE, NOTE, PAY)}, {"calls": (NOTE, NOTE, PAY, PAY)}),
    "an error, then another": (*SHOP, {"logs": ["Hello"]}, {"logs": ["Hello", "Lost"]}),
    "an error, then one with another number": (*SHOP, {"logs": ["Got 404"]}, {"logs": ["Got 404", "Got 500"]}),
    "a stored field, then the next": (*SHOP, {"theme": "light"}, {"cart": 0}),
    "a stored field, then the same in the next": (*SHOP, {"cart": 0}, {"unread": 0}),
    "two writes swapped, then two more": (*ORDER, {"order": "bacd"}, {"order": "badc"}),
    "a check's field, then the next": (*CHECKS, {"status": 204}, {"body": ""}),
    "a check's field, then another value": (*CHECKS, {"status": 204}, {"status": 500}),
    "a program's result, then the next": (*CALLS, {"first": "b"}, {"second": "null"}),
    "a program's result, then another value": (*CALLS, {"first": "b"}, {"first": "c"}),
}


def pairs_of(plan, control, subject):
    return [pair for result in results_of(plan, control, subject) for pair in result.pairs]


def with_a_known_file(plan, control, old, new):
    entries = new_entries(plan, pairs_of(plan, control, old), (), "Accepted.")
    return summary_of(changed(plan, known=tuple(entries)), control, new).verdict


def against_the_old(plan, control, old, new):
    other = other_version(plan, pairs_of(plan, control, old), (), plan.selection.modes)
    return summary_of(changed(plan, against=other), control, new).verdict


def in_a_diff(plan, control, old, new):
    code = diff_runs(summary_of(plan, control, old), summary_of(plan, control, new)).exit_code
    return {0: "pass", 1: "fail"}.get(code)


@pytest.mark.parametrize("verdict", [with_a_known_file, against_the_old, in_a_diff])
@pytest.mark.parametrize(("plan", "make", "old", "new"), CASES.values(), ids=CASES)
def test_what_is_excused_hides_nothing_else(plan, make, old, new, verdict):
    assert summary_of(plan, make(), make(**old)).verdict == "fail"
    assert verdict(plan, make(), make(**old), make(**old)) == "pass"
    assert verdict(plan, make(), make(**old), make(**old | new)) == "fail"
