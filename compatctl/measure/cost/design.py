"""Which loads are timed, and in what order."""

from dataclasses import replace

from compatctl.definitions.axes import Conditions
from compatctl.definitions.subject import CONTROL
from compatctl.measure.cost.metrics import is_a_flow, slowdowns_of
from compatctl.measure.measurement import Batch
from compatctl.plan.plan import Plan, Row
from compatctl.plan.spec import TrialSpec
from compatctl.plan.specs import spec_of
from compatctl.plan.trials import Trial


def series(plan: Plan, row: Row, slowdown: int) -> list[Trial]:
    """Control, subject, control and so on, so that a machine's drift falls on both alike."""
    axes, modes = (("cpu", str(slowdown)),), (CONTROL, plan.selection.modes[0])
    return [Trial(row, modes[turn % 2], turn // 2 + 1, axes) for turn in range(2 * plan.selection.seeds + 1)]


def why_not_ready(plan: Plan, row: Row) -> str:
    """A real app may have failed to install or to start."""
    return plan.recorded[row.app].problem if row.app in plan.recorded else ""


def batches(plan: Plan) -> list[Batch]:
    trials: list[Trial] = []
    for row in (each for each in plan.selection.rows if not why_not_ready(plan, each)):
        # The first load of a new browser or app server is slower, and is not counted.
        has_servers = plan.apps[row.app].definition.start is not None
        trials += [replace(trial, seed=0) for trial in series(plan, row, 1)[: 2 if has_servers else 1]]
        trials += [trial for slowdown in slowdowns_of(plan, row) for trial in series(plan, row, slowdown)]
    return [(trial,) for trial in trials]


def spec(plan: Plan, trial: Trial) -> TrialSpec:
    if is_a_flow(plan, trial.row):
        return spec_of(plan, trial).but(ends="acted", instruments={"flow-cost": {}})
    conditions = Conditions(cpu_slowdown=int(dict(trial.axes)["cpu"]))
    return spec_of(plan, trial).but(conditions=conditions, steps=(), ends="acted", instruments={"cost": {}})
