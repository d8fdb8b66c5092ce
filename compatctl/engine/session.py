"""The engine: every command plans, builds and runs its trials through one session."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Self, TypeVar

from compatctl.builders.builder import Builder
from compatctl.builders.choose import open_builder
from compatctl.builders.materials import Materials
from compatctl.engine.attempting import attempts
from compatctl.engine.backlog import Backlog
from compatctl.engine.building import build_materials
from compatctl.engine.local import ThisMachine, default_workers
from compatctl.engine.messages import Job
from compatctl.engine.options import Options
from compatctl.engine.planning import Definitions, Prepared, browser_versions, make_plan
from compatctl.engine.progress import Progress
from compatctl.engine.scheduler import Machines, Scheduler, Task
from compatctl.engine.session_folder import session_folder
from compatctl.engine.stored_plan import open_plan
from compatctl.errors import CutShort, Stopped, UsageError
from compatctl.judge.attempts import Resolution
from compatctl.judge.group import GroupJudge
from compatctl.plan.plan import Plan, Selection
from compatctl.plan.spec import BuildSpec, Comparison, Order, TrialSpec
from compatctl.plan.specs import builds_of, spec_of
from compatctl.records.plan import Sources
from compatctl.records.summary import Summary
from compatctl.records.trial import TrialRecord
from compatctl.report.wording import counted
from compatctl.store.extension import Extension
from compatctl.store.folder import RunFolder
from compatctl.store.journal import Journal
from compatctl.store.reports import Reports
from compatctl.values import worst

Result = TypeVar("Result")


class Session:
    """Use it in a `with` block, which ends all that it started. It holds one plan at a time."""

    prepared: Prepared

    def __init__(self, options: Options, extension: Extension, progress: Progress) -> None:
        self.options, self.reports, self.progress, self.say = options, Reports(extension), progress, progress.say
        self.job = Job(materials=Materials())
        self._resources = ExitStack()
        self._scheduler: Scheduler | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._resources:
            self.stop_workers()

    @cached_property
    def builder(self) -> Builder:
        builder = open_builder(self.options.builder, self.options.image, self.say)
        self._resources.callback(builder.stop)
        return builder

    @cached_property
    def machines(self) -> Machines:
        if self.options.cluster is None:
            plan = self.prepared.plan
            # A live backend has one state, and a suite's projects share files such as a signed-in user's.
            takes_turns = plan.target and (plan.target.is_live or plan.target.suite)
            return ThisMachine(1 if takes_turns else self.options.workers or default_workers(plan), self.scratch)
        from compatctl.engine.cluster import open_cluster

        return self._resources.enter_context(
            open_cluster(self.options.cluster, self.say, self.prepared.plan, self.scratch)
        )

    @contextmanager
    def beside_it(self, options: Options) -> Iterator[tuple["Session", Path]]:
        """Another session, for a run that is not kept, and a folder for that run."""
        with Session(options, self.reports.extension, self.progress) as other:
            yield other, other.scratch / "run"

    def plan(self, definitions: Definitions, selection: Selection, *, needs_browser: bool = True) -> Plan:
        """Resolves the apps and packs the subject."""
        browsers = browser_versions(selection, self.say) if needs_browser and self.options.cluster is None else {}
        builder, snapshot = self.builder, self.scratch / "subject"
        self.prepared = make_plan(definitions, selection, snapshot, builder, self.reports.extension)
        return self.prepared.plan.model_copy(update={"browsers": browsers})

    def reopen(self, folder: RunFolder, sources: Sources) -> Plan:
        selection = folder.read_plan().selection
        browsers = browser_versions(selection, self.say) if self.options.cluster is None else {}
        self.prepared = open_plan(folder, sources, self.builder, self.reports.extension, self.options.reset)
        return self.prepared.plan.model_copy(update={"browsers": browsers})

    def build(self, builds: Iterable[BuildSpec], journal: Journal | None = None) -> Materials:
        """Trials then run on these builds. With a journal, it also records them."""
        materials = build_materials(self.prepared, builds, self.builder, self.say, verbose=self.options.verbose)
        self.job = self.job.model_copy(update={"materials": materials})
        for build in materials.builds:
            if (
                journal
                and build.record.model_copy(update={"plan": journal.plan.id})
                not in journal.builds[-len(materials.builds) :]
            ):
                journal.append(build.record)
        return materials

    def run_tasks(
        self, tasks: Iterable[Task[Result]], on_record: Callable[[TrialRecord], None] = lambda _: None
    ) -> list[Result]:
        """Their results in their order, but for one that was given up. Their builds must have been made."""
        results: dict[int, Result] = {}

        def kept(index: int, task: Task[Result]) -> Task[None]:
            results[index] = yield from task

        if self._scheduler is None or self._scheduler.job != self.job:
            self.stop_workers()
            self._scheduler = Scheduler(self.job, self.machines, self.say)
        self._scheduler.run((kept(*numbered) for numbered in enumerate(tasks)), on_record)
        return [results[index] for index in sorted(results)]

    def run(self, spec: TrialSpec) -> TrialRecord:
        def once() -> Task[TrialRecord]:
            return (yield [Order(spec=spec)])[0]

        self._require_builds([spec])
        return self._finish(once())

    def compare(
        self, *comparisons: Comparison, enough: Callable[[GroupJudge], bool] = lambda _: False
    ) -> list[Resolution]:
        """Makes attempts as a run does, but each one fresh and photographed, until they are settled or `enough`."""
        self._require_builds(spec for comparison in comparisons for spec in comparison.specs)
        imported = next(filter(None, (build.record.server_import for build in self.job.materials.builds)), None)
        judge = GroupJudge(comparisons, (), imported)
        self._finish(attempts(judge, "", closely=True, enough=enough))
        return [judge.resolution(comparison) for comparison in comparisons]

    def run_plan(
        self, plan: Plan, folder: RunFolder, *, traces_causes: bool = True
    ) -> tuple[Summary, BaseException | None]:
        """Runs what the claimed folder still lacks, and writes its reports. Also gives what cut it short."""
        journal = Journal(folder, plan)
        backlog = Backlog(plan, journal, self.progress, self.options)

        def work() -> None:
            if backlog.groups:
                self.say(backlog.describe(self.machines.size))
                self.build(builds_of(plan, (trial for group in backlog.groups for trial in group.trials)), journal)
                with backlog.running(self.job.materials, self.machines.size):
                    self.run_tasks(map(backlog.task, backlog.groups), backlog.keep)
            if groups := backlog.second_looks():
                self._require_builds(spec_of(plan, trial) for group in groups for trial in group.trials)
                self.run_tasks(map(backlog.task, groups), backlog.keep)
            if traces_causes and self.options.traces_causes and (pairs := backlog.untraced()):
                self.say(f"Looking for the causes of {counted(sum(len(names) for *_, names in pairs), 'difference')}.")
                self._require_builds(spec_of(plan, trial) for group, *_ in pairs for trial in group.trials)
                self.run_tasks(backlog.tracing(*each) for each in pairs)

        def report() -> Summary:
            summary = self.reports.judge(journal, backlog.results)
            try:
                self.reports.write(folder, summary)
            except OSError as error:
                self.say(f"No reports were written ({error.strerror}). Make room, then: compatctl report {folder.path}")
                return summary.model_copy(update={"verdict": worst([summary.verdict, "inconclusive"]), "folder": None})
            return summary

        return self.record_into(folder, journal, work, report)

    def record_into(
        self, folder: RunFolder, journal: Journal, work: Callable[[], object], report: Callable[[], Result]
    ) -> tuple[Result, BaseException | None]:
        """Reports on whatever the work recorded, however it ended. Also gives what cut it short."""
        try:
            work()
            return report(), None
        except (Stopped, KeyboardInterrupt, CutShort) as cause:
            journal.catch_up()
            if isinstance(cause, CutShort):
                self.say(f"Stopped: {cause}. Every finished trial is kept.")
            return report(), cause
        except UsageError:
            if not journal.builds:
                folder.discard()  # Nothing ran, and the same --out should work once the cause is mended.
            raise

    @cached_property
    def scratch(self) -> Path:
        return self._resources.enter_context(session_folder())

    def _require_builds(self, specs: Iterable[TrialSpec]) -> None:
        made, needed = [build.spec for build in self.job.materials.builds], [spec.build for spec in specs]
        if not set(needed) <= set(made):
            self.build(needed)

    def _finish(self, task: Task[Result]) -> Result:
        for result in self.run_tasks([task]):
            return result
        raise CutShort("a trial's worker kept ending; is memory short?")

    def stop_workers(self) -> None:
        if self._scheduler:
            self._scheduler.stop()
