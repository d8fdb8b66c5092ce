"""From a run's options to its plan and its folder: new, planned elsewhere, or continued."""

import shlex
from collections.abc import Callable
from pathlib import Path

from compatctl.engine.against import other_definitions
from compatctl.engine.backlog import describe_work
from compatctl.engine.options import Options
from compatctl.engine.plan_run import run_plan
from compatctl.engine.planning import Definitions, load_definitions, with_suites
from compatctl.engine.session import Session
from compatctl.engine.stored_plan import require_planned_subject, with_secrets
from compatctl.errors import UsageError
from compatctl.plan.listing import list_trials
from compatctl.plan.plan import Plan, Selection, changes
from compatctl.plan.shards import as_shard
from compatctl.plan.specs import builds_of
from compatctl.plan.trials import all_groups
from compatctl.records.plan import Sources
from compatctl.records.summary import Summary
from compatctl.report.wording import counted
from compatctl.store.folder import RunFolder, default_folder
from compatctl.store.history import History
from compatctl.values import Impact, Verdict

Choose = Callable[[Sources, Impact | None], tuple[Definitions, Selection]]


def _chosen_by_options(options: Options, sources: Sources, fail_on: Impact | None) -> tuple[Definitions, Selection]:
    definitions = with_suites(load_definitions(sources, fail_on), options.apps)
    return definitions, options.select(definitions.catalog, definitions.definition)


def plan_from_options(session: Session, *, needs_browser: bool = True) -> Plan:
    options = session.options
    return session.plan(*_chosen_by_options(options, options.sources, options.fail_on), needs_browser=needs_browser)


def run_matrix(session: Session, checking: Choose | None = None) -> tuple[Summary, BaseException | None]:
    """Also gives what cut the run short. `checking` gives the one app of `compatctl check`."""
    options, wanted = session.options, session.options.slice
    if options.cluster is not None and options.workers:
        raise UsageError("--workers is for this machine. With --cluster, set `dask worker --nthreads N` instead.")
    if options.against and (options.plan or wanted):
        raise UsageError(
            "--against needs a whole run. Leave out --plan and --shard, or use `compatctl diff` on two runs."
        )
    fixed = (options.selects, options.subject, options.package, options.known, options.beside, options.fail_on)
    if options.plan and any(fixed):
        raise UsageError("--plan fixes the subject and the selection. Give those flags to `compatctl plan` instead.")
    if plan := _earlier_plan(options, is_check=checking is not None):
        _take_up(session, plan, checking)
        plan = with_secrets(RunFolder(options.out or Path()), plan, session.prepared.catalog)
    else:
        if options.plan:
            plan = session.reopen(RunFolder(options.plan), options.sources)
        else:
            plan = session.plan(*checking(options.sources, options.fail_on)) if checking else plan_from_options(session)
        plan = as_shard(plan, *wanted) if wanted else plan.model_copy(update={"shard": None})
    # What cannot work is refused before a folder is made.
    _ = session.machines
    if options.against:
        other_definitions(session, plan, str(options.against))
    folder = RunFolder(options.out or default_folder("check" if checking else "run"))
    with folder.claimed():
        if not (options.resume or options.retry_inconclusive) or not folder.plan_file.exists():
            folder.create(plan, session.prepared.subject.folder)
        return run_plan(session, plan, folder)


def resume_command(options: Options, folder: Path | None = None) -> str:
    flags = {"--out": folder or options.out, "--plan": options.plan, "--cluster": options.cluster}
    return shlex.join(
        ["compatctl", "run", "--resume", *(str(word) for flag in flags.items() if flag[1] for word in flag)]
    )


def _earlier_plan(options: Options, *, is_check: bool) -> Plan | None:
    continues = options.resume or options.retry_inconclusive
    if options.out is None:
        if continues:
            raise UsageError("--resume and --retry-inconclusive need --out, the folder of the run to continue.")
        return None
    folder = RunFolder(options.out)
    # With its flags given again, a run that was killed before it had a plan simply starts.
    if continues and (
        folder.plan_file.exists() or not (options.resume and (options.selects or options.plan or is_check))
    ):
        if (plan := folder.read_plan()).measurement:
            raise UsageError(f"{options.out} holds a measurement, which cannot be continued. Measure again.")
        folder.require_todays_judge(plan, "continued")
        if plan.checked and not is_check:
            raise UsageError(f"{options.out} holds a check. Give its `compatctl check` command again, with --resume.")
        return plan
    folder.require_unused()
    return None


def _take_up(session: Session, earlier: Plan, checking: Choose | None) -> None:
    options = session.options
    folder, sources = RunFolder(options.out or Path()), options.sources.over(earlier.sources)
    require_planned_subject(folder, earlier)
    if options.plan:
        changed = list(changes(earlier, session.reopen(RunFolder(options.plan), options.sources)))
    elif checking:
        changed = list(changes(earlier, session.plan(*checking(sources, options.fail_on or earlier.fail_on))))
    else:
        definitions = with_suites(load_definitions(sources, options.fail_on or earlier.fail_on), earlier.apps)
        selection = (
            options.select(definitions.catalog, definitions.definition) if options.selects else earlier.selection
        )
        changed = list(changes(earlier, session.plan(definitions, selection)))
    if options.slice not in (None, earlier.shard and (earlier.shard.index, earlier.shard.count)):
        changed.append("the shard")
    if changed:
        raise UsageError(
            f"{options.out} cannot be continued, because this has changed: {', '.join(changed)}. "
            "Undo that, or start a run with another --out."
        )


def write_plan(session: Session) -> str:
    """Returns what it holds."""
    if out := session.options.out:
        RunFolder(out).require_unused()
    plan, folder = plan_from_options(session, needs_browser=False), RunFolder(out or default_folder("plan"))
    with folder.claimed():
        folder.create(plan, session.prepared.subject.folder)
    groups = all_groups(plan)
    trials = {group.id: len(group.trials) for group in groups}
    work = describe_work(plan, groups, session.machines.size, trials, History(plan))
    lines = f"Subject hash: {plan.subject_info.hash}", f"To run it: compatctl run --plan {folder.path}"
    return "\n".join([list_trials(groups), work, *lines])


def build_apps(session: Session) -> tuple[Verdict, str]:
    """It is the subject's failure where only the build with it fails."""
    plan = plan_from_options(session, needs_browser=False)
    builds = session.build(builds_of(plan, (trial for group in all_groups(plan) for trial in group.trials))).builds
    failed = [built.record for built in builds if built.record.failure]
    broken_controls = {record.app for record in failed if not record.with_subject}
    is_the_subjects = any(record.failure == "build" and record.app not in broken_controls for record in failed)
    ready = counted(len(builds) - len(failed), "build")
    text = f"{ready} ready, {len(failed)} failed ({session.builder.info.name} builder)."
    return "fail" if is_the_subjects else "inconclusive" if failed else "pass", text
