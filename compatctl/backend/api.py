"""One trial's API: admits calls, holds each for its seeded latency, and logs all of it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from compatctl.backend.timeline import Sent, Timeline, Wire
from compatctl.backend.world import NOT_FOUND, Answer, World
from compatctl.matrix.base import JsonObject
from compatctl.matrix.draws import Latencies, as_text, call_key
from compatctl.matrix.scenario import Scenario
from compatctl.records.trial import ApiCall, Event

UNROUTED_LATENCY_MS = 40
MOST_CALLS = 2000
MOST_LABEL_CHARACTERS = 200

Operation = tuple[str, JsonObject]


@dataclass
class Call:
    received: ApiCall
    wire: Wire
    operations: Sequence[Operation]
    """The routes that it invokes: one, none if unknown, or several in a GraphQL request."""
    index: int = 0
    status: int | None = None
    label: str = field(init=False)

    def __post_init__(self) -> None:
        named = [" ".join([name, *(f"{k}={as_text(v)}" for k, v in args.items())]) for name, args in self.operations]
        self.label = (", ".join(named) or f"{self.wire.method} {self.wire.target}")[:MOST_LABEL_CHARACTERS]


class Api:
    def __init__(self, scenario: Scenario, latencies: Latencies, timeline: Timeline, slow_bodies_ms: int = 0) -> None:
        self.scenario, self.timeline, self.slow_bodies_ms = scenario, timeline, slow_bodies_ms
        self.world = World(scenario)
        self.open_calls = 0
        """Admitted and not yet answered, streams aside."""
        self.last_activity_ms = timeline.now()
        self.slowed_bodies = 0
        self.origin_ms: float | None = None
        """When the page had loaded and the steps could begin."""
        self._latencies = latencies
        self._calls: list[Call] = []
        self._events: list[tuple[float, Event]] = []
        self._seen: Counter[tuple[str, str]] = Counter()
        self._race_starts: dict[str, float] = {}
        self._loaded_after = 0

    def begin(self) -> None:
        self.origin_ms = self.last_activity_ms = self.timeline.now()
        self._loaded_after = len(self._calls)

    @property
    def is_flooded(self) -> bool:
        return len(self._calls) >= MOST_CALLS

    def receive(self, call: Call, send: Callable[[], Sent | None]) -> None:
        """Runs `send` when the call's answer is due."""

        def admit(sent_ms: float) -> None:
            call.index = len(self._calls)
            self._calls.append(call)
            self.log("request", call.label, call, sent_ms)
            self.hold(self._due(call, sent_ms), call, send)

        self.timeline.arrive(call.wire, admit)

    def hold(self, due_ms: float, call: Call, send: Callable[[], Sent | None]) -> None:
        def release() -> Sent | None:
            self.open_calls -= 1
            if not self._is_poll(call):
                self.last_activity_ms = self.timeline.now()
            return send()

        self.open_calls += 1
        self.timeline.at(due_ms, release)

    def perform(self, operation: Operation | None) -> Answer:
        if operation is None:
            return NOT_FOUND
        before = repr(self.world.state)
        answer = self.world.answer(*operation)
        if repr(self.world.state) != before:
            self.last_activity_ms = self.timeline.now()
        return answer

    def answered(self, call: Call, status: int) -> None:
        call.status = status
        self.log("answer", f"{status} {call.label}", call)

    def log(
        self,
        kind: Literal["step", "request", "answer", "message", "abort", "worker"],
        what: str,
        call: Call | None = None,
        at_ms: float | None = None,
    ) -> None:
        event = Event(at_ms=0, kind=kind, what=what, call=call.index if call else None)
        self._events.append((self.timeline.now() if at_ms is None else at_ms, event))

    def requests(self) -> tuple[ApiCall, ...]:
        return tuple(self._described(call) for call in self._calls)

    def schedule(self) -> tuple[Event, ...]:
        origin = self.timeline.now() if self.origin_ms is None else self.origin_ms
        timed = [event.model_copy(update={"at_ms": round(at - origin) + 0.0}) for at, event in self._events]
        return tuple(sorted(timed, key=lambda event: event.at_ms))

    def _due(self, call: Call, sent_ms: float) -> float:
        dues = []
        for route, args in call.operations:
            key = route, call_key(args)
            latency = self._latencies.of(route, args, self._seen[key])
            self._seen[key] += 1
            start = sent_ms
            if latency.race_offset_ms is not None:
                # Small jitter in sending must not reorder the answers of a race.
                planned = self._race_starts.setdefault(route, sent_ms - latency.race_offset_ms) + latency.race_offset_ms
                if abs(planned - sent_ms) <= self.timeline.absorbs_jitter_ms:
                    start = planned
            dues.append(max(start + latency.ms, sent_ms))
        return max(dues, default=sent_ms + max(UNROUTED_LATENCY_MS, self.scenario.least_latency_ms))

    def _is_poll(self, call: Call) -> bool:
        return bool(call.operations) and all(self.scenario.routes[name].poll for name, _ in call.operations)

    def _described(self, call: Call) -> ApiCall:
        routes = [self.scenario.routes[name] for name, _ in call.operations]
        received = call.received
        return received.model_copy(
            update={
                "route": "+".join(name for name, _ in call.operations) or None,
                "resource": routes[0].data or routes[0].path if routes else received.path,
                "writes": any(r.writes for r in routes)
                if routes
                else received.method not in ("GET", "HEAD", "OPTIONS"),
                "poll": self._is_poll(call),
                "status": call.status,
                "during_load": self.origin_ms is None or call.index < self._loaded_after,
            }
        )
