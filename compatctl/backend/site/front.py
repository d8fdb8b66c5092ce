"""Takes one trial's requests to a real app, notes its calls, and puts the subject into its pages."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path

from aiohttp import web

from compatctl.backend.api import Api
from compatctl.backend.bodies import parse_body
from compatctl.backend.clock import SOCKET_MESSAGE, Wire
from compatctl.backend.files import CACHED_FOR_THE_RUN
from compatctl.backend.site.injecting import inject
from compatctl.backend.site.messages import (
    PREFLIGHT,
    Asked,
    NoAnswer,
    Reply,
    body_text,
    is_asset,
    message_text,
    open_to,
    origin_of,
)
from compatctl.backend.site.network import Network
from compatctl.backend.site.secrets import secrets_in
from compatctl.backend.site.source import Source
from compatctl.backend.sockets import asks_for_a_socket
from compatctl.backend.transports import BROKEN_ANSWER, comparable, received_call
from compatctl.builders.materials import SiteFiles
from compatctl.plan.network import STATUSES
from compatctl.plan.spec import SiteBackend
from compatctl.records.recording import SOCKET
from compatctl.records.trial import ApiCall, Fate
from compatctl.values import Fault, storable

SCRIPTS_PATH = "/__compat/subject/"
# A framework that takes over the whole document would find a tag that it did not render.
_REMOVES_ITS_TAG = b"\n;document.currentScript?.remove();"
_ORIGIN = re.compile(r"^https?://[^/]*")
_PAGE_TYPES = ("text/html", "application/xhtml+xml")
_STARTS_AS_A_PAGE = re.compile(
    rb"\s*<(!doctype html|html|head|script|iframe|h1|div|font|table|a|style|title|b|body|br|p|!--)[ >]", re.I
)
"""As the MIME Sniffing standard has it."""


class Site:
    def __init__(self, spec: SiteBackend, files: SiteFiles, api: Api, scripts: Sequence[Path | str]) -> None:
        """`scripts` are the libraries', in their order: each a file, or its address at a CDN."""
        self.origin, self.source = spec.side.origin, Source(spec, files)
        self.origins = (self.origin, *spec.target.origins, *spec.target.har_origins)
        self.secrets = set(self.source.secrets)
        self.network = Network(spec, api, self.source.recorded_calls if spec.schedule else None)
        self._api, self._pages, self._workers = api, 0, set[str]()
        self._files = {
            f"{SCRIPTS_PATH}{each.parent.parent.name}/{each.name}": each for each in scripts if isinstance(each, Path)
        }
        addresses = {file: self.origin + path for path, file in self._files.items()}
        self._scripts = [addresses[each] if isinstance(each, Path) else each for each in scripts]

    @property
    def library_files(self) -> list[Path]:
        return list(self._files.values())

    @property
    def is_busy(self) -> bool:
        return self.source.is_busy or self.network.answers_due > 0

    def described(self, call: ApiCall, origin: str) -> ApiCall:
        return call if origin == self.origin else call.model_copy(update={"path": origin + call.path})

    async def handle(self, request: web.Request) -> web.StreamResponse:
        if script := self._files.get(request.path):
            headers = {"Content-Type": "text/javascript; charset=utf-8", "Cache-Control": CACHED_FOR_THE_RUN}
            return web.Response(body=script.read_bytes() + _REMOVES_ITS_TAG, headers=headers)
        raw = await request.read()
        asked = self._asked(request, raw)
        call = self.described(received_call(request, raw), origin_of(request))
        # The browser remembers a preflight between trials.
        is_noted = asked.may_be_a_call and asked.method != "OPTIONS"
        number = self._api.note(call.model_copy(update={"writes": asked.writes})) if is_noted else None
        met = None if "text/event-stream" in request.headers.get("Accept", "") else self.network.meet(asked)
        if met and met.fault in ("failing", "offline"):
            if asked.writes:
                self.source.lose_writes()
            return await self._failed(request, met.fault, number)
        try:
            if asked.method == SOCKET:
                return await self._socket(request, asked, call, number)
            reply = await self.source.reply(request, raw, asked, lambda fate: self._api.amend(number, fate=fate))
            if met and met.fault and reply.status < 400:
                return await self._failed(request, met.fault, number)
        except NoAnswer as why:
            self.source.leave_unanswered(asked, why)
            reply = Reply(404 if self.source.folder else 502, open_to(request))
        _keep_untyped(asked, reply)
        if is_asset(asked, reply):
            self._api.forget(number)
        else:
            is_unrecorded, is_guessed = asked in self.source.unrecorded, asked in self.source.guessed
            self._api.amend(number, status=reply.status, is_unrecorded=is_unrecorded, is_guessed=is_guessed)
            self.secrets |= secrets_in(reply)
            _keep_out_of_the_cache(asked, reply)
            if met and reply.rest is None:
                wire = Wire(request.method, _ORIGIN.sub("", request.raw_path), comparable(raw))
                await self.network.delay(met, wire, lambda: not request.transport or request.transport.is_closing())
        if request.headers.get("Service-Worker") == "script":
            self._workers.add(str(request.url))
        if self._is_top_page(request, asked, reply):
            self._add_libraries(reply)
        return await _sent(request, reply)

    async def _failed(self, request: web.Request, fault: Fault, number: int | None) -> web.StreamResponse:
        """As a gateway would answer, but in JSON, which more apps can read."""
        self._api.amend(number, staged=fault, status=STATUSES.get(fault))
        if fault == "offline" and request.transport:
            request.transport.write(BROKEN_ANSWER)
            request.transport.close()
        status = HTTPStatus(STATUSES.get(fault, HTTPStatus.SERVICE_UNAVAILABLE))
        headers = [("Content-Type", "application/json"), ("Cache-Control", "no-store"), *open_to(request)]
        body = json.dumps(dict.fromkeys(("error", "message"), status.phrase)).encode()
        return await _sent(request, Reply(status, headers, body))

    def _asked(self, request: web.Request, raw: bytes) -> Asked:
        headers, origin = request.headers, origin_of(request)
        mode = headers.get("Sec-Fetch-Mode")
        is_page = mode == "navigate" if mode else headers.get("Accept", "").startswith("text/html,")
        body = body_text(raw, headers.get("Content-Type", ""))
        method = headers.get("X-HTTP-Method-Override", "GET").upper() if request.method == "GET" else request.method
        return Asked(
            SOCKET if asks_for_a_socket(request) else method,
            storable(("" if origin == self.origin else origin) + request.rel_url.raw_path_qs),
            " ".join(headers.get(name, "") for name in PREFLIGHT) if PREFLIGHT[0] in headers else body,
            "document" if is_page else headers.get("Sec-Fetch-Dest"),
            () if origin == self.origin else tuple(sorted({name.lower() for name in headers})),
        )

    async def _socket(
        self, request: web.Request, asked: Asked, call: ApiCall, number: int | None
    ) -> web.StreamResponse:
        def note(data: str | bytes, fate: Fate | None) -> None:
            body = parse_body(data.encode()) if isinstance(data, str) else {"binary": parse_body(data)}
            writes = Asked(SOCKET_MESSAGE, asked.address, message_text(data)).writes
            self._api.note(ApiCall(method=SOCKET_MESSAGE, path=call.path, body=body, writes=writes, fate=fate))

        return await self.source.socket(request, asked, note, lambda status: self._api.amend(number, status=status))

    def _is_top_page(self, request: web.Request, asked: Asked, reply: Reply) -> bool:
        is_framed = request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame", "embed", "object")
        is_page = reply.header("content-type").lower().startswith(_PAGE_TYPES) and not 300 <= reply.status < 400
        # A service worker fetches the pages that it will serve later.
        is_for_later = (
            request.headers.get("Referer") in self._workers and reply.body.lstrip()[:9].lower() == b"<!doctype"
        )
        return (
            (asked.purpose == "document" or is_for_later)
            and is_page
            and not is_framed
            and origin_of(request) == self.origin
        )

    def _add_libraries(self, page: Reply) -> None:
        self._pages += 1
        self.source.guard.note_page()
        # seeded.js reads this, so that a reloaded page does not draw the same ids again.
        page.headers.append(("Server-Timing", f"compatctl-page;desc={self._pages}"))
        for script in reversed(self._scripts):
            inject(page, script)


def _keep_untyped(asked: Asked, reply: Reply) -> None:
    """A browser guesses the type that a server does not name. aiohttp would name it as a download."""
    if reply.body and not reply.header("content-type"):
        is_a_page = asked.purpose == "document" and _STARTS_AS_A_PAGE.match(reply.body)
        reply.drop("content-type")
        reply.headers.append(("Content-Type", "text/html" if is_a_page else ""))


def _keep_out_of_the_cache(asked: Asked, reply: Reply) -> None:
    """The next trial must ask as this one did. A script may need an ETag, and a page the back-forward cache."""
    is_unstored = asked.purpose != "document" or "no-store" in reply.header("cache-control")
    reply.drop("cache-control", "expires", *(() if is_unstored else ("etag", "last-modified")))
    reply.headers.append(("Cache-Control", "no-store" if is_unstored else "no-cache"))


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
