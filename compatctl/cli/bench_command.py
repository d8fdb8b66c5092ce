"""bench."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from compatctl.cli.options import BuildFlags, SelectionFlags, SubjectFlags, Workers, with_flag_groups
from compatctl.cli.output import counted, say, show
from compatctl.errors import UsageError, require_known

if TYPE_CHECKING:
    from compatctl.studies.bench import Cost

SIDES = ("control", "subject")


@with_flag_groups
def bench(
    subject: SubjectFlags,
    selection: SelectionFlags,
    build: BuildFlags,
    workers: Workers = None,
    methods: Annotated[str, typer.Option(metavar="A,B", help="Only these methods.")] = "baseline,real,virtual,floor",
) -> None:
    """Time the same trials by the baseline method, on both clocks, and as bare loads. Keep the machine idle."""
    from tabulate import tabulate

    from compatctl.cli.preparing import planned
    from compatctl.run.building import build_materials
    from compatctl.run.job import default_workers
    from compatctl.studies.bench import METHODS, bench_trials, measure

    for name in methods.split(","):
        require_known(name, METHODS, "method", "--methods")
    with planned(subject, replace(selection, preset=selection.preset or "reference"), build) as (prepared, builder):
        plan = prepared.plan
        if plan.selection.browser != "chromium" or not plan.selection.rows:
            raise UsageError("bench times scenarios in Chromium. Leave out --browser and --boot-only.")
        materials = build_materials(prepared, plan.apps, builder, say)
        if any(built.folder is None for built in materials.builds):
            raise UsageError("An app did not build. Mend it, or leave it out with --apps.")
        workers = workers or default_workers(with_model=plan.model is not None)
        costs: dict[tuple[str, str], Cost] = {}
        for name in methods.split(","):
            say(f"Timing {name}...")
            measured = measure(plan, materials, METHODS[name], workers)
            costs |= {(name, side): cost for side, cost in zip(SIDES, measured, strict=True)}
    info, trials = plan.subject_info, bench_trials(plan)[0]
    show(
        f"{info.name}{' (a stand-in, not GenClass)' * info.stand_in} in mode {plan.selection.modes[-1]}: "
        f"{counted(len(trials), 'trial')} a side on {counted(len(plan.apps), 'app')}, {counted(workers, 'worker')}\n"
    )
    headers = ("method", "side", "timed", "slipped or broke", "trials/s", "x baseline", "CPU ms/trial", "x floor")
    show(
        tabulate(
            [_row(costs, *key) for key in costs],
            headers,
            floatfmt=("", "", "", "", ".2f", ".1f", ".0f", ".1f"),
            missingval="-",
        )
    )


def _row(costs: dict[tuple[str, str], "Cost"], method: str, side: str) -> tuple[str | float | None, ...]:
    def ratio(value: float | None, base: float | None) -> float | None:
        return value / base if value and base else None

    cost, baseline, floor = (costs.get((name, side)) for name in (method, "baseline", "floor"))
    assert cost
    speed_up = ratio(cost.per_second, baseline.per_second if baseline else None)
    over_floor = ratio(cost.cpu_ms_per_trial, floor.cpu_ms_per_trial if floor else None)
    return method, side, cost.trials, cost.wasted, cost.per_second, speed_up, cost.cpu_ms_per_trial, over_floor
