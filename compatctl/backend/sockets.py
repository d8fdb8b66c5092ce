"""Passes a page's WebSocket on to a server."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import aiohttp
from aiohttp import web
from yarl import URL

from compatctl.backend.app_server import passed_on

Socket = web.WebSocketResponse | aiohttp.ClientWebSocketResponse
Watcher = Callable[[str | bytes], bool]
"""Is shown each message, and says whether it may pass."""


def asks_for_a_socket(request: web.Request) -> bool:
    return request.headers.get("Upgrade", "").lower() == "websocket"


def protocols_of(request: web.Request) -> list[str]:
    return [name.strip() for name in request.headers.get("Sec-WebSocket-Protocol", "").split(",") if name]


async def connect(
    client: aiohttp.ClientSession, address: URL, request: web.Request, *, verifies: bool = True
) -> aiohttp.ClientWebSocketResponse | None:
    headers = [each for each in passed_on(request.headers) if not each[0].lower().startswith("sec-websocket")]
    with suppress(aiohttp.ClientError):
        return await client.ws_connect(
            address, protocols=protocols_of(request), headers=headers, max_msg_size=0, ssl=verifies
        )
    return None


async def relay_socket(
    request: web.Request,
    server: aiohttp.ClientWebSocketResponse,
    from_page: Watcher = lambda _: True,
    from_server: Watcher = lambda _: True,
    on_closed_by_server: Callable[[int, bytes], None] = lambda *_: None,
) -> web.StreamResponse:
    async with server:
        page = web.WebSocketResponse(protocols=[server.protocol] if server.protocol else (), max_msg_size=0)
        await page.prepare(request)

        async def from_the_server() -> None:
            code, reason = await _copy_messages(server, page, from_server)
            if not page.closed:
                on_closed_by_server(code, reason)
            await close(page, code, reason)

        async def from_the_page() -> None:
            await close(server, *await _copy_messages(page, server, from_page))

        await asyncio.gather(from_the_page(), from_the_server())
    return page


async def close(socket: Socket, code: int, reason: bytes) -> None:
    """Some codes only tell that there was none, and may not be sent."""
    await socket.close(code=aiohttp.WSCloseCode.OK if code in (1005, 1006, 1015) else code, message=reason)


async def send_message(socket: Socket, data: str | bytes) -> None:
    await (socket.send_str(data) if isinstance(data, str) else socket.send_bytes(data))


async def _copy_messages(source: Socket, target: Socket, may_pass: Watcher) -> tuple[int, bytes]:
    """Gives the code and the reason with which the source closed."""
    with suppress(ConnectionResetError):
        while isinstance((message := await source.receive()).data, str | bytes):
            if may_pass(message.data):
                await send_message(target, message.data)
        if message.type is aiohttp.WSMsgType.CLOSE and message.data:
            return int(message.data), str(message.extra or "").encode()
    return aiohttp.WSCloseCode.OK, b""
