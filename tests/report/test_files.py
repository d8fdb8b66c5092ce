import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pydantic import ValidationError

from compatctl.genclass.records import DiscoveryResult, Share
from compatctl.judge.diff import diff_runs
from compatctl.records.plan import Shard
from compatctl.records.section import IntervalPlot, PlotRow, Section, SectionTable
from compatctl.records.summary import (
    ClockSample,
    Determinism,
    Difference,
    KnownEntry,
    SeedResult,
    SubjectActivity,
    TrialCounts,
)
from compatctl.report.context import Baseline, ReportContext
from compatctl.report.files import render_all, render_section_files
from compatctl.report.markdown import render_diff_markdown
from compatctl.report.wording import percent
from tests.report.made_up import (
    DOUBT,
    PASS,
    STAND_IN,
    boot,
    cell,
    context_of,
    failing,
    many_cells,
    record,
    summary,
    totals,
)

BROKEN = cell(seeds={1: PASS, 2: failing("dom:counter")})
COST = Section(
    title="Cost / page",
    verdict="fail",
    lead="The script is over its budget.",
    tables=[SectionTable(columns=("Metric", "Added"), rows=[("Script", "50 KB")])],
    plot=IntervalPlot(title="Time", rows=[PlotRow(label="load", estimate=50, low=0, high=100, noise=(-100, 0))]),
)


def results(run, **context):
    return render_all(run, context_of(run, **context))["RESULTS.md"]


def opening(run, **context):
    return results(run, **context).split("\n## ")[0]


def test_the_report_opens_with_the_answer_and_its_denominators():
    heal = totals(
        correct_runs=10, correct_decisions=400, false_actions=2, runs_with_false_action=1, buggy_runs=8, fixed=3
    )
    heal = heal.model_copy(update={"decisions": 500, "dropped": 4, "inference_median_ms": 12, "inference_p95_ms": 140})
    cells = (BROKEN, cell("shop/state/a/heal"), cell("shop/state/b/heal", {1: DOUBT}))
    text = opening(summary(*cells, modes=[heal], clock_sample=ClockSample(planned=6, compared=5, agreed=4)))
    for expected in (
        "# Compatibility of lib 1.2.3\n\n**FAIL.** 1 of 3 cells failed. No verdict on 1 of 3 cells.",
        "| Cells | 1 of 3 passed, 1 failed, 1 inconclusive |",
        "| Bugs introduced | 0 wrong endings, and 1 run with another failure |",
        "| Latent bugs fixed | 3 of 8 buggy runs |\n| Actions on correct apps, per run | 1 of 10 runs (10%) |\n"
        "| Actions on correct apps, per decision | 2 of 400 decisions (0.5%) |",
        "| False findings on correct apps | 0 of 10 runs (95% upper bound 25.9%) |",
        "500 made, 4 dropped, holds not measured",
        "heal 12 ms (140 ms)",
        "4 of 5 trials agreed; 1 more could not be compared",
        "| Clock | virtual |",
        "image node:24 (sha256:ef56",
    ):
        assert expected in text


def test_what_was_not_measured_is_neither_zero_nor_a_pass():
    hidden = cell(seeds={1: DOUBT}, not_measured=True, control_buggy=None, subject_buggy=None)
    text = results(summary(hidden, modes=[totals(decisions=0)], determinism=Determinism(pairs=0, identical=0)))
    for label in ("Latent bugs fixed", "per run", "per decision", "controls", "Real-clock sample"):
        assert f"{label} | not measured |" in text
    assert "| shop/state | **not measured** |" in text
    assert "Bugs introduced" not in text
    assert "upper bound 0" not in text and "0 of 0" not in text


@pytest.mark.parametrize("modes", [None, [totals()]])
def test_a_subject_that_reports_no_findings_gets_no_word_of_them(modes):
    run = summary(BROKEN, modes=modes)
    for text in render_all(run, context_of(run)).values():
        assert not re.search("genclass|discovery|findings|latent|decisions", text, re.IGNORECASE)


def test_percentages_never_round_to_the_ends():
    assert [percent(share) for share in (1, 0.99999, 0.1, 1e-7)] == ["100%", "over 99.9%", "10%", "0.00001%"]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"subject": STAND_IN}, "figures, not GenClass"),
        ({"shard": Shard(index=2, count=4)}, "shard 2 of 4"),
        ({"trials": TrialCounts(planned=10, completed=3)}, "unfinished"),
        ({"activity": SubjectActivity(none_seen=True)}, "o activity seen"),
    ],
)
def test_every_file_names_the_subject_the_coverage_and_each_caveat(fields, words):
    run = summary(cell(), **fields)
    for name, text in render_all(run, ReportContext()).items():
        assert words in text and f"{run.subject.name} 1.2.3" in text and "preset reference" in text, name
    assert not any(words in text for text in render_all(summary(cell()), ReportContext()).values())


