"""A one-page site with an API whose answers the test releases, and the adapter's CDN addresses, all on loopback."""

import asyncio
import json
from collections import defaultdict
from pathlib import Path

from aiohttp import web

from compatctl.backend.cdn import cdn_response
from compatctl.definitions.base import merged
from compatctl.definitions.catalog import load_catalog
from compatctl.genclass.records import ProbeReport
from compatctl.measure.notices import Notice
from compatctl.records.trial import Readiness

SOURCE = load_catalog().subject("standin")
SUBJECT = SOURCE.definition
PACKAGE = SOURCE.path("packages", SUBJECT.packages["@genclass/runtime"])
PROBE = f"(function () {{{SOURCE.path('probe', SUBJECT.probe).read_text()}\n}})();"
HERE = Path(__file__).parent
# A plugin ahead of the probe's, through which a test reaches the runtime, or makes it look like another version.
SPY = "GENCLASS_CONFIG.plugins = [{name: 'spy', setup(api) { globalThis.api = api; %s }}]"
SPYING = SPY % ""


class WholeReport(Readiness, ProbeReport, extra="forbid"):
    blind_to: tuple[str, ...] = ()
    visual: tuple[Notice, ...] | None = None
    flows: tuple[Notice, ...] | None = None


class Backend:
    def __init__(self, bundle, mounts):
        self.bundle, self.mounts = bundle, mounts
        self.origin = ""
        self.reset()

    def reset(self):
        self.calls, self.has_worker = [], True
        self.held = defaultdict(asyncio.Queue)

    async def arrival(self, call):
        """Waits for a call such as "GET /api/search?q=a". Setting the result answers it with that status."""
        return await asyncio.wait_for(self.held[call].get(), 30)

    async def answer(self, call, status=200):
        (await self.arrival(call)).set_result(status)

    async def handle(self, request):
        if request.secure:
            return cdn_response(self.mounts, f"https://{request.host}{request.path}") or web.Response(status=403)
        if request.path.startswith("/api/"):
            call, status = f"{request.method} {request.path_qs}", asyncio.get_running_loop().create_future()
            self.calls.append(call)
            self.held[call].put_nowait(status)
            kind = "text/event-stream" if request.path == "/api/events" else "text/plain"
            return web.Response(status=await status, text=request.query.get("q", "item"), content_type=kind)
        script_tag = request.path == "/script-tag"
        headers = {"Content-Security-Policy": SUBJECT.csp.script_tag_policy if script_tag else SUBJECT.csp.policy}
        if "no-workers" in request.query:
            headers["Content-Security-Policy"] += ", worker-src 'none'"
        if "cdn-workers" in request.query:
            allowed = "blob: https://cdn.jsdelivr.net;"
            headers["Content-Security-Policy"] = headers["Content-Security-Policy"].replace("blob:;", allowed)
        if request.path == "/worker.js" and not self.has_worker:
            return web.Response(status=404, headers={"Cache-Control": "no-store"})
        if request.path.endswith(".js"):
            folder = HERE if request.path == "/app.js" else self.bundle
            return web.Response(
                body=(folder / request.path[1:]).read_bytes(), content_type="text/javascript", headers=headers
            )
        install = f'src="{SUBJECT.script_tag}"' if script_tag else 'type="module" src="/entry.js"'
        page = f'<!doctype html><script {install}></script><body><script type="module" src="/app.js"></script>'
        return web.Response(text=page, content_type="text/html", headers=headers)


class Visit:
    def __init__(self, page):
        self.page = page
        self.errors, self.console, self.workers = [], [], []
        page.on("pageerror", lambda error: self.errors.append(error.message))
        page.on("console", lambda message: self.console.append((message.type, message.text)))
        page.on("worker", lambda worker: self.workers.append(worker))

    async def load(self, url, mode, config, before):
        config = merged(merged(SUBJECT.config, SUBJECT.modes[mode].config), config)
        await self.page.add_init_script(f"globalThis.{SUBJECT.config_global} = {json.dumps(config)}; {before}; {PROBE}")
        await self.page.goto(url)
        await self.until("__compatProbe.state() !== 'starting'")

    async def until(self, condition):
        # Playwright's own wait needs eval, which the CSP forbids.
        async with asyncio.timeout(60):
            while not await self.page.evaluate(condition):
                await self.page.evaluate("new Promise(requestAnimationFrame)")

    async def report(self):
        raw = await self.page.evaluate("JSON.stringify(__compatProbe.report())")
        return WholeReport.model_validate_json(raw, strict=True)

    async def shown(self):
        return await self.page.evaluate("shown")


async def overtake(page, site):
    """Types two letters, and answers the second search before the first."""
    await page.page.type("#query", "ab")
    older = await site.arrival("GET /api/search?q=a")
    await site.answer("GET /api/search?q=ab")
    await page.until("shown.length === 1")
    older.set_result(200)
