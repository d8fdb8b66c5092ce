"""What an emitted test asserts: for each difference, a place in the outcome and the control's value there."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from compatctl.judge.differences import canonical
from compatctl.judge.facets.errors import message_of
from compatctl.judge.facets.page import GESTURES
from compatctl.judge.facets.signatures import content_of, headers_of
from compatctl.judge.facets.tree import HYDRATION_ATTRIBUTE
from compatctl.judge.oracle import listed_ending, what_is_wrong
from compatctl.plan.spec import Comparison
from compatctl.records.page import Element
from compatctl.records.summary import Difference
from compatctl.records.trial import COOKIE_HOURS, TrialRecord

MOST_PLACES = 5
MOST_TRIED = 2000
_NOT_IN_A_TEST = (*GESTURES, "history", "loads", "sound", "clipboard")
_FIELDS = ("visible", "value", "checked", "text")

Row = dict[str, Any]
Tables = dict[str, list[Row]]


class Place(NamedTuple):
    """Of each row of a table that has the fields in `where`, the value at `path`. outcome.cjs reads it too."""

    table: str
    where: Row
    path: tuple[str, ...]
    is_counted: bool = True
    """False where the real clock decides how often a row comes."""

    def read(self, tables: Tables) -> list[Any]:
        values: list[Any] = [row for row in tables[self.table] if all(row.get(k) == v for k, v in self.where.items())]
        for key in self.path:
            values = [value.get(key) if isinstance(value, dict) else None for value in values]
        return values if self.is_counted else values[:1]


def assertions_of(found: Difference, comparison: Comparison, control: TrialRecord, subject: TrialRecord) -> list[Row]:
    """Empty for what a page on the real clock cannot show."""
    ours, theirs, scenario = _tables(control), _tables(subject), comparison.scenario
    if found.facet == "call":
        program, _, key = found.place.partition(" ")
        return [_assertion(found, Place("checks", {"name": program}, ("value", key)), ours, theirs)]
    may_end_otherwise = comparison.promise == "never-worse" and what_is_wrong(scenario, control)
    if found.facet == "dom" and may_end_otherwise and scenario.oracle and not listed_ending(scenario, subject):
        endings = [each.screen for each in (scenario.oracle.right, *scenario.oracle.wrong)]
        return [
            _assertion(found, Place("screen", {}, (name,)), ours, theirs)
            | {"also": [[each[name]] for each in endings if name in each]}
            for name in control.screen
        ]
    telling: list[Row] = []
    for _, place in zip(range(MOST_TRIED), _places(found, ours, theirs), strict=False):
        if place.read(ours) != place.read(theirs) and (made := _assertion(found, place, ours, theirs)) not in telling:
            telling.append(made)
        if len(telling) == MOST_PLACES:
            break
    return telling


def _assertion(found: Difference, place: Place, ours: Tables, theirs: Tables) -> Row:
    return {"name": found.name, "place": place._asdict(), "expected": place.read(ours), "faulty": place.read(theirs)}


def _places(found: Difference, ours: Tables, theirs: Tables) -> Iterator[Place]:
    def rows(table: str, **wanted: object) -> list[Row]:
        return [row for row in (*theirs[table], *ours[table]) if all(row[k] == v for k, v in wanted.items())]

    def like(row: Row, *fields: str) -> Row:
        return {field: row[field] for field in fields}

    locator, key = found.locator, found.key
    match found.facet:
        case "check":
            yield from (
                Place("checks", {"name": locator}, path) for path in (("status",), ("value", *[key] * bool(key)))
            )
        case "error":
            for row in rows("errors") if locator not in ("build", "server-import") else ():
                yield Place("errors", row, ("message",), is_counted=False)
            yield Place("visit", {}, ("is_complete",))
        case "request" if key == "order":
            yield Place("calls", {"is_ordered": True}, ("path",))
        case "request" | "server":
            # A recording has no state, so the server's ending is told by the writes that reached it.
            for row in rows("calls", route=locator) if found.facet == "request" else rows("calls", writes=True):
                where, is_counted = like(row, "method", "path", "query", "body"), not (key or row["poll"])
                yield Place("calls", where, ("headers", key) if key else ("path",), is_counted)
        case "storage" if locator != COOKIE_HOURS:
            yield Place("storage", {}, (locator, key))
        case "page" if locator not in _NOT_IN_A_TEST:
            yield Place("page", {}, (locator,))
        case "dom":
            yield Place("screen", {}, (locator,))
            for row in rows("elements", locator=locator):
                for path in (*((field,) for field in _FIELDS), *(("attributes", name) for name in row["attributes"])):
                    if not HYDRATION_ATTRIBUTE.fullmatch(path[-1]):
                        yield Place("elements", like(row, "locator", "tag"), path)
        case "look" if locator == "added":
            yield from (Place("elements", like(r, "path"), ("paints",)) for r in rows("elements", paints=True))
        case "look" if key:
            field = {"reach": "reachable", "shown": "paints"}.get(key, key)
            for row in rows("elements", locator=locator):
                for path in product([field], row["style"]) if key == "style" else [(field,)]:
                    yield Place("elements", like(row, "path"), path)
    if found.facet in ("dom", "look", "page") and not key and _ends_alike(ours, theirs):
        yield from (Place("shown", row, ("value",), is_counted=False) for row in rows("shown"))


def _ends_alike(ours: Tables, theirs: Tables) -> bool:
    return ours["elements"] == theirs["elements"]


def _tables(record: TrialRecord) -> Tables:
    calls = [
        content_of(call).model_dump(include={"method", "path", "query", "body", "writes", "poll"})
        | {
            "headers": headers_of(call),
            "route": route or call.route or "unrouted",
            "is_ordered": not (route or call.poll or call.during_load),
        }
        for call, route in (
            *((call, "") for call in record.requests),
            *((call, "on-leave" if call.on_leave else "app-server") for call in record.other_calls or ()),
        )
    ]
    slots, last = record.screens.slots if record.screens else (), record.steps[-1].document if record.steps else None
    tables = {
        "visit": [{"is_complete": record.ending == "completed"}],
        "screen": [record.screen],
        "page": [record.page],
        "storage": [record.storage],
        "checks": [check.model_dump() for check in record.checks]
        + [{"name": key, "value": result.seen} for key, result in record.calls.items()],
        "errors": [{"message": message_of(error)} for error in record.errors],
        "calls": calls,
        "elements": [] if last is None else list(_elements(record.elements, last, "page", "", is_in_root=False)),
        "shown": [{"path": slot.path, "value": value} for slot in slots for _, value in slot.values],
    }
    masked: Tables = json.loads(canonical(tables))
    return masked


def _elements(every: Sequence[Element], number: int, locator: str, path: str, *, is_in_root: bool) -> Iterator[Row]:
    """As outcome.cjs has them."""
    element = every[number]
    own_name = element.attributes.get("data-testid") or element.attributes.get("id")
    locator, is_in_root = own_name or ("root" if element.is_root else locator), is_in_root or element.is_root
    text = "".join(child for child in element.children if isinstance(child, str))
    more = {"locator": locator, "text": text, "path": path, "in_root": is_in_root}
    yield element.model_dump(exclude={"children", "readings"}) | more
    tags = Counter[str]()
    for child in (each for each in element.children if isinstance(each, int)):
        tags[tag := every[child].tag] += 1
        yield from _elements(every, child, locator, f"{path}/{tag}:{tags[tag]}", is_in_root=is_in_root)
