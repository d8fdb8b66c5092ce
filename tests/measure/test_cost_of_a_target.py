import base64
import random

import pytest
from aiohttp import web

from compatctl.measure.cost.judge import figures
from tests.check.servers import Server, serving
from tests.measure.support import Measured
from tests.support import compatctl, write_files, write_subject

BALLAST = base64.b64encode(random.Random(1).randbytes(20_000)).decode()
RECORDS_CLICKS = f"""
globalThis.ballast = "{BALLAST}";
addEventListener("click", () => {{
  for (let turn = 0; turn < 3e7; turn++) globalThis.sum = Math.sqrt(turn);
  fetch("/collect", {{ method: "POST", body: "x".repeat(3000) }});
}});
addEventListener("pagehide", () => navigator.sendBeacon("/collect", "x".repeat(1000)));
"""


@pytest.mark.slow
def test_known_costs_are_measured_over_a_load_and_a_flow(tmp_path):
    page = "<!doctype html><h1>App</h1><button onclick=this.append(1)>Add</button>"
    write_files(tmp_path, {"dist/index.html": page, "add.yaml": "steps: [click: button, click: button]"})
    subject = write_subject(
        tmp_path / "spy", RECORDS_CLICKS, collector={"path": "/collect"}, budgets={"uploaded_kb": 5}
    )
    flags = ("--flow", "add.yaml", "--subject", subject, "--repeats", 3, "--out", "out")
    ran = compatctl("measure", "cost", "dist", *flags, cwd=tmp_path)
    measured = Measured(tmp_path / "out", ran.returncode, ran.stdout + ran.stderr)
    assert measured.section("cost")["verdict"] == "fail", measured.output
    found = {(each.row.scenario, each.metric.name): each for each in figures(measured.plan, measured.records())[0]}
    assert found["load", "build_kb"].shift.added == pytest.approx(20, rel=0.1)
    assert found["load", "first_load_js_kb"].shift.added == pytest.approx(20, rel=0.1)
    assert found["load", "uploaded_kb"].shift.added == pytest.approx(1, rel=0.05)
    assert found["add", "uploaded_kb"].shift.added == pytest.approx(7, rel=0.05)
    assert (found["load", "uploaded_kb"].verdict, found["add", "uploaded_kb"].verdict) == ("pass", "fail")
    assert found["add", "steps_cpu_ms"].shift.is_certain
    assert found["add", "steps_cpu_ms"].shift.added > found["add", "slowest_step_ms"].shift.added > 0


@pytest.mark.slow
def test_the_first_load_of_a_running_app_is_weighed(tmp_path):
    page, script = "<!doctype html><h1>App</h1><script src=/app.js></script>", f"self.ballast = '{BALLAST}';"
    server = Server({"/": page, "/app.js": lambda _: web.Response(text=script, content_type="text/javascript")})
    subject = write_subject(tmp_path / "big", script, budgets={"first_load_js_kb": 10})
    with serving(server.application) as address:
        ran = compatctl("measure", "cost", address, "--subject", subject, "--repeats", 3, "--out", "out", cwd=tmp_path)
    measured = Measured(tmp_path / "out", ran.returncode, ran.stdout + ran.stderr)
    [size] = (each for each in figures(measured.plan, measured.records())[0] if each.metric.name == "first_load_js_kb")
    assert (size.shift.added, size.verdict) == (pytest.approx(20, rel=0.1), "fail"), measured.output
