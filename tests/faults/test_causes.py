"""Causes, --fail-on and --against, in a real browser."""

import json

import pytest

from tests.faults.runs import run_plain
from tests.support import compatctl, run, write_files, write_subject

TRACING = {"COMPATCTL_TRACE_CAUSES": "on"}
SENDS_TWICE = """const { fetch } = window;
window.fetch = (...args) => (args[1]?.method === "POST" && fetch(...args), fetch(...args));
"""
FAITHFUL = "window.btoa = new Proxy(btoa, {});\n"
DROPS_FORCE = """const { toggle } = DOMTokenList.prototype;
DOMTokenList.prototype.toggle = function (...args) { return toggle.apply(this, args.slice(0, 1)); };
"""
NEEDS_NO_ARGUMENT = "window.atob = ((native) => (text = '') => native(text))(atob);\n"
RENAMES_PAGE = 'document.title = "Mine";\n'
FLOW = ("--apps", "plain-html", "--layers", "fetch", "--seeds", 1, "--scenarios")


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    folder = tmp_path_factory.mktemp("causes")
    subject = write_subject(folder / "several", SENDS_TWICE + FAITHFUL + DROPS_FORCE + RENAMES_PAGE)
    return run(folder / "run", "--subject", subject, *FLOW, "f,generated", env=TRACING)


def test_independent_faults_are_a_cause_each_and_a_faithful_patch_is_none(ran):
    causes = {tuple(each["members"]): each for each in ran.summary["causes"]}
    assert {members: (each["impact"], each["is_traced"]) for members, each in causes.items()} == {
        ("fetch",): ("app", True),
        (): ("app", False),
        ("DOMTokenList.prototype.toggle",): ("api", True),
    }
    assert {"server:counter", "call:fetch.ordinary"} <= set(causes["fetch",]["differences"])
    assert causes[()]["differences"] == ["page:title"]
    assert ".toggle(" in causes["DOMTokenList.prototype.toggle",]["code"]


def test_a_cause_names_the_line_of_its_patch(ran):
    assert sorted(each["source"] for each in ran.summary["causes"]) == [[], ["init.js:2"], ["init.js:5"]]
    assert "In its source: `init.js:5`" in (ran.folder / "RESULTS.md").read_text()


def test_subjects_are_set_side_by_side(ran, tmp_path):
    other = json.dumps(ran.summary | {"causes": ran.summary["causes"][-1:], "verdict": "pass"})
    table = {"title": "an app", "columns": ["figure", "control", "added"], "rows": [["size", "1", "+7 KB"]]}
    cost = json.dumps({"title": "Cost", "lead": "", "tables": [table]})
    write_files(tmp_path, {"summary.json": other, "sections/cost.json": cost})
    page = compatctl("compare", ran.folder, tmp_path).stdout.splitlines()
    assert [row.split(" | ")[1:4] for row in page if row.endswith(f"`{ran.summary['subject']['hash'][:12]}` |")] == [
        ["**FAIL**", "2", "1"],
        ["pass", "0", "1"],
    ]
    assert "| size | not measured | +7 KB |" in page


def test_every_report_leads_with_them_and_is_the_same_when_made_again(ran):
    texts = {name: (ran.folder / name).read_text() for name in ("RESULTS.md", "report.html", "job-summary.md")}
    for cause in ran.summary["causes"]:
        assert all(0 < text.index(cause["id"]) < text.index("Boot checks") for text in texts.values())
    again = compatctl("report", ran.folder)
    assert all(cause["id"] in "".join(again.stdout.splitlines()[-24:]) for cause in ran.summary["causes"])
    assert (ran.folder / "RESULTS.md").read_text() == texts["RESULTS.md"]


def test_one_cause_can_be_accepted(ran):
    cause, known = ran.summary["causes"][-1], ran.folder.with_name("known.yaml")
    listed = compatctl("known", ran.folder, "--out", known, "--cause", cause["id"]).stdout.splitlines()[:-1]
    assert sorted(line.split()[1] for line in listed) == cause["differences"]
    assert compatctl("known", ran.folder, "--out", known, "--cause", "none").returncode == 2


