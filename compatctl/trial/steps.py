"""Performs a scenario's steps with trusted input."""

import mimetypes
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath
from typing import Any, Protocol

from compatctl.backend.transports import Transports
from compatctl.browser.clock import TrialClock, holds
from compatctl.browser.tab import PageReplaced, Tab, ask
from compatctl.definitions.step import Step, Where, as_data
from compatctl.machine import stretched
from compatctl.masking.record import TYPING
from compatctl.records.trial import CheckResult
from compatctl.trial.page_code import run_checks
from compatctl.trial.tempo import Tempo

ELEMENT_TIMEOUT_MS = 5000
DRAG_PARTS = (0.1, 0.5, 0.9, 1)
RESTFUL_PAUSE_MS, READING_MS = 300, 50


class MissedStep(Exception):
    pass


class Watcher(Protocol):
    """Is told of each step."""

    async def before_step(self, step: Step) -> None: ...

    async def after_step(self, step: Step, inputs: int) -> None: ...

    async def at_rest(self) -> None:
        """A step that keeps to a plan is about to come, after a long pause."""


class User:
    def __init__(
        self,
        tab: Tab,
        clock: TrialClock,
        transports: Transports,
        files: Mapping[str, str],
        navigate: Callable[[Step], Awaitable[None]],
        watcher: Watcher,
        tempo: Tempo,
    ) -> None:
        self.checks: list[CheckResult] = []
        self.passwords: list[str] = []
        self.declined_checks: list[str] = []
        self._tab, self._clock, self._api, self._transports = tab, clock, transports.api, transports
        self.files, self._navigate, self.watcher = dict(files), navigate, watcher
        self.on_waiting: Callable[[], object] = lambda: None
        """Told when a step's element is not there yet."""
        self._tempo, self._inputs = tempo, 0
        # Steps keep to the planned times, so that the usual cost of an input does not add up.
        self._planned_ms = clock.now()

    async def perform(self, steps: Sequence[Step]) -> None:
        self._planned_ms = self._clock.now()
        for step in steps:
            pause_ms = step.after_ms if step.wait is None else step.wait
            if pause_ms >= RESTFUL_PAUSE_MS and not self._tempo.takes_its_time:
                await self._pause(pause_ms - READING_MS)
                await self.watcher.at_rest()
                pause_ms = READING_MS
            await self._pause(pause_ms)
            await self.watcher.before_step(step)
            self._inputs = 0
            await self._perform(step)
            await self.watcher.after_step(step, self._inputs)
            self._planned_ms = self._tempo.planned_end(self._planned_ms, self._clock.now())

    async def press_again(self, step: Step) -> bool:
        """A click only if its element can still take one. Gives whether the user did."""
        if step.click is None:
            await self._act("press again", partial(self._tab.press, "Enter"))
            return True
        with suppress(PageReplaced):
            if point := await ask(self._tab, "locate", as_data(step.click)):
                await self._act("press again", partial(self._tab.click, *point))
                return True
        return False

    async def _aim(self, where: Where) -> tuple[float, float]:
        x, y = await self._await("locate", where)
        if self._tempo.takes_its_time:
            await self._tab.hover(x, y)
        return x, y

    async def _perform(self, step: Step) -> None:
        tab = self._tab
        if step.click is not None:
            click = partial(tab.click, *await self._aim(step.click))
            await self._repeat(step, [(str(step), click)] * step.times)
        elif step.double_click is not None:
            x, y = await self._aim(step.double_click)
            await self._repeat(step, [(str(step), partial(tab.click, x, y, count)) for count in (1, 2)])
        elif step.right_click is not None:
            await self._act(str(step), partial(tab.click, *await self._aim(step.right_click), 1, "right"))
        elif step.wheel is not None:
            x, y = await self._aim(step.over) if step.over else await tab.observe("[innerWidth / 2, innerHeight / 2]")
            await self._act(str(step), partial(tab.turn_wheel, x, y, step.wheel))
        elif step.hover is not None:
            await self._act(str(step), partial(tab.hover, *await self._await("locate", step.hover)))
        elif step.drag is not None and step.to is not None:
            (x, y), (to_x, to_y) = await self._aim(step.drag), await self._await("locate", step.to)
            way = [partial(tab.hover, x + (to_x - x) * part, y + (to_y - y) * part) for part in DRAG_PARTS]
            moves = [partial(tab.hold_mouse, x, y, True), *way, partial(tab.hold_mouse, to_x, to_y, False)]
            await self._repeat(step, [(f"drag {step.drag}", move) for move in moves])
        elif step.type is not None:
            await self._type(step, step.type)
        elif step.select is not None and step.into is not None:
            await self._act(str(step), partial(self._await, "choose", step.into, step.select))
        elif step.upload is not None and step.into is not None:
            file = PurePosixPath(step.upload).name, mimetypes.guess_type(step.upload)[0] or "", self.files[step.upload]
            await self._act(str(step), partial(self._await, "attach", step.into, *file))
        elif step.press is not None:
            await self._repeat(step, [(str(step), partial(tab.press, step.press))] * step.times)
        elif step.goto or step.reload or step.back:
            await self._act(str(step), partial(self._navigate, step))
        elif step.offline is not None:
            await self._act("go offline" if step.offline else "go online", partial(self.set_offline, step.offline))
        elif step.wait_for is not None:
            await self._await("shows", step.wait_for)
        elif step.check is not None:
            self.checks.append(CheckResult(name=step.check, value=await ask(tab, "place", step.read)))
        elif step.run_checks is not None:
            self._api.log("step", f"run {step.run_checks}")
            self.checks += await run_checks(tab, step.run_checks, self.declined_checks)
            self._planned_ms = self._clock.now()

    async def _type(self, step: Step, text: str) -> None:
        if step.into is not None:
            await self._act(f"click {step.into}", partial(self._tab.click, *await self._aim(step.into)))
            await self._pause(self._tempo.between_inputs_ms(step))
        if await ask(self._tab, "takesPassword"):
            self.passwords += text.splitlines()
        if step.clear:
            await self._act("select the field's text", partial(self._tab.press, "Control+a"))
        keys = ["Enter" if letter == "\n" else letter for letter in text * step.times]
        await self._repeat(step, [(TYPING + key, partial(self._tab.press, key)) for key in keys])

    async def _pause(self, ms: int) -> None:
        self._planned_ms += ms
        await self._clock.step_at(self._planned_ms)

    async def _repeat(self, step: Step, inputs: Sequence[tuple[str, Callable[[], Awaitable[None]]]]) -> None:
        for index, (label, send) in enumerate(inputs):
            if index:
                await self._pause(self._tempo.between_inputs_ms(step))
            await self._act(label, send)

    async def _act(self, label: str, send: Callable[[], Awaitable[object]]) -> None:
        self._api.log("step", label)
        self._inputs += 1
        await send()
        await self._clock.acted()
        # Catching up after a slow input would bunch the next ones, and make a double click of two clicks.
        self._planned_ms = max(self._planned_ms, self._clock.now() - self._tempo.most_catch_up_ms)

    async def set_offline(self, offline: bool) -> None:
        await self._tab.set_offline(offline)
        if offline:
            self._transports.drop_connections()
            await self._clock.went_offline()

    async def _await(self, question: str, where: Where, *more: str) -> Any:
        answers: list[object] = []

        async def answered() -> object:
            if answers:
                await finish_animations(self._tab)
            answers.append(await ask(self._tab, question, as_data(where), *more))
            if not answers[-1]:
                self.on_waiting()
            return answers[-1]

        # A real app may wait for a worker or a database, which keep to real time.
        timeout_ms = stretched(ELEMENT_TIMEOUT_MS) if self._tempo.takes_its_time else ELEMENT_TIMEOUT_MS
        if not await self._clock.poll(answered, timeout_ms, patient=self._tempo.takes_its_time):
            obstacle = await ask(self._tab, "obstacle", as_data(where))
            raise MissedStep(f"after {ELEMENT_TIMEOUT_MS} ms, {where} {obstacle}")
        if len(answers) > 1:
            self._planned_ms = self._clock.now()
        return answers[-1]


async def next_frame(tab: Tab) -> None:
    await holds(partial(tab.observe, "__compatObserver.quiet()"))


async def finish_animations(tab: Tab) -> None:
    """The page hears of their end in the next frame."""
    if await holds(partial(ask, tab, "finishAnimations")):
        await next_frame(tab)
