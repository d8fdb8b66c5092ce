"""run, plan, list and build."""

from pathlib import Path
from typing import Annotated

import typer

from compatctl.cli.options import (
    BuildFlags,
    Out,
    SelectionFlags,
    SubjectFlags,
    Workers,
    flag,
    parse_shard,
    with_flag_groups,
)
from compatctl.cli.output import counted, say, show
from compatctl.errors import Exit


@with_flag_groups
def run(
    subject: SubjectFlags,
    selection: SelectionFlags,
    build: BuildFlags,
    workers: Workers = None,
    out: Out = None,
    plan: Annotated[Path | None, flag("Running", "DIR", "Run what `compatctl plan` wrote.")] = None,
    shard: Annotated[str | None, flag("Running", "I/N", "Run only this slice of the plan.")] = None,
    cluster: Annotated[str | None, flag("Running", "ADDRESS", "Run the trials on a Dask cluster.")] = None,
    resume: Annotated[bool, flag("Running", None, "Continue the run in --out.", "--resume")] = False,
    retry_inconclusive: Annotated[
        bool, flag("Running", None, "Give its inconclusive pairs new attempts.", "--retry-inconclusive")
    ] = False,
) -> None:
    """Build the apps, run each scenario with and without the subject, and write RESULTS.md."""
    from compatctl.cli.running import RunRequest, run_matrix

    request = RunRequest(
        subject, selection, build, out, plan, parse_shard(shard), workers, cluster, resume, retry_inconclusive
    )
    raise typer.Exit(run_matrix(request))


@with_flag_groups
def plan(
    subject: SubjectFlags, selection: SelectionFlags, build: BuildFlags, workers: Workers = None, out: Out = None
) -> None:
    """Resolve and pack the subject once, and say how many trials there are and how long they take."""
    from collections import Counter

    from tabulate import tabulate

    from compatctl.cli.preparing import describe_work, planned
    from compatctl.matrix.shards import expected_seconds
    from compatctl.matrix.trials import all_groups
    from compatctl.run.folder import RunFolder, default_folder
    from compatctl.run.job import default_workers

    if out:
        RunFolder(out).require_unused()
    with planned(subject, selection, build, needs_browser=False) as (prepared, _):
        folder = RunFolder(out or default_folder("plan"))
        with folder.claimed():
            folder.create(prepared.plan, prepared.subject.folder)
    groups = all_groups(prepared.plan)
    trials: Counter[tuple[str, str] | None] = Counter()
    for group in groups:
        trials[(group.row.app, group.row.layer) if group.kind == "matrix" else None] += len(group.trials)
    others = trials.pop(None, 0)
    rows = prepared.plan.selection.rows
    table = [
        (*key, " ".join(row.scenario for row in rows if (row.app, row.layer) == key), count)
        for key, count in trials.items()
        if key
    ]
    if table:
        show(tabulate(table, ("app", "layer", "scenarios", "trials")) + "\n")
    seconds = sum(expected_seconds(prepared.plan, groups))
    workers = workers or default_workers(with_model=prepared.plan.model is not None)
    show(describe_work(prepared.plan, trials.total(), others, seconds, workers))
    show(f"Subject hash: {prepared.plan.subject_info.hash}\nTo run it: compatctl run --plan {folder.path}")


def list_definitions(
    matrix: Annotated[Path | None, typer.Option(metavar="FILE", help="Your matrix.yaml.")] = None,
) -> None:
    """Show the apps, layers, scenarios, subjects, presets and axes that there are."""
    from tabulate import tabulate

    from compatctl.matrix.axes import READY_MADE_AXES
    from compatctl.matrix.catalog import load_catalog
    from compatctl.matrix.selection import applies
    from compatctl.records.plan import Row

    catalog = load_catalog(matrix)
    subjects = {name: catalog.subject(name).definition for name in catalog.subject_files}

    def scenarios_of(app: str, layer: str) -> str:
        return " ".join(
            name for name in catalog.scenarios if applies(catalog, Row(app=app, layer=layer, scenario=name))
        )

    axes = READY_MADE_AXES | {axis: values for each in subjects.values() for axis, values in each.axes.items()}
    tables: dict[tuple[str, ...], list[tuple[str, ...]]] = {
        ("app", "layer", "scenarios"): [
            (name, layer, scenarios_of(name, layer)) for name, app in catalog.apps.items() for layer in app.layers
        ],
        ("scenario", "title"): [(name, source.definition.title) for name, source in catalog.scenarios.items()],
        ("subject", "modes", "axes"): [(name, " ".join(s.modes), " ".join(s.axes)) for name, s in subjects.items()],
        ("axis", "values"): [(axis, " ".join(values)) for axis, values in axes.items()],
    }
    for headers, rows in tables.items():
        show(tabulate(rows, headers, disable_numparse=True) + "\n")
    show("presets: " + " ".join(dict.fromkeys(name for file, _ in catalog.matrices for name in file.presets)))


@with_flag_groups
def build(subject: SubjectFlags, selection: SelectionFlags, build: BuildFlags) -> None:
    """Build each selected app with and without the subject, into the cache."""
    from compatctl.cli.preparing import planned
    from compatctl.run.building import build_materials

    with planned(subject, selection, build, needs_browser=False) as (prepared, builder):
        materials = build_materials(prepared, prepared.plan.apps, builder, say, say if build.verbose else None)
    failed = [built.record for built in materials.builds if built.record.failure]
    ready = counted(len(materials.builds) - len(failed), "build")
    show(f"{ready} ready, {len(failed)} failed ({builder.info.name} builder).")
    broken_controls = {record.app for record in failed if not record.with_subject}
    if any(record.failure == "build" and record.app not in broken_controls for record in failed):
        raise typer.Exit(Exit.FAILED)
    raise typer.Exit(Exit.USAGE if failed else Exit.PASSED)