def test_cells_are_grouped_by_cause_each_with_its_commands():
    eager = cell("shop/redux/f/heal+profile=eager", {7: failing("check:known", "dom:counter")}, known=("check:known",))
    slipped = [cell(f"shop/state/{name}/heal", {1: DOUBT}, reason=f"slipped {ord(name)} ms") for name in "ab"]
    text = results(summary(*slipped, BROKEN, eager, subject_flags=("--subject", "my lib.yaml")))
    assert [line for line in text.splitlines() if line.startswith("### ")] == [
        "### **FAIL** in 2 cells: `dom:counter`",
        "### **inconclusive** in 2 cells: slipped 97 ms",
    ]
    assert "| `dom:counter` | `5` | `4` |" in text
    assert (
        "compatctl run --subject 'my lib.yaml' --apps shop --layers redux --scenarios f --modes heal --seed-start 7 "
        "--seeds 1 --clock virtual --axis profile=eager\ncompatctl replay . shop/redux/f/heal+profile=eager/7\n"
    ) in text


def test_a_firefox_run_is_repeated_in_firefox():
    assert "--seeds 1 --clock real --browser firefox\n" in results(
        summary(BROKEN, browsers=("firefox 153",), clock="real")
    )


def test_long_values_are_shortened_where_they_part():
    long = Difference(facet="dom", locator="list", control="x" * 5000 + "LEFT", subject="x" * 5000 + "RIGHT")
    text = results(summary(cell(seeds={1: failing("dom:list")}, shown=[long])))
    assert "xLEFT" in text and "xRIGHT" in text and "x" * 300 not in text


def test_controls_shared_by_modes_count_once():
    cells = [cell(f"shop/state/a/{mode}", control_buggy=2, subject_buggy=n) for mode, n in (("guard", 2), ("heal", 1))]
    assert "| a |  | 2 of 2 | 2 of 2 | 1 of 2 |" in results(summary(*cells))


def test_known_and_stale_differences_are_shown():
    seen, stale = (KnownEntry(cells="*", difference=f"check:{name}", reason=f"{name} why") for name in ("ws", "old"))
    excused = cell(seeds={1: SeedResult(verdict="pass", differences=("check:ws",))}, known=("check:ws",))
    text = results(summary(excused, known=(seen, stale), stale_known=(stale,)))
    assert "| Known differences | in 1 of 1 cell; 1 listed but no longer seen |" in text
    assert "| shop/state | pass (known) |" in text
    assert text.index("ws why") < text.index("Stale:") < text.index("old why")


def test_notes_fill_the_analysis():
    store = DiscoveryResult(
        app="shop", layer="state", source="react", expected=True, found=Share(of=2), as_declared=False
    )
    run = summary(BROKEN, cell("shop/redux/f/heal", BROKEN.seeds), cell("shop/state/a/heal"), discovery=[store])
    keys = ("shop-state-f-heal", "shop-redux-f-heal", "shop-state-a-heal", "discovery-shop-state")
    files = render_all(run, context_of(run, notes={key: f"about {key}" for key in keys}))
    assert all(f"about {key}" in files[name] for key in keys for name in ("RESULTS.md", "report.html"))


def test_junit_is_green_only_for_a_pass():
    def red(run, **context):
        root = ElementTree.fromstring(render_all(run, context_of(run, **context))["junit.xml"])
        counted = [int(root.get(name)) for name in ("tests", "failures", "errors")]
        assert counted == [len(root.findall(f".//{tag}")) for tag in ("testcase", "failure", "error")]
        return counted[1:]

    assert red(summary(cell())) == [0, 0]
    assert red(summary(BROKEN, cell("shop/state/a/heal", {1: DOUBT}), boot=[boot("fail")])) == [2, 1]
    assert red(summary(cell(), trials=TrialCounts(planned=10, completed=9))) == [0, 1]
    assert red(summary(cell(), verdict="inconclusive")) == [0, 1]
    assert red(summary(cell()), sections=(COST,)) == [1, 0]


def test_junit_suits_readers_that_need_a_time_or_show_only_the_text():
    run = summary(BROKEN, cell("shop/state/a/heal"))
    root = ElementTree.fromstring(render_all(run, context_of(run))["junit.xml"])
    assert {each.get("time") for each in root.iter() if each.tag.startswith("test")} == {"0"}
    assert "skipped" not in root.attrib
    (failure,) = root.iter("failure")
    assert failure.text.strip().splitlines()[0] == failure.get("message")


