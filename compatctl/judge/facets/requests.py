"""Where two trials' API calls differ."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from urllib.parse import urlencode

from compatctl.judge import normalise
from compatctl.judge.differences import difference
from compatctl.judge.facets.schedule import compared_events
from compatctl.masking.varying import mask_origin
from compatctl.records.summary import Difference
from compatctl.records.trial import ApiCall, TrialRecord
from compatctl.values import Promise, host_of

MOST_RIVALS = 10
ON_TIME_MS = 20


@dataclass(frozen=True)
class _Signature:
    route: str
    text: str


_Calls = dict[_Signature, list[ApiCall]]


def content_of(call: ApiCall) -> ApiCall:
    """Without a socket message's id, which only pairs it with its reply."""
    if call.method == "MESSAGE" and isinstance(call.body, dict):
        return call.model_copy(update={"body": {key: value for key, value in call.body.items() if key != "id"}})
    return call


def _signature(call: ApiCall) -> _Signature:
    query = urlencode([(name, mask_origin(value)) for name, value in call.query])
    body = "" if call.body is None else f" {normalise.canonical(call.body)}"
    text = mask_origin(f"{call.method} {call.path}{'?' * bool(query)}{query}{body}")
    return _Signature(call.route or "unrouted", text)


def request_differences(control: TrialRecord, subject: TrialRecord) -> Iterator[Difference]:
    is_virtual = control.clock == "virtual"
    ours, theirs = _by_signature(control.requests), _by_signature(subject.requests)
    miscounted = set()
    for signature in ours | theirs:
        first, second = ours.get(signature, []), theirs.get(signature, [])
        is_uncounted = not is_virtual and first and second and first[0].poll
        if len(first) != len(second) and not is_uncounted:
            miscounted.add(signature)
            yield _miscount(signature, len(first), len(second))
    yield from changed_headers(control, subject)
    yield from _order_differences(control.requests, subject.requests, miscounted, is_virtual)


def repeated_writes(control: TrialRecord, subject: TrialRecord) -> Iterator[Difference]:
    usual, sent = (Counter(_signature(call) for call in r.requests if call.writes) for r in (control, subject))
    allowed, unprovoked = usual - _retries(control), sent - _retries(subject)
    for signature, count in sent.items():
        if count > usual[signature] and unprovoked[signature] > allowed[signature]:
            yield _miscount(signature, usual[signature], count)


def dropped_writes(control: TrialRecord, subject: TrialRecord) -> Iterator[Difference]:
    usual, sent = (Counter(_signature(content_of(c)) for c in r.requests if c.writes) for r in (control, subject))
    return (_miscount(signature, count, 0) for signature, count in usual.items() if not sent[signature])


def unsent_reads(control: TrialRecord, subject: TrialRecord) -> Iterator[Difference]:
    """Reads that never reached the server, though nothing raced or failed and the subject held none back."""
    events = [event for event in compared_events(control) if event.call is not None]
    is_orderly = all(first.call == second.call for first, second in zip(events[::2], events[1::2], strict=False))
    if control.clock == "real" or not is_orderly or any((call.status or 0) >= 400 for call in control.requests):
        return
    usual, sent = (
        {
            _signature(r.requests[e.call]): e.at_ms
            for e in r.schedule[::-1]
            if e.kind == "request" and e.call is not None
        }
        for r in (control, subject)
    )
    # An app may abort a request while it is held.
    if all(at_ms <= max(0, usual.get(signature, at_ms)) + ON_TIME_MS for signature, at_ms in sent.items()):
        reads = _by_signature([call for call in control.requests if not (call.writes or call.poll)])
        yield from (_miscount(signature, len(calls), 0) for signature, calls in reads.items() if signature not in sent)


def changed_headers(control: TrialRecord, subject: TrialRecord) -> Iterator[Difference]:
    """Of the calls that both sides made. Where one made a call more often, the likest ones are paired."""
    theirs = _by_signature(subject.requests)
    for signature, first in _by_signature(control.requests).items():
        second = theirs.get(signature, [])
        for nth in range(min(len(first), len(second))):
            sent = first[nth : nth + 1 + max(0, min(len(first) - len(second), MOST_RIVALS))]
            received = second[nth : nth + 1 + max(0, min(len(second) - len(first), MOST_RIVALS))]
            yield from min((_header_differences(signature, *both) for both in product(sent, received)), key=len)


def _header_differences(signature: _Signature, control: ApiCall, subject: ApiCall) -> list[Difference]:
    received = normalise.headers(subject.headers)
    return [
        difference("request", signature.route, value, received.get(name, "absent"), key=name)
        for name, value in normalise.headers(control.headers).items()
        if received.get(name) != value
    ]


