"""Ends a visit by looking the page over, clean or with a planted fault."""

import base64
from dataclasses import dataclass, field
from functools import partial

from compatctl.browser.scripts import script_call
from compatctl.trial.steps import MissedStep
from compatctl.trial.visit import Instrument, Visit

LINGER_MS = 2000
"""How long each look is held, for a subject that checks a page only after a pause."""
FAULT_TIMEOUT_MS = 1000
RETRY_MS = 1000
"""After which a user tries again what did not work."""


@dataclass
class Looks(Instrument):
    width: int
    height: int
    scheme: str
    fault: str | None = None
    missed_step: str | None = field(default=None, init=False)

    async def before_load(self, visit: Visit) -> None:
        size, scheme = (
            {"width": self.width, "height": self.height},
            {"name": "prefers-color-scheme", "value": self.scheme},
        )
        await visit.tab.command("Emulation.setDeviceMetricsOverride", **size, deviceScaleFactor=1, mobile=False)
        await visit.tab.command("Emulation.setEmulatedMedia", features=[scheme])

    async def after_steps(self, visit: Visit) -> None:
        """It takes the scenario's steps itself, since one that the subject covers is for the screenshots to show."""
        try:
            await visit.user.perform(visit.spec.backend.scenario.steps)
        except MissedStep as missed:
            if self.fault or not visit.spec.subject:
                raise
            self.missed_step = str(missed)

    async def after_quiet(self, visit: Visit) -> None:
        took_effect = await _plant(visit, self.fault) if self.fault else None
        await visit.tab.evaluate(script_call("looks", "askForCheck"))
        if took_effect:
            await _run_into_fault(visit, scrolls=self.fault == "scroll-lock")
        shots = await _look_over(visit, photograph=self.fault is None)
        await visit.await_quiet()
        on_fault = await visit.tab.evaluate(script_call("faults", "noticesOnFault")) if took_effect else []
        self.reading = {
            "shots": shots,
            "missed_step": self.missed_step,
            "took_effect": took_effect,
            "on_fault": on_fault,
        }


async def _plant(visit: Visit, fault: str) -> bool:
    """The first check shares a task with the planting, so that a quick fix cannot hide that it took."""
    if await visit.tab.evaluate(script_call("faults", "plant", fault, visit.spec.app.root)):
        return True
    is_in_effect = partial(visit.tab.evaluate, script_call("faults", "isInEffect", fault))
    return await visit.clock.poll(is_in_effect, FAULT_TIMEOUT_MS, patient=True)


async def _pause(visit: Visit, ms: int) -> None:
    await visit.clock.acted()
    await visit.clock.sleep_until(visit.clock.now() + ms)


async def _run_into_fault(visit: Visit, *, scrolls: bool) -> None:
    """With real input, since a subject may report a fault only once it has stopped a user."""
    tab = visit.tab
    if scrolls:
        await tab.evaluate(script_call("looks", "scrollToTop"))
        await tab.evaluate(script_call("looks", "dropFocus"))
    await _pause(visit, LINGER_MS)
    point = await tab.evaluate(script_call("faults", "plantedButton"))
    for _ in range(2 if point or scrolls else 0):
        await (tab.click(*point) if point else tab.press("ArrowDown"))
        await _pause(visit, RETRY_MS)


async def _look_over(visit: Visit, *, photograph: bool) -> dict[str, str]:
    tab, shots = visit.tab, {}

    async def linger(look: str) -> None:
        await _pause(visit, LINGER_MS)
        if photograph:
            shots[look] = base64.b64encode(await tab.screenshot()).decode()

    await tab.hover(0, 0)
    await tab.evaluate(script_call("looks", "scrollToTop"))
    await linger("top")
    await tab.press("Tab")
    if point := await tab.evaluate(script_call("looks", "focusFirstControl", visit.spec.app.root)):
        await tab.hover(*point)
        await linger("hover and focus")
    if await tab.evaluate(script_call("looks", "scrollToEnd")):
        await linger("end")
    return shots
