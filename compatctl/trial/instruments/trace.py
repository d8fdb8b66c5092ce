"""Writes a Playwright trace, and leaves a window open for a moment."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from compatctl.trial.visit import Instrument, Visit

HEADED_PAUSE_S = 3


@dataclass
class Trace(Instrument):
    file: str
    """Empty to show the window and keep no trace."""

    async def before_load(self, visit: Visit) -> None:
        from compatctl.browser.playwright_tab import PlaywrightTab  # slow to import, and most workers never need it

        assert isinstance(visit.tab, PlaywrightTab)
        self._tracing = visit.tab.context.tracing
        with suppress(Exception):  # Not every browser can be traced, which the missing file shows.
            await self._tracing.start(title=visit.spec.name.id, screenshots=True, snapshots=True)

    async def at_end(self, visit: Visit) -> None:
        with suppress(Exception):
            await self._tracing.stop(path=self.file or None)
        await asyncio.sleep(HEADED_PAUSE_S * visit.spec.headed)
