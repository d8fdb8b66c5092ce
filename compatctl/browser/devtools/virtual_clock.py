"""The virtual clock: one scheduler owns the page's time, and jumps from event to event.

The scheduler cannot see the page's timers, so a jump may pass the time at which a request that a timer sent on the
way was due. It then raises JumpedTooFar, and the trial is done again with a stop there (see stops.py).
Requests carry the page's own time, so the outcome does not depend on the size of the steps.
"""

import asyncio
import heapq
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count

from compatctl.backend.clock import Sent, Wire
from compatctl.browser.clock import POLL_MS, Condition, holds
from compatctl.browser.devtools.connection import Params
from compatctl.browser.devtools.request_sync import Arrival, RequestSync
from compatctl.browser.devtools.stops import KnownTimers, StopPlanner
from compatctl.browser.devtools.tab import DevtoolsTab
from compatctl.browser.devtools.traffic import PageRequest
from compatctl.browser.scripts import script_call
from compatctl.browser.tab import PageReplaced

WATCH_WORKERS_MS = 1000
"""With a worker, small steps last at least this long after each event, since a timer may give it work."""
HURRIED_POLLS = 3
_MOST_TASKS_WITHOUT_TIME = 5000
_REAL_WAIT_S = 0.01
_LONG_JUMP_MS, _LANDING_S = 1000, 2


class JumpedTooFar(Exception):
    pass


@dataclass(frozen=True)
class Pace:
    step_ms: int
    """The scenario's least latency."""
    timers: KnownTimers
    worker_ms: Callable[[int], int] | None
    """The duration of a worker's nth piece of work."""
    is_exact: bool = True
    """False where it only runs out the timers of a real-clock trial, and a request out of step does no harm."""


