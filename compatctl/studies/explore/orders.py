"""Seeded answer orders. Pure: a delay depends on the seed and on the call's place among those of its route."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from compatctl.judge.witnesses import exchanges
from compatctl.matrix.base import JsonObject
from compatctl.matrix.draws import LEAST_GAP_MS, Latencies, Latency, draw
from compatctl.matrix.scenario import Scenario
from compatctl.records.trial import TrialRecord

MOST_REDRAWS = 200

Place = tuple[str, int]
"""A route, and how many calls it had before this one."""


@dataclass(frozen=True)
class Send:
    place: Place
    resource: str | None
    at_ms: float


@dataclass(frozen=True)
class Order:
    usual_ms: int
    """The delay of every call that has none of its own. One delay for all keeps the answers in order."""
    own_ms: dict[Place, int]


def with_delays(scenario: Scenario, routes: Sequence[str], delay_ms: tuple[int, int]) -> Scenario:
    """Without its own races. The other routes answer in order, as quickly as they ever do."""
    changed = {
        name: route.model_copy(
            update={
                "latency": delay_ms if name in routes else (route.latency[0],) * 2,
                "cases": tuple(case.model_copy(update={"latency": None}) for case in route.cases),
                "race": None,
            }
        )
        for name, route in scenario.routes.items()
    }
    return scenario.model_copy(update={"routes": changed})


def sends_of(record: TrialRecord, routes: Sequence[str]) -> list[Send]:
    counts: Counter[str] = Counter()
    sends = []
    for exchange in exchanges(record):
        for route in (exchange.call.route or "").split("+"):
            if route in routes:
                sends.append(Send((route, counts[route]), exchange.call.resource, exchange.sent_ms))
                counts[route] += 1
    return sends


def draw_order(seed: int, delay_ms: tuple[int, int], sends: Sequence[Send]) -> Order:
    """Among the `sends` on the same data, the newest that can overtake an older one does. Without any, none does."""
    by_resource: dict[str | None, list[Send]] = defaultdict(list)
    for send in sends:
        by_resource[send.resource].append(send)
    own = {place: ms for rivals in by_resource.values() for place, ms in _overtaking(seed, delay_ms, rivals).items()}
    return Order(draw(delay_ms, seed, "explore"), own)


def _overtaking(seed: int, delay_ms: tuple[int, int], sends: list[Send]) -> dict[Place, int]:
    least, most = delay_ms
    reach_ms = most - least - LEAST_GAP_MS
    newest = max((at for at in range(1, len(sends)) if sends[at].at_ms - sends[at - 1].at_ms <= reach_ms), default=0)
    for redraw in range(MOST_REDRAWS):
        delays = {send.place: draw(delay_ms, seed, "explore", send.place, redraw) for send in sends}
        dues = [send.at_ms + delays[send.place] for send in sends]
        if not newest or dues[newest] + LEAST_GAP_MS <= max(dues[:newest]):
            return delays
    return delays | {sends[newest - 1].place: most, sends[newest].place: least}


class OrderedLatencies(Latencies):
    def __init__(self, name: str, scenario: Scenario, routes: Sequence[str], order: Order) -> None:
        super().__init__(name, scenario, 0)
        self._routes, self._order = routes, order
        self._counts: Counter[str] = Counter()

    def of(self, route: str, args: JsonObject, nth: int) -> Latency:
        if route not in self._routes:
            return super().of(route, args, nth)
        place = route, self._counts[route]
        self._counts[route] += 1
        return Latency(self._order.own_ms.get(place, self._order.usual_ms))
