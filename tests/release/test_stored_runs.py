"""What each release stored opens, whole, and its verdicts stand. make_fixtures.py makes the archives."""

import json
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from compatctl import open_run
from tests.release.make_fixtures import LIST_FLAGS
from tests.support import compatctl, run

ARCHIVES = sorted(Path(__file__).parent.glob("format-*.tar.xz"))


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.name.partition(".")[0])
def stored(request, tmp_path, monkeypatch):
    monkeypatch.delenv("COMPATCTL_BOOT_CHECKS")
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def read(path):
    return json.loads(path.read_text())


def verdicts(summary):
    cells = {
        cell["id"]: (cell["verdict"], cell["differences"], cell["known"], cell["pairs"]) for cell in summary["cells"]
    }
    return cells, [(check["app"], check["check"], check["verdict"]) for check in summary["boot"]]


def keys(value, path=""):
    if isinstance(value, dict):
        return {f"{path}.{key}" for key in value}.union(*(keys(inner, f"{path}.{key}") for key, inner in value.items()))
    return set().union(*(keys(inner, path) for inner in value)) if isinstance(value, list) else set()


def test_every_command_and_flag_is_still_there(stored):
    today = json.loads(subprocess.check_output([sys.executable, "-c", LIST_FLAGS]))
    assert {
        name: [flag for flag in flags if flag in today[name]] for name, flags in read(stored / "flags.json").items()
    } == read(stored / "flags.json")


@pytest.mark.parametrize("name", ["passing", "failing", "excused", "checks", "shard-1", "interrupted"])
def test_a_report_made_again_has_the_same_verdicts_figures_and_keys(stored, name):
    before, records = read(stored / name / "summary.json"), (stored / name / "trials.jsonl").read_bytes()
    assert open_run(stored / name / "summary.json").verdict == before["verdict"]
    finished = compatctl("report", name, cwd=stored)
    after = read(stored / name / "summary.json")
    assert finished.returncode == {"pass": 0, "fail": 1, "inconclusive": 3}[before["verdict"]]
    assert verdicts(after) == verdicts(before)
    assert after["trials"] == before["trials"] | {"reused": 0}
    for key in ("plan", "determinism", "modes", "findings", "actions", "discovery", "subject_flags"):
        assert after[key] == before[key], key
    assert keys(before) <= keys(after)
    assert (stored / name / "trials.jsonl").read_bytes() == records


@pytest.mark.parametrize("name", ["cost", "visual", "flows"])
def test_a_measurement_gives_the_same_sections(stored, name):
    before = {path.name: read(path) for path in (stored / name / "sections").iterdir()}
    assert compatctl("report", name, cwd=stored).returncode == read(stored / "exit-codes.json")[name]
    assert {path.name: read(path) for path in (stored / name / "sections").iterdir()} == before


def test_a_measurement_joins_its_run(stored):
    assert compatctl("report", "failing", "--measured", "cost", cwd=stored).returncode == 1
    assert "## Cost" in (stored / "failing/RESULTS.md").read_text()


def test_diff_reads_folders_and_summaries(stored):
    assert compatctl("diff", "failing/summary.json", "failing", cwd=stored).returncode == 0
    assert compatctl("diff", "excused", "failing/summary.json", cwd=stored).returncode == 1


def test_shards_merge_also_with_one_that_is_run_today(stored):
    assert compatctl("merge", "shard-1", "shard-2", "--out", "old", cwd=stored).returncode == 1
    shutil.rmtree(stored / "shard-2")
    run(stored / "shard-2", "--plan", "planned", "--shard", "2/2", cwd=stored)
    assert compatctl("merge", "shard-1", "shard-2", "--out", "mixed", cwd=stored).returncode == 1
    old, mixed = (read(stored / name / "summary.json") for name in ("old", "mixed"))
    assert (
        [cell["verdict"] for cell in mixed["cells"]]
        == [cell["verdict"] for cell in old["cells"]]
        == ["pass", "fail", "fail"]
    )
    assert mixed["trials"]["completed"] == mixed["trials"]["planned"]


@pytest.mark.parametrize(("name", "scenario"), [("failing", "f"), ("checks", "calls")])
def test_a_failure_replays(stored, name, scenario):
    again = compatctl("replay", name, f"plain-html/fetch/{scenario}/default/1", cwd=stored)
    assert (again.returncode, "The difference came back." in again.stdout) == (1, True), again.stderr


def test_an_interrupted_run_is_finished(stored):
    records = (stored / "interrupted/trials.jsonl").read_bytes()
    assert run(stored / "interrupted", "--resume", "--seeds", 9, cwd=stored).code == 2
    ran = run(stored / "interrupted", "--resume", cwd=stored)
    assert (ran.code, len(ran.cells)) == (0, 6), ran.output
    assert (stored / "interrupted/trials.jsonl").read_bytes().startswith(records)


def test_a_known_file_still_excuses_by_name_with_a_warning(stored):
    (stored / "known.yaml").write_text((stored / "known.yaml").read_text().replace("dom:counter", "error:console"))
    (stored / "double/init.js").write_text('console.error("hello")')
    flags = ("--subject", "double", "--known", "known.yaml", "--apps", "plain-html", "--boot-only")
    ran = run(stored / "today", *flags, cwd=stored)
    assert (ran.code, bool(re.search(r"without\s+fingerprints", ran.output))) == (0, True), ran.output
