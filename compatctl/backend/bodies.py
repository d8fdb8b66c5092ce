"""A request's body as data, so that two bodies compare by meaning."""

import hashlib
import json
from email import policy
from email.parser import BytesParser
from urllib.parse import parse_qsl

from pydantic import JsonValue

MOST_KEPT_BYTES = 64_000
MOST_JSON_DEPTH = 40


def parse_body(raw: bytes, content_type: str = "") -> JsonValue:
    if not raw:
        return None
    kind = content_type.lower()
    if kind.startswith("multipart/") and (parts := _multipart(raw, content_type)):
        return parts
    text = _text(raw)
    if kind.startswith("application/x-www-form-urlencoded"):
        return _fields(list(parse_qsl(text, keep_blank_values=True))) or text
    try:
        value: JsonValue = json.loads(text, parse_constant=str)
        json.dumps(value, ensure_ascii=False).encode()  # refuses half a surrogate pair, which no record can hold
    except (ValueError, RecursionError):
        return text
    return value if _depth(value) <= MOST_JSON_DEPTH else text


def _text(raw: bytes) -> str:
    try:
        if len(raw) <= MOST_KEPT_BYTES:
            return raw.decode()
    except UnicodeDecodeError:
        pass
    return f"{len(raw)} bytes with sha256 {hashlib.sha256(raw).hexdigest()}"


def _multipart(raw: bytes, content_type: str) -> JsonValue:
    head = f"Content-Type: {content_type}\r\n\r\n".encode(errors="replace")
    fields: list[tuple[str, JsonValue]] = []
    for part in BytesParser(policy=policy.HTTP).parsebytes(head + raw).iter_parts():
        payload = part.get_payload(decode=True)
        content = _text(payload) if isinstance(payload, bytes) else ""
        file: JsonValue = {"filename": part.get_filename(), "type": part.get_content_type(), "content": content}
        name = str(part.get_param("name", "", header="content-disposition"))
        fields.append((name, content if part.get_filename() is None else file))
    return _fields(fields)


def _fields(fields: list[tuple[str, JsonValue]]) -> JsonValue:
    by_name: dict[str, list[JsonValue]] = {}
    for name, value in fields:
        by_name.setdefault(name, []).append(value)
    return {name: values[0] if len(values) == 1 else values for name, values in by_name.items()}


def _depth(value: JsonValue) -> int:
    level, depth = [value], 0
    while level:
        depth += 1
        level = [
            child
            for item in level
            if isinstance(item, list | dict)
            for child in (item.values() if isinstance(item, dict) else item)
        ]
    return depth
