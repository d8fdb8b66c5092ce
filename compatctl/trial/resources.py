"""What the trials of one process share: browsers, app servers, and the CDN's certificate."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, Self

from aiohttp import web

from compatctl.backend.app_server import AppServer
from compatctl.backend.cdn import make_certificate
from compatctl.backend.dev_server import DevServer
from compatctl.backend.files import static_response
from compatctl.backend.server import Handler
from compatctl.backend.site.commands import run_command
from compatctl.browser.devtools.browser import DevtoolsBrowser
from compatctl.browser.devtools.stops import TimersByRow
from compatctl.browser.installed import find_browser
from compatctl.browser.suite.tab import SuiteBrowser
from compatctl.browser.tab import Tab
from compatctl.builders.materials import Materials
from compatctl.builders.node import host_environment
from compatctl.definitions.app import App
from compatctl.plan.spec import BuildSpec
from compatctl.trial.model_host import ModelHost
from compatctl.values import BrowserName, ClockName

if TYPE_CHECKING:
    from playwright.async_api import Playwright

LONGEST_TURN_TO_LOAD_S = 2
TRIALS_PER_BROWSER = 600
"""A browser grows as it is used, so it is replaced after this many."""


class Browser(Protocol):
    @property
    def is_alive(self) -> bool: ...
    async def start(self) -> None: ...
    async def answers(self) -> bool: ...
    async def new_tab(self, proxy_port: int, direct_hosts: str) -> Tab: ...
    async def stop(self) -> None: ...


class Driver(NamedTuple):
    browser: BrowserName
    protocol: str
    headed: bool
    caches_pages: bool
    may_copy: bool
    """A real app on the real clock runs beside trials that compare the clipboard, of which a browser has one."""


@dataclass(eq=False)
class SharedBrowser:
    browser: Browser
    tabs: int = 0
    trials: int = 0

    @property
    def is_spent(self) -> bool:
        return self.trials >= TRIALS_PER_BROWSER or not self.browser.is_alive


class Resources:
    def __init__(self, materials: Materials, *, keeps_servers: bool = False) -> None:
        self.materials, self._keeps_servers = materials, keeps_servers
        self.certificate = make_certificate([mount.host for mount in materials.mounts])
        self.timers = TimersByRow()
        self.model_host = ModelHost(materials, self.certificate)
        self._loading = asyncio.Semaphore()
        self._playwright: Playwright | None = None
        self._current: dict[Driver, SharedBrowser] = {}
        self._browsers: list[SharedBrowser] = []
        self._launching = asyncio.Lock()
        self._servers: dict[BuildSpec, AppServer] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(
            self.model_host.stop(),
            *(server.stop() for server in self._servers.values()),
            *(shared.browser.stop() for shared in self._browsers),
        )
        if self._playwright:
            await self._playwright.stop()

    async def borrow_browser(self, driver: Driver) -> SharedBrowser:
        async with self._launching:
            shared = self._current.get(driver)
            if shared is None or shared.is_spent:
                browser = await self._new_browser(driver)
                await browser.start()
                self._current[driver] = SharedBrowser(browser)
                self._browsers.append(self._current[driver])
            self._current[driver].tabs += 1
            borrowed = self._current[driver]
        # Each app's boot checks go back and forth between two of Chromium's kinds, so one of those may wait.
        idle = [other for other in self._browsers if other.tabs == 0]
        waiting = [each for each in idle if isinstance(each.browser, DevtoolsBrowser) and not each.is_spent][-1:]
        for other in idle:
            if other not in waiting:
                await self._retire(other)
        return borrowed

    async def return_browser(self, shared: SharedBrowser) -> None:
        shared.tabs -= 1
        if shared.tabs == 0 and shared.is_spent:
            await self._retire(shared)

    async def _new_browser(self, driver: Driver) -> Browser:
        installed = find_browser(driver.browser, headed=driver.headed)
        if driver.protocol == "devtools":
            return DevtoolsBrowser(installed, self.certificate.spki, caches_pages=driver.caches_pages)
        if driver.protocol == "suite":
            return SuiteBrowser(installed, self.certificate.spki)
        # Imported late: a run that never needs Playwright's driver does not pay for it.
        from playwright.async_api import async_playwright

        from compatctl.browser.playwright_tab import PlaywrightBrowser

        self._playwright = self._playwright or await async_playwright().start()
        return PlaywrightBrowser(self._playwright, installed, self.certificate.spki, headed=driver.headed)

    @asynccontextmanager
    async def turn_to_load(self, clock: ClockName) -> AsyncIterator[None]:
        """On the real clock pages load one at a time, which leaves the CPU to those that are being timed."""
        if clock == "virtual":
            yield
            return
        await self._loading.acquire()
        turn = asyncio.ensure_future(asyncio.sleep(LONGEST_TURN_TO_LOAD_S))
        turn.add_done_callback(lambda _: self._loading.release())
        try:
            yield
        finally:
            turn.cancel()

    @asynccontextmanager
    async def serve(self, build: BuildSpec, app: App, folder: Path) -> AsyncIterator[Handler]:
        for other, idle in list(self._servers.items()):
            if other.app != build.app and not (idle.users or self._keeps_servers) and other in self._servers:
                await self._servers.pop(other).stop()
        if app.start is None:
            yield partial(_serve_static, folder / (app.static or "."))
            return
        if build not in self._servers:
            kind = DevServer if app.is_dev_server else AppServer
            self._servers[build] = kind(app.start, folder, host_environment() | app.env)
        server = self._servers[build]
        server.users += 1
        try:
            await server.ensure_running()
            yield server.forward
        finally:
            server.users -= 1

    async def reset_backend(self, app: str) -> None:
        files = self.materials.sites[app]
        assert files.reset
        await asyncio.to_thread(run_command, "--reset", files.reset, files.home, os.environ)

    def dev_server(self, build: BuildSpec) -> DevServer | None:
        return server if isinstance(server := self._servers.get(build), DevServer) else None

    async def _retire(self, shared: SharedBrowser) -> None:
        if shared in self._browsers and shared.tabs == 0:
            self._browsers.remove(shared)
            self._current = {driver: other for driver, other in self._current.items() if other is not shared}
            await shared.browser.stop()


async def _serve_static(folder: Path, request: web.Request) -> web.Response:
    return static_response(folder, request)
