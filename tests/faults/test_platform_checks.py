"""A library with many small faults differs in the checks made for them, and in no other."""

from pathlib import Path

import pytest

from tests.faults.runs import cell_of, run_plain
from tests.support import write_subject

SPOILED = {
    "calls": {
        "address-base-fetch",
        "address-base-xhr",
        "address-stray-percent-fetch",
        "cookie-stray-percent-xhr",
        "fetch-abort-before-request-empty-init",
        "fetch-abort-waiting-request-empty-init",
        "fetch-from-frame-request",
        "fetch-json-broken",
        "fetch-json-null",
        "fetch-keepalive-too-large",
        "fetch-options-request-empty-init",
        "fetch-sent-again",
        "xhr-header-values",
    },
    "answers": {
        "response-untyped-200",
        "response-untyped-204",
        "xhr-handlers-until-error",
        "xhr-handlers-until-timeout",
        *(f"xhr-response-failed-{kind}" for kind in ("array-buffer", "bad-json", "blob", "document", "json")),
    },
    "streams": {"socket-listener-options"},
    "cross-origin": set(),
    "platform": {
        "autofill-keydown",
        "click-document",
        "click-download-link",
        "click-svg",
        "console-arguments",
        "dom-tree",
        "history-push-stray-percent",
        "native-constructor:Promise",
        "other-constructors",
        "polyfills",
        "promise-identity",
        "promise-unhandled-null",
        "promise-unhandled-undefined",
        "submit",
        "xhr-wrapped-again",
    },
}


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    folder = tmp_path_factory.mktemp("platform-checks")
    entry = Path(__file__).with_name("careless.js").read_text()
    subject = write_subject(folder / "careless", entry, active_when={"replaces": ["fetch"]})
    return run_plain(folder / "run", "--subject", subject, "--scenarios", ",".join(SPOILED))


@pytest.mark.parametrize("scenario", SPOILED)
@pytest.mark.slow
def test_the_spoiled_checks_differ_and_no_others(ran, scenario):
    cell = cell_of(ran, scenario, "default")
    differing = {name.removeprefix("check:").split(".")[0] for name in cell["differences"] if name.startswith("check:")}
    assert differing == SPOILED[scenario]
    assert cell["verdict"] == ("fail" if SPOILED[scenario] else "pass")


@pytest.mark.slow
def test_every_check_runs_to_its_end_in_a_control(ran):
    """One that throws on both sides would pass whatever the subject did."""
    controls = [trial for trial in ran.trials if "/off/" in trial["id"] and trial.get("checks")]
    assert {trial["id"].split("/")[2] for trial in controls} == set(SPOILED)
    results = [(check["name"], check.get("value")) for trial in controls for check in trial["checks"]]
    assert [name for name, value in results if isinstance(value, dict) and "threw" in value] == []
