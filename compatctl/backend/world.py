"""The server's state for one trial, and what each route does to it."""

import copy
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from pydantic import JsonValue

from compatctl.definitions.scenario import Route, Scenario
from compatctl.plan.latencies import as_text, case_of
from compatctl.plan.network import STATUSES
from compatctl.values import Fault, JsonObject


@dataclass(frozen=True)
class Answer:
    status: int
    data: JsonValue


NOT_FOUND = Answer(404, {"error": "not found"})


def match_route(scenario: Scenario, method: str, raw_path: str) -> tuple[str, JsonObject] | None:
    """The route's name and the arguments in the path."""
    for name, route in scenario.routes.items():
        if route.method == method and (match := re.fullmatch(_pattern(route.path), raw_path)):
            return name, {argument: unquote(text) for argument, text in match.groupdict().items()}
    return None


def _pattern(path: str) -> str:
    return re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>[^/]+)", re.escape(path))


class World:
    def __init__(self, scenario: Scenario) -> None:
        self.state: dict[str, Any] = copy.deepcopy(scenario.state)
        self._routes = scenario.routes
        self._faults: Counter[tuple[str, int]] = Counter()
        self.staged: Fault | None = None
        """What has befallen the call that is being answered."""

    def answer(self, name: str, args: JsonObject, fault: Fault | None = None) -> Answer:
        """`fault` is the network's. A case's own comes first."""
        route, status = self._routes[name], STATUSES.get(fault) if fault else None
        if (case := case_of(route, args)) and (case.fault or case.lost_commit):
            self._faults[key := (name, route.cases.index(case))] += 1
            if case.times is None or self._faults[key] <= case.times:
                fault, status = "lost-commit" if case.lost_commit else None, case.fault or STATUSES["lost-commit"]
        try:
            data = copy.deepcopy(self._apply(route, args)) if not status or fault == "lost-commit" else None
        except LookupError:
            return NOT_FOUND
        if status:
            self.staged = fault
            return Answer(status, {"error": "injected fault"})
        reply = case.reply if case and case.reply is not None else route.reply
        return Answer(route.status, data if reply is None else _filled(reply, args))

    def _apply(self, route: Route, args: JsonObject) -> Any:
        if route.data is None:
            return {}
        value = self.state[route.data]
        match route.do:
            case "increment":
                self.state[route.data] = value + 1 if route.limit is None else min(value + 1, route.limit)
                return {"value": self.state[route.data]}
            case "search":
                prefix = as_text(args.get("q", "")).casefold()
                return [row for row in value if as_text(row.get("name")).casefold().startswith(prefix)]
            case "append":
                value.append({"id": _next_id(value)} | args)
                return value[-1]
            case "find" | "update" | "remove":
                row = _row(value, args)
                if route.do == "update":
                    row.update({name: new for name, new in args.items() if name != "id"})
                elif route.do == "remove":
                    value.remove(row)
                return row
            case _:
                return value if isinstance(value, list | dict) else {"value": value}


def _row(rows: list[JsonObject], args: JsonObject) -> JsonObject:
    for row in rows:
        if as_text(row.get("id")) == as_text(args["id"]):
            return row
    raise LookupError


def _next_id(rows: list[JsonObject]) -> str | int:
    ids = [as_text(row.get("id")) for row in rows]
    number = 1 + max((int(text) for text in ids if re.fullmatch(r"[0-9]{1,15}", text)), default=0)
    return number if rows and isinstance(rows[0].get("id"), int) else str(number)


def _filled(reply: JsonValue, args: JsonObject) -> JsonValue:
    if isinstance(reply, str):
        return re.sub(r"\{(\w+)\}", lambda found: as_text(args.get(found[1], found[0])), reply)
    if isinstance(reply, list):
        return [_filled(item, args) for item in reply]
    if isinstance(reply, dict):
        return {name: _filled(item, args) for name, item in reply.items()}
    return reply
