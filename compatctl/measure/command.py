"""What `compatctl measure` does, step by step."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from compatctl.engine.planning import load_definitions
from compatctl.engine.running import Choose
from compatctl.engine.session import Session
from compatctl.engine.turns import Task
from compatctl.errors import UsageError
from compatctl.judge.attempts import ATTEMPTS
from compatctl.measure.cost.judge import COST
from compatctl.measure.cost.metrics import check_budgets
from compatctl.measure.measurement import Batch, Measured, Measurement
from compatctl.measure.reporting import write_measurement
from compatctl.measure.selecting import select_pages, with_flows
from compatctl.plan.spec import Order
from compatctl.plan.specs import builds_of
from compatctl.plan.target import CHECK_PRESET
from compatctl.records.trial import TrialRecord
from compatctl.report.wording import counted
from compatctl.store.folder import RunFolder, default_folder
from compatctl.store.journal import Journal
from compatctl.store.report_inputs import read_inputs, written_beside

SECONDS_PER_TRIAL = 1.0


def measure(
    session: Session, measurement: Measurement, into: Path | None, checking: Choose | None = None
) -> tuple[RunFolder, Measured, BaseException | None]:
    """Also gives what cut it short. `into` is a run whose reports are to have the sections too.

    `checking` gives the one app of a command with a TARGET.
    """
    options, out = session.options, session.options.out
    if out:
        if RunFolder(out).plan_file.exists():
            raise UsageError(f"{out} already holds a run. Choose another --out; --into adds to a run's report.")
        RunFolder(out).require_unused()
    if into and not into.is_dir():
        raise UsageError(f"--into {into}: not a folder. Give the folder that `compatctl run` wrote.")
    release = session.reports.load(into) if into else None
    definitions = checking(options.sources, None)[0] if checking else load_definitions(options.sources)
    options = options.but(preset=CHECK_PRESET) if checking else options
    if is_cost := measurement is COST:
        check_budgets(definitions.definition)
    selection = select_pages(options, definitions, only_one_app=is_cost and not options.apps)
    selection = with_flows(selection, definitions) if is_cost else selection
    plan = session.plan(definitions, selection).model_copy(update={"measurement": measurement.name})
    if release and release.subject.hash != plan.subject_info.hash:
        raise UsageError(f"--into {into}: that run tested another subject. Give the subject's flags that it had.")
    folder = RunFolder(out or default_folder("measure"))
    with folder.claimed():
        folder.create(plan, session.prepared.subject.folder)
        journal = Journal(folder, plan)
        work, report = (
            partial(_run, session, measurement, folder, journal),
            partial(write_measurement, measurement, folder, folder),
        )
        measured, cut_short = session.record_into(folder, journal, work, report)
    if into and release and not cut_short:
        run = RunFolder(into)
        with run.claimed(), written_beside(run, read_inputs(run, run, release, None, None, [folder.path])):
            session.reports.write(run, release)
        session.say(f"Added to {into / 'RESULTS.md'} and {into / 'report.html'}")
    return folder, measured, cut_short


def _run(session: Session, measurement: Measurement, folder: RunFolder, journal: Journal) -> None:
    if journal.plan.targets:
        from compatctl.engine.real_apps import prepare_real_apps  # slow to import

        prepare_real_apps(session, folder, journal)
    plan = journal.plan

    def task(batches: Sequence[Batch]) -> Task[None]:
        for batch in batches:
            records: dict[str, list[TrialRecord]] = defaultdict(list)
            for attempt in range(1, ATTEMPTS + 1):
                order = partial(Order, group=batch[0].id, attempt=attempt, fresh=measurement.runs_alone or attempt > 1)
                for record in (yield [order(spec=measurement.spec(plan, trial)) for trial in batch]):
                    records[record.id].append(record)
                if measurement.is_settled(plan, batch, records):
                    break
            session.progress.advance(len(batch), len(batch) * SECONDS_PER_TRIAL)

    batches = measurement.batches(plan)
    if trials := [trial for batch in batches for trial in batch]:
        session.say(f"{plan.subject_info.name}: {counted(len(trials), 'trial')} on the {plan.selection.clock} clock.")
        session.build(builds_of(plan, trials), journal)
        with session.progress.running(len(trials), len(trials) * SECONDS_PER_TRIAL):
            tasks = [task(batches)] if measurement.runs_alone else (task([batch]) for batch in batches)
            session.run_tasks(tasks, journal.append)
