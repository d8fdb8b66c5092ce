"""The engine: every command plans, builds and runs its trials through one session."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Self, TypeVar

from compatctl.builders.builder import Builder
from compatctl.builders.choose import open_builder
from compatctl.builders.materials import Materials
from compatctl.engine.attempting import attempts
from compatctl.engine.building import build_materials
from compatctl.engine.local import ThisMachine, default_workers
from compatctl.engine.messages import Job
from compatctl.engine.options import Options
from compatctl.engine.planning import Definitions, Prepared, browser_versions, make_plan
from compatctl.engine.progress import Progress
from compatctl.engine.scheduler import Machines, Scheduler
from compatctl.engine.session_folder import session_folder
from compatctl.engine.stored_plan import open_plan
from compatctl.engine.turns import Task
from compatctl.errors import CutShort, Stopped, UsageError
from compatctl.judge.attempts import Resolution
from compatctl.judge.group import GroupJudge
from compatctl.masking.masker import new_key
from compatctl.masking.run import Masking
from compatctl.plan.plan import Plan, Selection
from compatctl.plan.spec import BuildSpec, Comparison, Order, TrialSpec
from compatctl.records.plan import Sources
from compatctl.records.trial import TrialRecord
from compatctl.store.controls import ControlStore
from compatctl.store.extension import Extension
from compatctl.store.folder import RunFolder
from compatctl.store.journal import Journal
from compatctl.store.reports import Reports

Result = TypeVar("Result")


class Session:
    """Use it in a `with` block, which ends all that it started. It holds one plan at a time."""

    prepared: Prepared

    def __init__(self, options: Options, extension: Extension, progress: Progress) -> None:
        self.options, self.reports, self.progress, self.say = options, Reports(extension), progress, progress.say
        self.job = Job(materials=Materials())
        self.masking = Masking(new_key())
        self.started, self.time_limit_s = time.monotonic(), options.time_limit or math.inf
        self.control_stores: dict[str, ControlStore] = {}
        """Of the real apps whose recording is kept."""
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

    @property
    def seconds_left(self) -> float:
        return self.started + self.time_limit_s - time.monotonic()

    @property
    def _takes_turns(self) -> bool:
        """A live backend has one state, and a suite's projects share files such as a signed-in user's."""
        return any(target.is_live or target.suite for target in self.prepared.plan.targets.values())

    @cached_property
    def this_machine(self) -> Machines:
        size = 1 if self._takes_turns else self.options.workers or default_workers(self.prepared.plan)
        return ThisMachine(size, self.scratch)

    def keep_until_the_end(self, resource: AbstractContextManager[Result]) -> Result:
        return self._resources.enter_context(resource)

    @cached_property
    def machines(self) -> Machines:
        if self.options.cluster is None:
            return self.this_machine
        if self._takes_turns:
            raise UsageError("A live backend or a suite runs on this machine alone. Leave out --cluster.")
        from compatctl.engine.cluster import open_cluster

        return self._resources.enter_context(
            open_cluster(self.options.cluster, self.say, self.prepared.plan, self.scratch)
        )

    @contextmanager
    def beside_it(self, options: Options) -> Iterator[tuple["Session", Path]]:
        """Another session, for a run that is not kept, and a folder for that run."""
        with Session(options, self.reports.extension, self.progress) as other:
            other.started, other.time_limit_s = self.started, self.time_limit_s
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
        self.prepared = open_plan(folder, sources, self.builder, self.reports.extension)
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
        self,
        tasks: Iterable[Task[Result]],
        on_record: Callable[[TrialRecord], None] = lambda _: None,
        *,
        here: bool = False,
    ) -> list[Result]:
        """Their results in their order, but for one that was given up. Their builds must have been made."""
        results: dict[int, Result] = {}

        def kept(index: int, task: Task[Result]) -> Task[None]:
            results[index] = yield from task

        machines = self.this_machine if here else self.machines
        if self._scheduler is None or self._scheduler.job != self.job or self._scheduler.machines is not machines:
            self.stop_workers()
            self._scheduler = Scheduler(self.job, machines, self.say, self.started + self.time_limit_s)
        self._scheduler.run((kept(*numbered) for numbered in enumerate(tasks)), self.masking, on_record)
        return [results[index] for index in sorted(results)]

    def run(self, spec: TrialSpec) -> TrialRecord:
        def once() -> Task[TrialRecord]:
            return (yield [Order(spec=spec)])[0]

        self.require_builds([spec])
        return self._finish(once())

    def compare(
        self, *comparisons: Comparison, enough: Callable[[GroupJudge], bool] = lambda _: False
    ) -> list[Resolution]:
        """Makes attempts as a run does, but each one fresh and photographed, until they are settled or `enough`."""
        self.require_builds(spec for comparison in comparisons for spec in comparison.specs)
        imported = next(filter(None, (build.record.server_import for build in self.job.materials.builds)), None)
        judge = GroupJudge(comparisons, (), imported)
        self._finish(attempts(judge, "", closely=True, enough=enough))
        return [judge.resolution(comparison) for comparison in comparisons]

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
            if not journal.has_trials:
                folder.discard()  # Nothing ran, and the same --out should work once the cause is mended.
            raise

    @cached_property
    def scratch(self) -> Path:
        return self._resources.enter_context(session_folder())

    def require_builds(self, specs: Iterable[TrialSpec]) -> None:
        made, needed = [build.spec for build in self.job.materials.builds], [spec.build for spec in specs]
        if not set(needed) <= set(made) or self.job.materials.sites != self.prepared.sites:
            self.build(needed)

    def _finish(self, task: Task[Result]) -> Result:
        for result in self.run_tasks([task]):
            return result
        raise CutShort("a trial's worker kept ending; is memory short?")

    def stop_workers(self) -> None:
        if self._scheduler:
            self._scheduler.stop()
