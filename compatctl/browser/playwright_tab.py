"""A tab driven by Playwright, good for one trial: for other browsers than Chromium, for traces and for a window."""

import asyncio
import time
from collections.abc import Awaitable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, cast

from playwright.async_api import Browser, BrowserContext, ConsoleMessage, Dialog, Error, Page, Playwright, Request

from compatctl.browser.firefox import closed_port, firefox_preferences, is_own_line
from compatctl.browser.installed import Installed, as_a_person, chromium_flags
from compatctl.browser.scripts import script_call
from compatctl.browser.socks import SocksProxy
from compatctl.browser.tab import (
    CALL_KINDS,
    PROMPT_ANSWER,
    VIEWPORT,
    BrowserGone,
    Button,
    Cookie,
    FirstScripts,
    PageCrashed,
    PageLog,
    PageReplaced,
    ScriptFailed,
    Unsupported,
)
from compatctl.records.trial import PageError

CLOSE_TIMEOUT_S = 10


class PlaywrightBrowser:
    def __init__(self, playwright: Playwright, installed: Installed, spki: str, *, headed: bool = False) -> None:
        self._playwright, self._installed, self._spki, self._headed = playwright, installed, spki, headed
        self._resources = ExitStack()

    async def start(self) -> None:
        installed = self._installed
        options: dict[str, Any] = {"executable_path": installed.executable, "headless": not self._headed}
        if installed.name == "chromium":
            options["args"] = chromium_flags(self._spki, installed)
        elif installed.name == "firefox":
            dead_port = self._resources.enter_context(closed_port()).getsockname()[1]
            options["firefox_user_prefs"] = firefox_preferences(dead_port)
            options["channel"] = None if installed.from_playwright else "moz-firefox"
        try:
            self._browser: Browser = await self._playwright[installed.name].launch(
                handle_sigint=False, handle_sigterm=False, **options
            )
        except Error as error:
            self._resources.close()
            raise BrowserGone(f"{installed.name} did not start: {error.message[:500]}") from None

    @property
    def is_alive(self) -> bool:
        return self._browser.is_connected()

    async def answers(self) -> bool:
        return self.is_alive

    async def new_tab(self, proxy_port: int, direct_hosts: str) -> "PlaywrightTab":
        is_chromium = self._installed.name == "chromium"
        options: dict[str, Any] = {
            "viewport": {"width": VIEWPORT[0], "height": VIEWPORT[1]},
            "proxy": {"server": f"http://127.0.0.1:{proxy_port}", "bypass": direct_hosts},
            # Chromium would then cache nothing from the CDN; it trusts our key by its hash instead.
            "ignore_https_errors": not is_chromium,
        }
        socks = None if is_chromium else SocksProxy(proxy_port, direct_hosts)
        if socks:
            options["proxy"] = {"server": await socks.start()}
        try:
            context = await self._browser.new_context(**options)
            context.set_default_timeout(0)
            page = await context.new_page()
            if is_chromium:
                session = await context.new_cdp_session(page)
                await session.send("Emulation.setUserAgentOverride", as_a_person(self._installed))
            else:
                await context.add_init_script(script_call("person", "hideTheDriver"))
        except Error as error:
            if socks:
                socks.stop()
            raise BrowserGone(error.message[:500]) from None
        return PlaywrightTab(context, page, f"{self._installed.name} {self._browser.version}", socks)

    async def stop(self) -> None:
        await _briefly(self._browser.close())
        self._resources.close()


