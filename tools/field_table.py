"""Shows whether compatctl tells the bad release of each fault in tests/field/ from the fixed one."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import yaml
from tabulate import tabulate

from compatctl.definitions.base import Definition

FIELD = Path(__file__).resolve().parent.parent / "tests" / "field"
WRITTEN_CHECKS = "calls,answers,streams,cross-origin,platform,navigation"


class Case(Definition):
    fault: str
    source: str
    scenario: str
    """The scenario that catches it."""
    difference: str
    """What the bad release must show and the fixed one must not."""
    fixed_is_clean: bool = False
    """The fixed release must differ in none of the written checks, apart from `confirmed`."""
    confirmed: tuple[str, ...] = ()
    """Patterns for the other faults of a clean release, each reproduced without compatctl."""


@dataclass(frozen=True)
class Run:
    exit_code: int
    differences: frozenset[str] = frozenset()
    undecided: bool = False
    """Some cell has no verdict, so a difference that is absent may only be unmeasured."""
    changes: frozenset[tuple[str, str]] = frozenset()
    """Each difference's name with each of its fingerprints."""


def load_cases() -> dict[str, Case]:
    listed = yaml.safe_load((FIELD / "cases.yaml").read_text())
    return {name: Case.model_validate(case) for name, case in listed.items()}


def run_release(name: str, release: str, scenarios: str, out: Path) -> Run:
    folder = out / f"{name}.{release}"
    command = [str(Path(sys.executable).with_name("compatctl")), "run", "--apps", "plain-html", "--seeds", "1"]
    command += ["--subject", str(FIELD / "cases" / f"{name}.{release}.yaml"), "--out", str(folder)]
    command += ["--scenarios", scenarios]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    if finished.returncode not in (0, 1, 3):
        print(f"{name}.{release}: {finished.stderr.strip()}", file=sys.stderr)
        return Run(finished.returncode, undecided=True)
    summary = json.loads((folder / "summary.json").read_text())
    cells = summary["cells"] + summary["boot"]
    return Run(
        finished.returncode,
        frozenset(difference for cell in cells if cell["verdict"] == "fail" for difference in cell["differences"]),
        undecided=any(cell["verdict"] not in ("pass", "fail") for cell in summary["cells"]),
        changes=frozenset(
            (difference, each)
            for cause in summary["causes"]
            for difference, own in cause["fingerprints"].items()
            for each in own
        ),
    )


def problem(case: Case, bad: Run, fixed: Run) -> str | None:
    if bad.exit_code != 1 or case.difference not in bad.differences:
        return "the bad release was not caught"
    if fixed.undecided:
        return "the fixed release was not fully judged"
    # A fix may mend some forms of a call and leave others.
    is_partly_mended = any(name == case.difference for name, _ in bad.changes - fixed.changes)
    if case.difference in fixed.differences and not is_partly_mended:
        return "the fixed release differs in the same way"
    explained = bool(fixed.differences) and all(
        any(fnmatchcase(difference, pattern) for pattern in case.confirmed) for difference in fixed.differences
    )
    if case.fixed_is_clean and fixed.exit_code != 0 and not explained:
        return "the fixed release is not clean"
    return None


def print_table(cases: dict[str, Case], scenarios: str | None, narrow: bool, out: Path) -> bool:
    rows, problems = [], []
    for name, case in cases.items():
        print(f"Running {name}", file=sys.stderr)
        selection = case.scenario if narrow else scenarios or f"{case.scenario},{WRITTEN_CHECKS}"
        bad, fixed = (run_release(name, release, selection, out) for release in ("bad", "fixed"))
        problems.append(problem(case, bad, fixed))
        only_bad = len(bad.differences - fixed.differences)
        rows.append([name, bad.exit_code, fixed.exit_code, only_bad, case.difference, problems[-1] or "ok"])
    headers = ["case", "bad exits", "fixed exits", "only in bad", "expected among them", "result"]
    print(tabulate(rows, headers, tablefmt="github"))
    return not any(problems)


def main(arguments: Sequence[str] | None = None) -> int:
    cases = load_cases()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help="by default all of them")
    selection = parser.add_mutually_exclusive_group()
    selection.add_argument("--scenarios", metavar="A,B", help="by default the case's own and the written checks")
    selection.add_argument("--narrow", action="store_true", help="run only the scenario that catches each case")
    parser.add_argument("--out", type=Path, help="keep the runs in this folder")
    options = parser.parse_args(arguments)
    if unknown := set(options.cases) - set(cases):
        parser.error(f"no case is named {min(unknown)!r}; choose from {', '.join(cases)}")
    chosen = {name: cases[name] for name in options.cases or cases}
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if print_table(chosen, options.scenarios, options.narrow, options.out or Path(scratch)) else 1


if __name__ == "__main__":
    sys.exit(main())
