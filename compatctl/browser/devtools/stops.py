"""Where the virtual clock should stop because a timer of the page may send a request there.

It affects speed alone: a stop too many costs a round trip, and one too few makes the trial start again.
"""

import heapq
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal

from compatctl.backend.clock import Wire

MOST_GUESSES = 3
"""After this many misses the timers follow no pattern, and the clock keeps to small steps instead."""

Anchor = tuple[Literal["asked", "answered"], Wire] | None
"""What a timer may have been started by: an earlier such request, its answer, or (None) any event."""


@dataclass
class KnownTimers:
    """What earlier trials of one layer and scenario have shown."""

    delays_ms: dict[Anchor, set[int]] = field(default_factory=lambda: defaultdict(set))
    misses: int = 0
    careful_ms: int = 0
    """How long after each event to keep to small steps."""


class TimersByRow:
    """The layers of a scenario mostly have the same timers, so each row starts from what the others have shown."""

    def __init__(self) -> None:
        self._by_scenario: dict[str, KnownTimers] = defaultdict(KnownTimers)
        self._by_row: dict[Hashable, KnownTimers] = {}

    def of(self, row: Hashable, scenario: str) -> KnownTimers:
        return self._by_row.setdefault(row, KnownTimers(self._by_scenario[scenario].delays_ms))


class StopPlanner:
    def __init__(self, timers: KnownTimers) -> None:
        self.timers = timers
        self._last_ms: dict[Anchor, int] = {None: 0}
        self._stops: list[int] = []

    @property
    def last_event_ms(self) -> int:
        return self._last_ms[None]

    def note(self, at_ms: int, anchor: Anchor = None) -> None:
        for each in {anchor, None}:
            self._last_ms[each] = max(at_ms, self._last_ms.get(each, 0))
            for delay_ms in self.timers.delays_ms.get(each, ()):
                heapq.heappush(self._stops, at_ms + delay_ms)

    def next_stop(self, now_ms: int) -> int | None:
        while self._stops and self._stops[0] <= now_ms:
            heapq.heappop(self._stops)
        return self._stops[0] if self._stops else None

    def learn(self, request: Wire, sent_ms: int, step_ms: int) -> None:
        """The clock jumped past this request's answer."""
        timers = self.timers
        timers.misses += 1
        if timers.misses > MOST_GUESSES:
            timers.careful_ms = max(sent_ms - self.last_event_ms, timers.careful_ms) * 3 // 2 + step_ms
            return
        of_its_kind: list[Anchor] = [("asked", request), ("answered", request)]
        for anchor in [anchor for anchor in of_its_kind if anchor in self._last_ms] or [None]:
            timers.delays_ms[anchor].add(sent_ms - self._last_ms[anchor] + 1)
