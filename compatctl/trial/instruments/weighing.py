"""What a response weighs on the wire, and what a renderer weighs in memory."""

import gzip
import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from aiohttp import web

_COMPRESSIBLE = re.compile(r"^text/|script|json|xml|wasm")
_gzipped_sizes: dict[bytes, int] = {}


@dataclass(frozen=True)
class Served:
    url: str
    is_script: bool
    body: bytes
    needs_gzip: bool

    @staticmethod
    def of(request: web.Request, response: web.StreamResponse) -> "Served":
        body = response.body if isinstance(response, web.Response) and isinstance(response.body, bytes) else b""
        kind = response.headers.get("Content-Type", "")
        return Served(
            url=f"{request.url.origin()}{request.rel_url.raw_path_qs}",
            is_script="script" in kind,
            body=body,
            needs_gzip=bool(body and _COMPRESSIBLE.search(kind)) and "Content-Encoding" not in response.headers,
        )

    @property
    def size(self) -> int:
        """As a production server would send it. Slow for a large body, so ask once the timing is over."""
        return _gzipped(self.body) if self.needs_gzip else len(self.body)


def _gzipped(body: bytes) -> int:
    if (key := hashlib.sha256(body).digest()) not in _gzipped_sizes:
        _gzipped_sizes[key] = min(len(body), len(gzip.compress(body)))
    return _gzipped_sizes[key]


def files_bytes(files: Iterable[Path]) -> int:
    """No visitor loads a source map."""
    return sum(_gzipped(each.read_bytes()) for each in files if each.is_file() and each.suffix != ".map")


def renderer_bytes() -> int | None:
    """The resident size of the one open page's renderer. An idle one beside it has used less of the CPU."""
    renderers = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if "--type=renderer" in " ".join(process.cmdline()):
                # Shared pages are mostly Chromium's own code, of which a busier page merely touches more.
                memory = process.memory_info()
                renderers.append((sum(process.cpu_times()[:2]), memory.rss - getattr(memory, "shared", 0)))
    return int(max(renderers)[1]) if renderers else None
