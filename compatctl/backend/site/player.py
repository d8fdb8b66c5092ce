"""Answers from a recording. A read gets what was answered after the same writes."""

import asyncio
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from aiohttp import web

from compatctl.backend.site.messages import READS, Asked, Reply
from compatctl.backend.sockets import protocols_of, send_message
from compatctl.records.recording import Exchange, Recording

_MADE_UP = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|\b(?=[a-zA-Z]*\d)[a-zA-Z0-9]{6,}\b")
"""Looks like an id or a time, which may be another on each visit."""
_A_MOMENT = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+")
_TEXT_TYPE = re.compile(r"^text/(?!javascript|css)|json|xml")
_COOKIE_DOMAIN = re.compile(r";\s*domain=[^;]*", re.IGNORECASE)


def _text(request: Asked | Exchange) -> str:
    return f"{request.method} {request.address} {request.body}"


def _shape(request: Asked | Exchange) -> str:
    return _MADE_UP.sub("#", _A_MOMENT.sub("#", _text(request)))


class Player:
    def __init__(self, recording: Recording, flow: str, origin: str) -> None:
        self._recording, self._has_moved = recording, origin != recording.origin
        self._renamed = {recording.origin: origin} if self._has_moved else {}
        """What the page calls things on this visit, by what it called them in the recording."""
        own = recording.of(flow)
        self._writes = [each for each in own if each.method not in READS]
        self._by_shape: dict[str, list[Exchange]] = defaultdict(list)
        # An asset that the tab had cached was recorded with an earlier flow.
        for each in (*own, *(e for other in recording.flows.values() if other is not own for e in other if e.is_asset)):
            self._by_shape[_shape(each)].append(each)
        self._used: set[int] = set()
        self._written = 0
        self._progress = asyncio.Event()

    def find(self, asked: Asked) -> Exchange | None:
        alike = self._by_shape.get(_shape(asked), [])
        same = [each for each in alike if _text(each) == self._as_recorded(_text(asked))]
        found = self._write(asked, same or alike) if asked.writes else self._read(same or alike)
        if found is None or (found.is_asset and not same and "?" not in asked.address):
            return None
        if not same and alike and not found.is_asset:
            old, new = (_MADE_UP.findall(_A_MOMENT.sub("", _text(each))) for each in (found, asked))
            self._renamed |= {was: now for was, now in zip(old, new, strict=False) if was != now}
        self._used.add(id(found))
        return found

    async def reply(self, exchange: Exchange) -> Reply:
        if exchange.status is None:
            await asyncio.Future()
        reply = Reply(exchange.status or 0, [self._header(*each) for each in exchange.headers])
        if exchange.parts is None:
            reply.body = self._content(exchange.content, is_text=bool(_TEXT_TYPE.search(reply.header("content-type"))))
        else:
            reply.rest = (data.encode() if isinstance(data, str) else data async for data in self._parts(exchange))
            reply.body = await anext(reply.rest)
        return reply

    async def socket(
        self, request: web.Request, exchange: Exchange, note: Callable[[str | bytes], object]
    ) -> web.StreamResponse:
        chosen = Reply(0, exchange.headers).header("sec-websocket-protocol")
        page, messages = web.WebSocketResponse(protocols=[chosen] if chosen else protocols_of(request)), 0
        await page.prepare(request)

        async def push() -> None:
            with suppress(ConnectionResetError):
                async for data in self._parts(exchange, lambda: messages):
                    await send_message(page, data)

        pushing = asyncio.create_task(push())
        try:
            async for message in page:
                if isinstance(message.data, str | bytes):
                    note(message.data)
                    messages += 1
                    self._advance()
        finally:
            pushing.cancel()
        return page

    def _write(self, asked: Asked, alike: list[Exchange]) -> Exchange | None:
        """One that is sent more often than it was recorded is answered again. Counting it is the judge's work."""
        place = asked.method, asked.address.partition("?")[0]
        to_its_path = [each for each in self._writes if (each.method, each.address.partition("?")[0]) == place]
        found = next((each for each in alike or to_its_path if id(each) not in self._used), None)
        if found:
            self._written = max(self._written, found.after_writes + 1)
            self._advance()
        return found or next(reversed(alike), None)

    def _read(self, alike: list[Exchange]) -> Exchange | None:
        if not alike:
            return None
        epochs = [each.after_writes for each in alike]
        epoch = max((each for each in epochs if each <= self._written), default=min(epochs))
        due = [each for each in alike if each.after_writes == epoch]
        return next((each for each in due if id(each) not in self._used), due[-1])

    async def _parts(self, exchange: Exchange, messages: Callable[[], int] = lambda: 0) -> AsyncIterator[str | bytes]:
        for part in exchange.parts or ():
            while self._written < part.after_writes or messages() < part.after_messages:
                await self._progress.wait()
            await asyncio.sleep(part.delay_ms / 1000)
            content = self._content(part.content, is_text=True)
            yield content.decode() if part.is_text else content
        if not exchange.has_ended:
            await asyncio.Future()

    def _advance(self) -> None:
        self._progress.set()
        self._progress = asyncio.Event()

    def _as_recorded(self, text: str) -> str:
        for was, now in self._renamed.items():
            text = text.replace(now, was)
        return text

    def _as_now(self, text: str) -> str:
        for was, now in self._renamed.items():
            text = text.replace(was, now)
        return text

    def _header(self, name: str, value: str) -> tuple[str, str]:
        is_bound_to_host = self._has_moved and name.lower() == "set-cookie"
        return name, self._as_now(_COOKIE_DOMAIN.sub("", value) if is_bound_to_host else value)

    def _content(self, key: str, *, is_text: bool) -> bytes:
        content = self._recording.read(key)
        return self._as_now(content.decode("latin-1")).encode("latin-1") if is_text and self._renamed else content
