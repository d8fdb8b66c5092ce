"""One tab's server: the app, its API, the subject's collector and the CDN, for whichever trial is running there."""

import asyncio
import logging
import re
import socket
import ssl
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from aiohttp import web
from aiohttp.http_exceptions import BadHttpMessage
from yarl import URL

from compatctl.backend.app_server import LONGEST_HEADER_BYTES
from compatctl.backend.cdn import cdn_response
from compatctl.backend.files import file_response
from compatctl.backend.lab import Lab
from compatctl.backend.proxy import RefusingProxy
from compatctl.backend.site.front import Site
from compatctl.backend.site.messages import origin_of
from compatctl.backend.sockets import asks_for_a_socket
from compatctl.backend.transports import Transports, is_api_call, received_call
from compatctl.builders.materials import Mount
from compatctl.definitions.scenario import Scenario
from compatctl.values import host_of

BLANK_PATH = "/__compat/blank"
RUNNERS_PATH = "/__compat/"
FILES_PATH = "/__compat/files/"
MOST_BODY_BYTES = 32 * 1024 * 1024
MOST_REFUSALS = 50

RUNNERS = {path.name: path for path in (Path(__file__).parent / "js").glob("*.js")}
_ASSET_TYPE = re.compile(r"^(image|font|audio|video)/|script|css|wasm|font|octet-stream|manifest")
_BLANK = '<!doctype html><link rel="icon" href="data:,"><script>window.name = ""</script>'
# As a real collector does. In a sandboxed frame even the page's own origin is another.
_FOR_ANY_ORIGIN = {f"Access-Control-Allow-{name}": "*" for name in ("Origin", "Headers", "Methods")}
_LOG = logging.getLogger(__name__)
# A page may send what is not HTTP. That is refused, and is no error of ours.
_LOG.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], BadHttpMessage)))

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


@dataclass
class Backend:
    """What one trial's page may reach, and what it did reach."""

    scenario: Scenario
    files: Mapping[str, str]
    transports: Transports
    app: Handler
    site: Site | None = None
    """In place of the app and its scripted API."""
    collector_path: str | None = None
    other_collector_path: str | None = None
    """That of a library beside the subject."""
    collector_replies: Mapping[str, Path] = field(default_factory=dict)
    public_files: dict[str, Path] = field(default_factory=dict)
    csp: str | None = None
    csp_everywhere: bool = False
    has_dev_server: bool = False
    lab: Lab = field(default_factory=Lab)
    document: bytes | None = None
    """The first page as it was served. Until it is asked for, requests belong to the tab's previous trial."""
    collector_hits: int = 0
    empty_replies: int = 0
    """Of those, the ones for which the subject's file has no reply."""
    collector_is_silent: bool = False
    """It leaves such calls unanswered."""
    requests: int = 0
    refused: list[str] = field(default_factory=list)
    missing_workers: set[str] = field(default_factory=set)
    """The paths at which the page looked for a worker's script, and the app had none."""
    failures: list[BaseException] = field(default_factory=list)
    """Bugs in the harness's own handlers."""
    listeners: Sequence[Callable[[web.Request, web.StreamResponse], None]] = ()
    """Told of each response."""


