"""What proves nothing is inconclusive."""

import json

from tests.faults.runs import cell_of, run_plain
from tests.support import run, write_files, write_subject

RANDOM_APP = {
    "matrix.yaml": "seeds: 1",
    "apps/dice/app.yaml": "{static: ., entry: index.html, root: main, ready: main}",
    "apps/dice/index.html": """<!doctype html><html><head><link rel="icon" href="data:,"></head><body>
        <main><button onclick="this.textContent = crypto.getRandomValues(new Uint32Array(2))">Roll</button></main>""",
    "scenarios/roll.yaml": "{apps: [dice], steps: [{click: button}], screen: {number: button}}",
}


def test_a_subject_that_does_nothing_passes_with_no_activity_seen(tmp_path):
    ran = run_plain(tmp_path / "run", "--subject", write_subject(tmp_path / "idle", ""), "--scenarios", "c")
    assert ran.code == 0, ran.output
    assert "no activity seen" in (ran.folder / "RESULTS.md").read_text().lower()
    assert ran.summary["clock_sample"] is None  # It is turned off for these tests.


def test_a_subject_that_never_becomes_active_is_inconclusive(tmp_path):
    subject = write_subject(tmp_path / "idle", "", active_when={"replaces": ["fetch"]})
    ran = run_plain(tmp_path / "run", "--subject", subject, "--scenarios", "c")
    cell = cell_of(ran, "c", "default")
    assert (ran.code, cell["verdict"]) == (3, "inconclusive")
    assert cell["evidence"]["reason"] == "the subject did not replace fetch"
    assert cell["subject_buggy"] is None


def test_an_app_that_is_random_is_inconclusive(tmp_path):
    matrix = write_files(tmp_path / "own", RANDOM_APP) / "matrix.yaml"
    ran = run(tmp_path / "run", "--matrix", matrix, "--subject", write_subject(tmp_path / "idle", ""), "--apps", "dice")
    cell = ran.cells["dice/default/roll/default"]
    assert (ran.code, cell["verdict"], cell["evidence"]["reason"]) == (3, "inconclusive", "the two controls differ")
    assert (ran.summary["determinism"]["pairs"], ran.summary["determinism"]["identical"]) == (1, 0)


def test_a_slowed_stand_in_makes_guard_inconclusive(tmp_path):
    definition = {"name": "slowed", "extends": "standin", "config": {"standinDelayMs": 1000}}
    subject = write_files(tmp_path / "slowed", {"subject.yaml": json.dumps(definition)})
    ran = run_plain(tmp_path / "run", "--subject", subject, "--scenarios", "a", "--modes", "observe,guard")
    guard = cell_of(ran, "a", "guard")
    assert (ran.code, cell_of(ran, "a", "observe")["verdict"], guard["verdict"]) == (3, "pass", "inconclusive")
    assert "too slow to act" in guard["evidence"]["reason"]
    totals = {mode["mode"]: mode for mode in ran.summary["modes"]}
    assert (totals["observe"]["buggy_runs"], totals["guard"]["buggy_runs"]) == (1, 0)
    assert totals["guard"]["inference_median_ms"] >= 999
