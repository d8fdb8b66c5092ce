import json
import shlex
import sys
from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import compatctl as api
from compatctl.backend.site.commands import is_listening
from compatctl.browser.firefox import closed_port
from compatctl.browser.installed import find_browser
from tests.check import notes_app
from tests.check.notes_app import Notes, serving
from tests.support import compatctl, write_files

DOUBLE_SEND = Path(__file__).parents[2] / "examples/double-send"
PASSWORD = "made-up-Secret-77"
ADD_A_NOTE = f"""steps:
  - {{type: a@example.com, into: {{label: Email}}, every_ms: 0}}
  - {{type: {PASSWORD}, into: {{label: Password}}, every_ms: 0}}
  - click: {{role: button, name: Join}}
  - {{type: milk, into: {{label: A note}}}}
  - press: Enter
  - wait_for: {{text: milk}}
"""
MEDIA = """url: /media
steps: [click: {text: Ping}, {upload: hello.txt, into: input}, wait_for: {text: 2 bytes came}]
"""


@pytest.fixture(autouse=True)
def _flows(tmp_path):
    write_files(tmp_path, {"add.yaml": ADD_A_NOTE, "media.yaml": MEDIA, "hello.txt": "hi"})


def differences(ran):
    return {name for cell in ran.cells.values() for name in cell["differences"]}


def test_the_crawl_catches_a_doubled_write_that_the_server_never_sees(check, notes):
    ran = check(notes.address, "--subject", DOUBLE_SEND, "--fail-fast")
    assert ran.code == 1, ran.output
    assert differences(ran) == {"request:app-server"}
    assert "POST /notes" in ran.summary["causes"][0]["title"]
    notes_sent = Counter(body for method, path, body in notes.writes if path == "/notes")
    assert set(notes_sent.values()) == {1}
    assert {(method, path) for method, path, _ in notes.writes} == {("POST", "/join"), ("POST", "/notes")}
    before, trial = list(notes.writes), next(c["evidence"]["trial"] for c in ran.cells.values() if c["evidence"])
    assert compatctl("replay", ran.folder, trial, cwd=ran.folder.parent).returncode == 1
    assert compatctl("report", ran.folder).returncode == 1
    assert notes.writes == before


def test_a_harmless_subject_passes_the_crawl_and_the_flows_that_it_saved(check, notes, harmless):
    ran = check(notes.address, "--subject", harmless)
    assert ran.code == 0, ran.output
    assert ran.summary["coverage"]["requests"]["compared"] >= 4
    again = api.check(notes.address, subject=harmless, flow=[ran.folder / "flows/crawl-1.yaml"], out=ran.folder / "b")
    assert (again.verdict, [cell.scenario for cell in again.cells]) == ("pass", ["crawl-1"])


def test_uploads_binary_answers_streams_and_sockets_are_replayed(check, notes, harmless):
    ran = check(notes.address, "--subject", harmless, "--flow", "media.yaml")
    assert ran.code == 0, ran.output
    shown = next(each for each in ran.trials if "media/default" in each["id"])["glances"][-1]["text"]
    assert all(part in shown for part in ("pong", "2 bytes came", "0,255,105,104")), shown
    assert [write[:2] for write in notes.writes] == [("MESSAGE", "/socket"), ("POST", "/files")]


def test_start_and_reset_give_every_trial_the_live_backend(check):
    with closed_port() as reserved:
        port = reserved.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    start = shlex.join([sys.executable, notes_app.__file__, str(port)])
    reset = shlex.join([sys.executable, "-c", f"import urllib.request as u; u.urlopen('{address}/reset')"])
    flags = "--flow", "add.yaml", "--start", start, "--reset", reset, "--fail-fast"
    ran = check(address, "--subject", DOUBLE_SEND, *flags)
    assert ran.code == 1, ran.output
    assert ran.summary["check"]["backend"] == "live"
    assert any(name.startswith("dom:") for name in differences(ran))  # The note is there twice.
    assert not is_listening(address)
    shared = [file for file in ran.folder.iterdir() if file.is_file() and file.name != "secrets.json"]
    assert [file.name for file in shared if PASSWORD.encode() in file.read_bytes()] == []


def test_a_har_file_answers_for_a_server_that_is_gone(check, tmp_path, harmless):
    with serving(Notes().application()) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser("chromium").executable)
        page = browser.new_page(record_har_path=tmp_path / "notes.har")
        page.goto(address)
        page.get_by_label("Email").fill("a@example.com")
        page.get_by_role("button").click()
        page.get_by_placeholder("A note").fill("milk")
        page.keyboard.press("Enter")
        page.get_by_text("milk").wait_for()
        page.context.close()
    flags = "--har", "notes.har", "--flow", "add.yaml"
    passed, failed = (check(address, "--subject", each, *flags) for each in (harmless, DOUBLE_SEND))
    assert (passed.code, failed.code) == (0, 1), passed.output + failed.output


def test_base_compares_two_builds_and_a_mask_hides_a_region(check, notes):
    changed = Notes()
    changed.heading, changed.sessions, changed.notes = "Jottings", notes.sessions, notes.notes
    with serving(changed.application()) as address:
        flags = "--base", notes.address, "--flow", "add.yaml"
        found, masked = check(address, *flags), check(address, *flags, "--mask", "h1")
    assert (found.code, masked.code) == (1, 0), found.output + masked.output
    assert "Jottings" in found.output
    assert changed.writes == []


def test_a_backend_on_another_origin_must_be_named(check, notes, tmp_path, harmless):
    call = (
        f"fetch('{notes.address}/reset', {{method: 'POST', mode: 'no-cors'}}).then(() => document.body.append('Saved'))"
    )
    write_files(tmp_path, {"dist/index.html": f'<!doctype html><button onclick="{call}">Save</button>'})
    refused = check("dist", "--subject", harmless)
    assert (refused.code, "--origin" in refused.output, notes.writes) == (3, True, []), refused.output
    named = check("dist", "--subject", harmless, "--origin", notes.address)
    assert (named.code, len(notes.writes)) == (0, 1), named.output


def test_a_write_to_another_machine_is_held_back(check, tmp_path, harmless):
    elsewhere = "http://backend.invalid"
    call = f"fetch('{elsewhere}/save', {{method: 'POST', mode: 'no-cors'}}).then(() => document.body.append('Saved'))"
    write_files(tmp_path, {"dist/index.html": f'<!doctype html><button onclick="{call}">Save</button>'})
    ran = check("dist", "--subject", harmless, "--origin", elsewhere)
    assert (ran.code, "--allow-writes" in json.dumps(ran.summary)) == (3, True), ran.output
