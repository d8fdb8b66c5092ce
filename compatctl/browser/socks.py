"""A proxy for the browsers that cannot exempt one port from theirs."""

import asyncio
import ipaddress
from contextlib import suppress
from fnmatch import fnmatchcase

from compatctl.backend.relay import relay

_IPV4, _NAME, _IPV6 = 1, 3, 4
_NO_AUTHENTICATION = b"\x05\x00"
_CONNECTED, _REFUSED = (bytes([5, status, 0, _IPV4, *[0] * 6]) for status in (0, 5))


class SocksProxy:
    """A tab's SOCKS5 proxy, which lets it reach its own server and sends the rest to the refusing proxy.

    Firefox and WebKit exempt all of loopback or nothing, and an older macOS cannot resolve *.localhost.
    """

    def __init__(self, proxy_port: int, direct_hosts: str) -> None:
        self._proxy_port, self._direct = proxy_port, direct_hosts.split(",")
        self._writers: set[asyncio.StreamWriter] = set()

    async def start(self) -> str:
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        return f"socks5://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def stop(self) -> None:
        self._server.close()
        for writer in self._writers:
            writer.transport.abort()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._writers.add(writer)
        # asyncio's server logs a handler that ends cancelled as an error.
        with suppress(OSError, ValueError, KeyError, EOFError, asyncio.CancelledError):
            host, port = await _read_request(reader, writer)
            is_direct = any(fnmatchcase(f"{host}:{port}", pattern) for pattern in self._direct)
            inner_reader, inner = await asyncio.open_connection("127.0.0.1", port if is_direct else self._proxy_port)
            try:
                if is_direct or await _passes_proxy(inner_reader, inner, f"{host}:{port}"):
                    writer.write(_CONNECTED)
                    await relay((reader, writer), (inner_reader, inner))
                else:
                    writer.write(_REFUSED)
            finally:
                inner.close()
        self._writers.discard(writer)
        writer.close()


async def _read_request(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> tuple[str, int]:
    await reader.readexactly((await reader.readexactly(2))[1])
    writer.write(_NO_AUTHENTICATION)
    kind = (await reader.readexactly(4))[3]
    if kind == _NAME:
        host = (await reader.readexactly((await reader.readexactly(1))[0])).decode("ascii")
    else:
        host = str(ipaddress.ip_address(await reader.readexactly({_IPV4: 4, _IPV6: 16}[kind])))
    return f"[{host}]" if ":" in host else host, int.from_bytes(await reader.readexactly(2))


async def _passes_proxy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, target: str) -> bool:
    writer.write(f"CONNECT {target} HTTP/1.1\r\n\r\n".encode())
    with suppress(OSError, EOFError):
        return b" 200 " in await reader.readuntil(b"\r\n\r\n")
    return False
