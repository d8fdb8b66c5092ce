"""Times whole runs, from the start of the process to the last report."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass

from tabulate import tabulate

from compatctl.engine.options import STORE_VARIABLE
from compatctl.engine.session import Session
from compatctl.errors import UsageError
from compatctl.plan.plan import Plan
from compatctl.plan.specs import builds_of
from compatctl.plan.trials import all_groups
from compatctl.records.summary import Summary
from compatctl.report.wording import counted
from compatctl.store.folder import RunFolder

_RUN = "import compatctl, json, sys; compatctl.run(**json.loads(sys.argv[1]))"


@dataclass(frozen=True)
class WholeRun:
    name: str
    seconds: float
    summary: Summary


def whole_runs(session: Session, plan: Plan, plain_rates: tuple[float, float] | None) -> str:
    """`plain_rates` has the baseline's trials a second, for controls and for the subject."""
    trials = [trial for group in all_groups(plan) for trial in group.trials]
    session.build(builds_of(plan, trials))
    runs = list(_timed(session, plan))
    plain_s = plain_rates and sum(1 / plain_rates[not trial.is_control] for trial in trials)
    rows: list[tuple[object, ...]] = [("baseline, at its rate above", plain_s, 1.0, None, None)] * bool(plain_s)
    for run in runs:
        first, own = (_cells(each.summary) for each in (runs[0], run))
        alike = f"{sum(own.get(cell) == first[cell] for cell in first)} of {len(first)}"
        rows.append((run.name, run.seconds, plain_s and plain_s / run.seconds, run.summary.trials.reused, alike))
    headers = ("whole run", "seconds", "x baseline", "controls reused", "cells as in the first")
    table = tabulate(rows, headers, floatfmt=".1f", missingval="-")
    return f"{counted(len(trials), 'trial')} in a whole run, with its boot checks and its samples\n\n{table}"


def _cells(summary: Summary) -> dict[str, object]:
    return {cell.id: (cell.verdict, cell.differences) for cell in summary.cells}


def _timed(session: Session, plan: Plan) -> Iterator[WholeRun]:
    kinds: dict[str, dict[str, object]] = {"fresh controls": {"fresh_controls": True}, "stored controls": {}}
    if plan.model and plan.subject.model and plan.subject.model.host:
        kinds["stored controls, shared model"] = {"model_host": "shared"}
    given = session.options.model_dump(mode="json", exclude_defaults=True) | {"modes": plan.selection.modes}
    for number, (name, flags) in enumerate(kinds.items()):
        session.say(f"Timing a whole run with {name}...")
        folder, started = RunFolder(session.scratch / f"whole-{number}"), time.monotonic()
        command = [sys.executable, "-P", "-c", _RUN, json.dumps(given | flags | {"out": str(folder.path)})]
        finished = subprocess.run(command, env=os.environ | {STORE_VARIABLE: "on"}, capture_output=True, text=True)
        if finished.returncode:
            raise UsageError(
                f"The whole run did not end. Try `compatctl run` with these flags.\n{finished.stderr[-500:]}"
            )
        yield WholeRun(name, time.monotonic() - started, session.reports.load(folder.summary_file))
