"""Answers one trial's requests to a checked app, from its folder, its recording or its server, and notes the calls."""

import asyncio
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath

from aiohttp import web

from compatctl.backend.api import Api
from compatctl.backend.bodies import parse_body
from compatctl.backend.clock import SOCKET_MESSAGE
from compatctl.backend.files import CACHED_FOR_THE_RUN, static_response
from compatctl.backend.site.injecting import inject
from compatctl.backend.site.live import LONG_POLL_AFTER_S, Live, Unreachable
from compatctl.backend.site.messages import SOCKET, Asked, Reply, body_text, is_asset, origin_of
from compatctl.backend.site.player import Player
from compatctl.backend.site.recorder import Recorder
from compatctl.backend.sockets import asks_for_a_socket, relay_socket
from compatctl.backend.transports import received_call
from compatctl.builders.materials import SiteFiles
from compatctl.plan.spec import SiteSpec
from compatctl.plan.target import is_loopback
from compatctl.records.plan import SecretsFile
from compatctl.records.recording import Recording
from compatctl.records.trial import ApiCall
from compatctl.values import storable

SCRIPTS_PATH = "/__compat/subject/"
MOST_UNANSWERED = 10
# A framework that takes over the whole document would find a tag that it did not render.
_REMOVES_ITS_TAG = b"\n;document.currentScript?.remove();"
_PREFLIGHT = ("Access-Control-Request-Method", "Access-Control-Request-Headers")


class Refused(Exception):
    pass


@lru_cache(1)
def _recording(file: Path, _changed_at: int) -> Recording | None:
    return SecretsFile.model_validate_json(file.read_bytes()).recording


