"""Asks the backend itself."""

import asyncio
import socket
import time
from collections.abc import AsyncIterator
from contextlib import suppress

import aiohttp
from aiohttp import web
from yarl import URL

from compatctl.backend.app_server import LONGEST_HEADER_BYTES, passed_on
from compatctl.backend.site.messages import NoAnswer, Reply, origin_of
from compatctl.backend.sockets import connect
from compatctl.plan.target import is_loopback

STREAM_AFTER_S = 1
"""An answer of unknown length that is still arriving after this long is passed on as a stream."""
LONG_POLL_AFTER_S = 5
MOST_ANSWER_BYTES = 50_000_000


class _Resolver(aiohttp.ThreadedResolver):
    """Browsers take every name under .localhost for this machine. The system need not."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[aiohttp.abc.ResolveResult]:
        return await super().resolve(as_resolved(host), port, family)


def as_resolved(host: str) -> str:
    return "localhost" if host.endswith(".localhost") else host


class Live:
    def __init__(self) -> None:
        self._client = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(force_close=True, limit=0, resolver=_Resolver()),
            max_line_size=LONGEST_HEADER_BYTES,
            max_field_size=LONGEST_HEADER_BYTES,
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"Accept-Encoding": "identity"},
            skip_auto_headers=("Content-Type",),
            timeout=aiohttp.ClientTimeout(sock_connect=10),
        )
        self._asked_at: list[float] = []

    @property
    def is_busy(self) -> bool:
        return any(time.monotonic() - at < LONG_POLL_AFTER_S for at in self._asked_at)

    async def close(self) -> None:
        await self._client.close()

    async def ask(self, request: web.Request, raw: bytes) -> Reply:
        # A "304 Not Modified" could not be replayed to a tab that has no copy.
        conditions = ("if-none-match", "if-modified-since") if request.method == "GET" else ()
        headers = [each for each in passed_on(request.headers) if each[0].lower() not in conditions]
        self._asked_at.append(now := time.monotonic())
        try:
            answer = await self._client.request(
                request.method,
                _address(request),
                headers=headers,
                data=raw or None,
                allow_redirects=False,
                ssl=_is_verified(request),
            )
            return await _reply(answer)
        except (aiohttp.ClientError, TimeoutError) as error:
            is_absent = isinstance(error, aiohttp.ClientConnectionError | TimeoutError)
            cause = "is it running?" if is_absent else " ".join(str(error).split())[:200]
            raise NoAnswer(f"{origin_of(request)} did not answer ({type(error).__name__}); {cause}") from None
        finally:
            self._asked_at.remove(now)

    async def connect(self, request: web.Request) -> aiohttp.ClientWebSocketResponse | None:
        return await connect(self._client, _address(request), request, verifies=_is_verified(request))


def _address(request: web.Request) -> URL:
    return URL(origin_of(request) + request.rel_url.raw_path_qs, encoded=True)


def _is_verified(request: web.Request) -> bool:
    """A development server signs its own certificate."""
    return not is_loopback(origin_of(request))


async def _reply(answer: aiohttp.ClientResponse) -> Reply:
    reply, body = Reply(answer.status, passed_on(answer.headers)), bytearray()
    reply.drop("content-encoding")
    if answer.method == "HEAD" and answer.content_length is not None:
        reply.headers.append(("Content-Length", str(answer.content_length)))
    is_whole = answer.content_length is not None or answer.content_type == "text/html"
    patience_s = 0 if answer.content_type == "text/event-stream" else None if is_whole else STREAM_AFTER_S
    with suppress(TimeoutError):
        async with asyncio.timeout(patience_s):
            async for chunk in answer.content.iter_any():
                body += chunk
                if len(body) > MOST_ANSWER_BYTES:
                    answer.close()
                    raise NoAnswer(f"{answer.url.path} is past the limit of {MOST_ANSWER_BYTES:,} bytes")
    reply.body, reply.rest = bytes(body), None if answer.content.at_eof() else _rest(answer)
    return reply


async def _rest(answer: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    async with answer:
        with suppress(aiohttp.ClientError):
            async for chunk in answer.content.iter_any():
                yield chunk
