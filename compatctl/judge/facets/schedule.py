"""The order and times of events, which two controls on the virtual clock must share."""

from collections.abc import Iterator
from itertools import zip_longest

from compatctl.judge.differences import difference
from compatctl.records.summary import Difference
from compatctl.records.trial import Event, TrialRecord
from compatctl.values import without_own_ports


def compared_events(record: TrialRecord) -> list[Event]:
    """Those from the first step on. How a page loads is up to the browser."""
    first = next((index for index, event in enumerate(record.schedule) if event.kind == "step"), len(record.schedule))
    return list(record.schedule[first:])


def first_differing_event(first: TrialRecord, second: TrialRecord) -> Iterator[Difference]:
    def shown(event: Event | None) -> str:
        return without_own_ports(f"{event.at_ms:g} ms {event.kind} {event.what}") if event else "no more events"

    for ours, theirs in zip_longest(compared_events(first), compared_events(second)):
        if ours != theirs and shown(ours) != shown(theirs):
            yield difference("schedule", (ours or theirs).kind, shown(ours), shown(theirs))
            return
