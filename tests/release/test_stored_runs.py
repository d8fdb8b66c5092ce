"""What each release stored opens, whole, and its verdicts stand. make_fixtures.py makes the archives."""

import json
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from compatctl import open_run
from compatctl.definitions.check import CheckSettings
from compatctl.definitions.flows import flows_of
from compatctl.definitions.known import read_known
from compatctl.definitions.subject import KnownDifference
from compatctl.judge.diff import diff_runs
from compatctl.masking.masker import MASK
from compatctl.plan.plan import RULES
from compatctl.store.folder import RunFolder
from tests.judge.made import BOOM, called, changed, ended, node, plan_for, real_plan, summary_of, visit
from tests.release.make_fixtures import FILES, LIST_FLAGS, PLAIN, SINCE_FORMAT_2
from tests.support import compatctl, run, write_files

FIRST, SECOND = "format-1", "format-2"
OF_BOTH = ("passing", "failing", "excused", "checks", "shard-1", "interrupted")
RUNS = [*((FIRST, name) for name in OF_BOTH), *((SECOND, name) for name in (*OF_BOTH, *SINCE_FORMAT_2))]


@pytest.fixture(params=[FIRST, SECOND])
def stored(request, tmp_path, monkeypatch):
    monkeypatch.delenv("COMPATCTL_BOOT_CHECKS")
    with tarfile.open(Path(__file__).with_name(f"{request.param}.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    write_files(tmp_path, {"site/index.html": FILES["site/index.html"]})  # The archives hold no pages.
    return tmp_path


def read(path):
    return json.loads(path.read_text())


def lost(before, after, path=""):
    """The places whose stored value is no longer there."""
    if isinstance(before, dict) and isinstance(after, dict):
        return [each for key in before for each in lost(before[key], after.get(key, ...), f"{path}.{key}")]
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        return [each for old, new in zip(before, after, strict=True) for each in lost(old, new, path)]
    # Secrets are masked again, under a key of their own. The first release masked none.
    old, new = (MASK.sub("lab", json.dumps(each, default=str)) for each in (before, after))
    return [] if old == new else [path]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".compatctl-lock"}


def test_every_command_and_flag_is_still_there(stored):
    today = json.loads(subprocess.check_output([sys.executable, "-c", LIST_FLAGS]))
    assert {
        name: [flag for flag in flags if flag in today[name]] for name, flags in read(stored / "flags.json").items()
    } == read(stored / "flags.json")


@pytest.mark.parametrize(("stored", "name"), RUNS, indirect=["stored"])
def test_a_report_made_again_has_all_that_the_run_stored(stored, name):
    before, records = read(stored / name / "summary.json"), (stored / name / "trials.jsonl").read_bytes()
    assert open_run(stored / name / "summary.json").verdict == before["verdict"]
    finished = compatctl("report", name, cwd=stored)
    assert finished.returncode == {"pass": 0, "fail": 1, "inconclusive": 3}[before["verdict"]], finished.stderr
    assert lost(before, read(stored / name / "summary.json")) == [".format"]
    assert "Bearer lab" not in (stored / name / "RESULTS.md").read_text()
    assert (stored / name / "trials.jsonl").read_bytes() == records
    assert open_run(stored / name).verdict == before["verdict"]


@pytest.mark.parametrize(("stored", "name"), [(FIRST, "failing"), (SECOND, "crawled")], indirect=["stored"])
def test_what_a_release_did_not_record_is_not_measured(stored, name):
    compatctl("report", name, cwd=stored)
    coverage = read(stored / name / "summary.json")["coverage"]
    assert {coverage[key] for key in ("keys", "pages", "controls", "app_code", "subject_code", "writes")} == {None}
    assert "Values compared" not in (stored / name / "RESULTS.md").read_text()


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
    assert compatctl("diff", "passing", "failing/summary.json", cwd=stored).returncode == 1


def test_a_stored_run_is_compared_with_one_of_today(stored):
    def today(subject):
        plan = plan_for("f")
        selection = changed(plan.selection, modes=("default",))
        plan = changed(
            plan, selection=selection, subject=changed(plan.subject, modes={"default": plan.subject.modes["on"]})
        )
        return summary_of(plan, ended("f"), subject)

    def kinds(subject):
        changes = diff_runs(open_run(stored / "failing"), today(subject)).changes
        return [(each.kind, each.differences[:1]) for each in changes if each.id == "plain-html/fetch/f/default"]

    assert kinds(ended("f")) == [("fixed", ("dom:counter",))]
    assert kinds(ended("f", server={"counter": 10})) == []
    assert kinds(changed(ended("f"), errors=(BOOM,))) == [("new-difference", ("error:uncaught-TypeError",))]


@pytest.mark.parametrize(
    "words",
    [
        "run --resume --out interrupted",
        "merge shard-1 shard-2 --out new",
        "known failing --out new.yaml",
    ],
)
def test_what_would_judge_its_records_again_is_refused_with_what_to_do(stored, words):
    before = contents(stored)
    finished = compatctl(*words.split(), cwd=stored)
    assert finished.returncode == 2
    assert "Use that release for it, or start a new run" in " ".join(finished.stderr.split())
    assert contents(stored) == before


@pytest.mark.parametrize(
    ("stored", "name", "flow"),
    [
        (FIRST, "failing", "plain-html/fetch/f"),
        pytest.param(FIRST, "checks", "plain-html/fetch/calls", marks=pytest.mark.slow),
        (SECOND, "failing", "plain-html/fetch/f"),
        pytest.param(SECOND, "checks", "plain-html/fetch/calls", marks=pytest.mark.slow),
        pytest.param(SECOND, "folder", "app/default/crawl-1", marks=pytest.mark.slow),
        (SECOND, "signed-in", "app/default/secret-note"),
    ],
    indirect=["stored"],
)
def test_a_failure_replays(stored, name, flow):
    again = compatctl("replay", name, f"{flow}/default/1", cwd=stored)
    assert (again.returncode, "The difference came back." in again.stdout) == (1, True), again.stderr


@pytest.mark.slow
def test_a_plan_that_never_ran_runs_today_but_joins_no_stored_shard(stored):
    ran = run(stored / "today", "--plan", "planned", "--shard", "2/2", cwd=stored)
    assert (ran.code, ran.summary["rules"]) == (1, RULES), ran.output
    assert compatctl("merge", "today", "shard-1", "--out", "mixed", cwd=stored).returncode == 2


@pytest.mark.slow
def test_a_known_file_still_excuses_by_name_with_a_warning(stored):
    (stored / "known.yaml").write_text((stored / "known.yaml").read_text().replace("dom:counter", "error:console"))
    (stored / "double/init.js").write_text('console.error("hello")')
    flags = ("--subject", "double", "--known", "known.yaml", "--apps", "plain-html", "--boot-only")
    ran = run(stored / "today", *flags, cwd=stored)
    assert (ran.code, bool(re.search(r"without\s+fingerprints", ran.output))) == (0, True), ran.output


of_the_second = pytest.mark.parametrize("stored", [SECOND], indirect=True)


def tagged(**attributes):
    def button(text, **more):
        return node("button", text, attributes={"onclick": "this.append('+')"} | more)

    return visit(button("Like"), button("Like+", **attributes))


def posting(times):
    return visit(node("p"), node("p", "milk"), calls=[called("POST /notes", body="milk")] * times)


@of_the_second
@pytest.mark.parametrize(
    ("name", "control", "accepted", "worse"),
    [
        ("folder", tagged(), tagged(**{"data-seen": ""}), tagged(**{"data-seen": "", "disabled": ""})),
        ("signed-in", posting(1), posting(2), posting(3)),
    ],
)
def test_a_written_entry_excuses_what_it_accepted_and_is_out_of_date_for_anything_worse(
    stored, name, control, accepted, worse
):
    [entry] = read_known(stored / f"known-{name}.yaml")
    plan = real_plan(1, known=(changed(entry, cells="*"),))
    same, other = (summary_of(plan, control, each) for each in (accepted, worse))
    assert (same.verdict, same.cells[0].known, same.outdated_known) == ("pass", (entry.difference,), ())
    assert (other.verdict, [each.difference for each in other.outdated_known]) == ("fail", [entry.difference])


def test_an_entry_for_the_first_differing_step_hides_none_and_is_out_of_date():
    entry = KnownDifference(cells="*", difference="dom:step", reason="A hint.")
    summary = summary_of(real_plan(1, known=(entry,)), posting(1), changed(posting(1), elements=tagged().elements))
    assert (summary.verdict, [each.difference for each in summary.outdated_known]) == ("fail", ["dom:step"])


@of_the_second
def test_a_written_known_file_excuses_the_same_subject_today_or_says_how_to_renew_the_entry(stored):
    flags = ("--subject", "noisy", "--known", "known-checks.yaml", *PLAIN.split(), "--scenarios", "calls")
    ran = run(stored / "today", *flags, cwd=stored, env={"COMPATCTL_BOOT_CHECKS": "off"})
    # Its value holds a secret, whose mask is now another in each run.
    masked = "check:fetch-headers-standard.headers"
    [cell] = ran.cells.values()
    assert set(cell["differences"]) - set(cell["known"]) == {masked}, ran.output
    assert [each["difference"] for each in ran.summary["outdated_known"]] == [masked]
    assert "compatctl known" in ran.output


@of_the_second
def test_saved_flows_load(stored):
    flows = flows_of("app", CheckSettings(target="site", flow=("crawled/flows", "secret-note.yaml")), stored)
    assert [step.action for step in flows["secret-note"].definition.steps] == ["type", "press"]
    assert (
        flows["crawl-1"].definition.steps
        == RunFolder(stored / "crawled").read_plan().scenarios["crawl-1"].definition.steps
    )
