"""Puts native members back once the subject has started, to see which differences then end."""

import asyncio
import json
from collections.abc import Sequence

from compatctl.browser.scripts import arguments, script_call
from compatctl.trial.instruments.source_lines import source_lines
from compatctl.trial.visit import Instrument, Visit


class Restore(Instrument):
    def __init__(self, members: Sequence[str]) -> None:
        self._members = members
        self._texts: dict[str, str] = {}

    def first_script(self, visit: Visit) -> str:
        return script_call("restore", "keepNatives")

    async def before_steps(self, visit: Visit) -> None:
        patched = json.loads(await visit.tab.evaluate(f"__compat.json(__compatRestore({arguments(self._members)}))"))
        self._texts = self._texts or dict(patched)
        self.reading = {"patched": sorted(self._texts)}

    async def at_end(self, visit: Visit) -> None:
        if self.reading and not self._members:
            lines = await asyncio.to_thread(source_lines, self._texts, visit.served_folders)
            self.reading = {**self.reading, "lines": lines}
