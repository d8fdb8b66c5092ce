"""The one loop that runs trials: it hands tasks' orders to workers, wherever they are, and replaces a lost worker."""

import json
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from itertools import count
from queue import Empty, SimpleQueue
from typing import Protocol

from compatctl.engine.messages import MOST_LANES, Assignment, Job
from compatctl.engine.turns import Task, Turn
from compatctl.errors import CutShort, OutOfTime
from compatctl.machine import MOST_STRETCH
from compatctl.masking.run import Masking
from compatctl.plan.spec import Order, TrialSpec
from compatctl.records.trial import TrialRecord

MOST_IDLE_DEATHS = 3
MOST_LOSSES_OF_A_TASK = 5
SILENCE_MARGIN_S = 180
TICK_S = 0.25
REAL_APPS_AT_ONCE = 2
"""In one worker. Their steps keep to no times, so no slip would tell that they starve each other."""


class WorkerBug(Exception):
    """A worker raised an error that no trial could take the blame for."""


class Worker(Protocol):
    def send(self, line: bytes) -> None: ...
    def kill(self) -> None: ...


class Machines(Protocol):
    size: int
    """How many workers they can hold."""

    def start_worker(self, job: Job, running: int, on_line: Callable[[bytes], None]) -> Worker | None:
        """None if there is no room for one more."""

    def stop_workers(self) -> None: ...


class Load(Enum):
    """What trials ask of the CPU. Most kinds run apart, since virtual trials take all of it and make real ones slip."""

    VIRTUAL = "one tab's processes already keep more than a core busy"
    REAL = "mostly waiting, so a worker overlaps several"
    HEAVY = (
        "a model's inference, a dev server or another browser's new tab takes a core, and disturbs a trial beside it"
    )

    PATIENT = "checks, programs and a real app's flow on the real clock keep to no times, so they run beside the others"

    @staticmethod
    def of(specs: Sequence[TrialSpec]) -> "Load":
        if all(spec.clock == "virtual" for spec in specs):
            return Load.VIRTUAL
        is_heavy = any(
            spec.driver != "devtools"
            or spec.app.is_dev_server
            or any(each.loads_model for each in spec.subjects)
            or (spec.site and spec.site.kind != "recorded")
            for spec in specs
        )
        if is_heavy:
            return Load.HEAVY
        return Load.PATIENT if all(spec.site or spec.backend.scenario.runs_code for spec in specs) else Load.REAL


@dataclass(eq=False)
class _Batch:
    turn: Turn
    places: list[int]
    """Of the orders that are still to run, one after the other in one tab."""
    load: Load
    losses: int = 0

    @property
    def orders(self) -> tuple[Order, ...]:
        return tuple(self.turn.orders[place] for place in self.places)

    @property
    def is_a_real_apps(self) -> bool:
        return self.turn.orders[self.places[0]].spec.site is not None


@dataclass
class _Running:
    worker: Worker
    lanes: dict[int, _Batch] = field(default_factory=dict)
    has_recorded: bool = False
    deadline: float = 0

    def has_room_for(self, batch: _Batch) -> bool:
        own = self.lanes.values()
        if batch.is_a_real_apps and sum(each.is_a_real_apps for each in own) >= REAL_APPS_AT_ONCE:
            return False
        most = {Load.REAL: MOST_LANES, Load.PATIENT: MOST_LANES - 1}.get(batch.load, 1)
        return len(own) < MOST_LANES and sum(each.load is batch.load for each in own) < most


