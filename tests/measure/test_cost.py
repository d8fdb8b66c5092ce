import base64
import gzip
import random

import pytest

from compatctl.errors import Exit
from compatctl.measure.cost.judge import figures, judge
from tests.measure.support import edited, measure, rows
from tests.support import compatctl, write_subject

BALLAST = base64.b64encode(random.Random(1).randbytes(49_500)).decode()
HEAVY = f"""
globalThis.ballast = "{BALLAST}";
addEventListener("load", () => setTimeout(() => {{
  const end = performance.now() + 100;
  globalThis.kept = [new Uint8Array(19e6).fill(1), new Array(125e3).fill(0.5)];
  while (performance.now() < end);
}}, 100));
"""


@pytest.fixture(scope="module")
def heavy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cost")
    subject = write_subject(folder / "heavy", HEAVY, budgets={"first_load_js_kb": 40, "heap_mb": 30})
    return measure("cost", folder / "out", "--subject", subject, "--repeats", 3)


def shifts(measured):
    return {figure.metric.name: figure.shift for figure in figures(measured.plan, measured.records())[0]}


def test_known_costs_are_measured_within_a_tenth(heavy):
    assert len(gzip.compress(HEAVY.encode())) == pytest.approx(50_000, rel=0.01)
    found = shifts(heavy)
    assert found["first_load_js_kb"].added == pytest.approx(50, rel=0.1)
    assert found["first_visit_kb"].added == pytest.approx(50, rel=0.1)
    assert not found["later_visit_kb"].is_measurable
    assert found["heap_mb"].added == pytest.approx(20, rel=0.1)
    assert found["renderer_mb"].added == pytest.approx(20, rel=0.2)
    # A busy machine makes long tasks of its own. On an idle one the interval is a millisecond or two wide.
    tasks = found["long_tasks_ms"]
    assert tasks.subject >= 90
    assert tasks.low <= 110 and tasks.high >= 90
    assert 0 < found["ready_ms"].added < found["load_ms"].subject


def test_a_budget_fails_the_run(heavy):
    table = rows(heavy.section("cost"))
    assert heavy.code == Exit.FAILED, heavy.output
    assert table["first-load JavaScript (KB)"]["budget"] == "40: fail"
    assert table["heap after collection (MB)"]["budget"] == "30: pass"


def test_control_and_subject_alternate(heavy):
    order = [name.split("/")[3] for name in heavy.records() if not name.endswith("/0")]
    assert order == [f"{('off', 'default')[turn % 2]}+cpu={rate}" for rate in (1, 4) for turn in range(7)]


def test_a_page_that_did_not_load_passes_no_budget(heavy):
    judged = judge(heavy.plan, edited(heavy.records(), "/default+", ending="boot-failed"))
    assert (judged.exit_code, judged.sections["cost"].verdict) == (Exit.INCONCLUSIVE, "not-measured")
    assert "no measurable change" not in judged.sections["cost"].lead


def test_the_report_is_made_again_from_the_records(heavy, tmp_path):
    assert compatctl("report", heavy.folder, "--out", tmp_path / "again").returncode == Exit.FAILED
    for name in ("RESULTS.md", "report.html", "sections/cost.json", "plot-1-cost.svg"):
        assert (tmp_path / "again" / name).read_bytes() == (heavy.folder / name).read_bytes()
    checked = compatctl("report", heavy.folder, "--check")
    assert checked.returncode == Exit.USAGE
    assert "not a run of the matrix" in checked.stderr


@pytest.mark.slow
def test_a_subject_that_does_nothing_shows_no_change(tmp_path):
    subject = write_subject(tmp_path / "nothing", "export {};\n")
    measured = measure("cost", tmp_path / "out", "--subject", subject, "--repeats", 3)
    found = {name: moved for name, moved in shifts(measured).items() if moved and not name.startswith("ready")}
    changed = {name for name, moved in found.items() if moved.is_certain}
    assert found.keys() >= {"first_load_js_kb", "load_ms", "lcp_ms", "long_tasks_ms", "heap_mb", "renderer_mb"}
    # Times can differ by chance, so they are held to the statistics' own tests; nothing else can.
    assert not {name for name, moved in found.items() if moved.is_measurable and "_ms" not in name}
    assert all(abs(found[name].added) < 3 * found[name].noise for name in changed)


def test_an_unknown_metric_is_refused_with_the_nearest(tmp_path):
    subject = write_subject(tmp_path / "typo", "", budgets={"heap_md": 1})
    measured = measure("cost", tmp_path / "out", "--subject", subject)
    assert measured.code == Exit.USAGE
    assert "Did you mean 'heap_mb'?" in measured.output
    assert not (tmp_path / "out").exists()
