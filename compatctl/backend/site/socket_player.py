"""Plays a recorded WebSocket to the page."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from aiohttp import web

from compatctl.backend.clock import SOCKET_MESSAGE
from compatctl.backend.site.matching import distance, with_call_ids
from compatctl.backend.site.messages import Asked, Reply, message_text
from compatctl.backend.site.player import Player
from compatctl.backend.sockets import close, protocols_of, send_message
from compatctl.records.recording import Exchange, Part
from compatctl.values import is_heartbeat


class SocketPlayer:
    def __init__(self, player: Player, exchange: Exchange) -> None:
        self._player, self._exchange = player, exchange
        self._recorded = [Asked(SOCKET_MESSAGE, "", each.body) for each in exchange.messages]
        self._matched: dict[int, Asked] = {}
        self._count = 0

    async def play(self, request: web.Request, note: Callable[[str | bytes], object]) -> web.StreamResponse:
        chosen = Reply(0, self._exchange.headers).header("sec-websocket-protocol")
        page = web.WebSocketResponse(protocols=[chosen] if chosen else protocols_of(request), max_msg_size=0)
        await page.prepare(request)
        pushing = asyncio.create_task(self._push(page))
        try:
            async for message in page:
                if isinstance(message.data, str | bytes):
                    note(message.data)
                    self._take(Asked(SOCKET_MESSAGE, "", message_text(message.data)))
        finally:
            pushing.cancel()
        return page

    def _take(self, asked: Asked) -> None:
        self._count += 1
        is_beat = _is_heartbeat(asked)
        open_ones = [
            at for at, each in enumerate(self._recorded) if at not in self._matched and _is_heartbeat(each) == is_beat
        ]
        if open_ones:
            nearest = min(open_ones[:50], key=lambda at: distance(self._recorded[at], asked))
            self._matched[nearest] = asked
            self._player.learn_names(self._recorded[nearest], asked)
        self._player.advance()

    def _is_asked_for(self, part: Part) -> bool:
        """A heartbeat keeps its own time, so nothing waits for one."""
        if not self._recorded:
            return self._count >= part.after_messages
        before = [at for at in range(part.after_messages) if not _is_heartbeat(self._recorded[at])]
        return not before or any(at >= before[-1] and not _is_heartbeat(self._recorded[at]) for at in self._matched)

    async def _push(self, page: web.WebSocketResponse) -> None:
        with suppress(ConnectionResetError):
            async for part in self._player.parts(self._exchange, self._is_asked_for):
                content = self._player.content(part.content, is_text=True)
                if part.close_code:
                    await close(page, part.close_code, content)
                    return
                for at, asked in self._matched.items() if part.is_text else ():
                    if (answering := with_call_ids(content, self._recorded[at], asked)) != content:
                        content = answering
                        break
                await send_message(page, content.decode() if part.is_text else content)


def _is_heartbeat(message: Asked) -> bool:
    return is_heartbeat(message.body)
