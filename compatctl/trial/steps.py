"""Performs a scenario's steps with trusted input."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from compatctl.backend.transports import Transports
from compatctl.browser.clock import TrialClock
from compatctl.browser.tab import Tab, ask
from compatctl.definitions.scenario import Step
from compatctl.masking.record import TYPING
from compatctl.records.trial import CheckResult
from compatctl.trial.page_code import run_checks

ELEMENT_TIMEOUT_MS = 5000
MOST_CATCH_UP_MS = 30
DRAG_PARTS = (0.1, 0.5, 0.9, 1)


class MissedStep(Exception):
    pass


class User:
    def __init__(self, tab: Tab, clock: TrialClock, transports: Transports) -> None:
        self.checks: list[CheckResult] = []
        self.passwords: list[str] = []
        self.declined_checks: list[str] = []
        self.cpu_meter: Callable[[], Awaitable[float]] | None = None
        self.input_cpu_ms: int | None = None
        self._tab, self._clock, self._api, self._transports = tab, clock, transports.api, transports
        # Steps keep to the planned times, so that the usual cost of an input does not add up.
        self._planned_ms = clock.now()

    async def perform(self, steps: Sequence[Step]) -> None:
        self._planned_ms = self._clock.now()
        for step in steps:
            await self._pause(step.after_ms if step.wait is None else step.wait)
            await self._perform(step)

    async def _perform(self, step: Step) -> None:
        tab = self._tab
        if step.click is not None:
            click = partial(tab.click, *await self._locate(step.click))
            await self._repeat(step, [(f"click {step.click}", click)] * step.times)
        elif step.hover is not None:
            await self._act(f"hover {step.hover}", partial(tab.hover, *await self._locate(step.hover)))
        elif step.drag is not None and step.to is not None:
            (x, y), (to_x, to_y) = await self._locate(step.drag), await self._locate(step.to)
            way = [partial(tab.hover, x + (to_x - x) * part, y + (to_y - y) * part) for part in DRAG_PARTS]
            moves = [partial(tab.hold_mouse, x, y, True), *way, partial(tab.hold_mouse, to_x, to_y, False)]
            await self._repeat(step, [(f"drag {step.drag}", move) for move in moves])
        elif step.type is not None:
            if step.into is not None:
                await self._act(f"click {step.into}", partial(tab.click, *await self._locate(step.into)))
                await self._pause(step.every_ms)
            if await ask(tab, "takesPassword"):
                self.passwords += step.type.splitlines()
            keys = ["Enter" if letter == "\n" else letter for letter in step.type * step.times]
            await self._repeat(step, [(TYPING + key, partial(tab.press, key)) for key in keys])
        elif step.press is not None:
            await self._repeat(step, [(f"press {step.press}", partial(tab.press, step.press))] * step.times)
        elif step.offline is not None:
            await self._act("go offline" if step.offline else "go online", partial(self._set_offline, step.offline))
        elif step.wait_for is not None:
            await self._await("shows", step.wait_for)
        elif step.check is not None:
            self.checks.append(CheckResult(name=step.check, value=await ask(tab, "place", step.read)))
        elif step.run_checks is not None:
            self._api.log("step", f"run {step.run_checks}")
            self.checks += await run_checks(tab, step.run_checks, self.declined_checks)
            self._planned_ms = self._clock.now()

    async def _pause(self, ms: int) -> None:
        self._planned_ms += ms
        await self._clock.step_at(self._planned_ms)

    async def _repeat(self, step: Step, inputs: Sequence[tuple[str, Callable[[], Awaitable[None]]]]) -> None:
        for index, (label, send) in enumerate(inputs):
            if index:
                await self._pause(step.every_ms)
            await self._act(label, send)

    async def _act(self, label: str, send: Callable[[], Awaitable[None]]) -> None:
        self._api.log("step", label)
        before_ms = await self.cpu_meter() if self.cpu_meter else 0
        await send()
        await self._clock.acted()
        if self.cpu_meter:
            self.input_cpu_ms = max(self.input_cpu_ms or 0, round(await self.cpu_meter() - before_ms))
        # Catching up after a slow input would bunch the next ones, and make a double click of two clicks.
        self._planned_ms = max(self._planned_ms, self._clock.now() - MOST_CATCH_UP_MS)

    async def _set_offline(self, offline: bool) -> None:
        await self._tab.set_offline(offline)
        if offline:
            self._transports.drop_connections()
            await self._clock.went_offline()

    async def _locate(self, selector: str) -> list[float]:
        point: list[float] = await self._await("locate", selector)  # type: ignore[assignment]
        return point

    async def _await(self, question: str, selector: str) -> object:
        answers: list[object] = []

        async def answered() -> object:
            answers.append(await ask(self._tab, question, selector))
            return answers[-1]

        if not await self._clock.poll(answered, ELEMENT_TIMEOUT_MS):
            obstacle = await ask(self._tab, "obstacle", selector)
            raise MissedStep(f"after {ELEMENT_TIMEOUT_MS} ms, {selector} {obstacle}")
        if len(answers) > 1:
            self._planned_ms = self._clock.now()
        return answers[-1]
