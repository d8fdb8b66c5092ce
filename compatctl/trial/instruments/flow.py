"""Repeats one click, in one page load or in several, and then breaks one of the steps that follow it."""

import json
from dataclasses import dataclass
from typing import Any

from compatctl.browser.scripts import arguments, script_call
from compatctl.browser.tab import ask_of_subject
from compatctl.definitions.step import Step
from compatctl.trial.visit import Instrument, Visit

BETWEEN_CLICKS_MS = 2000
VERDICT_MS = 12_000
"""How long the subject gets to report, after a page load's last repeat and after the break."""


@dataclass
class Flow(Instrument):
    click: str
    first: str | None
    """A click that brings the page back to where the flow starts."""
    adds_reload: bool
    repeats: list[int]
    """In each page load."""
    absence: str

    def first_script(self, visit: Visit) -> str:
        return script_call("witness", "witness", visit.spec.app.root)

    async def after_steps(self, visit: Visit) -> None:
        loads: list[dict[str, Any]] = []
        for times in self.repeats:
            if loads:
                await visit.step_away()
                await visit.tab.evaluate("sessionStorage.clear()")
                await visit.load()
                await visit.await_start()
            earlier = await _witness(visit, "beginSession", self.adds_reload)
            repeats = [await self._use(visit) for _ in range(times)]
            await visit.clock.sleep_until(visit.clock.now() + VERDICT_MS)
            loads.append({"earlier": earlier, "repeats": repeats, "notices": await _notices(visit)})
        broken = await self._use(visit, self.absence)
        self.reading = {"sessions": loads, "broken": broken, "after_break": await _notices(visit)}

    async def _use(self, visit: Visit, absence: str | None = None) -> dict[str, Any]:
        if self.first:
            await visit.user.perform([Step(click=self.first, after_ms=0), Step(wait=BETWEEN_CLICKS_MS)])
        if absence in ("response", "write"):
            visit.api.withhold("answer" if absence == "response" else "body")
        earlier_calls = len(visit.api.calls)
        await _witness(visit, "watch", self.click, absence)
        pause_ms = BETWEEN_CLICKS_MS + VERDICT_MS * bool(absence)
        await visit.user.perform([Step(click=self.click, after_ms=0), Step(wait=pause_ms)])
        return {
            "statuses": [each.status for each in visit.api.requests()[earlier_calls:]],
            **await _witness(visit, "seen"),
        }


async def _notices(visit: Visit) -> object:
    report = (await ask_of_subject(visit.tab, "account"))["probe"]
    return report.get("flows") if report and report.get("state") == "ready" else None


async def _witness(visit: Visit, function: str, *values: object) -> Any:
    return json.loads(await visit.tab.evaluate(f"__compat.json(__compatWitness.{function}({arguments(*values)}))"))
