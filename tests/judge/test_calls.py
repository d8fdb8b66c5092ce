"""What generated programs observed is held against the subject only where both controls agree."""

import json

import pytest

from compatctl.judge.facets.calls import exercised
from compatctl.records.calls import CallResult, Program
from compatctl.records.trial import TrialRecord
from tests.judge.made import broken, scenario

FIRST = Program(member="atob", lines=("const it = make()", "const result = it.use(1)", "it.other()"), call=1)
SECOND = FIRST.model_copy(update={"lines": ("const it = make()", "const result = it.use(2)")})


def record(*seen, threw=False):
    calls = {each.key: CallResult(threw=threw, seen=own) for each, own in zip((FIRST, SECOND), seen, strict=False)}
    return TrialRecord(
        id="", group="", attempt=1, clock="real", ending="completed", programs=(FIRST, SECOND), calls=calls
    )


def differing_calls(controls, subject):
    return broken("transparent", scenario("generated"), controls[0], subject, controls[1])


def names(controls, subject):
    return [found.name for found in differing_calls(controls, subject)]


def test_every_difference_of_a_program_is_kept_with_code_that_ends_by_logging_it():
    control, subject = record({"1 result": "1", "2 result": "1"}), record({"1 result": "2", "2 result": "3"})
    found, later = differing_calls([control, control], subject)
    assert (found.name, found.control, found.subject) == ("call:atob.ordinary", "gives 1", "gives 2")
    assert found.code.endswith("const it = make();\nconsole.log(it.use(1));")
    assert later.subject == "gives 3"
    assert later.code.endswith("log(it.other());")


def test_what_varies_between_controls_is_not_compared_but_a_fault_beside_it_is():
    controls = [record({"1 result": str(nth), "2 result": "1"}) for nth in (1, 2)]
    assert names(controls, record({"1 result": "3", "2 result": "1"})) == []
    assert names(controls, record({"1 result": "3", "2 result": "0"})) == ["call:atob.ordinary"]
    assert exercised(controls, controls[0]) == set()


def test_state_that_varies_in_one_program_is_not_compared_in_the_next():
    controls = [record({"end state it.age": str(nth)}, {"end state it.age": "0"}) for nth in (1, 2)]
    assert names(controls, record({}, {"end state it.age": "5"})) == []
    assert names(controls, record({}, {"end state it.size": "5"})) == ["call:atob.ordinary"]


def test_a_call_that_the_control_refuses_is_compared_but_is_no_exercise():
    control = record({"1 result": "throws TypeError"}, threw=True)
    assert names([control, control], record({"1 result": "undefined"})) == ["call:atob.refused"]
    assert exercised([control, control], control) == set()


def test_a_fingerprint_leaves_out_what_is_random_even_where_a_long_text_is_cut():
    def fingerprint(value):
        control = record({"1 result": "1"})
        return differing_calls([control, control], record({"1 result": value}))[0].fingerprint

    one = "8a7de2b6229447b5-1 at 1798577814122, trace=8a7d... (#nphyvk)"
    assert fingerprint(one) == fingerprint("00c1f5e97b3a6d42-1 at 1798577818889, trace=00c1... (#3b)")
    assert fingerprint(one) != fingerprint(one.replace("trace", "span"))


@pytest.mark.parametrize(
    ("method", "body", "header", "changes"),
    [
        ("POST", "B", "2", ["body", "headers"]),
        ("POST", "B", "1", ["body"]),
        ("POST", "a", "2", ["headers"]),
        ("GET", "", "2", ["method"]),
    ],
)
def test_another_body_does_not_hide_another_header(method, body, header, changes):
    def sending(method, body, header):
        return record({"end request 1": json.dumps(f'{method} "{body}" x-lab-a: {header}; cookies: true; query: ')})

    control = sending("POST", "a", "1")
    found = differing_calls([control, control], sending(method, body, header))
    assert [each.change for each in found] == changes
    assert len({each.sought_as for each in found}) == len(changes)
