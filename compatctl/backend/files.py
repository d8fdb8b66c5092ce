"""Serves files from a folder, and nothing outside it."""

import mimetypes
from pathlib import Path

from aiohttp import web

# The system's own table differs between machines, and browsers refuse a module or wasm of the wrong type.
_TYPES = {
    ".js": "text/javascript; charset=utf-8",
    ".mjs": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".json": "application/json",
    ".wasm": "application/wasm",
}
CACHED_FOR_THE_RUN = "public, max-age=86400, immutable"


def find_file(folder: Path, relative: str) -> Path | None:
    try:
        root = folder.resolve()
        path = (root / relative.lstrip("/")).resolve()
        return path if path.is_relative_to(root) and path.is_file() else None
    except (OSError, ValueError):
        return None


def file_response(path: Path) -> web.Response:
    suffix = path.suffix.lower()
    kind = _TYPES.get(suffix) or mimetypes.guess_type(path.name)[0] or "application/octet-stream"
    caching = "no-cache" if suffix == ".html" else CACHED_FOR_THE_RUN
    return web.Response(body=path.read_bytes(), headers={"Content-Type": kind, "Cache-Control": caching})


def static_response(folder: Path, request: web.Request) -> web.Response:
    path = find_file(folder, request.path)
    if path is None and "text/html" in request.headers.get("Accept", ""):
        pages = (f"{request.path}/index.html", f"{request.path}.html", "index.html")
        path = next(filter(None, (find_file(folder, page) for page in pages)), None)
    if path is None:
        return web.Response(status=404)
    return file_response(path) if request.method in ("GET", "HEAD") else web.Response(status=405)
