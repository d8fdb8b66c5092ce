"""A first visit that is timed and weighed, and a later one with the cache that it left."""

import asyncio
import json
import time
from typing import Any

from aiohttp import web

from compatctl.backend.server import BLANK_PATH
from compatctl.browser.scripts import script_call
from compatctl.browser.tab import Tab
from compatctl.trial.instruments.weighing import Served, renderer_bytes
from compatctl.trial.visit import Instrument, Visit

KB, MB = 1000, 1000 * 1000
QUIET_MS = 300
LONGEST_SETTLING_MS = 5000


class Cost(Instrument):
    def __init__(self) -> None:
        self._served: list[Served] = []
        self._last_served = 0.0

    def first_script(self, visit: Visit) -> str:
        subject = visit.spec.subject
        return script_call(
            "stopwatch", "startStopwatch", visit.spec.app.ready, subject and subject.definition.script_tag
        )

    def on_response(self, request: web.Request, response: web.StreamResponse) -> None:
        if request.path != BLANK_PATH:
            self._served.append(Served.of(request, response))
            self._last_served = time.monotonic()

    async def after_steps(self, visit: Visit) -> None:
        timings = await self._settled_timings(visit)
        first_visit = list(self._served)
        reading = {name: timings[name] for name in ("load_ms", "lcp_ms", "long_tasks_ms", "ready_ms")}
        reading |= await _memory(visit.tab)
        if visit.spec.conditions.cpu_slowdown == 1:
            await visit.step_away()
            self._served = []
            await visit.load()
            await visit.await_start()
            await self._settled_timings(visit)
            scripts = [each for each in first_visit if each.is_script and each.url in timings["first_load"]]
            parts = {"first_load_js_kb": scripts, "first_visit_kb": first_visit, "later_visit_kb": self._served}
            reading |= {name: sum(each.size for each in served) / KB for name, served in parts.items()}
        self.reading = reading

    async def _settled_timings(self, visit: Visit) -> dict[str, Any]:
        """Waits for a spell with no response and no long task, so that what the subject put off is counted too."""
        started = time.monotonic()
        while True:
            await asyncio.sleep(QUIET_MS / 3000)
            timings: dict[str, Any] = json.loads(await visit.tab.evaluate("__compat.json(__compatStopwatch())"))
            quiet_ms = min(timings["idle_ms"], (time.monotonic() - max(started, self._last_served)) * 1000)
            if quiet_ms >= QUIET_MS or (time.monotonic() - started) * 1000 > LONGEST_SETTLING_MS:
                return timings


async def _memory(tab: Tab) -> dict[str, float | None]:
    await tab.command("HeapProfiler.collectGarbage")
    heap, resident = await tab.command("Runtime.getHeapUsage"), renderer_bytes()
    # The contents of array buffers lie outside V8's own heap.
    heap_bytes = heap["usedSize"] + heap.get("backingStorageSize", 0)
    return {"heap_mb": heap_bytes / MB, "renderer_mb": resident and resident / MB}
