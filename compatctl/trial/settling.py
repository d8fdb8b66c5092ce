"""Lets a checked app come to rest after each step, and notes what it then shows."""

from functools import partial

from compatctl.backend.server import Backend
from compatctl.browser.clock import TrialClock, holds
from compatctl.browser.tab import PageReplaced, Tab, ask
from compatctl.definitions.step import Step
from compatctl.records.trial import Glance
from compatctl.trial.steps import finish_animations, next_frame
from compatctl.values import hash_value

VIRTUAL_PAUSES_MS = (50, 400)
REAL_QUIET_MS = 200
LONGEST_REAL_WAIT_MS = 3000
PAGE_TIMEOUT_MS = 20_000
MOST_GLANCED_CHARACTERS = 4000
LOADING = "loading the page"


class Settling:
    def __init__(self, tab: Tab, clock: TrialClock, backend: Backend, *, is_virtual: bool) -> None:
        self._tab, self._clock, self._backend, self._is_virtual = tab, clock, backend, is_virtual
        self.glances: list[Glance] = []

    async def after(self, step: Step | None) -> None:
        """None stands for the first load."""
        for _ in range(1 if step else 2):
            await self.settle()
        await self._clock.poll(partial(self._glance, str(step or LOADING)), PAGE_TIMEOUT_MS)

    async def settle(self) -> None:
        """Frameworks draw in animation frames, which come in real time on either clock."""
        for pause_ms in VIRTUAL_PAUSES_MS if self._is_virtual else (None,):
            await self._await_page()
            await next_frame(self._tab)
            await finish_animations(self._tab)
            await (self._clock.sleep_until(self._clock.now() + pause_ms) if pause_ms else self._await_quiet())
        await self._await_page()
        await next_frame(self._tab)
        await finish_animations(self._tab)

    async def _await_page(self) -> None:
        await self._clock.poll(partial(ask, self._tab, "exists", ":root"), PAGE_TIMEOUT_MS, patient=True)

    async def _await_quiet(self) -> None:
        """A page that keeps changing is waited for only so long, and a slow backend for longer."""
        clock, backend = self._clock, self._backend
        started = busy_at = clock.now()
        requests = backend.requests

        async def is_unchanged() -> bool:
            return bool(await self._tab.observe("__compatObserver.quiet()") >= REAL_QUIET_MS)

        while (is_asking := backend.site and backend.site.live.is_busy) or clock.now() < started + LONGEST_REAL_WAIT_MS:
            if is_asking or backend.requests != requests:
                busy_at, requests = clock.now(), backend.requests
            is_quiet = clock.now() >= busy_at + REAL_QUIET_MS and await holds(is_unchanged)
            if is_quiet or clock.now() > started + PAGE_TIMEOUT_MS:
                return
            await clock.sleep_until(clock.now() + 25)

    async def _glance(self, after: str) -> bool:
        seen, calls = await ask(self._tab, "glance"), self._backend.transports.api.other_calls
        if not seen["is_loaded"]:
            raise PageReplaced("the page is loading")
        text, rest = seen["text"][:MOST_GLANCED_CHARACTERS], seen["text"][MOST_GLANCED_CHARACTERS:]
        text += f"... (and {hash_value(rest)[:12]})" * bool(rest)
        loads = len(self._tab.log.events["loads"])
        self.glances.append(Glance(after=after, address=seen["address"], text=text, loads=loads, calls=len(calls)))
        return True
