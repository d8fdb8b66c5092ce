"""The DevTools protocol over a socket pair: JSON messages, each ended by a zero byte."""

import asyncio
import json
from collections.abc import Callable
from itertools import count
from typing import Any

from compatctl.browser.tab import BrowserGone

Params = dict[str, Any]
Listener = Callable[[str, Params], None]


class CommandFailed(Exception):
    pass


class Connection(asyncio.Protocol):
    def __init__(self) -> None:
        self.listeners: dict[str, Listener] = {}
        """By session. The browser's own session is the empty string."""
        self.is_closed = False
        self._ids = count(1)
        self._waiting: dict[int, tuple[str, asyncio.Future[Params]]] = {}
        self._buffer = bytearray()

    def send(self, session: str, method: str, **params: Any) -> asyncio.Future[Params]:
        """Writes at once, so commands sent together cost one round trip."""
        answer: asyncio.Future[Params] = asyncio.get_running_loop().create_future()
        # Some commands are sent and not awaited; their failure shows in the next one that is.
        answer.add_done_callback(lambda done: done.cancelled() or done.exception())
        if self.is_closed:
            answer.set_exception(BrowserGone("the browser has exited"))
            return answer
        message = {"id": (number := next(self._ids)), "method": method, "params": params}
        self._waiting[number] = session, answer
        self._transport.write(json.dumps(message | ({"sessionId": session} if session else {})).encode() + b"\0")
        return answer

    def abandon(self, session: str, error: Exception) -> None:
        """Fails the commands of a session that will never answer."""
        self.listeners.pop(session, None)
        for number, (owner, answer) in list(self._waiting.items()):
            if owner == session:
                del self._waiting[number]
                if not answer.done():
                    answer.set_exception(error)

    def close(self) -> None:
        self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        self._transport = transport

    def connection_lost(self, exc: Exception | None) -> None:
        self.is_closed = True
        for listener in list(self.listeners.values()):
            listener("Browser.gone", {})
        for session in {session for session, _ in self._waiting.values()}:
            self.abandon(session, BrowserGone("the browser has exited"))

    def data_received(self, data: bytes) -> None:
        self._buffer += data
        if b"\0" in data:
            *messages, self._buffer = self._buffer.split(b"\0")
            for message in messages:
                self._dispatch(json.loads(message.decode(errors="replace")))

    def _dispatch(self, message: Params) -> None:
        if "id" not in message:
            if listener := self.listeners.get(message.get("sessionId", "")):
                listener(message["method"], message.get("params", {}))
        elif (waiting := self._waiting.pop(message["id"], None)) and not waiting[1].done():
            if "error" in message:
                waiting[1].set_exception(CommandFailed(message["error"]["message"]))
            else:
                waiting[1].set_result(message["result"])
