"""The browser's proxy: it refuses and records every outside address, but for the CDN hosts that we answer for."""

import asyncio
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress

from compatctl.backend.relay import relay

MOST_ADDRESS_CHARACTERS = 300


class RefusingProxy:
    def __init__(self, tunnels: Mapping[str, int], on_refused: Callable[[str], None]) -> None:
        """`tunnels` maps host:port, as the browser asks for it, to a loopback port."""
        self._tunnels, self._on_refused = tunnels, on_refused
        self._writers: set[asyncio.StreamWriter] = set()
        self.port = 0

    async def start(self) -> None:
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]

    def stop(self) -> None:
        self._server.close()
        _abort(self._writers)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        writers = [writer]
        self._writers.add(writer)
        try:
            with suppress(OSError, ValueError, asyncio.IncompleteReadError, asyncio.LimitOverrunError):
                method, target, _ = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").split(" ", 2)
                if method != "CONNECT" or target not in self._tunnels:
                    # No answer at all: to a no-cors fetch even a 403 looks like success.
                    self._on_refused(target[:MOST_ADDRESS_CHARACTERS])
                    return
                inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", self._tunnels[target])
                writers.append(inner_writer)
                writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
                await relay((reader, writer), (inner_reader, inner_writer))
        except asyncio.CancelledError:
            pass  # asyncio's server logs a handler that ends cancelled as an error.
        finally:
            self._writers.discard(writer)
            _abort(writers)


def _abort(writers: Collection[asyncio.StreamWriter]) -> None:
    for writer in writers:
        writer.transport.abort()
