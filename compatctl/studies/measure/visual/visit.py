"""A visit that ends by looking the page over, clean or with a planted fault."""

import base64
from functools import partial
from typing import Any

from compatctl.studies.measure.scripts import call
from compatctl.studies.measure.visual.design import VIEWPORTS, VisualReading, fault_of
from compatctl.trial.steps import MissedStep
from compatctl.trial.visit import Visit

LINGER_MS = 2000
"""How long each look is held, for a subject that checks a page only after a pause."""
FAULT_TIMEOUT_MS = 1000


class VisualVisit(Visit):
    _reading: VisualReading | None = None
    _missed_step: str | None = None

    async def prepare(self) -> None:
        await super().prepare()
        axes, command = dict(self.trial.axes), self.tab.command
        width, height = VIEWPORTS[axes["viewport"]]
        await command(
            "Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False
        )
        await command(
            "Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": axes["scheme"]}]
        )

    async def act(self) -> None:
        try:
            await super().act()
        except MissedStep as missed:
            if not self.trial.with_subject or fault_of(self.trial):
                raise
            # The subject may be covering the control, which the screenshots will show.
            self._missed_step = str(missed)

    async def await_quiet(self) -> None:
        await super().await_quiet()
        fault = fault_of(self.trial)
        took_effect = await self._plant(fault) if fault else None
        shots = await self._look_over(photograph=fault is None)
        await super().await_quiet()
        self._reading = VisualReading(shots=shots, missed_step=self._missed_step, took_effect=took_effect)

    async def read(self) -> None:
        await super().read()
        if (reading := self._reading) is None:
            return
        if reading.took_effect and (probe := self.seen["probe"]) and probe.visual:
            targets = [notice.target for notice in probe.visual]
            on_fault = await self.tab.evaluate(call("faults", "selectingFault", targets))
            reading = reading.model_copy(update={"on_fault": tuple(on_fault)})
        self.seen["measured"] = reading.model_dump(mode="json")

    async def _plant(self, fault: str) -> bool:
        """The first check shares a task with the planting, so that a quick fix cannot hide that it took."""
        if await self.tab.evaluate(call("faults", "plant", fault, self.app.root)):
            return True
        is_in_effect = partial(self.tab.evaluate, call("faults", "isInEffect", fault))
        return await self.clock.poll(is_in_effect, FAULT_TIMEOUT_MS, patient=True)

    async def _look_over(self, *, photograph: bool) -> dict[str, str]:
        tab, clock, shots = self.tab, self.clock, {}

        async def linger(look: str) -> None:
            await clock.acted()
            await clock.sleep_until(clock.now() + LINGER_MS)
            if photograph:
                shots[look] = base64.b64encode(await tab.screenshot()).decode()

        await tab.hover(0, 0)
        await self._page("scrollToTop")
        await linger("top")
        await tab.press("Tab")
        if point := await self._page("focusFirstControl", self.app.root):
            await tab.hover(*point)
            await linger("hover and focus")
        if await self._page("scrollToEnd"):
            await linger("end")
        return shots

    async def _page(self, function: str, *values: object) -> Any:
        return await self.tab.evaluate(call("looks", function, *values))