class PlaywrightTab:
    def __init__(self, context: BrowserContext, page: Page, browser: str, socks: SocksProxy | None) -> None:
        self.browser, self.context, self.page = browser, context, page
        self.log, self.dismisses_confirms = PageLog(), False
        self._socks, self._has_crashed, self._is_firefox = socks, False, browser.startswith("firefox")
        self._once: Any = None
        self._script: Any = None
        page.on("pageerror", self._on_page_error)
        page.on("console", self._on_console)
        page.on("worker", self._on_worker)
        page.on("crash", self._on_crash)
        page.on("dialog", self._on_dialog)
        page.on("domcontentloaded", lambda _: self.log.note("loads", page.url))
        page.on("popup", lambda _: self.log.note("popups", "a window"))
        page.on("download", lambda download: self.log.note("downloads", download.suggested_filename))
        page.on("requestfailed", self._on_failed_request)

    async def prepare(self, blank_url: str, scripts: FirstScripts, cookies: list[Cookie]) -> None:
        """Playwright offers no world apart from the page's, so the observer has only the natives that it saves."""
        logged = script_call("logged-errors", "spellOutLoggedErrors") if self._is_firefox else ""
        with self._translated():
            await self.context.add_cookies(cast(Any, cookies))
            self._once = await self.page.add_init_script(scripts.once)
            self._script = await self.page.add_init_script(f"{logged};\n{scripts.observer};\n{scripts.page}")

    async def date_ms(self, blank_url: str) -> float:
        return time.time() * 1000

    async def leave(self, blank_url: str) -> None:
        with self._translated():
            await self._script.close()
            await self.context.set_offline(False)
            await self.page.goto(blank_url)

    async def reload(self) -> None:
        with self._translated():
            await self.page.reload(wait_until="commit")

    async def cookies(self) -> list[Cookie]:
        with self._translated():
            return [dict(cookie) for cookie in await self.context.cookies()]

    async def reveal_closed_roots(self) -> None:
        """Only DevTools can."""

    async def open(self, url: str) -> None:
        with self._translated():
            await self.page.goto(url, wait_until="domcontentloaded")
            if once := self._once:
                self._once = None
                await once.close()

    async def evaluate(self, expression: str) -> Any:
        with self._translated():
            return await self.page.evaluate(expression)

    observe = finish = evaluate

    async def go_back(self) -> None:
        with self._translated():
            await self.page.go_back(wait_until="commit")

    async def resize(self, width: int, height: int) -> None:
        if (width, height) != VIEWPORT:
            with self._translated():
                await self.page.set_viewport_size({"width": width, "height": height})

    async def turn_wheel(self, x: float, y: float, pixels: int) -> None:
        with self._translated():
            await self.page.mouse.move(x, y)
            await self.page.mouse.wheel(0, pixels)

    async def click(self, x: float, y: float, count: int = 1, button: Button = "left") -> None:
        with self._translated():
            await self.page.mouse.move(x, y)
            await self.page.mouse.down(button=button, click_count=count)
            await self.page.mouse.up(button=button, click_count=count)

    async def hover(self, x: float, y: float) -> None:
        with self._translated():
            await self.page.mouse.move(x, y)

    async def hold_mouse(self, x: float, y: float, is_held: bool) -> None:
        with self._translated():
            await self.page.mouse.move(x, y)
            await (self.page.mouse.down if is_held else self.page.mouse.up)()

    async def press(self, key: str) -> None:
        with self._translated():
            await (self.page.keyboard.type(key) if len(key) == 1 else self.page.keyboard.press(key))

    async def set_offline(self, offline: bool) -> None:
        with self._translated():
            await self.context.set_offline(offline)

    async def screenshot(self) -> bytes:
        with self._translated():
            return await self.page.screenshot(caret="initial")

    async def command(self, method: str, **params: Any) -> dict[str, Any]:
        raise Unsupported(f"only Chromium has {method}")

    async def hide(self) -> None:
        raise Unsupported("Playwright keeps every page visible")

    async def close(self) -> None:
        await _briefly(self.context.close())
        if self._socks:
            self._socks.stop()

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except Error as error:
            reason = error.message.split("\n")[0]
            if self._has_crashed or "crashed" in reason:
                raise PageCrashed("the page crashed") from None
            if self.page.is_closed() or "has been closed" in reason:
                raise BrowserGone(reason) from None
            if "context" in reason or "navigat" in reason:
                raise PageReplaced(reason) from None
            raise ScriptFailed(reason) from None

    def _on_page_error(self, error: Error) -> None:
        if self._is_firefox and is_own_line(error.name or "", error.message):
            return
        self.log.add(PageError(kind="uncaught", name=error.name or "", message=error.message))

    def _on_console(self, message: ConsoleMessage) -> None:
        self.log.lines += 1
        # The browser's own lines, such as those for failed requests, have no arguments.
        if message.type in ("error", "assert") and message.args:
            self.log.add(PageError(kind="console", message=message.text))

    async def _on_dialog(self, dialog: Dialog) -> None:
        self.log.note_dialog(dialog.type, dialog.message)
        is_dismissed = self.dismisses_confirms and dialog.type == "confirm"
        await (dialog.dismiss() if is_dismissed else dialog.accept(dialog.default_value or PROMPT_ANSWER))

    def _on_failed_request(self, request: Request) -> None:
        self.log.note_failure(request.failure or "")
        if request.resource_type in (*CALL_KINDS, "script"):
            self.log.called.add(request.url.partition("://")[2])

    def _on_worker(self, _: object) -> None:
        self.log.workers += 1

    def _on_crash(self, _: Page) -> None:
        self._has_crashed = True


async def _briefly(closing: Awaitable[None]) -> None:
    """Waits a bounded time without cancelling, which Playwright does not allow."""

    async def close() -> None:
        with suppress(Exception):  # A dead driver raises a bare Exception.
            await closing

    await asyncio.wait([asyncio.ensure_future(close())], timeout=CLOSE_TIMEOUT_S)
