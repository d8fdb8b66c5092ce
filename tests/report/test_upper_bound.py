import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compatctl.report.wording import upper_bound

quick = settings(derandomize=True, max_examples=50, deadline=None)


def test_upper_bound_matches_the_tables():
    assert upper_bound(1) == pytest.approx(0.95)
    assert upper_bound(10) == pytest.approx(0.2589, abs=1e-4)
    assert upper_bound(3510) == pytest.approx(3 / 3510, rel=0.01)


@quick
@given(st.integers(1, 10**6))
def test_at_the_upper_bound_no_event_has_a_chance_of_5_percent(trials):
    assert (1 - upper_bound(trials)) ** trials == pytest.approx(0.05)


def test_nothing_measured_has_no_figure():
    assert upper_bound(0) is None
