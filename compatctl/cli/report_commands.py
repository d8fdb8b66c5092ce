"""report, merge and diff, which need no browser, Node or engine."""

from pathlib import Path
from typing import Annotated

import typer

from compatctl.cli.output import out, say, show
from compatctl.errors import Exit, UsageError

Stored = Annotated[
    Path, typer.Argument(help="A run's folder, a summary.json, or a results file of GenClass's harness.")
]


def report(
    run: Stored,
    into: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="Write here, not in the run's folder.")
    ] = None,
    baseline: Annotated[Path | None, typer.Option(metavar="OLD", help="Add what changed since this run.")] = None,
    notes: Annotated[Path | None, typer.Option(metavar="FILE", help="A JSON object of analyses by cell.")] = None,
    measured: Annotated[list[Path] | None, typer.Option(metavar="DIR", help="Add a measurement's section.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Write nothing; exit 1 unless it is fit to ship.")] = False,
    subject_hash: Annotated[
        str | None, typer.Option(metavar="HASH", help="With --check: the subject's hash or its tarball's sha256.")
    ] = None,
) -> None:
    """Make a run's reports again from its plan and records. The exit code is the run's."""
    from compatctl.cli.verdicts import announce
    from compatctl.judge.fitness import unfit_reasons
    from compatctl.run.report_inputs import keep_inputs, report_folder, unmatched_notes
    from compatctl.run.reporting import load_summary, write_reports
    from compatctl.studies.measure.reporting import is_measurement, report_again

    if subject_hash is not None and not check:
        raise UsageError("--subject-hash goes with --check.")
    if not (check or baseline or notes or measured) and is_measurement(run):
        raise typer.Exit(report_again(run, into, show))
    summary = load_summary(run)
    if check:
        reasons = unfit_reasons(summary, subject_hash)
        show("\n".join(["Not fit to ship:", *(f"- {reason}" for reason in reasons)]) if reasons else "Fit to ship.")
        raise typer.Exit(Exit.FAILED if reasons else Exit.PASSED)
    source, target = report_folder(run, into)
    keep_inputs(source, target, summary, baseline, notes, measured or ())
    if notes and (unmatched := unmatched_notes(notes, summary)):
        say(f"{notes}: no cell for {', '.join(unmatched[:10])}. A key is app-layer-scenario-mode.")
    write_reports(target, summary, source)
    raise typer.Exit(announce(summary, target))


def merge(
    runs: Annotated[list[Path], typer.Argument(help="The shards' folders.")],
    into: Annotated[Path, typer.Option("--out", metavar="DIR", help="A new folder for the whole run.")],
) -> None:
    """Join the shards of one plan into a run. A missing shard is never a pass."""
    from compatctl.cli.verdicts import announce
    from compatctl.run import merge as merging
    from compatctl.run.folder import RunFolder
    from compatctl.run.reporting import load_summary, write_reports

    shards = [RunFolder(path) for path in runs]
    for empty in [shard for shard in shards if not shard.plan_file.exists()]:
        if any(shard.plan_file.exists() for shard in shards):
            say(f"{empty.path} holds no run, so it counts as missing.")
            shards.remove(empty)
    merging.merge(shards, target := RunFolder(into))
    slices = [shard for folder in shards if (shard := folder.read_plan().shard)]
    if len(slices) == len(shards) and len({shard.count for shard in slices}) == 1:
        missing = sorted(set(range(1, slices[0].count + 1)) - {shard.index for shard in slices})
        if missing:
            say(f"Missing shards: {', '.join(f'{index}/{slices[0].count}' for index in missing)}.")
    write_reports(target, summary := load_summary(into))
    raise typer.Exit(announce(summary, target))


def diff(
    old: Stored,
    new: Stored,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown, as for a job summary.")] = False,
) -> None:
    """Show what changed between two runs. Any new difference is exit 1."""
    from compatctl.judge.diff import diff_runs
    from compatctl.report.files import render_diff_markdown
    from compatctl.report.terminal import terminal_diff
    from compatctl.run.reporting import load_summary

    changed = diff_runs(load_summary(old), load_summary(new))
    if markdown:
        show(render_diff_markdown(changed))
    else:
        out.print(terminal_diff(changed))
    raise typer.Exit(changed.exit_code)
