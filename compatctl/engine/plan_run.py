"""Takes a plan to its reports: its real apps are recorded, its trials run, and their causes looked for."""

from dataclasses import replace

from compatctl.engine.against import other_definitions, what_it_showed
from compatctl.engine.backlog import Backlog
from compatctl.engine.session import Session
from compatctl.judge.results import GroupResult
from compatctl.masking.run import Masking
from compatctl.plan.plan import OtherVersion, Plan
from compatctl.plan.specs import builds_of, spec_of
from compatctl.records.summary import Summary
from compatctl.report.wording import counted
from compatctl.sites.target import near
from compatctl.store.folder import RunFolder
from compatctl.store.journal import Journal
from compatctl.values import worst


def run_plan(
    session: Session, plan: Plan, folder: RunFolder, *, traces_causes: bool = True
) -> tuple[Summary, BaseException | None]:
    """Runs what the claimed folder still lacks, and writes its reports. Also gives what cut it short."""
    journal, results = Journal(folder, plan), dict[str, GroupResult]()
    if plan.is_private:
        session.masking = Masking(folder.masking_key())
    # Stopping while the earlier trials are read must not have them read again for a report.
    earlier = Backlog(journal, results, session.progress, session.options)

    def work() -> None:
        if plan.targets:
            from compatctl.engine.real_apps import prepare_real_apps  # slow to import

            prepare_real_apps(session, folder, journal)
        if (given := session.options.against or plan.against_given) and not plan.against:
            journal.plan = journal.plan.model_copy(update={"against_given": near(str(given))})
            folder.write_plan(journal.plan)
            journal.plan = journal.plan.model_copy(update={"against": _run_other(session, journal.plan, str(given))})
            folder.write_plan(journal.plan)
        backlog = earlier if journal.plan == plan else Backlog(journal, results, session.progress, session.options)
        _run_trials(session, journal, backlog, traces_causes=traces_causes and session.options.traces_causes)

    def report() -> Summary:
        summary = session.reports.judge(journal, results)
        try:
            session.reports.write(folder, summary)
        except OSError as error:
            session.say(f"No reports were written ({error.strerror}). Make room, then: compatctl report {folder.path}")
            return summary.model_copy(update={"verdict": worst([summary.verdict, "inconclusive"]), "folder": None})
        return summary

    return session.record_into(folder, journal, work, report)


def _run_trials(session: Session, journal: Journal, backlog: Backlog, *, traces_causes: bool) -> None:
    plan = journal.plan
    if backlog.groups:
        session.say(backlog.describe(session.machines.size))
        session.build(builds_of(plan, (trial for group in backlog.groups for trial in group.trials)), journal)
        with backlog.running(session.job.materials, session.masking, session.control_stores, session.machines.size):
            session.run_tasks(map(backlog.task, backlog.groups), backlog.keep)
    if traces_causes and (pairs := backlog.untraced()):
        session.say(f"Looking for the causes of {counted(sum(len(names) for *_, names in pairs), 'difference')}.")
        session.require_builds(spec_of(plan, trial) for group, *_ in pairs for trial in group.trials)
        session.run_tasks(backlog.tracing(*each) for each in pairs)


def _run_other(session: Session, plan: Plan, given: str) -> OtherVersion:
    """The version that --against names, on the same recordings."""
    options = session.options.but(against=None, fail_fast=False, fail_on=None)
    definitions, selection = other_definitions(session, plan, given)
    session.stop_workers()
    with session.beside_it(options) as (own, scratch):
        folder, its_plan = RunFolder(scratch), own.plan(definitions, selection)
        real = {name: app for name, app in plan.apps.items() if app.target}
        changes = {"recorded": plan.recorded, "scenarios": its_plan.scenarios | plan.scenarios}
        its_plan = its_plan.model_copy(update=changes | {"apps": its_plan.apps | real})
        own.prepared = replace(own.prepared, plan=its_plan, sites=session.prepared.sites)
        own.masking, own.control_stores = session.masking, session.control_stores
        with folder.claimed():
            folder.create(its_plan, own.prepared.subject.folder)
            journal, results = Journal(folder, its_plan), dict[str, GroupResult]()
            _run_trials(own, journal, Backlog(journal, results, own.progress, options), traces_causes=False)
            return what_it_showed(journal, results, plan.selection.modes)
