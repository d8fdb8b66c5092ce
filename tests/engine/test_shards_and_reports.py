"""plan, run --shard and merge as the workflows spell them, then diff and report."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from aiohttp.test_utils import unused_port

from tests.engine.support import FAILING, shell
from tests.support import compatctl, run, write_files
from tools.kill_and_resume import attempts, disagreements, whole_lines

WORKFLOWS = [
    *sorted(Path(".github/workflows").resolve().glob("*.yml")),
    *sorted(Path("docs/examples").resolve().glob("*.yml")),
]
REPORTS = ("summary.json", "RESULTS.md", "report.html", "junit.xml", "job-summary.md", "badge.svg")
MATRIX = "presets: {tiny: {apps: {plain-html: [fetch]}, scenarios: [b, d]}}\n"


def steps_of(path):
    return [step for job in yaml.safe_load(path.read_text())["jobs"].values() for step in job.get("steps", ())]


def step(workflow, name, cwd, **variables):
    [path] = (path for path in WORKFLOWS if path.stem == workflow)
    [found] = (each for each in steps_of(path) if each.get("name") == name)
    assert variables.keys() <= {*found.get("env", ()), *yaml.safe_load(path.read_text()).get("env", ())}
    runner = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GITHUB_OUTPUT": str(cwd / "outputs"),
        "GITHUB_STEP_SUMMARY": str(cwd / "step-summary"),
        "COLUMNS": "200",
    }
    script = shlex.join(["python", "-c", found["run"]]) if found.get("shell") == "python" else found["run"]
    return shell(script, cwd, **dict.fromkeys(found.get("env", ()), "") | runner | variables)


@pytest.fixture(scope="module")
def workspace(flags, tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("workspace"), {"matrix.yaml": MATRIX})
    planned = step("sharded-run", "Plan", folder, SUBJECT=str(flags[1]), PRESET="tiny", SEEDS="3", SHARDS="2")
    assert planned.returncode == 0, planned.stderr
    assert (folder / "outputs").read_text() == "shards=[1,2]\n"
    assert step("sharded-run", "Pack the plan", folder).returncode == 0
    shutil.rmtree(folder / "plan")
    codes = [step("sharded-run", "Run the shard", folder, SHARD=shard, SHARDS="2").returncode for shard in "12"]
    assert codes == [0, 1]
    assert step("sharded-run", "Merge", folder).returncode == 1
    return folder


def test_the_workflows_pass_actionlint():
    linted = subprocess.run(["actionlint", *WORKFLOWS], capture_output=True, text=True)
    assert linted.returncode == 0, linted.stdout


@pytest.mark.parametrize("path", WORKFLOWS, ids=lambda path: path.name)
def test_scripts_have_pipefail_and_take_inputs_from_the_environment(path):
    assert yaml.safe_load(path.read_text())["defaults"]["run"]["shell"] == "bash"
    assert [each["run"] for each in steps_of(path) if "${{" in each.get("run", "")] == []


@pytest.mark.parametrize("path", WORKFLOWS, ids=lambda path: path.name)
def test_no_runs_folder_is_uploaded_with_its_secrets(path):
    uploads = [each["with"]["path"].split() for each in steps_of(path) if "upload-artifact" in each.get("uses", "")]
    without_any = ["plan.tar"], ["baseline/summary.json", "baseline/sections", "baseline/included"]
    # Each real app's recording has a file of its own, further down.
    assert all(paths in without_any or paths[1:] == [f"!{paths[0]}/**/secrets.json"] for paths in uploads)


def test_merged_shards_give_the_cells_of_one_run(workspace, undisturbed):
    assert disagreements(undisturbed.folder, workspace / "report") == []
    first, second = ({group for group, *_ in attempts(workspace / "shards" / shard)} for shard in "12")
    assert first and second and not first & second


def test_a_missing_shard_is_never_a_pass(workspace, tmp_path):
    merged = compatctl("merge", workspace / "shards/1", "--out", tmp_path / "merged")
    assert (merged.returncode, "missing: number 2." in merged.stderr) == (3, True)


def test_an_empty_shard_passes_and_merges(workspace, tmp_path):
    empty = run(tmp_path / "empty", "--plan", workspace / "plan", "--shard", "1/500", cwd=workspace)
    assert (empty.code, empty.summary["trials"]["planned"]) == (0, 0), empty.output
    shards = (empty.folder, *(workspace / "shards").iterdir())
    assert compatctl("merge", *shards, "--out", tmp_path / "merged").returncode == 1
    assert attempts(tmp_path / "merged") == attempts(workspace / "report")


def test_shards_of_different_plans_are_refused(workspace, flags, tmp_path):
    other = run(tmp_path / "other", *flags, "--seed-start", 7, "--shard", "1/500")
    merged = compatctl("merge", workspace / "shards/1", other.folder, "--out", tmp_path / "merged")
    assert (merged.returncode, "different plans" in merged.stderr) == (2, True)
    assert not (tmp_path / "merged").exists()


def test_a_plan_whose_subject_was_edited_is_refused(workspace, tmp_path):
    plan = shutil.copytree(workspace / "plan", tmp_path / "plan")
    next(plan.glob("subject/**/init.js")).write_text("")
    ran = run(tmp_path / "run", "--plan", plan, cwd=workspace)
    assert (ran.code, "not the subject that was planned" in ran.output) == (2, True)


@pytest.fixture(scope="module")
def healthy(workspace, tmp_path_factory):
    """The same run without the subject's errors."""
    folder = shutil.copytree(workspace / "report", tmp_path_factory.mktemp("healthy") / "run")
    records = [json.loads(line) for line in whole_lines(folder).splitlines()]
    lines = (json.dumps({key: value for key, value in r.items() if key != "errors"}) + "\n" for r in records)
    (folder / "trials.jsonl").write_text("".join(lines))
    assert compatctl("report", folder).returncode == 0
    return folder


