"""The page of one test, which the suite drives. We read it through hooks.cjs once the test has ended."""

import asyncio
import base64
import json
import re
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any, NoReturn

from compatctl.browser.installed import Installed, chromium_flags
from compatctl.browser.suite.project import Suite
from compatctl.browser.tab import (
    CALL_KINDS,
    BrowserGone,
    Cookie,
    FirstScripts,
    PageLog,
    PageReplaced,
    ScriptFailed,
    Unsupported,
)
from compatctl.builders.processes import kill_group, tethered
from compatctl.plan.target import SuiteTest
from compatctl.records.trial import PageError

TEARDOWN_TIMEOUT_S = 20
LINES_OF_A_FAILURE = 6
_LONGEST_LINE = 1 << 28
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


class SuiteBrowser:
    """Each test starts a browser of its own."""

    is_alive = True

    def __init__(self, tests: Path, installed: Installed, spki: str) -> None:
        self._suite = Suite.find(tests)
        self._launch = {"executablePath": str(installed.executable), "headless": True, "args": chromium_flags(spki)}

    async def start(self) -> None: ...
    async def stop(self) -> None: ...

    async def answers(self) -> bool:
        return True

    async def new_tab(self, proxy_port: int, direct_hosts: str) -> "SuiteTab":
        proxy = {"server": f"http://127.0.0.1:{proxy_port}", "bypass": direct_hosts}
        return SuiteTab(self._suite, self._launch | {"proxy": proxy})


class SuiteTab:
    def __init__(self, suite: Suite, launch: dict[str, Any]) -> None:
        self.browser, self.log = "", PageLog()
        self._suite, self._launch, self._scratch = suite, launch, Path(tempfile.mkdtemp(prefix="suite-"))
        self._process: asyncio.subprocess.Process | None = None
        self._connected: asyncio.Future[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = asyncio.Future()

    async def date_ms(self, blank_url: str) -> float:
        return time.time() * 1000

    async def prepare(self, blank_url: str, scripts: FirstScripts, cookies: list[Cookie]) -> None:
        """The suite decides what a page starts with."""
        self._script = f"{scripts.observer};\n{scripts.page}"

    async def run(self, test: SuiteTest, origin: str, seed: int) -> str:
        """Gives the test's failure, if any."""

        def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            # Of a test's several contexts, the first to close is read.
            writer.close() if self._connected.done() else self._connected.set_result((reader, writer))

        socket, output = self._scratch / "socket", self._scratch / "output.txt"
        settings = {"socket": str(socket), "test": test.id, "origin": origin, "seed": f"{seed} {test.id}"}
        file, _, line = test.place.rpartition(":")
        arguments = [f"{re.escape(file)}:{line}", *[f"--project={test.project}"] * bool(test.project)]
        arguments += ["--grep", re.sub(r"[^\w ]", ".", test.title, flags=re.ASCII)]
        command = self._suite.command(
            self._scratch, settings | {"launch": self._launch, "script": self._script}, *arguments
        )
        self._server = await asyncio.start_unix_server(accept, socket, limit=_LONGEST_LINE)
        with output.open("wb") as log:
            self._process = await asyncio.create_subprocess_exec(
                *tethered(command),
                cwd=self._suite.root,
                env=self._suite.environment,
                stdin=asyncio.subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._exit = asyncio.create_task(self._process.wait())
        ends: list[asyncio.Future[Any]] = [self._connected, self._exit]
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        if self._connected.done():
            first = await self._receive()
            self.browser = f"chromium {first['browser']}"
            return first["value"] and f"the test fails: {self._brief(first['value'])}"
        if self._process.returncode == 0:
            raise Unsupported("the test opened no page of the app, or was skipped")
        told = output.read_text(errors="replace")
        return f"the test did not get to its page: {self._brief(told[max(0, told.find('Error')) :])}"

    async def evaluate(self, expression: str) -> Any:
        return await self._call("evaluate", expression)

    observe = finish = evaluate

    async def leave(self, blank_url: str) -> None:
        await self._call("leave", blank_url)

    async def cookies(self) -> list[Cookie]:
        return list(await self._call("cookies"))

    async def screenshot(self) -> bytes:
        return base64.b64decode(await self._call("screenshot"))

    async def reveal_closed_roots(self) -> None:
        """Only DevTools can."""

    async def _left_to_the_suite(self, *_: Any, **__: Any) -> NoReturn:
        raise Unsupported("the suite drives its page itself")

    open = reload = click = hover = hold_mouse = press = set_offline = command = hide = _left_to_the_suite

    async def close(self) -> None:
        if process := self._process:
            self._process = None
            self._server.close()
            if self._connected.done():
                self._connected.result()[1].close()
                await asyncio.wait([self._exit], timeout=TEARDOWN_TIMEOUT_S)
            kill_group(process.pid)
            await self._exit
        shutil.rmtree(self._scratch, ignore_errors=True)

    async def _call(self, name: str, given: str = "") -> Any:
        if not self._connected.done():
            raise ScriptFailed("the test left no page")
        self._connected.result()[1].write(json.dumps([name, given]).encode() + b"\n")
        if error := (answer := await self._receive()).get("error"):
            raise (PageReplaced if re.search("context|navigat", error) else ScriptFailed)(error.partition("\n")[0])
        return answer.get("value")

    async def _receive(self) -> dict[str, Any]:
        if not (line := await self._connected.result()[0].readline()):
            raise BrowserGone("Playwright ended while its page was being read")
        message: dict[str, Any] = json.loads(line)
        for kind, name, *told in message["events"]:
            if kind in ("uncaught", "console"):
                self.log.add(PageError(kind=kind, name=name, message=told[0]))
            elif kind == "failed" and name in CALL_KINDS:
                self.log.called.add(told[0].partition("://")[2])
            elif name in CALL_KINDS:
                self.log.worker_calls.append((told[0], told[1], told[2]))
        return message

    def _brief(self, message: str) -> str:
        lines = (" ".join(line.split()) for line in _COLOUR.sub("", message).splitlines())
        return "; ".join([line for line in lines if line][:LINES_OF_A_FAILURE]).replace(str(self._suite.root), ".")
