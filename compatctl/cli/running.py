"""What `compatctl run` does, step by step."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from compatctl.builders.builder import Builder
from compatctl.cli.options import BuildFlags, SelectionFlags, SubjectFlags
from compatctl.cli.output import TerminalProgress, say
from compatctl.cli.preparing import browser_versions, describe_work, planned
from compatctl.cli.verdicts import announce
from compatctl.errors import Exit, UsageError
from compatctl.judge.results import GroupResult
from compatctl.matrix.shards import as_shard
from compatctl.records.plan import Plan, Shard
from compatctl.records.summary import Summary
from compatctl.run.building import build_materials
from compatctl.run.folder import RunFolder, default_folder
from compatctl.run.job import CutShort, Executor, default_workers
from compatctl.run.journal import Journal, JournalFull
from compatctl.run.local import LocalExecutor
from compatctl.run.planning import Prepared
from compatctl.run.reporting import judge_run, write_reports
from compatctl.run.runner import Run
from compatctl.run.stored_plan import changes, open_plan
from compatctl.signals import Stopped, uninterrupted


@dataclass(frozen=True)
class RunRequest:
    subject: SubjectFlags
    selection: SelectionFlags
    build: BuildFlags
    out: Path | None = None
    plan: Path | None = None
    shard: Shard | None = None
    workers: int | None = None
    cluster: str | None = None
    resume: bool = False
    retry_inconclusive: bool = False


def run_matrix(request: RunRequest) -> Exit:
    if request.cluster is not None and request.workers:
        raise UsageError("--workers is for this machine. With --cluster, set `dask worker --nthreads N` instead.")
    earlier = _earlier_plan(request)
    with _prepared(request, earlier) as (prepared, builder), _executor(request, prepared.plan) as executor:
        plan, shard = prepared.plan, request.shard
        if shard:
            plan = as_shard(plan, shard.index, shard.count)
        was = earlier.shard if earlier else None
        is_other_shard = shard and (not was or (was.index, was.count) != (shard.index, shard.count))
        if earlier and (earlier.id != plan.id or is_other_shard):
            raise UsageError(
                f"{request.out} cannot be continued, because this has changed: "
                f"{', '.join(changes(earlier, plan)) or 'the shard'}. Undo that, or start a run with another --out."
            )
        folder = RunFolder(request.out or default_folder())
        with folder.claimed():
            if earlier is None:
                folder.create(plan, prepared.subject.folder)
            # The trials read the folder's own copy, which outlasts this command.
            prepared = replace(prepared, plan=earlier or plan, subject=replace(prepared.subject, folder=folder.subject))
            return _run(request, prepared, builder, executor, folder)


def _earlier_plan(request: RunRequest) -> Plan | None:
    continues = request.resume or request.retry_inconclusive
    if request.out is None:
        if continues:
            raise UsageError("--resume and --retry-inconclusive need --out, the folder of the run to continue.")
        return None
    folder = RunFolder(request.out)
    # With its flags given again, a run that was killed before it had a plan simply starts.
    can_start = request.resume and (request.selection.are_given or request.plan)
    if continues and (folder.plan_file.exists() or not can_start):
        if (plan := folder.read_plan()).measurement:
            raise UsageError(f"{request.out} holds a measurement, which cannot be continued. Measure again.")
        return plan
    folder.require_unused()
    return None


@contextmanager
def _prepared(request: RunRequest, earlier: Plan | None) -> Iterator[tuple[Prepared, Builder]]:
    is_local = request.cluster is None
    if request.plan is None:
        with planned(
            request.subject, request.selection, request.build, earlier=earlier, needs_browser=is_local
        ) as both:
            yield both
        return
    fixed = replace(request.subject, matrix=None, model=None)
    if request.selection.are_given or fixed != SubjectFlags():
        raise UsageError("--plan fixes the subject and the selection. Give those flags to `compatctl plan` instead.")
    source = RunFolder(request.plan)
    browsers = browser_versions(source.read_plan().selection) if is_local else {}
    builder = request.build.open(say)
    try:
        prepared = open_plan(source, request.subject.sources(), builder)
        yield replace(prepared, plan=prepared.plan.model_copy(update={"browsers": browsers, "shard": None})), builder
    finally:
        builder.stop()


@contextmanager
def _executor(request: RunRequest, plan: Plan) -> Iterator[Executor]:
    if request.cluster is None:
        of_axes = {overlay.browser for values in plan.selection.axes.values() for overlay in values.values()}
        with_other_browser = bool({plan.selection.browser, *of_axes} - {"chromium", None})
        yield LocalExecutor(request.workers or default_workers(plan.model is not None, with_other_browser))
        return
    from compatctl.run.cluster import open_cluster

    with open_cluster(request.cluster, say, plan) as executor:
        yield executor


def _run(request: RunRequest, prepared: Prepared, builder: Builder, executor: Executor, folder: RunFolder) -> Exit:
    plan, journal = prepared.plan, Journal(folder.journal_file)
    done: dict[str, GroupResult] | None = None
    cut_short: Exit | None = None
    try:
        run = Run(plan, journal, TerminalProgress(), retry_inconclusive=request.retry_inconclusive)
        done = run.results
        if run.remaining:
            trials = run.trials_left("matrix"), run.trials_left("boot", "sample")
            say(describe_work(plan, *trials, run.worker_seconds_left, executor.workers))
            apps = dict.fromkeys(group.row.app for group in run.remaining)
            run.execute(build_materials(prepared, apps, builder, say, say if request.build.verbose else None), executor)
    except Stopped as stopped:
        if done is None and journal.builds:
            # No trial is new, and judging the old ones again would outlast the promise to stop at once.
            say(f"Stopped while reading the records. To continue: {_resume_command(request, folder)}")
            return stopped.exit_code
        cut_short = stopped.exit_code
    except JournalFull as error:
        say(f"Stopped: {error}. Every finished trial is kept; free some space.")
        cut_short = Exit.INCONCLUSIVE
    except CutShort as error:
        say(f"Stopped: {error}. Every finished trial is kept.")
        cut_short = Exit.INCONCLUSIVE
    except UsageError:
        if not journal.builds:
            folder.discard()  # Nothing ran, and the same --out should work once the cause is mended.
        raise
    with uninterrupted():
        code = _report(judge_run(plan, journal, done), folder)
    if cut_short:
        say(f"The run is not finished. To continue: {_resume_command(request, folder)}")
    return cut_short if cut_short in (Exit.INTERRUPTED, Exit.TERMINATED) else code


def _report(summary: Summary, folder: RunFolder) -> Exit:
    try:
        write_reports(folder, summary)
    except OSError as error:
        say(f"The reports cannot be written ({error.strerror}). Free some space, then: compatctl report {folder.path}")
        return Exit.FAILED if summary.verdict == "fail" else Exit.INCONCLUSIVE
    return announce(summary, folder)


def _resume_command(request: RunRequest, folder: RunFolder) -> str:
    flags = {"--out": folder.path, "--plan": request.plan, "--cluster": request.cluster}
    words = [str(word) for flag in flags.items() if flag[1] for word in flag]
    return shlex.join(["compatctl", "run", "--resume", *words])
