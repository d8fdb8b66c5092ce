"""An app with a login, from the run to its replay."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

from tests.support import compatctl, run, write_files, write_subject

PASSWORD, TOKEN, COOKIE = "Zq7-hunter&2", "tok_51Hq8zKd93", "c00kie-9f8e7d"
PAGE = """<!doctype html><html><head></head><body>
<form><input id=a><input id=b type=password><button>In</button></form><p></p>
<script>
  document.forms[0].onsubmit = async (event) => {
    event.preventDefault();
    const body = JSON.stringify({ a: a.value, b: b.value });
    document.forms[0].remove();
    const { token } = await (await fetch("/api/in", { method: "POST", body })).json();
    localStorage.kept = token;
    document.cookie = "visit=" + atob("YzAwa2llLTlmOGU3ZA==");
    await fetch("/api/me", { headers: { Authorization: "Bearer " + token } });
    document.querySelector("p").textContent = "Hello";
  };
</script></body></html>"""
SCENARIO = {
    "apps": ["shop"],
    "routes": {"in": {"request": "POST /api/in", "reply": {"token": TOKEN}}, "me": {"request": "GET /api/me"}},
    "steps": [{"type": "alice", "into": "#a"}, {"press": "Tab"}, {"type": PASSWORD + "\n"}],
    "screen": {"said": "p"},
    "oracle": {"right": {"screen": {"said": ["Hello"]}}},
}
ALTERS_SECRETS = """const { fetch } = window;
window.fetch = (url, init) => {
  if (init.body) return fetch(url, init), fetch(url, init);
  document.cookie = document.cookie.match(/visit=[^;]*/) + "x";
  return fetch(url, { headers: { Authorization: init.headers.Authorization + "x" } });
};"""
TRIAL = "shop/default/login/default/1"


def holders(folder):
    texts = {path.name: path.read_text(errors="replace") for path in folder.rglob("*") if path.is_file()}
    return {name for name, text in texts.items() if has_a_secret(text)}


def has_a_secret(text):
    return any(secret in text for secret in (PASSWORD[:4], TOKEN, COOKIE, "type Z"))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    app = {"static": ".", "entry": "index.html", "ready": "form"}
    files = {"apps/shop/app.yaml": json.dumps(app), "scenarios/login.yaml": json.dumps(SCENARIO)}
    return write_files(tmp_path_factory.mktemp("login"), files | {"matrix.yaml": "{}", "apps/shop/index.html": PAGE})


def run_login(project, name, entry):
    subject = write_subject(project / "libs" / name, entry)
    return run(project / "runs" / name, "--subject", subject, "--apps", "shop", "--seeds", 1, cwd=project)


@pytest.fixture(scope="module")
def failed(project):
    return run_login(project, "altering", ALTERS_SECRETS)


def test_a_subject_that_leaves_the_secrets_alone_passes(project):
    ran = run_login(project, "idle", "export {};")
    assert (ran.code, holders(ran.folder)) == (0, {"secrets.json"}), ran.output


def test_a_changed_secret_is_a_difference_and_is_not_shown(failed):
    (cell,) = failed.cells.values()
    changed = {"request:in", "request:me.authorization", "request:me.cookie:visit", "storage:cookie.visit"}
    assert changed <= set(cell["differences"])
    assert holders(failed.folder) == {"secrets.json"}
    assert not has_a_secret(failed.output)
    assert (failed.folder / "secrets.json").stat().st_mode & 0o077 == 0


def test_a_run_that_came_without_its_secrets_is_reported_and_replayed(project, failed):
    copy = shutil.copytree(failed.folder, project / "copy", ignore=shutil.ignore_patterns("secrets.json"))
    assert compatctl("report", copy).returncode == 1
    assert (copy / "RESULTS.md").read_text() == (failed.folder / "RESULTS.md").read_text()
    replayed = compatctl("replay", copy, TRIAL, "--emit-test", project / "repro/login.spec.js", cwd=project)
    assert "The difference came back." in replayed.stdout, replayed.stderr
    assert not has_a_secret(replayed.stdout + replayed.stderr)
    assert (holders(project / "repro"), list(copy.rglob("*.zip"))) == ({"secrets.json"}, [])
    recording = (project / "repro/login-files/secrets.json").read_text()
    assert TOKEN in recording and "masked-" not in recording


@pytest.mark.parametrize(
    "steps",
    [SCENARIO["steps"][:1], [{"type": "first", "into": "#a"}, *SCENARIO["steps"]]],
    ids=["fewer secrets", "in other places"],
)
def test_it_is_not_replayed_with_a_mask_or_the_secrets_of_other_steps(project, failed, tmp_path, steps):
    moved = shutil.copytree(project, tmp_path / "moved", ignore=shutil.ignore_patterns("secrets.json"))
    write_files(moved, {"scenarios/login.yaml": json.dumps(SCENARIO | {"steps": steps})})
    refused = compatctl("replay", "runs/altering", TRIAL, cwd=moved)
    assert (refused.returncode, "secrets.json is missing" in refused.stderr) == (2, True), refused.stderr


def test_a_run_of_the_first_release_is_masked_when_shown(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "release/format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    (folder,) = tmp_path.rglob("failing")
    journal = folder / "trials.jsonl"
    journal.write_text(
        journal.read_text().replace('"method":"POST",', f'"method":"POST","query":[["token","{TOKEN}"]],')
    )
    summary = folder / "summary.json"
    summary.write_text(summary.read_text().replace("/api/counter/increment", f"/api/counter/increment?token={TOKEN}"))
    assert holders(folder) == {"trials.jsonl", "summary.json"}
    shown = compatctl("report", folder)
    assert (shown.returncode, holders(folder)) == (1, {"trials.jsonl"})
    assert "token=masked-" in (folder / "RESULTS.md").read_text()