def other_call_differences(
    controls: Sequence[TrialRecord], subject: TrialRecord, promise: Promise
) -> Iterator[Difference]:
    """Writes are counted. A router prefetches as it likes, so a read may only be new, lost or changed."""
    if subject.other_calls is None or any(control.other_calls is None for control in controls):
        return
    *usual, theirs = (
        _by_signature([_placed(c) for c in r.other_calls or () if not c.poll]) for r in (*controls, subject)
    )
    for signature, calls in (usual[0] | theirs).items():
        counts, received = [len(each.get(signature, ())) for each in usual], theirs.get(signature, [])
        is_write, is_transparent = calls[0].writes, promise == "transparent"
        least = min(counts) if is_write and is_transparent else min(1, *counts) * (is_write or is_transparent)
        is_unbounded = not is_write and (max(counts) > 0 or not is_transparent)
        if len(received) < least or (len(received) > max(counts) and not is_unbounded):
            # A call that changes from one control to the next, such as by a build's id, shows nothing.
            if all(_of_path(each, calls[0]) == _of_path(usual[0], calls[0]) for each in usual):
                yield _miscount(signature, counts[0], len(received))
            elif is_write:
                yield from _miscount_of_path(usual, theirs, signature.route, calls[0], may_be_fewer=not is_transparent)
        elif received and all(counts):
            changes = [
                {d.key: d for d in _header_differences(signature, each[signature][0], received[0])} for each in usual
            ]
            yield from (found for key, found in changes[0].items() if all(own.get(key) == found for own in changes))


def _miscount_of_path(
    usual: Sequence[_Calls], theirs: _Calls, route: str, like: ApiCall, *, may_be_fewer: bool
) -> Iterator[Difference]:
    """Writes whose content varies by itself are still counted."""
    *counts, sent = (sum(len(side[each]) for each in _of_path(side, like)) for side in (*usual, theirs))
    if min(counts) and (sent > max(counts) or sent < (1 if may_be_fewer else min(counts))):
        yield _miscount(_Signature(route, f"{like.method} {like.path}"), counts[0], sent)


def surplus_writes(controls: Sequence[TrialRecord], subject: TrialRecord) -> Iterator[Difference]:
    """In a trial that ended early, and so may lack any."""
    *usual, sent = (
        Counter(_signature(_placed(c)) for c in r.other_calls or () if c.writes) for r in (*controls, subject)
    )
    for signature, count in sent.items():
        if count > max(each[signature] for each in usual) > 0:
            yield _miscount(signature, usual[0][signature], count)


def outside_calls(controls: Sequence[TrialRecord], subject: TrialRecord) -> tuple[Difference, ...]:
    usual = {host_of(address) for control in controls for address in control.refused}
    outside = [address for address in subject.refused if host_of(address) not in usual]
    hosts = sorted(set(map(host_of, outside)))
    return (difference("request", "outside", "none", ", ".join(outside), change=hosts),) if outside else ()


def _placed(call: ApiCall) -> ApiCall:
    return content_of(call).model_copy(update={"route": "on-leave" if call.on_leave else "app-server"})


def _of_path(calls: _Calls, like: ApiCall) -> set[_Signature]:
    return {signature for signature, own in calls.items() if (own[0].method, own[0].path) == (like.method, like.path)}


def added_headers(control: TrialRecord, subject: TrialRecord) -> set[str]:
    def names(record: TrialRecord) -> set[str]:
        return {name for call in record.requests for name in call.headers}

    return names(subject) - names(control)


def _by_signature(calls: Sequence[ApiCall]) -> _Calls:
    grouped: _Calls = defaultdict(list)
    for call in calls:
        grouped[_signature(call)].append(call)
    return dict(grouped)


def _retries(record: TrialRecord) -> Counter[_Signature]:
    """Each fault excuses one twin that is sent after it. A twin that was already on its way is no retry."""
    faults: Counter[_Signature] = Counter()
    retries: Counter[_Signature] = Counter()
    for event in record.schedule:
        if event.call is None or not (call := record.requests[event.call]).writes:
            continue
        signature = _signature(call)
        if event.kind == "answer" and (call.status or 0) >= 400:
            faults[signature] += 1
        elif event.kind == "request" and faults[signature] > retries[signature]:
            retries[signature] += 1
    return retries


def _miscount(signature: _Signature, control: int, subject: int) -> Difference:
    return difference("request", signature.route, f"{control} x {signature.text}", f"{subject} x {signature.text}")


def _order_differences(
    control: Sequence[ApiCall], subject: Sequence[ApiCall], miscounted: Collection[_Signature], is_virtual: bool
) -> Iterator[Difference]:
    def lanes(calls: Sequence[ApiCall]) -> dict[str | None, list[_Signature]]:
        """The sequences in which order counts: writes to one resource, and on the virtual clock all after the load."""
        found: dict[str | None, list[_Signature]] = defaultdict(list)
        for call in calls:
            if _signature(call) in miscounted:
                continue
            if call.writes:
                found[call.resource].append(_signature(call))
            # A poll keeps its own time, which a few milliseconds can move past an unrelated call.
            if is_virtual and not call.during_load and not call.poll:
                found[None].append(_signature(call))
        return found

    theirs = lanes(subject)
    for lane, ours in lanes(control).items():
        for first, second in zip(_shared(ours, theirs[lane]), _shared(theirs[lane], ours), strict=True):
            if first != second:
                yield difference("request", first.route, f"next {first.text}", f"next {second.text}", key="order")
                break


def _shared(lane: list[_Signature], other: list[_Signature]) -> list[_Signature]:
    """Without the calls that this page sent just after its load ended, and the other just before."""
    kept = list(lane)
    for surplus in (Counter(lane) - Counter(other)).elements():
        kept.remove(surplus)
    return kept
