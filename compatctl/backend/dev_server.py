"""A framework's dev server, in a copy of its own, with its sockets and its streamed pages."""

import asyncio
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import aiohttp
from aiohttp import web

from compatctl.backend.app_server import AppServer, passed_on
from compatctl.backend.sockets import asks_for_a_socket, connect, relay_socket
from compatctl.builders.cache import scratch_folder


class DevServer(AppServer):
    def __init__(self, command: str, folder: Path, environment: Mapping[str, str]) -> None:
        super().__init__(command, folder, environment)
        self._source, self._copy = folder, ExitStack()
        self.is_warm = False
        """A first visit makes it compile, and often reload the page once it has found the dependencies."""

    @contextmanager
    def edited(self, name: str, old: str, new: str) -> Iterator[None]:
        file = self._folder / name
        original = file.read_bytes()
        file.write_bytes(original.replace(old.encode(), new.encode()))
        try:
            yield
        finally:
            file.write_bytes(original)

    async def stop(self) -> None:
        await super().stop()
        await asyncio.to_thread(self._copy.close)
        self.is_warm = False

    async def forward(self, request: web.Request) -> web.StreamResponse:
        if not asks_for_a_socket(request):
            return await super().forward(request)
        server = await connect(self._client, self._address(request), request)
        return await relay_socket(request, server) if server else web.Response(status=502)

    async def _start(self) -> None:
        self._folder = self._copy.enter_context(scratch_folder()) / "app"
        await asyncio.to_thread(shutil.copytree, self._source, self._folder, symlinks=True)
        await super()._start()

    async def _pass_back(self, request: web.Request, answer: aiohttp.ClientResponse) -> web.StreamResponse:
        if answer.content_type not in ("text/html", "text/event-stream"):
            return await super()._pass_back(request, answer)
        response = web.StreamResponse(status=answer.status, headers=passed_on(answer.headers))
        with suppress(ConnectionResetError):  # The page has gone.
            await response.prepare(request)
            async for chunk in answer.content.iter_any():
                await response.write(chunk)
        return response
