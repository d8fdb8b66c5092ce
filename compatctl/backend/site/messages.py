"""A request and its reply, apart from where the reply comes from."""

import json
import re
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from functools import cached_property

from aiohttp import web

from compatctl.backend.bodies import parse_body
from compatctl.backend.site.writes import is_write
from compatctl.records.recording import Headers

PREFLIGHT = ("access-control-request-method", "access-control-request-headers")
_CODE_TYPE = re.compile(r"javascript|css|font|wasm")
_MEDIA_TYPE = re.compile(r"^(image|audio|video)/")


@dataclass(frozen=True)
class Asked:
    method: str
    address: str
    """Without the origin, if that is the app's own."""
    body: str = ""
    purpose: str | None = None
    """Sec-Fetch-Dest, or `document` for any navigation. Browsers tell only loopback and https."""
    header_names: tuple[str, ...] = ()

    @cached_property
    def writes(self) -> bool:
        return is_write(self.method, self.address, self.body)

    @property
    def may_be_a_call(self) -> bool:
        return self.writes or self.purpose in ("empty", "document", None)

    def __str__(self) -> str:
        return f"{self.method} {self.address.partition('?')[0]}"


@dataclass
class Reply:
    status: int
    headers: Headers = field(default_factory=list)
    body: bytes = b""
    rest: AsyncIterator[bytes] | None = None
    """What a stream goes on to send."""

    def header(self, name: str) -> str:
        return next((value for key, value in self.headers if key.lower() == name), "")

    def drop(self, *names: str) -> None:
        self.headers = [each for each in self.headers if each[0].lower() not in names]


class NoAnswer(Exception):
    """Nothing can answer the request. The message says why, and what to do."""


def origin_of(request: web.Request) -> str:
    return str(request.url.origin())


def body_text(raw: bytes, content_type: str) -> str:
    """The same for two bodies that mean the same."""
    return json.dumps(parse_body(raw, content_type), sort_keys=True, ensure_ascii=False) if raw else ""


def message_text(data: str | bytes) -> str:
    """Of a binary one, the text that it holds, so that the ids which the page made up are found."""
    return body_text((data if isinstance(data, str) else data.decode(errors="replace")).encode(), "")


def is_asset(asked: Asked, reply: Reply) -> bool:
    kind = reply.header("content-type")
    is_loaded = asked.purpose not in ("empty", "document") if asked.purpose else _MEDIA_TYPE.search(kind)
    return not asked.writes and bool(is_loaded or _CODE_TYPE.search(kind) or asked.address == "/favicon.ico")


def open_to(request: web.Request) -> Headers:
    """The headers by which a page of another origin may read an answer of ours."""
    allowed = {"Origin": "Origin", "Methods": PREFLIGHT[0], "Headers": PREFLIGHT[1]}
    given = [(f"Access-Control-Allow-{name}", request.headers.get(asked, "")) for name, asked in allowed.items()]
    return [*(each for each in given if each[1]), ("Access-Control-Allow-Credentials", "true")]
