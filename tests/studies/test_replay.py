import json
import os
import shlex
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
from compatctl.sites.har import read_har
from tests.check.notes_app import Notes
from tests.check.servers import serving
from tests.support import Ran, compatctl, run, write_files, write_subject

FIELD = Path(__file__).parent.parent / "field" / "cases"
PLAIN = ("--apps", "plain-html", "--layers", "fetch", "--seeds", 1)
DOUBLING = """const native = fetch;
globalThis.fetch = (url, init) => (init?.method === "POST" && native(url, init), native(url, init));"""
# The built-in checks and lab, cut down to a few to save time.
FEW_CHECKS = """import all from "./fetch-answers.js";
export default Object.fromEntries(["response-redirected", "response-empty-204"].map((name) => [name, all[name]]));"""
PASSWORD = "c0rrect &horse"
SIGN_IN = """steps:
  - {type: ann@example.com, into: {label: email}}
  - {type: "${NOTES_PASSWORD}", into: {label: Password}}
  - {click: {role: button, name: Join}}"""
ADD_A_NOTE = """title: Add a "note" `${1}`
steps:
  - {type: milk, into: {label: A note}}
  - {click: {role: button, name: Add}}
  - {reload: true}"""
FORM = """<!doctype html><title>Form</title><body><script src="/form.js" defer></script>
<select aria-label="Size"><option>S<option>L</select><input type="file" hidden><input id="name" placeholder="Name">
<div id="from">From</div><div id="to">To</div><button>Save all</button><p id="told"></p>"""
FORM_SCRIPT = """const $ = (selector) => document.querySelector(selector);
const tell = (what) => $("#told").append(what + ";");
$("[type=file]").onchange = async ({ target }) => tell(await target.files[0].text());
$("#from").onmousedown = (event) => (event.preventDefault(), ($("#to").onmouseup = () => tell("dropped")));
$("#from").ondblclick = () => tell("twice");
const held = () => [$("select").value, $("#name").value, $("#told").innerText];
$("button").onclick = () => localStorage.setItem("saved", held());"""
FILL_IN = """steps:
  - {select: L, into: {label: Size}}
  - {upload: list.txt, into: "[type=file]"}
  - {double_click: {text: from, at: [0.1, 0.5]}}
  - {drag: "#from", to: {text: To}}
  - {type: one, into: "#name"}
  - {type: two, into: "#name", clear: true}
  - {click: {role: button, name: Save}}"""
MEDDLES = """addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  [document.title, document.querySelector("#name").value, target.style.color] = ["Other", "", "red"];
  localStorage.setItem("saved", "lost");
  throw new Error("it meddled 7 times");
});"""
SHOUTS_AND_DOUBLES = """const native = fetch;
globalThis.fetch = async (url, init) => {
  if (init?.method === "POST") await native(url, init);
  return new Response((await (await native(url, init)).text()).replace("milk", "MILK"));
};"""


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


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    """A check of an app that signs in by a redirect and a cookie. Its server has gone by the time of the replay."""
    start = write_files(tmp_path_factory.mktemp("checked"), {"login.yaml": SIGN_IN, "add.yaml": ADD_A_NOTE})
    write_subject(start / "harm", SHOUTS_AND_DOUBLES)
    flags = ("--subject", "harm", "--login", "login.yaml", "--flow", "add.yaml", "--workers", 1, "--out", "run")
    with serving((notes := Notes()).application()) as address:
        finished = compatctl("check", address, *flags, cwd=start, env={"NOTES_PASSWORD": PASSWORD})
    assert finished.returncode == 1, finished.stdout + finished.stderr
    return Ran(start / "run", finished.returncode, finished.stdout), [PASSWORD, "c0rrect", *notes.sessions]


@pytest.fixture(scope="module")
def emitted_flow(checked, project):
    """By the command that the check printed."""
    [printed] = [line for line in checked[0].output.splitlines() if "compatctl replay" in line]
    again = compatctl(*shlex.split(printed)[1:], "--emit-test", project / "note.spec.js", cwd=checked[0].folder.parent)
    assert again.returncode == 1 and "The difference came back." in again.stdout, again.stdout + again.stderr
    return again.stdout


