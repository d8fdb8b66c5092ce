"""Does a plan minus its records."""

from collections import Counter, deque

from compatctl.judge.group import GroupJudge
from compatctl.judge.results import GroupResult, group_result
from compatctl.matrix.shards import expected_seconds, planned_groups
from compatctl.matrix.trials import Group, setup_of
from compatctl.records.plan import Plan
from compatctl.records.trial import RetryRecord, TrialRecord
from compatctl.run.job import Assignment, Executor, Job
from compatctl.run.journal import Journal, line_of, parse_line
from compatctl.run.progress import Progress
from compatctl.signals import uninterrupted
from compatctl.trial.materials import Materials

VIRTUAL_LANES = 1
"""One tab's processes already keep more than a core busy."""
REAL_LANES = 5
LANES_WITH_MODEL = 1
"""Inference takes a whole core, and a subject that is kept waiting acts less."""
LANES_IN_OTHER_BROWSERS = 1
"""Firefox takes a core or more to open a tab, which would disturb a trial that is being timed beside it."""
MOST_LOSSES_OF_A_GROUP = 5


class Run:
    """The ledger of a run: what is left to do, and the results of what is done."""

    def __init__(self, plan: Plan, journal: Journal, progress: Progress, *, retry_inconclusive: bool = False) -> None:
        self.plan, self.journal, self._progress = plan, journal, progress
        self.results: dict[str, GroupResult] = {}
        """Of the groups that are done."""
        self.remaining: list[Group] = []
        self._first_attempts: dict[str, int] = {}
        self._queue: deque[str] = deque()
        self._judges: dict[str, GroupJudge] = {}
        self._losses: Counter[str] = Counter()
        self._workers = 1
        for group in planned_groups(plan):
            judge = self._judge(group)
            if retry_inconclusive and not judge.next_trials()[1] and _is_inconclusive(group_result(judge)):
                judge.add(retry := RetryRecord(group=group.id, after_attempt=judge.last_attempt))
                journal.append(line_of(retry))
            if trials := judge.next_trials()[1]:
                self.remaining.append(group)
                self._first_attempts[group.id] = len(trials)
            else:
                self.results[group.id] = group_result(judge)
        self._groups = {group.id: group for group in self.remaining}
        seconds = expected_seconds(plan, self.remaining)
        self._trial_seconds = {g.id: s / len(g.trials) for g, s in zip(self.remaining, seconds, strict=True)}

    def trials_left(self, *kinds: str) -> int:
        return sum(self._first_attempts[group.id] for group in self.remaining if group.kind in kinds)

    @property
    def worker_seconds_left(self) -> float:
        return sum(self._trial_seconds[group] * trials for group, trials in self._first_attempts.items())

    def execute(self, materials: Materials, executor: Executor) -> None:
        for build in materials.builds:
            if build.record not in self.journal.builds[-len(materials.builds) :]:
                self.journal.append(line_of(build.record))
        phases = {group.id: self._phase(group) for group in self.remaining}
        self._progress.begin(sum(self._first_attempts.values()), self.worker_seconds_left / executor.workers)
        self._workers = executor.workers
        try:
            # Apart, since virtual trials use all the CPU that there is and would make real ones slip.
            for phase, lanes in (("virtual", VIRTUAL_LANES), ("real", REAL_LANES), ("other", LANES_IN_OTHER_BROWSERS)):
                self._queue = deque(group.id for group in self.remaining if phases[group.id] == phase)
                if self._queue:
                    lanes = LANES_WITH_MODEL if self.plan.model else lanes
                    executor.execute(Job(plan=self.plan, materials=materials, lanes=lanes), self)
        finally:
            self._progress.end()

    @property
    def waiting(self) -> int:
        return len(self._queue)

    def take(self) -> Assignment | None:
        if not self._queue:
            return None
        group = self._queue.popleft()
        self._judges[group] = self._judge(self._groups[group])
        return Assignment(group=group, lines=[line.decode() for line in self.journal.lines(group)])

    def record(self, line: bytes) -> None:
        record = parse_line(line)
        assert isinstance(record, TrialRecord)
        judge = self._judges.get(record.group)
        if judge is None or (record.id, record.attempt) in judge.records:
            return  # From a worker that was given up for lost.
        with uninterrupted():
            self.journal.append(line)
            judge.add(record)
        if self._first_attempts[record.group]:
            self._first_attempts[record.group] -= 1
            self._progress.advance(1, self._trial_seconds[record.group] / self._workers)

    def finish(self, group: str) -> None:
        if judge := self._judges.pop(group, None):
            result = self.results[group] = group_result(judge)
            verdicts = Counter(pair.resolution.verdict for pair in result.pairs)
            self._progress.advance(0, 0, verdicts["fail"], verdicts["inconclusive"])

    def give_back(self, group: str) -> None:
        self._losses[group] += 1
        if self._losses[group] < MOST_LOSSES_OF_A_GROUP:
            self._queue.appendleft(group)
        else:
            self._progress.say(f"Giving up on {group}: its worker was lost {MOST_LOSSES_OF_A_GROUP} times.")

    def _judge(self, group: Group) -> GroupJudge:
        return GroupJudge(self.plan, group, self.journal.records(group.id), self.journal.server_import)

    def _phase(self, group: Group) -> str:
        trials = group.trials if self.plan.selection.axes else group.trials[:1]
        setups = [setup_of(self.plan, trial) for trial in trials]
        if any(setup.browser != "chromium" for setup in setups):
            return "other"
        return "real" if any(setup.clock == "real" for setup in setups) else "virtual"


def _is_inconclusive(result: GroupResult) -> bool:
    return any(pair.resolution.verdict == "inconclusive" and not pair.resolution.is_settled for pair in result.pairs)
