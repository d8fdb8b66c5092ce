"""Lets a real app come to rest after a step."""

from collections.abc import Awaitable, Callable
from functools import partial

from compatctl.backend.server import Backend
from compatctl.browser.clock import TrialClock, holds
from compatctl.browser.devtools.tab import DevtoolsTab
from compatctl.browser.tab import NeedsRealClock, Tab, ask

STILL_FRAMES, MOST_FRAMES = 2, 30
REAL_QUIET_MS = 360
"""Past the delays that apps commonly choose, so that few end on the edge of a step."""
QUIET_LOOKS, BUSY_CPU_MS = 5, 15
"""On a busy machine time passes while the page stands still, so it must also have had its turns, and not used them."""
QUICK_LOOKS = 2
LONGEST_REAL_WAIT_MS, MORE_FOR_A_RESTLESS_PAGE_MS = 5000, 240
PAGE_TIMEOUT_MS = 20_000


def virtual_pauses_ms(longer_by_ms: int) -> tuple[int, int]:
    return 50, 400 + longer_by_ms


class Settling:
    def __init__(
        self,
        tab: Tab,
        clock: TrialClock,
        backend: Backend,
        is_subject_busy: Callable[[], Awaitable[bool]],
        *,
        longer_by_ms: int,
    ) -> None:
        self._tab, self._clock, self._backend, self._is_subject_busy = tab, clock, backend, is_subject_busy
        self._longest_ms, self._quiet_ms = LONGEST_REAL_WAIT_MS, REAL_QUIET_MS + longer_by_ms
        self._virtual_pauses_ms = virtual_pauses_ms(longer_by_ms)
        self._restless_ms = self._quiet_ms + MORE_FOR_A_RESTLESS_PAGE_MS
        self.waits_for_nothing: Callable[[], Awaitable[object]] | None = None
        """Ends the wait early. Only the crawl sets it: it wraps the page's timers, which a comparison must not do."""

    async def settle(self, *, is_virtual: bool, patience_ms: int = 0) -> None:
        """`patience_ms` is how long the subject may hold a request."""
        if is_virtual and isinstance(self._tab, DevtoolsTab) and self._tab.has_service_worker:
            raise NeedsRealClock("a service worker keeps to real time")
        for pause_ms in (*self._virtual_pauses_ms, *filter(None, [patience_ms])) if is_virtual else ():
            await self._await_stillness(1)
            await self._clock.sleep_until(self._clock.now() + pause_ms)
        if not is_virtual:
            await self._clock.sleep_until(self._clock.now() + patience_ms)
            await self._await_quiet()
        await self._await_stillness(STILL_FRAMES if is_virtual else 1)

    async def _await_stillness(self, wanted: int) -> None:
        """Frameworks draw, and animations end, in frames that come in real time on either clock."""
        still = 0
        for _ in range(MOST_FRAMES):
            await self._await_page()
            still = 0 if await self._has_moved() else still + 1
            await self._clock.acted()
            if still >= wanted or self._longest_ms < LONGEST_REAL_WAIT_MS:
                return

    async def _has_moved(self) -> bool:
        return await holds(partial(self._tab.observe, "__compatObserver.nextFrame()"))

    async def _is_done(self) -> bool:
        return self.waits_for_nothing is not None and await holds(self.waits_for_nothing)

    async def _cpu_ms(self) -> float:
        return await self._tab.cpu_ms() if isinstance(self._tab, DevtoolsTab) else 0

    async def _await_page(self) -> None:
        await self._clock.poll(partial(ask, self._tab, "exists", ":root"), PAGE_TIMEOUT_MS, patient=True)

    async def _await_quiet(self) -> None:
        """A page that keeps changing is waited for only so long, and a slow backend for longer.

        A subject that is busy within that time does not lengthen it, so that a spinner is read where the control's was.
        """
        clock, backend = self._clock, self._backend
        started = busy_at = clock.now()
        requests, ends_at = backend.requests, started + self._longest_ms
        quiet_looks, cpu_ms = 0, await self._cpu_ms()
        while clock.now() < min(ends_at, started + PAGE_TIMEOUT_MS):
            await self._await_page()
            is_answering = backend.site and backend.site.is_busy
            if is_answering or await self._is_subject_busy():
                busy_at, quiet_looks = clock.now(), 0
                ends_at = max(ends_at, busy_at + (self._longest_ms if is_answering else self._restless_ms))
            has_moved, cpu_before, cpu_ms = await self._has_moved(), cpu_ms, await self._cpu_ms()
            quiet_looks += 1
            if has_moved or backend.requests != requests or cpu_ms > cpu_before + BUSY_CPU_MS:
                busy_at, requests, quiet_looks = clock.now(), backend.requests, 0
            has_been_quiet = clock.now() >= busy_at + self._quiet_ms and quiet_looks >= QUIET_LOOKS
            if has_been_quiet or (quiet_looks >= QUICK_LOOKS and await self._is_done()):
                self._longest_ms = LONGEST_REAL_WAIT_MS
                return
            await clock.sleep_until(clock.now() + 35)
        self._longest_ms = self._restless_ms