class Site:
    def __init__(self, spec: SiteSpec, flow: str, files: SiteFiles, api: Api, script: Path | str | None) -> None:
        """`script` is the subject's: a file, or its address at a CDN."""
        self.origin, self.live, self.unanswered = spec.side.origin, Live(), list[str]()
        self.holds_back_deletes = False
        self._target, self._flow, self._files, self._api, self._script = spec.target, flow, files, api, script
        self._folder = files.folders.get(self.origin)
        self._recorder = Recorder(self.origin, flow) if spec.source == "recording" else None
        recording = spec.source == "recorded" and _recording(files.recording, files.recording.stat().st_mtime_ns)
        self._player = Player(recording, flow, self.origin) if recording else None
        self._asking: dict[asyncio.Task[Reply], Asked] = {}
        self._pages = 0

    @property
    def origins(self) -> tuple[str, ...]:
        return self.origin, *self._target.origins, *self._target.har_origins

    async def close(self) -> None:
        if writing := [task for task, asked in self._asking.items() if asked.writes]:
            await asyncio.wait(writing, timeout=LONG_POLL_AFTER_S)
        for task in self._asking:
            task.cancel()
        await asyncio.gather(*self._asking, return_exceptions=True)
        await self.live.close()
        if self._recorder:
            self._files.taken(self._flow).write_text(self._recorder.recording.model_dump_json(), "utf-8")

    def described(self, call: ApiCall, origin: str) -> ApiCall:
        return call if origin == self.origin else call.model_copy(update={"path": origin + call.path})

    async def handle(self, request: web.Request) -> web.StreamResponse:
        if request.path.startswith(SCRIPTS_PATH) and isinstance(self._script, Path):
            headers = {"Content-Type": "text/javascript; charset=utf-8", "Cache-Control": CACHED_FOR_THE_RUN}
            return web.Response(body=self._script.read_bytes() + _REMOVES_ITS_TAG, headers=headers)
        raw = await request.read()
        asked, call = self._asked(request, raw), self.described(received_call(request, raw), origin_of(request))
        if asked.writes:
            self._api.note(call)
        try:
            if asked.method == SOCKET:
                return await self._socket(request, asked, call)
            reply = await self._reply(request, raw, asked)
        except (Refused, Unreachable) as why:
            if asked.purpose in ("empty", "document", None):
                self._leave_unanswered(asked, why)
            reply = Reply(404 if self._folder else 502, _open_to(request))
        if not is_asset(asked, reply):
            if not asked.writes and asked.method != "OPTIONS":  # The browser remembers a preflight between trials.
                self._api.note(call)
            is_unstored = "no-store" in reply.header("cache-control")
            reply.drop("cache-control", "etag", "last-modified", "expires")
            reply.headers.append(("Cache-Control", "no-store" if is_unstored else "no-cache"))
        if self._is_top_page(request, asked, reply):
            self._add_subject(reply)
        return await _sent(request, reply)

    def _asked(self, request: web.Request, raw: bytes) -> Asked:
        headers, origin = request.headers, origin_of(request)
        mode = headers.get("Sec-Fetch-Mode")
        is_page = mode == "navigate" if mode else headers.get("Accept", "").startswith("text/html")
        body = body_text(raw, headers.get("Content-Type", ""))
        return Asked(
            SOCKET if asks_for_a_socket(request) else request.method,
            storable(origin * (origin != self.origin) + request.rel_url.raw_path_qs),
            " ".join(headers.get(name, "") for name in _PREFLIGHT) if _PREFLIGHT[0] in headers else body,
            "document" if is_page else headers.get("Sec-Fetch-Dest"),
        )

    async def _reply(self, request: web.Request, raw: bytes, asked: Asked) -> Reply:
        origin, player = origin_of(request), self._player
        folder = self._folder if origin == self.origin else None
        if folder and (file := static_response(folder, request)).status == 200:
            assert isinstance(file.body, bytes)
            return Reply(200, list(file.headers.items()), file.body)
        # Two builds have pages and assets of their own, and share only the backend's answers.
        is_the_builds = self._target.base and origin == self.origin and asked.purpose != "empty" and not asked.writes
        if player and not is_the_builds and (exchange := player.find(asked)):
            return await player.reply(exchange)
        if folder and not asked.writes and PurePosixPath(request.path).suffix:
            return Reply(404)
        if folder:
            raise Refused("a folder has no backend; check the running app's address, or give --har")
        if origin in self._target.har_origins:
            if _PREFLIGHT[0] in request.headers:
                return Reply(204, _open_to(request))
            raise Refused("the HAR file lacks it; record the file again with the same flow")
        if asked.writes:
            self._require_writable(origin, asked)
        asking = self.live.ask(request, raw)
        # It goes on if the page hangs up, as it would on the server.
        task = asyncio.create_task(self._recorder.keep(asked, asking) if self._recorder else asking)
        self._asking[task] = asked
        return await asyncio.shield(task)

    def _require_writable(self, origin: str, asked: Asked) -> None:
        if not (self._target.allows_writes or is_loopback(origin)):
            raise Refused(f"{origin} is not on this machine; give --allow-writes if it may be changed")
        if self._player:
            raise Refused("the recording lacks this write; use --reset if the app writes other things each time")
        if self.holds_back_deletes and asked.method == "DELETE":
            raise Refused("the crawl deletes nothing")

    async def _socket(self, request: web.Request, asked: Asked, call: ApiCall) -> web.StreamResponse:
        self._api.note(call)

        def note(data: str | bytes) -> None:
            body = parse_body(data.encode()) if isinstance(data, str) else {"binary": parse_body(data)}
            self._api.note(ApiCall(method=SOCKET_MESSAGE, path=call.path, body=body, writes=True))

        def from_page(data: str | bytes) -> bool:
            note(data)
            try:
                self._require_writable(origin_of(request), asked)
            except Refused as why:
                self._leave_unanswered(asked, why)
                return False
            if taking:
                taking.sent()
            return True

        if self._player:
            if not (exchange := self._player.find(asked)):
                raise Refused("the recording lacks this socket")
            return await self._player.socket(request, exchange, note)
        if (self._folder and origin_of(request) == self.origin) or not (server := await self.live.connect(request)):
            raise Refused("no server took the socket")
        if taking := self._recorder and self._recorder.begin(asked):
            exchange = taking.exchange
            exchange.status, exchange.parts, exchange.has_ended = 101, [], False
            exchange.headers = [("Sec-WebSocket-Protocol", server.protocol or "")]
        return await relay_socket(request, server, from_page, taking.received if taking else lambda _: True)

    def _leave_unanswered(self, asked: Asked, why: Exception) -> None:
        told = f"{asked.method} {asked.address.partition('?')[0]} got no answer: {why}"
        if told not in self.unanswered and len(self.unanswered) < MOST_UNANSWERED:
            self.unanswered.append(told)

    def _is_top_page(self, request: web.Request, asked: Asked, reply: Reply) -> bool:
        is_framed = request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame", "embed", "object")
        is_html = reply.header("content-type").lower().startswith("text/html") and not 300 <= reply.status < 400
        return asked.purpose == "document" and is_html and not is_framed and origin_of(request) == self.origin

    def _add_subject(self, page: Reply) -> None:
        self._pages += 1
        # seeded.js reads this, so that a reloaded page does not draw the same ids again.
        page.headers.append(("Server-Timing", f"compatctl-page;desc={self._pages}"))
        if isinstance(script := self._script, Path):
            script = f"{self.origin}{SCRIPTS_PATH}{script.parent.parent.name}.js"
        if script:
            inject(page, script)


def _open_to(request: web.Request) -> list[tuple[str, str]]:
    allowed = {"Origin": "Origin", "Methods": _PREFLIGHT[0], "Headers": _PREFLIGHT[1]}
    given = [(f"Access-Control-Allow-{name}", request.headers.get(asked, "")) for name, asked in allowed.items()]
    return [*(each for each in given if each[1]), ("Access-Control-Allow-Credentials", "true")]


async def _sent(request: web.Request, reply: Reply) -> web.StreamResponse:
    if reply.rest is None:
        return web.Response(status=reply.status, headers=reply.headers, body=reply.body)
    response = web.StreamResponse(status=reply.status, headers=reply.headers)
    with suppress(ConnectionResetError):
        await response.prepare(request)
        await response.write(reply.body)
        async for chunk in reply.rest:
            await response.write(chunk)
    return response
