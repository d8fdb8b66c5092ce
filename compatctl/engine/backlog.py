"""What a plan's journal still lacks, as tasks."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from compatctl.builders.materials import Materials
from compatctl.engine.attempting import attempts
from compatctl.engine.options import Options
from compatctl.engine.progress import Progress
from compatctl.engine.reuse import Reuse
from compatctl.engine.scheduler import Task
from compatctl.engine.tracing import pairs_to_trace, tracing
from compatctl.errors import CutShort
from compatctl.judge.pooling import noise_to_tell
from compatctl.judge.results import GroupResult, group_result
from compatctl.plan.plan import FIRST_RULES, Plan
from compatctl.plan.shards import planned_groups
from compatctl.plan.specs import spec_of
from compatctl.plan.trials import Group, Trial
from compatctl.records.trial import RetryRecord, TrialRecord
from compatctl.report.wording import counted, duration, subject_name
from compatctl.store.history import History
from compatctl.store.journal import Journal

START_UP_S = 3


class Backlog:
    def __init__(self, plan: Plan, journal: Journal, progress: Progress, options: Options) -> None:
        self._plan, self._journal, self._progress, self._options = plan, journal, progress, options
        self._history = History(plan)
        self._reuse: Reuse | None = None
        self._spent_s: dict[str, float] = defaultdict(float)
        self.results: dict[str, GroupResult] = {}
        """Of the groups that are done."""
        self.groups: list[Group] = []
        """Those that failed last time come first."""
        self.trials_left: dict[str, int] = {}
        """By group, re-runs apart."""
        for group in planned_groups(plan):
            if not journal.has(group.id):
                self.groups.append(group)
                self.trials_left[group.id] = len(group.trials)
                continue
            judge = journal.judge(group)
            if options.retry_inconclusive and not judge.next_trials()[1] and _is_undecided(group_result(group, judge)):
                judge.add(retry := RetryRecord(group=group.id, after_attempt=judge.last_attempt))
                journal.append(retry)
            if specs := judge.next_trials()[1]:
                self.groups.append(group)
                self.trials_left[group.id] = len(specs if judge.next_trials()[0] > 0 else group.trials)
            else:
                self.results[group.id] = group_result(group, judge)
        self.groups.sort(key=lambda group: group.id not in self._history.failed)

    def describe(self, workers: int) -> str:
        return describe_work(self._plan, self.groups, workers, self.trials_left, self._history)

    @contextmanager
    def running(self, materials: Materials, workers: int) -> Iterator[None]:
        """Shows the progress, and leaves for later runs what they can use."""
        plan, options, started = self._plan, self._options, time.monotonic()
        seconds = zip(self.groups, self._history.expected_seconds(self.groups), strict=True)
        self._trial_s = {group.id: whole / len(group.trials) / workers for group, whole in seconds}
        # A cluster's browsers are not this machine's, and a checked app's recording is new each time.
        if options.keeps_controls and plan.rules > FIRST_RULES and not (plan.target or options.cluster):
            say, is_fresh = self._progress.say, options.fresh_controls
            self._reuse = Reuse(plan, self.groups, materials, self.keep, say, only_stores=is_fresh)
        whole = [group for group in self.groups if self.trials_left[group.id] == len(group.trials)]
        expected_s = sum(self._trial_s[group] * left for group, left in self.trials_left.items())
        try:
            with self._progress.running(sum(self.trials_left.values()), expected_s):
                yield
        finally:
            if self._reuse:
                self._reuse.store.trim()
            if not options.cluster:
                self._note_history(whole, (time.monotonic() - started) * min(workers, len(self.groups)))

    def _note_history(self, groups: Sequence[Group], worker_seconds: float) -> None:
        """Trials overlap on the real clock, so the workers' time is shared out by the trials' own."""
        scale = worker_seconds / (sum(self._spent_s.values()) or 1)
        done = {group: scale * self._spent_s[group.id] for group in groups if group.id in self.results}
        failed = [g for g, result in self.results.items() if any(p.resolution.verdict == "fail" for p in result.pairs)]
        self._history.note(done, failed)

    def task(self, group: Group) -> Task[None]:
        judge = self._journal.judge(group)
        if self._reuse:
            judge = yield from self._reuse.first_attempt(judge, group)
        yield from attempts(judge, group.id)
        result = self.results[group.id] = group_result(group, judge)
        verdicts = Counter(pair.resolution.verdict for pair in result.pairs)
        self._progress.advance(0, 0, verdicts["fail"], verdicts["inconclusive"])
        if verdicts["fail"] and self._options.fail_fast:
            raise CutShort(f"{group.id} failed, and --fail-fast was given")

    def second_looks(self) -> list[Group]:
        """Failed groups that must be judged again, now that their row's other seeds have run."""
        told = noise_to_tell(self.results.values()) if self._plan.rules > FIRST_RULES else {}
        for group, noises in told.items():
            last_attempt = self._journal.judge(group).last_attempt
            self._journal.append(RetryRecord(group=group.id, after_attempt=last_attempt, noise=noises))
            del self.results[group.id]
        return list(told)

    def untraced(self) -> list[tuple[Group, Trial, set[str]]]:
        results = (self.results[group.id] for group in planned_groups(self._plan) if group.id in self.results)
        return list(pairs_to_trace(results)) if self._plan.rules > FIRST_RULES else []

    def tracing(self, group: Group, trial: Trial, names: set[str]) -> Task[None]:
        search, spec = tracing(self._journal.judge(group), group, trial, names), spec_of(self._plan, trial)
        record = yield from self._reuse.causes(spec, names, search) if self._reuse else search
        self._journal.append(record.model_copy(update={"group": group.id}))
        self.results[group.id].traced |= record.members
        self.results[group.id].source_lines |= record.lines

    def keep(self, record: TrialRecord) -> None:
        self._journal.append(record)
        self._spent_s[record.group] += record.seconds
        if record.attempt > 0 and self.trials_left.get(record.group):
            self.trials_left[record.group] -= 1
            self._progress.advance(1, self._trial_s[record.group])


def describe_work(plan: Plan, groups: Sequence[Group], workers: int, left: Mapping[str, int], history: History) -> str:
    """`left` has each group's number of trials."""
    name, caveat = subject_name(plan.subject_info), plan.subject_info.caveat
    if plan.target:
        return f"{name}: {counted(sum(left.values()), 'trial')}. {caveat}".rstrip()
    selection, of_matrix = plan.selection, sum(left[group.id] for group in groups if group.kind == "matrix")
    expected = zip(groups, history.expected_seconds(groups), strict=True)
    seconds = sum(whole * left[group.id] / len(group.trials) for group, whole in expected) / workers + START_UP_S
    shard = f"shard {plan.shard.index}/{plan.shard.count}, " if plan.shard else ""
    return (
        f"{name}: {shard}{counted(of_matrix, 'trial')}, plus {sum(left.values()) - of_matrix} for boot and clock "
        f"checks, in {selection.browser} on the {selection.clock} clock. About {duration(seconds)} with "
        f"{counted(workers, 'worker')}, once the apps are built. {caveat}"
    ).rstrip()


def _is_undecided(result: GroupResult) -> bool:
    return any(pair.resolution.verdict == "inconclusive" and not pair.resolution.is_settled for pair in result.pairs)
