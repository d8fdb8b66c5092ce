"""Workers that have no script, and workers of workers."""

import pytest

from tests.trial.pages import run_page, trial

NESTED = """
const start = (code) => new Worker(URL.createObjectURL(new Blob([code])));
const inner = `onmessage = () => { let sum = 0; for (let i = 0; i < 5e7; i++) sum = (sum + i) | 0; postMessage(sum); }`;
const outer = start(`const inner = (${start})(${JSON.stringify(inner)});
  onmessage = () => inner.postMessage(0);
  inner.onmessage = () => postMessage(0);`);
onClick(() => {
  const asked = performance.now();
  outer.onmessage = () => show(`worker ${Math.round(performance.now() - asked)}`);
  outer.postMessage(0);
  setTimeout(() => show("timer"), 5);
});
"""


def test_a_worker_that_the_build_lacks_is_no_request_of_the_apps(tmp_path):
    ran = run_page(tmp_path, "", entry='new Worker("/worker.js", {type: "module"});')
    [cell], [cause] = ran.cells.values(), ran.summary["causes"]
    assert (cell["verdict"], cell["differences"]) == ("fail", ["error:missing-worker"]), ran.output
    assert (cause["impact"], cause["examples"][0]["subject"]) == ("edge", "the build has no /worker.js")
    assert trial(ran, "default")["ending"] == "completed"


@pytest.mark.slow
def test_what_a_missing_worker_costs_the_app_is_still_seen(tmp_path):
    entry = 'new Worker("/worker.js").onerror = () => fetch("/worker.js");'
    ran = run_page(tmp_path, "", "--fail-on", "app", entry=entry)
    [cell] = ran.cells.values()
    assert (cell["verdict"], "request:app-server" in cell["differences"]) == ("fail", True), ran.output


@pytest.mark.slow
def test_time_stands_still_while_a_workers_worker_computes(tmp_path):
    ran = run_page(tmp_path, NESTED)
    assert [trial(ran, side)["screen"]["shown"] for side in ("off", "default")] == [["worker 0", "timer"]] * 2
