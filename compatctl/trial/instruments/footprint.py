"""Finds what the subject adds to the platform, replaces or hides, and what it listens for."""

import json

from compatctl.browser.scripts import script_call
from compatctl.builders.addition import SUBJECT_SCRIPT
from compatctl.plan.spec import LATE_PATCH_MS
from compatctl.programs.page import is_plain
from compatctl.programs.words import words_in
from compatctl.trial.visit import Instrument, Visit


class Footprint(Instrument):
    def first_script(self, visit: Visit) -> str:
        return script_call("footprint", "watchFootprint", visit.spec.app.root)

    async def after_steps(self, visit: Visit) -> None:
        await visit.tab.click(1, 1)
        await visit.tab.press("a")
        found = json.loads(
            await visit.tab.evaluate(f"(async () => __compat.json(await __compatFootprint({LATE_PATCH_MS})))()")
        )
        scripts = (folder / SUBJECT_SCRIPT for folder in visit.served_folders)
        found["words"] = words_in("".join(each.read_text("utf-8") for each in scripts if each.is_file()))
        found["names"] = [each for each in found["names"] if is_plain(each.partition(":")[2])]
        self.reading = {name: sorted(each, key=str) for name, each in found.items()}
