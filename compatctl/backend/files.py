"""Serves files from a folder, and nothing outside it."""

import mimetypes
import re
from functools import cache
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
_LOADED = re.compile(
    r"""<(?:script|base|link(?=[^>]*(?:stylesheet|modulepreload)))\b[^>]*?(?:src|href)=["']?(/[^/][^"'\s>?#]*)"""
)
_NAMES_ITS_CHARSET = re.compile(rb"<meta[^>]+charset", re.IGNORECASE)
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
    content = path.read_bytes()
    if suffix == ".html" and _NAMES_ITS_CHARSET.search(content):
        kind = "text/html"  # A header would overrule the page.
    return web.Response(body=content, headers={"Content-Type": kind, "Cache-Control": caching})


@cache
def base_path_of(folder: Path) -> str:
    """Such as /shop, for a build whose pages load the folder's files from under that path."""
    page = find_file(folder, "index.html")
    named = _LOADED.findall(page.read_bytes().decode("latin-1")) if page else []
    if any(find_file(folder, each) for each in named):
        return ""
    for address in named:
        for at in (at for at, letter in enumerate(address) if letter == "/" and at):
            if find_file(folder, address[at:] if address[at:] != "/" else "index.html"):
                return str(address[:at])
    return ""


def static_response(folder: Path, request: web.Request, base_path: str = "") -> web.Response:
    inner = request.path.removeprefix(base_path)
    path = find_file(folder, inner)
    if path is None and "text/html" in request.headers.get("Accept", ""):
        pages = (f"{inner}/index.html", f"{inner}.html", "index.html")
        path = next(filter(None, (find_file(folder, page) for page in pages)), None)
    if path is None:
        return web.Response(status=404)
    return file_response(path) if request.method in ("GET", "HEAD") else web.Response(status=405)