class VirtualClock:
    quiet_ms = 10_000
    longest_ending_ms = 120_000
    absorbs_jitter_ms = 0.0
    slip_ms = 0.0

    def __init__(
        self,
        tab: DevtoolsTab,
        pace: Pace,
        is_api_call: Callable[[PageRequest], bool],
        is_app_asset: Callable[[PageRequest], bool],
    ) -> None:
        self.on_worker_message: Callable[[], None] = lambda: None
        self._tab, self._pace, self._is_app_asset = tab, pace, is_app_asset
        self._requests = RequestSync(tab, is_api_call, self._tick, is_exact=pace.is_exact)
        self._now_ms = 0
        # Each event is followed by one extra microsecond, so that no timer ever ties with a later event.
        self._drift_us = 0
        self._page_us = 0
        self._zero_us: int | None = None
        self._failures = 0
        self._stops = StopPlanner(pace.timers)
        self._due: list[tuple[int, int, Callable[[], Sent | None]]] = []
        self._order = count()
        self._worker_messages = count()
        self._workers_free_ms = 0
        self._has_begun = False

    def now(self) -> float:
        return self._now_ms

    def arrive(self, request: Wire, admit: Callable[[float], None]) -> None:
        self._requests.arrive(Arrival(request, admit))

    def at(self, due_ms: float, send: Callable[[], Sent | None]) -> None:
        heapq.heappush(self._due, (round(due_ms), next(self._order), send))

    async def navigate(self, go: Callable[[], Awaitable[None]]) -> None:
        """No time is granted for loading, so it does not matter how long that really takes."""
        tab = self._tab
        await self._pause()
        await go()
        slip_ms = self.slip_ms
        await self.acted()
        while not tab.traffic.is_parsed:
            await tab.wait_until(lambda: tab.traffic.is_parsed or tab.traffic.unread, _REAL_WAIT_S)
            await self.acted()
        # Another document may have another renderer, whose clock says nothing of ours.
        self._zero_us, self.slip_ms = await tab.time_us() - self._page_us, slip_ms

    async def run_ahead(self, seconds: float) -> None:
        """On a blank page. Frames are stamped in real time, and a page whose clock is behind one may wait for it."""
        await self._pause()
        self._zero_us = await self._tab.time_us()
        await self._spend(round(seconds * 1e6))
        await self._await_landing()  # The page's date is set from where this ends.
        self._page_us, self._now_ms, self._zero_us, self.slip_ms = 0, 0, None, 0

    async def take_over(self, now_ms: float) -> None:
        """From the real clock, in a page that is quiet. Chromium cannot go back."""
        await self._pause()
        self._tab.traffic.unread.clear()
        self._now_ms, self._failures = round(now_ms), self._tab.traffic.failures
        self._page_us = self._now_ms * 1000
        self._zero_us = await self._tab.time_us() - self._page_us
        self._stops.note(self._now_ms)

    def begin(self) -> None:
        self._has_begun = True
        self._stops.note(self._now_ms)

    async def sleep_until(self, due_ms: float) -> None:
        while True:
            if self._due and self._due[0][0] <= self._now_ms:
                if sent := await self._requests.deliver(heapq.heappop(self._due)[2]):
                    self._stops.note(self._now_ms, ("answered", sent.request))
                await self.acted()
            elif self._now_ms < due_ms:
                await self._advance(min(round(due_ms + 0.499), self._next_stop()))
            else:
                return

    step_at = sleep_until

    async def acted(self) -> None:
        self._stops.note(self._now_ms)
        since_ms = self._now_ms
        await self._tick()
        await self._follow_the_page()
        await self._settle(since_ms, has_jumped=False)

    async def went_offline(self) -> None:
        await self._requests.await_dropped()

    async def poll(self, condition: Condition, timeout_ms: float, *, patient: bool = False) -> bool:
        start, started = self._now_ms, time.monotonic()
        for polls in count():
            if await holds(condition):
                return True
            if self._now_ms - start > timeout_ms:
                break
            if patient and polls >= HURRIED_POLLS:
                # Work that virtual time does not cover is under way, so go no faster than the real clock.
                await asyncio.sleep(max(0, (self._now_ms - start) / 1000 - (time.monotonic() - started)))
            await self.sleep_until(self._now_ms + POLL_MS * (1 + polls // 10))
        return False

    def stop(self) -> None:
        self._due.clear()

    async def _pause(self) -> None:
        if self._tab.pump is None:
            await self._tab.send("Emulation.setVirtualTimePolicy", policy="pause")
            self._tab.pump = partial(_grant, self._tab, 1)

    def _next_stop(self) -> int:
        stops = self._stops
        careful_ms = max(stops.timers.careful_ms, WATCH_WORKERS_MS if self._tab.workers else 0)
        is_careful = self._now_ms < stops.last_event_ms + careful_ms
        longest = self._now_ms + (self._pace.step_ms if is_careful else self.longest_ending_ms)
        return min(longest, self._due[0][0] if self._due else longest, stops.next_stop(self._now_ms) or longest)

    async def _advance(self, to_ms: int) -> None:
        start, self._now_ms = self._now_ms, to_ms
        await self._spend(to_ms * 1000 + self._drift_us - self._page_us)
        if to_ms - start >= _LONG_JUMP_MS:
            await self._await_landing()
        await self._settle(start, has_jumped=to_ms - start > self._pace.step_ms)

    async def _await_landing(self) -> None:
        """Word that an earlier grant has run out can come late, and be taken for this one's."""
        tab, expired = self._tab, self._tab.budgets_expired
        if self._zero_us is not None and await tab.time_us() - self._zero_us < self._page_us - 1000:
            await tab.wait_until(lambda: tab.budgets_expired > expired, _LANDING_S)
            await self._follow_the_page()

    async def _tick(self) -> None:
        """Runs the page until it is idle, in no time to speak of."""
        self._drift_us += 1
        await self._spend(1)

    async def _spend(self, microseconds: int) -> None:
        tab, expired = self._tab, self._tab.budgets_expired
        self._page_us += microseconds
        await _grant(tab, microseconds)
        await tab.wait_until(lambda: tab.budgets_expired > expired)

    async def _settle(self, since_ms: int, *, has_jumped: bool) -> None:
        while True:
            if self._tab.workers:
                await self._drain_workers()
            calls, loaded = await self._requests.collect()
            for arrival, request in calls:
                sent_ms = self._sent_ms(request, since_ms)
                arrival.admit(sent_ms)
                if has_jumped and self._due and self._due[0][0] < self._now_ms:
                    raise self._too_far(arrival.wire, sent_ms)
                self._stops.note(sent_ms, ("asked", arrival.wire))
            for request in filter(self._is_app_asset, loaded):
                sent_ms = self._sent_ms(request, since_ms)
                if has_jumped and sent_ms + self._pace.step_ms < self._now_ms:
                    raise self._too_far(request.wire, sent_ms)
            if not loaded and self._failures == self._tab.traffic.failures:
                return
            since_ms, has_jumped, self._failures = self._now_ms, False, self._tab.traffic.failures
            await self._tick()
            await self._follow_the_page()

    async def _follow_the_page(self) -> None:
        """Paused or not, Chromium moves time on by up to 10 ms for each load, and for some other work."""
        if self._zero_us is not None:
            granted_us, self._page_us = self._page_us, await self._tab.time_us() - self._zero_us
            # Rarely the page is behind the time that we granted. What we then sent came too early, which is our fault.
            self.slip_ms = max(self.slip_ms, (granted_us - self._page_us) / 1000)
            self._now_ms = max(self._now_ms, round((self._page_us - self._drift_us) / 1000))

    def _too_far(self, request: Wire, sent_ms: int) -> JumpedTooFar:
        self._stops.learn(request, sent_ms, self._pace.step_ms)
        return JumpedTooFar()

    def _sent_ms(self, request: PageRequest | None, since_ms: int) -> int:
        if request is None or self._zero_us is None:
            return self._now_ms
        sent_ms = round((request.timestamp_s * 1e6 - self._zero_us - self._drift_us) / 1000)
        return min(max(sent_ms, since_ms), self._now_ms)

    async def _drain_workers(self) -> None:
        """Time stands still until each worker is idle and the page has read what they sent."""
        duration = self._pace.worker_ms if self._has_begun else None
        manager = script_call("worker", "manageWorker")
        workers = [*self._tab.workers.values()]
        # And back, since a worker may pass on the answer of one that it started.
        for worker in (*workers, *reversed(workers[:-1])):
            if worker not in self._tab.workers.values():
                continue
            with suppress(PageReplaced):
                held = await self._tab.evaluate(f"{manager}.drain({'true' if duration else 'false'})", worker)
                for _ in range(held if duration else 0):
                    assert duration
                    start = max(self._now_ms, self._workers_free_ms)
                    self._workers_free_ms = start + duration(next(self._worker_messages))
                    self.at(self._workers_free_ms, partial(self._release, worker))
        await self._tick()

    def _release(self, worker: str) -> None:
        self.on_worker_message()
        self._tab.send("Runtime.evaluate", worker, expression="__compatWorker.release()")


def _grant(tab: DevtoolsTab, microseconds: int) -> asyncio.Future[Params]:
    return tab.send(
        "Emulation.setVirtualTimePolicy",
        policy="advance",
        budget=(microseconds + 0.4) / 1000,  # Chromium truncates to whole microseconds.
        maxVirtualTimeTaskStarvationCount=_MOST_TASKS_WITHOUT_TIME,
    )