def test_what_is_below_the_matrixs_impact_is_listed_and_fails_nothing(tmp_path):
    subject = write_subject(tmp_path / "lenient", NEEDS_NO_ARGUMENT)
    write_files(tmp_path, {"matrix.yaml": "fail_on: api"})
    ran = run(tmp_path / "run", "--subject", subject, *FLOW, "generated", cwd=tmp_path)
    assert ran.code == 0, ran.output
    assert [(each["title"], each["impact"], each["fails"]) for each in ran.summary["causes"]] == [
        ("A call with no arguments no longer throws: atob", "edge", False)
    ]


@pytest.mark.slow
def test_a_request_that_a_check_makes_is_traced_with_it(tmp_path, monkeypatch):
    checks = """const status = (path, method) => async () => (await fetch(path, { method })).status;
    export default { kept: status("/absent", "POST"), moved: status("/lab/ping", "PUT") };"""
    scenario = "{view: lab, clock: real, files: [two.js], steps: [{run_checks: two.js}]}"
    files = {"matrix.yaml": "seeds: 1", "scenarios/two.js": checks, "scenarios/two.yaml": scenario}
    monkeypatch.chdir(write_files(tmp_path, files))
    moves = 'window.fetch = ((own) => (to, init) => own(init?.method === "PUT" ? "/absent" : to, init))(fetch);'
    ran = run(tmp_path / "run", "--subject", write_subject(tmp_path / "moves", moves), *FLOW, "two", env=TRACING)
    search = json.loads((ran.folder / "trials.jsonl").read_text().splitlines()[-1])
    assert search["members"] == {"check:moved": ["fetch"], "request:app-server PUT /absent": ["fetch"]}


SNIPPET = """<!-- Paste this into your page. -->
<script>
  addEventListener("click", (event) => event.stopPropagation(), true);
</script>"""
READS_ITS_REPLY = """fetch("/collect/start", { method: "POST" })
  .then((answer) => answer.json())
  .then(({ accepted }) => accepted || console.error("The report was not accepted"));"""


@pytest.mark.slow
def test_a_snippets_listener_is_named_as_the_cause(tmp_path):
    snippet = write_files(tmp_path, {"vendor.html": SNIPPET}) / "vendor.html"
    ran = run(tmp_path / "run", "--subject", snippet, *FLOW, "f", env=TRACING)
    assert (ran.code, [each["members"] for each in ran.summary["causes"]]) == (1, [["click listener"]]), ran.output


@pytest.mark.slow
def test_an_error_that_follows_from_the_collectors_empty_reply_says_so(tmp_path):
    subject = write_subject(tmp_path / "reads", READS_ITS_REPLY, collector={"path": "/collect"})
    ran = run(tmp_path / "run", "--subject", subject, *FLOW, "f", env=TRACING)
    assert ["collector.replies" in each["advice"] for each in ran.summary["causes"]] == [True], ran.output


def test_against_another_version_only_what_is_new_fails(tmp_path):
    old = write_subject(tmp_path / "old", SENDS_TWICE + "localStorage.clear();")
    new = write_subject(tmp_path / "new", SENDS_TWICE + RENAMES_PAGE)
    ran = run_plain(tmp_path / "run", "--subject", new, "--against", old, "--scenarios", "f")
    assert (ran.code, [each["differences"] for each in ran.summary["causes"]]) == (1, [["page:title"]])
    assert "server:counter" in ran.summary["against"]["shared"]
    assert ran.summary["against"]["mended"] == ["storage:local.compatctl-earlier"]
    assert json.loads((ran.folder / "plan.json").read_text())["against"]["info"]["name"] == "old"


@pytest.mark.slow
def test_a_version_against_itself_passes(tmp_path):
    subject = write_subject(tmp_path / "same", SENDS_TWICE)
    ran = run_plain(tmp_path / "run", "--subject", subject, "--against", subject, "--scenarios", "f")
    assert (ran.code, ran.summary["causes"], ran.summary["against"]["mended"]) == (0, [], [])


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--against", "1.2.3"), "has no npm package"),
        (("--against", "absent.yaml"), "absent.yaml"),
        (("--against", "sentry", "--shard", "1/2"), "needs a whole run"),
        (("--fail-on", "all"), "--fail-on"),
    ],
)
def test_what_cannot_work_is_refused(tmp_path, flags, said):
    ran = run(tmp_path / "run", "--subject", write_subject(tmp_path / "own", FAITHFUL), *FLOW, "f", *flags)
    assert (ran.code, said in ran.output, ran.folder.exists()) == (2, True, False), ran.output
