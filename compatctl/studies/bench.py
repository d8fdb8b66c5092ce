"""Measures what a trial costs by each method, on the same trials."""

import asyncio
import multiprocessing
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from multiprocessing.synchronize import Barrier

import psutil

from compatctl.judge.facts import has_slipped
from compatctl.matrix.base import Clock
from compatctl.matrix.subject import CONTROL
from compatctl.matrix.trials import Trial, setup_of
from compatctl.records.plan import Plan
from compatctl.run.lanes import Overlap
from compatctl.run.pool import for_each
from compatctl.run.runner import REAL_LANES, VIRTUAL_LANES
from compatctl.trial.materials import Materials
from compatctl.trial.rig import Rig
from compatctl.trial.station import Station
from compatctl.trial.visit import Visit


class BareLoad(Visit):
    async def run(self, loading: AbstractAsyncContextManager[object]) -> None:
        await self.prepare()
        await self.load()

    async def read(self) -> None:
        pass


@dataclass(frozen=True)
class Method:
    clock: Clock
    lanes: int
    rounds: int
    """How often it does each trial. The quicker methods repeat them, so that all are timed for about as long."""
    fresh: bool = False
    visit: type[Visit] = Visit


METHODS = {
    "baseline": Method("real", lanes=1, rounds=1, fresh=True),
    "real": Method("real", REAL_LANES, rounds=3),
    "virtual": Method("virtual", VIRTUAL_LANES, rounds=10),
    "floor": Method("virtual", VIRTUAL_LANES, rounds=4, visit=BareLoad),
}


@dataclass(frozen=True)
class Cost:
    trials: int
    """Those that completed without a slip. The time of the others is counted, and they are not."""
    wasted: int
    per_second: float
    cpu_s: float

    @property
    def cpu_ms_per_trial(self) -> float | None:
        return self.cpu_s * 1000 / self.trials if self.trials else None


def bench_trials(plan: Plan) -> tuple[list[Trial], list[Trial]]:
    """Controls and the subject's last mode: each app's first selected layer, with every other scenario in turn."""
    selection = plan.selection
    rows = []
    for index, (name, app) in enumerate(plan.apps.items()):
        own = [row for row in selection.rows if row.app == name]
        layer = max((row.layer for row in own), key=lambda layer: app.layers[layer].primary, default=None)
        own = [row for row in own if row.layer == layer]
        rows += own[index % 2 :: 2] or own
    seed = selection.seed_start
    return [Trial(row, CONTROL, seed) for row in rows], [Trial(row, selection.modes[-1], seed) for row in rows]


def measure(plan: Plan, materials: Materials, method: Method, workers: int) -> Iterator[Cost]:
    """The controls' cost, then the subject's. Starting browsers and servers is not timed."""
    sides = [[trial for trial in side for _ in range(method.rounds)] for side in bench_trials(plan)]
    workers = min(workers, len(sides[0]))
    context = multiprocessing.get_context("spawn")
    barrier, pipes = context.Barrier(workers), [context.Pipe(duplex=False) for _ in range(workers)]
    with tempfile.TemporaryDirectory(prefix="compatctl-", ignore_cleanup_errors=True) as scratch:
        processes = [
            context.Process(
                target=_work,
                args=(plan, materials, method, [side[index::workers] for side in sides], barrier, sender, scratch),
            )
            for index, (_, sender) in enumerate(pipes)
        ]
        try:
            for process, (_, sender) in zip(processes, pipes, strict=True):
                process.start()
                sender.close()
            for _ in sides:
                costs: list[Cost] = [receiver.recv() for receiver, _ in pipes]
                yield Cost(*(sum(getattr(cost, name) for cost in costs) for name in vars(costs[0])))
            for process in processes:
                process.join()
        finally:
            for process in processes:
                if process.is_alive():
                    process.kill()  # Its browsers and servers end when their pipes close.
                    process.join()


def _work(
    plan: Plan,
    materials: Materials,
    method: Method,
    sides: list[list[Trial]],
    barrier: Barrier,
    results: Connection,
    scratch: str,
) -> None:
    async def time_each_side() -> None:
        async with Rig(plan, materials) as rig:
            for trials in sides:
                results.send(await _time(rig, method, trials, barrier))

    os.setsid()
    tempfile.tempdir = os.environ["TMPDIR"] = scratch
    try:
        asyncio.run(time_each_side())
    except BaseException:
        barrier.abort()
        raise


async def _time(rig: Rig, method: Method, trials: Sequence[Trial], barrier: Barrier) -> Cost:
    queue, sound, overlap = iter(trials), [], Overlap(method.lanes)

    async def run(station: Station, trial: Trial) -> bool:
        setup = replace(setup_of(rig.plan, trial), clock=method.clock)
        async with overlap.turn():
            record = await station.run(trial, "bench", fresh=method.fresh, setup=setup)
            overlap.note(record.slip_ms)
        return record.ending == "completed" and not has_slipped(record)

    async def warm_up(station: Station) -> None:
        await run(station, trials[0])

    async def lane(station: Station) -> None:
        for trial in queue:
            sound.append(await run(station, trial))

    async with AsyncExitStack() as stack:
        for app in dict.fromkeys(trial.row.app for trial in trials):
            await stack.enter_async_context(rig.serve(rig.materials.build(app, trials[0].with_subject)))
        stations = [await stack.enter_async_context(Station(rig, method.visit)) for _ in range(method.lanes)]
        await for_each(stations, warm_up, method.lanes)
        await asyncio.to_thread(barrier.wait)
        started, cpu_before = time.monotonic(), _cpu_seconds()
        await for_each(stations, lane, method.lanes)
        cost = Cost(
            sum(sound), sound.count(False), sum(sound) / (time.monotonic() - started), _cpu_seconds() - cpu_before
        )
        await asyncio.to_thread(barrier.wait)
    return cost


def _cpu_seconds() -> float:
    """Of this process and all below it, the ended ones included."""
    total = 0.0
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total
