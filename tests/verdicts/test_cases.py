"""Subjects that were once judged wrongly. The first line of each says what harm it does, if any."""

import csv
from pathlib import Path

import pytest

from tests.support import WITH_BOOT, run

HERE = Path(__file__).parent
ROWS = csv.DictReader((HERE / "cases.tsv").read_text().splitlines(), delimiter="\t")
CASES = [case for case in ROWS if "--preset" not in case["flags"]]
NEED_BOOT_CHECKS = ("breaks-second-visit", "cold-cache", "strips-address")
QUICK = ("known-blanks-page", "never-worse-strips-headers", "resends-on-leave", "wipes-storage", "writes-outside-api")


@pytest.mark.parametrize(
    "case", [pytest.param(e, id=e["case"], marks=() if e["case"] in QUICK else pytest.mark.slow) for e in CASES]
)
def test_the_exit_code_is_right(case, tmp_path):
    # The others show in their cells, which is quicker.
    env = WITH_BOOT if case["case"] in NEED_BOOT_CHECKS else {}
    ran = run(
        tmp_path / "run", "--subject", HERE / "cases" / case["case"], *case["flags"].split(), "--fail-fast", env=env
    )
    assert str(ran.code) in case["right_exit"].split(" or "), ran.output
    if ran.code == 1:
        assert {cause["impact"] for cause in ran.summary["causes"]} == {"app"}
    if case["case"] == "service-worker-reads":
        assert ran.summary["coverage"]["moved_to_real_clock"] == 1
