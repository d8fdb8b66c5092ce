"""Seeded latencies. A draw depends on the call alone, so both sides of a pair see the same schedule."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations

from compatctl.definitions.scenario import Case, Route, Scenario
from compatctl.errors import UsageError
from compatctl.values import JsonObject

LEAST_GAP_MS = 40
MOST_REDRAWS = 2000
MOST_LABEL_CHARACTERS = 200


def draw(bounds: tuple[int, int], *key: object) -> int:
    digest = hashlib.sha256(json.dumps(key).encode()).digest()
    return bounds[0] + int.from_bytes(digest[:8]) % (bounds[1] - bounds[0] + 1)


def call_key(args: JsonObject) -> str:
    """The same for a call over any transport: a path's "2" is GraphQL's 2."""
    return json.dumps({name: as_text(value) for name, value in args.items()}, sort_keys=True)


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, sort_keys=True)


def call_label(route: str, args: JsonObject) -> str:
    return " ".join([route, *(f"{name}={as_text(value)}" for name, value in args.items())])[:MOST_LABEL_CHARACTERS]


def case_of(route: Route, args: JsonObject) -> Case | None:
    def matches(case: Case) -> bool:
        return all(name in args and as_text(args[name]) == as_text(value) for name, value in case.args.items())

    return next(filter(matches, route.cases), None)


@dataclass(frozen=True)
class Latency:
    ms: int
    race_offset_ms: int | None = None
    """For a call of a race: how long after the race's first call it is meant to be sent."""


@dataclass(frozen=True)
class Delays:
    """Latencies that are given and not drawn."""

    by_turn: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """By route, for each of its calls in turn. The last also serves every later call."""
    recorded: dict[str, tuple[tuple[int, int] | None, ...]] = field(default_factory=dict)
    """By label, for each such call: when it was sent and how long it waited, if it was answered."""


class Latencies:
    def __init__(self, name: str, scenario: Scenario, seed: int, delays: Delays | None = None) -> None:
        self._name, self._scenario, self._seed, self._delays = name, scenario, seed, delays or Delays()
        self._turns: Counter[str] = Counter()
        self._races = {key: latency for route in scenario.routes for key, latency in self._race(route).items()}

    def of(self, route: str, args: JsonObject, nth: int) -> Latency:
        if given := self._delays.by_turn.get(route):
            self._turns[route] += 1
            return Latency(given[min(self._turns[route], len(given)) - 1])
        drawn = self._races.get((route, call_key(args), nth)) or Latency(self._draw(route, args, nth, 0))
        if timing := next(iter(self._delays.recorded.get(call_label(route, args), ())[nth:]), None):
            # Only the offsets' distances count, and with them a race is answered as recorded even if sent a little off.
            return Latency(timing[1], None if drawn.race_offset_ms is None else timing[0])
        return drawn

    def _draw(self, route: str, args: JsonObject, nth: int, redraw: int) -> int:
        definition = self._scenario.routes[route]
        case = case_of(definition, args)
        bounds = (case and case.latency) or definition.latency
        return draw(bounds, self._seed, self._name, route, call_key(args), nth, redraw)

    def _race(self, route: str) -> dict[tuple[str, str, int], Latency]:
        race = self._scenario.routes[route].race
        if race is None:
            return {}
        keys = [call_key(args) for args in race.calls]
        calls = [
            (args, keys[:index].count(keys[index]), index * race.every_ms) for index, args in enumerate(race.calls)
        ]
        for redraw in range(MOST_REDRAWS):
            drawn = {
                (route, call_key(args), nth): Latency(self._draw(route, args, nth, redraw), offset)
                for args, nth, offset in calls
            }
            dues = [latency.ms + (latency.race_offset_ms or 0) for latency in drawn.values()]
            if all(abs(first - second) >= LEAST_GAP_MS for first, second in combinations(dues, 2)):
                return drawn
        raise UsageError(
            f"scenarios/{self._name}.yaml: the race of route {route!r} cannot put its answers {LEAST_GAP_MS} ms "
            "apart. Widen the latencies or raise every_ms."
        )
