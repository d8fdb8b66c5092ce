"""Carries a page's questions to a shared model, and its answers back. shared-model.js is the page's side."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress

from compatctl.browser.devtools.connection import Params
from compatctl.browser.tab import BrowserGone, PageCrashed

CHANNEL = "__compatAskModel"


class Questions:
    def __init__(self, send: Callable[..., object], answer: Callable[[str], Awaitable[str]]) -> None:
        self._send, self._answer = send, answer
        self._open: set[asyncio.Task[None]] = set()

    def takes(self, method: str, params: Params) -> bool:
        is_dialog = method == "Page.javascriptDialogOpening" and params["message"] == CHANNEL
        if not (is_dialog or (method == "Runtime.bindingCalled" and params["name"] == CHANNEL)):
            return False
        self._open.add(task := asyncio.create_task((self._by_dialog if is_dialog else self._by_binding)(params)))
        task.add_done_callback(self._open.discard)
        return True

    async def _by_dialog(self, params: Params) -> None:
        answer = await self._answer(params["defaultPrompt"])
        with suppress(BrowserGone, PageCrashed):
            self._send("Page.handleJavaScriptDialog", accept=True, promptText=answer)

    async def _by_binding(self, params: Params) -> None:
        number, question = json.loads(params["payload"])
        heard = f"__compatSharedModel.hear({int(number)}, {json.dumps(await self._answer(question))})"
        with suppress(BrowserGone, PageCrashed):
            self._send("Runtime.evaluate", expression=heard, contextId=params["executionContextId"])
