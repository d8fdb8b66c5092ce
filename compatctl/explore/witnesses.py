"""Signs of a race, from what the harness itself saw: the schedule, the answers it gave, and the ending."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from pydantic import JsonValue

from compatctl.judge.differences import canonical
from compatctl.judge.facets.signatures import content_of
from compatctl.judge.facets.tree import Node, root_of
from compatctl.plan.latencies import as_text
from compatctl.records.trial import ApiCall, TrialRecord
from compatctl.values import without_own_ports

Kind = Literal["overwrote-newer", "identical-in-flight"]
KINDS: tuple[Kind, ...] = ("overwrote-newer", "identical-in-flight")


@dataclass(frozen=True)
class Witness:
    kind: Kind
    detail: str


@dataclass(frozen=True)
class Exchange:
    index: int
    call: ApiCall
    label: str
    sent_ms: float
    answered_ms: float


def exchanges(record: TrialRecord) -> list[Exchange]:
    """The calls that were answered, in the order of sending. Streams are left out."""
    sent = {event.call: event for event in record.schedule if event.kind == "request"}
    answered = {event.call: event for event in record.schedule if event.kind == "answer"}
    return [
        Exchange(index, call, sent[index].what, sent[index].at_ms, answered[index].at_ms)
        for index, call in enumerate(record.requests)
        if index in sent and index in answered
    ]


def overtakings(record: TrialRecord) -> list[tuple[Exchange, Exchange]]:
    """Each older call with a newer one, on the same data, that was answered before it."""
    return [
        (older, newer)
        for older, newer in combinations(exchanges(record), 2)
        if older.call.resource == newer.call.resource and newer.answered_ms < older.answered_ms
    ]


def ends_alike(first: TrialRecord, second: TrialRecord) -> bool:
    return _shown(first) == _shown(second) and canonical(first.server) == canonical(second.server)


def witnesses(record: TrialRecord, answers: Mapping[int, JsonValue], in_order: TrialRecord) -> list[Witness]:
    """At most one of each kind. `in_order` is the same trial with no answer overtaken; `answers` are by call."""
    found = (next(_overwrites(record, answers, in_order), None), next(_twins(record), None))
    return [witness for witness in found if witness]


def _overwrites(record: TrialRecord, answers: Mapping[int, JsonValue], in_order: TrialRecord) -> Iterator[Witness]:
    """The ending gained a value that only the late answer had, or lost one that only the newer answer had."""
    places = {
        "the screen": (_shown(record), _shown(in_order)),
        "the server": (list(_leaves(record.server)), list(_leaves(in_order.server))),
    }
    for older, newer in sorted(overtakings(record), key=lambda both: (-both[0].answered_ms, -both[1].index)):
        stale, fresh = (set(_leaves(answers.get(each.index))) for each in (older, newer))
        for place, (now, expected) in places.items():
            gained = [f"has {value!r}" for value in stale - fresh if _count(value, now) > _count(value, expected)]
            lost = [f"lacks {value!r}" for value in fresh - stale if _count(value, now) < _count(value, expected)]
            if effects := sorted(gained) + sorted(lost):
                late = f"{older.answered_ms - newer.answered_ms:g} ms after the newer `{newer.label}`"
                yield Witness("overwrote-newer", f"`{older.label}` was answered {late}, and {place} {effects[0]}")


def _twins(record: TrialRecord) -> Iterator[Witness]:
    for first, second in combinations(exchanges(record), 2):
        if second.sent_ms < first.answered_ms and _content(first.call) == _content(second.call):
            gap = f"{second.sent_ms - first.sent_ms:g} ms"
            yield Witness("identical-in-flight", f"`{first.label}` was sent again after {gap}, still unanswered")


def _content(call: ApiCall) -> str:
    return canonical([call.method, call.path, call.query, content_of(call).body])


def _shown(record: TrialRecord) -> list[str]:
    texts = list(_texts(root)) if (root := root_of(record)) else []
    return texts + [without_own_ports(text) for reading in record.screen.values() for text in reading]


def _texts(node: Node) -> Iterator[str]:
    if node.element.value:
        yield node.element.value
    if node.element.checked is not None:
        yield as_text(node.element.checked)
    for child in node.children:
        if not isinstance(child, str):
            yield from _texts(child)
        elif node.element.visible and child.strip():
            yield child.strip()


def _leaves(value: JsonValue) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _leaves(inner)
    elif value not in (None, ""):
        yield as_text(value)


def _count(value: str, texts: list[str]) -> int:
    whole = re.compile(rf"(?<!\w){re.escape(value)}(?!\w)")
    return sum(len(whole.findall(text)) for text in texts)