def test_a_baseline_is_a_section_and_a_diff_names_a_stand_in():
    diff = diff_runs(summary(cell()), summary(BROKEN, subject=STAND_IN))
    row = "| `shop/state/f/heal` | pass | **FAIL** | 2 | `dom:counter` |"
    assert (
        row
        in results(summary(BROKEN), baseline=Baseline(summary(cell()), diff)).split("## Changes since the baseline")[1]
    )
    assert row in render_diff_markdown(diff)
    assert "The new run: These are a stand-in's figures, not GenClass's" in render_diff_markdown(diff)


def test_a_measurement_joins_the_report_or_has_its_own():
    joined = render_all(summary(cell(), subject=STAND_IN), ReportContext(sections=(COST,)))
    alone = render_section_files(STAND_IN, [("Clock", "real")], [COST])
    assert set(alone) == {"RESULTS.md", "report.html", "plot-1-cost-page.svg"}
    assert "> Cost / page: FAIL. The script is over its budget." in joined["RESULTS.md"]
    for files in (joined, alone):
        assert "![Time](plot-1-cost-page.svg)" in files["RESULTS.md"] and "| Script | 50 KB |" in files["RESULTS.md"]
        assert files["plot-1-cost-page.svg"] in files["report.html"]
        assert all("standin 1.2.3" in text and "figures, not GenClass" in text for text in files.values())


def test_a_plot_is_drawn_to_scale():
    svg = ElementTree.fromstring(render_section_files(STAND_IN, (), [COST])["plot-1-cost-page.svg"])
    band, interval = svg.find("{*}rect[@class='noise']"), svg.findall("{*}line")[-1]
    low, high = float(interval.get("x1")), float(interval.get("x2"))
    assert float(svg.find("{*}circle").get("cx")) == (low + high) / 2
    assert (float(band.get("x")), float(band.get("width"))) == (low - (high - low), high - low)


def test_a_ragged_table_or_a_missing_number_is_refused():
    with pytest.raises(ValidationError, match="2 cells"):
        SectionTable(columns=("a", "b"), rows=[("1",)])
    with pytest.raises(ValidationError, match="finite"):
        PlotRow(label="a", estimate=float("nan"), low=0, high=1)


def test_a_passing_reference_run_is_short():
    assert len(results(summary(*many_cells(15, lambda _: None))).splitlines()) < 120


def test_thousands_of_failures_keep_the_page_and_the_job_summary_bounded():
    run = summary(*many_cells(125, lambda number: {1: failing(f"dom:item{number % 700}")}))
    heavy = record(
        happenings=[f"GET /api/{number}" for number in range(1000)], screenshot="iVBORw0KGgo" + "A" * 400_000
    )
    asked = []
    files = render_all(run, ReportContext(records=lambda evidence: asked.append(evidence) or (heavy, heavy)))
    assert len(asked) == 60
    assert len(files["report.html"].encode()) < 6_000_000
    assert "680 more groups" in files["job-summary.md"] and len(files["job-summary.md"].encode()) < 100_000
    assert files["RESULTS.md"].count("compatctl replay . ") == 3000


def test_a_job_summary_over_its_budget_drops_whole_chapters(monkeypatch):
    monkeypatch.setattr("compatctl.report.markdown.JOB_SUMMARY_BYTES", 2000)
    text = render_all(summary(BROKEN, *many_cells(15, lambda _: None)), ReportContext())["job-summary.md"]
    assert len(text.encode()) <= 2000
    assert "Left out here for size: The matrix." in text and "dom:counter" in text


RENDER_FROM_STDIN = """
import json, sys
from compatctl.records.summary import Summary
from compatctl.report.files import ReportContext, render_all
print(json.dumps(render_all(Summary.model_validate_json(sys.stdin.read()), ReportContext())))
"""


def test_a_stored_summary_gives_the_same_bytes_in_another_process_and_time_zone():
    run = summary(*many_cells(3, lambda n: {1: failing(f"dom:{n % 5}", "server:x"), 2: DOUBT}), started=1.79e9)
    other = subprocess.run(
        [sys.executable, "-c", RENDER_FROM_STDIN],
        input=run.model_dump_json(),
        env={"PYTHONHASHSEED": "7", "TZ": "XXX-11"},
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        check=True,
    )
    assert json.loads(other.stdout) == render_all(run, ReportContext())
