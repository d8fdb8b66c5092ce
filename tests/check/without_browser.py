"""A checked app behind the real proxy, guard, recorder and player. A plain client stands for the browser."""

import json
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cache

import aiohttp
from multidict import CIMultiDictProxy

from compatctl.appcheck.options import checked_app
from compatctl.backend.api import Api
from compatctl.backend.app_server import LONGEST_HEADER_BYTES
from compatctl.backend.cdn import make_certificate
from compatctl.backend.server import Backend, TabServer
from compatctl.backend.site.front import Site
from compatctl.backend.transports import Transports
from compatctl.browser.clock import RealClock
from compatctl.definitions.scenario import Scenario
from compatctl.plan.latencies import Latencies
from compatctl.plan.spec import SiteBackend
from compatctl.records.recording import Recording
from compatctl.sites.running import site_files
from compatctl.sites.signing_in import first_recording
from compatctl.sites.target import Naming, planned_app
from compatctl.store.folder import update_secrets

FLOW, SCENARIO = "flow", Scenario(apps=("app",))
AS_A_PAGE = {"Accept": "text/html,application/xhtml+xml", "Sec-Fetch-Mode": "navigate", "Sec-Fetch-Dest": "document"}
_tls = cache(lambda: make_certificate([]).context)


@dataclass
class Answer:
    status: int
    headers: CIMultiDictProxy
    body: bytes

    @property
    def data(self):
        return json.loads(self.body)


class Page:
    def __init__(self, client, site, api):
        self._client, self.site, self._api = client, site, api

    def step(self, opens=None):
        """`opens` is the address of the link that it follows."""
        self.site.source.begin_step(opens)

    async def open(self, address="/", method="GET", **given):
        return await self.ask(method, address, headers=AS_A_PAGE, **given)

    async def ask(self, method, address, purpose="empty", headers=None, **given):
        headers = {"Sec-Fetch-Mode": "cors", "Sec-Fetch-Dest": purpose} | (headers or {})
        address = address if "://" in address else self.site.origin + address
        async with self._client.request(method, address, headers=headers, allow_redirects=False, **given) as answer:
            return Answer(answer.status, answer.headers, await answer.read())

    def socket(self, path):
        return self._client.ws_connect(self.site.origin + path)

    @property
    def calls(self):
        return self._api.other_calls

    @property
    def held_back(self):
        return [f"{each.method} {each.path}" for each in self.calls if each.fate == "held-back"]

    @property
    def unanswered(self):
        return self.site.source.unanswered


class CheckedApp:
    def __init__(self, folder, target, **flags):
        """The flags are those of `compatctl check`."""
        app = checked_app({"target": str(target), **flags})
        self.target = planned_app(app, Naming("", {})).target
        files = site_files(self.target, folder, folder, folder / "secrets.json", None)
        self._files = files.model_copy(update={"scratch": folder})
        self.recording = first_recording(app, self.target)

    def record(self, **spec):
        return self._visit("recording", self.target.base or self.target.own, **spec)

    def replay(self, **spec):
        return self._visit("recorded", self.target.own, **spec)

    def live(self, **spec):
        return self._visit("live", self.target.own, **spec)

    @asynccontextmanager
    async def _visit(self, kind, side, scripts=(), reaches_server=True, scenario=SCENARIO, **keys):
        update_secrets(self._files.recording, recording=self.recording)
        files = self._files.model_copy(update={"reaches_server": reaches_server and not self.target.has_har})
        spec = SiteBackend(
            name=FLOW, scenario=scenario, kind=kind, target=self.target, side=side, date_ms=0, random_seed=0, **keys
        )
        api = Api(SCENARIO, Latencies(FLOW, SCENARIO, 1, spec.delays), RealClock())
        server, site = TabServer((), _tls()), Site(spec, files, api, scripts)
        server.backend = backend = Backend(SCENARIO, {}, Transports(api, None), site.handle, site, document=b"")
        await server.start()
        try:
            async with aiohttp.ClientSession(
                proxy=f"http://127.0.0.1:{server.proxy.port}",
                cookie_jar=aiohttp.DummyCookieJar(),
                max_field_size=LONGEST_HEADER_BYTES,
            ) as client:
                yield Page(client, site, api)
        finally:
            await site.source.close()
            await server.stop()
        assert backend.failures == []
        if kind == "recording":
            self.recording.add(Recording.model_validate_json(self._files.taken(FLOW).read_bytes()))
