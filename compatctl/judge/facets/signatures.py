"""Names each call alike on every side, without the fields in which the controls differ."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlencode

from pydantic import JsonValue

from compatctl.judge.differences import canonical, lasting
from compatctl.judge.keys import Key, Sides
from compatctl.judge.kinds import is_within
from compatctl.records.trial import ApiCall, TrialRecord
from compatctl.values import Change, is_heartbeat, without_own_ports

VARIES = "(varies)"
_BOUNDARY = re.compile(r"boundary=\S+")
# The parsed body is compared instead of its length; the rest belongs to the connection.
_TRANSPORT_HEADERS = ("content-length", "connection", "host", "sec-websocket-key")
_SOCKET_IO_EVENT = re.compile(r'42(?P<room>/[^,]*,)?\d*(?P<event>\[".*\])', re.DOTALL)
Rewrite = Callable[[str, JsonValue], JsonValue]


@dataclass(frozen=True)
class Signature:
    route: str
    endpoint: str
    """The method, the path without its ids, and the operation that the body names."""
    text: str


def content_of(call: ApiCall) -> ApiCall:
    """Without a socket message's id, which only pairs it with its reply, and with a Socket.IO event as data."""
    if call.method == "MESSAGE" and isinstance(call.body, dict):
        return call.model_copy(update={"body": {key: value for key, value in call.body.items() if key != "id"}})
    if isinstance(call.body, str) and (packet := _SOCKET_IO_EVENT.fullmatch(call.body)):
        with suppress(ValueError, RecursionError):
            name, *values = json.loads(packet["event"])
            # By its name alone, since a user may type "ping".
            data = {} if is_heartbeat(canonical(f'42["{name}"]')) else {str(at): e for at, e in enumerate(values, 1)}
            return call.model_copy(update={"body": {"type": f"{packet['room'] or ''}{name}"} | data})
    return call


def headers_of(call: ApiCall) -> dict[str, str]:
    """Each cookie counts as a header of its own, so that a subject may add one."""
    kept = {name: without_own_ports(value) for name, value in call.headers.items() if name not in _TRANSPORT_HEADERS}
    if "content-type" in kept:
        kept["content-type"] = _BOUNDARY.sub("boundary", kept["content-type"])
    for cookie in filter(None, kept.pop("cookie", "").split("; ")):
        name, _, value = cookie.partition("=")
        kept[f"cookie:{name}"] = value
    return kept


def calls_of(record: TrialRecord) -> list[ApiCall]:
    """The scripted API's, and then the others."""
    others = (
        call.model_copy(update={"route": "on-leave" if call.on_leave else "app-server"})
        for call in record.other_calls or ()
    )
    return [*record.requests, *others]


def endpoint_of(call: ApiCall) -> str:
    body = content if isinstance(content := content_of(call).body, dict) else {}
    named = (body.get(name) for name in ("operationName", "method", "type"))
    operation = next(
        (each for each in named if isinstance(each, str) and re.fullmatch(r"[A-Za-z_./:,-]{1,40}", each)), ""
    )
    path = re.sub(r"(?<=/)(?=[^/]*\d)[\w.~-]+(?=/|$)", "#", lasting(without_own_ports(call.path)))
    return f"{call.method} {path} {operation}".rstrip()


def what_changed(usual: ApiCall, found: ApiCall) -> tuple[Change, str, str]:
    """The worst change, and each call with only the fields in which they differ."""
    was, now = _fields_of(usual), _fields_of(found)
    names = [name for name in was | now if lasting(str(was.get(name))) != lasting(str(now.get(name)))]
    is_in_address = any(name == "path" or name.startswith("?") for name in names)

    def shown(call: ApiCall, fields: dict[str, list[str]]) -> str:
        told = ", ".join(f"{name.lstrip('.?')} {' '.join(fields.get(name, ['absent']))}" for name in names)
        return endpoint_of(call) + (f" with {told}" if told else "")

    kind: Change = "method" if usual.method != found.method else "address" if is_in_address else "body"
    return kind, shown(usual, was), shown(found, now)


class Signatures:
    def __init__(self, sides: Sides) -> None:
        self._sides, self.calls = sides, {at: calls_of(each) for at, each in enumerate(sides.records)}
        self._fields: dict[tuple[str, str, str], dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
        for at in sides.whole:
            for call in self.calls[at]:
                for name, values in _fields_of(call).items():
                    self._fields[call.route or "unrouted", endpoint_of(call), name][at].update(values)
        self._common: dict[tuple[str, str, str], set[str]] = {}
        """For each field that varies: the values that every control has for it all the same."""
        for field, by_side in self._fields.items():
            usual = [values for at, values in by_side.items() if at < sides.controls]
            common = set.intersection(*usual) if usual else set()
            if len({frozenset(values - common) for values in usual} - {frozenset()}) > 1:
                self._common[field] = common

    def of(self, call: ApiCall) -> Signature:
        route, endpoint = call.route or "unrouted", endpoint_of(call)

        def steady(field: str, value: JsonValue) -> JsonValue:
            common = self._common.get((route, endpoint, field))
            return value if common is None or canonical(value) in common else VARIES

        path, query, body = _changed(call, steady)
        path = endpoint.split(" ")[1] if path == VARIES else path
        text = f"{call.method} {path}{'?' if query else ''}{urlencode(query, safe='()')}"
        return Signature(route, endpoint, without_own_ports(text if body is None else f"{text} {canonical(body)}"))

    def varying_fields(self) -> Iterator[Key]:
        for (route, endpoint, field), common in self._common.items():
            own = {at: rest for at, values in self._fields[route, endpoint, field].items() if (rest := values - common)}
            values = self._sides.values(own, lambda rest: " ".join(sorted(rest)))
            name, allowed = field.lstrip(".?"), self._differing_only_in_number(endpoint, own)
            yield Key("request", route, values, name, f"{endpoint}, {name}", allowed=allowed, change="body")

    def _differing_only_in_number(self, endpoint: str, values: dict[int, set[str]]) -> list[int]:
        """The sides with one more timestamp, say, from one more call. Another key judges the number of calls."""
        controls = [at for at in values if at < self._sides.controls]
        usual = {value for at in controls for value in values[at]}

        def count_calls(at: int) -> int:
            return sum(endpoint_of(call) == endpoint for call in self.calls[at])

        def is_only_in_number(at: int) -> bool:
            more_values = len(values[at]) - len(values[controls[0]])
            if not more_values or more_values * (count_calls(at) - count_calls(controls[0])) <= 0:
                return False
            return all(value in usual or is_within(value, usual) for value in values[at])

        return [at for at in values if at not in controls and is_only_in_number(at)]


def _fields_of(call: ApiCall) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = defaultdict(list)
    _changed(call, lambda field, value: fields[field].append(canonical(value)))
    return fields


def _changed(call: ApiCall, change: Rewrite) -> tuple[JsonValue, list[tuple[str, JsonValue]], JsonValue]:
    def inner(value: JsonValue, field: str) -> JsonValue:
        if isinstance(value, dict):
            return {lasting(name): inner(each, f"{field}.{lasting(name)}") for name, each in value.items()}
        return [inner(each, field) for each in value] if isinstance(value, list) else change(field or "body", value)

    call = content_of(call)
    query = [
        (name, change(f"?{name}", without_own_ports(value))) if value else ("", change("?query", name))
        for name, value in call.query
    ]
    return change("path", call.path), query, None if call.body is None else inner(call.body, "")
