"""Notes what the live backend answers during one flow."""

import time
from collections.abc import AsyncIterator, Awaitable

from compatctl.backend.site.live import MOST_ANSWER_BYTES, STREAM_AFTER_S
from compatctl.backend.site.messages import Asked, NoAnswer, Reply, is_asset, message_text
from compatctl.records.recording import Exchange, Message, Part, Recording


class Recorder:
    def __init__(self, recording: Recording, flow: str) -> None:
        self.recording, self._exchanges = recording, recording.flows.setdefault(flow, [])
        self.step, self.writes, self.written_at = 0, 0, 0.0

    def begin(self, asked: Asked) -> "Taking":
        exchange = Exchange(
            method=asked.method,
            address=asked.address,
            body=asked.body,
            purpose=asked.purpose,
            header_names=asked.header_names,
            step=self.step,
            after_writes=self.writes,
        )
        self._exchanges.append(exchange)
        if asked.writes:
            self.writes, self.written_at = self.writes + 1, time.monotonic()
        return Taking(self, exchange)

    async def keep(self, asked: Asked, answering: Awaitable[Reply], *, is_held_back: bool = False) -> Reply:
        taking, started = self.begin(asked), time.monotonic()
        exchange = taking.exchange
        try:
            reply = await answering
        except NoAnswer as failure:
            exchange.failure = str(failure)
            raise
        exchange.is_held_back = is_held_back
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
        self._last_at = time.monotonic()

    def sent(self, data: str | bytes) -> None:
        self.exchange.messages.append(Message(body=message_text(data)))
        self._last_at = time.monotonic()

    def closed(self, code: int, reason: bytes) -> None:
        self.received(reason, code)

    def received(self, data: str | bytes, close_code: int | None = None) -> bool:
        recorder, now = self._recorder, time.monotonic()
        part = Part(
            content=recorder.recording.keep(data.encode() if isinstance(data, str) else data),
            is_text=isinstance(data, str),
            after_writes=recorder.writes,
            close_code=close_code,
            step=recorder.step,
            after_messages=len(self.exchange.messages),
            delay_ms=round(1000 * (now - max(self._last_at, recorder.written_at))),
        )
        assert self.exchange.parts is not None
        self.exchange.parts.append(part)
        self._last_at = now
        return True

    async def following(self, chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in chunks:
            if (size := size + len(chunk)) > MOST_ANSWER_BYTES:
                self.exchange.parts, self.exchange.failure = (
                    None,
                    f"it is past the limit of {MOST_ANSWER_BYTES:,} bytes",
                )
                return
            self.received(chunk)
            yield chunk
        self.exchange.has_ended = True
