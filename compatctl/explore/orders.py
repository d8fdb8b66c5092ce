"""Seeded answer orders. Pure: a delay depends on the seed and on the call's place among those of its route."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from compatctl.definitions.scenario import Scenario
from compatctl.explore.witnesses import exchanges
from compatctl.plan.latencies import LEAST_GAP_MS, Delays, draw
from compatctl.records.trial import TrialRecord

MOST_REDRAWS = 200

Place = tuple[str, int]
"""A route, and how many calls it had before this one."""


@dataclass(frozen=True)
class Send:
    place: Place
    resource: str | None
    at_ms: float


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


def draw_order(seed: int, delay_ms: tuple[int, int], routes: Sequence[str], sends: Sequence[Send]) -> Delays:
    """For each resource, the last call that is sent soon enough after another is answered before an older one.

    Calls beyond `sends` share one delay, which keeps their answers in order.
    """
    by_resource: dict[str | None, list[Send]] = defaultdict(list)
    for send in sends:
        by_resource[send.resource].append(send)
    own = {place: ms for rivals in by_resource.values() for place, ms in _overtaking(seed, delay_ms, rivals).items()}
    usual = draw(delay_ms, seed, "explore")
    return Delays({route: (*(own[place] for place in sorted(own) if place[0] == route), usual) for route in routes})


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
