"""A first visit that is timed and weighed, and a later one with the cache that it left; or a flow's steps."""

import asyncio
import json
import time
from typing import Any

from aiohttp import web

from compatctl.backend.server import BLANK_PATH, is_collector_call
from compatctl.browser.scripts import script_call
from compatctl.browser.tab import Tab
from compatctl.trial.instruments.weighing import Served, files_bytes, renderer_bytes
from compatctl.trial.visit import Instrument, Visit

KB, MB = 1000, 1000 * 1000
QUIET_MS = 300
LONGEST_SETTLING_MS = 5000


class _Uploads(Instrument):
    def __init__(self) -> None:
        self._collector: str | None = None
        self._uploaded, self._last_served = 0, 0.0

    async def before_load(self, visit: Visit) -> None:
        self._collector = visit.backend.collector_path

    def on_response(self, request: web.Request, response: web.StreamResponse) -> None:
        self._last_served = time.monotonic()
        if is_collector_call(self._collector, request.path):
            self._uploaded += len(request.rel_url.raw_path_qs) + (request.content_length or request.content.total_bytes)

    async def _uploaded_kb(self, visit: Visit) -> float | None:
        """Leaves the page, since many libraries send what they have gathered only then."""
        await visit.step_away()
        left = time.monotonic()

        async def is_quiet() -> bool:
            return (time.monotonic() - max(left, self._last_served)) * 1000 >= QUIET_MS

        await visit.clock.poll(is_quiet, LONGEST_SETTLING_MS if self._collector else 0)
        return self._uploaded / KB if self._collector or not visit.spec.subject else None


class FlowCost(_Uploads):
    def __init__(self) -> None:
        super().__init__()
        self._figures: dict[str, float | None] = {}

    async def after_steps(self, visit: Visit) -> None:
        assert visit.spec.site
        used = [each.cpu_ms or 0 for each in visit.observing.steps[1 + visit.spec.site.login_steps :]]
        heap_mb = (await _memory(visit.tab))["heap_mb"]
        self._figures = {"steps_cpu_ms": sum(used), "slowest_step_ms": max(used), "steps_heap_mb": heap_mb}

    async def at_end(self, visit: Visit) -> None:
        if self._figures:
            self.reading = self._figures | {"uploaded_kb": await self._uploaded_kb(visit)}


class Cost(_Uploads):
    def __init__(self) -> None:
        super().__init__()
        self._served: list[Served] = []

    def first_script(self, visit: Visit) -> str:
        subject = visit.spec.subject
        return script_call(
            "stopwatch", "startStopwatch", visit.spec.app.ready, subject and subject.definition.script_tag
        )

    def on_response(self, request: web.Request, response: web.StreamResponse) -> None:
        super().on_response(request, response)
        if request.path != BLANK_PATH:
            self._served.append(Served.of(request, response))

    async def after_steps(self, visit: Visit) -> None:
        timings = await self._settled_timings(visit)
        first_visit = list(self._served)
        reading = {name: timings[name] for name in ("load_ms", "lcp_ms", "long_tasks_ms", "ready_ms")}
        reading |= await _memory(visit.tab)
        if visit.spec.conditions.cpu_slowdown == 1:
            reading["uploaded_kb"] = await self._uploaded_kb(visit)
            self._served = []
            await visit.load()
            await visit.await_start()
            await self._settled_timings(visit)
            scripts = [each for each in first_visit if each.is_script and each.url in timings["first_load"]]
            parts = {"first_load_js_kb": scripts, "first_visit_kb": first_visit, "later_visit_kb": self._served}
            reading |= {name: sum(each.size for each in served) / KB for name, served in parts.items()}
            reading["build_kb"] = _build_kb(visit)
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


def _build_kb(visit: Visit) -> float | None:
    if visit.backend.site:
        return files_bytes(visit.backend.site.library_files) / KB
    built, static = visit.materials.build(visit.spec.build).folder, visit.spec.app.static
    return files_bytes((built / static).rglob("*")) / KB if built and static else None


async def _memory(tab: Tab) -> dict[str, float | None]:
    await tab.command("HeapProfiler.collectGarbage")
    heap, resident = await tab.command("Runtime.getHeapUsage"), renderer_bytes()
    # The contents of array buffers lie outside V8's own heap.
    heap_bytes = heap["usedSize"] + heap.get("backingStorageSize", 0)
    return {"heap_mb": heap_bytes / MB, "renderer_mb": resident and resident / MB}
