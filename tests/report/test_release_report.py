"""What a maintainer reads in a release's report, beyond the verdicts of its cells."""

from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from compatctl.cli.main import app
from compatctl.errors import UsageError
from compatctl.records.provenance import ModelInfo
from compatctl.records.section import Section, SectionTable
from compatctl.records.summary import TrialCounts
from compatctl.report.release_check import unfit_reasons
from compatctl.store.report_inputs import part_files, runs_to_include
from compatctl.store.reports import summary_text
from tests.report import real
from tests.report.made_up import DOUBT, SUBJECT, cell, failing, summary, totals
from tests.report.test_files import results
from tests.support import write_files

NOTHING = {"actions": 0, "findings": 0}
FIT = summary(cell())


def chapter(text, title):
    return text.split(f"\n## {title}\n")[1].split("\n## ")[0]


def by_layer(*cells):
    return chapter(results(summary(*cells, modes=[totals(decisions=1)])), "Bugs, actions and findings by layer")


def real_apps(*cells, **fields):
    return real.run_of([real.app()], *cells or [cell(real.FLOW)], **fields)


def cost(added, **fields):
    table = SectionTable(title="shop/state", columns=("figure", "added"), rows=[("script", added), ("heap", "+1 MB")])
    return Section(title="Cost", lead="It costs.", tables=[table], **fields)


def stored(folder, run, sections=None, included=None):
    return write_files(folder, {"summary.json": summary_text(run), **part_files(sections or {}, included or {})})


def report(*words):
    ran = CliRunner().invoke(app, ["report", *map(str, words)], catch_exceptions=False)
    return ran.exit_code, ran.output


def test_each_layer_has_its_own_counts():
    text = by_layer(
        cell("shop/state/a/heal", control_buggy=2, fixed=1, shifted=1, actions=3, findings=4),
        cell("shop/redux/a/heal", {1: failing("dom:x")}, subject_buggy=1, introduced=1, actions=1, findings=0),
        cell("shop/state/c/heal", **NOTHING),
    )
    assert "| shop/state | 2 of 2 wrong | 0 of 2 wrong, 1 fixed, 1 shifted, 3 actions, 4 findings |" in text
    assert "| shop/redux | 0 of 1 wrong | **FAIL**: 1 of 1 wrong, 1 introduced, 1 action, 0 findings |" in text
    assert "In `c`, no run ended wrong" in text


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({}, "actions not measured"),
        ({"seeds": {1: DOUBT}, **NOTHING}, "inconclusive"),
        ({"actions": 0, "findings": 1}, "1 finding"),
        ({"control_buggy": 2, "subject_buggy": 2, **NOTHING}, "2 of 2 wrong"),
    ],
)
def test_one_layer_keeps_a_scenario_from_being_called_uneventful(fields, words):
    text = by_layer(cell("shop/state/c/heal", **NOTHING), cell("shop/redux/c/heal", **fields))
    assert words in text and "no run ended wrong" not in text


def test_a_failure_of_an_included_run_is_in_every_file_and_makes_it_unfit(tmp_path):
    release, other = stored(tmp_path / "release", FIT), stored(tmp_path / "real", real_apps(real.failed_flow()))
    assert report(release, "--check")[0] == 0
    assert report(release, "--check", "--include", other)[0] == 1
    report(release, "--include", other)
    report(release, "--out", again := tmp_path / "again")
    for name in ("RESULTS.md", "job-summary.md", "report.html", "badge.svg"):
        assert "The real-apps run: FAIL. 1 of 1 flow failed" in (again / name).read_text()
    assert real.FLOW in chapter((again / "RESULTS.md").read_text(), "The real-apps run")
    assert len(list(ElementTree.parse(again / "junit.xml").iter("failure"))) == 1
    code, output = report(again / "summary.json", "--check")
    assert (code, "In the real-apps run: The verdict is fail" in output) == (1, True)


@pytest.mark.parametrize(
    "fields",
    [
        {"subject": SUBJECT.model_copy(update={"hash": "0" * 64})},
        {"model": ModelInfo(name="model", version=None, hash="0" * 64)},
    ],
)
def test_a_run_of_something_else_cannot_be_included(fields):
    with pytest.raises(UsageError, match="another subject or model"):
        runs_to_include({"real": real_apps(**fields)}, FIT)


def test_one_included_run_cannot_hide_another():
    with pytest.raises(UsageError, match="two runs of real-apps"):
        runs_to_include({"failed": real_apps(real.failed_flow()), "passed": real_apps()}, FIT)


def test_an_included_run_must_be_finished_but_may_be_narrow():
    narrow = summary(cell(), coverage=FIT.coverage.model_copy(update={"covers_reference": False}))
    assert unfit_reasons(FIT, None, included={"installs": narrow}) == []
    [reason] = unfit_reasons(FIT, None, included={"a": summary(cell(), trials=TrialCounts(planned=2, completed=1))})
    assert "1 of 2 trials" in reason


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({}, 0),
        ({"verdict": "not-measured"}, 0),
        ({"verdict": "not-measured", "notes": ["Not measured, 3 views: the page crashed"]}, 1),
        ({"verdict": "inconclusive"}, 1),
        ({"verdict": "fail"}, 1),
    ],
)
def test_a_failed_or_incomplete_measurement_makes_it_unfit(tmp_path, fields, code):
    assert report(stored(tmp_path, FIT, {"cost": cost("+9 KB", **fields)}), "--check")[0] == code


def test_the_changes_since_a_release_cover_its_figures_measurements_and_real_apps(tmp_path):
    def release(name, fixed, added, other):
        run = summary(cell(), modes=[totals(decisions=9, buggy_runs=8, fixed=fixed)])
        return stored(tmp_path / name, run, {"cost": cost(added)}, {"real-apps": other})

    old, new = release("old", 7, "+9 KB", real_apps()), release("new", 2, "+30 KB", real_apps(real.failed_flow()))
    report(new, "--baseline", old / "summary.json")
    report(new)
    changes = chapter(text := (new / "RESULTS.md").read_text(), "Changes since the baseline")
    assert "| Latent bugs fixed | 7 of 8 buggy runs | 2 of 8 buggy runs |" in changes
    assert "| script, added on shop/state | +9 KB | +30 KB |" in changes
    assert "heap" not in changes and "Decisions" not in changes
    assert "Regressed (1)" in chapter(text, "The real-apps run")
    report(new, "--baseline", stored(tmp_path / "bare", FIT))
    text = (new / "RESULTS.md").read_text()
    assert "+9 KB" not in text and "Regressed" not in text


def test_the_limits_name_what_is_missing_and_no_more(tmp_path):
    missing = "scripted backend", "cost was not measured", "No earlier run"
    report(bare := stored(tmp_path / "bare", summary(cell(seeds={1: DOUBT}))))
    report(full := stored(tmp_path / "full", FIT, {"cost": cost("")}, {"real-apps": real_apps()}), "--baseline", bare)
    of_bare, of_full = (chapter((each / "RESULTS.md").read_text(), "Limits") for each in (bare, full))
    for words in (*missing, "no verdict on 1 cell"):
        assert words in of_bare and words not in of_full
    assert "dark mode was not measured" in of_full
