"""Where two trials' API calls differ."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from compatctl.judge import normalise
from compatctl.judge.shown import difference
from compatctl.records.summary import Difference
from compatctl.records.trial import ApiCall, TrialRecord


@dataclass(frozen=True)
class _Signature:
    route: str
    text: str


def _signature(call: ApiCall) -> _Signature:
    query = "&".join(f"{name}={value}" for name, value in call.query)
    body = "" if call.body is None else f" {normalise.canonical(call.body)}"
    text = normalise.mask_origin(f"{call.method} {call.path}{'?' * bool(query)}{query}{body}")
    return _Signature(call.route or "unrouted", text)


def request_differences(control: TrialRecord, subject: TrialRecord) -> Iterator[Difference]:
    is_virtual = control.clock == "virtual"
    ours, theirs = _by_signature(control.requests), _by_signature(subject.requests)
    miscounted = False
    for signature in ours | theirs:
        first, second = ours.get(signature, []), theirs.get(signature, [])
        is_uncounted = not is_virtual and first and second and first[0].poll
        if len(first) != len(second) and not is_uncounted:
            miscounted = True
            yield _miscount(signature, len(first), len(second))
        for sent, received in zip(first, second, strict=False):
            yield from _header_differences(signature, sent, received)
    if not miscounted:
        yield from _order_differences(control.requests, subject.requests, is_virtual)


def repeated_writes(control: TrialRecord, subject: TrialRecord) -> Iterator[Difference]:
    allowed = _unprovoked_writes(control.requests)
    for signature, count in _unprovoked_writes(subject.requests).items():
        if count > allowed[signature]:
            yield _miscount(signature, allowed[signature], count)


def added_headers(control: TrialRecord, subject: TrialRecord) -> set[str]:
    def names(record: TrialRecord) -> set[str]:
        return {name for call in record.requests for name in call.headers}

    return names(subject) - names(control)


def _by_signature(calls: Sequence[ApiCall]) -> dict[_Signature, list[ApiCall]]:
    grouped: dict[_Signature, list[ApiCall]] = defaultdict(list)
    for call in calls:
        grouped[_signature(call)].append(call)
    return dict(grouped)


def _unprovoked_writes(calls: Sequence[ApiCall]) -> Counter[_Signature]:
    """A write that follows its twin's fault is a retry, and is not counted."""
    counts: Counter[_Signature] = Counter()
    for signature, twins in _by_signature([call for call in calls if call.writes]).items():
        counts[signature] = 1 + sum((earlier.status or 0) < 400 for earlier in twins[:-1])
    return counts


def _miscount(signature: _Signature, control: int, subject: int) -> Difference:
    return difference("request", signature.route, f"{control} x {signature.text}", f"{subject} x {signature.text}")


def _header_differences(signature: _Signature, control: ApiCall, subject: ApiCall) -> Iterator[Difference]:
    received = normalise.headers(subject.headers)
    for name, value in normalise.headers(control.headers).items():
        if received.get(name) != value:
            yield difference("request", f"{signature.route}.{name}", value, received.get(name, "absent"))


def _order_differences(
    control: Sequence[ApiCall], subject: Sequence[ApiCall], is_virtual: bool
) -> Iterator[Difference]:
    def lanes(calls: Sequence[ApiCall]) -> dict[str | None, list[_Signature]]:
        """The sequences in which order counts: writes to one resource, and on the virtual clock all after the load."""
        found: dict[str | None, list[_Signature]] = defaultdict(list)
        for call in calls:
            if call.writes:
                found[call.resource].append(_signature(call))
            if is_virtual and not call.during_load:
                found[None].append(_signature(call))
        return found

    theirs = lanes(subject)
    for lane, ours in lanes(control).items():
        if len(ours) != len(theirs[lane]):
            continue  # One page sent the same call a moment before its load ended, the other a moment after.
        for first, second in zip(ours, theirs[lane], strict=True):
            if first != second:
                yield difference("request", f"{first.route}.order", f"next {first.text}", f"next {second.text}")
                break
