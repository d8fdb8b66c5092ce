"""Undoes some of what the subject does to the page, to see which differences then end."""

import asyncio
import json
from collections.abc import Sequence
from contextlib import suppress

from compatctl.browser.scripts import script_call
from compatctl.browser.tab import PageReplaced, ScriptFailed
from compatctl.trial.instruments.source_lines import lines_of_stacks, source_lines
from compatctl.trial.visit import Instrument, Visit


class Restore(Instrument):
    def __init__(self, members: Sequence[str], silences_collector: bool = False) -> None:
        self._members, self._silences_collector = members, silences_collector
        self._texts: dict[str, str] = {}
        self._stacks: dict[str, str] = {}

    def frames_script(self) -> str:
        return script_call("restore", "undo", self._members)

    async def before_load(self, visit: Visit) -> None:
        visit.backend.collector_is_silent = self._silences_collector

    async def before_steps(self, visit: Visit) -> None:
        with suppress(PageReplaced, ScriptFailed):
            seen = json.loads(await visit.tab.evaluate("__compat.json(__compatRestore())"))
            self._texts, self._stacks = seen["texts"] | self._texts, seen["stacks"] | self._stacks

    async def at_end(self, visit: Visit) -> None:
        await self.before_steps(visit)
        self.reading = {"patched": sorted(self._texts | self._stacks), "empty_replies": visit.backend.empty_replies}
        if not self._members:
            lines = await asyncio.to_thread(source_lines, self._texts, visit.served_folders)
            lines |= await asyncio.to_thread(lines_of_stacks, self._stacks | visit.tab.log.stacks, visit.served_folders)
            self.reading = {**self.reading, "lines": lines}
