import json
import shlex
import sys
from collections import Counter

import pytest
from aiohttp import web
from playwright.sync_api import sync_playwright

from compatctl.backend.site.commands import is_listening
from compatctl.browser.installed import find_browser
from tests.check import notes_app
from tests.check.notes_app import Notes
from tests.check.servers import free_port, serving
from tests.check.support import DOUBLE_SEND, differences, holders, last_text
from tests.support import compatctl, write_files

PASSWORD = "made-up-Secret-77"
JOIN = """steps:
  - {type: a@example.com, into: {label: Email}, every_ms: 0}
  - {type: "${NOTES_PASSWORD}", into: {label: Password}, every_ms: 0}
  - click: {role: button, name: Join}
"""
ADD_A_NOTE = f"""steps:
  - {{type: a@example.com, into: {{label: Email}}, every_ms: 0}}
  - {{type: {PASSWORD}, into: {{label: Password}}, every_ms: 0}}
  - click: {{role: button, name: Join}}
  - {{type: milk, into: {{label: A note}}}}
  - press: Enter
  - wait_for: {{text: milk}}
"""
GREETS = """<!doctype html><button onclick="this.after(' ' + localStorage.user)">Greet</button>"""
MEDIA = """url: /media
steps: [click: {text: Ping}, {upload: hello.txt, into: input}, wait_for: {text: 2 bytes came}]
"""


@pytest.fixture(autouse=True)
def _flows(tmp_path):
    write_files(tmp_path, {"join.yaml": JOIN, "add.yaml": ADD_A_NOTE, "media.yaml": MEDIA, "hello.txt": "hi"})


def test_the_crawl_signs_in_and_catches_a_doubled_write_that_the_server_never_sees(check, notes):
    flags = "--login", "join.yaml", "--fail-fast"
    ran = check(notes.address, "--subject", DOUBLE_SEND, *flags, env={"NOTES_PASSWORD": PASSWORD})
    assert ran.code == 1, ran.output
    assert differences(ran) == {"request:app-server"}
    assert "POST /notes" in ran.summary["causes"][0]["title"]
    assert {(method, path) for method, path, _ in notes.writes} == {("POST", "/join")}
    assert (holders(ran.folder, PASSWORD), PASSWORD in ran.output) == ({"secrets.json"}, False)
    before, trial = list(notes.writes), next(c["evidence"]["trial"] for c in ran.cells.values() if c["evidence"])
    assert compatctl("replay", ran.folder, trial, cwd=ran.folder.parent).returncode == 1
    assert compatctl("report", ran.folder).returncode == 1
    assert notes.writes == before


@pytest.mark.slow
def test_with_writes_allowed_the_crawl_signs_up_and_writes_each_note_once(check, notes, harmless):
    ran = check(notes.address, "--subject", harmless, "--allow-writes")
    assert ran.code == 0, ran.output
    assert ran.summary["coverage"]["requests"]["compared"] >= 4
    assert set(Counter(body for _, path, body in notes.writes if path == "/notes").values()) == {1}
    assert {(method, path) for method, path, _ in notes.writes} == {("POST", "/join"), ("POST", "/notes")}


def test_a_storage_state_signs_in_with_its_cookies_and_storage(check, serve, tmp_path, harmless):
    def home(request):
        is_in = request.cookies.get("visit") == "a81f03bc77d2"
        return GREETS if is_in else "<form><input type=password><button>Sign in</button></form>"

    address = serve({"/": home}).address
    cookie = {"name": "visit", "value": "a81f03bc77d2", "domain": "127.0.0.1", "httpOnly": True, "expires": -1}
    stored = [{"name": "user", "value": "Grace"}, {"name": "authToken", "value": "t0k3n-5e1d9a"}]
    state = {"cookies": [cookie], "origins": [{"origin": address, "localStorage": stored}]}
    flow = "steps: [click: {text: Greet}, wait_for: {text: Grace}]"
    write_files(tmp_path, {"state.json": json.dumps(state), "greet.yaml": flow})
    ran = check(address, "--subject", harmless, "--login", "state.json", "--flow", "greet.yaml")
    assert ran.code == 0, ran.output
    assert holders(ran.folder, "a81f03bc77d2", "t0k3n-5e1d9a") == {"secrets.json"}


def test_uploads_binary_answers_streams_and_sockets_are_replayed(check, notes, harmless):
    ran = check(notes.address, "--subject", harmless, "--flow", "media.yaml")
    assert ran.code == 0, ran.output
    shown = last_text(next(each for each in ran.trials if "media/default" in each["id"]))
    assert all(part in shown for part in ("pong", "2 bytes came", "0,255,105,104")), shown
    assert [write[:2] for write in notes.writes] == [("MESSAGE", "/socket"), ("POST", "/files")]


