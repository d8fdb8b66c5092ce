"""A user's own Playwright suite."""

import json
import shutil
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from compatctl.backend.cdn import make_certificate
from compatctl.browser.suite.project import _HOOKS, Suite
from compatctl.browser.suite.tab import choosing
from compatctl.builders.local import LocalBuilder
from compatctl.builders.node import host_environment
from compatctl.builders.registry import fetch_package
from compatctl.errors import UsageError
from compatctl.sites.suite import list_tests
from tests.check.servers import free_port
from tests.check.support import DOUBLE_SEND, last_text
from tests.support import write_files, write_subject

IMPORT = 'import { expect, test } from "@playwright/test";\n'
NOTES = """test("adds a note", async ({ page }) => {
  const text: string = `note ${Math.random().toString(36)}`;
  await page.goto("/");
  await page.getByLabel("Email").fill("a@example.com");
  await page.getByRole("button", { name: "Join" }).click();
  await page.getByPlaceholder("A note").fill(text);
  await page.keyboard.press("Enter");
  await expect(page.getByText(text).first()).toBeVisible();
});
test.skip("is not ready", () => {});
"""
BOARD = """<!doctype html><p></p><script>
  const send = async (path) => (await fetch(path, { method: "POST" }), document.querySelector("p").append(`${path};`));
</script><button onclick="send('/enter')">Enter</button><button onclick="send('/pin')">Pin</button>"""
SET_UP = """export default async ({ projects }) => {
  const { baseURL } = projects[0].use;
  await fetch(`${baseURL}/set-up`, { method: "POST" });
  process.env.BOARD = "mine";
  return () => fetch(`${baseURL}/tear-down`, { method: "POST" });
};"""
# As in Playwright's recipe for one account per worker.
WITH_AN_ACCOUNT = """import { expect, test as base } from "@playwright/test";
const test = base.extend({
  account: [async ({ browser }, use, { project }) => {
    const page = await browser.newPage();
    await page.goto(project.use.baseURL);
    await page.getByText("Enter").click();
    await page.getByText("/enter;").waitFor();
    await page.close();
    await use("account");
  }, { scope: "worker", auto: true }],
});
test("pins 📌 (one)", async ({ page, request, baseURL }) => {
  await request.post(`/boards/${process.env.BOARD}`);
  await fetch(`${baseURL}/from-node`, { method: "POST" });
  await page.goto("/");
  const seen = await page.evaluate(() => [typeof gc, navigator.webdriver, /Headless/.test(navigator.userAgent)]);
  expect(seen).toEqual(["function", false, false]);
  await page.getByRole("button", { name: "Pin" }).click();
  await page.getByText("/pin;").waitFor();
});
test("is not chosen", ({ request }) => request.post("/not-chosen"));
"""
SERIAL = """test.describe.serial("a visit", () => {
  let page;
  test.beforeAll(async ({ browser }) => void (page = await browser.newPage()));
  test.afterAll(() => page.close());
  test("opens", () => page.goto("/"));
  test("pins", async () => {
    await page.getByRole("button", { name: "Pin" }).click();
    await page.getByText("/pin;").waitFor();
  });
});
"""
LOOPS = """for (const who of ["user", "power user", "User", "a/b (c)", "中文", "📌"]) {
  test(`${who} signs in`, { tag: "@quick" }, () => {});
  test.describe(who, { tag: "@role" }, () => test.describe(() => test("saves", () => {})));
  test.describe.serial(who, () => ["one", "two"].forEach((step) => test(step, () => {})));
}
"""
PROJECTS = """projects: [
  { name: "setup", testMatch: "*.setup.ts" },
  { name: "desk", dependencies: ["setup"] },
  { name: "phone", dependencies: ["setup"], use: { viewport: { width: 400, height: 700 } } },
  { name: "fox", use: { browserName: "firefox" } },
]"""
WITH_PROJECTS = {
    "e2e/fill.setup.ts": IMPORT + 'test("fills", ({ request }) => request.post("/fill"));',
    "e2e/visit.spec.ts": IMPORT + SERIAL,
}


@pytest.fixture(scope="module")
def node_modules(tmp_path_factory):
    folder = tmp_path_factory.mktemp("playwright") / "node_modules"
    for name in ("@playwright/test", "playwright", "playwright-core"):
        shutil.copytree(fetch_package(f"{name}@1.64.1", LocalBuilder()), folder / name)
    return folder


@pytest.fixture
def write_suite(tmp_path, node_modules):
    def write(files, settings="", use=""):
        own = f'testDir: "e2e", use: {{ baseURL: "http://127.0.0.1:{free_port()}", {use} }}, {settings}'
        (tmp_path / "node_modules").symlink_to(node_modules)
        write_files(tmp_path, files | {"playwright.config.ts": f"export default {{ {own} }};"})

    return write


@pytest.fixture
def board(serve):
    return serve({"/": BOARD, "*": {}})


@pytest.fixture
def check_pins(check, board, write_suite):
    files = {"e2e/board.spec.js": WITH_AN_ACCOUNT, "set-up.js": SET_UP}
    write_suite(files, 'globalSetup: "./set-up.js"', 'launchOptions: { args: ["--js-flags=--expose-gc"] }')
    return lambda subject: check(board.address, "--subject", subject, "--playwright", "e2e", "--grep", "pins")


