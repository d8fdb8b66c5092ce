"""The faults that GenClass's source shows are caught, even from a runtime that is too slow to act."""

import json

import pytest

from compatctl.definitions.catalog import load_catalog
from tests.support import run, write_files

CAUGHT_BY = {
    "second-send": ("xhr-calls", "xhr-misuse", "sendTwice"),
    "header-iterator": ("fetch-calls", "fetch-headers-iterator", "headers"),
    "form-id": ("interactions", "submit", "uncaught"),
    "late-cancel": ("http-streams", "stream-cancel-json", "closed"),
}
FAILURES = 35
# Only these of the built-in checks, to save time, and more failures than the default limit of decisions.
CHOSEN = """
import { lab } from "./lab.js";
const checks = {};
for (const [module, name] of %s) checks[name] = (await import(`./${module}.js`)).default[name];
checks.failures = async () => {
  for (let n = 0; n < %d; n++) await fetch(lab("reply", { status: 500 }));
};
export default checks;
"""


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    folder, scenarios = tmp_path_factory.mktemp("predicted"), load_catalog().scenarios
    files = scenarios["calls"].files | scenarios["platform"].files | scenarios["streams"].files
    files["checks/chosen.js"] = CHOSEN % (json.dumps([*CAUGHT_BY.values()]), FAILURES)
    scenario = {"view": "lab", "clock": "real", "files": [*files], "steps": [{"run_checks": "checks/chosen.js"}]}
    write_files(folder / "scenarios", files | {"chosen.yaml": json.dumps(scenario)})
    config = {"standinBugs": [*CAUGHT_BY], "standinDelayMs": [3000, 0]}
    subject = {"name": "faulty", "extends": "standin", "config": config}
    write_files(folder, {"matrix.yaml": "seeds: 1", "faulty/subject.yaml": json.dumps(subject)})
    words = "--subject", folder / "faulty", "--apps", "plain-html", "--layers", "fetch", "--scenarios", "chosen"
    return run(folder / "run", *words, "--modes", "heal", cwd=folder)


def probes(ran):
    return [trial["probe"] for trial in ran.trials if trial.get("probe") and not trial.get("is_partial")]


@pytest.mark.parametrize("bug", CAUGHT_BY)
def test_the_fault_fails_its_check(ran, bug):
    [cell], (_, check, key) = ran.cells.values(), CAUGHT_BY[bug]
    assert all(probe["too_slow"] for probe in probes(ran))
    assert (cell["verdict"], cell["known"]) == ("fail", []), ran.output
    assert f"check:{check}.{key}" in cell["differences"]


def test_checks_are_not_held_to_the_limit_of_decisions(ran):
    assert {(probe["decisions"], probe["dropped"]) for probe in probes(ran)} == {(FAILURES, 0)}


def test_the_record_keeps_the_explanation_of_each_finding(ran):
    [finding, *_] = probes(ran)[0]["findings"]
    assert finding["explanation"]["situationText"] == f"failure: {finding['about']}"
