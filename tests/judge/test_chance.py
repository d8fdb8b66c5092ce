import pytest

from compatctl.judge.chance import Count
from tests.judge.flaky_app import verdicts


@pytest.mark.parametrize(("cells", "seeds"), [(5000, 1), (100, 10)])
def test_a_flaky_app_convicts_no_harmless_subject(cells, seeds):
    assert verdicts("harmless", cells, seeds)["fail"] < cells / 1000


@pytest.mark.parametrize("subject", ["always odd", "broken otherwise"])
def test_a_flaky_app_does_not_hide_a_broken_subject(subject):
    assert verdicts(subject, 300, 1)["fail"] >= 285
    assert verdicts(subject, 5, 10)["fail"] == 5


def test_each_stray_control_asks_for_more_sightings():
    needed = [next(n for n in range(2, 13) if Count(n, n, strays, 2 * n).is_confirmed) for strays in range(4)]
    assert needed[0] == 4
    assert needed == sorted(needed) != [4] * 4