def test_a_flow_is_replayed_step_by_step_with_a_picture_of_each_side(checked, emitted_flow):
    [parting] = [line for line in emitted_flow.splitlines() if line.startswith(">")]
    assert parting.split()[-5:] == ["step", "5", "request", "POST", "/notes"]
    [out] = (checked[0].folder / "replays").iterdir()
    control, subject = ((out / f"{side}.jpg").read_bytes() for side in ("control", "subject"))
    assert control[:2] == subject[:2] == b"\xff\xd8" and control != subject


def test_a_flows_test_fails_only_with_the_library_and_passes_once_that_is_mended(emitted_flow, project):
    text = (project / "note.spec.js").read_text()
    assert 'await page.getByRole("button", { name: "Add", exact: true }).first().click();' in text
    assert '"request:app-server").toHaveLength(1);' in text and '.toHaveText("milk");' in text
    code, output = playwright(project, "note.spec.js")
    assert code == 1 and "1 passed" in output and "Error: request:app-server" in output, output
    assert output.partition("1 failed")[2].splitlines()[1].strip(" ─").endswith('"note" `${1}`, with the library')
    (project / "note-files/library.js").write_text("")
    code, output = playwright(project, "note.spec.js")
    assert code == 0 and "2 passed" in output, output


def test_a_flows_secrets_are_in_secrets_json_alone(checked, emitted_flow, project):
    files = [project / "note.spec.js", *(each for each in (project / "note-files").rglob("*") if each.is_file())]
    # Each visit that was recorded had a session of its own, and the test needs only its flow's.
    holding = [(each.name, secret) for each in files for secret in checked[1] if secret.encode() in each.read_bytes()]
    assert holding == [("secrets.json", secret) for secret in (PASSWORD, "c0rrect", checked[1][-1])]
    assert (project / "note-files/.gitignore").read_text() == "secrets.json\n"
    recording, _ = read_har(project / "note-files/flow.har", "")
    assert ("POST", "/join", 303) in [(each.method, each.address, each.status) for each in recording.of("add")]


@pytest.mark.slow
def test_a_built_folders_test_takes_every_kind_of_step_and_expects_every_kind_of_value(project, tmp_path):
    files = {"site/index.html": FORM, "site/form.js": FORM_SCRIPT, "site/.env": "KEY=kept-at-home"}
    write_subject(write_files(tmp_path, files | {"fill.yaml": FILL_IN, "list.txt": "eggs"}) / "harm", MEDDLES)
    flags = ("--subject", "harm", "--flow", "fill.yaml", "--workers", 1, "--out", "run")
    assert compatctl("check", "site", *flags, cwd=tmp_path).returncode == 1
    names = ("dom:name", "look:root.style", "page:title", "storage:local.saved", "error:uncaught-Error")
    flags = ("--emit-test", project / "form.spec.js", *(word for name in names for word in ("--difference", name)))
    again = compatctl("replay", ".", "app/default/fill/default/1", *flags, cwd=tmp_path / "run")
    assert again.returncode == 1, again.stdout + again.stderr
    text = (project / "form.spec.js").read_text()
    expected = ('toHaveValue("two")', 'toHaveCSS("color", "rgb(0, 0, 0)")', 'toHaveTitle("Form")', 'toBe("L,two,eggs;')
    assert all(each in text for each in (*expected, 'not.toContain("it meddled")')), text
    assert "kept-at-home" not in (project / "form-files/flow.har").read_text()

    (project / "form.spec.js").write_text(text.replace("expect(", "expect.soft("))
    code, output = playwright(project, "form.spec.js")
    assert code == 1 and "1 passed" in output and all(f"Error: {name}" in output for name in names), output


def test_the_recorded_latency_wins_over_the_seeds():
    schedule = [
        Event(at_ms=100, kind="request", what="search q=top", call=0),
        Event(at_ms=877, kind="answer", what="200 search q=top", call=0),
    ]
    record = TrialRecord(id="", group="", attempt=1, clock="real", ending="completed", schedule=schedule)
    latencies = Latencies("h", load_catalog().scenarios["h"].definition, 1, recorded_delays(record))
    assert latencies.of("search", {"q": "top"}, 0).ms == 777
    assert 20 <= latencies.of("search", {"q": "top"}, 1).ms <= 80
