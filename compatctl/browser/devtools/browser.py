"""Starts Chromium with its DevTools pipe. It exits by itself when the pipe closes, so it cannot outlive us."""

import asyncio
import shutil
import socket
import tempfile
from contextlib import suppress
from pathlib import Path

from compatctl.browser.devtools.connection import Connection
from compatctl.browser.devtools.tab import DevtoolsTab
from compatctl.browser.installed import Installed, as_a_person, chromium_flags
from compatctl.browser.tab import BrowserGone
from compatctl.builders.processes import kill_group

_FLAGS = (
    "--headless",
    "--remote-debugging-pipe",
    "--no-first-run",
    "--no-startup-window",
    "--no-sandbox",  # as Playwright does: many CI machines and containers cannot start the sandbox
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    "--disable-breakpad",
    "--disable-dev-shm-usage",
    "--disable-hang-monitor",
    "--disable-ipc-flooding-protection",
    "--disable-field-trial-config",
    "--allow-pre-commit-input",
    "--password-store=basic",
    "--use-mock-keychain",
    "--hide-scrollbars",
    "--mute-audio",
    "--force-color-profile=srgb",
)
_DISABLED_FEATURES = (
    # A tab keeps one renderer and one frame from trial to trial, which is most of what makes a reload cheap.
    *("RenderDocument", "OriginKeyedProcessesByDefault", "SpareRendererForSitePerProcess"),
    # After an input Chromium would put off timers until the next frame, which comes in real time.
    "DeferRendererTasksAfterInput",
)
ANSWER_TIMEOUT_S = 5
_PIPE_ON_3_AND_4 = 'exec "$@" 3<&0 4>&0 </dev/null'


class DevtoolsBrowser:
    def __init__(self, installed: Installed, spki: str, *, caches_pages: bool = False) -> None:
        self._installed, self._spki = installed, spki
        # With the back-forward cache each navigation takes a new frame, which is slow.
        self._cache_flag = "--enable-bfcache" if caches_pages else "--disable-back-forward-cache"

    async def start(self) -> None:
        self._profile = Path(tempfile.mkdtemp(prefix="compatctl-chromium-"))
        ours, theirs = socket.socketpair()
        with theirs, (self._profile / "log").open("wb") as log:
            self._process = await asyncio.create_subprocess_exec(
                *("/bin/sh", "-c", _PIPE_ON_3_AND_4, "sh", self._installed.executable),
                *(*_FLAGS, self._cache_flag, f"--user-data-dir={self._profile}"),
                *chromium_flags(self._spki, self._installed, *_DISABLED_FEATURES),
                stdin=theirs.fileno(),
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        _, self._connection = await asyncio.get_running_loop().create_unix_connection(Connection, sock=ours)
        try:
            product = (await self._connection.send("", "Browser.getVersion"))["product"]
        except BrowserGone:
            output = (self._profile / "log").read_text(errors="replace")[-500:]
            await self.stop()
            raise BrowserGone(f"Chromium did not start: {output}") from None
        self._name = f"chromium {product.partition('/')[2]}"

    @property
    def is_alive(self) -> bool:
        return not self._connection.is_closed

    async def answers(self) -> bool:
        """One that has stopped answering is ended, so that nothing waits for it."""
        with suppress(BrowserGone, TimeoutError):
            await asyncio.wait_for(self._connection.send("", "Browser.getVersion"), ANSWER_TIMEOUT_S)
            return True
        self._connection.close()
        return False

    async def new_tab(self, proxy_port: int, direct_hosts: str) -> DevtoolsTab:
        tab = DevtoolsTab(self._connection, self._name, as_a_person(self._installed))
        await tab.start(proxy_port, direct_hosts)
        return tab

    async def stop(self) -> None:
        self._connection.close()
        kill_group(self._process.pid)
        await self._process.wait()
        shutil.rmtree(self._profile, ignore_errors=True)
