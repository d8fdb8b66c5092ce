"""Runs harmless subjects and each app's harms through the real apps, and prints their verdicts as a table.

python -m tools.real_apps.table [APP...] [--flows written|crawl|both] [--seeds N] [--crawl-time SECONDS]
    [--only harmless|harms] [--out DIR]
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from tabulate import tabulate

import compatctl
from compatctl.records.summary import Summary

CASES = Path(__file__).parents[2] / "tests/real_apps"
HARMLESS = (CASES / "harmless/nothing.js", CASES / "harmless/faithful.yaml")


def judged(app: str, subject: Path, given: argparse.Namespace) -> Summary:
    # A harm must show in the flows themselves.
    os.environ["COMPATCTL_BOOT_CHECKS"] = "on" if subject in HARMLESS else "off"
    scenarios = {"written": [f"{app}-main"], "crawl": ["crawl"], "both": [f"{app}-main", "crawl"]}[given.flows]
    folder, started = given.out / f"{app}-{subject.stem}", time.monotonic()
    summary = compatctl.run(
        preset="real-apps",
        apps=[app],
        scenarios=scenarios,
        subject=subject,
        seeds=given.seeds,
        crawl_time=given.crawl_time,
        out=folder,
        fail_fast=subject not in HARMLESS,
    )
    print(f"{folder.name}: {summary.verdict} in {time.monotonic() - started:.0f} s", file=sys.stderr, flush=True)
    return summary


def reach(summary: Summary) -> Iterator[str]:
    app, keys = summary.real_apps[0], summary.coverage.keys
    yield f"{keys.varying / keys.compared:.2%}" if keys else app.problem
    yield f"{app.app_code:.0%} ({app.app_code_on_load or 0:.0%})" if app.app_code else ""
    yield f"{app.controls.used} of {app.controls.seen}" if app.controls else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="*")
    parser.add_argument("--flows", choices=("written", "crawl", "both"), default="written")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--crawl-time", type=float, default=180)
    parser.add_argument("--only", choices=("harmless", "harms"))
    parser.add_argument("--out", type=Path, default=Path(tempfile.gettempdir(), f"real-apps-{os.getpid()}"))
    given, rows = parser.parse_args(), []
    os.environ.setdefault("COMPATCTL_TRACE_CAUSES", "off")
    for app in given.apps or sorted(each.name for each in (CASES / "harms").iterdir()):
        harms = sorted((CASES / "harms" / app).glob("*.js"))
        subjects = {"harmless": HARMLESS, "harms": harms, None: (*HARMLESS, *harms)}[given.only]
        summaries = [judged(app, each, given) for each in subjects]
        verdicts = [f"{each.stem}: {summary.verdict}" for each, summary in zip(subjects, summaries, strict=True)]
        rows.append([app, *reach(summaries[0]), *verdicts])
    columns = ["App", "Keys that vary", "Code run (by loading)", "Controls used"]
    print(tabulate(rows, columns + ["Subject"] * (len(rows[0]) - len(columns)), "github"))


if __name__ == "__main__":
    main()
