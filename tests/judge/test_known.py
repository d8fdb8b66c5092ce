import pytest

from compatctl.definitions.subject import KnownDifference
from compatctl.records.trial import PageError
from compatctl.report.headline import notices
from tests.judge.made import BOOM, by_attempt, changed, ended, node, plan_for, summary_of, with_child

RIGHT = ended("f")
THROWS, HANGS = changed(RIGHT, errors=(BOOM,)), changed(RIGHT, ending="hung")
THROWN = "error:uncaught-TypeError"


def with_known(subject, difference=THROWN, cells="*/f/*", **keys):
    entry = KnownDifference(cells=cells, difference=difference, reason="It says so.", **keys)
    return summary_of(plan_for("f", known=(entry,)), RIGHT, subject)


def test_a_known_difference_passes_and_is_still_shown():
    summary = with_known(THROWS)
    [cell] = summary.cells
    assert (cell.verdict, cell.differences, cell.known, summary.stale_known) == ("pass", (THROWN,), (THROWN,), ())
    assert cell.evidence.differences[0].subject == "TypeError: boom"


def test_it_excuses_nothing_beside_it():
    [cell] = with_known(changed(THROWS, server={"counter": 5, "log": 1})).cells
    assert (cell.verdict, cell.differences, cell.known) == ("fail", (THROWN, "server:log"), (THROWN,))


@pytest.mark.parametrize("entry", [{"cells": "*/h/*"}, {"difference": "error:uncaught"}, {"difference": "error:*"}])
def test_it_holds_for_its_own_cells_and_its_exact_name(entry):
    assert with_known(THROWS, **entry).verdict == "fail"


def test_a_known_hang_is_no_pass():
    assert with_known(HANGS, "error:hang").verdict == "inconclusive"


@pytest.mark.parametrize(
    ("subject", "cells", "is_stale"),
    [
        (RIGHT, "*/f/*", True),
        (RIGHT, "*/g/*", False),
        (HANGS, "*/f/*", False),
        (changed(RIGHT, slip_ms=90), "*/f/*", False),
        (by_attempt(changed(THROWS, conditions_unmet=("hidden",)), RIGHT), "*/f/*", False),
    ],
    ids=["gone", "its cells did not run", "never compared", "undecided", "seen in another attempt"],
)
def test_an_entry_is_stale_only_if_it_could_have_shown_and_did_not(subject, cells, is_stale):
    assert bool(with_known(subject, cells=cells).stale_known) == is_stale


def fingerprints(subject):
    return [found.fingerprint for found in summary_of(plan_for("f"), RIGHT, subject).cells[0].evidence.differences]


def test_a_fingerprint_excuses_its_own_values_and_no_second_fault_of_that_name():
    other = PageError(kind="uncaught", name="TypeError", message="worse")
    accepted = {"fingerprints": fingerprints(THROWS)}
    assert with_known(THROWS, **accepted).verdict == "pass"
    for errors in ((other,), (BOOM, other), (other, BOOM)):
        [cell] = with_known(changed(THROWS, errors=errors), **accepted).cells
        assert (cell.verdict, cell.known, cell.evidence.differences[0].subject) == ("fail", (), "TypeError: worse")


def test_an_accepted_badge_is_accepted_on_any_page_and_nothing_else_is():
    badge = with_child(RIGHT, node("b", "beta"))
    entry = KnownDifference(cells="*", difference="dom:root", reason="A badge.", fingerprints=fingerprints(badge))
    assert (
        summary_of(plan_for("h", known=(entry,)), ended("h"), with_child(ended("h"), node("b", "beta"))).verdict
        == "pass"
    )
    for harmed in (with_child(RIGHT, node("b", "beta", visible=False)), with_child(badge, node("b", "beta"))):
        assert summary_of(plan_for("f", known=(entry,)), RIGHT, harmed).verdict == "fail"


def test_no_entry_excuses_an_ending_that_only_the_subject_gets_wrong():
    [cell] = with_known(changed(RIGHT, server={"counter": 6}), "server:counter").cells
    assert (cell.verdict, cell.differences) == ("fail", ("oracle:ending", "server:counter"))


def test_an_entry_without_a_fingerprint_gets_a_warning():
    assert any("without fingerprints" in notice and THROWN in notice for notice in notices(with_known(THROWS)))
    assert not any("fingerprints" in each for each in notices(with_known(THROWS, fingerprints=fingerprints(THROWS))))
