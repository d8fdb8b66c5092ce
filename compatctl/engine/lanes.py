"""A worker's lanes. Each has a tab, and runs the orders that it is given."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

from asyncio_pool import AioPool

from compatctl.crawl.crawler import Crawler
from compatctl.engine.messages import Job
from compatctl.judge.facts import SLIP_MS
from compatctl.plan.spec import Order
from compatctl.records.trial import TrialRecord
from compatctl.trial.instruments import INSTRUMENTS
from compatctl.trial.resources import Resources
from compatctl.trial.runner import TrialRunner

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


async def work(job: Job, lanes: Sequence[asyncio.Queue[Order]], on_record: Callable[[int, TrialRecord], None]) -> None:
    """Until it is cancelled."""
    overlap = Overlap(len(lanes))

    async def serve(lane: int) -> None:
        order = await lanes[lane].get()
        async with TrialRunner(resources, INSTRUMENTS | {"crawl": Crawler}) as runner:
            while True:
                async with overlap.turn():
                    record = await runner.run(order)
                    if record.clock == "real":
                        overlap.note(record.slip_ms)
                on_record(lane, record)
                order = await lanes[lane].get()

    async with Resources(job.materials, keeps_servers=job.keeps_servers) as resources:
        pool = AioPool(size=len(lanes))
        try:
            # A lane ends only by an error, which the pool would otherwise keep to itself.
            await next(asyncio.as_completed([await pool.spawn(serve(lane)) for lane in range(len(lanes))]))
        finally:
            await pool.cancel()
