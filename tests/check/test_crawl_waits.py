"""The crawl takes its next step as soon as it may, and no sooner."""

import json

SEARCH = """<!doctype html><meta charset="utf-8"><title>Search</title>
<button onclick="setTimeout(() => setTimeout(search, 120), 120)">Search</button><div id="found"></div>
<script>
  (function tick() { setTimeout(tick, 50); })();
  eval(`function search() {
    if (!found.firstChild) found.innerHTML = '<button id="_r_n_" onclick="pick()">1</button>';
  }
  function pick() { fetch("/picked"); }
  function neverCalled() {}
  //# sourceURL=app://search.js`);
</script>"""


def test_it_sees_what_a_timer_brings_and_counts_code_that_the_app_evaluates(check, serve, harmless):
    server = serve({"/": SEARCH, "*": {}})
    ran = check(server.address, "--subject", harmless)
    assert ran.code == 0, ran.output
    assert "GET /picked" in server.asked
    (app,) = json.loads((ran.folder / "summary.json").read_text())["real_apps"]
    assert app["app_code_on_load"] < app["app_code"] < 1
    assert "_r_n_" not in (ran.folder / "flows/crawl-1.yaml").read_text()
