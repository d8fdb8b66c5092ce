"""The page of one test, which the suite drives. We read each through hooks.cjs just before it is closed."""

import asyncio
import base64
import json
import re
import shutil
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from pathlib import Path
from typing import Any, NoReturn

from compatctl.browser.installed import Installed, as_a_person, chromium_flags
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
from compatctl.builders.materials import SiteFiles
from compatctl.builders.processes import kill_group, tethered
from compatctl.plan.target import SuiteTest
from compatctl.records.trial import PageError

LINES_OF_A_FAILURE = 6
_LONGEST_LINE = 1 << 28
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


class SuiteBrowser:
    """Each test starts a browser of its own."""

    is_alive = True

    def __init__(self, installed: Installed, spki: str) -> None:
        flags = chromium_flags(spki, installed)
        self._launch: dict[str, Any] = {"executablePath": str(installed.executable), "headless": True, "args": flags}
        self._launch["person"] = as_a_person(installed)

    async def start(self) -> None: ...
    async def stop(self) -> None: ...

    async def answers(self) -> bool:
        return True

    async def new_tab(self, proxy_port: int, direct_hosts: str) -> "SuiteTab":
        proxy = {"server": f"http://127.0.0.1:{proxy_port}", "bypass": direct_hosts}
        return SuiteTab(self._launch | {"proxy": proxy})


class SuiteTab:
    def __init__(self, launch: dict[str, Any]) -> None:
        self.browser, self.log, self.dismisses_confirms = "", PageLog(), False
        self._launch, self._scratch = launch, Path(tempfile.mkdtemp(prefix="suite-"))
        self._process: asyncio.subprocess.Process | None = None
        self._page: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def date_ms(self, blank_url: str) -> float:
        return time.time() * 1000

    async def prepare(self, blank_url: str, scripts: FirstScripts, cookies: list[Cookie]) -> None:
        """The suite decides what a page starts with."""
        self._script = f"{scripts.observer};\n{scripts.page}"

    async def run(
        self, test: SuiteTest, files: SiteFiles, settings: dict[str, object], read: Callable[[], Awaitable[None]] | None
    ) -> str:
        """Gives the test's failure, if any. `read` is called for each of its pages, which is then this tab's."""
        assert files.suite
        suite, socket, output = Suite.find(files.suite), self._scratch / "socket", self._scratch / "output.txt"
        pages = asyncio.Queue[tuple[asyncio.StreamReader, asyncio.StreamWriter] | None]()
        settings = settings | {"socket": str(socket), "launch": self._launch, "script": self._script}
        settings |= {"project": test.project, "reads": bool(read), "isSetUp": files.suite_environment is not None}
        server = await asyncio.start_unix_server(lambda *page: pages.put_nowait(page), socket, limit=_LONGEST_LINE)
        with closing(server), output.open("wb") as log:
            process = self._process = await asyncio.create_subprocess_exec(
                *tethered(suite.command(self._scratch, settings, *choosing(test))),
                cwd=suite.root,
                env=suite.environment | (files.suite_environment or {}),
                stdin=asyncio.subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
            self._exit = asyncio.create_task(process.wait())
            self._exit.add_done_callback(lambda _: pages.put_nowait(None))
            while read and (page := await pages.get()):
                self._page = page
                with closing(page[1]):
                    self.browser = f"chromium {(await self._receive())['browser']}"
                    await read()
                self._page = None
            await self._exit
        kill_group(process.pid)
        self._process, told = None, output.read_text(errors="replace")
        return _brief(told[max(0, told.find("Error")) :], suite.root) if process.returncode else ""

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

    open = reload = go_back = click = hover = hold_mouse = turn_wheel = press = _left_to_the_suite
    set_offline = command = hide = _left_to_the_suite

    async def resize(self, width: int, height: int) -> None:
        """The suite's configuration has the size."""

    async def close(self) -> None:
        if process := self._process:
            self._process = None
            kill_group(process.pid)
            await self._exit
        shutil.rmtree(self._scratch, ignore_errors=True)

    async def _call(self, name: str, given: str = "") -> Any:
        if not self._page:
            raise ScriptFailed("the test left no page")
        self._page[1].write(json.dumps([name, given]).encode() + b"\n")
        if error := (answer := await self._receive()).get("error"):
            raise (PageReplaced if re.search("context|navigat", error) else ScriptFailed)(error.partition("\n")[0])
        return answer.get("value")

    async def _receive(self) -> dict[str, Any]:
        if not (self._page and (line := await self._page[0].readline())):
            raise BrowserGone("Playwright ended while its page was being read")
        message: dict[str, Any] = json.loads(line)
        for kind, name, *told in message["events"]:
            if kind in ("uncaught", "console"):
                self.log.add(PageError(kind=kind, name=name, message=told[0]))
            elif kind == "failed" and name in (*CALL_KINDS, "script"):
                self.log.called.add(told[0].partition("://")[2])
            elif kind == "worker" and name in CALL_KINDS:
                self.log.worker_calls.append((told[0], told[1], told[2]))
        return message


def choosing(test: SuiteTest) -> list[str]:
    """The arguments by which Playwright runs this flow's tests and no others."""
    places = (each.rpartition(":") for each in (test.place, *test.group))
    arguments = [f"{re.escape(file)}:{line}" for file, _, line in places]
    if test.project:
        arguments.append(f"--project={test.project}")
    if test.pattern:  # Without the slashes, Playwright would ignore the letters' case.
        arguments += ["--grep", f"/{test.pattern}/"]
    return arguments


def _brief(message: str, root: Path) -> str:
    lines = (" ".join(line.split()) for line in _COLOUR.sub("", message).splitlines())
    return "; ".join([line for line in lines if line][:LINES_OF_A_FAILURE]).replace(str(root), ".")
