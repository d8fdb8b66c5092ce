import pytest

from compatctl.definitions.subject import KnownDifference
from compatctl.judge.against import other_version
from compatctl.records.trial import CheckResult
from tests.judge.made import BOOM, by_attempt, changed, ended, plan_for, results_of, summary_of

RIGHT = ended("f")
THROWS = changed(RIGHT, errors=(BOOM,))
LOGS = changed(RIGHT, server={"counter": 5, "log": 1})
VALUES = {"first": {"status": 200}, "second": {"status": 204}, "third": "text", "fourth": {"status": 404}}


def against(scenario, control, old, new):
    plan = plan_for(scenario)
    pairs = [pair for result in results_of(plan, control, old) for pair in result.pairs]
    other = other_version(plan, pairs, (), plan.selection.modes)
    return summary_of(plan.model_copy(update={"against": other}), control, new)


def leaving(**errors):
    def value_of(name, value):
        fields = value if isinstance(value, dict) else {"value": value}
        return fields | {"uncaught": [errors[name]]} if name in errors else value

    return ended("calls", checks=tuple(CheckResult(name=name, value=value_of(name, v)) for name, v in VALUES.items()))


def test_what_the_other_version_showed_once_beside_its_failure_is_neither_new_nor_mended():
    old = by_attempt(changed(LOGS, errors=(BOOM,)), LOGS)
    assert against("f", RIGHT, LOGS, THROWS).verdict == "fail"
    assert against("f", RIGHT, old, THROWS).verdict == "pass"
    assert against("f", RIGHT, old, RIGHT).against.mended == ("server:log",)


@pytest.mark.parametrize("later", ["first", "third"])
def test_an_error_that_comes_a_check_sooner_or_later_is_neither_new_nor_mended(later):
    summary = against("calls", leaving(), leaving(second="Error: late"), leaving(**{later: "Error: late"}))
    assert (summary.verdict, summary.against.mended) == ("pass", ())


@pytest.mark.parametrize("errors", [{"fourth": "Error: late"}, {"third": "Error: other"}, {"second": "Error: other"}])
def test_another_error_or_one_further_away_is_new(errors):
    [cell] = against("calls", leaving(), leaving(second="Error: late"), leaving(**errors)).cells
    assert (cell.verdict, cell.differences) == ("fail", tuple(f"check:{name}.uncaught" for name in errors))


def test_an_error_that_is_gone_is_mended_at_its_own_check():
    summary = against("calls", leaving(), leaving(second="Error: late"), leaving())
    assert summary.against.mended == ("check:second.uncaught",)


def test_a_known_entry_of_format_1_still_covers_its_checks_error():
    entry = KnownDifference(cells="*", difference="check:third", reason="It says so.")
    assert summary_of(plan_for("calls", known=(entry,)), leaving(), leaving(third="Error: late")).verdict == "pass"
