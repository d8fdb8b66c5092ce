"""Finds what the subject adds to the platform, replaces or hides, and what it listens for."""

import json

from compatctl.browser.scripts import script_call
from compatctl.plan.spec import LATE_PATCH_MS
from compatctl.trial.visit import Instrument, Visit


class Footprint(Instrument):
    def first_script(self, visit: Visit) -> str:
        return script_call("footprint", "watchFootprint")

    async def after_steps(self, visit: Visit) -> None:
        await visit.tab.click(1, 1)
        await visit.tab.press("a")
        found = json.loads(
            await visit.tab.evaluate(f"(async () => __compat.json(await __compatFootprint({LATE_PATCH_MS})))()")
        )
        self.reading = {name: sorted(each, key=str) for name, each in found.items()}
