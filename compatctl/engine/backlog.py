"""What a plan's journal still lacks, as tasks."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager

from compatctl.engine.options import Options
from compatctl.engine.progress import Progress
from compatctl.engine.scheduler import Task
from compatctl.engine.tracing import pairs_to_trace, tracing
from compatctl.errors import CutShort
from compatctl.judge.attempts import ATTEMPTS, PHOTOGRAPHED
from compatctl.judge.group import GroupJudge
from compatctl.judge.pooling import noise_to_tell
from compatctl.judge.results import GroupResult, group_result
from compatctl.plan.plan import FIRST_RULES, Plan
from compatctl.plan.shards import expected_seconds, planned_groups
from compatctl.plan.spec import Order
from compatctl.plan.trials import Group, Trial
from compatctl.records.trial import RetryRecord, TrialRecord
from compatctl.report.wording import counted, duration, subject_name
from compatctl.store.journal import Journal


def attempts(
    judge: GroupJudge, group: str, *, closely: bool = False, enough: Callable[[GroupJudge], bool] = lambda _: False
) -> Task[None]:
    while (wanted := judge.next_trials())[1] and not enough(judge):
        attempt, specs = wanted
        fresh, photograph = closely or 1 < attempt <= ATTEMPTS, closely or attempt == PHOTOGRAPHED
        for record in (
            yield [Order(spec=s, group=group, attempt=attempt, fresh=fresh, photograph=photograph) for s in specs]
        ):
            judge.add(record)


class Backlog:
    def __init__(self, plan: Plan, journal: Journal, progress: Progress, options: Options) -> None:
        self._plan, self._journal, self._progress, self._fails_fast = plan, journal, progress, options.fail_fast
        self.results: dict[str, GroupResult] = {}
        """Of the groups that are done."""
        self.groups: list[Group] = []
        self.trials_left: dict[str, int] = {}
        """By group, re-runs apart."""
        for group in planned_groups(plan):
            judge = journal.judge(group)
            if options.retry_inconclusive and not judge.next_trials()[1] and _is_undecided(group_result(group, judge)):
                judge.add(retry := RetryRecord(group=group.id, after_attempt=judge.last_attempt))
                journal.append(retry)
            if specs := judge.next_trials()[1]:
                self.groups.append(group)
                self.trials_left[group.id] = len(specs if judge.next_trials()[0] > 0 else group.trials)
            else:
                self.results[group.id] = group_result(group, judge)

    def shown(self, workers: int) -> AbstractContextManager[None]:
        seconds = zip(self.groups, expected_seconds(self._plan, self.groups), strict=True)
        self._trial_s = {group.id: whole / len(group.trials) / workers for group, whole in seconds}
        return self._progress.running(
            sum(self.trials_left.values()), sum(self._trial_s[g] * n for g, n in self.trials_left.items())
        )

    def task(self, group: Group) -> Task[None]:
        judge = self._journal.judge(group)
        yield from attempts(judge, group.id)
        result = self.results[group.id] = group_result(group, judge)
        verdicts = Counter(pair.resolution.verdict for pair in result.pairs)
        self._progress.advance(0, 0, verdicts["fail"], verdicts["inconclusive"])
        if verdicts["fail"] and self._fails_fast:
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
        record = yield from tracing(self._journal.judge(group), group, trial, names)
        self._journal.append(record)
        self.results[group.id].traced |= record.members
        self.results[group.id].source_lines |= record.lines

    def keep(self, record: TrialRecord) -> None:
        self._journal.append(record)
        if record.attempt > 0 and self.trials_left.get(record.group):
            self.trials_left[record.group] -= 1
            self._progress.advance(1, self._trial_s[record.group])


def describe_work(plan: Plan, groups: Sequence[Group], workers: int, left: Mapping[str, int]) -> str:
    """`left` has each group's number of trials."""
    selection, of_matrix = plan.selection, sum(left[group.id] for group in groups if group.kind == "matrix")
    seconds = sum(s * left[g.id] / len(g.trials) for g, s in zip(groups, expected_seconds(plan, groups), strict=True))
    if plan.target:
        return f"{subject_name(plan.subject_info)}: {counted(sum(left.values()), 'trial')}. {plan.subject_info.caveat}".rstrip()
    shard = f"shard {plan.shard.index}/{plan.shard.count}, " if plan.shard else ""
    return (
        f"{subject_name(plan.subject_info)}: {shard}{counted(of_matrix, 'trial')}, plus "
        f"{sum(left.values()) - of_matrix} for boot and clock checks, in {selection.browser} on the {selection.clock} "
        f"clock. About {duration(seconds / workers + 3)} with {counted(workers, 'worker')}, once the apps are built. "
        f"{plan.subject_info.caveat}"
    ).rstrip()


def _is_undecided(result: GroupResult) -> bool:
    return any(pair.resolution.verdict == "inconclusive" and not pair.resolution.is_settled for pair in result.pairs)
