"""One trial's API: admits calls, holds each for its seeded latency, and logs all of it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from compatctl.backend.clock import BackendClock, Sent, Wire
from compatctl.backend.world import NOT_FOUND, Answer, World
from compatctl.definitions.base import LONGEST_WAIT_MS
from compatctl.definitions.scenario import Scenario
from compatctl.plan.latencies import MOST_LABEL_CHARACTERS, Latencies, call_key, call_label
from compatctl.records.trial import ApiCall, Event, EventKind
from compatctl.values import Fault, JsonObject

UNROUTED_LATENCY_MS = 40
MOST_CALLS = 2000
TWINS_MS = 100
"""The two calls of a double click fail together, or the second would mend the first by luck."""

Operation = tuple[str, JsonObject]


@dataclass
class Call:
    received: ApiCall
    wire: Wire
    operations: Sequence[Operation]
    """The routes that it invokes: one, none if unknown, or several in a GraphQL request."""
    index: int = 0
    answers: list[Answer] = field(default_factory=list)
    """As they were sent: one, or each message of a stream."""
    fault: Fault | None = None
    """The network's."""
    label: str = field(init=False)

    def __post_init__(self) -> None:
        named = [call_label(*operation) for operation in self.operations]
        self.label = (", ".join(named) or f"{self.wire.method} {self.wire.target}")[:MOST_LABEL_CHARACTERS]


class Api:
    def __init__(self, scenario: Scenario, latencies: Latencies, clock: BackendClock, slow_bodies_ms: int = 0) -> None:
        self.scenario, self.clock, self.slow_bodies_ms = scenario, clock, slow_bodies_ms
        self.world = World(scenario)
        self.open_calls = 0
        """Admitted and not yet answered, streams aside."""
        self.last_activity_ms = clock.now()
        self.slowed_bodies = 0
        self.origin_ms: float | None = None
        """When the page had loaded and the steps could begin."""
        self._latencies = latencies
        self.calls: list[Call] = []
        self._events: list[tuple[float, Event]] = []
        self._seen: Counter[tuple[str, str]] = Counter()
        self._race_starts: dict[str, float] = {}
        self._others: dict[int, ApiCall] = {}
        self._numbers = count()
        self.step = 0
        """How many steps have begun."""
        self.is_leaving = False
        """From then on calls are only noted."""
        self._loaded_after = 0
        self._never_answers = False
        self.fault: Fault | None = None
        """Once the steps have begun, it befalls the first try of each call."""
        self._failed_calls: dict[str, tuple[float, Call]] = {}
        self._answering: Call | None = None
        self.is_disturbed = self.was_offline = self.was_pressed_again = False
        """By a bad network."""

    def begin(self) -> None:
        self.origin_ms = self.last_activity_ms = self.clock.now()
        self._loaded_after = len(self.calls)

    def start_over(self) -> None:
        """For a second visit, which meets the server as the first did."""
        self.world = World(self.scenario)
        self._seen.clear()
        self._race_starts.clear()
        self._events = [(at, event) for at, event in self._events if event.kind != "step"]

    @property
    def other_calls(self) -> list[ApiCall]:
        return list(self._others.values())

    def note(self, call: ApiCall) -> int | None:
        """Gives a number by which it can be amended."""
        if self.is_flooded:
            return None
        number = next(self._numbers)
        self._others[number] = call.model_copy(update={"on_leave": self.is_leaving, "step": self.step})
        return number

    def amend(self, number: int | None, **fields: object) -> None:
        if number is not None and number in self._others:
            self._others[number] = self._others[number].model_copy(update=fields)

    def forget(self, number: int | None) -> None:
        self._others.pop(-1 if number is None else number, None)

    @property
    def is_flooded(self) -> bool:
        return len(self.calls) + len(self._others) >= MOST_CALLS

    def receive(self, call: Call, send: Callable[[], Sent | None]) -> None:
        """Runs `send` when the call's answer is due."""

        def admit(sent_ms: float) -> None:
            call.index, call.received = len(self.calls), call.received.model_copy(update={"step": self.step})
            self.calls.append(call)
            call.fault = self._fault_for(call, sent_ms)
            self.log("request", call.label, call, sent_ms)
            self.hold(self._due(call, sent_ms), call, send)

        if self.is_leaving:
            self.note(self._described(call))
        else:
            self.clock.arrive(call.wire, admit)

    def hold(self, due_ms: float, call: Call, send: Callable[[], Sent | None]) -> None:
        def release() -> Sent | None:
            self.open_calls -= 1
            if not self._is_poll(call):
                self.last_activity_ms = self.clock.now()
            self._answering, self.world.staged = call, None
            return send()

        self.open_calls += 1
        if not self._never_answers:
            self.clock.at(due_ms, release)

    def perform(self, operation: Operation | None) -> Answer:
        if operation is None:
            return NOT_FOUND
        before = repr(self.world.state)
        answer = self.world.answer(*operation, self._answering.fault if self._answering else None)
        if repr(self.world.state) != before:
            self.last_activity_ms = self.clock.now()
        return answer

    def answered(self, call: Call, answer: Answer) -> None:
        call.answers.append(answer)
        if self.world.staged:
            call.received = call.received.model_copy(update={"staged": self.world.staged})
        self.log("answer", f"{answer.status} {call.label}", call)

    def withhold(self, part: Literal["answer", "body"]) -> None:
        """From now on that part of an answer never comes."""
        self._never_answers = part == "answer"
        self.slow_bodies_ms = LONGEST_WAIT_MS

    def log(self, kind: EventKind, what: str, call: Call | None = None, at_ms: float | None = None) -> None:
        event = Event(at_ms=0, kind=kind, what=what, call=call.index if call else None)
        self._events.append((self.clock.now() if at_ms is None else at_ms, event))

    def requests(self) -> tuple[ApiCall, ...]:
        return tuple(self._described(call) for call in self.calls)

    def schedule(self) -> tuple[Event, ...]:
        origin = self.clock.now() if self.origin_ms is None else self.origin_ms
        timed = [event.model_copy(update={"at_ms": round(at - origin) + 0.0}) for at, event in self._events]
        return tuple(sorted(timed, key=lambda event: event.at_ms))

    def _fault_for(self, call: Call, sent_ms: float) -> Fault | None:
        routes = [self.scenario.routes[name] for name, _ in call.operations]
        is_open_to_it = any(each.writes if self.fault == "lost-commit" else each.is_asked_once for each in routes)
        if not (self.fault and is_open_to_it) or self.origin_ms is None:
            return None
        self.is_disturbed = True
        first_ms, first = self._failed_calls.setdefault(call.label, (sent_ms, call))
        return self.fault if sent_ms - first_ms <= TWINS_MS and not first.answers else None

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
                if abs(planned - sent_ms) <= self.clock.absorbs_jitter_ms:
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
                "writes": any(r.writes for r in routes) if routes else received.writes,
                "poll": self._is_poll(call),
                "status": call.answers[0].status if call.answers else None,
                "during_load": self.origin_ms is None or call.index < self._loaded_after,
            }
        )
