"""Measures what a trial costs by each method, on the same trials."""

import statistics
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import psutil
from tabulate import tabulate

from compatctl.bench.whole_runs import whole_runs
from compatctl.definitions.subject import CONTROL
from compatctl.engine.messages import MOST_LANES
from compatctl.engine.running import plan_from_options
from compatctl.engine.session import Session
from compatctl.engine.turns import Task
from compatctl.errors import UsageError, require_known
from compatctl.judge.facts import is_sound
from compatctl.plan.plan import Plan
from compatctl.plan.spec import Order, TrialSpec
from compatctl.plan.specs import builds_of, spec_of
from compatctl.plan.trials import Trial, all_groups
from compatctl.records.trial import TrialRecord
from compatctl.report.wording import counted, with_caveat
from compatctl.values import ClockName

SIDES = ("control", "subject")
WHOLE, COMMANDS = "whole", ("pr", "check")
LONGEST_TIMED_S = 60
"""The baseline of a whole run is estimated only if it would take longer."""


@dataclass(frozen=True)
class Method:
    clock: ClockName
    lanes: int
    rounds: int
    """How often it does each trial. The quicker methods repeat them, so that all are timed for about as long."""
    fresh: bool = False
    ends: str = "quiet"


METHODS = {
    "baseline": Method("real", lanes=1, rounds=1, fresh=True),
    "real": Method("real", MOST_LANES, rounds=3),
    "virtual": Method("virtual", lanes=1, rounds=10),
    "floor": Method("virtual", lanes=1, rounds=4, ends="loaded"),
}


@dataclass(frozen=True)
class Cost:
    trials: int
    """Those that completed without a slip. The time of the others is counted, and they are not."""
    wasted: int
    per_second: float
    cpu_s: float

    @property
    def cpu_ms_per_trial(self) -> float | None:
        return self.cpu_s * 1000 / self.trials if self.trials else None


def trial_methods_and_commands(methods: Sequence[str]) -> tuple[list[str], list[str]]:
    for name in methods:
        require_known(name, [*METHODS, WHOLE, *COMMANDS], "method", "--methods")
    return [name for name in methods if name not in COMMANDS], [name for name in methods if name in COMMANDS]


def by_method(session: Session, methods: Sequence[str]) -> str:
    plan = plan_from_options(session)
    plan = plan.model_copy(update={"selection": plan.selection.model_copy(update={"modes": plan.selection.modes[-1:]})})
    if plan.selection.browser != "chromium" or not plan.selection.rows:
        raise UsageError("bench times scenarios in Chromium. Leave out --browser and --boot-only.")
    sides = [[spec_of(plan, trial) for trial in side] for side in _trials(plan)]
    if any(built.folder is None for built in session.build(spec.build for side in sides for spec in side).builds):
        raise UsageError("An app did not build. Mend it, or leave it out with --apps.")
    session.job = session.job.model_copy(update={"keeps_servers": True})
    costs: dict[tuple[str, str], Cost] = {}
    for name in (each for each in methods if each != WHOLE):
        session.say(f"Timing {name}...")
        costs |= {(name, side): _time(session, METHODS[name], specs) for side, specs in zip(SIDES, sides, strict=True)}
    headers = ("method", "side", "timed", "slipped or broke", "trials/s", "x baseline", "CPU ms/trial", "x floor")
    formats = ("", "", "", "", ".2f", ".1f", ".0f", ".1f")
    text = (
        f"{with_caveat(plan.subject_info)} in mode {plan.selection.modes[-1]}: {counted(len(sides[0]), 'trial')} "
        f"a side on {counted(len(plan.apps), 'app')}, {counted(session.machines.size, 'worker')}\n\n"
    ) + tabulate([_row(costs, *key) for key in costs], headers, floatfmt=formats, missingval="-")
    if WHOLE not in methods:
        return text
    trials = [trial for group in all_groups(plan) for trial in group.trials]
    session.build(builds_of(plan, trials))
    plain = _baseline_of(session, [spec_of(plan, trial) for trial in trials], costs)
    session.stop_workers()
    return f"{text}\n\n{whole_runs(session, plan, plain)}"


def _baseline_of(
    session: Session, specs: Sequence[TrialSpec], costs: dict[tuple[str, str], Cost]
) -> tuple[str, float] | None:
    rates = [cost.per_second if (cost := costs.get(("baseline", side))) else 0 for side in SIDES]
    if not all(rates):
        return None
    if (seconds := sum(1 / rates[not spec.name.is_control] for spec in specs)) > LONGEST_TIMED_S:
        return "baseline, at its rate above", seconds
    timed = _time(session, METHODS["baseline"], specs)
    return ("baseline", len(specs) / timed.per_second) if timed.per_second else None


def _trials(plan: Plan) -> tuple[list[Trial], list[Trial]]:
    """Controls and the subject's last mode: each app's first selected layer, with every other scenario in turn."""
    selection = plan.selection
    rows = []
    for index, (name, app) in enumerate(plan.apps.items()):
        own = [row for row in selection.rows if row.app == name]
        layer = max((row.layer for row in own), key=lambda layer: app.layers[layer].primary, default=None)
        own = [row for row in own if row.layer == layer]
        rows += own[index % 2 :: 2] or own
    seed = selection.seed_start
    return [Trial(row, CONTROL, seed) for row in rows], [Trial(row, selection.modes[-1], seed) for row in rows]


def _time(session: Session, method: Method, specs: Sequence[TrialSpec]) -> Cost:
    """Starting browsers and servers is not timed."""
    orders = [Order(spec=spec.but(clock=method.clock, ends=method.ends), fresh=method.fresh) for spec in specs]
    workers, records = session.machines.size, list[TrialRecord]()

    def lane(queue: Iterable[Order]) -> Task[float]:
        for order in queue:
            yield [order]
        return time.monotonic()

    with_servers = {order.spec.build: order for order in orders if order.spec.app.start}
    session.run_tasks(lane([*with_servers.values(), orders[0]]) for _ in range(workers))
    session.run_tasks(lane(orders[:1]) for _ in range(workers * method.lanes))
    queue = (order for order in orders for _ in range(method.rounds))
    started, cpu_before = time.monotonic(), _cpu_seconds()
    ends = session.run_tasks((lane(queue) for _ in range(workers * method.lanes)), records.append)
    sound = sum(map(is_sound, records))
    # Up to the last lane of each worker, on average: a whole run has no idle tail worth counting.
    return Cost(
        sound,
        len(records) - sound,
        sound / (statistics.mean(sorted(ends)[-workers:]) - started),
        _cpu_seconds() - cpu_before,
    )


def _row(costs: dict[tuple[str, str], Cost], method: str, side: str) -> tuple[str | float | None, ...]:
    def ratio(value: float | None, base: float | None) -> float | None:
        return value / base if value and base else None

    cost, baseline, floor = (costs.get((name, side)) for name in (method, "baseline", "floor"))
    assert cost
    speed_up = ratio(cost.per_second, baseline.per_second if baseline else None)
    over_floor = ratio(cost.cpu_ms_per_trial, floor.cpu_ms_per_trial if floor else None)
    return method, side, cost.trials, cost.wasted, cost.per_second, speed_up, cost.cpu_ms_per_trial, over_floor


def _cpu_seconds() -> float:
    """Of the whole machine, since a browser that is replaced takes its processes' own counts with it."""
    times = psutil.cpu_times()
    return times.user + times.nice + times.system
