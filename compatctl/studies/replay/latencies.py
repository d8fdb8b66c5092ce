"""The latencies of a recorded schedule."""

from collections import defaultdict
from dataclasses import dataclass

from compatctl.backend.api import MOST_LABEL_CHARACTERS
from compatctl.matrix.base import JsonObject
from compatctl.matrix.draws import Latencies, Latency, as_text
from compatctl.matrix.scenario import Scenario
from compatctl.records.trial import TrialRecord


@dataclass(frozen=True)
class Timing:
    label: str
    sent_ms: float
    waits_ms: tuple[int, ...]
    """From the sending to the answer, or to each message of a stream."""


def timings(record: TrialRecord) -> dict[int, Timing]:
    """By call, in the order of sending."""
    answered = defaultdict(list)
    for event in record.schedule:
        if event.kind in ("answer", "message"):
            answered[event.call].append(event.at_ms)
    return {
        event.call: Timing(event.what, event.at_ms, tuple(round(at - event.at_ms) for at in answered[event.call]))
        for event in record.schedule
        if event.kind == "request" and event.call is not None
    }


class RecordedLatencies(Latencies):
    """A call that the record does not time on its own gets the seed's latency."""

    def __init__(self, name: str, scenario: Scenario, seed: int, record: TrialRecord) -> None:
        super().__init__(name, scenario, seed)
        self._by_label: dict[str, list[Timing]] = defaultdict(list)
        for timing in timings(record).values():
            self._by_label[timing.label].append(timing)

    def of(self, route: str, args: JsonObject, nth: int) -> Latency:
        seeded = super().of(route, args, nth)
        label = " ".join([route, *(f"{name}={as_text(value)}" for name, value in args.items())])
        twins = self._by_label[label[:MOST_LABEL_CHARACTERS]]
        if nth >= len(twins) or not twins[nth].waits_ms:
            return seeded
        # Only the offsets' distances count, and with them a race is answered as recorded even if sent a little off.
        return Latency(twins[nth].waits_ms[0], None if seeded.race_offset_ms is None else round(twins[nth].sent_ms))
