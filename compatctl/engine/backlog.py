"""What a plan's journal still lacks, as tasks."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

from compatctl.builders.materials import Materials
from compatctl.engine.attempting import attempts
from compatctl.engine.options import Options
from compatctl.engine.progress import Progress
from compatctl.engine.reuse import Reuse
from compatctl.engine.tracing import Tracing, pairs_to_trace
from compatctl.engine.turns import Task
from compatctl.errors import CutShort
from compatctl.judge.group import GroupJudge
from compatctl.judge.results import GroupResult, group_result
from compatctl.masking.run import Masking
from compatctl.plan.plan import Plan
from compatctl.plan.shards import planned_groups
from compatctl.plan.specs import doubt_about, spec_of
from compatctl.plan.trials import Group, Trial
from compatctl.records.trial import ConfirmedRecord, RetryRecord, TrialRecord
from compatctl.report.wording import counted, duration, subject_name
from compatctl.store.controls import ControlStore
from compatctl.store.history import History
from compatctl.store.journal import Journal

START_UP_S = 3


class Backlog:
    def __init__(self, journal: Journal, results: dict[str, GroupResult], progress: Progress, options: Options) -> None:
        """It fills `results` for the groups that are done."""
        self._plan = plan = journal.plan
        self._journal, self.results, self._progress, self._options = journal, results, progress, options
        self._history = History(plan)
        self._reuse: Reuse | None = None
        self._confirmed: set[tuple[str, str]] = set()
        self._spent_s: dict[str, float] = defaultdict(float)
        self.groups: list[Group] = []
        """Those that failed last time come first, and then those that leave room for others beside them."""
        self.trials_left: dict[str, int] = {}
        """By group, re-runs apart."""
        for group in planned_groups(plan):
            if not (journal.has(group.id) or doubt_about(plan, group).startswith("not measured")):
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
        self.groups.sort(key=lambda group: (group.id not in self._history.failed, not _waits_long(plan, group)))

    def describe(self, workers: int) -> str:
        return describe_work(self._plan, self.groups, workers, self.trials_left, self._history)

    @contextmanager
    def running(
        self, materials: Materials, masking: Masking, stores: Mapping[str, ControlStore], workers: int
    ) -> Iterator[None]:
        """Shows the progress, and leaves for later runs what they can use."""
        plan, options, started = self._plan, self._options, time.monotonic()
        seconds = zip(self.groups, self._history.expected_seconds(self.groups), strict=True)
        self._trial_s = {group.id: whole / len(group.trials) / workers for group, whole in seconds}
        if options.keeps_controls and not options.cluster:  # A cluster's browsers are not this machine's.
            say, is_fresh = self._progress.say, options.fresh_controls
            self._reuse = Reuse(plan, self.groups, materials, masking, stores, self.keep, say, only_stores=is_fresh)
        whole = [group for group in self.groups if self.trials_left[group.id] == len(group.trials)]
        expected_s = sum(self._trial_s[group] * left for group, left in self.trials_left.items())
        try:
            with self._progress.running(sum(self.trials_left.values()), expected_s):
                yield
        finally:
            if self._reuse:
                self._reuse.trim()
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
        on_attempt, after_attempt = partial(self._expect, group.id), partial(self._tell_what_is_confirmed, group)
        rest = partial(attempts, group=group.id, on_attempt=on_attempt, after_attempt=after_attempt)
        if self._reuse:
            judge = yield from self._reuse.attempts(judge, group, rest)
        else:
            yield from rest(judge)
        result = self.results[group.id] = group_result(group, judge)
        failed = (pair.resolution for pair in result.pairs if pair.resolution.verdict == "fail")
        confirmed = {(found.name, found.fingerprint) for each in failed for found in each.differences}
        self._confirmed |= confirmed
        if self._reuse:
            self._reuse.note_confirmed(group, confirmed)
        verdicts = Counter(pair.resolution.verdict for pair in result.pairs)
        self._progress.advance(0, 0, verdicts["fail"], verdicts["inconclusive"])
        if verdicts["fail"] and self._options.fail_fast:
            raise CutShort(f"{group.id} failed, and --fail-fast was given")

    def _tell_what_is_confirmed(self, group: Group, judge: GroupJudge) -> None:
        """A banner need not be told from chance on each page, nor an old fault in each run."""
        confirmed = self._confirmed | (self._reuse.confirmed_earlier(group) if self._reuse else set())
        if confirmed and (alike := judge.in_doubt() & confirmed):
            judge.add(record := ConfirmedRecord(group=group.id, differences=tuple(sorted(alike))))
            self._journal.append(record)

    def untraced(self) -> list[tuple[Group, Trial, set[str]]]:
        results = (self.results[group.id] for group in planned_groups(self._plan) if group.id in self.results)
        return list(pairs_to_trace(results))

    def tracing(self, group: Group, trial: Trial, names: set[str]) -> Task[None]:
        search, spec = Tracing(self._journal.judge(group), group, trial, names).run(), spec_of(self._plan, trial)
        record = yield from self._reuse.causes(spec, names, search) if self._reuse else search
        self._journal.append(record.model_copy(update={"group": group.id}))
        self.results[group.id].traced.append(record)

    def keep(self, record: TrialRecord) -> None:
        self._journal.append(record)
        self._spent_s[record.group] += record.seconds
        if self.trials_left.get(record.group) and record.attempt > 0:
            self.trials_left[record.group] -= 1
            self._progress.advance(1, self._trial_s[record.group])

    def _expect(self, group: str, trials: int) -> None:
        """Re-runs count from the moment at which they are known to be needed."""
        if (more := trials - self.trials_left[group]) > 0:
            self.trials_left[group] = trials
            self._progress.expect(more, more * self._trial_s[group])


def describe_work(plan: Plan, groups: Sequence[Group], workers: int, left: Mapping[str, int], history: History) -> str:
    """`left` has each group's number of trials."""
    name, caveat = subject_name(plan.subject_info), plan.subject_info.caveat
    if plan.targets:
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


def _waits_long(plan: Plan, group: Group) -> bool:
    return group.row.app in plan.targets and spec_of(plan, group.trials[0]).clock == "real"
