"""Other people's apps, really installed and used. `python -m tools.real_apps.table` has all their verdicts."""

import pytest

from compatctl.definitions.catalog import load_catalog
from tests.support import run
from tools.real_apps.table import CASES, HARMLESS

EVERY = sorted(name for name, app in load_catalog().apps.items() if app.definition.check)
QUICK = ("board", "datasette")
FAITHFUL = HARMLESS[1]


def real_apps(out, subject, *apps):
    return run(out, "--preset", "real-apps", "--apps", ",".join(apps), "--subject", subject)


def test_every_app_is_in_the_preset_and_has_two_harms():
    assert list(load_catalog().matrices[0][0].presets["real-apps"].apps) == EVERY
    assert {app: len(list((CASES / "harms" / app).glob("*.js"))) for app in EVERY} == dict.fromkeys(EVERY, 2)


def test_two_apps_pass_in_one_run_with_a_subject_that_wraps_much(tmp_path):
    ran = real_apps(tmp_path / "run", FAITHFUL, *QUICK)
    assert (ran.code, [each["name"] for each in ran.summary["real_apps"]]) == (0, list(QUICK)), ran.output
    assert all(each["keys"]["varying"] < each["keys"]["compared"] / 10 for each in ran.summary["real_apps"])


@pytest.mark.slow
@pytest.mark.parametrize("app", EVERY)
def test_an_app_passes_with_a_subject_that_wraps_much_and_fails_with_each_harm(app, tmp_path):
    subjects = FAITHFUL, *sorted((CASES / "harms" / app).glob("*.js"))
    assert [real_apps(tmp_path / each.stem, each, app).code for each in subjects] == [0, 1, 1]
