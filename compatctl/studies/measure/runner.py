"""Runs a measurement's trials in this process, and stores each record as it is made."""

import asyncio
import signal
from collections import defaultdict
from contextlib import AsyncExitStack
from dataclasses import replace

from compatctl.errors import Exit
from compatctl.records.plan import Plan
from compatctl.records.trial import TrialRecord
from compatctl.run.journal import Journal, line_of
from compatctl.run.pool import for_each
from compatctl.run.progress import Progress
from compatctl.signals import Stopped, stop_on_signals
from compatctl.studies.measure.measurement import MOST_ATTEMPTS, Batch, Measurement
from compatctl.trial.materials import Materials
from compatctl.trial.rig import Browser, Driver, Rig
from compatctl.trial.station import Station
from compatctl.trial.visit import Visit

TABS = 2
SECONDS_PER_TRIAL = 1.0
_EXITS = {signal.SIGINT: Exit.INTERRUPTED, signal.SIGTERM: Exit.TERMINATED}


class _DevtoolsRig(Rig):
    """Playwright keeps response bodies and scripts of its own in the renderer, which would be measured too."""

    async def new_browser(self, driver: Driver) -> Browser:
        return await super().new_browser(replace(driver, over_devtools=True))


class Runner:
    def __init__(
        self, measurement: Measurement, visit_type: type[Visit], plan: Plan, journal: Journal, progress: Progress
    ) -> None:
        self._measurement, self._visit_type, self._plan = measurement, visit_type, plan
        self._journal, self._progress = journal, progress
        self._stopped: Exit | None = None

    def run(self, materials: Materials) -> None:
        batches = self._measurement.batches(self._plan)
        trials = sum(map(len, batches))
        self._progress.begin(trials, trials * SECONDS_PER_TRIAL)
        try:
            asyncio.run(self._run_until_stopped(materials, batches))
        finally:
            stop_on_signals()
            self._progress.end()
        if self._stopped:
            raise Stopped(self._stopped)

    async def _run_until_stopped(self, materials: Materials, batches: list[Batch]) -> None:
        task = asyncio.create_task(self._run_all(materials, batches))

        def stop(code: Exit) -> None:
            if not self._stopped:  # A second signal must not cut the clean-up short.
                self._stopped = code
                task.cancel()

        for number, code in _EXITS.items():
            asyncio.get_running_loop().add_signal_handler(number, stop, code)
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()

    async def _run_all(self, materials: Materials, batches: list[Batch]) -> None:
        tabs = 1 if self._measurement.runs_alone else TABS
        async with _DevtoolsRig(self._plan, materials) as rig, AsyncExitStack() as stack:
            idle = [await stack.enter_async_context(Station(rig, self._visit_type)) for _ in range(tabs)]

            async def work(batch: Batch) -> None:
                station = idle.pop()
                await self._run_batch(station, batch)
                idle.append(station)
                self._progress.advance(len(batch), len(batch) * SECONDS_PER_TRIAL)

            await for_each(batches, work, tabs)

    async def _run_batch(self, station: Station, batch: Batch) -> None:
        measurement, plan = self._measurement, self._plan
        records: dict[str, list[TrialRecord]] = defaultdict(list)
        for attempt in range(1, MOST_ATTEMPTS + 1):
            for trial in batch:
                fresh = measurement.runs_alone or attempt > 1
                record = await station.run(
                    trial, batch[0].id, attempt, fresh=fresh, setup=measurement.setup(plan, trial)
                )
                self._journal.append(line_of(record))
                records[trial.id].append(record)
            if measurement.is_settled(plan, batch, records):
                return
