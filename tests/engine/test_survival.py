import json
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.engine.support import (
    ENTRY,
    FAILING,
    PASSING,
    PATIENCE_S,
    SELECTION,
    await_trials,
    descendants,
    kill_descendants,
    log_of,
    make_subject,
)
from tests.support import compatctl, run, write_files
from tools.kill_and_resume import attempts, disagreements, kill_and_resume, until, whole_lines


@pytest.fixture
def copy(undisturbed, tmp_path):
    return shutil.copytree(undisturbed.folder, tmp_path / "copy")


def test_a_run_killed_at_random_ends_like_an_undisturbed_one(flags, undisturbed, tmp_path, monkeypatch):
    monkeypatch.setattr("tools.kill_and_resume.STOP_WITHIN_S", PATIENCE_S)
    assert kill_and_resume([*flags, "--workers", 1], undisturbed.folder, tmp_path / "run", kills=3, seed=1) == []


def test_the_comparison_sees_a_lost_and_a_doubled_trial(undisturbed, copy):
    lines = whole_lines(copy).splitlines(keepends=True)
    first, second, *_ = (line for line in lines if b'"kind":"trial"' in line)
    (copy / "trials.jsonl").write_bytes(b"".join(line for line in lines if line != first) + second)
    assert [problem.split(" was ")[1] for problem in disagreements(undisturbed.folder, copy)] == [
        "recorded 2 times",
        "lost",
    ]


@pytest.mark.slow
def test_signals_and_a_full_disk_leave_a_partial_report_that_resumes(flags, undisturbed, start, tmp_path):
    out = tmp_path / "run"
    for number in (signal.SIGINT, signal.SIGTERM):
        before = attempts(out).total()
        await_trials(process := start(out, *flags, "--resume", "--workers", 1), out, before + 1)
        process.send_signal(number)
        assert process.wait(PATIENCE_S) == 128 + number
        trials = json.loads((out / "summary.json").read_text())["trials"]
        assert trials["completed"] < trials["planned"]
        assert f"To continue: compatctl run --resume --out {out}" in log_of(out)
        (out / "summary.json").unlink()

    before = attempts(out).total()
    await_trials(process := start(out, "--resume", "--workers", 1), out, before + 1)
    # No file of this process may grow past the middle of a coming record.
    limit = len(whole_lines(out)) + 200
    psutil.Process(process.pid).rlimit(resource.RLIMIT_FSIZE, (limit, limit))
    assert process.wait(PATIENCE_S) == 3
    assert "cannot be written" in log_of(out)
    assert "Traceback" not in log_of(out)

    kept = whole_lines(out)
    assert start(out, "--resume").wait(PATIENCE_S) == 1
    assert whole_lines(out).startswith(kept)
    assert disagreements(undisturbed.folder, out) == []


def test_a_resume_stopped_while_reading_does_not_judge_everything_again(copy):
    program = """
import signal
from compatctl.cli.main import main
from compatctl.store.journal import Journal
def records(journal, group):
    print("read", group)
    signal.raise_signal(signal.SIGINT)
Journal.records = records
main()
"""
    before = (copy / "RESULTS.md").read_bytes()
    words = [sys.executable, "-c", program, "run", "--resume", "--out", copy]
    stopped = subprocess.run(words, capture_output=True, text=True)
    assert (stopped.returncode, stopped.stdout.count("read ")) == (130, 1), stopped.stderr
    assert "To continue" in stopped.stderr
    assert (copy / "RESULTS.md").read_bytes() == before


def test_a_killed_renderer_browser_and_worker_are_replaced_and_convict_nobody(flags, undisturbed, start, tmp_path):
    process = start(out := tmp_path / "run", *flags, "--workers", 1)
    # A worker's end comes first, so that no pair can lose two attempts to us.
    for count, victim in ((2, "compatctl.engine.worker"), (5, "--type=renderer"), (20, "--remote-debugging-pipe")):
        await_trials(process, out, count)
        kill_descendants(process, victim)
    assert process.wait(PATIENCE_S) == 1
    endings = {json.loads(line).get("ending") for line in whole_lines(out).splitlines()}
    assert endings & {"crashed", "harness-error"}
    ours = [problem for problem in disagreements(undisturbed.folder, out) if "became ('inconclusive'" not in problem]
    assert ours == []


@pytest.mark.slow
def test_a_killed_app_server_is_replaced(flags, start, tmp_path):
    chosen = ("--apps", "sveltekit", "--scenarios", "b", "--seeds", 1, "--workers", 1)
    await_trials(process := start(out := tmp_path / "run", *flags[:2], *chosen), out, 1)
    kill_descendants(process, "build/index.js")
    assert process.wait(PATIENCE_S) == 0, log_of(out)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_during_a_build_ends_the_build(flags, start, tmp_path, number):
    shutil.copytree("apps/plain-html", tmp_path / "apps/slow")
    shutil.copytree("layers/plain-html", tmp_path / "layers/slow")
    shutil.copy("apps/base.css", tmp_path / "apps")
    definition = tmp_path / "apps/slow/app.yaml"
    kept = [line for line in definition.read_text().splitlines() if not line.startswith("build:")]
    definition.write_text("\n".join([*kept, "build: sleep 86399\n"]))
    write_files(tmp_path, {"matrix.yaml": "seeds: 1\n"})
    process = start(out := tmp_path / "run", *flags[:2], "--matrix", tmp_path / "matrix.yaml", "--apps", "slow")
    assert until(lambda: process.poll() is not None or descendants(process, "sleep 86399"), PATIENCE_S)
    builds = descendants(process, "sleep 86399") if process.poll() is None else []
    assert builds, log_of(out)
    process.send_signal(number)
    assert process.wait(PATIENCE_S) == (130 if number == signal.SIGINT else -number)
    assert (out / "RESULTS.md").exists() == (number == signal.SIGINT)
    assert until(lambda: not any(map(is_running, builds)), PATIENCE_S)
    assert whole_lines(out) == b""


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_torn_last_line_is_made_again(undisturbed, copy):
    lines = whole_lines(copy).splitlines(keepends=True)
    (copy / "trials.jsonl").write_bytes(b"".join(lines)[:-40])
    assert run(copy, "--resume").code == 1
    assert whole_lines(copy).splitlines(keepends=True)[: len(lines) - 1] == lines[:-1]
    assert disagreements(undisturbed.folder, copy) == []


