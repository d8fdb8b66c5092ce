import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compatctl.measure.cost.shift import shift

runs = st.lists(st.integers(0, 10_000), min_size=3, max_size=8)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(runs, runs, st.integers(-1000, 1000))
def test_a_constant_moves_the_estimate_and_its_interval(controls, subjects, constant):
    before, after = shift(controls, subjects, 0), shift(controls, [value + constant for value in subjects], 0)
    assert before.low <= before.added <= before.high
    assert (after.low, after.added, after.high) == tuple(v + constant for v in (before.low, before.added, before.high))


def test_the_interval_is_that_of_the_mann_whitney_table():
    controls, subjects = [0, 1, 2, 3, 4, 5], [100, 110, 120, 130, 140]
    found = shift(controls, subjects, 0)
    # For 5 against 6 the critical U at 5% is 3, so three differences fall outside at each end.
    assert (found.low, found.high) == (98, 137)


def test_noise_alone_is_seldom_a_change_and_a_large_shift_always_is():
    draw = random.Random(1).gauss

    def measurable(added):
        return shift([draw(0, 1) for _ in range(6)], [draw(added, 1) for _ in range(5)], 0).is_certain

    assert sum(measurable(0) for _ in range(1000)) < 30
    assert all(measurable(10) for _ in range(200))


def test_one_slow_control_hides_nothing():
    found = shift([50, 52, 51, 900, 49, 50], [150, 151, 149, 152, 150], 16)
    assert found.added == pytest.approx(100, abs=2)
    assert found.noise == 16
    assert found.is_measurable and not found.is_certain


def test_two_runs_are_too_few():
    assert shift([1, 2, 3], [5, 6], 0) is None
