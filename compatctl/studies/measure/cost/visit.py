"""A first visit that is timed and weighed, and a later one with the cache that it left."""

import json
from typing import Any

from aiohttp import web

from compatctl.backend.front import BLANK_PATH
from compatctl.studies.measure.cost.weighing import Served, renderer_bytes
from compatctl.studies.measure.scripts import call
from compatctl.trial.visit import Visit

KB, MB = 1000, 1000 * 1000
QUIET_MS = 300
LONGEST_SETTLING_MS = 5000


class CostVisit(Visit):
    def init_script(self) -> str:
        stopwatch = call("stopwatch", "startStopwatch", self.app.ready, self.plan.subject.script_tag)
        return f"{super().init_script()};\n{stopwatch}"

    async def prepare(self) -> None:
        self._served: list[Served] = []
        self._last_served_ms = 0.0
        self.site.on_response = self._note_response
        await super().prepare()

    async def act(self) -> None:
        timings = await self._settled_timings()
        first_visit, self._served = self._served, []
        reading = {name: timings[name] for name in ("load_ms", "lcp_ms", "long_tasks_ms", "ready_ms")}
        reading |= await self._memory()
        if self.setup.conditions.cpu_slowdown == 1:
            await self.clock.open(self.origin + BLANK_PATH)
            self._served = []
            await self.load()
            await self.await_start()
            await self._settled_timings()
            scripts = [each for each in first_visit if each.is_script and each.url in timings["first_load"]]
            parts = {"first_load_js_kb": scripts, "first_visit_kb": first_visit, "later_visit_kb": self._served}
            reading |= {name: sum(each.size for each in served) / KB for name, served in parts.items()}
        self.seen["measured"] = reading

    async def await_quiet(self) -> None:
        """No step was taken, and each load has been waited for."""

    def _note_response(self, request: web.Request, response: web.StreamResponse) -> None:
        if request.path != BLANK_PATH:
            self._served.append(Served.of(request, response))
            self._last_served_ms = self.clock.now()

    async def _settled_timings(self) -> dict[str, Any]:
        """Waits for a spell with no response and no long task, so that what the subject put off is counted too."""
        clock, started = self.clock, self.clock.now()
        while True:
            await clock.sleep_until(clock.now() + QUIET_MS / 3)
            timings: dict[str, Any] = json.loads(await self.tab.evaluate("__compat.json(__compatStopwatch())"))
            quiet_ms = min(timings["idle_ms"], clock.now() - max(started, self._last_served_ms))
            if quiet_ms >= QUIET_MS or clock.now() - started > LONGEST_SETTLING_MS:
                return timings

    async def _memory(self) -> dict[str, float | None]:
        await self.tab.command("HeapProfiler.collectGarbage")
        heap, resident = await self.tab.command("Runtime.getHeapUsage"), renderer_bytes()
        # The contents of array buffers lie outside V8's own heap.
        heap_bytes = heap["usedSize"] + heap.get("backingStorageSize", 0)
        return {"heap_mb": heap_bytes / MB, "renderer_mb": resident and resident / MB}
