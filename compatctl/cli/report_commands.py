"""report, merge, diff and compare, which need no browser, Node or engine."""

from pathlib import Path
from typing import Annotated

import typer

from compatctl.cli.output import out, say, show
from compatctl.cli.verdicts import announce, announce_measurement
from compatctl.errors import Exit, UsageError

StoredRun = Annotated[
    Path, typer.Argument(help="A run's folder, a summary.json, or a results file of GenClass's harness.")
]


def report(
    run: StoredRun,
    into: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="Write here, not in the run's folder.")
    ] = None,
    baseline: Annotated[Path | None, typer.Option(metavar="OLD", help="Add what changed since this run.")] = None,
    notes: Annotated[Path | None, typer.Option(metavar="FILE", help="A JSON object of analyses by cell.")] = None,
    measured: Annotated[list[Path] | None, typer.Option(metavar="DIR", help="Add a measurement's section.")] = None,
    include: Annotated[
        list[Path] | None, typer.Option(metavar="RUN", help="Add another run of the same subject as a chapter.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Write nothing; exit 1 unless it is fit to ship.")] = False,
    subject_hash: Annotated[
        str | None, typer.Option(metavar="HASH", help="With --check: the subject's hash or its tarball's sha256.")
    ] = None,
) -> None:
    """Make a run's reports again from its plan and records. The exit code is the run's."""
    from compatctl.assembly import REPORTS, find_measurement
    from compatctl.measure.reporting import write_measurement
    from compatctl.report.release_check import unfit_reasons
    from compatctl.store.folder import RunFolder
    from compatctl.store.report_inputs import (
        baseline_part_files,
        folder_of,
        measured_sections,
        part_files,
        read_inputs,
        report_folder,
        runs_to_include,
        unmatched_notes,
        written_beside,
    )
    from compatctl.store.reports import included_runs, sections_by_name

    if subject_hash is not None and not check:
        raise UsageError("--subject-hash goes with --check.")
    folder = RunFolder(run)
    if (
        not (check or baseline or notes or measured or include)
        and folder.plan_file.is_file()
        and (name := folder.read_plan().measurement)
    ):
        target = report_folder(run, into)[1]
        measurement = write_measurement(find_measurement(name, str(folder.plan_file)), folder, target)
        raise typer.Exit(announce_measurement(folder, measurement, target.path))
    summary = REPORTS.load(run)
    included = runs_to_include({path: REPORTS.load(path) for path in include or ()}, summary)
    if check:
        sections = measured_sections(measured or (), summary)
        if own := folder_of(run):
            sections, included = sections_by_name(own) | sections, included_runs(own) | included
        reasons = unfit_reasons(summary, subject_hash, sections.values(), included)
        show("\n".join(["Not fit to ship:", *(f"- {reason}" for reason in reasons)]) if reasons else "Fit to ship.")
        if reused := summary.trials.reused:
            show(f"Note: {reused:,} of its controls came from earlier runs. --fresh-controls runs them all.")
        raise typer.Exit(Exit.FAILED if reasons else Exit.PASSED)
    source, target = report_folder(run, into)
    inputs = read_inputs(source, target, summary, REPORTS.load(baseline) if baseline else None, notes, measured or ())
    inputs |= part_files({}, included) | (baseline_part_files(baseline) if baseline else {})
    if notes and (unmatched := unmatched_notes(notes, summary)):
        say(f"{notes}: no cell for {', '.join(unmatched[:10])}. A key is app-layer-scenario-mode.")
    with written_beside(target, inputs):
        REPORTS.write(target, summary, source)
    raise typer.Exit(announce(summary.model_copy(update={"folder": target.path})))


def merge(
    runs: Annotated[list[Path], typer.Argument(help="The shards' folders.")],
    into: Annotated[Path, typer.Option("--out", metavar="DIR", help="A new folder for the whole run.")],
) -> None:
    """Join the shards of one plan into a run. A missing shard is never a pass."""
    from compatctl.assembly import REPORTS
    from compatctl.store.merge import merge_shards

    target = merge_shards(runs, into, say)
    REPORTS.write(target, summary := REPORTS.load(into))
    raise typer.Exit(announce(summary))


def diff(
    old: StoredRun,
    new: StoredRun,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown, as for a job summary.")] = False,
) -> None:
    """Show what changed between two runs. Any new difference is exit 1."""
    from compatctl.assembly import REPORTS
    from compatctl.judge.diff import diff_runs
    from compatctl.report.markdown import render_diff_markdown
    from compatctl.report.terminal import terminal_diff

    changed = diff_runs(REPORTS.load(old), REPORTS.load(new))
    if markdown:
        show(render_diff_markdown(changed))
    else:
        out.print(terminal_diff(changed))
    raise typer.Exit(changed.exit_code)


def compare(runs: Annotated[list[Path], typer.Argument(help="Runs' folders, or their summary.json.")]) -> None:
    """Print a Markdown page that sets several subjects side by side: causes, footprint, size and cost."""
    from compatctl.assembly import REPORTS
    from compatctl.report.side_by_side import Run, side_by_side
    from compatctl.store.reports import read_sections

    show(side_by_side([Run(REPORTS.load(run), read_sections(run if run.is_dir() else run.parent)) for run in runs]))
