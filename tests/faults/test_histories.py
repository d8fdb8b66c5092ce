"""Faults that need a history, a particular page, size or a service worker, in a real browser."""

from pathlib import Path

import pytest

from tests.faults.runs import cell_of, run_plain
from tests.support import run, write_files, write_subject

TRACING = {"COMPATCTL_TRACE_CAUSES": "on"}
LAB = ("--apps", "plain-html", "--layers", "fetch", "--seeds", 1, "--scenarios")


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    folder = tmp_path_factory.mktemp("histories")
    subject = write_subject(folder / "several", Path(__file__).with_name("histories.js").read_text())
    return run(folder / "run", "--subject", subject, *LAB, "generated", env=TRACING)


@pytest.mark.slow
def test_each_fault_is_a_cause_that_says_what_it_needs(ran):
    assert sorted(each["title"] for each in ran.summary["causes"]) == [
        "An element of the app's (canvas unused) is changed",
        "Another library's wrapper of fetch is skipped when the library stops after another one has come",
        "Document.getAnimations now throws SecurityError on a page that has a particular element",
        "It clashes with an app that has the global config too",
        "The app's window.onerror is lost when it was there first",
        "Through its wheel listener, a turn of the wheel that the app cancels, with Control held, has another effect "
        "(on a long page)",
    ]


@pytest.mark.slow
def test_each_with_a_history_has_code_that_starts_the_library(ran):
    assert ["await library.start();" in each["code"] for each in ran.summary["causes"]].count(True) == 5


@pytest.mark.slow
def test_the_code_of_a_call_among_elements_has_only_the_one_that_it_needs(ran):
    [code] = (each["code"] for each in ran.summary["causes"] if "particular element" in each["title"])
    assert (code.count("createElement("), 'createElement("iframe")' in code) == (1, True)


@pytest.mark.slow
def test_a_page_that_freezes_in_a_check_has_hung_before_the_checks_deadline(tmp_path):
    entry = 'addEventListener("submit", () => { for (;;); }, true);'
    ran = run_plain(tmp_path / "run", "--subject", write_subject(tmp_path / "own", entry), "--scenarios", "conditions")
    assert cell_of(ran, "conditions", "default")["differences"] == ["error:hang"]
    assert "the page stopped answering" in ran.output


@pytest.mark.slow
def test_the_share_of_the_subjects_code_that_ran_is_told(ran):
    assert ran.summary["coverage"]["subject_code"] == 1
    assert "| Subject's functions run | 100% |" in (ran.folder / "RESULTS.md").read_text()


@pytest.mark.slow
def test_work_that_grows_faster_than_the_page_is_a_freeze(tmp_path):
    entry = """new MutationObserver((records) => {
      for (const { target } of records) if (target.hidden) Array.from(target.children).indexOf(null);
    }).observe(document, { childList: true, subtree: true });"""
    ran = run_plain(tmp_path / "run", "--subject", write_subject(tmp_path / "scans", entry), "--scenarios", "size")
    assert cell_of(ran, "size", "default")["differences"] == ["check:size-rows.page"]


def test_requests_pass_through_a_service_worker_that_is_a_public_file(tmp_path):
    worker = """addEventListener("activate", (event) => event.waitUntil(clients.claim()));
    addEventListener("fetch", (event) => event.request.destination === "style" && event.request.url.includes("/lab/")
      && event.respondWith(Response.error()));"""
    folder, entry = write_files(tmp_path / "own", {"worker.js": worker}), 'navigator.serviceWorker.register("/sw.js");'
    subject = write_subject(folder, entry, public={"/sw.js": "worker.js"})
    ran = run_plain(tmp_path / "run", "--subject", subject, "--scenarios", "cross-origin")
    differences = cell_of(ran, "cross-origin", "default")["differences"]
    checks = {name.partition(".")[0] for name in differences if name.startswith("check:")}
    assert checks == {"check:resource-styles", "check:resource-other-origin-styles"}


@pytest.mark.parametrize("file", ["absent.js", "node_modules/absent/worker.js"])
def test_a_public_file_that_is_not_there_is_named(tmp_path, file):
    ran = run(tmp_path / "run", "--subject", write_subject(tmp_path / "own", "", public={"/sw.js": file}), *LAB, "f")
    assert (ran.code, file in ran.output) == (2, True), ran.output


def test_a_function_whose_text_is_run_in_a_worker_still_works_once_it_is_bundled(tmp_path):
    entry = """function work(scope) {
      function answer() { scope.postMessage("ready"); }
      scope.onmessage = answer;
      answer();
    }
    new Worker(URL.createObjectURL(new Blob([`(${work})(self)`])));"""
    ran = run_plain(tmp_path / "run", "--subject", write_subject(tmp_path / "inline", entry), "--scenarios", "h")
    assert ran.code == 0, ran.output
