"""When a visit's steps are read. A scripted one keeps to its times, and a real app's waits for each step to settle."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from compatctl.backend.api import Api
from compatctl.backend.site.source import Source
from compatctl.browser.clock import TrialClock, holds
from compatctl.browser.tab import PageReplaced, Tab, ask
from compatctl.definitions.step import Step, as_data
from compatctl.trial.observing import LOADING, Observing, Reading
from compatctl.trial.settling import PAGE_TIMEOUT_MS

LEAST_REST_MS = 150


class Timed:
    """A step lasts until the next one, and is read if the page came to rest in between."""

    def __init__(self, observing: Observing, api: Api) -> None:
        self._observing, self._api = observing, api
        self._open: tuple[str, int | None] | None = None

    async def loaded(self) -> None:
        await self.end()
        self._open = LOADING, None

    async def before_step(self, step: Step) -> None:
        await self.end()
        self._api.step += 1

    async def after_step(self, step: Step, inputs: int) -> None:
        self._open = str(step), None if step.run_checks or step.exercise else inputs

    async def at_rest(self) -> None:
        if not self._api.open_calls:
            await holds(partial(self.end, "step"))

    async def end(self, reading: Reading | None = None) -> None:
        if self._open:
            await self._observing.end_step(self._open[0], reading, inputs=self._open[1], quiet_ms=LEAST_REST_MS)
            self._open = None


class Settled:
    def __init__(
        self,
        observing: Observing,
        api: Api,
        source: Source,
        tab: Tab,
        clock: TrialClock,
        settle: Callable[[], Awaitable[None]],
        reading: Reading,
    ) -> None:
        self._observing, self._api, self._source, self._tab, self._clock = observing, api, source, tab, clock
        self._settle, self._reading = settle, reading

    async def loaded(self) -> None:
        await self._settle()
        await self._read(LOADING, None)

    async def before_step(self, step: Step) -> None:
        opens = "" if step.goto or step.reload or step.back or step.wait_for or step.wait is not None else None
        if step.click and self._source.guard.is_on:
            with suppress(PageReplaced):
                opens = await ask(self._tab, "linkOf", as_data(step.click))
        self._source.begin_step(opens)
        self._api.step += 1

    async def after_step(self, step: Step, inputs: int) -> None:
        await self._read(str(step), inputs)

    async def at_rest(self) -> None: ...

    async def end(self) -> None:
        """What the page does from here on is no longer part of a load or a step."""
        self._source.begin_step(None)
        self._api.step += 1

    async def _read(self, after: str, inputs: int | None) -> None:
        async def is_read() -> bool:
            await self._settle()
            await self._observing.end_step(after, self._reading, inputs=inputs)
            return True

        if not await self._clock.poll(is_read, PAGE_TIMEOUT_MS):
            await self._observing.end_step(after, None, inputs=None)
