"""The API over REST, GraphQL, server-sent events and a WebSocket."""

import asyncio
import json
from collections.abc import Callable
from functools import partial
from urllib.parse import urlsplit

from aiohttp import WSMsgType, web

from compatctl.backend import graph
from compatctl.backend.api import Api, Call, Operation
from compatctl.backend.bodies import parse_body
from compatctl.backend.clock import SOCKET_MESSAGE, Sent, Wire
from compatctl.backend.world import Answer, match_route
from compatctl.definitions.scenario import Scenario, Stream
from compatctl.records.trial import ApiCall
from compatctl.values import JsonObject, storable

_NEVER_CACHED = {"Cache-Control": "no-store"}
_WITHOUT_BODY = (204, 205, 304)
# When a kept-alive connection closes without a word, browsers silently send the request again.
BROKEN_ANSWER = b"HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n"


def is_api_call(scenario: Scenario, method: str, target: str) -> bool:
    path = urlsplit(target).path
    return path.startswith(scenario.api) or match_route(scenario, method, path) is not None


class Transports:
    def __init__(self, api: Api, graphql_schema: str | None) -> None:
        self.api, self._schema = api, graphql_schema
        self._connections: set[asyncio.Transport] = set()
        self._unanswered: set[asyncio.Transport] = set()

    def drop_connections(self) -> None:
        """Going offline in the browser cuts nothing that is open, so the server must."""
        for connection in self._connections:
            if connection in self._unanswered and not connection.is_closing():
                connection.write(BROKEN_ANSWER)
            connection.close()

    async def handle(self, request: web.Request) -> web.StreamResponse:
        connection = request.transport
        if connection is None or self.api.is_flooded:
            raise web.HTTPTooManyRequests
        self._connections.add(connection)
        try:
            if request.headers.get("Upgrade", "").lower() == "websocket":
                return await self._socket(request)
            return await self._http(request, connection)
        finally:
            self._connections.discard(connection)
            self._unanswered.discard(connection)

    async def _http(self, request: web.Request, connection: asyncio.Transport) -> web.StreamResponse:
        api, raw = self.api, await request.read()
        received = received_call(request, raw)
        wire = Wire(request.method, request.raw_path, comparable(raw))
        respond: Callable[[], Answer]
        if self._schema and request.method == "POST" and request.path == self._endpoint("graphql"):
            operations = [op for op in graph.operations_of(self._schema, received.body) if op[0] in api.scenario.routes]
            respond = partial(graph.answer, self._schema, received.body, self._perform)
        else:
            operation = _rest_operation(api.scenario, request, received)
            operations, respond = [operation] if operation else [], partial(api.perform, operation)
        call = Call(received, wire, operations)
        if api.is_leaving:
            api.receive(call, lambda: None)
            return web.Response(status=204)
        if len(operations) == 1 and (stream := api.scenario.routes[operations[0][0]].stream):
            return await self._stream(request, connection, call, stream)

        answered: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        body_due = asyncio.Event()

        def send_body() -> Sent | None:
            body_due.set()
            return None if connection.is_closing() else Sent("answer", wire)

        def send() -> Sent | None:
            # A write takes effect even if its caller has gone, as on a real server.
            answer = respond()
            self._unanswered.discard(connection)
            api.answered(call, answer)
            if not answered.done():
                answered.set_result(answer)
            if not api.slow_bodies_ms or answer.status in _WITHOUT_BODY or connection.is_closing():
                return send_body()
            api.slowed_bodies += 1
            api.hold(api.clock.now() + api.slow_bodies_ms, call, send_body)
            return Sent("headers", wire)

        self._unanswered.add(connection)
        api.receive(call, send)
        answer = await answered
        body = b"" if answer.status in _WITHOUT_BODY else json.dumps(answer.data).encode()
        headers = _NEVER_CACHED | {"Content-Type": "application/json"}
        if body_due.is_set():
            return web.Response(status=answer.status, body=body, headers=headers)
        response = web.StreamResponse(status=answer.status, headers=headers)
        response.content_length = len(body)
        await response.prepare(request)
        await response.write(body[: len(body) // 2])
        await body_due.wait()
        await response.write_eof(body[len(body) // 2 :])
        return response

    async def _stream(
        self, request: web.Request, connection: asyncio.Transport, call: Call, stream: Stream
    ) -> web.StreamResponse:
        api = self.api
        messages: asyncio.Queue[str] = asyncio.Queue()

        def send(count: int = 1) -> Sent | None:
            if connection.is_closing():
                return None
            call.answers.append(Answer(200, api.perform(call.operations[0]).data))
            data = json.dumps(call.answers[-1].data)
            messages.put_nowait(data)
            api.log("message", data, call)
            api.last_activity_ms = api.clock.now()
            if count < stream.times:
                api.clock.at(api.clock.now() + stream.every_ms, partial(send, count + 1))
            return Sent("event", call.wire)

        api.receive(call, send)
        response = web.StreamResponse(headers=_NEVER_CACHED | {"Content-Type": "text/event-stream"})
        while True:  # Until the page closes it: ending the stream here would make the page reconnect.
            data = await messages.get()
            await response.prepare(request)
            await response.write(f"data: {data}\n\n".encode())

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        if request.path != self._endpoint("socket"):
            raise web.HTTPNotFound
        self.api.note(received_call(request, b""))
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        replies: asyncio.Queue[str] = asyncio.Queue()

        async def write_replies() -> None:
            while True:
                await socket.send_str(await replies.get())

        writer = asyncio.create_task(write_replies())
        try:
            async for message in socket:
                if message.type in (WSMsgType.TEXT, WSMsgType.BINARY) and not self.api.is_flooded:
                    self._socket_message(request, socket, message.data, replies)
        finally:
            writer.cancel()
            await asyncio.gather(writer, return_exceptions=True)
        return socket

    def _socket_message(
        self, request: web.Request, socket: web.WebSocketResponse, data: str | bytes, replies: asyncio.Queue[str]
    ) -> None:
        api = self.api
        is_text = isinstance(data, str)
        body = parse_body(data.encode()) if isinstance(data, str) else {"binary": parse_body(data)}
        message = body if isinstance(body, dict) else {}
        name, args = message.get("op"), message.get("args")
        operation = None
        if isinstance(name, str) and name in api.scenario.routes:
            operation = name, args if isinstance(args, dict) else {}
        wire = Wire(SOCKET_MESSAGE, request.raw_path, str(data) if is_text else None)
        call = Call(
            ApiCall(method=SOCKET_MESSAGE, path=request.path, body=body, writes=True),
            wire,
            [operation] if operation else [],
        )

        def send() -> Sent | None:
            answer = api.perform(operation)
            api.answered(call, answer)
            if socket.closed or request.transport is None or request.transport.is_closing():
                return None
            replies.put_nowait(json.dumps({"id": message.get("id"), "status": answer.status, "data": answer.data}))
            return Sent("frame", wire)

        api.receive(call, send)

    def _endpoint(self, name: str) -> str:
        return f"{self.api.scenario.api.rstrip('/')}/{name}"

    def _perform(self, operation: Operation) -> Answer:
        return self.api.perform(operation if operation[0] in self.api.scenario.routes else None)


def comparable(raw: bytes) -> str | None:
    """The body as the browser's protocol reports it, which is exact for plain text only."""
    return raw.decode() if raw.isascii() and not raw.startswith(b"--") else None


def received_call(request: web.Request, raw: bytes) -> ApiCall:
    return ApiCall(
        method=request.method,
        writes=request.method not in ("GET", "HEAD", "OPTIONS"),
        is_page=request.headers.get("Accept", "").startswith("text/html,application/xhtml"),
        path=storable(request.path),
        query=tuple((storable(name), storable(value)) for name, value in request.query.items()),
        body=parse_body(raw, request.headers.get("Content-Type", "")),
        headers={name.lower(): storable(", ".join(request.headers.getall(name))) for name in request.headers},
    )


def _rest_operation(scenario: Scenario, request: web.Request, received: ApiCall) -> Operation | None:
    matched = match_route(scenario, request.method, request.rel_url.raw_path)
    if matched is None:
        return None
    args: JsonObject = dict(received.query)
    return matched[0], args | (received.body if isinstance(received.body, dict) else {}) | matched[1]
