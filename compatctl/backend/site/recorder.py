"""Notes what the live backend answers during one flow."""

import time
from collections.abc import AsyncIterator, Awaitable

from compatctl.backend.site.live import STREAM_AFTER_S
from compatctl.backend.site.messages import Asked, Reply, is_asset
from compatctl.records.recording import Exchange, Part, Recording


class Recorder:
    def __init__(self, origin: str, flow: str) -> None:
        self._exchanges: list[Exchange] = []
        self.recording = Recording(origin=origin)
        self.recording.flows[flow] = self._exchanges
        self.writes, self.written_at = 0, 0.0

    def begin(self, asked: Asked) -> "Taking":
        exchange = Exchange(method=asked.method, address=asked.address, body=asked.body, after_writes=self.writes)
        self._exchanges.append(exchange)
        if asked.writes:
            self.writes, self.written_at = self.writes + 1, time.monotonic()
        return Taking(self, exchange)

    async def keep(self, asked: Asked, answering: Awaitable[Reply]) -> Reply:
        taking, started = self.begin(asked), time.monotonic()
        exchange = taking.exchange
        try:
            reply = await answering
        except Exception:
            self._exchanges.remove(exchange)
            raise
        exchange.status, exchange.headers, exchange.is_asset = reply.status, list(reply.headers), is_asset(asked, reply)
        is_overtaken = not asked.writes and not exchange.is_asset and self.writes > exchange.after_writes
        if reply.rest is None and not (is_overtaken and time.monotonic() - started > STREAM_AFTER_S):
            exchange.content = self.recording.keep(reply.body)
            return reply
        exchange.parts, exchange.has_ended = [], reply.rest is None
        taking.received(reply.body)
        reply.rest = reply.rest and taking.following(reply.rest)
        return reply


class Taking:
    """One exchange that comes in parts."""

    def __init__(self, recorder: Recorder, exchange: Exchange) -> None:
        self._recorder, self.exchange = recorder, exchange
        self._messages, self._last_at = 0, time.monotonic()

    def sent(self) -> None:
        self._messages, self._last_at = self._messages + 1, time.monotonic()

    def received(self, data: str | bytes) -> bool:
        recorder, now = self._recorder, time.monotonic()
        part = Part(
            content=recorder.recording.keep(data.encode() if isinstance(data, str) else data),
            is_text=isinstance(data, str),
            after_writes=recorder.writes,
            after_messages=self._messages,
            delay_ms=round(1000 * (now - max(self._last_at, recorder.written_at))),
        )
        assert self.exchange.parts is not None
        self.exchange.parts.append(part)
        self._last_at = now
        return True

    async def following(self, chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        async for chunk in chunks:
            self.received(chunk)
            yield chunk
        self.exchange.has_ended = True
