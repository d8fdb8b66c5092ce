"""The plain values that every layer speaks of."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Literal, get_args

from pydantic import JsonValue

JsonObject = dict[str, JsonValue]
ModelHost = Literal["page", "shared"]
ClockName = Literal["virtual", "real"]
BrowserName = Literal["chromium", "firefox", "webkit"]
Window = Literal["wide", "phone"]
Promise = Literal["transparent", "never-worse"]
Impact = Literal["app", "api", "edge"]
"""The gravest first."""
Change = Literal[
    "throws",
    "never-ends",
    "freezes",
    "accepts",
    "repeats",
    "loses",
    "method",
    "address",
    "body",
    "headers",
    "referrer",
    "options",
    "order",
    "error",
    "connection",
    "result",
    "arguments",
    "memory",
    "inspection",
]
"""The kinds of change to a call, the worst first."""
Verdict = Literal["pass", "fail", "inconclusive"]

LONGEST_VALUE = 300
Fault = Literal["failing", "lost-commit", "offline"]
Network = Literal["slow", "reordered", Fault]
NETWORKS: tuple[Network, ...] = get_args(Network)
_HEARTBEAT = re.compile(
    r'^"?\d{1,2}"?$|^"42\[\\"ack\\"|^.{0,60}(\b(ping|pong)\b|heartbeat|keep.?alive).{0,60}$', re.IGNORECASE
)
_APP_HOST = re.compile(r"b[0-9a-f]{8}\.app\.localhost")
_LOOPBACK_PORT = re.compile(r"((?:\.localhost|127\.0\.0\.1)(?::|%3A))\d+")


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=("fail", "inconclusive", "pass").index, default="inconclusive")


def total(counts: Iterable[int | None]) -> int | None:
    """None unless something was measured."""
    measured = [count for count in counts if count is not None]
    return sum(measured) if measured else None


def storable(text: str) -> str:
    """Without half a surrogate pair, which no record can hold."""
    return text.encode(errors="replace").decode()


def hash_value(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def clip(text: str, most: int = LONGEST_VALUE) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def clip_pair(control: str, subject: str, most: int = LONGEST_VALUE) -> tuple[str, str]:
    """Shortens two values alike, keeping the place where they part."""
    if max(len(control), len(subject)) <= most:
        return control, subject
    parting = first_unequal(control, subject) or 0
    start = parting - most // 4 if parting > most // 2 else 0
    lead = "..." if start else ""
    return clip(lead + control[start:], most), clip(lead + subject[start:], most)


def first_unequal(one: Sequence[object], other: Sequence[object]) -> int | None:
    return next((index for index, (left, right) in enumerate(zip_longest(one, other)) if left != right), None)


def host_of(address: str) -> str:
    return address.split("://")[-1].split("/")[0]


def without_own_ports(text: str) -> str:
    """Each build has a host of its own, and each tab a port."""
    if ".localhost" not in text and "127.0.0.1" not in text:
        return text
    return _LOOPBACK_PORT.sub(r"\1PORT", _APP_HOST.sub("app.localhost", text))


def is_heartbeat(message: str) -> bool:
    """As Socket.IO and most others spell one. Acknowledgements are sent by a timer too."""
    return bool(_HEARTBEAT.match(message))


def is_keep_alive(path: str, body: str) -> bool:
    """Of a call. A bare number is one only where Socket.IO polls."""
    return is_heartbeat(path) or (is_heartbeat(body) and (".io/" in path or not body.strip('"').isdigit()))