def test_the_nightly_comparison_fails_on_a_new_difference_only(workspace, healthy, tmp_path):
    shutil.copytree(workspace / "report", tmp_path / "report")
    assert "nothing was compared" in step("nightly", "Compare", tmp_path).stdout
    for last_night, code in ((workspace / "report", 0), (healthy, 1)):
        shutil.copytree(last_night, tmp_path / "last-night", dirs_exist_ok=True)
        assert step("nightly", "Compare", tmp_path).returncode == code
    assert FAILING in (tmp_path / "changes.md").read_text()
    assert compatctl("diff", workspace / "report", healthy).returncode == 0


def test_reports_are_made_again_byte_for_byte(undisturbed, tmp_path):
    assert compatctl("report", undisturbed.folder, "--out", tmp_path / "again").returncode == 1
    for name in REPORTS:
        assert (tmp_path / "again" / name).read_bytes() == (undisturbed.folder / name).read_bytes(), name


def test_a_baseline_and_notes_are_added_and_kept(workspace, healthy, tmp_path):
    report = shutil.copytree(workspace / "report", tmp_path / "report")
    plain = (report / "RESULTS.md").read_text()
    shutil.copytree(healthy, tmp_path / "baseline")
    assert step("release", "Add what changed since the last release", tmp_path).returncode == 0
    assert "regressed" in (report / "RESULTS.md").read_text().lower()
    assert "regressed" not in plain.lower()
    write_files(tmp_path, {"notes.json": json.dumps({FAILING.replace("/", "-"): "It dislikes todos"})})
    assert compatctl("report", report, "--notes", tmp_path / "notes.json").returncode == 1
    noted = (report / "RESULTS.md").read_text()
    assert "It dislikes todos" in noted
    compatctl("report", report)
    assert (report / "RESULTS.md").read_text() == noted
    shutil.rmtree(tmp_path / "baseline")
    assert step("release", "Add what changed since the last release", tmp_path).returncode != 0


@pytest.mark.slow
def test_an_apps_own_gate_fails_a_harm_on_what_an_earlier_job_kept(tmp_path):
    port = unused_port()
    notes = shutil.copytree("examples/notes", tmp_path / "notes") / "server.py"
    notes.write_text(notes.read_text().replace("8123", str(port)))
    app = {"TARGET": f"http://localhost:{port}", "START": f"python3 {notes}"}

    def gate(subject):
        shutil.rmtree(tmp_path / "compat-report", ignore_errors=True)
        return step("check-app", "Check the app", tmp_path, **app, SUBJECT=subject)

    write_files(tmp_path, {"harmless.js": "const own = fetch; globalThis.fetch = (...given) => own(...given);"})
    first, second = gate("./harmless.js"), gate(str(Path("examples/double-send").resolve()))
    assert (first.returncode, second.returncode) == (0, 1), first.stdout + first.stderr + second.stderr
    assert ("Exploring" in first.stderr, "Exploring" in second.stderr) == (True, False)
    assert "POST /notes" in (tmp_path / "compat-report/job-summary.md").read_text()


def test_flows_are_not_measured_for_a_subject_that_reports_on_none(workspace, tmp_path):
    shutil.copytree(workspace / "plan", tmp_path / "plan")
    assert step("sharded-run", "Choose the measurements", tmp_path, NAMES="cost,vizual").returncode == 2
    assert step("sharded-run", "Choose the measurements", tmp_path, NAMES="cost, visual,flows").returncode == 0
    assert (tmp_path / "outputs").read_text() == 'names=["cost", "visual"]\n'


def test_a_measurement_that_left_nothing_fails_the_job(healthy, tmp_path):
    shutil.copytree(healthy, tmp_path / "report")
    added = step("sharded-run", "Add the measurements", tmp_path, NAMES="cost")
    assert (added.returncode, "holds no measurement" in added.stderr) == (2, True)


def test_the_release_check_names_what_is_unfit(workspace, undisturbed):
    for digest, is_wrong in ((undisturbed.summary["subject"]["hash"], False), ("0" * 64, True)):
        checked = step("release", "Check that it is fit to ship", workspace, SHA256=digest)
        assert (checked.returncode, "less than the reference" in checked.stdout) == (1, True)
        assert ("did not test" in checked.stdout) == is_wrong
