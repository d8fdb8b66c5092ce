"""Records belong to their plan, and a run outlives the terminal that it writes to."""

import json
import os
import shlex
import shutil
import signal

import pytest

from tests.engine.support import PATIENCE_S, await_trials, descendants, log_of, shell
from tests.support import COMMAND, compatctl, run, write_subject
from tools.kill_and_resume import until

SMALL = ("--apps", "plain-html", "--layers", "fetch", "--scenarios", "b", "--seeds", "1")
COMPATCTL = shlex.join(COMMAND)


@pytest.fixture(scope="module")
def passing(tmp_path_factory):
    """Its reader has gone before the first line."""
    folder = tmp_path_factory.mktemp("passing")
    write_subject(folder / "idle", "")
    ran = shell(f"{COMPATCTL} run --subject idle {shlex.join(SMALL)} --workers 1 --out run 2>&1 | head -1", folder)
    return ran.returncode, folder / "run"


@pytest.fixture
def copy(undisturbed, tmp_path):
    return shutil.copytree(undisturbed.folder, tmp_path / "copy")


def test_a_closed_pipe_costs_neither_the_reports_nor_the_exit_code(passing):
    assert (passing[0], (passing[1] / "RESULTS.md").exists()) == (0, True)


def test_another_runs_records_are_refused_by_every_command(passing, copy, undisturbed, tmp_path):
    shutil.copy(passing[1] / "trials.jsonl", copy)
    for words in (
        ("report", copy),
        ("merge", copy, "--out", tmp_path / "merged"),
        ("run", "--resume", "--out", copy),
        ("diff", undisturbed.folder, copy),
    ):
        refused = compatctl(*words)
        assert (refused.returncode, "not made for the plan.json" in refused.stderr) == (2, True), refused.stderr


def test_an_edited_subject_cannot_be_resumed(copy):
    next(copy.glob("subject/**/init.js")).write_text("")
    ran = run(copy, "--resume")
    assert (ran.code, "not the subject that was planned" in ran.output) == (2, True)


def test_lost_records_do_not_replace_the_verdict(copy):
    before = (copy / "summary.json").read_bytes()
    (copy / "trials.jsonl").unlink()
    refused = compatctl("report", copy)
    assert (refused.returncode, "lacks records" in refused.stderr) == (2, True)
    assert (copy / "summary.json").read_bytes() == before


def test_a_shard_is_no_stand_in_for_the_whole_run(undisturbed, tmp_path):
    shard = undisturbed.summary | {"shard": {"index": 1, "count": 2}, "verdict": "pass"}
    shard["cells"] = [cell for cell in shard["cells"] if cell["verdict"] == "pass"]
    (tmp_path / "shard.json").write_text(json.dumps(shard))
    assert compatctl("diff", undisturbed.folder, tmp_path / "shard.json").returncode == 3


@pytest.mark.parametrize(
    ("script", "code", "message"),
    [
        ("cd {started_in}; {run} --resume --out {copy} 2>&-", 1, ""),
        ("{run} --subject idle {small} --out new 2>&- >&- <&-", 0, ""),
        ("{compatctl} plan --subject idle {small} --out new >/dev/full", 2, "No space left"),
        ("ulimit -f 1; {compatctl} plan --subject idle {small} --out new", 2, "File too large"),
        ("LC_ALL=C PYTHONUTF8=0 PYTHONCOERCECLOCALE=0 {run} --subject idle {small} --out café", 2, "PYTHONUTF8=1"),
        ("(ulimit -f 1; {compatctl} report {copy} --out again); {compatctl} report {copy} --out again", 1, "too large"),
    ],
)
def test_odd_surroundings_work_or_name_their_cause(copy, tmp_path, script, code, message):
    write_subject(tmp_path / "idle", "")
    words = {"compatctl": COMPATCTL, "run": f"{COMPATCTL} run --workers 1", "copy": copy, "small": shlex.join(SMALL)}
    ran = shell("set +e; " + script.format(started_in=shlex.quote(os.getcwd()), **words), tmp_path)
    assert (ran.returncode, message in ran.stderr, "Traceback" in ran.stderr) == (code, True, False), ran.stderr


def test_a_closed_terminal_leaves_a_partial_report(flags, start, tmp_path):
    inherited = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # Under nohup, the run would rightly ignore it.
    try:
        process = start(out := tmp_path / "run", *flags, "--workers", 1)
    finally:
        signal.signal(signal.SIGHUP, inherited)
    await_trials(process, out, 1)
    process.send_signal(signal.SIGHUP)
    assert (process.wait(PATIENCE_S), (out / "RESULTS.md").exists()) == (143, True)


@pytest.mark.slow
def test_a_stopped_browser_is_replaced(start, tmp_path):
    chosen = ("--subject", write_subject(tmp_path / "idle", ""), *SMALL, "--trial-timeout", 8, "--workers", 1)
    await_trials(process := start(out := tmp_path / "run", *chosen), out, 1)
    assert until(lambda: descendants(process, "--remote-debugging-pipe"), PATIENCE_S)
    for browser in descendants(process, "--remote-debugging-pipe"):
        os.kill(browser.pid, signal.SIGSTOP)
    assert process.wait(PATIENCE_S) == 0, log_of(out)