class Scheduler:
    """Its workers last from one call of `run` to the next."""

    def __init__(self, job: Job, machines: Machines, say: Callable[[str], None], deadline: float) -> None:
        self.job, self.machines, self._say, self._deadline = job, machines, say, deadline
        self._inbox: SimpleQueue[tuple[int, bytes]] = SimpleQueue()
        self._workers: dict[int, _Running] = {}
        self._waiting: dict[Load, deque[_Batch]] = {load: deque() for load in Load}
        self._load, self._numbers = Load.VIRTUAL, count()
        self._idle_deaths = self._most_at_once = 0

    def run(self, tasks: Iterable[Task[None]], masking: Masking, on_record: Callable[[TrialRecord], None]) -> None:
        self._tasks, self._masking, self._on_record = iter(tasks), masking, on_record
        try:
            while self._dispatch():
                if time.monotonic() > self._deadline:
                    raise OutOfTime("the time limit was reached")
                try:
                    self._handle(*self._inbox.get(timeout=TICK_S))
                except Empty:
                    for silent in (
                        each for each in self._workers.values() if each.lanes and time.monotonic() > each.deadline
                    ):
                        silent.worker.kill()
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        """The records that were already on their way are still kept."""
        self.machines.stop_workers()
        workers, self._workers, self._waiting = self._workers, {}, {load: deque() for load in Load}
        while not self._inbox.empty():
            number, line = self._inbox.get()
            if number in workers and line.startswith(b"record "):
                self._take_record(workers[number], line.removeprefix(b"record "))

    def _dispatch(self) -> bool:
        """Whether any work is left."""
        while True:
            running = {batch.load for each in self._workers.values() for batch in each.lanes.values()}
            if not (running - {Load.PATIENT} or self._waiting[self._load]):
                apart = (load for load in Load if self._waiting[load] and load is not Load.PATIENT)
                self._load = next(apart, Load.VIRTUAL)
            # Heavy trials wait for the patient ones to end, and no more of those begin meanwhile.
            loads = [self._load, Load.PATIENT]
            if self._load is Load.HEAVY:
                loads = [] if Load.PATIENT in running else [Load.HEAVY]
            if any(self._begin_one(load) for load in loads if self._waiting[load]):
                continue
            if self._waiting[self._load]:
                return True
            if (task := next(self._tasks, None)) is None:
                return bool(running)
            self._advance(task, None)

    def _begin_one(self, load: Load) -> bool:
        if not (running := self._free_worker(self._waiting[load][0])):
            return False
        # Each lane keeps its tab for as long as its trials use the same clock.
        free = set(range(MOST_LANES)) - running.lanes.keys()
        lane = max(free) if load is Load.PATIENT else min(free)
        running.lanes[lane] = batch = self._waiting[load].popleft()
        running.deadline = _deadline(running)
        running.worker.send(Assignment(lane=lane, orders=batch.orders).model_dump_json().encode())
        return True

    def _advance(self, task: Task[None], records: list[TrialRecord] | None) -> None:
        with suppress(StopIteration):
            orders = next(task) if records is None else task.send(records)
            turn, placed = Turn(task, orders), Counter[Load]()
            for places in turn.shares():
                queue = self._waiting[load := Load.of([orders[place].spec for place in places])]
                # A task that is under way goes first, so that it keeps its tab.
                goes_first = records and load in (self._load, Load.PATIENT)
                queue.insert(placed[load] if goes_first else len(queue), _Batch(turn, places, load))
                placed[load] += 1

    def _free_worker(self, batch: _Batch) -> _Running | None:
        if all(each.lanes for each in self._workers.values()):
            number = next(self._numbers)
            if worker := self.machines.start_worker(
                self.job, len(self._workers), lambda line: self._inbox.put((number, line))
            ):
                self._workers[number] = _Running(worker)
                self._most_at_once = max(self._most_at_once, len(self._workers))
        with_room = (each for each in self._workers.values() if each.has_room_for(batch))
        return min(with_room, key=lambda each: len(each.lanes), default=None)

    def _handle(self, number: int, line: bytes) -> None:
        if (running := self._workers.get(number)) is None:
            return  # It was given up for lost, and its orders are another's now.
        word, _, payload = line.partition(b" ")
        if word == b"bug":
            raise WorkerBug(json.loads(payload))
        if word == b"exit":
            self._lose(self._workers.pop(number), payload.decode().strip())
            return
        turn = self._take_record(running, payload)
        running.has_recorded, self._idle_deaths = True, 0
        if running.lanes:
            running.deadline = _deadline(running)
        if turn.is_over:
            self._advance(turn.task, turn.records)

    def _take_record(self, running: _Running, payload: bytes) -> Turn:
        """A worker's record is raw. Nothing sees it before it is masked."""
        lane, _, text = payload.partition(b" ")
        batch = running.lanes[int(lane)]
        place = batch.places.pop(0)
        if not batch.places:
            del running.lanes[int(lane)]
        for record in batch.turn.take(place, TrialRecord.model_validate_json(text), self._masking):
            self._on_record(record)
        return batch.turn

    def _lose(self, running: _Running, cause: str) -> None:
        for batch in running.lanes.values():
            batch.losses += 1
            if batch.losses < MOST_LOSSES_OF_A_TASK:
                self._waiting[batch.load].appendleft(batch)
            else:
                self._say(f"Giving up on {batch.orders[0].spec.name.id}: its worker was lost {batch.losses} times.")
        self._idle_deaths += not running.has_recorded
        if self._idle_deaths >= MOST_IDLE_DEATHS * self._most_at_once:
            raise CutShort(f"workers keep ending before their first trial (the last: {cause}); is memory short?")


def _deadline(running: _Running) -> float:
    longest_s = max(batch.orders[0].spec.timeout_s for batch in running.lanes.values())
    return time.monotonic() + (2 + MOST_STRETCH) * longest_s + SILENCE_MARGIN_S
