"""What was not measured is no pass."""

import asyncio
import json

import pytest
from aiohttp import web

from tests.check.support import differences
from tests.support import run, write_files, write_subject

LIST = """<!doctype html><button>Show</button><p></p><script>
  document.querySelector("button").onclick = async () => {
    document.querySelector("p").textContent = "Loading";
    const answers = await Promise.all([fetch("/api/rows"), fetch("/api/tags")]);
    document.querySelector("p").textContent = answers[0].ok ? "Done" : "Sorry";
  };
</script>"""
STRICT = """<!doctype html><meta http-equiv="Content-Security-Policy" content="script-src 'unsafe-inline'">
<title>Plain</title><button onclick="this.append('!')">Show</button>"""
TELLS_WHAT_IT_SEES = """let policy = "free";
try { new Function(""); } catch { policy = "bound"; }
const names = navigator.userAgent + JSON.stringify(navigator.userAgentData.brands);
const visitor = navigator.webdriver || /headless/i.test(names) ? "robot" : "person";
addEventListener("load", () => (document.title = `${visitor} ${policy}`));"""


@pytest.fixture(autouse=True)
def _flow(tmp_path):
    write_files(tmp_path, {"show.yaml": "steps: [click: button]", "dist/index.html": STRICT})


def titles(ran):
    return {each["page"]["title"] for each in ran.trials if each["id"].split("/")[-2] == "default"}


def test_a_check_with_no_subject_is_refused(check):
    ran = check("dist")
    assert (ran.code, "--subject" in ran.output, "--base" in ran.output) == (2, True, True), ran.output


def test_a_crawl_that_is_left_at_the_sign_in_is_inconclusive(check, notes, harmless):
    ran = check(notes.address, "--subject", harmless)
    assert (ran.code, "--login" in ran.output, notes.writes) == (3, True, []), ran.output


@pytest.mark.slow
def test_a_sign_in_that_has_expired_is_inconclusive(check, notes, tmp_path, harmless):
    cookie = {"name": "sid", "value": "no-longer-known", "domain": "127.0.0.1"}
    write_files(tmp_path, {"state.json": json.dumps({"cookies": [cookie]})})
    ran = check(notes.address, "--subject", harmless, "--login", "state.json")
    assert (ran.code, "still asks for a password" in ran.output, notes.writes) == (3, True, []), ran.output


def test_an_app_whose_calls_fail_is_inconclusive(check, serve, harmless):
    server = serve({"/": LIST, "*": lambda _: web.Response(status=503)})
    ran = check(server.address, "--subject", harmless, "--flow", "show.yaml")
    assert (ran.code, "2 of the app's 2 calls failed" in ran.output, "503" in ran.output) == (3, True, True), ran.output


def test_a_call_that_is_refused_only_until_the_sign_in_has_not_failed(check, serve, harmless, tmp_path):
    page = """<!doctype html><button>Sign in</button><p></p><script>
      const ask = async (headers) => (await fetch("/api/me", { headers })).text();
      ask({}).then(() => fetch("/api/extras"));
      document.querySelector("button").onclick = async () =>
        (document.querySelector("p").textContent = await ask({ Authorization: "Basic YWRhOmFkYQ==" }));
    </script>"""

    def me(request):
        return web.Response(text="Ada") if "Authorization" in request.headers else web.Response(status=401)

    server = serve({"/": page, "/api/me": me, "/api/extras": lambda _: web.Response(status=404)})
    ran = check(server.address, "--subject", harmless, "--flow", "show.yaml")
    assert (ran.code, "no boot check was run" in " ".join(ran.output.split())) == (0, True), ran.output


@pytest.mark.slow
def test_an_app_whose_calls_are_never_answered_is_inconclusive(check, serve, harmless):
    server = serve({"/": LIST, "/api/rows": lambda _: asyncio.Future(), "/api/tags": lambda _: asyncio.Future()})
    ran = check(server.address, "--subject", harmless, "--flow", "show.yaml")
    assert (ran.code, "never answered" in ran.output) == (3, True), ran.output


@pytest.mark.slow
def test_posthog_captures_requests_on_localhost_for_a_returning_visitor_too(check, serve):
    server = serve({"/": LIST, "*": lambda _: web.json_response([])})
    address = server.address.replace("127.0.0.1", "localhost")
    ran = check(address, "--subject", "posthog", "--flow", "show.yaml", env={"COMPATCTL_BOOT_CHECKS": "on"})
    returns = [each for each in ran.trials if "/default+boot=second-visit/" in each["id"]]
    assert returns, ran.output
    assert all("fetch" in each["activity"]["replaced"] for each in returns), ran.output


def test_a_library_that_never_starts_is_inconclusive_and_a_bare_entry_that_does_nothing_passes(check, tmp_path):
    manifest = {"name": "waits", "version": "1.0.0", "type": "module", "main": "index.js"}
    write_files(tmp_path / "lib", {"package.json": json.dumps(manifest), "index.js": "export function start() {}"})
    unstarted = write_subject(tmp_path / "unstarted", "import 'waits';", packages={"waits": "../lib"})
    bare = write_subject(tmp_path / "bare", "export {};")
    idle, passed = (check("dist", "--subject", each, "--flow", "show.yaml") for each in (unstarted, bare))
    assert (idle.code, passed.code, "activity" in idle.output) == (3, 0, True), idle.output + passed.output


def test_the_subject_sees_a_person_and_is_bound_by_the_pages_meta_policy(check, tmp_path):
    ran = check("dist", "--subject", write_subject(tmp_path / "tells", TELLS_WHAT_IT_SEES), "--flow", "show.yaml")
    assert (ran.code, "page:title" in differences(ran), titles(ran)) == (1, True, {"person bound"}), ran.output


@pytest.mark.slow
@pytest.mark.parametrize("clock", ["virtual", "real"])
def test_the_subject_sees_a_person_in_the_matrix_too(tmp_path, clock):
    subject = write_subject(tmp_path / "tells", TELLS_WHAT_IT_SEES)
    cell = "--apps", "plain-html", "--layers", "fetch", "--scenarios", "f", "--seeds", 1, "--clock", clock
    ran = run(tmp_path / "run", "--subject", subject, *cell)
    assert (ran.code, titles(ran)) == (1, {"person free"}), ran.output
