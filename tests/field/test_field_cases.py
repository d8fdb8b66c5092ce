import pytest

from tools.field_table import FIELD, Case, Run, load_cases, main, problem

CASE = Case(fault="", source="", scenario="calls", difference="check:a", fixed_is_clean=True, confirmed=("check:b",))
CAUGHT = Run(1, frozenset({"check:a", "check:b"}))


# A third pair, otel-response-url, runs in tests/studies/test_replay.py.
@pytest.mark.parametrize("name", ["sentry-history-same-url", "eruda-ws-binary"])
def test_a_published_fault_is_caught_and_its_fix_is_not(name, tmp_path, capsys):
    assert main([name, "--narrow", "--out", str(tmp_path)]) == 0, capsys.readouterr()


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
        (CAUGHT, CAUGHT, "the fixed release differs in the same way"),
        (CAUGHT, Run(1, frozenset({"check:c"})), "the fixed release is not clean"),
        (CAUGHT, Run(1), "the fixed release is not clean"),
    ],
)
def test_the_table_accepts_only_a_pair_that_was_told_apart(bad, fixed, expected):
    assert problem(CASE, bad, fixed) == expected