def test_a_suite_keeps_its_fixtures_and_options_and_its_traffic_reaches_the_server_once(check_pins, board, harmless):
    ran = check_pins(harmless)
    assert (ran.code, [cell["scenario"] for cell in ran.cells.values()]) == (0, ["pins-one"]), ran.output
    paths = "/set-up", "/enter", "/boards/mine", "/from-node", "/pin", "/tear-down"
    assert board.writes == [f"POST {each}" for each in paths]
    assert {len(each["steps"]) for each in ran.trials} == {2}  # The fixture's page, and the test's.
    assert {last_text(each).partition(";")[0] for each in ran.trials} == {"/pin"}


@pytest.mark.slow
@pytest.mark.parametrize("path", ["/enter", "/pin"])
def test_a_fault_is_found_in_a_fixtures_page_and_in_the_tests_own(check_pins, tmp_path, path):
    doubles = f"const {{ fetch }} = window; window.fetch = (a, b) => (a === '{path}' && fetch(a, b), fetch(a, b));"
    ran = check_pins(write_subject(tmp_path / "doubles", doubles))
    assert (ran.code, f"POST {path}" in ran.output) == (1, True), ran.output


def test_each_chromium_project_has_its_own_flows_and_a_serial_group_is_one(write_suite, tmp_path):
    write_suite(WITH_PROJECTS, PROJECTS)
    listed = list_tests(tmp_path / "e2e", "pins")
    told = [(each.project, each.title, len(each.group), [one.title for one in each.needs]) for each in listed]
    assert [each for each in told if each[0] != "setup"] == [
        (name, "a visit", 1, ["fills"]) for name in ("desk", "phone")
    ]
    assert len({each.id for each in listed}) == len(listed)
    with pytest.raises(UsageError, match="no test whose title matches 'absent'"):
        list_tests(tmp_path / "e2e", "absent")


def test_tests_that_a_loop_makes_on_one_line_are_run_apart(write_suite, tmp_path):
    write_suite({"e2e/deep/roles.spec.ts": IMPORT + LOOPS})
    suite, flows = Suite.find(tmp_path / "e2e"), list_tests(tmp_path / "e2e", None)
    assert len(flows) == 18
    for flow in (flows[at] for at in (0, 1, 2, 9, 12, 15)):
        command = suite.command(tmp_path, {"origin": "http://localhost"}, "--list", *choosing(flow))
        listed = subprocess.run(command, env=suite.environment, capture_output=True, text=True).stdout
        assert (f"Total: {1 + len(flow.group)} test" in listed, flow.title in listed) == (True, True), listed


@pytest.mark.slow
def test_projects_and_serial_groups_are_compared(check, board, write_suite, harmless):
    write_suite(WITH_PROJECTS, PROJECTS)
    ran = check(board.address, "--subject", harmless, "--playwright", "e2e")
    assert (ran.code, [cell["verdict"] for cell in ran.cells.values()]) == (0, ["pass", "pass"]), ran.output
    assert board.writes == ["POST /fill", "POST /pin", "POST /pin"]
    assert {last_text(each).partition(";")[0] for each in ran.trials} == {"/pin"}


@pytest.mark.slow
def test_a_suite_that_would_pass_is_compared_test_by_test(check, notes, write_suite, tmp_path, harmless):
    write_suite({"e2e/notes.spec.ts": IMPORT + NOTES})
    passed, failed = (check(notes.address, "--subject", s, "--playwright", "e2e") for s in (harmless, DOUBLE_SEND))
    assert (passed.code, failed.code) == (0, 1), passed.output + failed.output
    assert [cell["scenario"] for cell in failed.cells.values()] == ["adds-a-note"]
    assert "/notes" in failed.summary["causes"][0]["title"]
    assert len(notes.notes) == 2
    assert {path.relative_to(tmp_path) for path in tmp_path.glob("e2e/*")} == {Path("e2e/notes.spec.ts")}


def test_a_tests_own_call_to_an_https_app_goes_to_the_harness(tmp_path):
    asked, settings = [], {"socket": "none", "seed": "1", "origins": [f"https://localhost:{free_port()}"]}

    class Harness(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(self.path)
            self.send_response(204)
            self.end_headers()

    write_files(tmp_path, {"library.cjs": "module.exports = {chromium: {launch() {}}, request: {newContext() {}}};"})
    with HTTPServer(("127.0.0.1", 0), Harness) as server:
        server.socket = make_certificate([]).context.wrap_socket(server.socket, server_side=True)
        settings |= {"library": str(tmp_path / "library.cjs"), "ports": {"https:": server.server_port}}
        script = f"""require({json.dumps(str(_HOOKS))}).install({json.dumps(settings)});
            fetch("{settings["origins"][0]}/seed", {{method: "POST"}})"""
        with subprocess.Popen(["node", "-e", script], env=host_environment() | {"TEST_WORKER_INDEX": "0"}):
            server.timeout = 30
            server.handle_request()
    assert asked == ["/seed"]
