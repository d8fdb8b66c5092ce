"""The browser's proxy: it refuses and records every outside address, but for those that we answer for."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress

from compatctl.backend.app_server import LONGEST_HEADER_BYTES
from compatctl.backend.relay import relay

MOST_ADDRESS_CHARACTERS = 300


class RefusingProxy:
    def __init__(self, port_for: Callable[[str], int | None], on_refused: Callable[[str], None]) -> None:
        """`port_for` gives the loopback port that answers for an http address, or for a tunnel's host:port."""
        self._port_for, self._on_refused = port_for, on_refused
        self._writers: set[asyncio.StreamWriter] = set()
        self.port = 0

    async def start(self) -> None:
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0, limit=2 * LONGEST_HEADER_BYTES)
        self.port = self._server.sockets[0].getsockname()[1]

    def stop(self) -> None:
        self._server.close()
        _abort(self._writers)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        writers = [writer]
        self._writers.add(writer)
        try:
            with suppress(OSError, ValueError, asyncio.IncompleteReadError, asyncio.LimitOverrunError):
                head = await reader.readuntil(b"\r\n\r\n")
                method, target, _ = head.decode("latin-1").split(" ", 2)
                if (port := self._port_for(target)) is None:
                    # No answer at all: to a no-cors fetch even a 403 looks like success.
                    self._on_refused(target[:MOST_ADDRESS_CHARACTERS])
                    return
                inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", port)
                writers.append(inner_writer)
                if method == "CONNECT":
                    writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
                else:
                    inner_writer.write(head)
                await relay((reader, writer), (inner_reader, inner_writer))
        except asyncio.CancelledError:
            pass  # asyncio's server logs a handler that ends cancelled as an error.
        finally:
            self._writers.discard(writer)
            _abort(writers)


def _abort(writers: Collection[asyncio.StreamWriter]) -> None:
    for writer in writers:
        writer.transport.abort()
