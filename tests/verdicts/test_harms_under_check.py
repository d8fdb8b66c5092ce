"""The harms that `run` catches on the built-in apps, on an app with a server of its own."""

from pathlib import Path

import pytest
import yaml
from aiohttp import web

from tests.check.servers import Server, serving
from tests.support import WITH_BOOT, Ran, compatctl, write_files, write_subject

pytestmark = pytest.mark.slow
HERE = Path(__file__).parent
SCRIPTS = {path.stem: path for path in HERE.glob("harms/*.js")} | {
    path.parent.name: path for path in HERE.glob("cases/*/init.js") if path.read_text().startswith("// Harm")
}
ON_A_FIRST_OR_SECOND_VISIT = {
    "blocks-page-cache",
    "breaks-second-visit",
    "cold-cache",
    "overwrites-clipboard",
    "removes-focus-ring",
    "unseen-tab-stops",
}
PARTS = 5
"""A flow's modes run one after another, which for all harms at once takes over an hour on the real clock."""
# React's own tracking of a field's value is in PAGE, so this needs no build.
PAGE = """<!doctype html><title>Shop</title><div id="app"><main>
<input id="query" aria-label="Search"><ul id="results"></ul>
<input id="name" aria-label="Name"><button id="create">Add</button><ul id="items"></ul>
<button id="count">Count</button><output></output>
<select aria-label="Size"><option>S</option><option>L</option></select><canvas></canvas></main></div>
<script type="module">
const $ = (selector) => document.querySelector(selector);
const call = async (path, init) => (await fetch("/api/" + path, init)).json();
const row = (textContent) => Object.assign(document.createElement("li"), { textContent });
const list = (id, names) => $(id).replaceChildren(...names.map(row));
const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
let tracked = "";
const set = (text) => native.set.call($("#query"), (tracked = text));
Object.defineProperty($("#query"), "value", { get: native.get, set });
$("#query").oninput = async ({ target: { value } }) => {
  if (value !== tracked) list("#results", await call("search?q=" + (tracked = value)));
};
$("#create").onclick = async () => {
  const headers = { "Content-Type": "application/json" };
  $("#items").append(row(await call("items", { method: "POST", headers, body: JSON.stringify($("#name").value) })));
};
$("#count").onclick = async () => ($("output").textContent = await call("count", { method: "POST" }));
$("select").value = "L";
$("canvas").getContext("2d").fillText("Sales", 20, 20);
list("#items", await call("items"));
</script>"""
FLOW = """steps:
  - {type: t, into: "#query"}
  - {type: Cup, into: "#name"}
  - {press: Control+a}
  - {press: Control+c}
  - {press: End}
  - {press: Control+v}
  - {click: "#create"}
  - {reload: true}
  - {click: "#count", times: 4}
  - {type: s, into: "#query"}
"""


@pytest.fixture
def shop():
    items, counts = ["Anvil"], []

    async def of_items(request):
        if request.method == "GET":
            return items
        items.append(await request.json())
        return web.json_response(items[-1], status=201)

    def count(_):
        counts.append(1)
        return len(counts)

    def search(request):
        return [each for each in ("tacoma", "toledo", "salem") if each.startswith(request.query["q"])]

    server = Server({"/": PAGE, "/api/items": of_items, "/api/count": count, "/api/search": search})
    with serving(server.application) as address:
        yield address


def checked(address, folder, names, promise, *flags, env=None):
    cases = "".join(f'"{name}"() {{\n{SCRIPTS[name].read_text()}\n}},\n' for name in names)
    modes = {name: {"promise": promise, "config": {"case": name}} for name in (*names, "harmless")}
    files = {name: SCRIPTS[name].with_name("subject.yaml") for name in names}
    known = [
        entry | {"cells": f"*/{name}"}
        for name, file in files.items()
        for entry in (yaml.safe_load(file.read_text()).get("known", ()) if file.exists() else ())
    ]
    subject = write_subject(folder / "all", f"({{{cases}}})[COMPAT_CONFIG.case]?.();", modes=modes, known=known)
    flow = write_files(folder, {"flow.yaml": FLOW}) / "flow.yaml"
    words = address, "--subject", subject, "--flow", flow, "--out", folder / "run", "--workers", 1
    finished = compatctl("check", *words, *flags, env=env, timeout=3000)
    return Ran(folder / "run", finished.returncode, finished.stdout + finished.stderr)


@pytest.mark.parametrize("part", range(PARTS))
@pytest.mark.parametrize("promise", ["transparent", "never-worse"])
@pytest.mark.parametrize("clock", ["virtual", "real"])
def test_a_harm_fails_a_flow(shop, tmp_path, clock, promise, part):
    names = sorted(SCRIPTS.keys() - ON_A_FIRST_OR_SECOND_VISIT)[part::PARTS]
    ran = checked(shop, tmp_path, names, promise, "--clock", clock)
    others = {cell["mode"]: cell["verdict"] for cell in ran.cells.values() if cell["verdict"] != "fail"}
    assert others == {"harmless": "pass"}


@pytest.mark.parametrize("name", sorted(ON_A_FIRST_OR_SECOND_VISIT))
def test_a_harm_fails_a_visit(shop, tmp_path, name):
    ran = checked(shop, tmp_path, [name], "never-worse", "--fail-fast", env=WITH_BOOT)
    failed = [
        each["evidence"]["trial"] for each in (*ran.cells.values(), *ran.boot.values()) if each["verdict"] == "fail"
    ]
    assert failed and all(name in trial for trial in failed), ran.output
