"""The endpoints under /lab/ that a scenario's checks talk to. docs/built-in.md lists them."""

import asyncio
import gzip
import hashlib
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from email.parser import BytesParser
from email.policy import HTTP

from aiohttp import WSMsgType, web

from compatctl.values import JsonObject

MOST_BYTES = 2 * 1024 * 1024
MOST_CHANNELS = 2000
MOST_REQUESTS_PER_CHANNEL = 20
MOST_WAITING = 100
MOST_PARTS = 50
LONGEST_SHOWN_BYTES = 256
LONGEST_WAIT_S = 30
CLOSING_WAIT_S = 1.5
ALLOWED_HEADERS = "authorization, content-type, x-lab-allowed"
SOCKET_PROTOCOLS = ("lab.v1", "lab.v2")

Endpoint = Callable[[web.Request, "Channel"], Awaitable[web.StreamResponse]]


@dataclass
class Channel:
    """What happened under one id, so that a check can ask about a request and steer its answer."""

    seen: list[JsonObject] = field(default_factory=list)
    page: bytes = b'<!doctype html><title>Lab</title><link rel="icon" href="data:,"><main></main>'
    arrival: asyncio.Event = field(default_factory=asyncio.Event)
    orders: asyncio.Queue[str] = field(default_factory=lambda: asyncio.Queue(MOST_REQUESTS_PER_CHANNEL))
    hung_up: asyncio.Event = field(default_factory=asyncio.Event)

    def record(self, entry: JsonObject) -> None:
        if len(self.seen) >= MOST_REQUESTS_PER_CHANNEL:
            raise web.HTTPTooManyRequests(text="too many requests under one id")
        self.seen.append(entry)
        self.arrival.set()


class Lab:
    """Serves /lab/<endpoint>/<id> for one trial."""

    def __init__(self) -> None:
        self._channels: dict[str, Channel] = {}
        self._waiting: set[asyncio.Timeout] = set()
        self._recorded: dict[str, Endpoint] = {
            "echo": _echo,
            "reply": _reply,
            "cut": _cut,
            "stream": self._stream,
            "socket": self._socket,
        }
        self._questions: dict[str, Endpoint] = {"seen": self._seen, "order": _order, "hung-up": _hung_up, "page": _page}

    async def handle(self, request: web.Request) -> web.StreamResponse:
        if request.path == "/lab/ping":
            return _json(request, True)
        if request.path == "/lab/reset":
            await self.close()
            return _json(request, True)
        match = re.fullmatch(r"/lab/([a-z-]+)/([\w-]{1,64})", request.path)
        endpoint = match and (self._recorded | self._questions).get(match[1])
        if not match or not endpoint:
            raise web.HTTPNotFound(text="use /lab/<endpoint>/<id>")
        if request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers:
            return _preflight(request)
        channel = self._channel(match[2])
        if match[1] == "seen" and "forget" in request.query:
            del self._channels[match[2]]
        try:
            if match[1] in self._recorded:
                channel.record(await _describe_request(request))
            return await endpoint(request, channel)
        except (ValueError, LookupError) as error:
            raise web.HTTPBadRequest(text=f"bad lab request: {error}") from error

    async def close(self) -> None:
        """Ends every open stream, socket and wait."""
        for wait in self._waiting:
            if not wait.expired():
                wait.reschedule(0)

    def _channel(self, name: str) -> Channel:
        if name not in self._channels and len(self._channels) >= MOST_CHANNELS:
            raise web.HTTPTooManyRequests(text="too many ids in one trial")
        return self._channels.setdefault(name, Channel())

    @asynccontextmanager
    async def _bounded_wait(self) -> AsyncIterator[None]:
        if len(self._waiting) >= MOST_WAITING:
            raise web.HTTPTooManyRequests(text="too many open requests")
        with suppress(TimeoutError, ConnectionError):
            async with asyncio.timeout(LONGEST_WAIT_S) as wait:
                self._waiting.add(wait)
                try:
                    yield
                finally:
                    self._waiting.discard(wait)

    async def _seen(self, request: web.Request, channel: Channel) -> web.StreamResponse:
        count = _number(request, "count", 1, 0, MOST_REQUESTS_PER_CHANNEL)
        async with self._bounded_wait():
            while len(channel.seen) < count:
                channel.arrival.clear()
                await channel.arrival.wait()
        return _json(request, channel.seen)

    async def _stream(self, request: web.Request, channel: Channel) -> web.StreamResponse:
        response = web.StreamResponse(headers=_answer_headers(request))
        # Chromium would otherwise drain a cancelled answer for 5 s, hoping to reuse the connection.
        response.force_close()
        if "length" in request.query:
            response.content_length = _number(request, "length", 0, 0, MOST_BYTES)
        try:
            async with self._bounded_wait():
                order = await channel.orders.get() if "hold" in request.query else request.query.get("text", "")
                while order not in ("end", "cut"):
                    await response.prepare(request)
                    await response.write(order.encode())
                    order = await channel.orders.get()
                if order == "cut":
                    _drop_connection(request)
        except asyncio.CancelledError:
            channel.hung_up.set()
            raise
        return response

    async def _socket(self, request: web.Request, channel: Channel) -> web.StreamResponse:
        socket = web.WebSocketResponse(protocols=SOCKET_PROTOCOLS, max_msg_size=MOST_BYTES, compress=False, timeout=1)
        async with self._bounded_wait():
            await socket.prepare(request)
            if "text" in request.query:
                await socket.send_str(request.query["text"])
            while (message := await socket.receive()).type in (WSMsgType.TEXT, WSMsgType.BINARY):
                if message.type is WSMsgType.BINARY:
                    await socket.send_bytes(message.data)
                elif message.data == "cut":
                    _drop_connection(request)
                elif closing := re.fullmatch(r"close (\d{4}) (\w{0,100})", message.data):
                    await socket.close(code=int(closing[1]), message=closing[2].encode())
                else:
                    await socket.send_str(message.data)
            if message.type is WSMsgType.CLOSE:
                channel.record({"code": message.data, "reason": message.extra})
        return socket


