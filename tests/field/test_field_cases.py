import json
from dataclasses import replace

import pytest

from compatctl.definitions.catalog import load_catalog
from tests.support import write_files
from tools.field_table import FIELD, Case, Run, load_cases, main, problem

CASE = Case(fault="", source="", scenario="calls", difference="check:a", fixed_is_clean=True, confirmed=("check:b",))
CAUGHT = Run(1, frozenset({"check:a", "check:b"}))


# A third pair, otel-response-url, runs in tests/studies/test_replay.py.
@pytest.mark.parametrize(
    ("name", "module"),
    [
        ("sentry-history-same-url", "checks/history.js"),
        pytest.param("eruda-ws-binary", "checks/sockets.js", marks=pytest.mark.slow),
    ],
)
def test_a_published_fault_is_caught_and_its_fix_is_not(name, module, tmp_path, monkeypatch, capsys):
    """With one module of the scenario that catches it, to save time."""
    built_in = load_catalog().scenarios[load_cases()[name].scenario]
    assert module in [step.run_checks for step in built_in.definition.steps]
    scenario = {"view": "lab", "clock": "real", "files": [*built_in.files], "steps": [{"run_checks": module}]}
    write_files(tmp_path / "scenarios", built_in.files | {"part.yaml": json.dumps(scenario)})
    monkeypatch.chdir(write_files(tmp_path, {"matrix.yaml": "seeds: 1"}))
    assert main([name, "--scenarios", "part", "--out", str(tmp_path / "runs")]) == 0, capsys.readouterr()


def test_each_case_has_both_releases():
    expected = {f"{name}.{release}.yaml" for name in load_cases() for release in ("bad", "fixed")}
    assert {path.name for path in (FIELD / "cases").glob("*.yaml")} == expected


@pytest.mark.parametrize(
    ("bad", "fixed", "expected"),
    [
        (CAUGHT, Run(0), None),
        (CAUGHT, Run(1, frozenset({"check:b"})), None),
        (Run(0), Run(0), "the bad release was not caught"),
        (Run(1, frozenset({"check:b"})), Run(0), "the bad release was not caught"),
        (CAUGHT, Run(3, undecided=True), "the fixed release was not fully judged"),
        (replace(CAUGHT, changes=frozenset({("check:a", "1")})), CAUGHT, "the fixed release is not clean"),
        (CAUGHT, CAUGHT, "the fixed release differs in the same way"),
        (CAUGHT, Run(1, frozenset({"check:c"})), "the fixed release is not clean"),
        (CAUGHT, Run(1), "the fixed release is not clean"),
    ],
)
def test_the_table_accepts_only_a_pair_that_was_told_apart(bad, fixed, expected):
    assert problem(CASE, bad, fixed) == expected
