"""The latencies of a recorded schedule."""

from collections import defaultdict
from dataclasses import dataclass

from compatctl.plan.latencies import Delays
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


def recorded_delays(record: TrialRecord | None) -> Delays:
    """A call that the record does not time on its own gets the seed's latency."""
    by_label: dict[str, tuple[tuple[int, int] | None, ...]] = defaultdict(tuple)
    for timing in timings(record).values() if record else ():
        by_label[timing.label] += ((round(timing.sent_ms), timing.waits_ms[0]) if timing.waits_ms else None,)
    return Delays(recorded=dict(by_label))