async def _echo(request: web.Request, channel: Channel) -> web.StreamResponse:
    return _json(request, channel.seen[-1])


async def _reply(request: web.Request, _: Channel) -> web.StreamResponse:
    query = request.query
    unit = bytes.fromhex(query["hex"]) if "hex" in query else query.get("text", "").encode()
    body = unit * _number(request, "repeat", 1, 0, MOST_BYTES // max(len(unit), 1))
    response = web.Response(
        status=_number(request, "status", 200, 200, 599),
        reason=query.get("reason"),
        body=gzip.compress(body, mtime=0) if "gzip" in query else body,
        headers=_answer_headers(request),
    )
    if "gzip" in query:
        response.headers["Content-Encoding"] = "gzip"
    return response


async def _page(request: web.Request, channel: Channel) -> web.StreamResponse:
    if request.method == "PUT":
        channel.page = (await request.read())[:MOST_BYTES]
    return web.Response(body=channel.page, headers=_answer_headers(request, "text/html; charset=utf-8"))


async def _cut(request: web.Request, _: Channel) -> web.StreamResponse:
    _drop_connection(request)
    return web.Response()


async def _order(request: web.Request, channel: Channel) -> web.StreamResponse:
    if channel.orders.full():
        raise web.HTTPTooManyRequests(text="too many orders are waiting under one id")
    channel.orders.put_nowait(request.query["text"])
    return _json(request, True)


async def _hung_up(request: web.Request, channel: Channel) -> web.StreamResponse:
    with suppress(TimeoutError):
        await asyncio.wait_for(channel.hung_up.wait(), CLOSING_WAIT_S)
    return _json(request, channel.hung_up.is_set())


def _drop_connection(request: web.Request) -> None:
    if request.transport:
        request.transport.close()


def _number(request: web.Request, name: str, default: int, least: int, most: int) -> int:
    number = int(request.query.get(name, default))
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}")
    return number


def _json(request: web.Request, value: object) -> web.Response:
    return web.json_response(value, headers={"Cache-Control": "no-store", **_cors_headers(request)})


def _answer_headers(request: web.Request, usual_type: str = "text/plain; charset=utf-8") -> list[tuple[str, str]]:
    asked = [header.partition(":")[::2] for header in request.query.getall("header", [])]
    content_type = request.query.get("type", usual_type)
    headers = [("Content-Type", content_type), *asked] if content_type else asked
    if not all(re.fullmatch(r"[A-Za-z0-9-]+", name) and value.isprintable() for name, value in headers):
        raise ValueError("write a header as name:value, on one line")
    fixed = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", **_cors_headers(request)}
    return [*headers, *fixed.items()]


def _cors_headers(request: web.Request) -> dict[str, str]:
    policy, origin = request.query.get("cors"), request.headers.get("Origin", "")
    if policy == "any":
        return {"Access-Control-Allow-Origin": "*"}
    if policy == "strict" and re.fullmatch(r"https?://[\w.-]+\.localhost(:\d+)?", origin):
        return {"Access-Control-Allow-Origin": origin, "Access-Control-Allow-Credentials": "true"}
    return {}


def _preflight(request: web.Request) -> web.Response:
    allowed = {"Access-Control-Allow-Methods": "PUT", "Access-Control-Allow-Headers": ALLOWED_HEADERS}
    return web.Response(status=204, headers={**_cors_headers(request), **allowed, "Access-Control-Max-Age": "0"})


async def _describe_request(request: web.Request) -> JsonObject:
    body = bytearray()
    async for chunk in request.content.iter_any():
        body += chunk
        if len(body) > MOST_BYTES:
            raise web.HTTPRequestEntityTooLarge(MOST_BYTES, len(body))
    return {
        "method": request.method,
        "query": request.rel_url.raw_query_string,
        "headers": {name.lower(): ", ".join(request.headers.getall(name)) for name in request.headers},
        "body": describe_body(request.headers.get("Content-Type", ""), bytes(body)),
    }


def describe_body(content_type: str, body: bytes) -> str | JsonObject:
    """A short form of a body that is the same for the same data, whatever its multipart boundary."""
    if not content_type.startswith("multipart/"):
        return _describe_bytes(body)
    message = BytesParser(policy=HTTP).parsebytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body)
    if message.defects or not message.is_multipart():
        return {"unreadable": "the body does not match the boundary in Content-Type"}
    return {
        "parts": [
            {
                "name": str(part.get_param("name", header="Content-Disposition")),
                "filename": part.get_filename(),
                "type": part.get_content_type(),
                "body": _describe_bytes(data) if isinstance(data := part.get_payload(decode=True), bytes) else None,
            }
            for part in list(message.iter_parts())[:MOST_PARTS]
        ]
    }


def _describe_bytes(data: bytes) -> str | JsonObject:
    if len(data) > LONGEST_SHOWN_BYTES:
        return {"bytes": len(data), "sha256": hashlib.sha256(data).hexdigest()}
    try:
        return data.decode()
    except UnicodeDecodeError:
        return {"hex": data.hex()}