@pytest.mark.slow
def test_start_and_reset_give_every_trial_the_live_backend(check):
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    start = shlex.join([sys.executable, notes_app.__file__, str(port)])
    reset = shlex.join([sys.executable, "-c", f"import urllib.request as u; u.urlopen('{address}/reset')"])
    flags = "--flow", "add.yaml", "--start", start, "--reset", reset, "--fail-fast"
    ran = check(address, "--subject", DOUBLE_SEND, *flags)
    assert ran.code == 1, ran.output
    assert ran.summary["check"]["backend"] == "live"
    assert any(name.startswith("dom:") for name in differences(ran))  # The note is there twice.
    assert not is_listening(address)
    assert holders(ran.folder, PASSWORD) == {"secrets.json"}


@pytest.mark.slow
def test_a_har_file_answers_for_a_server_that_is_gone(check, tmp_path, harmless):
    with serving(Notes().application()) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser("chromium").executable)
        page = browser.new_page(record_har_path=tmp_path / "notes.har")
        page.goto(address)
        page.get_by_label("Email").fill("a@example.com")
        page.get_by_role("button").click()
        page.get_by_placeholder("A note").fill("milk")
        # The page does not read this answer, so it goes on before the HAR file has the body.
        with page.expect_request_finished(lambda request: request.method == "POST" and request.url.endswith("/notes")):
            page.keyboard.press("Enter")
        page.get_by_text("milk").wait_for()
        page.context.close()
    flags = "--har", "notes.har", "--flow", "add.yaml"
    passed, failed = (check(address, "--subject", each, *flags) for each in (harmless, DOUBLE_SEND))
    assert (passed.code, failed.code) == (0, 1), passed.output + failed.output


@pytest.mark.slow
def test_base_compares_two_builds_and_a_mask_hides_a_region(check, notes):
    changed = Notes()
    changed.heading, changed.sessions, changed.notes = "Jottings", notes.sessions, notes.notes
    with serving(changed.application()) as address:
        flags = "--base", notes.address, "--flow", "add.yaml"
        found, masked = check(address, *flags), check(address, *flags, "--mask", "h1")
    assert (found.code, masked.code) == (1, 0), found.output + masked.output
    assert "Jottings" in found.output
    assert changed.writes == []


@pytest.mark.slow
def test_a_backend_on_another_origin_must_be_named(check, notes, tmp_path, harmless):
    call = (
        f"fetch('{notes.address}/reset', {{method: 'POST', mode: 'no-cors'}}).then(() => document.body.append('Saved'))"
    )
    write_files(tmp_path, {"dist/index.html": f'<!doctype html><button onclick="{call}">Save</button>'})
    refused = check("dist", "--subject", harmless)
    assert (refused.code, "--origin" in refused.output, notes.writes) == (3, True, []), refused.output
    write_files(tmp_path, {"save.yaml": "steps: [click: {text: Save}, wait_for: {text: Saved}]"})
    named = check("dist", "--subject", harmless, "--origin", notes.address, "--flow", "save.yaml")
    assert (named.code, len(notes.writes)) == (0, 1), named.output


@pytest.mark.slow
def test_a_folder_keeps_the_cookie_that_its_backend_sets(check, serve, tmp_path, harmless):
    def session(request):
        allowed = {"Access-Control-Allow-Origin": request.headers["Origin"], "Access-Control-Allow-Credentials": "true"}
        cookie = {"Set-Cookie": "visit=kept; SameSite=Lax"}
        return web.Response(text=request.cookies.get("visit", "none"), headers=allowed | cookie)

    backend = serve({"/session": session}).address
    call = f"fetch('{backend}/session', {{credentials: 'include'}}).then(async (got) => this.after(await got.text()))"
    flow = "steps: [click: button, wait_for: {text: none}, click: button, wait_for: {text: kept}]"
    write_files(
        tmp_path, {"dist/index.html": f'<!doctype html><button onclick="{call}">Ask</button>', "ask.yaml": flow}
    )
    ran = check("dist", "--subject", harmless, "--origin", backend, "--flow", "ask.yaml")
    assert ran.code == 0, ran.output


@pytest.mark.slow
def test_the_readmes_example_catches_the_doubled_write(check, tmp_path):
    port, example = free_port(), DOUBLE_SEND.with_name("notes").glob("*.*")
    write_files(tmp_path, {file.name: file.read_text().replace("8123", str(port)) for file in example})
    ran = check(f"localhost:{port}", "--start", shlex.join([sys.executable, "server.py"]), "--subject", DOUBLE_SEND)
    assert (ran.code, "POST /notes" in ran.summary["causes"][0]["title"]) == (1, True), ran.output
