"""A page that loads the subject's model once, and answers for every trial of its worker."""

import asyncio
import json
from typing import Any

from yarl import URL

from compatctl.backend.cdn import Certificate
from compatctl.backend.server import BLANK_PATH, TabServer
from compatctl.browser.devtools.browser import DevtoolsBrowser
from compatctl.browser.devtools.connection import CommandFailed
from compatctl.browser.installed import find_browser
from compatctl.browser.tab import BrowserGone, PageCrashed, PageReplaced, ScriptFailed
from compatctl.builders.materials import Materials
from compatctl.errors import UsageError
from compatctl.plan.spec import LoadedSubject

LOAD_TIMEOUT_S = 120
_FAULTS = (ScriptFailed, PageReplaced, PageCrashed, BrowserGone, CommandFailed, TimeoutError)
# A subject may tell one error from another by its name or its code.
_SETTLED = """then(
  (value) => ({ value }),
  (error) => ({ error: { message: error?.message ?? String(error), name: error?.name, code: error?.code } }),
).then(JSON.stringify)"""


class ModelHost:
    def __init__(self, materials: Materials, certificate: Certificate) -> None:
        self._materials, self._certificate, self._loading = materials, certificate, asyncio.Lock()
        self._running: tuple[DevtoolsBrowser, TabServer] | None = None
        self._is_ready = False
        self.faults = 0
        """How often it could not answer. A trial during which this rose shows nothing."""

    async def status(self, subject: LoadedSubject) -> Any:
        """What the subject's host says of the model, which is loaded if it is not yet."""
        async with self._loading:
            if not self._is_ready:
                await self.stop()
                try:
                    await asyncio.wait_for(self._load(subject), LOAD_TIMEOUT_S)
                except _FAULTS as error:
                    raise UsageError(f"the shared model did not load ({error}); try --model-host page") from None
        return await self._call("status()")

    async def answer(self, question: str) -> str:
        try:
            return str(await self._call(f"ask(JSON.parse({json.dumps(question)})).{_SETTLED}"))
        except UsageError as error:
            return json.dumps({"error": {"message": str(error)}})

    async def stop(self) -> None:
        running, self._running, self._is_ready = self._running, None, False
        for part in running or ():
            await part.stop()

    async def _call(self, call: str) -> Any:
        try:
            return await self._tab.evaluate(f"__compatModelHost.{call}")
        except _FAULTS as error:
            self._is_ready, self.faults = False, self.faults + 1
            raise UsageError(f"the shared model stopped answering ({error})") from None

    async def _load(self, subject: LoadedSubject) -> None:
        browser = DevtoolsBrowser(find_browser("chromium"), self._certificate.spki)
        server = TabServer(self._materials.mounts, self._certificate.context)
        await browser.start()
        await server.start()
        self._running = browser, server
        self._tab = await browser.new_tab(server.proxy.port, server.direct_hosts)
        config = {subject.definition.config_global: subject.config}
        assert subject.definition.model
        # At the CDN's own origin, a package that is imported from there can start the worker beside it.
        await self._tab.leave(f"{URL(subject.definition.model.url).origin()}{BLANK_PATH}")
        await self._tab.evaluate(f"Object.assign(globalThis, {json.dumps(config)}), 0")
        await self._tab.evaluate(self._materials.subjects[subject.hash].model_host)
        await self._tab.evaluate("__compatModelHost.status()")
        self._is_ready = True
