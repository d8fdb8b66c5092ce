"""Runs groups in one process, several at once, each until the judge needs no more of it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from compatctl.judge.facts import SLIP_MS
from compatctl.judge.group import GroupJudge
from compatctl.matrix.trials import all_groups
from compatctl.run.job import Assignment, Job
from compatctl.run.journal import line_of, parse_line
from compatctl.run.pool import for_each
from compatctl.trial.rig import Rig
from compatctl.trial.station import Station

NEAR_SLIP_MS = SLIP_MS * 0.75
PUNCTUAL_TRIALS_PER_LANE = 4
FIRST_OVERLAP = 3


class Overlap:
    """How many trials may run at once: one fewer after a near slip, one more after a run of punctual trials."""

    def __init__(self, most: int) -> None:
        self.limit, self._most = min(most, FIRST_OVERLAP), most
        self._running = self._punctual = 0
        self._changed = asyncio.Condition()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._changed:
            await self._changed.wait_for(lambda: self._running < self.limit)
            self._running += 1
        try:
            yield
        finally:
            async with self._changed:
                self._running -= 1
                self._changed.notify_all()

    def note(self, slip_ms: float) -> None:
        self._punctual += 1
        if slip_ms >= NEAR_SLIP_MS:
            self.limit, self._punctual = max(1, self.limit - 1), 0
        elif self._punctual >= PUNCTUAL_TRIALS_PER_LANE:
            self.limit, self._punctual = min(self._most, self.limit + 1), 0


async def work(
    job: Job,
    take: Callable[[], Awaitable[Assignment | None]],
    record: Callable[[bytes], None],
    finish: Callable[[str], None],
) -> None:
    groups = {group.id: group for group in all_groups(job.plan)}
    server_import = next(filter(None, (build.record.server_import for build in job.materials.builds)), None)
    overlap = Overlap(job.lanes)

    async def run_group(station: Station, assignment: Assignment) -> None:
        earlier = [parse_line(line.encode()) for line in assignment.lines]
        judge = GroupJudge(job.plan, groups[assignment.group], earlier, server_import)
        while (wanted := judge.next_trials())[1]:
            attempt, trials = wanted
            for trial in trials:
                async with overlap.turn():
                    fresh = attempt > 1 or not job.reuse_tabs
                    made = await station.run(trial, assignment.group, attempt, fresh=fresh, photograph=attempt == 2)
                    overlap.note(made.slip_ms)
                judge.add(made)
                record(line_of(made))

    async with Rig(job.plan, job.materials) as rig:

        async def lane(_: int) -> None:
            async with Station(rig) as station:
                while assignment := await take():
                    await run_group(station, assignment)
                    finish(assignment.group)

        await for_each(range(job.lanes), lane, job.lanes)
