import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from compatctl.browser.installed import find_browser
from compatctl.builders.node import host_environment
from compatctl.definitions.catalog import load_catalog
from compatctl.plan.latencies import Latencies
from compatctl.records.trial import Event, TrialRecord
from compatctl.replay.latencies import recorded_delays
from tests.support import compatctl, run, write_files, write_subject

FIELD = Path(__file__).parent.parent / "field" / "cases"
PLAIN = ("--apps", "plain-html", "--layers", "fetch", "--seeds", 1)
DOUBLING = """const native = fetch;
globalThis.fetch = (url, init) => (init?.method === "POST" && native(url, init), native(url, init));"""
# The built-in checks and lab, cut down to a few to save time.
FEW_CHECKS = """import all from "./fetch-answers.js";
export default Object.fromEntries(["response-redirected", "response-empty-204"].map((name) => [name, all[name]]));"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return tmp_path_factory.mktemp("emitted")


def playwright(project, test, **variables):
    env = os.environ | host_environment() | {"CHROMIUM": str(find_browser("chromium").executable)} | variables
    options = {"cwd": project, "env": env, "capture_output": True, "text": True, "timeout": 400}
    if not (project / "node_modules").exists():
        subprocess.run(["npm", "install", "--no-audit", "--prefer-offline"], check=True, **options)
    ran = subprocess.run(["node", "node_modules/@playwright/test/cli.js", "test", test], **options)
    return ran.returncode, ran.stdout + ran.stderr


@pytest.fixture(scope="module")
def doubled(tmp_path_factory):
    start = write_files(tmp_path_factory.mktemp("start"), {"config/matrix.yaml": "seeds: 1"})
    write_subject(start / "doubling", DOUBLING)
    flags = ("--subject", "doubling", "--matrix", "config/matrix.yaml", "--scenarios", "c,h", *PLAIN)
    ran = run(start / "results" / "one", *flags, cwd=start)
    assert ran.code == 1, ran.output
    shutil.rmtree(start / "doubling")
    return ran.folder


def test_a_difference_comes_back_from_inside_the_runs_folder(doubled, project):
    flags = ("--emit-test", project / "doubled.spec.js")
    again = compatctl("replay", ".", "plain-html/fetch/h/default/1", *flags, cwd=doubled)
    assert again.returncode == 1 and "The difference came back." in again.stdout, again.stderr
    [parting] = [line for line in again.stdout.splitlines() if line.startswith(">")]
    assert parting.endswith("request createItem name=Cup") and "(nothing)" in parting
    [out] = (doubled / "replays").iterdir()
    assert [(out / f"{side}.png").read_bytes()[1:4] for side in ("control", "subject")] == [b"PNG"] * 2
    assert b"mouseDown" in zipfile.ZipFile(out / "subject-trace.zip").read("trace.trace")

    code, output = playwright(project, "doubled.spec.js")
    assert code == 1 and all(f"Error: {name}" in output for name in ("request:createItem", "server:items")), output
    code, output = playwright(project, "doubled.spec.js", SUBJECT_APP="doubled-files/app-control")
    assert code == 0, output


def test_an_emitted_test_fails_on_the_bad_release_and_passes_on_the_fixed_one(project, tmp_path):
    checks = load_catalog().scenarios["answers"].files
    files = {name: checks[name] for name in ("checks/lab.js", "checks/fetch-answers.js")} | {
        "checks/few.js": FEW_CHECKS
    }
    scenario = {"view": "lab", "clock": "real", "files": [*files], "steps": [{"run_checks": "checks/few.js"}]}
    write_files(
        write_files(tmp_path, {"matrix.yaml": "seeds: 1"}) / "scenarios", files | {"few.yaml": json.dumps(scenario)}
    )
    ran = run(
        tmp_path / "run", "--subject", FIELD / "otel-response-url.bad.yaml", "--scenarios", "few", *PLAIN, cwd=tmp_path
    )
    flags = ("--emit-test", project / "url.spec.js", "--difference", "check:response-redirected.url")
    again = compatctl("replay", ".", "plain-html/fetch/few/default/1", *flags, cwd=ran.folder)
    assert (ran.code, again.returncode) == (1, 1), ran.output + again.stderr

    code, output = playwright(project, "url.spec.js")
    assert code == 1 and "Error: check:response-redirected.url" in output, output
    fixed = load_catalog().subject(str(FIELD / "otel-response-url.fixed.yaml")).definition.packages
    code, output = playwright(project, "url.spec.js", SUBJECT=" ".join(map("@".join, fixed.items())))
    assert code == 0, output


def test_a_trial_that_passed_replays_as_a_pass_and_emits_no_test(doubled, tmp_path):
    flags = ("--out", tmp_path / "out", "--emit-test", tmp_path / "none.spec.js")
    again = compatctl("replay", doubled, "plain-html/fetch/c/default/1", *flags)
    assert again.returncode == 0, again.stdout + again.stderr
    assert not (tmp_path / "none.spec.js").exists() and "was not written" in again.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["plain-html/fetch/h/default"], "Did you mean 'plain-html/fetch/h/default/1'"),
        (["plain-html/fetch/h/off/1"], "is a control"),
        (["plain-html/fetch/h/default/1", "--emit-test", "test.py"], "repro.spec.js"),
        (["plain-html/fetch/h/default/1", "--out", "subject"], "is in use"),
    ],
)
def test_bad_usage(doubled, words, message):
    refused = compatctl("replay", ".", *words, cwd=doubled)
    assert refused.returncode == 2 and message in refused.stderr


def test_the_recorded_latency_wins_over_the_seeds():
    schedule = [
        Event(at_ms=100, kind="request", what="search q=top", call=0),
        Event(at_ms=877, kind="answer", what="200 search q=top", call=0),
    ]
    record = TrialRecord(id="", group="", attempt=1, clock="real", ending="completed", schedule=schedule)
    latencies = Latencies("h", load_catalog().scenarios["h"].definition, 1, recorded_delays(record))
    assert latencies.of("search", {"q": "top"}, 0).ms == 777
    assert 20 <= latencies.of("search", {"q": "top"}, 1).ms <= 80
