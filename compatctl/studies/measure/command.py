"""What `compatctl measure` does, step by step."""

from dataclasses import replace
from pathlib import Path

from compatctl.builders.builder import Builder
from compatctl.cli.options import BuildFlags, SubjectFlags
from compatctl.cli.output import TerminalProgress, counted, say, show
from compatctl.cli.preparing import planned
from compatctl.errors import Exit, UsageError
from compatctl.run.building import build_materials
from compatctl.run.folder import RunFolder, default_folder
from compatctl.run.journal import Journal, JournalFull, line_of
from compatctl.run.planning import Prepared
from compatctl.run.report_inputs import keep_inputs
from compatctl.run.reporting import load_summary, write_reports
from compatctl.signals import Stopped
from compatctl.studies.measure.cost.visit import CostVisit
from compatctl.studies.measure.flows.visit import FlowVisit
from compatctl.studies.measure.measurement import Measurement
from compatctl.studies.measure.reporting import MEASUREMENTS, judge_folder, terminal_text, write_measurement
from compatctl.studies.measure.runner import Runner
from compatctl.studies.measure.selecting import MeasuredPages
from compatctl.studies.measure.visual.visit import VisualVisit
from compatctl.trial.visit import Visit

_VISITS: dict[str, type[Visit]] = {"cost": CostVisit, "visual": VisualVisit, "flows": FlowVisit}


def measure(
    name: str, subject: SubjectFlags, pages: MeasuredPages, build: BuildFlags, out: Path | None, into: Path | None
) -> Exit:
    measurement = MEASUREMENTS[name]
    if out:
        if RunFolder(out).plan_file.exists():
            raise UsageError(f"{out} already holds a run. Choose another --out; --into adds to a run's report.")
        RunFolder(out).require_unused()
    if into and not into.is_dir():
        raise UsageError(f"--into {into}: not a folder. Give the folder that `compatctl run` wrote.")
    release = load_summary(into) if into else None
    with planned(subject, replace(pages, label=measurement.preset), build) as (prepared, builder):
        if release and release.subject.hash != prepared.plan.subject_info.hash:
            raise UsageError(f"--into {into}: that run tested another subject. Give the subject's flags that it had.")
        folder = RunFolder(out or default_folder("measure"))
        with folder.claimed():
            folder.create(prepared.plan, prepared.subject.folder)
            cut_short = _run(measurement, prepared, builder, folder, build.verbose)
            plan, judged = judge_folder(folder)
            write_measurement(folder, plan, judged)
    show(terminal_text(folder, plan, judged))
    if into and not cut_short:
        _add_to_release(folder, RunFolder(into))
    return cut_short or judged.exit_code


def _run(
    measurement: Measurement, prepared: Prepared, builder: Builder, folder: RunFolder, verbose: bool
) -> Exit | None:
    """The exit code of a signal that cut it short."""
    plan, journal = prepared.plan, Journal(folder.journal_file)
    trials = [trial for batch in measurement.batches(plan) for trial in batch]
    if not trials:
        return None
    say(f"{plan.subject_info.name}: {counted(len(trials), 'trial')} on the {plan.selection.clock} clock.")
    try:
        apps = dict.fromkeys(trial.row.app for trial in trials)
        materials = build_materials(prepared, apps, builder, say, say if verbose else None)
        for built in materials.builds:
            journal.append(line_of(built.record))
        Runner(measurement, _VISITS[measurement.name], plan, journal, TerminalProgress()).run(materials)
    except Stopped as stopped:
        return stopped.exit_code
    except JournalFull as error:
        say(f"Stopped: {error}. Every finished trial is kept; free some space.")
    except UsageError:
        if not journal.builds:
            folder.discard()  # Nothing ran, and the same --out should work once the cause is mended.
        raise
    return None


def _add_to_release(folder: RunFolder, release: RunFolder) -> None:
    with release.claimed():
        summary = load_summary(release.path)
        keep_inputs(release, release, summary, None, None, [folder.path])
        write_reports(release, summary)
    show(f"Added to {release.path / 'RESULTS.md'} and {release.path / 'report.html'}")
