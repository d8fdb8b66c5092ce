"""Reads a HAR file, as browsers and Playwright save it, into a recording."""

import base64
from pathlib import Path
from urllib.parse import urlencode

from pydantic import BaseModel, Field, ValidationError
from yarl import URL

from compatctl.backend.app_server import is_passed_on
from compatctl.backend.site.messages import READS, SOCKET, Asked, Reply, body_text, is_asset
from compatctl.errors import UsageError, first_problem
from compatctl.records.recording import EVERY_FLOW, Exchange, Part, Recording
from compatctl.store.folder import read_json

_BINARY_FRAME = 2
_PREFLIGHT = ("access-control-request-method", "access-control-request-headers")


class _Pair(BaseModel):
    name: str
    value: str = ""


class _Content(BaseModel):
    mime_type: str = Field("", alias="mimeType")
    text: str | None = None
    encoding: str = ""
    size: int = 0
    params: list[_Pair] = []


class _Request(BaseModel):
    method: str
    url: str
    headers: list[_Pair] = []
    post_data: _Content | None = Field(None, alias="postData")


class _Response(BaseModel):
    status: int
    headers: list[_Pair] = []
    content: _Content


class _Message(BaseModel):
    type: str
    opcode: int = 1
    data: str


class _Entry(BaseModel):
    started: str = Field("", alias="startedDateTime")
    request: _Request
    response: _Response
    messages: list[_Message] = Field([], alias="_webSocketMessages")


class _Log(BaseModel):
    entries: list[_Entry]


class _Har(BaseModel):
    log: _Log


def read_har(file: Path, origin: str) -> tuple[Recording, tuple[str, ...]]:
    """Also gives its other origins. Its first page's origin stands for the app's, unless it has the app's own."""
    try:
        entries = sorted(_Har.model_validate(read_json(file)).log.entries, key=lambda each: each.started)
        entries = [each for each in entries if each.request.url.startswith(("http", "ws")) and each.response.status > 0]
        origins = dict.fromkeys(map(_origin, entries))
        pages = (_origin(each) for each in entries if each.response.content.mime_type.startswith("text/html"))
        recording = Recording(origin=origin if origin in origins else next(pages, origin))
        exchanges = recording.flows[EVERY_FLOW] = []
        writes = 0
        for entry in entries:
            if exchange := _exchange(entry, recording, writes):
                exchanges.append(exchange)
                writes += exchange.method not in READS
    except ValueError as error:
        cause = first_problem(error) if isinstance(error, ValidationError) else error
        raise UsageError(f"{file}: not a HAR file ({cause}). Save it again from the browser's network panel.") from None
    if not exchanges:
        raise UsageError(f"{file}: it holds no answer. Save it again, with the responses' content.")
    return recording, tuple(each for each in origins if each != recording.origin)


def _origin(entry: _Entry) -> str:
    address = URL(entry.request.url)
    return str(address.with_scheme(address.scheme.replace("ws", "http")).origin())


def _exchange(entry: _Entry, recording: Recording, writes: int) -> Exchange | None:
    request, content, origin = entry.request, entry.response.content, _origin(entry)
    if content.text is None and (entry.response.status == 304 or content.size > 0):
        return None  # Its answer was not saved.
    sent = {each.name.lower(): each.value for each in request.headers}
    posted = request.post_data or _Content.model_construct(text="", mime_type="", params=[])
    raw = (posted.text or urlencode([(each.name, each.value) for each in posted.params])).encode(errors="replace")
    is_preflight = _PREFLIGHT[0] in sent
    asked = Asked(
        SOCKET if request.url.startswith("ws") else request.method,
        origin * (origin != recording.origin) + URL(request.url, encoded=True).raw_path_qs,
        " ".join(sent.get(name, "") for name in _PREFLIGHT) if is_preflight else body_text(raw, posted.mime_type),
    )
    # Playwright joins several cookies by line breaks, and HTTP/2 has names such as :status.
    headers = [(each.name, line) for each in entry.response.headers for line in each.value.splitlines()]
    reply = Reply(entry.response.status, [each for each in headers if is_passed_on(each[0]) and each[0][:1] != ":"])
    reply.drop("content-encoding")
    text = content.text or ""
    return Exchange(
        method=asked.method,
        address=asked.address,
        body=asked.body,
        after_writes=writes,
        is_asset=is_asset(asked, reply),
        status=200 if reply.status == 304 else reply.status,
        headers=reply.headers,
        content=recording.keep(
            base64.b64decode(text) if content.encoding == "base64" else text.encode(errors="replace")
        ),
        parts=_parts(entry.messages, recording) if asked.method == SOCKET else None,
        has_ended=asked.method != SOCKET,
    )


def _parts(messages: list[_Message], recording: Recording) -> list[Part]:
    parts, sent = [], 0
    for message in messages:
        sent += message.type == "send"
        if message.type == "receive":
            is_text = message.opcode != _BINARY_FRAME
            content = recording.keep(
                message.data.encode(errors="replace") if is_text else base64.b64decode(message.data)
            )
            parts.append(Part(content=content, is_text=is_text, after_messages=sent))
    return parts
