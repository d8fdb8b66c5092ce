import pytest

from compatctl.matrix.subject import KnownDifference
from tests.judge.made import BOOM, by_attempt, changed, ended, plan_for, summary_of

RIGHT = ended("f")
THROWS, HANGS = changed(RIGHT, errors=(BOOM,)), changed(RIGHT, ending="hung")
THROWN = "error:uncaught-TypeError"


def with_known(subject, difference=THROWN, cells="*/f/*"):
    entry = KnownDifference(cells=cells, difference=difference, reason="It says so.")
    return summary_of(plan_for("f", known=(entry,)), RIGHT, subject)


def test_a_known_difference_passes_and_is_still_shown():
    summary = with_known(THROWS)
    [cell] = summary.cells
    assert (cell.verdict, cell.differences, cell.known, summary.stale_known) == ("pass", (THROWN,), (THROWN,), ())
    assert cell.evidence.differences[0].subject == "TypeError: boom"


def test_it_excuses_nothing_beside_it():
    [cell] = with_known(changed(THROWS, server={"counter": 6})).cells
    assert (cell.verdict, cell.differences, cell.known) == ("fail", (THROWN, "server:counter"), (THROWN,))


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
