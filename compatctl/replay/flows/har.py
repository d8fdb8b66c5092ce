"""What a real app's server and folder answered in one flow, as a HAR file."""

import base64
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from compatctl.backend.files import base_path_of, file_response
from compatctl.backend.site.messages import Reply
from compatctl.backend.site.secrets import secrets_in, secrets_of_state
from compatctl.builders.files import list_files
from compatctl.errors import UsageError
from compatctl.masking.masker import Masker
from compatctl.records.recording import SOCKET, Exchange, Recording
from compatctl.replay.flows.hiding import Hider
from compatctl.version import __version__

MOST_BYTES = 100_000_000
_OF_THE_CONNECTION = ("content-length", "content-encoding", "transfer-encoding")


class Answered(NamedTuple):
    exchange: Exchange
    body: bytes


def answers_of(recording: Recording, flow: str, last_step: int, folder: Path | None) -> list[Answered]:
    """Up to that step. A stream's parts are joined, since a HAR file cannot time them."""
    own = [each for each in recording.of(flow) if each.step <= last_step and each.method != SOCKET and not each.failure]
    # An asset that the tab had cached was recorded with another flow.
    every = (*recording.assets, *(each for other in recording.flows.values() for each in other))
    asked = {each.address for each in own}
    assets = {each.address: each for each in every if each.is_asset and each.address not in asked}
    answers = [
        Answered(each, b"".join(map(recording.read, (each.content, *(part.content for part in each.parts or ())))))
        for each in (*own, *assets.values())
    ]
    answers += _files_of(folder) if folder else ()
    if sum(len(each.body) for each in answers) > MOST_BYTES:
        raise UsageError(f"--emit-test: the app's files are past the limit of {MOST_BYTES:,} bytes. Use its flow file.")
    return answers


def _files_of(folder: Path) -> Iterator[Answered]:
    def is_left_out(path: Path) -> bool:
        is_a_run = (path / "plan.json").is_file() or (path / "kept.json").is_file()
        return is_a_run or path.name.startswith(".") or path.name == "node_modules" or path.suffix == ".map"

    for name, path in list_files(folder, is_left_out).items():
        headers = [("Content-Type", file_response(path).headers["Content-Type"])]
        address = f"{base_path_of(folder)}/{quote(name)}"
        exchange = Exchange(method="GET", address=address, status=200, headers=headers, is_asset=True)
        yield Answered(exchange, path.read_bytes())


def secrets_among(recording: Recording, answers: Sequence[Answered]) -> set[str]:
    """Found first, so that each is also hidden where it stands without its name."""
    finder, found = Masker(""), {*recording.secrets, *secrets_of_state(recording.signed_in)}
    for exchange, body in (each for each in answers if not each.exchange.is_asset):
        found |= secrets_in(Reply(exchange.status or 0, exchange.headers, body))
        for text in (exchange.address, exchange.body, body.decode(errors="replace")):
            finder.text(text)
    return found | finder.found


def har_of(answers: Sequence[Answered], origin: str, date_ms: int, hider: Hider) -> dict[str, Any]:
    started = datetime.fromtimestamp(date_ms / 1000, UTC).isoformat()
    entries = [_entry(each, origin, hider) | {"startedDateTime": started} for each in answers]
    return {"log": {"version": "1.2", "creator": {"name": "compatctl", "version": __version__}, "entries": entries}}


def _entry(answered: Answered, origin: str, hider: Hider) -> dict[str, Any]:
    """A status of 0 was never answered. `_step` is how many of the flow's steps had begun."""
    exchange = answered.exchange
    url = exchange.address if "://" in exchange.address.partition("?")[0] else origin + exchange.address
    unknown = {"httpVersion": "HTTP/1.1", "cookies": [], "headersSize": -1, "bodySize": -1}
    request = {"method": exchange.method, "url": hider.text(url), "headers": [], "queryString": []}
    # A recording keeps a request's body by its meaning, as JSON.
    posted = {"postData": {"mimeType": "application/json", "text": hider.text(exchange.body)}} if exchange.body else {}
    headers = [
        {"name": name, "value": _header(name, value, hider)}
        for name, value in exchange.headers
        if name.lower() not in _OF_THE_CONNECTION
    ]
    response = {"status": exchange.status or 0, "statusText": "", "redirectURL": "", "headers": headers}
    return {
        "request": unknown | request | posted,
        "response": unknown | response | {"content": _content(answered, hider)},
        "time": 0,
        "cache": {},
        "timings": {"send": 0, "wait": 0, "receive": 0},
        "_step": exchange.step,
    }


def _header(name: str, value: str, hider: Hider) -> str:
    return hider.whole(value) if name.lower() == "set-cookie" else hider.text(value, name)


def _content(answered: Answered, hider: Hider) -> dict[str, Any]:
    exchange, body = answered
    about = {"size": len(body), "mimeType": Reply(0, exchange.headers).header("content-type")}
    try:
        return about | {"text": hider.text(body.decode())}
    except UnicodeDecodeError:
        # No secret can be looked for in bytes, so only a picture or a font stays in the file.
        encoded = base64.b64encode(body).decode()
        return about | {"encoding": "base64", "text": encoded if exchange.is_asset else hider.whole(encoded)}
