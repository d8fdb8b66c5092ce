"""Times whole runs, from the start of the process to the last report."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from statistics import median

from tabulate import tabulate

from compatctl.engine.options import STORE_VARIABLE
from compatctl.engine.running import plan_from_options
from compatctl.engine.session import Session
from compatctl.errors import UsageError
from compatctl.plan.plan import Plan
from compatctl.plan.trials import all_groups
from compatctl.records.summary import Summary
from compatctl.report.wording import counted
from compatctl.store.folder import RunFolder
from compatctl.values import hash_value

CHECKED_APP = "board"
_CALL = "import compatctl, json, sys; getattr(compatctl, sys.argv[1])(**json.loads(sys.argv[2]))"
_OF_THE_SUBJECT = {"subject", "package", "runtime", "model", "builder", "image", "workers"}


@dataclass(frozen=True)
class WholeRun:
    name: str
    seconds: float
    summary: Summary


def whole_runs(session: Session, plan: Plan, plain: tuple[str, float] | None) -> str:
    """`plain` has how the baseline's seconds for the same trials were found, and those seconds."""
    trials = [trial for group in all_groups(plan) for trial in group.trials]
    runs, plain_s = list(_of_the_plan(session, plan)), plain[1] if plain else None
    rows: list[tuple[object, ...]] = [(*plain, 1.0, None, None)] if plain else []
    for run in runs:
        first, own = (_cells(each.summary) for each in (runs[0], run))
        alike = f"{sum(own.get(cell) == first[cell] for cell in first)} of {len(first)}"
        rows.append((run.name, run.seconds, plain_s and plain_s / run.seconds, run.summary.trials.reused, alike))
    headers = ("whole run", "seconds", "x baseline", "controls reused", "cells as in the first")
    table = tabulate(rows, headers, floatfmt=".1f", missingval="-")
    return f"{counted(len(trials), 'trial')} in a whole run, with its boot checks and its samples\n\n{table}"


def _cells(summary: Summary) -> dict[str, object]:
    return {cell.id: (cell.verdict, cell.differences) for cell in summary.cells}


def _of_the_plan(session: Session, plan: Plan) -> Iterator[WholeRun]:
    kinds: dict[str, dict[str, object]] = {"fresh controls": {"fresh_controls": True}, "stored controls": {}}
    if plan.model and plan.subject.model and plan.subject.model.host:
        kinds["stored controls, shared model"] = {"model_host": "shared"}
    given = session.options.model_dump(mode="json", exclude_defaults=True) | {"modes": plan.selection.modes}
    return (_timed(session, name, "run", given | flags) for name, flags in kinds.items())


def first_and_second(session: Session, commands: Collection[str]) -> str:
    """`pr` and a `check` of each selected real app, twice each. The first `pr` includes whatever it has to build."""
    plan = plan_from_options(session)
    given = session.options.model_dump(mode="json", exclude_defaults=True, include=_OF_THE_SUBJECT)
    twice: dict[str, tuple[WholeRun, WholeRun]] = {}
    if "pr" in commands:
        flags = given | {"preset": "pr"}
        first = _timed(session, "pr, the first time", "run", flags | {"fresh_controls": True})
        twice["pr"] = first, _timed(session, "pr, the second time", "run", flags)
    checks = {f"check of {app}": _checked_twice(session, app, given) for app in _to_check(plan) if "check" in commands}
    figures = {name: (a.seconds, b.seconds, a.seconds / b.seconds) for name, (a, b) in (twice | checks).items()}
    rows = [(name, *figures[name], *(run.summary.verdict for run in runs)) for name, runs in (twice | checks).items()]
    if len(checks) > 1:
        rows.append(("the median check", *map(median, zip(*(figures[name] for name in checks), strict=True))))
    headers = ("command", "first, seconds", "second, seconds", "times as fast", "first verdict", "second verdict")
    return tabulate(rows, headers, floatfmt=".1f")


def _to_check(plan: Plan) -> list[str]:
    return list(plan.targets) or [CHECKED_APP]


def _checked_twice(session: Session, app: str, given: dict[str, object]) -> tuple[WholeRun, WholeRun]:
    target, kept = session.prepared.catalog.apps[app].folder / "app.yaml", session.scratch / f"kept-{app}"
    flags = {"subject": session.prepared.plan.subject.name} | given
    flags |= {"target": str(target), "crawl": True, "keep": str(kept)}
    first = _timed(session, f"check of {app}, the first time", "check", flags)
    return first, _timed(session, f"check of {app}, kept", "check", flags)


def _timed(session: Session, name: str, function: str, flags: dict[str, object]) -> WholeRun:
    session.say(f"Timing a whole run: {name}...")
    folder, started = RunFolder(session.scratch / f"whole-{hash_value(name)[:8]}"), time.monotonic()
    command = [sys.executable, "-P", "-c", _CALL, function, json.dumps(flags | {"out": str(folder.path)})]
    finished = subprocess.run(command, env=os.environ | {STORE_VARIABLE: "on"}, capture_output=True, text=True)
    if finished.returncode:
        raise UsageError(f"It did not end. Try `compatctl {function}` with these flags.\n{finished.stderr[-500:]}")
    seconds = time.monotonic() - started
    session.say(f"It took {seconds:.0f} s.")
    return WholeRun(name, seconds, session.reports.load(folder.summary_file))
