"""What the trials of one process share: browsers, app servers, and the CDN's certificate."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self

from aiohttp import web

from compatctl.backend.app_server import AppServer
from compatctl.backend.cdn import make_certificate
from compatctl.backend.files import static_response
from compatctl.backend.front import Handler
from compatctl.builders.node import host_environment
from compatctl.matrix.base import BrowserName
from compatctl.matrix.trials import Setup
from compatctl.records.plan import Plan, Row
from compatctl.trial.browsers import find_browser
from compatctl.trial.devtools.browser import DevtoolsBrowser
from compatctl.trial.devtools.foresight import Habits
from compatctl.trial.materials import BuiltApp, Materials
from compatctl.trial.tab import Tab

if TYPE_CHECKING:
    from playwright.async_api import Playwright

LONGEST_TURN_TO_LOAD_S = 2
TRIALS_PER_BROWSER = 600
"""A browser grows as it is used, so it is replaced after this many."""


class Browser(Protocol):
    @property
    def is_alive(self) -> bool: ...
    async def start(self) -> None: ...
    async def new_tab(self, proxy_port: int, direct_hosts: str) -> Tab: ...
    async def stop(self) -> None: ...


@dataclass(frozen=True)
class Driver:
    browser: BrowserName
    over_devtools: bool

    @staticmethod
    def of(setup: Setup) -> "Driver":
        needs_devtools = setup.clock == "virtual" or setup.conditions.hidden
        return Driver(setup.browser, setup.browser == "chromium" and needs_devtools)


@dataclass(eq=False)
class SharedBrowser:
    browser: Browser
    tabs: int = 0
    trials: int = 0

    @property
    def is_spent(self) -> bool:
        return self.trials >= TRIALS_PER_BROWSER or not self.browser.is_alive


class Rig:
    def __init__(self, plan: Plan, materials: Materials, *, headed: bool = False) -> None:
        self.plan, self.materials, self._headed = plan, materials, headed
        self.mounts = materials.cdn_mounts(plan)
        self.certificate = make_certificate([mount.host for mount in self.mounts])
        probe = plan.subject.probe
        self.probe = (materials.subject / probe).read_text(encoding="utf-8-sig") if probe else None
        self.habits: dict[Row, Habits] = defaultdict(Habits)
        self._loading = asyncio.Semaphore()
        self._playwright: Playwright | None = None
        self._current: dict[Driver, SharedBrowser] = {}
        self._browsers: list[SharedBrowser] = []
        self._launching = asyncio.Lock()
        self._servers: dict[tuple[str, bool], AppServer] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(
            *(server.stop() for server in self._servers.values()), *(shared.browser.stop() for shared in self._browsers)
        )
        if self._playwright:
            await self._playwright.stop()

    async def borrow_browser(self, driver: Driver) -> SharedBrowser:
        async with self._launching:
            shared = self._current.get(driver)
            if shared is None or shared.is_spent:
                browser = await self.new_browser(driver)
                await browser.start()
                self._current[driver] = SharedBrowser(browser)
                self._browsers.append(self._current[driver])
            self._current[driver].tabs += 1
            borrowed = self._current[driver]
        for idle in [other for other in self._browsers if other.tabs == 0]:
            await self._retire(idle)
        return borrowed

    async def return_browser(self, shared: SharedBrowser) -> None:
        shared.tabs -= 1
        if shared.tabs == 0 and shared.is_spent:
            await self._retire(shared)

    async def new_browser(self, driver: Driver) -> Browser:
        installed = find_browser(driver.browser, headed=self._headed)
        if driver.over_devtools:
            return DevtoolsBrowser(installed, self.certificate.spki)
        # Imported late: a virtual run that never needs Playwright's driver does not pay for it.
        from playwright.async_api import async_playwright

        from compatctl.trial.playwright_tab import PlaywrightBrowser

        self._playwright = self._playwright or await async_playwright().start()
        return PlaywrightBrowser(self._playwright, installed, self.certificate.spki, headed=self._headed)

    @asynccontextmanager
    async def turn_to_load(self) -> AsyncIterator[None]:
        """On the real clock pages load one at a time, which leaves the CPU to those that are being timed."""
        await self._loading.acquire()
        turn = asyncio.ensure_future(asyncio.sleep(LONGEST_TURN_TO_LOAD_S))
        turn.add_done_callback(lambda _: self._loading.release())
        try:
            yield
        finally:
            turn.cancel()

    @asynccontextmanager
    async def serve(self, build: BuiltApp) -> AsyncIterator[Handler]:
        assert build.folder is not None
        name, app = build.record.app, self.plan.apps[build.record.app].definition
        for key, idle in list(self._servers.items()):
            if key[0] != name and idle.users == 0 and key in self._servers:
                del self._servers[key]
                await idle.stop()
        if app.start is None:
            yield partial(_serve_static, build.folder / (app.static or "."))
            return
        key = name, build.record.with_subject
        if key not in self._servers:
            self._servers[key] = AppServer(app.start, build.folder, host_environment() | app.env)
        server = self._servers[key]
        server.users += 1
        try:
            await server.ensure_running()
            yield server.forward
        finally:
            server.users -= 1

    async def _retire(self, shared: SharedBrowser) -> None:
        if shared in self._browsers and shared.tabs == 0:
            self._browsers.remove(shared)
            self._current = {driver: other for driver, other in self._current.items() if other is not shared}
            await shared.browser.stop()


async def _serve_static(folder: Path, request: web.Request) -> web.Response:
    return static_response(folder, request)
