"""What a trial needs of a clock, and the real one."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Protocol

from compatctl.backend.clock import BackendClock, Sent, Wire
from compatctl.browser.tab import PageReplaced, ScriptFailed

POLL_MS = 20

Condition = Callable[[], Awaitable[object]]


class TrialClock(BackendClock, Protocol):
    quiet_ms: int
    """How long nothing must change for the trial to be over."""
    longest_ending_ms: int
    """How long after the last step the page may take to become quiet."""
    slip_ms: float

    async def navigate(self, go: Callable[[], Awaitable[None]]) -> None:
        """`go` starts a navigation."""

    def begin(self) -> None:
        """The page has loaded; what happens from here on is compared."""

    async def sleep_until(self, due_ms: float) -> None: ...

    async def step_at(self, due_ms: float) -> None:
        """Sleeps until a step is due. Waking late is a slip."""

    async def went_offline(self) -> None:
        """Lets the page learn that its connections were cut."""

    async def acted(self) -> None:
        """Lets the page react to an input."""

    async def poll(self, condition: Condition, timeout_ms: float, *, patient: bool = False) -> bool:
        """Lets time pass until the condition holds. A patient wait is for real work, such as loading a model."""

    def stop(self) -> None: ...


async def holds(condition: Condition) -> bool:
    """False as well while the page is between two documents."""
    try:
        return bool(await condition())
    except PageReplaced:
        return False
    except ScriptFailed as error:
        if "__compat" in str(error):
            return False
        raise


class RealClock:
    quiet_ms = 900
    longest_ending_ms = 20_000
    absorbs_jitter_ms = 250.0

    def __init__(self) -> None:
        self.slip_ms = 0.0
        self._loop = asyncio.get_running_loop()
        self._timers: list[asyncio.TimerHandle] = []
        self._has_begun = False

    def now(self) -> float:
        return self._loop.time() * 1000

    def arrive(self, request: Wire, admit: Callable[[float], None]) -> None:
        admit(self.now())

    def at(self, due_ms: float, send: Callable[[], Sent | None]) -> None:
        def fire() -> None:
            self._note_lateness(due_ms)
            send()

        self._timers.append(self._loop.call_at(due_ms / 1000, fire))

    async def navigate(self, go: Callable[[], Awaitable[None]]) -> None:
        await go()

    def begin(self) -> None:
        self._has_begun = True

    async def sleep_until(self, due_ms: float) -> None:
        await asyncio.sleep(max(0, due_ms - self.now()) / 1000)

    async def step_at(self, due_ms: float) -> None:
        # A step that is already late was held up by the page, which is not our slip.
        due_ms = max(due_ms, self.now())
        await self.sleep_until(due_ms)
        self._note_lateness(due_ms)

    async def acted(self) -> None:
        pass

    went_offline = acted

    async def poll(self, condition: Condition, timeout_ms: float, *, patient: bool = False) -> bool:
        start = self.now()
        while not await holds(condition):
            waited = self.now() - start
            if waited > timeout_ms:
                return False
            await asyncio.sleep((POLL_MS + waited / 10) / 1000)
        return True

    def stop(self) -> None:
        for timer in self._timers:
            timer.cancel()

    def _note_lateness(self, due_ms: float) -> None:
        if self._has_begun:
            self.slip_ms = max(self.slip_ms, self.now() - due_ms)
