"""Reads a HAR file, as browsers and Playwright save it, into a recording."""

import base64
import zipfile
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlencode

from pydantic import BaseModel, Field, ValidationError
from yarl import URL

from compatctl.backend.app_server import is_passed_on
from compatctl.backend.site.messages import PREFLIGHT, Asked, Reply, body_text, is_asset, message_text
from compatctl.backend.site.writes import is_write
from compatctl.errors import UsageError, first_problem
from compatctl.records.recording import EVERY_FLOW, SOCKET, Exchange, Message, Part, Recording

_BINARY_FRAME = 2
_LEAST_CUT_BYTES = 1_000_000
"""Firefox cuts bodies here. A smaller one may differ from its stated size by its encoding alone."""
MOST_HAR_BYTES = 200_000_000
Attached = Callable[[str], bytes]


class _Pair(BaseModel):
    name: str
    value: str = ""


class _Content(BaseModel):
    mime_type: str = Field("", alias="mimeType")
    text: str | None = None
    encoding: str = ""
    size: int = 0
    file: str | None = Field(None, alias="_file")
    """Playwright keeps a body beside the HAR file, or with it in a zip."""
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

    @property
    def content(self) -> bytes:
        return base64.b64decode(self.data) if self.opcode == _BINARY_FRAME else self.data.encode(errors="replace")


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
        text, attached = _opened(file)
        entries = sorted(_Har.model_validate_json(text.decode("utf-8-sig")).log.entries, key=lambda each: each.started)
        entries = [each for each in entries if each.request.url.startswith(("http", "ws")) and each.response.status > 0]
        origins = dict.fromkeys(map(_origin, entries))
        pages = (_origin(each) for each in entries if each.response.content.mime_type.startswith("text/html"))
        recording = Recording(origin=origin if origin in origins else next(pages, origin))
        exchanges = recording.flows[EVERY_FLOW] = []
        writes = 0
        for entry in entries:
            if exchange := _exchange(entry, recording, writes, attached):
                exchanges.append(exchange)
                writes += is_write(exchange.method, exchange.address, exchange.body)
    except OSError as error:
        name = error.filename or file
        raise UsageError(f"{name}: cannot be read ({error.strerror}). A HAR file needs the files beside it.") from None
    except (ValueError, LookupError, zipfile.BadZipFile) as error:
        cause = first_problem(error) if isinstance(error, ValidationError) else error
        raise UsageError(f"{file}: not a HAR file ({cause}). Save it again from the browser's network panel.") from None
    if not exchanges:
        raise UsageError(f"{file}: it holds no answer. Save it again, with the responses' content.")
    return recording, tuple(each for each in origins if each != recording.origin)


def _opened(file: Path) -> tuple[bytes, Attached]:
    """Its text, and what reads a body that is kept apart."""
    if not zipfile.is_zipfile(file):
        _require_within_limit(file, file.stat().st_size)
        return file.read_bytes(), lambda name: (file.parent / Path(name).name).read_bytes()
    with zipfile.ZipFile(file) as archive:
        _require_within_limit(file, sum(each.file_size for each in archive.infolist()))
        files = {name: archive.read(name) for name in archive.namelist()}
    return files[
        next((name for name in files if name.lower().endswith(".har")), "a .har file in the zip")
    ], files.__getitem__


def _require_within_limit(file: Path, size: int) -> None:
    if size > MOST_HAR_BYTES:
        raise UsageError(f"{file}: larger than the limit of {MOST_HAR_BYTES:,} bytes. Record a shorter visit.")


def _body(content: _Content, attached: Attached) -> bytes | None:
    """None if it was not saved, or not whole."""
    if content.file:
        return attached(content.file)
    if content.text is None:
        return b"" if content.size == 0 else None
    body = base64.b64decode(content.text) if content.encoding == "base64" else content.text.encode(errors="replace")
    is_cut = content.size > len(body) >= _LEAST_CUT_BYTES or (content.size > 0 and not body)
    return None if is_cut else body


def _origin(entry: _Entry) -> str:
    address = URL(entry.request.url)
    return str(address.with_scheme(address.scheme.replace("ws", "http")).origin())


def _exchange(entry: _Entry, recording: Recording, writes: int, attached: Attached) -> Exchange | None:
    request, content, origin, status = entry.request, entry.response.content, _origin(entry), entry.response.status
    has_none = status in (101, 204) or (300 <= status < 400 and status != 304) or request.method in ("OPTIONS", "HEAD")
    body = b"" if has_none else _body(content, attached)
    if body is None or (status == 304 and not body):
        return None
    sent = {each.name.lower(): each.value for each in request.headers}
    posted = request.post_data or _Content.model_construct(text="", mime_type="", params=[])
    raw = _body(posted, attached) or urlencode([(each.name, each.value) for each in posted.params]).encode()
    asked = Asked(
        SOCKET if request.url.startswith("ws") else request.method,
        ("" if origin == recording.origin else origin) + URL(request.url, encoded=True).raw_path_qs,
        " ".join(sent.get(name, "") for name in PREFLIGHT)
        if PREFLIGHT[0] in sent
        else body_text(raw, posted.mime_type),
    )
    # Playwright joins several cookies by line breaks, and HTTP/2 has names such as :status.
    headers = [(each.name, line) for each in entry.response.headers for line in each.value.splitlines()]
    reply = Reply(entry.response.status, [each for each in headers if is_passed_on(each[0]) and each[0][:1] != ":"])
    reply.drop("content-encoding")
    if not reply.header("content-type") and "/" in content.mime_type:  # A revalidated answer has the 304's headers.
        reply.headers.append(("Content-Type", content.mime_type))
    return Exchange(
        method=asked.method,
        address=asked.address,
        body=asked.body,
        after_writes=writes,
        is_asset=is_asset(asked, reply),
        status=200 if reply.status == 304 else reply.status,
        headers=reply.headers,
        header_names=tuple(sorted(sent)) if origin != recording.origin and asked.method != "OPTIONS" else (),
        content=recording.keep(body),
        parts=_parts(entry.messages, recording) if asked.method == SOCKET else None,
        messages=[Message(body=message_text(each.content)) for each in entry.messages if each.type == "send"],
        has_ended=asked.method != SOCKET,
    )


def _parts(messages: list[_Message], recording: Recording) -> list[Part]:
    parts, sent = [], 0
    for message in messages:
        sent += message.type == "send"
        if message.type == "receive":
            is_text = message.opcode != _BINARY_FRAME
            parts.append(Part(content=recording.keep(message.content), is_text=is_text, after_messages=sent))
    return parts