class TabServer:
    def __init__(self, mounts: Sequence[Mount], tls: ssl.SSLContext) -> None:
        self._mounts, self._tls = mounts, tls
        self.backend: Backend | None = None
        self.port = 0

    async def start(self) -> None:
        application = web.Application(client_max_size=MOST_BODY_BYTES)
        application.router.add_route("*", "/{path:.*}", self._handle)
        application.on_response_prepare.append(self._add_csp)
        application.on_response_prepare.append(self._tell_of_response)
        self._runner = web.AppRunner(
            application,
            access_log=None,
            logger=_LOG,
            handler_cancellation=True,
            shutdown_timeout=0.1,
            max_line_size=LONGEST_HEADER_BYTES,
            max_field_size=LONGEST_HEADER_BYTES,
        )
        await self._runner.setup()
        self.port, self.tls_port = await self._listen(None), await self._listen(self._tls)
        self.proxy = RefusingProxy(self._port_for, self._refuse)
        await self.proxy.start()

    async def stop(self) -> None:
        self.proxy.stop()
        await self._runner.cleanup()

    @property
    def direct_hosts(self) -> str:
        """What the browser may reach without the proxy. Chromium exempts all of loopback unless told not to."""
        return f"<-loopback>,*.localhost:{self.port},127.0.0.1:{self.port}"

    async def _listen(self, tls: ssl.SSLContext | None) -> int:
        listener = socket.create_server(("127.0.0.1", 0))
        await web.SockSite(self._runner, listener, ssl_context=tls).start()
        return int(listener.getsockname()[1])

    def _port_for(self, target: str) -> int | None:
        site = self.backend and self.backend.site
        served = [*(f"https://{mount.host}" for mount in self._mounts), *(site.origins if site else ())]
        for origin in map(URL, served):
            if target == f"{origin.host_subcomponent}:{origin.port}":
                return self.tls_port if origin.scheme == "https" else self.port
            if origin.scheme == "http" and target.startswith(f"{origin}/"):
                return self.port
        return None

    def _refuse(self, address: str) -> None:
        backend = self.backend
        if backend is None or backend.document is None or address in backend.refused:
            return
        # Past the limit, only the first address of each further host is kept.
        if len(backend.refused) < MOST_REFUSALS or host_of(address) not in map(host_of, backend.refused):
            backend.refused.append(address)

    async def _add_csp(self, request: web.Request, response: web.StreamResponse) -> None:
        backend = self.backend
        if backend and backend.csp and not request.secure and (backend.csp_everywhere or _asks_for_a_page(request)):
            response.headers.add("Content-Security-Policy", backend.csp)

    async def _tell_of_response(self, request: web.Request, response: web.StreamResponse) -> None:
        for listener in self.backend.listeners if self.backend else ():
            listener(request, response)

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        if request.path == BLANK_PATH:
            return web.Response(text=_BLANK, content_type="text/html", headers={"Cache-Control": "no-store"})
        backend = self.backend
        if backend is None and (file := cdn_response(self._mounts, _address(request))) is not None:
            return file  # A shared model's page is in no trial.
        if backend is None or (backend.document is None and not _asks_for_a_page(request)):
            return web.Response(status=410, headers={"Cache-Control": "no-store"})
        try:
            backend.requests += 1
            return await self._route(backend, request)
        except (web.HTTPException, ConnectionError, asyncio.CancelledError):
            raise
        except Exception as error:
            backend.failures.append(error)
            return web.Response(status=502)

    async def _route(self, backend: Backend, request: web.Request) -> web.StreamResponse:
        site = backend.site
        # A browser also sends other hosts' requests over a connection that the proxy has let through.
        if origin_of(request) not in site.origins if site else request.secure:
            address = _address(request)
            if (response := cdn_response(self._mounts, address)) is not None:
                return response
            self._refuse(address)
            if request.transport:
                request.transport.abort()
            return web.Response(status=403)
        if site:
            backend.document = b""
        elif backend.document is None:
            backend.document = b""
            page = await backend.app(request)
            backend.document = page.body if isinstance(page, web.Response) and isinstance(page.body, bytes) else b""
            return page
        if request.method == "GET" and (file := backend.public_files.get(request.path)):
            return file_response(file)
        is_the_subjects = is_collector_call(backend.collector_path, request.path)
        if is_the_subjects or is_collector_call(backend.other_collector_path, request.path):
            await request.read()
            backend.collector_hits += is_the_subjects
            reply = backend.collector_replies.get(request.path)
            backend.empty_replies += is_the_subjects and not reply
            if backend.collector_is_silent and not reply:
                await asyncio.Future()
            body = reply.read_bytes() if reply else b"{}"
            is_script = request.headers.get("Sec-Fetch-Dest") == "script"
            kind = "text/javascript" if is_script else "application/json"
            return web.Response(body=body, content_type=kind, headers=_FOR_ANY_ORIGIN)
        if site:
            return await site.handle(request)
        has_lab = backend.scenario.files or backend.scenario.generates_calls
        if has_lab and (response := _check_module(backend, request.path)) is not None:
            return response
        if has_lab and request.path.startswith("/lab/"):
            return await backend.lab.handle(request)
        if is_api_call(backend.scenario, request.method, request.raw_path):
            return await backend.transports.handle(request)
        if backend.has_dev_server and asks_for_a_socket(request):
            return await backend.app(request)  # Its address has a token that differs from server to server.
        call = received_call(request, await request.read())
        api = backend.transports.api
        number = api.note(call) if call.writes else None  # At once, since the caller may hang up before the answer.
        answer = await backend.app(request)
        api.amend(number, status=answer.status)
        if _is_missing_worker(request, answer):
            backend.missing_workers.add(call.path)
        elif not call.writes and not _is_asset(request, answer):
            api.note(call.model_copy(update={"status": answer.status}))
            # A tab's later trials must be seen to ask too. "no-store" would keep a page from the back-forward cache.
            is_unstored = "no-store" in answer.headers.get("Cache-Control", "")
            answer.headers["Cache-Control"] = "no-store" if is_unstored else "no-cache"
            for validator in ("ETag", "Last-Modified"):
                answer.headers.popall(validator, None)
        return answer


def _address(request: web.Request) -> str:
    return origin_of(request) + request.path


def is_collector_call(collector_path: str | None, path: str) -> bool:
    return collector_path is not None and f"{path}/".startswith(f"{collector_path.rstrip('/')}/")


def _check_module(backend: Backend, path: str) -> web.Response | None:
    if path.startswith(RUNNERS_PATH) and (runner := RUNNERS.get(path.removeprefix(RUNNERS_PATH))):
        return file_response(runner)
    if path.startswith(FILES_PATH) and (text := backend.files.get(path.removeprefix(FILES_PATH))) is not None:
        return web.Response(text=text, content_type="text/javascript", headers={"Cache-Control": "no-store"})
    return None


def _is_asset(request: web.Request, answer: web.StreamResponse) -> bool:
    """The browser asks for an icon by itself, when it likes."""
    is_found = answer.status == 304 or (
        answer.status < 300 and _ASSET_TYPE.search(answer.headers.get("Content-Type", ""))
    )
    return bool(is_found) or request.path == "/favicon.ico"


def _is_missing_worker(request: web.Request, answer: web.StreamResponse) -> bool:
    """Some bundlers emit no file for a library's worker. A server may answer with a page in its place."""
    is_for_a_worker = request.headers.get("Sec-Fetch-Dest") in ("worker", "sharedworker")
    return is_for_a_worker and not 300 <= answer.status < 400 and not _is_asset(request, answer)


def _asks_for_a_page(request: web.Request) -> bool:
    return request.headers.get("Accept", "").startswith("text/html")
