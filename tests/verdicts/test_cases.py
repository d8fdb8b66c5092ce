"""Subjects that were once judged wrongly. The first line of each says what harm it does, if any."""

import csv
from pathlib import Path

import pytest

from tests.support import run

HERE = Path(__file__).parent
CASES = list(csv.DictReader((HERE / "cases.tsv").read_text().splitlines(), delimiter="\t"))


@pytest.mark.parametrize(
    "case", [case for case in CASES if "--preset" not in case["flags"]], ids=lambda case: case["case"]
)
def test_the_exit_code_is_right(case, tmp_path):
    ran = run(tmp_path / "run", "--subject", HERE / "cases" / case["case"], *case["flags"].split())
    assert str(ran.code) in case["right_exit"].split(" or "), ran.output
