"""Starts a built app's own server, and forwards requests to it."""

import asyncio
import os
import shlex
import socket
from collections import deque
from collections.abc import Mapping
from pathlib import Path

import aiohttp
from aiohttp import web
from rich.text import Text
from yarl import URL

from compatctl.builders.processes import kill_group, tethered

START_TIMEOUT_S = 60
LOG_LINES = 15
LONGEST_HEADER_BYTES = 256 * 1024
"""As much as Chromium takes."""

_LATIN_1 = {0xDC00 + byte: byte for byte in range(128, 256)}
_PER_CONNECTION = frozenset(
    {"connection", "proxy-connection", "keep-alive", "transfer-encoding", "upgrade"}
    | {"content-length", "accept-encoding", "date"}
)


def is_passed_on(header: str) -> bool:
    return header.lower() not in _PER_CONNECTION


def passed_on(headers: Mapping[str, str]) -> list[tuple[str, str]]:
    """aiohttp keeps a byte that is not UTF-8 as half a surrogate pair. In a header it is Latin-1."""
    return [(name, value.translate(_LATIN_1)) for name, value in headers.items() if is_passed_on(name)]


class AppServerError(Exception):
    """The app's server did not start, or stopped answering."""


class DidNotStart(AppServerError):
    pass


class AppServer:
    def __init__(self, command: str, folder: Path, environment: Mapping[str, str]) -> None:
        self._command, self._folder, self._environment = command, folder, environment
        self._process: asyncio.subprocess.Process | None = None
        self._log: deque[str] = deque(maxlen=LOG_LINES)
        self._starting = asyncio.Lock()
        self.users = 0

    async def ensure_running(self) -> None:
        async with self._starting:
            if self._process is None or self._process.returncode is not None:
                await self.stop()
                try:
                    await self._start()
                except BaseException:
                    await self.stop()
                    raise

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            kill_group(process.pid)
            await process.wait()
            await self._reader
            await self._client.close()

    async def forward(self, request: web.Request) -> web.StreamResponse:
        headers, body = passed_on(request.headers), await request.read() or None
        try:
            async with self._client.request(
                request.method, self._address(request), headers=headers, data=body, allow_redirects=False
            ) as answer:
                return await self._pass_back(request, answer)
        except aiohttp.ClientError as error:
            raise AppServerError(f"the app's server stopped answering ({type(error).__name__})") from None

    async def _pass_back(self, request: web.Request, answer: aiohttp.ClientResponse) -> web.StreamResponse:
        """In one piece, so that the page has the whole body as soon as it has the headers."""
        return web.Response(status=answer.status, body=await answer.read(), headers=passed_on(answer.headers))

    def _address(self, request: web.Request) -> URL:
        return URL(f"http://127.0.0.1:{self._port}{request.raw_path}", encoded=True)

    async def _start(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as reserved:
            self._port: int = reserved.getsockname()[1]
        address = {"PORT": str(self._port), "HOST": "127.0.0.1", "HOSTNAME": "127.0.0.1"}
        words = [word.replace("$PORT", address["PORT"]) for word in shlex.split(self._command)]
        environment = {**self._environment, **address}
        environment["PATH"] = os.pathsep.join([str(self._folder / "node_modules/.bin"), environment.get("PATH", "")])
        pipe = asyncio.subprocess.PIPE
        self._process = process = await asyncio.create_subprocess_exec(
            *tethered(words),
            cwd=self._folder,
            env=environment,
            stdin=pipe,
            stdout=pipe,
            stderr=asyncio.subprocess.STDOUT,
            start_new_session=True,
        )
        self._reader = asyncio.create_task(self._read_log(process))
        self._client = aiohttp.ClientSession(
            # Node closes idle connections after 5 s; reusing one at that moment would fail.
            connector=aiohttp.TCPConnector(keepalive_timeout=2),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            max_line_size=LONGEST_HEADER_BYTES,
            max_field_size=LONGEST_HEADER_BYTES,
            skip_auto_headers=("Accept-Encoding", "Content-Type"),
        )
        deadline = asyncio.get_running_loop().time() + START_TIMEOUT_S
        while not await self._accepts():
            if self._reader.done() or asyncio.get_running_loop().time() > deadline:
                log = Text.from_ansi("\n".join(self._log)).plain.strip().replace(str(self._folder), ".")
                raise DidNotStart(f"`{self._command}` did not listen on PORT. Its last output:\n{log}")
            await asyncio.wait([self._reader], timeout=0.05)

    async def _accepts(self) -> bool:
        try:
            _, writer = await asyncio.open_connection("127.0.0.1", self._port)
        except OSError:
            return False
        writer.close()
        return True

    async def _read_log(self, process: asyncio.subprocess.Process) -> None:
        while process.stdout and (chunk := await process.stdout.read(4096)):
            self._log.extend(chunk.decode(errors="replace").splitlines())
