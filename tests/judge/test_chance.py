import pytest

from compatctl.judge.chance import Count
from tests.judge import noisy_app
from tests.judge.flaky_app import verdicts


@pytest.mark.parametrize(("cells", "seeds"), [(5000, 1), (100, 10)])
def test_a_flaky_app_convicts_no_harmless_subject(cells, seeds):
    assert verdicts("harmless", cells, seeds)["fail"] < cells / 1000


@pytest.mark.parametrize("subject", ["always odd", "broken otherwise"])
def test_a_flaky_app_does_not_hide_a_broken_subject(subject):
    assert verdicts(subject, 300, 1)["fail"] >= 285
    assert verdicts(subject, 5, 10)["fail"] == 5


def test_each_stray_control_asks_for_more_sightings():
    def is_confirmed(sightings, strays):
        return Count(sightings, sightings, strays, 2 * sightings).is_confirmed(is_firm=False, rivals=0)

    needed = [next(n for n in range(2, 13) if is_confirmed(n, strays)) for strays in range(4)]
    assert needed[0] == 4
    assert needed == sorted(needed) != [4] * 4


def test_a_noisy_real_app_neither_convicts_a_harmless_subject_nor_leaves_it_undecided():
    counts = noisy_app.verdicts(range(60))
    assert counts["fail"] == 0
    assert counts["inconclusive"] < 60 / 20


@pytest.mark.parametrize("harm", noisy_app.HARMS)
def test_a_noisy_real_app_hides_no_harm(harm):
    assert noisy_app.verdicts(range(2), (harm,)) == {"fail": 2}
