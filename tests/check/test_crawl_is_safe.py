"""The whole command, on an app in which every control changes something."""

import json

import pytest
from aiohttp import web

import compatctl as api

ADMIN = """<!doctype html><meta charset="utf-8"><title>Stock</title><p id="said"></p>
<button onclick="save()">Rename</button>
<form method="post" action="/shelves"><button>New shelf</button></form>
<button onclick="navigator.sendBeacon('/stars', 'one'); say('starred')">Star</button>
<button onclick="socket.send('move'); say('moved')">Move</button>
<button onclick="list()">Count</button>
<button onclick="fetch(confirm('Sure?') ? '/agreed' : '/refused'); say('asked')">Tidy</button>
<a href="/shelves/4/x">Endgültig löschen</a> <a href="/shelves/4?do=destroy">Go</a>
<script>
  const say = (what) => (said.textContent = what);
  const socket = new WebSocket(`ws://${location.host}/socket`);
  const save = () => fetch("/shelves/4", { method: "PUT", body: "Top" }).then(() => say("renamed"));
  const list = () => fetch("/graphql", { method: "POST", body: '{"query": "{ count }"}' }).then(() => say("counted"));
  fetch("/opened", { method: "POST" });
</script>"""
HELD_BACK = ["MESSAGE /socket", "POST /shelves", "POST /stars", "PUT /shelves/4"]
SENT = ["POST /opened"]


@pytest.fixture
def admin(serve):
    async def listen(request):
        await (socket := web.WebSocketResponse()).prepare(request)
        async for _ in socket:
            server.asked.append("MESSAGE /socket")
        return socket

    server = serve({"/": ADMIN, "/socket": listen, "*": {}})
    return server


def changes_of(admin):
    reads = {"GET /", "GET /favicon.ico", "GET /socket", "POST /graphql", "GET /refused"}
    return sorted(set(admin.asked) - reads)


def test_the_crawl_and_the_flows_that_it_saved_change_nothing_and_say_so(check, admin, harmless):
    ran = check(admin.address, "--subject", harmless)
    assert ran.code == 0, ran.output
    assert changes_of(admin) == SENT
    assert {"POST /graphql", "GET /refused"} <= set(admin.asked)
    assert ran.summary["coverage"]["writes"] == {"sent": SENT, "held_back": HELD_BACK}
    assert "held back" in json.dumps(ran.summary["coverage"]["not_measured"])

    again = api.check(admin.address, subject=harmless, flow=[ran.folder / "flows/crawl-1.yaml"], out=ran.folder / "b")
    assert (again.verdict, [cell.scenario for cell in again.cells]) == ("pass", ["crawl-1"])
    assert changes_of(admin) == SENT
    assert json.loads((ran.folder / "b/summary.json").read_text())["coverage"]["writes"]["held_back"]

    reports = {name: (ran.folder / name).read_text() for name in ("RESULTS.md", "report.html", "job-summary.md")}
    for name, text in {"the terminal": ran.output, **reports}.items():
        assert [each for each in (*SENT, *HELD_BACK, "--allow-writes") if each not in text] == [], name


@pytest.mark.slow
def test_with_writes_allowed_it_still_dismisses_a_confirm_and_deletes_nothing(check, admin, harmless):
    ran = check(admin.address, "--subject", harmless, "--allow-writes")
    assert ran.code == 0, ran.output
    assert changes_of(admin) == sorted([*SENT, *HELD_BACK])
