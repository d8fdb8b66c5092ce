"""A tab in its own browser context, driven by DevTools commands."""

import asyncio
import base64
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from compatctl.browser.devtools.connection import CommandFailed, Connection, Params
from compatctl.browser.devtools.keys import key_events
from compatctl.browser.devtools.noticing import Noticing, uncaught
from compatctl.browser.devtools.questions import Questions
from compatctl.browser.devtools.traffic import Traffic
from compatctl.browser.tab import (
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
)

CLOSE_TIMEOUT_S = 10
_MOST_REPORTED_BODY_BYTES = 65536
_PUMP_EVERY_S = 0.01
_WORLD = "compatctl"
_DOCUMENT_GONE = re.compile("context|navigated|collected|worker has ended|active page", re.IGNORECASE)


class DevtoolsTab:
    def __init__(self, connection: Connection, browser: str, person: Params) -> None:
        self.browser, self._person, self.dismisses_confirms = browser, person, False
        self.heard_at = time.monotonic()
        self._size = VIEWPORT
        self.log = PageLog()
        self.traffic = Traffic(self.log)
        self.workers: dict[str, str] = {}
        """The sessions of the page's dedicated workers and of theirs, by target, each after the one that started it."""
        self._parents: dict[str, str] = {}
        self.budgets_expired = 0
        self.pump: Callable[[], asyncio.Future[Params]] | None = None
        """Set once the tab is on virtual time, where a navigation needs the clock to tick."""
        self._connection = connection
        self._changed = asyncio.Event()
        self._failure: Exception | None = None
        self.has_service_worker = False
        self._scripts: list[str] = []
        self._once: list[str] = []
        self._observer: int | None = None
        self._noticing = Noticing()
        self._document = ""
        self._is_blank = False
        self._origin: str | None = None
        self._is_offline = False
        self._held_button = "none"
        self._dragged: Params | None = None
        self.questions: Questions | None = None

    async def start(self, proxy_port: int, direct_hosts: str) -> None:
        send = self._connection.send
        proxy = {"proxyServer": f"http://127.0.0.1:{proxy_port}", "proxyBypassList": direct_hosts}
        self._context = (await send("", "Target.createBrowserContext", **proxy))["browserContextId"]
        await self._open_target()

    async def renew(self) -> None:
        """A renderer that was on virtual time cannot go back, so it takes a new one. The HTTP cache stays."""
        await asyncio.gather(*self._forget(self._origin))
        old, session = self._target, self._session
        self.pump, self._is_blank, self._origin, self.workers = None, False, None, {}
        self._connection.abandon(session, BrowserGone("the tab was closed"))
        await self._connection.send("", "Target.closeTarget", targetId=old)
        await self._open_target()

    async def _open_target(self) -> None:
        send = self._connection.send
        size = dict(zip(("width", "height"), self._size, strict=True))
        created = await send("", "Target.createTarget", url="about:blank", browserContextId=self._context, **size)
        self._target = created["targetId"]
        self._session = (await send("", "Target.attachToTarget", targetId=self._target, flatten=True))["sessionId"]
        self._connection.listeners[self._session] = self._on_event
        await asyncio.gather(
            *self._watch(self._session),
            self.send("Page.enable"),
            self.send("Inspector.enable"),
            self.send("WebAudio.enable"),
            self.send("Media.enable"),
            self.send(
                "Browser.setDownloadBehavior", behavior="deny", browserContextId=self._context, eventsEnabled=True
            ),
            self.send("Performance.enable"),
            self.send("Emulation.setUserAgentOverride", **self._person),
            self.send("Emulation.setDeviceMetricsOverride", deviceScaleFactor=1, mobile=False, **size),
            self.send("Emulation.setFocusEmulationEnabled", enabled=True),
        )

    def send(self, method: str, session: str | None = None, /, **params: Any) -> asyncio.Future[Params]:
        if self._failure:
            raise self._failure
        self.heard_at = time.monotonic()  # The next command is sent when the last has been answered.
        return self._connection.send(session or self._session, method, **params)

    async def command(self, method: str, **params: Any) -> Params:
        return await self.send(method, **params, **(await self._stamp() if method.startswith("Input.") else {}))

    async def answers_within(self, seconds: float) -> bool:
        """A refusal is an answer too."""
        if self._failure:
            return True
        return bool((await asyncio.wait([self.send("Runtime.evaluate", expression="0")], timeout=seconds))[0])

    def notify(self) -> None:
        self.heard_at = time.monotonic()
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

    async def prepare(self, blank_url: str, scripts: FirstScripts, cookies: list[Cookie]) -> None:
        if not self._is_blank:
            await self.leave(blank_url)
        forgetting, self._origin = self._forget(self._origin), blank_url.removesuffix(urlsplit(blank_url).path)
        add = partial(self.send, "Page.addScriptToEvaluateOnNewDocument")
        adding = (
            add(source=scripts.once, worldName=_WORLD),
            add(source=scripts.observer, worldName=_WORLD),
            add(source=scripts.page),
        )
        answers = await asyncio.gather(*adding, *forgetting)
        await self.send("Network.setCookies", cookies=cookies)
        added = [answer["identifier"] for answer in answers[: len(adding)]]
        self._once, self._scripts, self.log = added[:1], added[1:], PageLog()

    async def date_ms(self, blank_url: str) -> float:
        if not self._is_blank:
            await self.leave(blank_url)
        return float(await self.evaluate("Date.now()"))

    async def leave(self, blank_url: str) -> None:
        self._remove(self._scripts)
        if self._is_offline:
            await self.set_offline(False)
        await self.open(blank_url)
        await self._pumped(lambda: self.traffic.is_loaded)
        self._is_blank = True

    async def finish(self, expression: str) -> Any:
        answer = asyncio.ensure_future((self.observe if self._observer else self.evaluate)(expression))
        answer.add_done_callback(lambda _: self.notify())
        try:
            await self._pumped(answer.done)
            return answer.result()
        finally:
            answer.cancel()
            await asyncio.gather(answer, return_exceptions=True)

    async def reload(self) -> None:
        await self._commit("Page.reload")

    async def go_back(self) -> None:
        await self._pumped(lambda: self.traffic.is_loaded)
        history = await self.send("Page.getNavigationHistory")
        if history["currentIndex"] > 0:
            traffic = self.traffic
            traffic.has_committed = False
            await self.send(
                "Page.navigateToHistoryEntry", entryId=history["entries"][history["currentIndex"] - 1]["id"]
            )
            await self._pumped(lambda: traffic.has_committed)

    async def resize(self, width: int, height: int) -> None:
        if self._size != (width, height):
            self._size = width, height
            size = {"width": width, "height": height}
            await self.send("Emulation.setDeviceMetricsOverride", deviceScaleFactor=1, mobile=False, **size)

    async def turn_wheel(self, x: float, y: float, pixels: int) -> None:
        await self._in_a_frame(type="mouseWheel", x=x, y=y, deltaX=0, deltaY=pixels)

    async def cookies(self) -> list[Cookie]:
        return list((await self._connection.send("", "Storage.getCookies", browserContextId=self._context))["cookies"])

    async def observe(self, expression: str) -> Any:
        if self._observer is None:
            await self.evaluate("0")  # Word of a new document's world comes before this answer.
        if self._observer is None:
            raise PageReplaced("the page is between two documents")
        return await self.evaluate(expression, contextId=self._observer)

    async def reveal_closed_roots(self) -> None:
        try:
            document = await self.send("Runtime.evaluate", expression="document", contextId=self._observer or 0)
            tree = await self.send("DOM.describeNode", objectId=document["result"]["objectId"], depth=-1, pierce=True)
            for node in _closed_roots(tree["node"]):
                root = await self.send("DOM.resolveNode", backendNodeId=node, executionContextId=self._observer)
                reveal = "function () { __compatObserver.reveal(this) }"
                await self.send(
                    "Runtime.callFunctionOn", objectId=root["object"]["objectId"], functionDeclaration=reveal
                )
        except CommandFailed:
            self.log.limits.add("the depth to which closed shadow roots are found")

    async def open(self, url: str) -> None:
        self.traffic = Traffic(self.log)
        self._is_blank = False
        if error := (await self.send("Page.navigate", url=url)).get("errorText"):
            raise ScriptFailed(f"the page did not load ({error})")
        self._remove(self._once)

    async def evaluate(self, expression: str, session: str | None = None, **where: int) -> Any:
        try:
            answer = await self.send(
                "Runtime.evaluate", session, expression=expression, returnByValue=True, awaitPromise=True, **where
            )
        except CommandFailed as error:
            raise (PageReplaced(str(error)) if _DOCUMENT_GONE.search(str(error)) else error) from None
        if details := answer.get("exceptionDetails"):
            raise ScriptFailed(uncaught(details).message)
        return answer["result"].get("value")

    async def time_us(self) -> int:
        """The page's monotonic clock, which the timestamps of its requests are on."""
        return round(await self._metric("Timestamp") * 1e6)

    async def cpu_ms(self) -> float:
        """What the page's main thread has used. Neither virtual time nor a busy machine adds to it."""
        return await self._metric("ThreadTime") * 1000

    async def _metric(self, name: str) -> float:
        metrics = (await self.send("Performance.getMetrics"))["metrics"]
        return float(next(metric["value"] for metric in metrics if metric["name"] == name))

    async def allow_clipboard(self) -> None:
        permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"]
        await self._connection.send(
            "", "Browser.grantPermissions", permissions=permissions, browserContextId=self._context
        )

    async def click(self, x: float, y: float, count: int = 1, button: Button = "left") -> None:
        where = {"x": x, "y": y, "button": button, "clickCount": count} | await self._stamp()
        await asyncio.gather(
            self.send("Input.dispatchMouseEvent", type="mousePressed", buttons=1 if button == "left" else 2, **where),
            self.send("Input.dispatchMouseEvent", type="mouseReleased", **where),
        )

    async def hover(self, x: float, y: float) -> None:
        if self._dragged:
            await self._drag(x, y, "dragEnter", "dragOver")
            return
        await self._in_a_frame(type="mouseMoved", x=x, y=y, button=self._held_button)

    async def _in_a_frame(self, **event: object) -> None:
        moved = self.send("Input.dispatchMouseEvent", **event, **await self._stamp())
        # A move waits for the next frame, which may never come while time stands still, or for other input behind it.
        # Giving the page the focus that it already has counts as such.
        while self.pump and not (await asyncio.wait([moved], timeout=_PUMP_EVERY_S))[0]:
            await self.send("Page.bringToFront")
        await moved

    async def hold_mouse(self, x: float, y: float, is_held: bool) -> None:
        self._held_button, kind = ("left", "mousePressed") if is_held else ("none", "mouseReleased")
        await self.send("Input.setInterceptDrags", enabled=is_held)
        if self._dragged:
            await self._drag(x, y, "dragEnter", "dragOver", "drop")
            self._dragged = None
        else:
            where = {"x": x, "y": y, "button": "left", "clickCount": 1} | await self._stamp()
            await self.send("Input.dispatchMouseEvent", type=kind, **where)

    async def _drag(self, x: float, y: float, *kinds: str) -> None:
        """The browser's own drag and drop needs a window system, so we carry its data."""
        for kind in kinds:
            await self.send("Input.dispatchDragEvent", type=kind, x=x, y=y, data=self._dragged)

    async def press(self, key: str) -> None:
        stamp = await self._stamp()
        await asyncio.gather(*(self.send("Input.dispatchKeyEvent", **event, **stamp) for event in key_events(key)))

    async def _stamp(self) -> Params:
        """An input in real time would be older than a page that a link opened in virtual time, which crashes it."""
        return {"timestamp": await self._metric("Timestamp") + time.time() - time.monotonic()} if self.pump else {}

    async def set_offline(self, offline: bool) -> None:
        self._is_offline = offline
        unthrottled = {"latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
        await self.send("Network.emulateNetworkConditions", offline=offline, **unthrottled)

    async def screenshot(self) -> bytes:
        return base64.b64decode((await self.send("Page.captureScreenshot", optimizeForSpeed=False))["data"])

    async def quick_screenshot(self) -> bytes:
        return base64.b64decode(
            (await self.send("Page.captureScreenshot", format="jpeg", optimizeForSpeed=True))["data"]
        )

    async def hide(self) -> None:
        await self.send("Emulation.setFocusEmulationEnabled", enabled=False)
        window = (await self._connection.send("", "Browser.getWindowForTarget", targetId=self._target))["windowId"]
        await self._connection.send("", "Browser.setWindowBounds", windowId=window, bounds={"windowState": "minimized"})

    async def close(self) -> None:
        self._fail(BrowserGone("the tab was closed"))
        with suppress(CommandFailed, BrowserGone, TimeoutError):
            closing = self._connection.send("", "Target.disposeBrowserContext", browserContextId=self._context)
            await asyncio.wait_for(closing, CLOSE_TIMEOUT_S)

    async def _commit(self, method: str, **params: Any) -> None:
        self.traffic = Traffic(self.log)
        await self.send(method, **params)
        await self._pumped(lambda: self.traffic.has_committed)

    async def _pumped(self, condition: Callable[[], object]) -> None:
        while not await self.wait_until(condition, _PUMP_EVERY_S if self.pump else None):
            assert self.pump
            await self.pump()

    def _forget(self, origin: str | None) -> list[asyncio.Future[Params]]:
        """What the old page stores as it unloads has landed by now."""
        self.has_service_worker = False
        clearing = [self.send("Storage.clearDataForOrigin", origin=origin, storageTypes="all")] if origin else []
        others = ("Page.resetNavigationHistory", "Network.clearBrowserCookies", "Runtime.discardConsoleEntries")
        return [*clearing, *map(self.send, others)]

    def _remove(self, scripts: list[str]) -> None:
        while scripts:
            self.send("Page.removeScriptToEvaluateOnNewDocument", identifier=scripts.pop())

    def _watch(self, session: str) -> list[asyncio.Future[Params]]:
        # Bodies are never read back, so the page need not keep them for us.
        buffers = {"maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": _MOST_REPORTED_BODY_BYTES}
        return [
            self.send("Runtime.enable", session),
            self.send("Network.enable", session, **buffers),
            self.send("Target.setAutoAttach", session, autoAttach=True, waitForDebuggerOnStart=True, flatten=True),
        ]

    def _fail(self, failure: Exception) -> None:
        self._failure = self._failure or failure
        for session in (self._session, *self.workers.values()):
            self._connection.abandon(session, self._failure)
        self.notify()

    def _on_event(self, method: str, params: Params) -> None:
        if self.questions and self.questions.takes(method, params):
            return
        match method:
            case "Emulation.virtualTimeBudgetExpired":
                self.budgets_expired += 1
            case "Runtime.executionContextCreated" if params["context"]["name"] == _WORLD:
                if params["context"]["auxData"]["frameId"] == self._target:
                    self._observer = params["context"]["id"]
            case "Runtime.executionContextsCleared":
                self._observer = None
            case "Page.frameNavigated" if params["frame"]["id"] == self._target:
                self.log.note("loads", params["frame"]["url"])
                self.traffic.leave_behind(self._document)
                self._document, self.traffic.has_committed = params["frame"]["loaderId"], True
                self.traffic.is_parsed = params["type"] == "BackForwardCacheRestore"
            case "Page.navigatedWithinDocument" if params["frameId"] == self._target:
                self.traffic.has_committed = True
            case "Input.dragIntercepted":
                self._dragged = params["data"]
            case "Target.attachedToTarget":
                self._attach(params["sessionId"], params["targetInfo"])
            case "Target.detachedFromTarget" if params.get("targetId") in self.workers:
                self._drop_worker(params["targetId"])
            case "Network.loadingFailed" if params["requestId"] in self.workers:
                # Without its script it runs no task, and it is not taken down while time stands still.
                self._drop_worker(params["requestId"])
                self.traffic.on_event(method, params)
            case "Page.javascriptDialogOpening":
                self.log.note_dialog(params["type"], params["message"])
                is_accepted = not (self.dismisses_confirms and params["type"] == "confirm")
                answer = params.get("defaultPrompt") or PROMPT_ANSWER
                self.send("Page.handleJavaScriptDialog", accept=is_accepted, promptText=answer)
            case "Inspector.targetCrashed":
                self._fail(PageCrashed("the page crashed"))
            case "Browser.gone":
                self._fail(BrowserGone("the browser has exited"))
            case _:
                self._noticing.on_event(self.log, self._target, method, params)
                self.traffic.on_event(method, params)
        self.notify()

    def _attach(self, session: str, target: Params) -> None:
        self.has_service_worker |= target["type"] == "service_worker"
        if target["type"] == "worker":
            self.log.workers += 1
            self.workers[target["targetId"]] = session
            self._connection.listeners[session] = partial(self._on_worker_event, target["targetId"])
            self._watch(session)
        self.traffic.forget(target["targetId"])  # A worker's own script is never reported as finished.
        self.send("Runtime.runIfWaitingForDebugger", session)

    def _on_worker_event(self, worker: str, method: str, params: Params) -> None:
        if method == "Target.attachedToTarget":
            self._parents[params["targetInfo"]["targetId"]] = worker
        self._on_event(method, params)

    def _drop_worker(self, target: str) -> None:
        """With those that it started, of whose end no word can come through it."""
        for inner in [each for each in self.workers if self._parents.get(each) == target]:
            self._drop_worker(inner)
        self._parents.pop(target, None)
        self._connection.abandon(self.workers.pop(target), CommandFailed("the worker has ended"))


def _closed_roots(node: Params) -> Iterator[int]:
    if node.get("shadowRootType") == "closed":
        yield node["backendNodeId"]
    for inner in (
        *node.get("shadowRoots", ()),
        *node.get("children", ()),
        *filter(None, [node.get("contentDocument")]),
    ):
        yield from _closed_roots(inner)