def test_retrying_gives_inconclusive_pairs_new_attempts_and_keeps_the_old(undisturbed, copy):
    records = [json.loads(line) for line in whole_lines(copy).splitlines()]
    spoilt = [r for r in records if r.get("id", "").startswith("plain-html/fetch/b/") and r["id"].endswith("/1")]
    spoilt = [r for r in spoilt if "+" not in r["id"]]
    broken = [r | {"ending": "harness-error", "attempt": attempt} for attempt in (1, 2, 3) for r in spoilt]
    journal = "".join(
        json.dumps(r) + "\n"
        for r in [*(r for r in records if r["kind"] == "build" or r.get("group") != spoilt[0]["group"]), *broken]
    )
    (copy / "trials.jsonl").write_text(journal)
    assert run(copy, "--resume").cells[PASSING]["verdict"] == "inconclusive"
    assert whole_lines(copy).decode() == journal
    assert run(copy, "--retry-inconclusive").cells[PASSING]["verdict"] == "pass"
    assert whole_lines(copy).decode().startswith(journal)
    assert attempts(copy).total() == journal.count('"kind": "trial"') + len(spoilt)


def test_resuming_is_refused_when_something_has_changed(copy, flags, tmp_path):
    before = whole_lines(copy)
    scenario = Path("scenarios/b.yaml").read_text().replace("title: ", "title: Another ", 1)
    write_files(tmp_path / "own", {"matrix.yaml": "seeds: 3\n", "scenarios/b.yaml": scenario})
    for changed, words in {
        "the subject": ("--subject", make_subject(tmp_path, ENTRY + "// edited\n")),
        "the selection": (*SELECTION[:-1], "4"),
        "the scenario b": ("--matrix", tmp_path / "own/matrix.yaml"),
        "the shard": ("--shard", "1/2"),
    }.items():
        ran = run(copy, "--resume", *words)
        assert (ran.code, f"this has changed: {changed}" in ran.output) == (2, True), ran.output
    assert whole_lines(copy) == before


def test_out_never_overwrites(copy, flags, tmp_path):
    write_files(tmp_path, {"mine/notes.txt": "mine", "file": "mine"})
    before = whole_lines(copy)
    for out, cause in ((copy, "already holds a run"), (tmp_path / "mine", "not empty"), (tmp_path / "file", "a file")):
        for words in (("run", *flags), ("merge", copy)):
            finished = compatctl(*words, "--out", out)
            assert (finished.returncode, cause in finished.stderr) == (2, True), finished.stderr
    assert whole_lines(copy) == before
    assert [path.read_text() for path in (tmp_path / "file", *(tmp_path / "mine").iterdir())] == ["mine"] * 2


def test_a_signal_swallowed_by_a_finaliser_is_not_lost():
    program = """
import signal, sys, time
from compatctl.cli.signals import Stopped, stop_on_signals
class Doomed:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)
stop_on_signals()
try:
    Doomed()
    time.sleep(60)
except Stopped as stopped:
    sys.exit(stopped.exit_code)
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 143


def test_a_missing_browser_is_not_measured_on_an_axis_and_an_error_otherwise(flags, tmp_path):
    axes = "axes: {engine: {gecko: {browser: firefox}}}\n"
    matrix = write_files(tmp_path, {"matrix.yaml": axes}) / "matrix.yaml"
    chosen = (*flags[:6], "--scenarios", "b", "--seeds", 1)
    missing = {"COMPATCTL_FIREFOX": str(tmp_path / "no-firefox")}
    ran = run(tmp_path / "axis", *chosen, "--matrix", matrix, "--axis", "engine", env=missing)
    assert ran.code == 3, ran.output
    assert ran.cells[PASSING]["verdict"] == "pass"
    assert ran.cells[f"{PASSING}+engine=gecko"]["not_measured"]
    ran = run(tmp_path / "own", *chosen, "--browser", "firefox", env=missing)
    assert (ran.code, "COMPATCTL_FIREFOX" in ran.output) == (2, True)


@pytest.mark.slow
def test_a_killed_playwright_driver_is_replaced(flags, start, tmp_path):
    chosen = ("--apps", "plain-html", "--layers", "fetch", "--scenarios", "c", "--seeds", 1, "--browser", "firefox")
    await_trials(process := start(out := tmp_path / "run", *flags[:2], *chosen, "--workers", 1), out, 1)
    kill_descendants(process, "run-driver")
    assert process.wait(PATIENCE_S) == 0 or "the harness slipped" in log_of(out), log_of(out)
    assert len(attempts(out)) >= 3


def test_fail_fast_stops_at_the_first_confirmed_failure(flags, undisturbed, tmp_path):
    ran = run(tmp_path / "run", *flags, "--fail-fast")
    assert (ran.code, ran.cells[FAILING]["pairs"]["fail"]) == (1, 1)
    assert ran.summary["trials"]["completed"] < ran.summary["trials"]["planned"]
    assert run(ran.folder, "--resume").code == 1
    assert disagreements(undisturbed.folder, ran.folder) == []
