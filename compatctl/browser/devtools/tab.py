"""A tab in its own browser context, driven by DevTools commands."""

import asyncio
import base64
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from compatctl.browser.devtools.connection import CommandFailed, Connection, Params
from compatctl.browser.devtools.traffic import Traffic
from compatctl.browser.tab import VIEWPORT, BrowserGone, PageCrashed, PageLog, PageReplaced, ScriptFailed
from compatctl.definitions.scenario import NAMED_KEYS
from compatctl.records.trial import PageError

CLOSE_TIMEOUT_S = 10
_MOST_REPORTED_BODY_BYTES = 65536


class DevtoolsTab:
    def __init__(self, connection: Connection, browser: str) -> None:
        self.browser = browser
        self.log = PageLog()
        self.traffic = Traffic()
        self.workers: list[str] = []
        """The sessions of the page's dedicated workers."""
        self.budgets_expired = 0
        self.pump: Callable[[], asyncio.Future[Params]] | None = None
        """Set once the tab is on virtual time, where a navigation needs the clock to tick."""
        self._connection = connection
        self._changed = asyncio.Event()
        self._failure: Exception | None = None
        self._script: str | None = None
        self._origin: str | None = None
        self._is_offline = False

    async def start(self, proxy_port: int, direct_hosts: str) -> None:
        send = self._connection.send
        proxy = {"proxyServer": f"http://127.0.0.1:{proxy_port}", "proxyBypassList": direct_hosts}
        self._context = (await send("", "Target.createBrowserContext", **proxy))["browserContextId"]
        size = dict(zip(("width", "height"), VIEWPORT, strict=True))
        created = await send("", "Target.createTarget", url="about:blank", browserContextId=self._context, **size)
        self._target = created["targetId"]
        self._session = (await send("", "Target.attachToTarget", targetId=self._target, flatten=True))["sessionId"]
        self._connection.listeners[self._session] = self._on_event
        await asyncio.gather(
            *self._watch(self._session),
            self.send("Page.enable"),
            self.send("Inspector.enable"),
            self.send("Performance.enable"),
            self.send("Emulation.setDeviceMetricsOverride", deviceScaleFactor=1, mobile=False, **size),
            self.send("Emulation.setFocusEmulationEnabled", enabled=True),
            self.send("Target.setAutoAttach", autoAttach=True, waitForDebuggerOnStart=True, flatten=True),
        )

    def send(self, method: str, session: str | None = None, /, **params: Any) -> asyncio.Future[Params]:
        if self._failure:
            raise self._failure
        return self._connection.send(session or self._session, method, **params)

    async def command(self, method: str, **params: Any) -> Params:
        return await self.send(method, **params)

    def notify(self) -> None:
        self._changed.set()

    async def wait_until(self, condition: Callable[[], object], timeout_s: float | None = None) -> bool:
        """Tests the condition after each event of the page, and each `notify`."""
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout_s):
                while not condition():
                    if self._failure:
                        raise self._failure
                    self._changed.clear()
                    await self._changed.wait()
                return True
        return False

    async def prepare(self, blank_url: str, init_script: str) -> None:
        if self._script is not None:
            self.send("Page.removeScriptToEvaluateOnNewDocument", identifier=self._script)
        if self._is_offline:
            await self.set_offline(False)
        # What the old page stores as it unloads must land before the clearing.
        await self.open(blank_url)
        while not await self.wait_until(lambda: self.traffic.is_loaded, 0.02 if self.pump else None):
            assert self.pump
            await self.pump()
        address = urlsplit(blank_url)
        origins = {self._origin, f"{address.scheme}://{address.netloc}"} if self._origin else ()
        self._origin = f"{address.scheme}://{address.netloc}"
        added, *_ = await asyncio.gather(
            self.send("Page.addScriptToEvaluateOnNewDocument", source=init_script),
            self.send("Page.resetNavigationHistory"),
            self.send("Network.clearBrowserCookies"),
            self.send("Runtime.discardConsoleEntries"),
            *(self.send("Storage.clearDataForOrigin", origin=origin, storageTypes="all") for origin in origins),
        )
        self._script = added["identifier"]
        self.log = PageLog()

    async def open(self, url: str) -> None:
        self.traffic = Traffic()
        if error := (await self.send("Page.navigate", url=url)).get("errorText"):
            raise ScriptFailed(f"the page did not load ({error})")

    async def evaluate(self, expression: str, session: str | None = None) -> Any:
        try:
            answer = await self.send(
                "Runtime.evaluate", session, expression=expression, returnByValue=True, awaitPromise=True
            )
        except CommandFailed as error:
            raise PageReplaced(str(error)) from None
        if details := answer.get("exceptionDetails"):
            raise ScriptFailed(_uncaught(details).message)
        return answer["result"].get("value")

    async def time_us(self) -> int:
        """The page's monotonic clock, which the timestamps of its requests are on."""
        metrics = {metric["name"]: metric["value"] for metric in (await self.send("Performance.getMetrics"))["metrics"]}
        return round(float(metrics["Timestamp"]) * 1e6)

    async def click(self, x: float, y: float) -> None:
        where = {"x": x, "y": y, "button": "left", "clickCount": 1}
        await asyncio.gather(
            self.send("Input.dispatchMouseEvent", type="mousePressed", buttons=1, **where),
            self.send("Input.dispatchMouseEvent", type="mouseReleased", **where),
        )

    async def hover(self, x: float, y: float) -> None:
        await self.send("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)

    async def press(self, key: str) -> None:
        text = "\r" if key == "Enter" else "" if key in NAMED_KEYS else key
        plain = len(key) == 1 and key.isascii() and key.isalnum()
        code = {True: f"Digit{key}", False: f"Key{key.upper()}"}[key.isdigit()] if plain else ""
        described = {
            "key": key,
            "code": key if key in NAMED_KEYS else "Space" if key == " " else code,
            "windowsVirtualKeyCode": NAMED_KEYS.get(key, ord(key[0].upper()[0]) if plain or key == " " else 0),
        }
        await asyncio.gather(
            self.send("Input.dispatchKeyEvent", type="keyDown" if text else "rawKeyDown", text=text, **described),
            self.send("Input.dispatchKeyEvent", type="keyUp", **described),
        )

    async def set_offline(self, offline: bool) -> None:
        self._is_offline = offline
        unthrottled = {"latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
        await self.send("Network.emulateNetworkConditions", offline=offline, **unthrottled)

    async def screenshot(self) -> bytes:
        return base64.b64decode((await self.send("Page.captureScreenshot", optimizeForSpeed=False))["data"])

    async def hide(self) -> None:
        await self.send("Emulation.setFocusEmulationEnabled", enabled=False)
        window = (await self._connection.send("", "Browser.getWindowForTarget", targetId=self._target))["windowId"]
        await self._connection.send("", "Browser.setWindowBounds", windowId=window, bounds={"windowState": "minimized"})

    async def close(self) -> None:
        self._fail(BrowserGone("the tab was closed"))
        with suppress(CommandFailed, BrowserGone, TimeoutError):
            closing = self._connection.send("", "Target.disposeBrowserContext", browserContextId=self._context)
            await asyncio.wait_for(closing, CLOSE_TIMEOUT_S)

    def _watch(self, session: str) -> list[asyncio.Future[Params]]:
        # Bodies are never read back, so the page need not keep them for us.
        buffers = {"maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": _MOST_REPORTED_BODY_BYTES}
        return [self.send("Runtime.enable", session), self.send("Network.enable", session, **buffers)]

    def _fail(self, failure: Exception) -> None:
        self._failure = self._failure or failure
        for session in (self._session, *self.workers):
            self._connection.abandon(session, self._failure)
        self.notify()

    def _on_event(self, method: str, params: Params) -> None:
        match method:
            case "Emulation.virtualTimeBudgetExpired":
                self.budgets_expired += 1
            case "Runtime.exceptionThrown":
                self.log.add(_uncaught(params["exceptionDetails"]))
            case "Runtime.consoleAPICalled" if params["type"] in ("error", "assert"):
                self.log.add(PageError(kind="console", message=" ".join(map(_shown, params["args"]))))
            case "Target.attachedToTarget":
                self._attach(params["sessionId"], params["targetInfo"])
            case "Target.detachedFromTarget" if params["sessionId"] in self.workers:
                self.workers.remove(params["sessionId"])
                self._connection.abandon(params["sessionId"], CommandFailed("the worker has ended"))
            case "Page.javascriptDialogOpening":
                self.send("Page.handleJavaScriptDialog", accept=True)
            case "Inspector.targetCrashed":
                self._fail(PageCrashed("the page crashed"))
            case "Browser.gone":
                self._fail(BrowserGone("the browser has exited"))
            case _:
                self.traffic.on_event(method, params)
        self.notify()

    def _attach(self, session: str, target: Params) -> None:
        if target["type"] == "worker":
            self.log.workers += 1
            self.workers.append(session)
            self._connection.listeners[session] = self._on_event
            self._watch(session)
        self.traffic.forget(target["targetId"])  # A worker's own script is never reported as finished.
        self.send("Runtime.runIfWaitingForDebugger", session)


def _shown(value: Params) -> str:
    return str(value["value"] if "value" in value else value.get("description", value["type"]))


def _uncaught(details: Params) -> PageError:
    thrown = details.get("exception")
    if thrown is None:
        return PageError(kind="uncaught", message=details["text"])
    text = _shown(thrown)
    if thrown.get("subtype") != "error":
        return PageError(kind="uncaught", message=text)
    name, _, message = text.partition("\n    at ")[0].partition(": ")
    return PageError(kind="uncaught", name=name, message=message)
